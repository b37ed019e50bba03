"""What a neural model keeps of a fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Doubles
from ..corpus import Vocabulary
from ..corpus.vocabulary import store_vocabulary
from ..storage import Contents


@dataclass(frozen=True, eq=False)
class FittedNetwork:
    network: Any
    layout: dict[str, Any]
    """With the options, it decides the shapes of the weights."""
    validation_scores: Doubles | None = None
    """A classifier's accuracy after each epoch."""

    @property
    def vocabulary(self) -> Vocabulary:
        vocabulary: Vocabulary = self.network.encoder.embedding.vocabulary
        return vocabulary

    @property
    def n_features(self) -> int:
        return int(self.network.encoder.output_size)

    def store(self, contents: Contents) -> None:
        store_vocabulary(self.vocabulary, contents)
        store_weights(self.network, contents, "network")
        contents.values["layout"] = self.layout
        contents.values["vector_size"] = self.network.encoder.embedding.embedding_dim
        if self.validation_scores is not None:
            contents.tensors["validation_scores"] = self.validation_scores


def store_weights(network: nn.Module, contents: Contents, prefix: str) -> None:
    for name, tensor in network.state_dict().items():
        contents.tensors[f"{prefix}.{name}"] = tensor.cpu().numpy()


def stored_weights(network: nn.Module, contents: Contents, prefix: str) -> dict[str, Tensor]:
    """A `state_dict` for the network."""
    return {
        name: stored_like(blank, contents, f"{prefix}.{name}")
        for name, blank in network.state_dict().items()
    }


def stored_like(blank: Tensor, contents: Contents, name: str) -> Tensor:
    # Version 1 files hold float64 if that was PyTorch's default type.
    is_double = name in contents.tensors and contents.tensors[name].dtype == np.float64
    stored = contents.tensor(name, np.float64 if is_double else np.float32, *blank.shape)
    return torch.tensor(stored, dtype=torch.float32)
