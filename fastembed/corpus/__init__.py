"""From text to integer ids, and the tables that sample them."""

from .alias import AliasTable
from .corpus import Corpus
from .english_stop_words import ENGLISH_STOP_WORDS
from .graphs import random_walks
from .readers.sources import Source
from .vocabulary import Key, Vocabulary

__all__ = [
    "ENGLISH_STOP_WORDS",
    "AliasTable",
    "Corpus",
    "Key",
    "Source",
    "Vocabulary",
    "random_walks",
]
