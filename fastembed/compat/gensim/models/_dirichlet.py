"""LDA's priors as gensim spells and learns them, and the terms of the bound."""

from typing import Any

import numpy as np

from ....basics.arrays import Array, slices
from ....basics.errors import InputError
from ..matutils import dirichlet_expectation

_BLOCK_FLOATS = 2**18


class PriorShapeError(InputError, AssertionError):
    """gensim asserts the shapes, so programs catch that."""


def first_prior(prior: Any, name: str, n_topics: int, length: int, dtype: Any) -> Array:
    """Alpha has a number for each topic, and eta one for each word, or for each topic and word."""
    names = ["symmetric", "auto", "asymmetric"] if name == "alpha" else ["symmetric", "auto"]
    if isinstance(prior, str) and prior not in names:
        raise InputError(f"{name} must be numbers or one of {names}, not {prior!r}")
    if isinstance(prior, str) and prior == "asymmetric":
        values = 1 / (np.arange(length) + np.sqrt(length))
        return np.asarray(values / values.sum(), dtype)
    values = np.array(1 / n_topics if prior is None or isinstance(prior, str) else prior, dtype)
    shapes = [(length,)] if name == "alpha" else [(length,), (n_topics, length)]
    if values.ndim and values.shape not in shapes:
        raise PriorShapeError(
            f"{name} must have the shape {' or '.join(map(str, shapes))}, not {values.shape}"
        )
    if not (np.isfinite(values) & (values > 0 if name == "alpha" else values >= 0)).all():
        raise InputError(f"{name} must be finite and above 0")
    return values if values.ndim else np.full(length, values)


def stepped_prior(prior: Array, posteriors: Array, rate: float) -> Array:
    """A damped step of Newton's method (Huang 2005), unless it would not stay positive."""
    from scipy.special import polygamma

    if len(prior) < 2:
        return prior
    mean_logs = dirichlet_expectation(posteriors).mean(axis=0, dtype=np.float64)
    slope = mean_logs - dirichlet_expectation(prior)
    widths = 1 / polygamma(1, prior)
    shift = (slope * widths).sum() / (widths.sum() - 1 / polygamma(1, prior.sum()))
    stepped = np.asarray(prior + rate * (slope - shift) * widths, prior.dtype)
    return stepped if (stepped > 0).all() else prior


def divergence(posteriors: Array, prior: Array) -> float:
    """Of each row's Dirichlet distribution from the prior, summed."""
    from scipy.special import gammaln

    def log_normalisers(rows: Array) -> Array:
        return np.asarray(gammaln(rows.sum(axis=-1)) - gammaln(rows).sum(axis=-1))

    posteriors, prior = posteriors.astype(np.float64), np.asarray(prior, np.float64)
    surplus = ((posteriors - prior) * dirichlet_expectation(posteriors)).sum()
    return float((log_normalisers(posteriors) - log_normalisers(prior)).sum() + surplus)


def expected_log_likelihood(counts: Any, gamma: Array, word_logs: Array) -> float:
    """Of a CSR matrix's tokens, with their best assignments. `word_logs` is words by topics."""
    share_logs, entries, total = dirichlet_expectation(gamma), counts.tocoo(), 0.0
    for span in slices(entries.nnz, _BLOCK_FLOATS // gamma.shape[1]):
        logs = share_logs[entries.row[span]] + word_logs[entries.col[span]]
        tops = logs.max(axis=1)
        sums = np.exp((logs - tops[:, None]).clip(min=-50)).sum(axis=1)
        total += float((entries.data[span] * (tops + np.log(sums))).sum(dtype=np.float64))
    return total
