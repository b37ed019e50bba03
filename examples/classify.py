"""Classifies texts by their pooled word vectors and their topics together. Needs scikit-learn.

python examples/classify.py TABLE

TABLE is CSV, TSV or JSON Lines with the columns `text` and `label`.
"""

import sys

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler

import fastembed as fe


def accuracy(table, vector_size=100, n_topics=50):
    """On a fifth of the rows, which nothing is fitted on."""
    corpus = fe.Corpus(table, column="text", id_column="label", tokenizer="words")
    labels = np.array(corpus.ids)
    training, test = train_test_split(np.arange(len(corpus)), test_size=0.2, random_state=0)
    features = make_union(
        fe.Word2Vec(vector_size=vector_size, epochs=10, sample=1e-3, pooling="sif"),
        fe.LDA(n_topics=n_topics, iterations=100, stop_words="english", min_df=2),
    )
    classifier = make_pipeline(features, StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
    return classifier.fit(corpus[training], labels[training]).score(corpus[test], labels[test])


if __name__ == "__main__":
    print(f"accuracy {accuracy(sys.argv[1]):.3f}")
