"""The models whose vector for a document is pooled from its words' vectors."""

from typing import Any, Protocol, TypeVar

from ..basics.arrays import Floats
from ..corpus import Source
from ..models.fitted import Learned
from ..models.model import Model
from ..models.scikit_learn import follows_set_output
from .pooling import Pooler


class _Pools(Learned, Protocol):
    @property
    def pooler(self) -> Any:
        """A `Pooler`, which may be `lazy`."""


_Learned = TypeVar("_Learned", bound=_Pools)


class PoolingModel(Model[_Learned, Floats]):
    pooling: str

    @follows_set_output
    def transform(self, X: Source) -> Floats:
        """Gives each document the average of its words' vectors, weighted as `pooling` says.

        Returns:
            A float32 array of documents by `vector_size`. A document with no known word gets zeros.
        """
        fitted = self._fitted()
        documents = self._read_matched(X, fitted)
        pooler: Pooler = fitted.learned.pooler
        return pooler.pool(documents, self.pooling, fitted.rules.stop_words, self._given_threads())
