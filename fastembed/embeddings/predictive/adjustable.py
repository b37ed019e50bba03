"""The methods by which `Word2Vec` gives out its weights, and takes others."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from ...basics.arrays import Array, Ids, Longs
from ...corpus import Vocabulary
from ...models.locks import training_lock
from ...vectors.queries import listed
from ...vectors.subwords import spell
from ..options import SUBWORDS
from ..pooling import Frequencies
from .fitted import FittedWords
from .given import GivenWeights, weights_of
from .model import PredictiveModel
from .network import Network

_Self = TypeVar("_Self", bound="Adjustable")


class Adjustable(PredictiveModel[FittedWords]):
    word_vectors: str
    subwords: tuple[int, ...] | None

    def get_weights(self) -> dict[str, Array]:
        """All that was learned, as read-only arrays by name (docs/how-to/training-on.md)."""
        return weights_of(self._fitted().learned.network)

    def set_weights(
        self: _Self, vocabulary: Vocabulary, weights: GivenWeights | None = None
    ) -> _Self:
        """Makes this a fitted model of these words and counts, for `partial_fit` to go on.

        `weights` are as `get_weights` gives them, and are copied. An array that is left out, or
        the last rows that one lacks, start as in `fit`.

        >>> from fastembed import Word2Vec
        >>> words = Vocabulary(["tea", "cake"], counts=[3, 1])
        >>> Word2Vec(vector_size=2).set_weights(words, {"inputs": [[1, 0]]}).vectors_["tea"]
        array([1., 0.], dtype=float32)
        """
        with training_lock(self):
            self._check_options()
            self._start_from(self._given_network(vocabulary, {} if weights is None else weights))
        return self

    def ngram_buckets(self, words: str | Iterable[str]) -> tuple[Ids, Longs]:
        """The buckets of the words' n-grams end to end, and the offsets that cut them by word.

        They depend only on `subwords`, so the model need not be fitted. Without, there are none.
        """
        SUBWORDS.check("subwords", self.subwords)
        spellings = spell(listed(words))
        if (rule := self._shape().ngrams) is None:
            return np.empty(0, np.int32), np.zeros(len(spellings) + 1, np.int64)
        return rule.buckets(spellings)

    def _start_from(self, network: Network) -> None:
        """It was trained elsewhere, so there is no history, and no documents were counted."""
        network = network.summed() if self.word_vectors == "sum" else network
        frequencies = Frequencies(np.zeros(len(network.vectors), np.int64), 0)
        self._set_learned(FittedWords(network, frequencies, self._settings().learning_rate))
