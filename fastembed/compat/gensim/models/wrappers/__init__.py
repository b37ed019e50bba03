"""gensim 3.8's wrapper of MALLET, which gensim 4 removed."""

from . import ldamallet
from .ldamallet import LdaMallet

__all__ = ["LdaMallet", "ldamallet"]
