"""Analogy and word-pair tests, with the results in gensim's shapes."""

import logging
from collections.abc import Callable
from typing import Any

import numpy as np

from .... import Vectors
from ....basics.arrays import Floats
from ....basics.errors import InputError
from ....basics.options import one_of
from ....files.reading import Decoding
from .._files import readable
from ._keyed_queries import KeyedQueries

_logger = logging.getLogger("gensim.models.keyedvectors")

_METHODS = {
    "most_similar": "3cosadd",
    "3cosadd": "3cosadd",
    "most_similar_cosmul": "3cosmul",
    "3cosmul": "3cosmul",
}
_SHORTLIST = 8  # room for other spellings of a question's own words

Section = dict[str, Any]


class KeyedEvaluation(KeyedQueries):
    """The part of `KeyedVectors` that scores them on test sets."""

    def evaluate_word_analogies(
        self,
        analogies: Any,
        restrict_vocab: int | None = 300000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
        similarity_function: str = "most_similar",
    ) -> tuple[float, list[Section]]:
        """The accuracy on a file like questions-words.txt, and each section's questions.

        Only the first `restrict_vocab` keys take part. A question with another word is skipped, or
        with `dummy4unknown` counts as wrong. The last section holds all the others.
        """
        one_of(*_METHODS).check("similarity_function", similarity_function)
        fold = str.upper if case_insensitive else str
        rows = self._first_rows(restrict_vocab, fold)
        sections, questions = _read_analogies(analogies, fold)
        asked = list({words[:3] for _, words in questions if all(word in rows for word in words)})
        triples = [[rows[word] for word in words] for words in asked]
        found = self._solve(triples, restrict_vocab, _METHODS[similarity_function])
        answers = {}
        for words, candidates in zip(asked, found, strict=True):
            spellings = (fold(str(self.index_to_key[row])) for row in candidates if row >= 0)
            answers[words] = next((word for word in spellings if word not in words), None)
        for section, words in questions:
            if dummy4unknown or all(word in rows for word in words):
                is_right = answers.get(words[:3]) == words[3]
                section["correct" if is_right else "incorrect"].append(words)
        total = _section("Total accuracy")
        for outcome in ("correct", "incorrect"):
            total[outcome] = [words for section in sections for words in section[outcome]]
        for section in (*sections, total):
            self.log_accuracy(section)
        return _accuracy(total), [*sections, total]

    def evaluate_word_pairs(
        self,
        pairs: Any,
        delimiter: str = "\t",
        encoding: str = "utf8",
        restrict_vocab: int | None = 300000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[Any, Any, float]:
        """SciPy's Pearson and Spearman results, and the percentage of pairs with an unknown word.

        Such pairs are skipped, or with `dummy4unknown` have the similarity 0.
        """
        from scipy import stats

        fold = str.upper if case_insensitive else str
        rows = self._first_rows(restrict_vocab, fold)
        scored = _read_pairs(pairs, delimiter, encoding, fold)
        judged, cosines, n_unknown = [], [], 0
        for first, second, score in scored:
            is_known = first in rows and second in rows
            n_unknown += not is_known
            if is_known or dummy4unknown:
                keys = (self.index_to_key[rows[word]] for word in (first, second))
                judged.append(score)
                cosines.append(self.similarity(*keys) if is_known else 0.0)
        if not judged:
            raise InputError(
                f"{pairs}: no line has two known words and a score, separated by {delimiter!r}"
            )
        pearson, spearman = stats.pearsonr(judged, cosines), stats.spearmanr(judged, cosines)
        unknown_percent = n_unknown / len(scored) * 100
        self.log_evaluate_word_pairs(pearson, spearman, unknown_percent, pairs)
        return pearson, spearman, unknown_percent

    @staticmethod
    def log_accuracy(section: Section) -> None:
        if asked := len(section["correct"]) + len(section["incorrect"]):
            _logger.info("%s: %.1f%% of %d", section["section"], 100 * _accuracy(section), asked)

    @staticmethod
    def log_evaluate_word_pairs(pearson: Any, spearman: Any, oov: float, pairs: Any) -> None:
        message = "%s: Pearson %.4f, Spearman %.4f; %.1f%% of the pairs have an unknown word"
        _logger.info(message, pairs, pearson[0], spearman[0], oov)

    def _first_rows(self, count: int | None, fold: Callable[[str], str]) -> dict[str, int]:
        """Of keys that fold alike, the first stands for the word."""
        numbered = list(enumerate(self.index_to_key[:count]))
        return {fold(str(key)): row for row, key in reversed(numbered)}

    def _solve(self, triples: list[list[int]], count: int | None, method: str) -> list[list[Any]]:
        """For each three rows, the best answers in order."""
        if not triples:
            return []
        view = self._view(slice(count))
        if method == "3cosmul":
            view = view.quantize("float32")  # a copy, which measures its rows only once
            found = (view.analogy(*rows, topn=_SHORTLIST, method=method) for rows in triples)
            return [[row for row, _ in ranking] for ranking in found]
        a, b, c = (_unit_rows(view.matrix[rows]) for rows in np.transpose(triples))
        return list(view.most_similar_batch(b - a + c, topn=_SHORTLIST).rows.tolist())


def _unit_rows(matrix: Floats) -> Floats:
    return Vectors.view(matrix).unit_matrix()


def _section(name: str) -> Section:
    return {"section": name, "correct": [], "incorrect": []}


def _accuracy(section: Section) -> float:
    return len(section["correct"]) / max(1, len(section["correct"]) + len(section["incorrect"]))


def _read_analogies(
    source: Any, fold: Callable[[str], str]
) -> tuple[list[Section], list[tuple[Section, tuple[str, ...]]]]:
    sections: list[Section] = []
    questions = []
    for number, line in _content_lines(source, "utf-8"):
        if line.startswith(":"):
            sections.append(_section(line[1:].strip()))
        elif len(words := tuple(map(fold, line.split()))) != 4:
            _logger.info("%s, line %d: skipped, as it is not four words", source, number)
        elif sections:
            questions.append((sections[-1], words))
        else:
            raise InputError(f"{source}, line {number}: a line ': name' must open the section")
    return sections, questions


def _read_pairs(
    source: Any, delimiter: str, encoding: str, fold: Callable[[str], str]
) -> list[tuple[str, str, float]]:
    scored = []
    for number, line in _content_lines(source, encoding):
        try:
            first, second, score = map(str.strip, line.split(delimiter))
            scored.append((fold(first), fold(second), float(score)))
        except ValueError:
            _logger.info("%s, line %d: skipped, as it is not two words and a score", source, number)
    return scored


def _content_lines(source: Any, encoding: str) -> list[tuple[int, str]]:
    with readable(source) as path:
        lines = enumerate(map(str.strip, Decoding(encoding).lines(path)), start=1)
        return [(number, line) for number, line in lines if line and not line.startswith("#")]
