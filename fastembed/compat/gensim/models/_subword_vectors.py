"""`KeyedVectors` that give any spelling a vector, from its character n-grams."""

from functools import lru_cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from .... import Vectors, Vocabulary, Word2Vec
from ....basics.arrays import Array, Floats, Ids, Longs
from ....basics.errors import FastembedError
from .._saving import Record, sharing_arrays
from .._unsupported import unsupported
from ._keyed_store import prep_vectors, unit, unknown_key
from ._weights import overwrite
from .keyedvectors import KeyedVectors

_Self = TypeVar("_Self", bound="FastTextKeyedVectors")


class FastTextKeyedVectors(KeyedVectors):
    """The vectors of a `FastText` model, which give any word a vector from its n-grams.

    A known word is the mean of its row of `vectors_vocab` and its rows of `vectors_ngrams`, and
    `vectors` holds those means. Any other word is the mean of its n-grams' rows.
    """

    vectors_vocab: Any
    vectors_ngrams: Any
    vectors_vocab_lockf: Array
    vectors_ngrams_lockf: Array

    def __init__(
        self,
        vector_size: int,
        min_n: int,
        max_n: int,
        bucket: int,
        count: int = 0,
        dtype: DTypeLike = np.float32,
    ) -> None:
        super().__init__(vector_size, count, dtype)
        self.min_n, self.max_n, self.bucket = min_n, max_n, bucket
        self.vectors_vocab = np.zeros((count, vector_size), dtype)
        self.vectors_ngrams = None
        self.compatible_hash = True

    def __contains__(self, word: Any) -> bool:
        """True of every word, if there are n-grams. `key_to_index` has the known ones."""
        return bool(self.bucket) or word in self.key_to_index

    @property
    def buckets_word(self) -> list[Array]:
        """For each known word, its n-grams' rows."""
        buckets, offsets = self._buckets(self.index_to_key)
        return np.split(buckets.astype(np.uint32), offsets[1:])[:-1]

    def get_vector(self, word: Any, norm: bool = False) -> Array:
        """A word that is too short for any n-gram gets zeros."""
        if word in self.key_to_index or not isinstance(word, str):
            return super().get_vector(word, norm)
        if not self.bucket or self.vectors_ngrams is None:
            raise unknown_key(word)
        buckets, _ = self._buckets([word])
        mean = np.asarray(self.vectors_ngrams.take(buckets, 0).sum(axis=0) / max(1, len(buckets)))
        return unit(mean) if norm else mean

    def get_sentence_vector(self, sentence: Any) -> Array:
        """The mean of its words' vectors, each of length one."""
        return self.get_mean_vector(sentence)

    def resize_vectors(self, seed: int = 0) -> None:
        """Gives each word and each bucket a row. New rows are small and random."""
        size, next_seed = self.vector_size, None if seed is None else seed + 1
        self.vectors_vocab = prep_vectors((len(self), size), self.vectors_vocab, seed)
        self.vectors_ngrams = prep_vectors((self.bucket, size), self.vectors_ngrams, next_seed)
        self.allocate_vecattrs()
        self.adjust_vectors()

    def adjust_vectors(self) -> None:
        """Works out `vectors` from `vectors_vocab` and `vectors_ngrams`."""
        self.norms = None
        if not self.bucket:
            self.vectors = self.vectors_vocab
            return
        n_words = len(self.vectors_vocab)
        sums, sizes = self._ngram_sums(self.index_to_key[:n_words])
        means = (sums + self.vectors_vocab) / sizes
        overwrite(self, "vectors", np.concatenate([means, self.vectors[n_words:]]))

    def recalc_char_ngram_buckets(self) -> None:
        """There is nothing to bring up to date, since `buckets_word` is worked out when read."""

    def to_native(self) -> Vectors:
        """A copy as fastembed's `Vectors`, with the n-grams."""
        return self._as_model().vectors_ if self._has_ngrams() else super().to_native()

    def _has_ngrams(self) -> bool:
        return bool(self.bucket and len(self)) and self.vectors_ngrams is not None

    def _subwords(self) -> tuple[int, ...] | None:
        """The engine's option."""
        return subwords_option(self.min_n, self.max_n, self.bucket)

    def _buckets(self, words: list[Any]) -> tuple[Ids, Longs]:
        return hasher(self._subwords()).ngram_buckets(words)

    def _ngram_sums(self, words: list[Any]) -> tuple[Floats, Floats]:
        """For each word, the sum of its n-grams' rows, and the number of all its rows."""
        from scipy.sparse import csr_matrix

        buckets, offsets = self._buckets(words)
        parts = np.ones(len(buckets), np.float32), buckets, offsets
        sums = csr_matrix(parts, shape=(len(words), self.bucket)) @ self.vectors_ngrams
        return sums, np.diff(offsets).astype(np.float32)[:, None] + 1

    def _as_model(self) -> Word2Vec:
        """Its own rows come from `vectors`, which a program may have changed or added to."""
        sums, sizes = self._ngram_sums(self.index_to_key)
        counts = self._counts()
        vocabulary = Vocabulary(self.index_to_key, [1] * len(self) if counts is None else counts)
        weights = {"inputs": self.vectors * sizes - sums, "ngrams": self.vectors_ngrams}
        model = Word2Vec(vector_size=self.vector_size, subwords=self._subwords())
        return model.set_weights(vocabulary, weights)

    def _to_saved(self) -> tuple[Vectors | None, dict[str, Any]]:
        native, state = super()._to_saved()
        if native is None or not self._has_ngrams():
            return native, state
        try:
            model = self._as_model()
        except FastembedError:  # as for a vector that is not finite
            return native, state
        return model.vectors_, sharing_arrays(state, [model.get_weights()["ngrams"]])

    @classmethod
    def _from_gensim(cls: type[_Self], record: Record) -> _Self:
        keyed = super()._from_gensim(record)
        vars(keyed).pop("buckets_word", None)
        if not vars(keyed).get("compatible_hash", True):
            raise unsupported("FastText with compatible_hash=False", "train the model again")
        if keyed.vectors is None:  # which gensim leaves out of its files
            keyed.vectors = np.zeros((0, keyed.vector_size), np.float32)
            keyed.adjust_vectors()
        return keyed


@lru_cache(maxsize=8)  # since making one takes longer than hashing a word
def hasher(subwords: tuple[int, ...] | None) -> Word2Vec:
    return Word2Vec(subwords=subwords)


def subwords_option(min_n: int, max_n: int, bucket: int) -> tuple[int, ...] | None:
    """The engine's option `subwords` for these settings, or None if they give no n-grams."""
    shortest = max(1, int(min_n))
    return (shortest, int(max_n), int(bucket)) if bucket and shortest <= max_n else None
