"""Convolution with the maximum over time (Kim 2014)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .encoder import Embedding, Encoder, before, embed


class CNN(Encoder):
    """A convolutional network (Kim 2014), which keeps each filter's greatest response.

    Windows reach past the sentence's ends, so a sentence may be shorter than a filter.

    Args:
        embedding: The word vectors, as `Vectors`, a `WordEmbedding` or any `torch.nn.Embedding`.
        hidden_size: The number of filters of each width.
        widths: The filters' widths, in words.
        dropout: The share of the word vectors' values that training sets to zero.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = CNN(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 300])
    """

    def __init__(
        self,
        embedding: Embedding,
        *,
        hidden_size: int = 100,
        widths: Sequence[int] = (3, 4, 5),
        dropout: float = 0.0,
    ) -> None:
        super().__init__(embedding, dropout)
        self.filters = nn.ModuleList(
            nn.Conv1d(self.embedding.embedding_dim, hidden_size, width, padding=width - 1)
            for width in widths
        )
        self.widths, self.output_size = tuple(widths), hidden_size * len(widths)

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Returns a vector of `output_size` for each sentence. See `WordEmbedding.encode`."""
        lengths = lengths.to(ids.device)
        words = embed(self, ids, lengths)[0].transpose(1, 2)
        maxima = []
        for width, convolve in zip(self.widths, self.filters, strict=True):
            responses = convolve(words)
            windows = before((lengths + width - 1) * (lengths > 0), responses.shape[2])
            maxima.append((responses * windows[:, None]).max(2).values.relu())
        return torch.cat(maxima, 1)
