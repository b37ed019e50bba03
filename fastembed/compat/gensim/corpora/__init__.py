"""gensim's dictionaries and files of counts."""

from .dictionary import Dictionary
from .mmcorpus import MmCorpus

__all__ = ["Dictionary", "MmCorpus"]
