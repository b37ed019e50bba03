"""An encoder under a linear classifier, and its examples."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Floats, Longs, checksum
from .adam import Predictions
from .embedding import drop_words
from .sentences import Sentences, bounded, shuffled_batches, sorted_batches

_POOL_BATCHES = 8


@dataclass(frozen=True, eq=False)
class Inputs:
    sentences: Sentences
    targets: Sentences | None
    features: Floats
    """Standardised. There may be no column."""

    def for_encoder(self, batch: Longs, device: torch.device) -> tuple[Any, ...]:
        targets = [self.targets.padded(batch, device)] if self.targets else []
        return *self.sentences.padded(batch, device), *targets


class SentenceNetwork(nn.Module):
    def __init__(
        self, encoder: Any, n_features: int, n_classes: int, dropout: float, word_dropout: float
    ) -> None:
        super().__init__()
        self.encoder, self.word_dropout = encoder, word_dropout
        self.dropout = nn.Dropout(dropout)
        self.classify = nn.Linear(encoder.output_size + n_features, n_classes)

    def forward(self, inputs: Inputs, batch: Longs) -> Tensor:
        """Each class's score."""
        device = self.classify.weight.device
        ids, *rest = inputs.for_encoder(batch, device)
        encoded = self.encoder(drop_words(self.encoder.embedding, ids, self.word_dropout), *rest)
        features = torch.tensor(inputs.features[batch], device=device)
        scores: Tensor = self.classify(torch.cat([self.dropout(encoded), features], 1))
        return scores


class LabelledSentences:
    def __init__(self, inputs: Inputs, classes: Longs, training: Longs, batch_size: int) -> None:
        self._inputs, self._classes, self._lengths = inputs, classes, inputs.sentences.lengths
        self._training, self._batch_size = training, batch_size
        self.n_tokens = self.tokens_in(training)

    def checksum(self) -> int:
        inputs = self._inputs
        targets = [inputs.targets.ids, inputs.targets.offsets] if inputs.targets else []
        return checksum([self._classes, self._training, inputs.features, *targets])

    def batches(self, generator: np.random.Generator) -> list[Longs]:
        lengths, size = self._lengths, self._batch_size
        return bounded(
            shuffled_batches(self._training, lengths, size, _POOL_BATCHES, generator), lengths
        )

    def tokens_in(self, batch: Longs) -> int:
        return int(self._lengths[batch].sum())

    def loss(self, network: nn.Module, batch: Longs) -> Tensor:
        return nn.functional.cross_entropy(*self._predictions(network, batch))

    def validate(self, held_out: Longs, network: nn.Module) -> Predictions:
        return (self._predictions(network, b) for b in sorted_batches(held_out, self._lengths))

    def _predictions(self, network: nn.Module, batch: Longs) -> tuple[Tensor, Tensor]:
        scores = network(self._inputs, batch)
        return scores, torch.tensor(self._classes[batch], device=scores.device)
