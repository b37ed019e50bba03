"""GloVe from a text file to vectors, with gensim's skip-gram as the yardstick.

python -m bench.glove CORPUS --analogies FILE --similarity FILE ...
"""

import argparse
import tempfile
import time

import numpy as np

from .harness import describe_machine, isolated, plain_copy, print_table
from .word2vec import (
    SKIPGRAM,
    Trained,
    add_tests,
    measures_since,
    names_of_tests,
    quality,
    run_gensim,
)


def run_glove(path, options):
    import fastembed as fe

    start = time.perf_counter()
    vectors = fe.GloVe(**options, window=10, x_max=10, epochs=15).fit(path).vectors_
    return Trained(measures_since(start), list(vectors), vectors.matrix)


def mean_cells(run, path, each_options, arguments):
    figures = []
    for options in each_options:
        measures, keys, vectors, _ = isolated(run, path, options)
        scores = quality(keys, vectors, arguments).values()
        figures.append([measures["seconds"], measures["megabytes"], *scores])
    seconds, megabytes, *scores = np.mean(figures, axis=0)
    return [f"{seconds:.1f}", f"{megabytes:.0f}", *(f"{score:.3f}" for score in scores)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    add_tests(parser)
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
                *mean_cells(
                    run_gensim, path, [seeded[0] | SKIPGRAM | {"learning_rate": 0.025}], arguments
                ),
            ],
        ]
    print(describe_machine(arguments.threads))
    print_table(["", "seconds", "peak MB", *names_of_tests(arguments)], rows)


if __name__ == "__main__":
    main()
