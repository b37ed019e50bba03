"""Reading a text file of vectors, and a batch of queries, beside gensim.

python -m bench.vectors
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from .harness import describe_machine, isolated, peak_megabytes, print_table, timed


def run_fastembed(path, queries):
    import fastembed as fe

    reading, vectors = timed(fe.Vectors.read, path)
    querying, found = timed(vectors.most_similar_batch, queries)
    return (reading, querying, peak_megabytes()), found.keys[:, 0].tolist()


def run_gensim(path, queries):
    from gensim.models import KeyedVectors

    reading, vectors = timed(KeyedVectors.load_word2vec_format, path)
    querying, found = timed(lambda: [vectors.most_similar(query) for query in queries])
    return (reading, querying, peak_megabytes()), [neighbours[0][0] for neighbours in found]


def main():
    import fastembed as fe

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=100_000)
    parser.add_argument("--size", type=int, default=300)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    keys = [f"word{row}" for row in range(arguments.words)]
    matrix = np.random.default_rng(0).standard_normal((len(keys), arguments.size), np.float32)
    runs = {run_fastembed: [], run_gensim: []}
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "vectors.vec")
        fe.Vectors(keys, matrix).to_gensim().save_word2vec_format(path)
        for _ in range(arguments.rounds):
            for run, results in runs.items():
                results.append(isolated(run, path, keys[: arguments.queries]))

    ours, theirs = (zip(*(run[0] for run in results), strict=True) for results in runs.values())
    names = "read, seconds", f"{arguments.queries:,} queries, seconds", "peak MB"
    rows = zip(names, map(median, ours), map(median, theirs), strict=True)
    agreement = np.mean(np.equal(*(np.array(results[0][1], object) for results in runs.values())))
    print(f"{describe_machine(fe.cpu_info().threads)}; {agreement:.1%} of nearest words agree")
    print_table(
        ["", "fastembed", "gensim", "ratio"],
        [[name, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}"] for name, a, b in rows],
    )


if __name__ == "__main__":
    main()
