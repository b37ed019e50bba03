"""gensim's dictionaries and files of counts."""

from .._lacks import lacking_in
from .dictionary import Dictionary
from .mmcorpus import MmCorpus

__all__ = ["Dictionary", "MmCorpus"]

__getattr__ = lacking_in(__name__)
