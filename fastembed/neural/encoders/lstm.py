"""Long short-term memory (Hochreiter and Schmidhuber 1997)."""

from torch import nn

from .recurrent import Recurrent


class LSTM(Recurrent):
    """The sentence is tanh(V h_N), where each state is read from a gated memory."""

    _CELL = nn.LSTM
