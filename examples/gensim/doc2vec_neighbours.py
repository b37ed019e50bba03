"""Trains Doc2Vec, infers vectors for new documents, and labels each as its nearest neighbour.

python examples/gensim/doc2vec_neighbours.py TABLE

TABLE is tab-separated, with the columns `text` and `label`.
"""

import sys

import pandas as pd

from fastembed.compat.gensim.models.doc2vec import Doc2Vec, TaggedDocument
from fastembed.compat.gensim.utils import simple_preprocess


def main(table):
    rows = pd.read_csv(table, sep="\t", quoting=3, keep_default_na=False)
    rows["tokens"] = rows["text"].apply(simple_preprocess)
    test = rows.sample(frac=0.1, random_state=0)
    training = rows.drop(test.index).sample(frac=1, random_state=0).reset_index()
    documents = [TaggedDocument(tokens, [row]) for row, tokens in enumerate(training["tokens"])]

    model = Doc2Vec(vector_size=50, min_count=2, epochs=20, workers=2)
    model.build_vocab(documents)
    model.train(documents, total_examples=model.corpus_count, epochs=model.epochs)

    def nearest(tokens):
        [(tag, _)] = model.dv.most_similar([model.infer_vector(tokens)], topn=1)
        return tag

    seen = documents[:500]
    guesses = training["label"].to_numpy()[[nearest(tokens) for tokens in test["tokens"]]]
    return {
        "nearest to itself": sum(nearest(words) == tags[0] for words, tags in seen) / len(seen),
        "neighbour's label is right": (guesses == test["label"]).mean(),
    }


if __name__ == "__main__":
    for name, figure in main(*sys.argv[1:]).items():
        print(f"{name}: {figure:g}")
