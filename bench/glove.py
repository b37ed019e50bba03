"""GloVe from a text file to vectors, with gensim's skip-gram as the yardstick.

python -m bench.glove CORPUS --analogies FILE --similarity FILE ...
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from .harness import describe_machine, isolated, plain_copy, print_table
from .word2vec import measures_since, quality, run_gensim

SKIPGRAM = {"architecture": "skipgram", "loss": "negative", "subwords": None, "window": 5}
SKIPGRAM |= {"negative": 5, "sample": 1e-4, "epochs": 5, "learning_rate": 0.025}


def run_glove(path, options):
    import fastembed as fe

    start = time.perf_counter()
    vectors = fe.GloVe(**options, window=10, x_max=10, epochs=15).fit(path).vectors_
    return measures_since(start), list(vectors), vectors.matrix


def mean_cells(run, path, each_options, arguments):
    figures = []
    for options in each_options:
        measures, *vectors = isolated(run, path, options)
        scores = quality(*vectors, arguments).values()
        figures.append([measures["seconds"], measures["megabytes"], *scores])
    seconds, megabytes, *scores = np.mean(figures, axis=0)
    return [f"{seconds:.1f}", f"{megabytes:.0f}", *(f"{score:.3f}" for score in scores)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--analogies", nargs="*", default=[])
    parser.add_argument("--similarity", nargs="*", default=[])
    parser.add_argument("--seeds", type=int, default=3, help="for GloVe; gensim runs once")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    options = {"vector_size": 100, "min_count": 5, "threads": arguments.threads}
    with tempfile.TemporaryDirectory() as folder:
        path = plain_copy(arguments.corpus, folder)
        seeded = [options | {"seed": seed} for seed in range(arguments.seeds)]
        rows = [
            ["GloVe, 15 epochs", *mean_cells(run_glove, path, seeded, arguments)],
            [
                "gensim's skip-gram, 5 epochs",
                *mean_cells(run_gensim, path, [seeded[0] | SKIPGRAM], arguments),
            ],
        ]
    tests = [Path(path).stem for path in arguments.analogies + arguments.similarity]
    print(describe_machine(arguments.threads))
    print_table(["", "seconds", "peak MB", *tests], rows)


if __name__ == "__main__":
    main()
