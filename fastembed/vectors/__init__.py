"""Vectors that live without their trainer: look-up, neighbours, evaluation and formats."""

from .vectors import Vectors

__all__ = ["Vectors"]
