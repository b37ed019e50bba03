"""The words and n-grams that a classifier has rows for."""

from dataclasses import astuple, dataclass

import numpy as np

from .._native.features import MAX_WORD_NGRAM, empty_table, fill_table
from ..basics.arrays import Floats, Ids, Longs, assign, slices
from ..basics.errors import InputError
from ..corpus import Vocabulary
from ..corpus.vocabulary import restore_vocabulary, store_vocabulary
from ..files.reading import to_utf8
from ..storage import Contents
from ..vectors.subwords import MAX_NGRAM, NgramRule

END_OF_LINE = "</s>"

_BUCKETS = 2**30 - 1  # so many that n-grams hardly ever share one; only those that occur get a row
_MAX_KEYS = 2**31 - 1
_IDF_POWER = 1.5
_SUBWORD_MASS = 0.15  # or a word's many character n-grams would drown the word and its pairs


@dataclass(frozen=True)
class FeatureRule:
    word_ngrams: int
    shortest: int = 0
    longest: int = 0
    """Of character n-grams; 0 if there are none."""
    n_buckets: int = _BUCKETS
    is_fasttext: bool = False

    def __post_init__(self) -> None:
        if not (
            0 < self.word_ngrams <= MAX_WORD_NGRAM
            and 0 <= self.shortest <= self.longest <= MAX_NGRAM
            and 0 < self.n_keys <= _MAX_KEYS
        ):
            raise InputError(
                f"its n-grams are out of range; they may have up to {MAX_WORD_NGRAM} words or "
                f"{MAX_NGRAM} characters"
            )

    @property
    def n_keys(self) -> int:
        """In our own models, character n-grams have as many buckets again to themselves."""
        return self.n_buckets if self.is_fasttext else 2 * self.n_buckets

    def subwords_of(self, words: Vocabulary) -> tuple[Ids, Longs]:
        """The keys of the words' character n-grams, and the offsets that cut them by word."""
        if not self.longest:
            return np.zeros(0, np.int32), np.zeros(len(words) + 1, np.int64)
        spellings = [to_utf8(str(word)) for word in words]
        keys, offsets = NgramRule(self.shortest, self.longest, self.n_buckets).buckets(spellings)
        return keys + np.int32(self.n_keys - self.n_buckets), offsets


@dataclass(frozen=True, kw_only=True, eq=False)
class Features:
    """The words' rows come first, and then the n-grams'."""

    rule: FeatureRule
    vocabulary: Vocabulary
    keys: Ids | None
    """Of the n-grams. None if every bucket has a row."""
    frequencies: Ids | None = None
    """In how many training documents each row's feature stood, if that is known."""
    n_documents: int = 0
    word_sizes: Ids | None = None
    """In fastText's models, how many rows were added up to give each word's."""

    def __len__(self) -> int:
        return len(self.vocabulary) + (self.rule.n_buckets if self.keys is None else len(self.keys))

    def masses(self) -> Floats:
        """The square of each feature's weight, which grows with its inverse document frequency."""
        assert self.frequencies is not None
        assert self.keys is not None
        counts = np.arange(self.frequencies.max(initial=0) + 1)
        idf = 1 + np.log((1 + self.n_documents) / (1 + counts).clip(max=1 + self.n_documents))
        masses: Floats = np.asarray(idf ** (2 * _IDF_POWER), np.float32)[self.frequencies]
        if self.rule.longest:
            masses[len(self.vocabulary) :][self.keys >= self.rule.n_buckets] *= _SUBWORD_MASS
        return masses

    def store(self, contents: Contents) -> None:
        contents.values["features"] = astuple(self.rule)
        contents.values["n_documents"] = self.n_documents
        store_vocabulary(self.vocabulary, contents)
        if self.keys is not None:
            contents.tensors["ngrams"] = self.keys
        if self.frequencies is not None:
            contents.tensors["frequencies"] = self.frequencies
        if self.word_sizes is not None:
            contents.tensors["word_sizes"] = self.word_sizes

    @classmethod
    def from_contents(cls, contents: Contents) -> "Features":
        word_ngrams, shortest, longest, n_buckets, flag = map(int, contents.values["features"])
        rule = FeatureRule(word_ngrams, shortest, longest, n_buckets, bool(flag))
        vocabulary, n_documents = restore_vocabulary(contents), contents.count("n_documents")
        keys = frequencies = word_sizes = None
        if rule.is_fasttext:
            word_sizes = contents.tensor("word_sizes", np.int32, len(vocabulary))
        if "ngrams" in contents.tensors or not rule.is_fasttext:
            keys = contents.ids("ngrams", np.int32, rule.n_keys)
        if "frequencies" in contents.tensors and keys is not None and not rule.is_fasttext:
            n_rows = len(vocabulary) + len(keys)
            frequencies = contents.ids("frequencies", np.int32, n_documents + 1, n_rows)
        return cls(
            rule=rule,
            vocabulary=vocabulary,
            keys=keys,
            frequencies=frequencies,
            n_documents=n_documents,
            word_sizes=word_sizes,
        )


def key_table(keys: Ids, first_row: int, room: int = 0) -> Longs:
    """A hash table from the keys to consecutive rows, with room for more."""
    table = empty_table(len(keys) + room)
    assign(table, 0)  # or the first few keys would wait for all its pages, and Ctrl-C with them
    for run in slices(len(keys), 2**16):
        fill_table(table, keys[run], first_row + run.start)
    return table
