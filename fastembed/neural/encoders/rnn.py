"""The plain recurrent network (Elman 1990)."""

from torch import nn

from .recurrent import Recurrent


class RNN(Recurrent):
    """h_n = tanh(U x_n + W h_(n-1)), and the sentence is tanh(V h_N)."""

    _CELL = nn.RNN
