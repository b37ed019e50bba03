"""gensim's `KeyedVectors` against those of `fastembed.compat.gensim`, on random vectors.

python -m bench.compat_vectors
"""

import importlib
import tempfile
from pathlib import Path

import numpy as np

from .harness import describe_machine, isolated, print_table, timed

SHAPES = (10_000, 100), (100_000, 100), (400_000, 300)
FILE_SHAPE = 30_000, 100


def filled(package, n_keys, width):
    vectors = importlib.import_module(f"{package}.models").KeyedVectors(width)
    matrix = np.random.default_rng(0).standard_normal((n_keys, width), np.float32)
    vectors.add_vectors([f"w{row}" for row in range(n_keys)], matrix)
    return vectors


def measure(package):
    """Seconds for each call."""
    seconds = {}
    for n_keys, width in SHAPES:
        vectors, rounds = filled(package, n_keys, width), 10**7 // n_keys
        call = f"most_similar, {n_keys:,} by {width}"
        seconds[call], _ = timed(vectors.most_similar, "w1", rounds=rounds)
    vectors = filled(package, *FILE_SHAPE)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file")
        for layout, binary in ("text", False), ("binary", True):
            for call in vectors.save_word2vec_format, vectors.load_word2vec_format:
                seconds[f"{call.__name__}, {layout}"], _ = timed(
                    call, path, binary=binary, rounds=3
                )
        rows = np.random.default_rng(0).integers(len(vectors), size=(5000, 4))
        path.write_text(": all\n" + "".join("w{} w{} w{} w{}\n".format(*four) for four in rows))
        seconds["evaluate_word_analogies"], _ = timed(vectors.evaluate_word_analogies, path)
    return seconds


def main():
    import fastembed as fe

    print(describe_machine(fe.cpu_info().threads))
    ours, theirs = (isolated(measure, package) for package in ("fastembed.compat.gensim", "gensim"))
    rows = [[call, f"{1e3 * ours[call]:,.2f}", f"{1e3 * theirs[call]:,.2f}"] for call in ours]
    print_table(["Milliseconds", "fastembed", "gensim"], rows)


if __name__ == "__main__":
    main()
