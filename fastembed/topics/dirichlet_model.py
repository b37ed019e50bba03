"""What both ways of fitting latent Dirichlet allocation share: its priors."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import TypeVar

import numpy as np

from ..basics.arrays import Doubles, read_only
from ..basics.errors import InputError
from ..basics.options import Rule, option, real
from ..models.fitted import FittedState
from .fitted import FittedTopics
from .mixture_model import MixtureModel
from .polya import MAX_PRIOR, MIN_PRIOR
from .priors import DEFAULT_ETA, Priors

_PRIOR = real(MIN_PRIOR, MAX_PRIOR)
_ALPHA = Rule(
    f"{_PRIOR.expects}, or a list with one for each topic",
    (Real, list, tuple, np.ndarray),
    lambda alpha: all(
        isinstance(a, Real) and _PRIOR.allows(a) for a in np.array(alpha, object, ndmin=1)
    ),
    float,
)

_Learned = TypeVar("_Learned", bound=FittedTopics)


@dataclass(kw_only=True, eq=False, repr=False)
class DirichletModel(MixtureModel[_Learned]):
    """A topic model with the priors `alpha` and `eta`."""

    alpha: float | Sequence[float] | Doubles | None = option(
        None,
        _ALPHA.or_none(),
        "The Dirichlet prior of each topic in a document; a lower value gives a document fewer "
        "topics. It is the value for one topic, not the sum over all. By default it is 0.1, or 10 "
        "divided by the number of topics if that is less.",
    )
    eta: float = option(
        DEFAULT_ETA,
        _PRIOR,
        "The Dirichlet prior of each word in a topic, which some tools call beta. A lower value "
        "gives a topic fewer words.",
    )

    @property
    def alpha_(self) -> Doubles:
        """Each topic's prior in a document when training ended, as a float64 array."""
        return read_only(self._fitted().learned.topics.priors.alpha)

    @property
    def eta_(self) -> float:
        """The prior of each word in a topic when training ended."""
        return self._fitted().learned.topics.priors.eta

    def _check_options(self) -> None:
        super()._check_options()
        if np.ndim(self.alpha) and np.size(self.alpha) != self.n_topics:  # type: ignore[arg-type]
            raise InputError(f"alpha must be one number, or one for each of {self.n_topics} topics")

    def _first_priors(self) -> Priors:
        alpha = Priors.default(self.n_topics).alpha if self.alpha is None else self.alpha
        return Priors(np.full(self.n_topics, alpha, np.float64), float(self.eta))

    def _next_priors(self, earlier: FittedState[_Learned]) -> Priors:
        """Training goes on from the priors that it reached, but for those that were set anew."""
        reached = earlier.learned.topics.priors
        if self.n_topics != len(reached.alpha):
            raise InputError(f"n_topics was {len(reached.alpha)}, and only fit can change it")
        first = self._first_priors()
        return Priors(
            first.alpha if self._has_changed("alpha", earlier) else reached.alpha,
            first.eta if self._has_changed("eta", earlier) else reached.eta,
        )
