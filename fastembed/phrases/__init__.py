"""Words that belong together, joined into one token."""

from .phrases import Phrases

__all__ = ["Phrases"]
