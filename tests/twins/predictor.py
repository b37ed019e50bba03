"""From tokens to labels as in csrc/kernels/predictor.h, in float64."""

from itertools import takewhile

import numpy as np
from scipy.special import expit, softmax

from .text_features import END_OF_LINE, features_of, ngram_keys, subword_keys

TREE_SLACK = 1e-5


def own_hidden(tokens, rule, rows_of, stop_words, vectors, masses):
    """`rows_of` maps words and keys to rows."""
    features = features_of([token for token in tokens if token not in stop_words], rule)
    rows = [rows_of[feature] for feature in features if feature in rows_of]
    return vectors[rows].sum(axis=0) / (np.sqrt(masses[rows].sum()) or np.inf)


def fasttext_words(tokens, rows_of, stop_words):
    if END_OF_LINE in rows_of:
        tokens = takewhile(END_OF_LINE.__ne__, tokens)
    tokens = [token for token in tokens if token not in stop_words]
    return [token for token in tokens if token in rows_of or not token.startswith("__label__")]


def fasttext_hidden(tokens, rule, rows_of, stop_words, vectors, word_sizes):
    """A known word's row holds those of its subwords already, and its size counts them."""
    words = fasttext_words(tokens, rows_of, stop_words)
    known = [rows_of[word] for word in words if word in rows_of]
    keys = [key for word in words if word not in rows_of for key in subword_keys(word, rule)]
    others = [rows_of[f] for f in [*keys, *ngram_keys(words, rule), END_OF_LINE] if f in rows_of]
    size = len(others) + (word_sizes[known].sum() if rule.longest else len(known))
    return vectors[known + others].sum(axis=0) / (size or np.inf)


def stepped_sigmoid(scores):
    within = expit(np.floor((scores + 8) * 32) / 32 - 8)
    return np.select([scores < -8, scores > 8], [0, 1], within)


LINKS = {
    "softmax": lambda scores: softmax(scores, axis=-1),
    "sigmoid": expit,
    "stepped": stepped_sigmoid,
}


def tree_probabilities(scores, children):
    """`scores` are documents by nodes. The root is the last of `children`."""
    n_labels = len(children) + 1
    shares = np.ones((len(scores), 2 * n_labels - 1))
    for node, (left, right) in reversed(list(enumerate(children))):
        own, turn = shares[:, n_labels + node], expit(scores[:, node])
        shares[:, left] = own * (1 - turn + TREE_SLACK)
        shares[:, right] = own * (turn + TREE_SLACK)
    return shares[:, :n_labels]


def best(probabilities, k, threshold):
    """Of one document. Among equals, the first label wins."""
    ranked = sorted(enumerate(probabilities.tolist()), key=lambda guess: -guess[1])
    return [guess for guess in ranked if guess[1] >= threshold][:k]
