"""Models that learn a vector for each word or document."""

from .glove.model import GloVe
from .predictive.doc2vec import Doc2Vec
from .predictive.doc2vecc import Doc2VecC
from .predictive.word2vec import Word2Vec

__all__ = ["Doc2Vec", "Doc2VecC", "GloVe", "Word2Vec"]
