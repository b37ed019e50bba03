"""The words that a topic model keeps, and its training documents reduced to them."""

from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np

from .._arrays import Longs
from .._errors import InputError
from .._options import Rule
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.counts import document_frequencies
from ..corpus.encoding import Encoded
from ..corpus.selection import counts_of, frequent_words, select_words

DOCUMENT_BOUND = Rule(
    "a number of documents (an int) or a share of them (a float from 0 to 1)",
    (Real,),
    lambda bound: bound >= 0 and (isinstance(bound, Integral) or bound <= 1),
    lambda text: int(text) if text.isdigit() else float(text),
)


@dataclass(frozen=True)
class WordFilter:
    min_count: int
    min_df: float
    max_df: float
    stop_words: frozenset[Key]

    def reduce(self, corpus: Corpus) -> Corpus:
        """The corpus with only the words that pass, in their order."""
        words = self._in_enough_documents(
            corpus, frequent_words(corpus.vocabulary, self.min_count, self.stop_words)
        )
        if not counts_of(corpus.vocabulary)[words].any():
            raise InputError(
                f"no word is in min_df={self.min_df} to max_df={self.max_df} of the "
                f"{len(corpus):,} documents; an int is a number of them, and a float a share"
            )
        if len(words) == len(corpus.vocabulary):
            return corpus
        new_ids = np.full(len(corpus.vocabulary), -1)
        new_ids[words] = np.arange(len(words))
        kept = select_words(corpus._encoded, new_ids, corpus.vocabulary._take(words))
        return Corpus._of(kept, corpus._origin)

    def extend(self, known: Corpus, added: Corpus) -> Corpus:
        """`known`, then `added`. New words that pass within `added` follow the known ones."""
        counts, new_ids = counts_of(added.vocabulary), known.vocabulary._find(added.vocabulary)
        fresh = np.flatnonzero((new_ids < 0) & (counts >= max(1, self.min_count)))
        fresh = fresh[[word not in self.stop_words for word in added.vocabulary._keys_at(fresh)]]
        fresh = self._in_enough_documents(added, fresh)
        new_ids[fresh] = len(known.vocabulary) + np.arange(len(fresh))
        totals = np.concatenate([counts_of(known.vocabulary), np.zeros(len(fresh), np.int64)])
        totals[new_ids[new_ids >= 0]] += counts[new_ids >= 0]
        vocabulary = Vocabulary([*known.vocabulary, *added.vocabulary._keys_at(fresh)], totals)

        kept = select_words(added._encoded, new_ids, vocabulary)
        tokens = np.concatenate([known.tokens, kept.tokens])
        offsets = np.concatenate([known.offsets, kept.offsets[1:] + known.n_tokens])
        origin = known._origin
        if added._origin.form == "counts":
            origin = replace(origin, form="counts")
        if known.ids or added.ids:
            positions = range(len(known) + len(added))
            ids = *(known.ids or positions[: len(known)]), *(added.ids or positions[len(known) :])
            origin = replace(origin, ids=ids)
        return Corpus._of(Encoded(tokens, offsets, vocabulary), origin)

    def _in_enough_documents(self, corpus: Corpus, words: Longs) -> Longs:
        low, high = (
            bound if isinstance(bound, Integral) else round(bound * len(corpus), 6)
            for bound in (self.min_df, self.max_df)
        )
        if low <= 1 and high >= len(corpus):
            return words
        frequencies = document_frequencies(corpus._encoded)[words]
        return words[(frequencies >= (low if low > 1 else 0)) & (frequencies <= high)]
