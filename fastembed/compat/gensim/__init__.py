"""gensim 4's modules, classes and defaults on fastembed's kernels (docs/migrating.md)."""

from . import corpora, matutils, models, parsing, utils
from ._saving import GENSIM_VERSION as __version__
from ._unsupported import USE_GENSIM, refuse_imports

__all__ = ["__version__", "corpora", "matutils", "models", "parsing", "utils"]

refuse_imports(
    __name__,
    {
        "downloader": "download the file yourself, and open it with "
        "KeyedVectors.load_word2vec_format",
        "scripts": USE_GENSIM,
        "topic_coherence": "use models.CoherenceModel",
    },
)
