"""Models that learn a vector for each word or document."""

from .doc2vec import Doc2Vec
from .doc2vecc import Doc2VecC
from .glove import GloVe
from .word2vec import Word2Vec

__all__ = ["Doc2Vec", "Doc2VecC", "GloVe", "Word2Vec"]
