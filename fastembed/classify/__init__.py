"""A linear classifier of texts, which also runs fastText's models."""

from .model import TextClassifier

__all__ = ["TextClassifier"]
