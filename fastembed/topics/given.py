"""Topics that were learned elsewhere, checked before a model takes them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.errors import InputError
from ..corpus import Corpus, Key, Vocabulary
from ..corpus.corpus import corpus_of
from ..corpus.encoding import Encoded
from ..corpus.origin import Origin
from ..corpus.tokenizers import PLAIN
from ..corpus.vocabulary import with_counts

_MAX_VALUE = 1e14  # so that a word's total is an int64


def given_topics(
    topics: Any, vocabulary: Iterable[Key], n_topics: int, *, are_counts: bool
) -> tuple[Floats, Corpus]:
    """A copy as words by topics, and a corpus of those words that has no documents."""
    words, matrix = Vocabulary(vocabulary), np.asarray(topics, np.float32)
    if matrix.shape != (n_topics, len(words)) or not len(words):
        raise InputError(
            f"the topics have the shape {matrix.shape}, but need a row for each of "
            f"n_topics={n_topics:,} and a column for each of {len(words):,} words"
        )
    least = 0 if are_counts else -_MAX_VALUE
    if not least <= matrix.min() <= matrix.max() <= _MAX_VALUE:
        raise InputError(f"the topics must hold numbers from {least:g} to {_MAX_VALUE:g}")
    words = with_counts(words, np.zeros(len(words), np.int64))
    nothing = Encoded(np.zeros(0, np.int32), np.zeros(1, np.int64), words)
    return matrix.T.copy(), corpus_of(nothing, Origin("tokens", PLAIN))


def no_documents(n_topics: int) -> Any:
    from scipy import sparse

    return sparse.csr_matrix((0, n_topics), dtype=np.float32)
