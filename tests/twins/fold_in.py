"""CVB0 with the topics fixed, every belief written out."""

import numpy as np


def fold_in(topic_word, alpha, words, amounts):
    """A document's topic shares, given its distinct words in order."""
    beliefs = alpha * topic_word[:, words].T
    beliefs /= beliefs.sum(axis=1, keepdims=True)
    for _ in range(100):
        moved = 0
        for i, word in enumerate(words):
            own = min(amounts[i], 1) * beliefs[i]  # a token, or as much of one as there is
            weights = (amounts @ beliefs - own + alpha) * topic_word[:, word]
            moved += amounts[i] * np.abs(weights / weights.sum() - beliefs[i]).sum() / 2
            beliefs[i] = weights / weights.sum()
        if moved <= 1e-3 * amounts.sum():
            break
    return (amounts @ beliefs + alpha) / (amounts.sum() + alpha.sum())


def fold_in_sparse(word_counts, alpha, eta, words, amounts):
    """The same, but outside its list of topics a word follows the document's background."""
    scales = 1 / (word_counts + eta).sum(axis=0)
    probabilities, listed = (word_counts[words] + eta) * scales, word_counts[words] > 0
    owns = np.minimum(amounts, 1)

    background = alpha * eta * scales
    totals = probabilities @ alpha
    beliefs, multiples = alpha * probabilities / totals[:, None], 1 / totals
    for _ in range(100):
        shared = np.outer(multiples, background)
        excess = beliefs - shared
        own = np.average(owns[:, None] * shared, axis=0, weights=amounts * multiples)
        background = (np.maximum(amounts @ beliefs - own, 0) + alpha) * eta * scales
        for i in range(len(words)):
            others = amounts @ beliefs - owns[i] * beliefs[i]
            weights = np.where(listed[i], (others + alpha) * probabilities[i], background)
            beliefs[i], multiples[i] = weights / weights.sum(), 1 / weights.sum()
        renewed = np.outer(multiples, background)
        moved = (amounts @ np.abs(beliefs - renewed - excess)).sum()
        moved += 2 * np.abs(amounts @ (renewed - shared)).sum()
        if moved / 2 <= 1e-3 * amounts.sum():
            break
    return (amounts @ beliefs + alpha) / (amounts.sum() + alpha.sum())
