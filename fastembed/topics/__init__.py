"""Models that explain each document by a few topics."""

from .analysis.word_lists import topic_coherence
from .comparison import compare_topic_counts
from .dynamic.model import DynamicLDA
from .em.inference import infer_topics
from .em.plsi import PLSI
from .em.variational import VariationalLDA
from .gibbs.covariate_lda import CovariateLDA
from .gibbs.labeled_lda import LabeledLDA
from .gibbs.lda import LDA
from .lsi.decomposition import truncated_svd
from .lsi.model import LSI
from .short.model import ShortTextTopics
from .stability import topic_stability

__all__ = [
    "LDA",
    "LSI",
    "PLSI",
    "CovariateLDA",
    "DynamicLDA",
    "LabeledLDA",
    "ShortTextTopics",
    "VariationalLDA",
    "compare_topic_counts",
    "infer_topics",
    "topic_coherence",
    "topic_stability",
    "truncated_svd",
]
