"""LDA's formulas, written straight from the counts."""

import numpy as np
from scipy.special import gammaln


def counts(corpus, assignments, n_topics):
    """Documents by topics, and words by topics."""
    documents = np.zeros((len(corpus), n_topics))
    words = np.zeros((len(corpus.vocabulary), n_topics))
    np.add.at(documents, (document_of_tokens(corpus), assignments), 1)
    np.add.at(words, (corpus.tokens, assignments), 1)
    return documents, words


def document_of_tokens(corpus):
    return np.repeat(np.arange(len(corpus)), np.diff(corpus.offsets))


def log_likelihood(corpus, assignments, alpha, eta):
    """log p(words, topics). `eta` is a number, or words by topics."""
    documents, words = counts(corpus, assignments, len(alpha))
    return _polya(documents, alpha) + _polya(words.T, np.broadcast_to(eta, words.shape).T)


def _polya(counts, prior):
    total = prior.sum(axis=-1)
    cells = gammaln(counts + prior) - gammaln(prior)
    return cells.sum() + (gammaln(total) - gammaln(counts.sum(axis=1) + total)).sum()


def conditionals(corpus, before, after, order, alpha, eta):
    """Replays a sweep that went from `before` to `after`: each token's exact distribution."""
    documents, words = counts(corpus, before, len(alpha))
    old, new = np.eye(len(alpha))[[before[order], after[order]]]

    def at_each_turn(table, owners):
        """The owner's counts, after the moves of its earlier tokens and without this one."""
        rows = table[owners] - old
        for owner in np.unique(owners):
            turns = np.flatnonzero(owners == owner)
            rows[turns[1:]] += (new[turns] - old[turns]).cumsum(axis=0)[:-1]
        return rows

    in_document = at_each_turn(documents, document_of_tokens(corpus)[order])
    in_word = at_each_turn(words, corpus.tokens[order])
    totals = at_each_turn(words.sum(axis=0, keepdims=True), np.zeros(len(order), int))
    weights = (in_document + alpha) * (in_word + eta) / (totals + eta * len(words))
    return (weights / weights.sum(axis=1, keepdims=True))[np.argsort(order)]
