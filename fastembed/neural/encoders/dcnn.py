"""The dynamic convolutional network (Kalchbrenner et al. 2014)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...basics.errors import InputError
from .encoder import Embedding, Encoder, before, embed


class DCNN(Encoder):
    """A dynamic convolutional network (Kalchbrenner et al. 2014).

    Each layer convolves along every row, folds the rows in pairs, and keeps the k largest values
    of each. Layer l of L has `k = max(top_k, ceil((L - l) / L * length))`.

    Args:
        embedding: The word vectors, as `Vectors`, a `WordEmbedding` or any `torch.nn.Embedding`.
        hidden_size: The number of rows that the word vectors are projected to first. It is
            rounded up so that every layer can fold them.
        widths: The width of each layer's filters.
        maps: The number of feature maps in each layer.
        top_k: How many values the last layer keeps in each row.
        dropout: The share of the word vectors' values that training sets to zero.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = DCNN(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 672])
    """

    def __init__(
        self,
        embedding: Embedding,
        *,
        hidden_size: int = 48,
        widths: Sequence[int] = (7, 5),
        maps: Sequence[int] = (6, 14),
        top_k: int = 4,
        dropout: float = 0.0,
    ) -> None:
        super().__init__(embedding, dropout)
        if len(widths) != len(maps) or not len(maps):
            raise InputError("widths and maps need one entry for each layer")
        rows = hidden_size + -hidden_size % 2 ** len(maps)
        self.project = nn.Linear(self.embedding.embedding_dim, rows, bias=False)
        self.filters = nn.ModuleList()
        for width, n_in, n_out in zip(widths, [1, *maps], maps, strict=False):
            self.filters.append(
                nn.Conv1d(rows * n_in, rows * n_out, width, padding=width - 1, groups=rows)
            )
            rows //= 2
        self.widths, self.maps, self.top_k = tuple(widths), tuple(maps), top_k
        self.output_size = rows * maps[-1] * top_k

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Returns a vector of `output_size` for each sentence. See `WordEmbedding.encode`."""
        lengths = lengths.to(ids.device)
        values: Tensor = self.project(embed(self, ids, lengths)[0]).transpose(1, 2)
        depth, filled = len(self.filters), lengths
        for layer, convolve in enumerate(self.filters):
            folded = convolve(values).unflatten(1, (-1, 2, self.maps[layer])).sum(2).flatten(1, 2)
            wanted = (((depth - layer - 1) * lengths + depth - 1) // depth).clamp(min=self.top_k)
            values = k_max(folded, filled + self.widths[layer] - 1, wanted).tanh()
            filled = wanted
        return values.flatten(1)


def k_max(values: Tensor, lengths: Tensor, k: Tensor) -> Tensor:
    """Of each row's first `lengths` values the `k` largest, in their order, and then zeros."""
    most = int(k.max())
    values = nn.functional.pad(values, (0, max(1, most - values.shape[2])))
    blank = values.shape[2] - 1
    ranked = values.detach().masked_fill(~before(lengths, blank + 1)[:, None], -torch.inf)
    places = ranked.argsort(dim=2, descending=True, stable=True)[..., :most]
    places = places.masked_fill(~before(k.minimum(lengths), most)[:, None], blank)
    return values.gather(2, places.sort(2).values)
