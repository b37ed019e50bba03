"""A document's vector from its words' vectors."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .._native.bags import fill_means
from ..basics.arrays import Doubles, Floats, Longs, slices
from ..basics.errors import InputError, InputTypeError
from ..basics.lazy import lazy
from ..basics.options import one_of
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.corpus import corpus_of, encoded_of, origin_of, read_corpus
from ..corpus.matching import Matched, read_matched
from ..corpus.reading import check_settings
from ..corpus.selection import RUN_TOKENS, document_runs, without_words
from ..corpus.stop_lists import StopWords
from ..corpus.tokenizers import TextRules, Tokenizer
from ..corpus.unknown_words import warn_if_unknown
from ..corpus.vocabulary import counts_of, key_type_of
from ..runtime.machine import require_result_memory
from ..runtime.threads import map_runs
from .matrices import Matrix, weighted_sums
from .subwords import Subwords

METHOD = one_of("mean", "idf", "sif")

_BARE_METHOD = one_of("mean", "sif")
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
        n_documents, width = len(documents.offsets) - 1, self.matrix.shape[1]
        require_result_memory(n_documents, width)
        unseen = None
        if self.subwords is not None:
            documents, unseen = _with_unseen(documents, self.subwords, stop_words)
        if len(documents.tokens) + n_documents <= RUN_TOKENS:
            return self._pool_run(documents, slice(0, n_documents), method, idf, unseen)
        pooled = np.empty((n_documents, width), np.float32)

        def pool_run(run: slice) -> None:
            pooled[run] = self._pool_run(documents, run, method, idf, unseen)

        if method == "sif":
            _ = self._common_direction  # once, and on the thread that Ctrl-C can stop
        map_runs(pool_run, document_runs(documents.offsets), threads)
        return pooled

    def _pool_run(
        self,
        documents: Matched,
        run: slice,
        method: str,
        idf: Doubles | None,
        unseen: Floats | None,
    ) -> Floats:
        is_sif = method == "sif"
        rows, offsets, shares = fill_means(
            documents.tokens,
            documents.offsets,
            run.start,
            run.stop,
            documents.rows,
            documents.weights,
            self._sif_weights if is_sif else idf,
            is_sif,
        )
        if unseen is None:
            pooled = weighted_sums(self.matrix, rows, offsets, shares)
        else:
            pooled = _partial_sums(self.matrix, rows, offsets, shares)
            pooled += _partial_sums(unseen, rows - len(self.matrix), offsets, shares)
        if is_sif:
            common = self._common_direction
            pooled -= np.einsum("ij,j->i", pooled, common)[:, None] * common
        return pooled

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


def _with_unseen(
    documents: Matched, subwords: Subwords, stop_words: frozenset[Key]
) -> tuple[Matched, Floats | None]:
    """Gives unseen words the rows after the known, and makes their vectors, if there are any."""
    (unknown,) = (documents.rows < 0).nonzero()
    words = [documents.words[position] for position in unknown.tolist()]
    if not (distinct := sorted(set(words) - stop_words)):  # in the same order in every batch
        return documents, None
    (unseen, sizes), n_known = subwords.of_unseen(distinct), len(documents.vocabulary)
    places = {distinct[i]: n_known + i for i in sizes.nonzero()[0].tolist()}
    rows = documents.rows.copy()
    rows[unknown] = [places.get(word, -1) for word in words]
    return replace(documents, rows=rows), unseen


def _partial_sums(matrix: Matrix, rows: Longs, offsets: Longs, shares: Floats) -> Floats:
    """Of the entries whose rows lie within the matrix. Any after the last offset go unused."""
    (inside,) = ((rows >= 0) & (rows < len(matrix))).nonzero()
    return weighted_sums(matrix, rows[inside], inside.searchsorted(offsets), shares[inside])


def pool_documents(
    pooling: Pooling,
    documents: Source,
    method: str,
    tokenizer: Tokenizer | None,
    stop_words: StopWords,
    threads: int | None,
) -> Floats:
    """For bare vectors, which remember nothing of the documents that they were learned from."""
    if isinstance(method, str) and method == "idf":
        raise InputError(
            "method='idf' needs the training documents' frequencies, which vectors do not keep; "
            "use 'sif', or the transform of a model with pooling='idf'"
        )
    _BARE_METHOD.check("method", method)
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
