"""gensim 4's modules, classes and defaults on fastembed's kernels (docs/how-to/migrating.md)."""

from . import corpora, interfaces, matutils, models, parsing, similarities, utils
from ._lacks import lacking_in
from ._saving import GENSIM_VERSION as __version__

__all__ = [
    "__version__",
    "corpora",
    "interfaces",
    "matutils",
    "models",
    "parsing",
    "similarities",
    "utils",
]

__getattr__ = lacking_in(__name__)
