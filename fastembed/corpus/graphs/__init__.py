"""From a graph to a corpus: its source gives `Edges`, those become `Adjacency`, and then walks."""

from .walks import random_walks

__all__ = ["random_walks"]
