"""Sentence encoders on PyTorch, and models that train them (docs/how-to/neural.md).

The names in `__all__` are the public interface. Every module below this one is private.
"""

from ..basics.errors import require_extra as _require_extra

_require_extra("neural", "torch")

from ..models.introspection import document_models as _document_models
from .classifier import SentenceClassifier
from .embedding import WordEmbedding
from .encoders import CNN, DAN, DCNN, GRU, LSTM, RNN, RNTN, Attention
from .skip_thoughts import SkipThoughts
from .tree_classifier import TreeClassifier
from .trees import Tree, read_trees

__all__ = [
    "CNN",
    "DAN",
    "DCNN",
    "GRU",
    "LSTM",
    "RNN",
    "RNTN",
    "Attention",
    "SentenceClassifier",
    "SkipThoughts",
    "Tree",
    "TreeClassifier",
    "WordEmbedding",
    "read_trees",
]

_document_models(globals().values())
