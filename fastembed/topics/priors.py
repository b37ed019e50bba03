"""LDA's Dirichlet priors, and draws from a Dirichlet distribution."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..basics.arrays import Array, Doubles, Floats, Ids, TopicIds, padded_rows
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..storage import Contents
from .polya import MAX_PRIOR, MIN_PRIOR, CountStatistics

DEFAULT_ETA = 0.01


@dataclass(frozen=True)
class Priors:
    """The same for every document. A subclass gives each group of documents its own alpha."""

    alpha: Doubles
    """For each topic; or its mean over the documents, if they differ."""
    eta: float
    groups: Ids | None = None
    """Each document's row of `table`, if they differ."""

    @classmethod
    def default(cls, n_topics: int) -> "Priors":
        return cls(np.full(n_topics, min(0.1, 10 / n_topics)), DEFAULT_ETA)

    @property
    def table(self) -> Doubles:
        """Alpha, by groups and topics."""
        return self.alpha[None]

    @lazy
    def padded(self) -> Floats:
        """`table` for the kernels."""
        return padded_rows(self.table)

    @property
    def topic_names(self) -> list[str] | None:
        return None

    @property
    def fit_arguments(self) -> dict[str, Any]:
        return {}

    def rows_of(self, documents: slice | Array) -> Ids:
        """Their rows of `table`, or the one that serves for all."""
        return np.zeros(1, np.int32) if self.groups is None else self.groups[documents]

    def refitted(self, documents: CountStatistics) -> "Priors":
        """With an alpha that explains the documents' counts better."""
        return replace(self, alpha=documents.better_prior(self.alpha))

    def at_least(self, alpha: float) -> "Priors":
        """For a warm-up."""
        return replace(self, alpha=np.maximum(self.alpha, alpha))

    def restrict(self, topics: TopicIds, offsets: Array) -> None:
        """Moves a random start's tokens out of any topics that their documents cannot have."""

    def restored(self, contents: Contents) -> "Priors":
        """For the same documents, from what `store` added."""
        return self.from_contents(contents, len(self.alpha))

    def store(self, contents: Contents) -> None:
        contents.tensors["alpha"], contents.values["eta"] = self.alpha, self.eta

    @classmethod
    def from_contents(cls, contents: Contents, n_topics: int | None = None) -> "Priors":
        alpha, eta = contents.tensor("alpha", np.float64, n_topics), float(contents.values["eta"])
        values = np.append(alpha, eta)
        if len(values) < 2 or not ((values >= MIN_PRIOR) & (values <= MAX_PRIOR)).all():
            raise InputError(f"alpha and eta must be from {MIN_PRIOR:g} to {MAX_PRIOR:g}")
        return cls(alpha.copy(), eta)


def dirichlet_columns(shapes: Doubles, generator: np.random.Generator) -> Doubles:
    """In logarithms, since a whole column of small shapes would underflow to zeros."""
    is_small = shapes < 1
    logs = np.log(generator.standard_gamma(shapes + is_small))
    logs[is_small] -= generator.standard_exponential(is_small.sum()) / shapes[is_small].clip(1e-30)
    weights = np.exp((logs - logs.max(axis=0)).clip(min=-100))
    return np.asarray(weights / weights.sum(axis=0))
