"""Models that explain each document by a few topics."""

from .comparison import compare_topic_counts
from .em.plsi import PLSI
from .em.variational import VariationalLDA
from .gibbs.lda import LDA
from .lsi.model import LSI

__all__ = ["LDA", "LSI", "PLSI", "VariationalLDA", "compare_topic_counts"]
