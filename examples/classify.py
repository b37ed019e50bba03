"""Trains a classifier on a table, judges it on rows that it has not seen, and explains mistakes.

python examples/classify.py TABLE

TABLE is CSV, TSV, JSON Lines or Parquet with the columns `text` and `label`.
"""

import sys

import numpy as np

import fastembed as fe


def train_and_test(table):
    """The classifier, and the fifth of the rows that it was not fitted on."""
    corpus = fe.Corpus(table, column="text", metadata=["label"], tokenizer="words")
    order = np.random.default_rng(0).permutation(len(corpus))
    test, training = np.split(order, [len(corpus) // 5])
    return fe.TextClassifier().fit(corpus[training], "label"), corpus[test]


def worst_mistakes(classifier, test, count=3):
    """Those that the classifier is surest of, each with the words that led to it."""
    guesses = zip(classifier.top_labels(test), test.metadata["label"], strict=True)
    mistakes = [
        (probability, position, guess, label)
        for position, ([(guess, probability)], label) in enumerate(guesses)
        if guess != label
    ]
    for probability, position, guess, label in sorted(mistakes, reverse=True)[:count]:
        words = [word for word, effect in classifier.explain(test[position]) if effect > 0]
        yield f"{label} was taken for {guess} ({probability:.2f}), because of {words[:5]}"


if __name__ == "__main__":
    classifier, test = train_and_test(sys.argv[1])
    print(classifier.evaluate(test, "label"), *worst_mistakes(classifier, test), sep="\n")
