"""Modules that turn a sentence into a vector."""

from .attention import Attention
from .cnn import CNN
from .dan import DAN
from .dcnn import DCNN
from .gru import GRU
from .lstm import LSTM
from .rnn import RNN
from .rntn import RNTN

__all__ = ["CNN", "DAN", "DCNN", "GRU", "LSTM", "RNN", "RNTN", "Attention"]
