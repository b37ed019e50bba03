"""Analogy accuracy and similarity correlation, by the conventions that gensim follows."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ..basics.arrays import Doubles, Longs
from ..basics.errors import InputError
from ..corpus import Key
from ..files.reading import Decoding, Location
from .benchmark_files import read_analogies, read_scored_pairs, without_tags
from .search import Candidates, unit_rows

DEFAULT_RESTRICT = 300_000


@dataclass(frozen=True)
class AnalogyScore:
    """The result of `Vectors.evaluate_analogies`.

    Attributes:
        correct: The number of questions whose best answer was the right word.
        answered: The number of questions whose four words all have vectors.
        total: The number of questions in the file.
        sections: A dict from the name of each section to its own `AnalogyScore`.

    >>> score = AnalogyScore(correct=6, answered=8, total=10)
    >>> score.accuracy, score.coverage
    (0.75, 0.8)
    """

    correct: int
    answered: int
    total: int
    sections: dict[str, "AnalogyScore"] = field(default_factory=dict, repr=False)

    @property
    def accuracy(self) -> float:
        """The share of the answered questions that were right."""
        return self.correct / max(1, self.answered)

    @property
    def coverage(self) -> float:
        """The share of the questions that could be answered."""
        return self.answered / max(1, self.total)


@dataclass(frozen=True)
class SimilarityScore:
    """The result of `Vectors.evaluate_similarity`.

    Attributes:
        spearman: The rank correlation between the cosines and the file's scores.
        pearson: The linear correlation between the same.
        answered: The number of pairs whose words both have vectors.
        total: The number of pairs in the file.

    >>> SimilarityScore(spearman=0.7, pearson=0.68, answered=300, total=400).coverage
    0.75
    """

    spearman: float
    pearson: float
    answered: int
    total: int

    @property
    def coverage(self) -> float:
        """The share of the pairs that could be scored."""
        return self.answered / self.total


class _Spellings:
    """Finds a test set's words among the keys. Of keys that differ only in case, the first wins."""

    def __init__(self, keys: list[Key], ignore_case: bool) -> None:
        self._fold = str.upper if ignore_case else str
        self._rows: dict[str, int] = {}
        self.first_rows = np.array(
            [self._rows.setdefault(self._fold(str(key)), row) for row, key in enumerate(keys)],
            np.int64,
        )
        """For each key, the row of the first key that is the same word."""

    def rows(self, groups: list[tuple[str, ...]]) -> Longs:
        return np.array([[self._rows.get(self._fold(w), -1) for w in group] for group in groups])


def score_analogies(
    keys: list[Key],
    candidates: Candidates,
    path: Location,
    decoding: Decoding,
    ignore_case: bool,
    method: str,
) -> AnalogyScore:
    sections, questions = read_analogies(path, decoding)
    spellings = _Spellings(keys, ignore_case)
    rows = spellings.rows(questions)
    answered = (rows >= 0).all(axis=1)
    if not answered.any():
        raise InputError(
            f"{path}: no question has all its words among the first {len(keys):,} keys"
        )
    correct = np.zeros(len(rows), bool)
    answers = _answers(rows[answered, :3], candidates, spellings, method)
    correct[answered] = answers == rows[answered, 3]

    names = np.array(sections, object)
    n_correct, n_answered = Counter(names[correct]), Counter(names[answered])
    by_section = {
        name: AnalogyScore(n_correct[name], n_answered[name], total)
        for name, total in Counter(sections).items()
    }
    return AnalogyScore(int(correct.sum()), int(answered.sum()), len(rows), by_section)


def _answers(given: Longs, candidates: Candidates, spellings: _Spellings, method: str) -> Longs:
    """For each row (a, b, c), the best word that is no spelling of those three."""
    triples = unit_rows(candidates.matrix[given.ravel()]).reshape(len(given), 3, -1)
    most_spellings = int(np.bincount(spellings.first_rows).max())
    nearest, _ = candidates.analogies(triples, method, 3 * most_spellings - 2, given)
    words = np.where(nearest >= 0, spellings.first_rows[nearest], -1)
    words[(words[:, :, None] == given[:, None, :]).any(axis=2)] = -1
    return np.take_along_axis(words, (words >= 0).argmax(axis=1)[:, None], 1)[:, 0]


def score_similarity(
    keys: list[Key], candidates: Candidates, path: Location, decoding: Decoding, ignore_case: bool
) -> SimilarityScore:
    pairs, scores = read_scored_pairs(path, decoding)
    spellings = _Spellings(keys, ignore_case)
    rows = spellings.rows(pairs)
    if not (rows >= 0).all(axis=1).any():
        rows = spellings.rows(without_tags(pairs))
    answered = (rows >= 0).all(axis=1)
    first, second = (unit_rows(candidates.matrix[side]) for side in rows[answered].T)
    cosines = np.einsum("ij,ij->i", first, second, dtype=np.float64)
    judged = np.array(scores)[answered]
    if len(set(cosines)) < 2 or len(set(judged)) < 2:
        raise InputError(
            f"{path}: {len(judged)} of {len(pairs)} pairs have both words among the first "
            f"{len(keys):,} keys; a correlation needs two that differ in score and in cosine"
        )
    spearman = np.corrcoef(_ranks(cosines), _ranks(judged))[0, 1]
    pearson = np.corrcoef(cosines, judged)[0, 1]
    return SimilarityScore(float(spearman), float(pearson), len(judged), len(pairs))


def _ranks(values: Doubles) -> Doubles:
    from scipy.stats import rankdata

    return np.asarray(rankdata(values))
