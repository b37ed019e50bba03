"""What the models share that learn by predicting words, and so run on the word2vec kernel."""

import os
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from ...basics.arrays import Longs
from ...basics.options import SWITCH, integer, option, real
from ...corpus import Corpus, Vocabulary
from ...models.checkpoint import checkpoint_option, corpus_checksum
from ...runtime.random import random_stream
from ...runtime.training import AfterEpoch, Epoch, train
from ...storage import Contents
from ..embedding_model import MAX_WINDOW, EmbeddingModel
from .job import WEIGHTS_STREAM, Word2VecJob
from .kernels import Frozen
from .network import Network
from .settings import Settings, Shape
from .weights import Weights
from .workload import warn_if_slow


@dataclass(kw_only=True, eq=False, repr=False)
class Predictor(EmbeddingModel):
    window: int | None = option(5, integer(1, MAX_WINDOW), "the furthest context word, either side")
    negative: int = option(5, integer(1, 1_000), "noise words drawn against each true word")
    ns_exponent: float = option(0.75, real(), "noise words are drawn by count to this power")
    sample: float = option(
        1e-4, real(0, 1), "thin out words above this share of the corpus; 0 keeps all"
    )
    shuffle: bool = option(False, SWITCH, "visit the documents in a new order in each epoch")
    deterministic: bool = option(False, SWITCH, "the same result on every run, on threads too")
    checkpoint: str | os.PathLike[str] | None = checkpoint_option()

    @abstractmethod
    def _shape(self) -> Shape: ...

    @abstractmethod
    def _default_rate(self) -> float: ...

    def _settings(self, first_epoch: int = 0) -> Settings:
        return Settings(
            window=int(self.window or MAX_WINDOW),
            fixed_window=self.window is None or self._shape().is_padded,
            negative=int(self.negative),
            ns_exponent=float(self.ns_exponent),
            sample=float(self.sample),
            epochs=range(first_epoch, first_epoch + self.epochs),
            learning_rate=float(self.learning_rate or self._default_rate()),
            shuffle=bool(self.shuffle),
            deterministic=bool(self.deterministic),
            seed=int(self.seed),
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
        stream = random_stream(settings.seed, WEIGHTS_STREAM, settings.epochs.start)
        weights.initialise(stream, self._n_threads())
        return weights

    def _train(
        self,
        corpus: Corpus,
        rows: Longs,
        weights: Weights,
        settings: Settings,
        *,
        frozen: Frozen | None = None,
        past: Sequence[Epoch] = (),
        inputs: dict[str, int] | None = None,
        after_epoch: AfterEpoch | None = None,
    ) -> list[Epoch]:
        """A checkpoint knows the run also by the `past` and by the checksums of `inputs`."""
        threads, checkpoint = self._n_threads(), None
        if self.checkpoint:
            checkpoint = self._open_checkpoint(
                self.checkpoint,
                corpus_checksum(corpus),
                past,
                every_epoch=True,
                run={"threads": threads} if settings.deterministic else None,
                inputs=inputs,
            )
        return train(
            Word2VecJob(corpus, rows, weights, settings, frozen or Frozen(), threads),
            settings.epochs,
            threads=threads,
            progress=self.progress,
            label=self._KIND,
            after_epoch=after_epoch,
            checkpoint=checkpoint,
        )

    def _adopt_network(self, network: Network, rate: float) -> None:
        self._network, self.vocabulary_ = network, network.vectors.vocabulary
        self.learning_rate_ = rate

    def _store(self, contents: Contents) -> None:
        self._network.store(contents)
        contents.values["learning_rate"] = self.learning_rate_

    def _restore(self, contents: Contents) -> None:
        network = Network.from_contents(contents, self._shape())
        self._adopt_network(network, float(contents.values["learning_rate"]))
