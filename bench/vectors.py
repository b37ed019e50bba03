"""Reading a text file of vectors, and finding neighbours, beside gensim.

python -m bench.vectors CORPUS

The keys are the corpus's words. The vectors are random, since no time depends on their values.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import fastembed as fe

from .harness import describe_machine, isolated, print_runs, timed

SIZE, MIN_COUNT, N_QUERIES = 100, 5, 1000


def nearest_of_each(vectors, queries):
    return [vectors.most_similar(query)[0][0] for query in queries]


def run_fastembed(path, queries):
    reading, vectors = timed(fe.Vectors.read, path)
    singly, _ = timed(nearest_of_each, vectors, queries, rounds=3)
    together, found = timed(vectors.most_similar_batch, queries, rounds=3)
    return {"reading": reading, "singly": singly, "together": together}, found.keys[:, 0].tolist()


def run_gensim(path, queries):
    from gensim.models import KeyedVectors

    reading, vectors = timed(KeyedVectors.load_word2vec_format, path)
    singly, found = timed(nearest_of_each, vectors, queries, rounds=3)
    return {"reading": reading, "singly": singly}, found


def race(corpus):
    keys = corpus.vocabulary[: np.count_nonzero(corpus.vocabulary.counts >= MIN_COUNT)]
    matrix = np.random.default_rng(0).standard_normal((len(keys), SIZE), np.float32)
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "vectors.vec")
        fe.Vectors(keys, matrix).to_gensim().save_word2vec_format(path)
        ours, our_keys = isolated(run_fastembed, path, keys[:N_QUERIES])
        theirs, their_keys = isolated(run_gensim, path, keys[:N_QUERIES])
    agreement = np.mean([a == b for a, b in zip(our_keys, their_keys, strict=True)])
    yield {"name": "fastembed", "agreement": agreement} | ours
    yield {"name": "gensim"} | theirs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    print(describe_machine(fe.cpu_info().threads))
    print_runs(race(fe.Corpus(parser.parse_args().corpus)))


if __name__ == "__main__":
    main()
