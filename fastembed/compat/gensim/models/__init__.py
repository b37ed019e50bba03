"""gensim's models."""

from ..interfaces import VocabTransform
from . import (
    callbacks,
    coherencemodel,
    fasttext,
    keyedvectors,
    ldamodel,
    ldamulticore,
    lsimodel,
    tfidfmodel,
    word2vec,
    wrappers,
)
from .coherencemodel import CoherenceModel
from .fasttext import FastText
from .keyedvectors import KeyedVectors
from .ldamodel import LdaModel
from .ldamulticore import LdaMulticore
from .lsimodel import LsiModel
from .tfidfmodel import TfidfModel
from .word2vec import FAST_VERSION, Word2Vec

__all__ = [
    "FAST_VERSION",
    "CoherenceModel",
    "FastText",
    "KeyedVectors",
    "LdaModel",
    "LdaMulticore",
    "LsiModel",
    "TfidfModel",
    "VocabTransform",
    "Word2Vec",
    "callbacks",
    "coherencemodel",
    "fasttext",
    "keyedvectors",
    "ldamodel",
    "ldamulticore",
    "lsimodel",
    "tfidfmodel",
    "word2vec",
    "wrappers",
]
