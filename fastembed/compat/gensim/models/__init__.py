"""gensim's models."""

from . import keyedvectors
from .keyedvectors import KeyedVectors

__all__ = ["KeyedVectors", "keyedvectors"]
