"""A toy corpus and temporary files."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path

from .._unsupported import lacking, unsupported
from ..corpora import Dictionary

__all__ = [
    "common_corpus",
    "common_dictionary",
    "common_texts",
    "datapath",
    "get_tmpfile",
    "temporary_file",
]

# The index terms of the nine titles in the paper that introduced latent semantic indexing.
_TITLES = """human interface computer, survey user computer system response time,
    eps user interface system, system human system eps, user response time,
    trees, graph trees, graph minors trees, graph minors survey"""

common_texts = [title.split() for title in _TITLES.split(",")]
common_dictionary = Dictionary(common_texts)
common_corpus = list(map(common_dictionary.doc2bow, common_texts))


def get_tmpfile(suffix: str) -> str:
    """A path with this name in a new temporary folder, which nothing removes."""
    return str(Path(tempfile.mkdtemp(), suffix))


@contextmanager
def temporary_file(name: str = "") -> Iterator[str]:
    """As `get_tmpfile`, but the folder goes when the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        yield f"{folder}/{name}"


def datapath(fname: str) -> str:
    """The path of a sample file in an installed gensim, which is not imported for that.

    An absolute path stays as it is.
    """
    if Path(fname).is_absolute():
        return fname
    if not (gensim := PathFinder.find_spec("gensim")) or not gensim.origin:
        raise unsupported(
            f"finding gensim's sample file {fname} without gensim",
            "give the path of a file of your own, or install gensim for its samples",
        )
    return str(Path(gensim.origin).parent / "test" / "test_data" / fname)


__getattr__ = lacking(
    __name__,
    dict.fromkeys(["LeeCorpus", "lee_corpus_list"], "read datapath('lee_background.cor')"),
)
