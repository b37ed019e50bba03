"""Gated recurrent units (Cho et al. 2014)."""

from torch import nn

from .recurrent import Recurrent


class GRU(Recurrent):
    """The sentence is tanh(V h_N), where gates decide how much of each state lasts."""

    _CELL = nn.GRU
