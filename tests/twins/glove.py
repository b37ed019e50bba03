"""GloVe's counts and steps, in float64."""

from collections import Counter

import numpy as np


def count_pairs(documents, window):
    counts = Counter()
    for tokens in documents:
        for i, word in enumerate(tokens):
            for distance, other in enumerate(tokens[i + 1 : i + 1 + window], start=1):
                counts[word, other] += 1 / distance
                counts[other, word] += 1 / distance
    return counts


def train(vectors, squares, pairs, rate, x_max, exponent):
    """`vectors[word, 0]` is the word vector, `[word, 1]` the context vector; biases come last."""
    loss = 0
    for first, second, count in pairs:
        weight = min(1, (count / x_max) ** exponent)
        for word, other in dict.fromkeys([(first, second), (second, first)]):
            own, context = vectors[word, 0].copy(), vectors[other, 1].copy()
            error = own[:-1] @ context[:-1] + own[-1] + context[-1] - np.log(count)
            loss += weight * error**2
            for place, partner in (((word, 0), context), ((other, 1), own)):
                step = -rate * np.clip(weight * error, -100, 100) * np.append(partner[:-1], 1)
                squares[place] += step**2
                vectors[place] += step / np.sqrt(squares[place])
    return loss
