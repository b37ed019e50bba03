"""Models that explain each document as a mixture of topics."""

from .comparison import compare_topic_counts
from .lda import LDA

__all__ = ["LDA", "compare_topic_counts"]
