"""The alpha that best explains the documents' topic shares, for variational LDA."""

import numpy as np

from ...basics.arrays import Doubles
from ..polya import MAX_PRIOR, MIN_PRIOR

_NEWTON_ROUNDS = 10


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
