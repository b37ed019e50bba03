"""LDA's Dirichlet priors, and the alpha that best explains documents' shares."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Doubles
from ..basics.errors import InputError
from ..storage import Contents

MIN_PRIOR, MAX_PRIOR = 1e-6, 1e6
DEFAULT_ETA = 0.01

_NEWTON_ROUNDS = 10


@dataclass(frozen=True)
class Priors:
    alpha: Doubles
    """For each topic."""
    eta: float

    @classmethod
    def default(cls, n_topics: int) -> "Priors":
        return cls(np.full(n_topics, min(0.1, 10 / n_topics)), DEFAULT_ETA)

    def store(self, contents: Contents) -> None:
        contents.tensors["alpha"], contents.values["eta"] = self.alpha, self.eta

    @classmethod
    def from_contents(cls, contents: Contents, n_topics: int | None = None) -> "Priors":
        alpha, eta = contents.tensor("alpha", np.float64, n_topics), float(contents.values["eta"])
        values = np.append(alpha, eta)
        if len(values) < 2 or not ((values >= MIN_PRIOR) & (values <= MAX_PRIOR)).all():
            raise InputError(f"alpha and eta must be from {MIN_PRIOR:g} to {MAX_PRIOR:g}")
        return cls(alpha.copy(), eta)


def expected_log_shares(alpha: Doubles) -> Doubles:
    from scipy.special import digamma

    return np.asarray(digamma(alpha) - digamma(alpha.sum()))


def likeliest_alpha(alpha: Doubles, log_shares: Doubles) -> Doubles:
    """For documents with this mean E[log share], by Newton's method. It is never less likely."""
    from scipy.special import gammaln, polygamma

    def fit(alpha: Doubles) -> float:
        return float(gammaln(alpha.sum()) + (alpha * log_shares - gammaln(alpha)).sum())

    for _ in range(_NEWTON_ROUNDS if len(alpha) > 1 else 0):
        # The Hessian is a diagonal plus a constant, so a step takes linear time (Minka 2000).
        slope, widths = log_shares - expected_log_shares(alpha), 1 / polygamma(1, alpha)
        shift = (slope * widths).sum() / (widths.sum() - 1 / polygamma(1, alpha.sum()))
        step, reached = (slope - shift) * widths, fit(alpha)
        trials = ((alpha + step / 2**n).clip(MIN_PRIOR, MAX_PRIOR) for n in range(8))
        if (better := next((trial for trial in trials if fit(trial) > reached), None)) is None:
            break
        alpha = better
    return alpha
