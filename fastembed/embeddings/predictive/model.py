"""What the models share that learn by predicting words, and so run on the word2vec kernel."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeVar

from ...basics.arrays import Floats
from ...basics.options import SWITCH, Rule, integer, option, real
from ...corpus import Key, Vocabulary
from ...corpus.symptoms import FOR_WORD_VECTORS
from ...models.model import Model
from ...runtime.random import random_stream
from ..options import (
    EPOCHS,
    FINAL_RATE,
    KEEP_WORDS,
    MAX_VOCAB_SIZE,
    MAX_WINDOW,
    MIN_COUNT,
    RATE,
    VECTOR_SIZE,
)
from .fitted import FittedDocuments, FittedWords
from .given_weights import GivenWeights, partial_network
from .network import Network
from .settings import WEIGHTS_STREAM, Settings, Shape, require_falling_rate
from .subsampling import warn_if_most_are_dropped
from .weights import Weights
from .workload import warn_if_slow

_Learned = TypeVar("_Learned", FittedWords, FittedDocuments)

_SHARE = real(0, 1)
_SAMPLE = Rule(
    f"{_SHARE.expects}, or 'auto'",
    (*_SHARE.types, str),
    lambda value: value == "auto" if isinstance(value, str) else _SHARE.allows(value),
    lambda text: text if text == "auto" else float(text),
)

FIXED_WINDOW = (
    SWITCH,
    "Always use the full window. Otherwise, each word gets a window of a random size from 1 to "
    "`window`, so that near words count for more. A context that keeps word order always uses the "
    "full window.",
)


@dataclass(kw_only=True, eq=False, repr=False)
class PredictiveModel(Model[_Learned, Floats]):
    vector_size: int = option(100, *VECTOR_SIZE)
    min_count: int = option(5, *MIN_COUNT)
    max_vocab_size: int | None = option(None, *MAX_VOCAB_SIZE)
    keep_words: Collection[Key] | None = option(None, *KEEP_WORDS)
    epochs: int = option(5, EPOCHS, "The number of passes over the corpus.")
    learning_rate: float | None = option(
        None, RATE, "The learning rate at the start of training. By default, it is 0.05."
    )
    final_learning_rate: float | None = option(
        None,
        FINAL_RATE,
        "The rate at the end of training, to which the learning rate falls linearly. By default, "
        "it is 1/10,000 of the starting rate.",
    )
    window: int | None = option(
        5, integer(1, MAX_WINDOW), "How many words on each side of a word count as its context."
    )
    negative: int = option(
        5,
        integer(1, 1_000),
        "The number of noise words that negative sampling draws for each true word.",
    )
    ns_exponent: float = option(
        0.75, real(), "Noise words are drawn in proportion to their count raised to this power."
    )
    sample: float | str = option(
        1e-4,
        _SAMPLE,
        "The threshold for subsampling: a word that makes up more than this share of the corpus "
        "has some of its occurrences skipped. `0` skips none, and `auto` chooses a threshold that "
        "suits the corpus. Use one of those for a small corpus or a catalogue of items.",
    )
    shuffle: bool = option(False, SWITCH, "Visit the documents in a new order in each epoch.")
    deterministic: bool = option(
        False,
        SWITCH,
        "Give exactly the same result for the same seed, data, number of threads and instruction "
        "set, at some cost in speed and memory. Without it, only a run on one thread repeats.",
    )

    _SYMPTOMS = FOR_WORD_VECTORS

    @property
    def learning_rate_(self) -> float:
        """The learning rate that the latest training started with."""
        return self._fitted().learned.learning_rate

    @abstractmethod
    def _shape(self) -> Shape: ...

    @abstractmethod
    def _default_rate(self) -> float: ...

    def _check_options(self) -> None:
        super()._check_options()
        require_falling_rate(self.learning_rate or self._default_rate(), self.final_learning_rate)

    def _settings(self, first_epoch: int = 0) -> Settings:
        final = self.final_learning_rate
        return Settings(
            window=int(self.window or MAX_WINDOW),
            fixed_window=self.window is None or self._shape().is_ordered,
            negative=int(self.negative),
            ns_exponent=float(self.ns_exponent),
            sample=self.sample if isinstance(self.sample, str) else float(self.sample),
            epochs=range(first_epoch, first_epoch + self.epochs),
            learning_rate=float(self.learning_rate or self._default_rate()),
            shuffle=bool(self.shuffle),
            deterministic=bool(self.deterministic),
            seed=int(self.seed),
            final_rate=None if final is None else float(final),
        )

    def _start_weights(
        self,
        vocabulary: Vocabulary,
        settings: Settings,
        earlier: Network | None = None,
        n_documents: int | None = None,
    ) -> Weights:
        weights = Weights(self._shape(), vocabulary, earlier, n_documents)
        warn_if_slow(weights, settings)
        # Only the default is that very object. An equal number is the user's own choice.
        is_default = self.sample is type(self).sample
        if is_default and earlier is None and len(vocabulary) != self.max_vocab_size:
            warn_if_most_are_dropped(vocabulary, settings, self.min_count)
        stream = random_stream(settings.seed, WEIGHTS_STREAM, settings.epochs.start)
        weights.initialise(stream, self._n_threads())
        return weights

    def _given_network(
        self, vocabulary: Vocabulary, given: GivenWeights, n_documents: int | None = None
    ) -> Network:
        start = partial_network(self._shape(), vocabulary, given, n_documents)
        weights = Weights(start.shape, vocabulary, start, n_documents)
        weights.initialise(random_stream(int(self.seed), WEIGHTS_STREAM, 0), self._n_threads())
        return weights.network(release=True)
