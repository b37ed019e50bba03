"""Word vectors, document vectors, topics and labels from text.

The names in `__all__` are the public interface. Every module below this one is private.
"""

import typing as _typing

from ._version import __version__
from .basics import namesake as _namesake
from .basics.errors import FastembedError, FastembedWarning
from .classify import TextClassifier
from .compat import _hints
from .corpus import ENGLISH_STOP_WORDS, AliasTable, Corpus, Vocabulary, random_walks
from .embeddings import Doc2Vec, Doc2VecC, GloVe, Word2Vec
from .loading import old_pickles as _old_pickles
from .loading.load import load
from .loading.pickles import _call_public, _unpickle_file  # noqa: F401 (pickles name them)
from .models.introspection import document_models as _document_models
from .phrases import Phrases
from .runtime.machine import cpu_info
from .topics import (
    LDA,
    LSI,
    PLSI,
    CovariateLDA,
    DynamicLDA,
    LabeledLDA,
    ShortTextTopics,
    VariationalLDA,
    compare_topic_counts,
    infer_topics,
    topic_coherence,
    topic_stability,
    truncated_svd,
)
from .vectors import Vectors

__all__ = [
    "ENGLISH_STOP_WORDS",
    "LDA",
    "LSI",
    "PLSI",
    "AliasTable",
    "Corpus",
    "CovariateLDA",
    "Doc2Vec",
    "Doc2VecC",
    "DynamicLDA",
    "FastembedError",
    "FastembedWarning",
    "GloVe",
    "LabeledLDA",
    "Phrases",
    "ShortTextTopics",
    "TextClassifier",
    "VariationalLDA",
    "Vectors",
    "Vocabulary",
    "Word2Vec",
    "__version__",
    "compare_topic_counts",
    "cpu_info",
    "infer_topics",
    "load",
    "random_walks",
    "topic_coherence",
    "topic_stability",
    "truncated_svd",
]

_old_pickles.install()
_hints.install()
_document_models(globals().values())
_namesake.warn_if_mixed()

if not _typing.TYPE_CHECKING:  # which would otherwise accept every misspelt name

    def __getattr__(name: str) -> object:
        raise _namesake.missing_name(name)
