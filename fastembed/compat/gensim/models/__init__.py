"""gensim's models."""

from . import callbacks, keyedvectors, word2vec
from .keyedvectors import KeyedVectors
from .word2vec import FAST_VERSION, Word2Vec

__all__ = ["FAST_VERSION", "KeyedVectors", "Word2Vec", "callbacks", "keyedvectors", "word2vec"]
