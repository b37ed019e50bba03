"""What every encoder starts with: word vectors, with the padding blanked."""

import torch
from torch import Tensor, nn

from ...vectors import Vectors
from ..embedding import WordEmbedding

Embedding = nn.Embedding | Vectors


class Encoder(nn.Module):
    """Maps `ids` (sentences by positions) and `lengths` to sentences by `output_size`."""

    output_size: int

    def __init__(self, embedding: Embedding, dropout: float) -> None:
        super().__init__()
        self.embedding = WordEmbedding(embedding) if isinstance(embedding, Vectors) else embedding
        self.dropout = nn.Dropout(dropout)


def embed(encoder: Encoder, ids: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """Sentences by one position or more by vector size; and which positions hold words."""
    ids = ids if ids.shape[1] else ids.new_zeros(len(ids), 1)
    inside = before(lengths.to(ids.device), ids.shape[1])
    return encoder.dropout(encoder.embedding(ids * inside)) * inside[..., None], inside


def before(ends: Tensor, n_positions: int) -> Tensor:
    """For each end, which positions lie before it."""
    return torch.arange(n_positions, device=ends.device) < ends[:, None]


def mean_where(vectors: Tensor, chosen: Tensor) -> Tensor:
    """For each sentence, the mean of the chosen vectors, or zeros."""
    return (vectors * chosen[..., None]).sum(1) / chosen.sum(1, keepdim=True).clamp(min=1)
