"""Models that learn a vector for each word."""

from .word2vec import Word2Vec

__all__ = ["Word2Vec"]
