"""What the predictive models keep of a fit."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.errors import InputError
from ...basics.lazy import lazy
from ...corpus import Vocabulary
from ...corpus.vocabulary import restore_vocabulary, store_vocabulary
from ...storage import Contents
from ...vectors import Vectors
from ...vectors.vectors import vectors_of
from ..pooling import Frequencies, Pooler
from .companions import Companions
from .inference import Inference
from .network import Network
from .settings import Settings, Shape


class _WithNetwork:
    network: Network

    @property
    def vocabulary(self) -> Vocabulary:
        return self.network.vectors.vocabulary

    @property
    def n_features(self) -> int:
        return self.network.shape.vector_size


@dataclass(frozen=True, eq=False)
class FittedWords(_WithNetwork):
    """A network whose word vectors are pooled into documents."""

    network: Network
    frequencies: Frequencies
    learning_rate: float
    companions: Companions | None = None

    @lazy
    def pooler(self) -> Pooler:
        return Pooler(self.network.vectors, self.frequencies)

    def store(self, contents: Contents) -> None:
        self.network.store(contents)
        self.frequencies.store(contents)
        contents.values["learning_rate"] = self.learning_rate
        if self.companions:
            self.companions.store(contents)

    @classmethod
    def from_contents(
        cls, contents: Contents, shape: Shape, is_summed: bool = False
    ) -> "FittedWords":
        network = Network.from_contents(contents, shape, is_summed)
        frequencies = Frequencies.from_contents(contents, len(network.vectors))
        companions = Companions.from_contents(contents, len(network.vectors))
        return cls(network, frequencies, float(contents.values["learning_rate"]), companions)


@dataclass(frozen=True, eq=False)
class FittedDocuments(_WithNetwork):
    """The training documents' vectors, and how to get more of them."""

    vectors: Vectors
    network: Network
    settings: Settings

    @classmethod
    def of(cls, network: Network, tags: Vocabulary, settings: Settings) -> "FittedDocuments":
        if network.documents is None or len(network.documents) != len(tags):
            raise InputError(f"it has {len(tags):,} tags, but not that many document vectors")
        return cls(vectors_of(tags, network.documents), network, settings)

    @property
    def learning_rate(self) -> float:
        return self.settings.learning_rate

    @lazy
    def inference(self) -> Inference:
        return Inference(self.network, self.settings)

    def store(self, contents: Contents) -> None:
        self.network.store(contents)
        store_vocabulary(self.vectors.vocabulary, contents, "tags")
        contents.values["learning_rate"] = self.learning_rate
        if not self.settings.window:
            del contents.tensors["vectors"]  # which were never trained

    @classmethod
    def from_contents(
        cls, contents: Contents, shape: Shape, settings: Settings
    ) -> "FittedDocuments":
        if not settings.window:
            outputs = contents.tensor("outputs", np.float32, None, None)
            n_words = len(outputs) + (shape.loss == "hierarchical")
            contents.tensors["vectors"] = np.zeros((n_words, outputs.shape[1]), np.float32)
        return cls.of(
            Network.from_contents(contents, shape),
            restore_vocabulary(contents, "tags"),
            replace(settings, learning_rate=float(contents.values["learning_rate"])),
        )
