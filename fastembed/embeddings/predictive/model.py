"""What the models share that learn by predicting words, and so run on the word2vec kernel."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeVar

from ...basics.arrays import Floats
from ...basics.errors import InputError
from ...basics.options import SWITCH, Rule, integer, option, real
from ...corpus import Key, Vocabulary
from ...corpus.symptoms import FOR_WORD_VECTORS
from ...models.model import Model
from ...runtime.random import random_stream
from ..options import (
    EPOCHS,
    KEEP_WORDS,
    LEARNING_RATE,
    MAX_VOCAB_SIZE,
    MAX_WINDOW,
    MIN_COUNT,
    VECTOR_SIZE,
)
from .fitted import FittedDocuments, FittedWords
from .given import GivenWeights, start_of
from .network import Network
from .run import WEIGHTS_STREAM
from .settings import Settings, Shape
from .thinning import warn_if_thinned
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


@dataclass(kw_only=True, eq=False, repr=False)
class PredictiveModel(Model[_Learned, Floats]):
    vector_size: int = option(100, *VECTOR_SIZE)
    min_count: int = option(5, *MIN_COUNT)
    max_vocab_size: int | None = option(None, *MAX_VOCAB_SIZE)
    keep_words: Collection[Key] | None = option(None, *KEEP_WORDS)
    epochs: int = option(5, *EPOCHS)
    learning_rate: float | None = option(None, *LEARNING_RATE)
    final_learning_rate: float | None = option(
        None, real(0).or_none(), "what the rate falls to; by default, 1/10,000 of its start"
    )
    window: int | None = option(5, integer(1, MAX_WINDOW), "the furthest context word, either side")
    negative: int = option(5, integer(1, 1_000), "noise words drawn against each true word")
    ns_exponent: float = option(0.75, real(), "noise words are drawn by count to this power")
    sample: float | str = option(
        1e-4, _SAMPLE, "thin out words above this share of the corpus; 0 keeps all; or auto"
    )
    shuffle: bool = option(False, SWITCH, "visit the documents in a new order in each epoch")
    deterministic: bool = option(False, SWITCH, "the same result on every run, on threads too")

    _SYMPTOMS = FOR_WORD_VECTORS

    @property
    def learning_rate_(self) -> float:
        return self._fitted().learned.learning_rate

    @abstractmethod
    def _shape(self) -> Shape: ...

    @abstractmethod
    def _default_rate(self) -> float: ...

    def _check_options(self) -> None:
        super()._check_options()
        start = self.learning_rate or self._default_rate()
        if (self.final_learning_rate or 0) > start:
            raise InputError(f"final_learning_rate must not be above learning_rate, {start:g}")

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
            warn_if_thinned(vocabulary, settings, self.min_count)
        stream = random_stream(settings.seed, WEIGHTS_STREAM, settings.epochs.start)
        weights.initialise(stream, self._n_threads())
        return weights

    def _given_network(
        self, vocabulary: Vocabulary, given: GivenWeights, n_documents: int | None = None
    ) -> Network:
        start = start_of(self._shape(), vocabulary, given, n_documents)
        weights = Weights(start.shape, vocabulary, start, n_documents)
        weights.initialise(random_stream(int(self.seed), WEIGHTS_STREAM, 0), self._n_threads())
        return weights.network(release=True)
