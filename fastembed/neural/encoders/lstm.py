"""Long short-term memory (Hochreiter and Schmidhuber 1997)."""

from torch import nn

from .recurrent import Recurrent


class LSTM(Recurrent):
    """A long short-term memory network (Hochreiter and Schmidhuber 1997).

    Apart from its cell, it is like `RNN`, and it takes the same arguments.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = LSTM(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 256])
    """

    _CELL = nn.LSTM
