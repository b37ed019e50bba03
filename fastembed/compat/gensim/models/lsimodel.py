"""Latent semantic indexing (Deerwester et al. 1990), on a solver that runs to convergence."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from .... import LSI, truncated_svd
from ....basics.arrays import Array
from ....basics.errors import InputError, NotFittedError
from ....basics.options import integer, real
from .. import matutils
from .._bags import Bow, Chunks, as_arrays, as_corpus
from .._saving import Record
from .._unsupported import unsupported
from ..interfaces import TransformationABC
from ..utils import SaveLoad
from ._topic_model import BaseTopicModel, summary_of

__all__ = ["LsiModel", "Projection"]

_BLOCK_ENTRIES = 2**25  # decomposed at once; a larger corpus is merged from such blocks
_LEAST_COORDINATE, _LEAST_SINGULAR_SHARE = 1e-9, 1e-6


class Projection(SaveLoad):
    """The decomposition that an `LsiModel` holds.

    `u` is a matrix of `m` words by at most `k` topics, and `s` has the topics' singular values.
    """

    def __init__(self, m: int, k: int) -> None:
        self.m, self.k = m, k
        self.u: Any = None
        self.s: Any = None


class LsiModel(TransformationABC, BaseTopicModel):
    """Latent semantic indexing: topics from a truncated singular value decomposition.

    It has fewer topics than `num_topics` if the documents span fewer dimensions. With a `decay`
    below 1, each chunk counts for that much less with every later chunk. `onepass`, `power_iters`
    and `extra_samples` tune gensim's solver, and change nothing here.
    """

    _logger = logging.getLogger("gensim.models.lsimodel")

    def __init__(
        self,
        corpus: Any = None,
        num_topics: int = 200,
        id2word: Mapping[int, str] | None = None,
        chunksize: int = 20_000,
        decay: float = 1.0,
        distributed: bool = False,
        onepass: bool = True,
        power_iters: int = 2,
        extra_samples: int = 100,
        dtype: Any = np.float64,
        random_seed: int | None = None,
    ) -> None:
        if distributed:
            raise unsupported("LsiModel(distributed=True)", "it uses all cores of one machine")
        integer(1).check("num_topics", num_topics := int(num_topics))
        corpus = self._take_words(id2word, corpus)
        self.num_topics, self.chunksize, self.decay = num_topics, int(chunksize), float(decay)
        self.onepass, self.power_iters, self.extra_samples = onepass, power_iters, extra_samples
        self.dtype, self.random_seed, self.docs_processed = np.dtype(dtype), random_seed, 0
        self.projection = Projection(self.num_terms, num_topics)
        if corpus is not None:
            self.add_documents(corpus)

    def __str__(self) -> str:
        return summary_of(self)

    def __getitem__(self, bow: Any, scaled: bool = False, chunksize: int = 512) -> Any:
        """(topic, coordinate) pairs. `scaled` divides them by the singular values."""
        self._axes()
        is_corpus, bow = as_corpus(bow)
        if is_corpus:
            return self._apply(bow, chunksize, scaled=scaled)
        return next(self._transform([bow], scaled=scaled))

    def add_documents(
        self, corpus: Any, chunksize: int | None = None, decay: float | None = None
    ) -> None:
        """Takes bags, or a sparse matrix of words by documents, into the decomposition."""
        real(0).check("decay", decay := self.decay if decay is None else decay)
        chunks = Chunks(corpus, self.num_terms, chunksize or self.chunksize)
        for block in _blocks(chunks, _BLOCK_ENTRIES if decay == 1 else 0):
            values, axes = truncated_svd(block, self.num_topics, seed=self.random_seed or 0)
            if (earlier := self.projection).u is not None:
                rows = [decay * earlier.s[:, None] * earlier.u.T, values[:, None] * axes]
                values, axes = _merged(np.concatenate(rows), earlier.u, self.num_topics)
            if len(values):
                self.projection.u = np.ascontiguousarray(axes.T, self.dtype)
                self.projection.s = values.astype(self.dtype)
            self.docs_processed += block.shape[0]

    def get_topics(self) -> Array:
        """Topics by words, in rows of length one."""
        return self._axes().T.copy()

    def show_topic(self, topicno: int, topn: int = 10) -> list[tuple[str, float]]:
        """The words of the largest weights, of either sign; none if the topic was not found."""
        if topicno >= self._axes().shape[1]:
            return []
        weights = self._axes()[:, topicno]
        words = matutils.argsort(np.abs(weights), topn, reverse=True)
        return [(self.id2word[word], weights[word]) for word in words if word in self.id2word]

    def show_topics(
        self, num_topics: int = -1, num_words: int = 10, log: bool = False, formatted: bool = True
    ) -> list[tuple[int, Any]]:
        """The first topics with their numbers, or all for -1."""
        topics = range(self._axes().shape[1])[: None if num_topics < 0 else num_topics]
        return self._shown(topics, num_words, log, formatted)

    def print_debug(self, num_topics: int = 5, num_words: int = 10) -> None:
        """Logs the first topics."""
        self.print_topics(num_topics, num_words)

    def save(self, fname: Any, *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        """As `SaveLoad.save`, with the name that gensim has for the path here."""
        super().save(fname, *args, **kwargs)

    def to_native(self) -> LSI:
        """It takes weights as they come, so give it tf-idf if this model had that."""
        axes = self._axes()
        model = LSI(n_topics=axes.shape[1], weighting="none")
        return model.set_topics(axes.T, self._native_words(), self.projection.s[: model.n_topics])

    def _axes(self) -> Array:
        if self.projection.u is None:
            raise NotFittedError("this LsiModel has no topics yet; call add_documents first")
        return np.asarray(self.projection.u[:, : self.num_topics])

    def _transform(self, bags: Sequence[Bow], **options: Any) -> Iterator[Any]:
        axes, (values, words, offsets) = self._axes(), as_arrays(bags, self.num_terms)
        for entries in map(slice, offsets, offsets[1:]):
            row = values[entries] @ axes[words[entries]]
            if options.get("scaled"):
                row /= self.projection.s[: len(row)]
            [topics] = (np.abs(row) > _LEAST_COORDINATE).nonzero()
            yield list(zip(topics.tolist(), row[topics].astype(self.dtype), strict=True))

    def _to_saved(self) -> tuple[LSI | None, dict[str, Any]]:
        return None if self.projection.u is None else self.to_native(), dict(vars(self))

    @classmethod
    def _from_gensim(cls, record: Record) -> "LsiModel":
        if record.get("projection") is None:
            raise InputError("the model's topics are in a file beside it that ends in .projection")
        model = super()._from_gensim(record)
        model.dtype = getattr(model.projection.u, "dtype", np.dtype(np.float64))
        model.random_seed = record.get("random_seed")
        return model


def _blocks(chunks: Iterable[Any], n_entries: int) -> Iterator[Any]:
    from scipy import sparse

    block, size = [], 0
    for chunk in chunks:
        block.append(chunk)
        if (size := size + chunk.nnz) >= n_entries:
            yield sparse.vstack(block)
            block, size = [], 0
    if block:
        yield sparse.vstack(block)


def _merged(rows: Array, earlier_axes: Array, rank: int) -> tuple[Array, Array]:
    """The decomposition of a few dense rows. A topic keeps the direction that it had."""
    squares, mixes = np.linalg.eigh(rows @ rows.T)
    values, mixes = np.sqrt(squares[::-1][:rank].clip(min=0)), mixes[:, ::-1]
    values = values[values > _LEAST_SINGULAR_SHARE * values[0]]
    axes = mixes[:, : len(values)].T @ rows / values[:, None]
    for axis, earlier in zip(axes, earlier_axes.T, strict=False):
        axis *= -1 if axis @ earlier < 0 else 1
    return values, axes
