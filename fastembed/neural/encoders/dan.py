"""The deep averaging network (Iyyer et al. 2015)."""

import torch
from torch import Tensor, nn

from .encoder import Embedding, Encoder, embed, mean_where


class DAN(Encoder):
    """A deep averaging network (Iyyer et al. 2015): the mean word vector, through ReLU layers.

    Args:
        embedding: The word vectors, as `Vectors`, a `WordEmbedding` or any `torch.nn.Embedding`.
        hidden_size: The width of each layer, and so the length of a sentence's vector.
        n_layers: The number of layers.
        word_dropout: The share of the words that training leaves out of the mean.
        dropout: The share of the word vectors' values that training sets to zero.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = DAN(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 300])
    """

    def __init__(
        self,
        embedding: Embedding,
        *,
        hidden_size: int = 300,
        n_layers: int = 2,
        word_dropout: float = 0.05,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(embedding, dropout)
        sizes = [self.embedding.embedding_dim] + [hidden_size] * n_layers
        self.layers = nn.ModuleList(map(nn.Linear, sizes, sizes[1:]))
        self.word_dropout, self.output_size = word_dropout, sizes[-1]

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Returns a vector of `output_size` for each sentence. See `WordEmbedding.encode`."""
        words, inside = embed(self, ids, lengths)
        if self.training:
            kept = inside & (torch.rand(inside.shape, device=inside.device) >= self.word_dropout)
            inside = torch.where(kept.any(1, keepdim=True), kept, inside)
        hidden = mean_where(words, inside)
        for layer in self.layers:
            hidden = layer(hidden).relu()
        return hidden
