"""Indexes documents by tf-idf and by LSI, and searches both with documents that they do not hold.

python examples/gensim/lsi_search.py TABLE

TABLE is tab-separated, with the columns `text` and `label`. A hit has the label of its query.
"""

import sys

import numpy as np
import pandas as pd

from fastembed.compat.gensim import corpora, models, similarities
from fastembed.compat.gensim.parsing.preprocessing import preprocess_string
from fastembed.compat.gensim.test.utils import temporary_file


def main(table):
    rows = pd.read_csv(table, sep="\t", quoting=3, keep_default_na=False)
    rows["tokens"] = rows["text"].apply(preprocess_string)
    queries = rows.sample(frac=0.05, random_state=0)
    rows = rows.drop(queries.index)
    dictionary = corpora.Dictionary(rows["tokens"])

    with temporary_file("corpus.mm") as path:
        corpora.MmCorpus.serialize(path, (dictionary.doc2bow(text) for text in rows["tokens"]))
        corpus = corpora.MmCorpus(path)
        tfidf = models.TfidfModel(corpus)
        lsi = models.LsiModel(tfidf[corpus], id2word=dictionary, num_topics=100)
        by_words = similarities.SparseMatrixSimilarity(tfidf[corpus], num_features=len(dictionary))
        by_topics = similarities.MatrixSimilarity(lsi[tfidf[corpus]], num_features=lsi.num_topics)
    print(lsi.print_topic(1, topn=6))

    def precision(index, vectors):
        best = [np.argsort(-index[vector])[:10] for vector in vectors]
        return np.mean(rows["label"].to_numpy()[best] == queries[["label"]].to_numpy())

    weighted = [tfidf[dictionary.doc2bow(text)] for text in queries["tokens"]]
    return {
        "tf-idf precision at 10": precision(by_words, weighted),
        "LSI precision at 10": precision(by_topics, [lsi[vector] for vector in weighted]),
    }


if __name__ == "__main__":
    for name, figure in main(*sys.argv[1:]).items():
        print(f"{name}: {figure:g}")
