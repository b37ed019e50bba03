"""pLSI and variational Bayes on dense matrices of documents by words, in float64."""

import numpy as np
from scipy.special import digamma, gammaln

LEAST_WEIGHT, TOLERANCE, ROUNDS = 1e-12, 1e-3, 100


def count_topics(amounts, weights, other_weights):
    """Each owner's expected count of each topic, and the sum of the tokens' log-weights."""
    totals = weights @ other_weights.T
    return weights * ((amounts / totals) @ other_weights), (amounts * np.log(totals)).sum()


def plsi_pass(amounts, shares, topics):
    """One step from p(topic | document) and p(word | topic), the latter as words by topics."""
    by_document, _ = count_topics(amounts, shares, topics)
    by_word, _ = count_topics(amounts.T, topics, shares)
    return by_document / by_document.sum(axis=1, keepdims=True), by_word / by_word.sum(axis=0)


def expected_logs(parameters):
    return digamma(parameters) - digamma(parameters.sum(axis=-1, keepdims=True))


def scaled_weights(logs):
    return np.exp(logs - logs.max(axis=-1, keepdims=True)).clip(min=LEAST_WEIGHT)


def settle(amounts, word_weights, alpha=None):
    """One document's counts, from an even start."""
    weights, earlier = np.ones(word_weights.shape[1]), 0
    for _ in range(ROUNDS):
        counts, _ = count_topics(amounts, weights, word_weights)
        if np.abs(counts - earlier).sum() / 2 <= TOLERANCE * amounts.sum():
            break
        plain = (counts / amounts.sum()).clip(min=LEAST_WEIGHT)
        weights, earlier = (
            plain if alpha is None else scaled_weights(digamma(counts + alpha)),
            counts,
        )
    return counts


def infer_topics(amounts, word_weights, alpha, counts, rounds, tolerance, background):
    """One document's counts from a given start, and its tokens' topics as words by topics."""

    def share_out(counts):
        weights = word_weights * np.exp(expected_logs(counts + alpha))
        return amounts[:, None] * weights / (weights.sum(axis=1, keepdims=True) + background)

    for _ in range(rounds):
        earlier, counts = counts, share_out(counts).sum(axis=0)
        if np.abs(counts - earlier).mean() < tolerance:
            break
    return counts, share_out(counts)


def divergence(posterior, prior):
    """Of each row's Dirichlet distribution from the prior, summed."""
    prior = np.broadcast_to(prior, posterior.shape)
    normalisers = [gammaln(p.sum(axis=1)) - gammaln(p).sum(axis=1) for p in (posterior, prior)]
    return (normalisers[0] - normalisers[1]).sum() + (
        (posterior - prior) * expected_logs(posterior)
    ).sum()


def bound(amounts, gamma, lambda_, alpha, eta):
    """Hoffman et al. (2010), equation 3, with the best assignments for these posteriors."""
    totals = np.exp(expected_logs(gamma)) @ np.exp(expected_logs(lambda_))
    words = (amounts * np.log(np.where(amounts > 0, totals, 1))).sum()
    return words - divergence(gamma, alpha) - divergence(lambda_, eta)
