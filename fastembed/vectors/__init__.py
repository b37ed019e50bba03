"""Vectors that live without their trainer: look-up, neighbours and evaluation."""

from .vectors import Vectors

__all__ = ["Vectors"]
