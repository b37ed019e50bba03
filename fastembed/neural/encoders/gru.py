"""Gated recurrent units (Cho et al. 2014)."""

from torch import nn

from .recurrent import Recurrent


class GRU(Recurrent):
    """A network of gated recurrent units (Cho et al. 2014), whose gates decide what a state keeps.

    Apart from its cell, it is like `RNN`, and it takes the same arguments.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = GRU(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 256])
    """

    _CELL = nn.GRU
