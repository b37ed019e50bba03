"""A document's vector from its words' vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .._native.bags import shares_in_bags
from ..basics.arrays import Array, Doubles, Floats, Longs, offsets_of, slices
from ..basics.errors import InputError, InputTypeError
from ..basics.lazy import lazy
from ..basics.options import one_of
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.bags import Bags
from ..corpus.corpus import corpus_of, encoded_of, origin_of, read_corpus
from ..corpus.matching import Matched, read_matched
from ..corpus.reading import check_settings
from ..corpus.selection import document_runs, without_words
from ..corpus.stop_lists import StopWords
from ..corpus.tokenizers import TextRules, Tokenizer
from ..corpus.unknown_words import warn_if_unknown
from ..corpus.vocabulary import counts_of, key_type_of
from ..runtime.machine import require_result_memory
from ..runtime.threads import map_runs
from .matrices import Matrix, weighted_sums
from .subwords import Subwords

METHOD = one_of("mean", "idf", "sif")

_SIF_SMOOTHING = 1e-3
_RUN_FLOATS = 2**21


@dataclass(frozen=True, eq=False)
class Pooling:
    """Keep one for as long as its vectors, since it remembers what it computes from all of them."""

    vocabulary: Vocabulary
    matrix: Matrix
    subwords: Subwords | None

    def pool(
        self,
        documents: Matched,
        method: str,
        stop_words: frozenset[Key],
        threads: int | None,
        idf: Doubles | None = None,
    ) -> Floats:
        """A weighted mean over each document's tokens that have vectors, or zeros if none has.

        `idf` is for that method. It has a weight for each row, and then one for all unseen words.
        """
        weights = self._sif_weights if method == "sif" else idf
        common = self._common_direction if method == "sif" else None
        rows, unseen = self._rows_and_unseen(documents, stop_words)

        def pool_run(run: slice) -> Floats:
            bags = Bags.of(documents, run, rows)
            parts = bags.amounts
            if weights is not None:
                parts = parts * weights.take(bags.words, mode="clip")
            shares = shares_in_bags(bags.offsets, parts, bags.amounts if method == "sif" else parts)
            pooled = self._sums(bags, shares, unseen)
            if common is not None:
                pooled -= np.einsum("ij,j->i", pooled, common)[:, None] * common
            return pooled

        require_result_memory(len(documents), self.matrix.shape[1])
        runs = list(document_runs(documents.offsets))
        if len(runs) == 1:
            return pool_run(runs[0])
        pooled = np.empty((len(documents), self.matrix.shape[1]), np.float32)
        map_runs(lambda run: np.copyto(pooled[run], pool_run(run)), runs, threads)
        return pooled

    def _rows_and_unseen(
        self, documents: Matched, stop_words: frozenset[Key]
    ) -> tuple[Longs, Floats | None]:
        """Each word's row or -1; and the vectors of unseen words, whose rows follow the known."""
        if self.subwords is None or not len(unknown := np.flatnonzero(documents.rows < 0)):
            return documents.rows, None
        words = [documents.words[position] for position in unknown.tolist()]
        distinct = sorted(set(words) - stop_words)  # in the same order in every batch
        unseen, sizes = self.subwords.of_unseen(distinct)
        places = {distinct[i]: len(self.matrix) + i for i in np.flatnonzero(sizes).tolist()}
        rows = documents.rows.copy()
        rows[unknown] = [places.get(word, -1) for word in words]
        return rows, unseen

    def _sums(self, bags: Bags, shares: Floats, unseen: Floats | None) -> Floats:
        rows = bags.words.astype(np.int64)
        if unseen is None:
            return weighted_sums(self.matrix, rows, bags.offsets, shares)

        def sums_of(matrix: Matrix, chosen: Array, first_row: int) -> Floats:
            offsets = offsets_of(chosen)[bags.offsets]
            return weighted_sums(matrix, rows[chosen] - first_row, offsets, shares[chosen])

        n_known = len(self.matrix)
        return sums_of(self.matrix, rows < n_known, 0) + sums_of(unseen, rows >= n_known, n_known)

    @lazy
    def _sif_weights(self) -> Doubles:
        """For each row, and then for all unseen words."""
        if self.vocabulary.counts is None or not self.vocabulary.counts.any():
            raise InputError(
                "method='sif' weighs words by their counts, which these vectors lack; use 'mean', "
                "or make them with Vectors(Vocabulary(keys, counts), matrix)"
            )
        counts = np.append(self.vocabulary.counts, 0)
        return np.asarray(_SIF_SMOOTHING / (_SIF_SMOOTHING + counts / counts.sum()))

    @lazy
    def _common_direction(self) -> Floats:
        """That of the whole training corpus, taken as one document."""
        amounts = self._sif_weights[:-1] * counts_of(self.vocabulary)
        total = np.zeros(self.matrix.shape[1])
        for run in slices(len(self.matrix), _RUN_FLOATS // len(total)):
            total += np.einsum("i,ij->j", amounts[run], self.matrix[run])
        return np.asarray(total / (np.linalg.norm(total) or 1), np.float32)


def pool_documents(
    pooling: Pooling,
    documents: Source,
    *,
    method: str = "mean",
    tokenizer: Tokenizer | None = None,
    stop_words: StopWords = None,
    threads: int | None = None,
) -> Floats:
    """For bare vectors, which remember nothing of the documents that they were learned from."""
    if method not in ("mean", "sif"):
        METHOD.check("method", method)
        raise InputError(
            "method='idf' needs the training documents' frequencies, which vectors do not keep; "
            "use 'sif', or the transform of a model with pooling='idf'"
        )
    check_settings(threads, None)
    rules, known = _rules_for(documents, tokenizer, stop_words), pooling.vocabulary

    def read_and_check(source: Source) -> Corpus:
        if isinstance(source, Corpus):
            corpus = corpus_of(
                without_words(encoded_of(source), rules.stop_words), origin_of(source)
            )
        else:
            corpus = read_corpus(source, rules, threads, None)
        _require_same_key_type(corpus, known)
        warn_if_unknown(corpus, known, rules.stop_words, pooling.subwords is not None)
        return corpus

    matched = read_matched(documents, rules, known, threads, None, read_and_check)
    return pooling.pool(matched, method, rules.stop_words, threads)


def _rules_for(documents: Source, tokenizer: Tokenizer | None, stop_words: StopWords) -> TextRules:
    if not isinstance(documents, Corpus):
        tokenizer = "whitespace" if tokenizer is None else tokenizer
        is_fixed = type(tokenizer) is str and isinstance(stop_words, str | frozenset | None)
        make: Callable[..., TextRules] = _remembered_rules if is_fixed else TextRules.of
        return make(tokenizer, stop_words)
    rules = TextRules.of(documents.tokenizer if tokenizer is None else tokenizer, stop_words)
    if origin_of(documents).form == "text" and rules.splits_otherwise(documents.tokenizer):
        raise InputError(
            f"the corpus was split with tokenizer={documents.tokenizer!r}, so leave out tokenizer="
        )
    return rules


# Spelling a list of stop words takes far longer than pooling a short text.
_remembered_rules = lru_cache(maxsize=16)(TextRules.of)


def _require_same_key_type(corpus: Corpus, known: Vocabulary) -> None:
    given, own = key_type_of(corpus.vocabulary), key_type_of(known)
    if corpus.n_tokens and len(known) and given is not own:
        raise InputTypeError(
            f"the vectors' keys are {own.__name__}, but these tokens are {given.__name__}; give "
            f"each document as a list of {own.__name__}, or name a matrix's columns with "
            "Corpus.from_counts(matrix, vocabulary)"
        )
