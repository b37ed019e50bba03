"""Gated recurrent units (Cho et al. 2014)."""

from torch import nn

from .recurrent import Recurrent


class GRU(Recurrent):
    """A network of gated recurrent units (Cho et al. 2014), whose gates decide what a state keeps.

    The sentence's vector is `tanh(V h)`, where h joins the last state of each direction.

    Args:
        embedding: The word vectors, as `Vectors`, a `WordEmbedding` or any `torch.nn.Embedding`.
        hidden_size: The length of the state in each direction.
        bidirectional: Read each sentence in both directions.
        dropout: The share of the word vectors' values that training sets to zero.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = GRU(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 256])
    """

    _CELL = nn.GRU
