"""gensim's scripts."""

from .._lacks import lacking_in

__getattr__ = lacking_in(__name__)
