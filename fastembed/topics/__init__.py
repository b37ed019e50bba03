"""Models that explain each document by a few topics."""

from .comparison import compare_topic_counts
from .lda import LDA
from .lsi import LSI
from .plsi import PLSI
from .variational import VariationalLDA

__all__ = ["LDA", "LSI", "PLSI", "VariationalLDA", "compare_topic_counts"]
