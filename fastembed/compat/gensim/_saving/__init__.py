"""Saving the layer's objects in our model file, and opening that or gensim's own files."""

from .packing import sharing_arrays
from .records import Function, Record
from .save_load import GENSIM_VERSION, SaveLoad, from_gensim, with_attributes

__all__ = [
    "GENSIM_VERSION",
    "Function",
    "Record",
    "SaveLoad",
    "from_gensim",
    "sharing_arrays",
    "with_attributes",
]
