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
from .given_weights import GivenWeights, weights_of
from .model import PredictiveModel
from .network import Network

_Self = TypeVar("_Self", bound="WeightAccess")


class WeightAccess(PredictiveModel[FittedWords]):
    word_vectors: str
    subwords: tuple[int, ...] | None

    def get_weights(self) -> dict[str, Array]:
        """Returns all the model's weights, as a dict of read-only arrays.

        It has those of these arrays that the model's options call for:

        - `"inputs"`: a row for each word. That is the word's vector, except with `subwords` or
          `word_vectors="sum"`.
        - `"outputs"`: a row for each word, or for each inner node of the tree.
        - `"tree"`: with `loss="hierarchical"`, the two children of each inner node. A child is a
          node's number, or `~row` for a word. Node 0 is the root, and a node's score is the
          log-odds of its second child.
        - `"ngrams"` and `"buckets"`: with `subwords`, the n-grams' rows and the bucket of each.
          Without `"buckets"`, there is a row for every bucket.
        - `"biases"`: with `loss="softmax"`, each word's bias.
        - `"padding"`: with `combine="concat"`, the input for positions beyond a document's ends.
        - `"places"`: with `combine="weighted"`, the weights of each position in the window.
        """
        return weights_of(self._fitted().learned.network)

    def set_weights(
        self: _Self, vocabulary: Vocabulary, weights: GivenWeights | None = None
    ) -> _Self:
        """Makes this a fitted model with the given words and weights, and returns it.

        Its history is empty, and `partial_fit` can train it further.

        Args:
            vocabulary: The words, with their counts.
            weights: Arrays by name, as `get_weights` gives them. They are copied. A missing array,
                or the missing last rows of a short one, start as they would in `fit`.

        >>> from fastembed import Word2Vec
        >>> words = Vocabulary(["tea", "cake"], counts=[3, 1])
        >>> Word2Vec(vector_size=2).set_weights(words, {"inputs": [[1, 0]]}).vectors_["tea"]
        array([1., 0.], dtype=float32)
        """
        with training_lock(self):
            self._check_options()
            self._adopt_network(self._given_network(vocabulary, {} if weights is None else weights))
        return self

    def ngram_buckets(self, words: str | Iterable[str]) -> tuple[Ids, Longs]:
        """Finds the hash buckets of the words' character n-grams.

        They depend only on `subwords`, so the model need not be fitted.

        Returns:
            The arrays `buckets` and `offsets`. Word i has `buckets[offsets[i]:offsets[i + 1]]`,
            which is empty if the model has no `subwords`.
        """
        SUBWORDS.check("subwords", self.subwords)
        spellings = spell(listed(words))
        if (rule := self._shape().ngrams) is None:
            return np.empty(0, np.int32), np.zeros(len(spellings) + 1, np.int64)
        return rule.buckets(spellings)

    def _adopt_network(self, network: Network) -> None:
        """It was trained elsewhere, so there is no history, and no documents were counted."""
        network = network.summed() if self.word_vectors == "sum" else network
        frequencies = Frequencies(np.zeros(len(network.vectors), np.int64), 0)
        self._set_learned(FittedWords(network, frequencies, self._settings().learning_rate))
