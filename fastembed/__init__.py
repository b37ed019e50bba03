"""Word vectors, document vectors and topics from text.

The names in `__all__` are the public interface. Every module below this one is private.
"""

from ._errors import FastembedError, FastembedWarning
from ._loading import load
from ._machine import cpu_info
from ._version import __version__
from .corpus import ENGLISH_STOP_WORDS, AliasTable, Corpus, Vocabulary
from .embeddings import Word2Vec
from .vectors import Vectors

__all__ = [
    "ENGLISH_STOP_WORDS",
    "AliasTable",
    "Corpus",
    "FastembedError",
    "FastembedWarning",
    "Vectors",
    "Vocabulary",
    "Word2Vec",
    "__version__",
    "cpu_info",
    "load",
]
