"""gensim's models."""

from .._lacks import lacking_in
from ..interfaces import VocabTransform
from . import (
    callbacks,
    coherencemodel,
    doc2vec,
    fasttext,
    keyedvectors,
    ldamodel,
    ldamulticore,
    lsimodel,
    phrases,
    tfidfmodel,
    word2vec,
    wrappers,
)
from .coherencemodel import CoherenceModel
from .doc2vec import Doc2Vec
from .fasttext import FastText
from .keyedvectors import KeyedVectors
from .ldamodel import LdaModel
from .ldamulticore import LdaMulticore
from .lsimodel import LsiModel
from .phrases import Phrases
from .tfidfmodel import TfidfModel
from .word2vec import FAST_VERSION, Word2Vec

__all__ = [
    "FAST_VERSION",
    "CoherenceModel",
    "Doc2Vec",
    "FastText",
    "KeyedVectors",
    "LdaModel",
    "LdaMulticore",
    "LsiModel",
    "Phrases",
    "TfidfModel",
    "VocabTransform",
    "Word2Vec",
    "callbacks",
    "coherencemodel",
    "doc2vec",
    "fasttext",
    "keyedvectors",
    "ldamodel",
    "ldamulticore",
    "lsimodel",
    "phrases",
    "tfidfmodel",
    "word2vec",
    "wrappers",
]

__getattr__ = lacking_in(__name__)
