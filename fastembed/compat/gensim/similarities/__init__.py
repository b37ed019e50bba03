"""gensim's indexes of documents."""

from .._lacks import lacking_in
from . import docsim
from .docsim import MatrixSimilarity, Similarity, SparseMatrixSimilarity, WmdSimilarity

__all__ = ["MatrixSimilarity", "Similarity", "SparseMatrixSimilarity", "WmdSimilarity", "docsim"]

__getattr__ = lacking_in(__name__)
