"""Long short-term memory (Hochreiter and Schmidhuber 1997)."""

from torch import nn

from .recurrent import Recurrent


class LSTM(Recurrent):
    """A long short-term memory network (Hochreiter and Schmidhuber 1997).

    The sentence's vector is `tanh(V h)`, where h joins the last state of each direction.

    Args:
        embedding: The word vectors, as `Vectors`, a `WordEmbedding` or any `torch.nn.Embedding`.
        hidden_size: The length of the state in each direction.
        bidirectional: Read each sentence in both directions.
        dropout: The share of the word vectors' values that training sets to zero.

    >>> from fastembed.neural import WordEmbedding
    >>> encoder = LSTM(WordEmbedding(["good", "tea"]))
    >>> encoder(*encoder.embedding.encode([["good", "tea"], ["tea"]])).shape
    torch.Size([2, 256])
    """

    _CELL = nn.LSTM
