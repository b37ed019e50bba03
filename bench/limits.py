"""What share of this machine's arithmetic and memory limits the two main kernels reach.

python -m bench.limits word2vec CORPUS
python -m bench.limits lda CORPUS [--column NAME]

The arithmetic limit is the rate of bare multiply-adds. The memory limit is the rate of updates to
uniformly random rows, in matrices as large as the model's. Needs a C compiler.
"""

import argparse
import ctypes
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import fastembed as fe
from fastembed.basics.arrays import padded_matrix
from fastembed.corpus.sampling import keep_probabilities
from fastembed.models.model import fitted_of

from .harness import describe_machine, print_table, timed
from .lda_contenders import ETA, alpha_for

LANES = {"avx512": 16, "avx2": 8}


class Machine:
    def __init__(self, threads):
        self._threads = threads
        flags = f"-O3 -march=native -shared -fPIC -DLANES={LANES.get(fe.cpu_info().isa, 4)}"
        with tempfile.TemporaryDirectory() as folder:
            source, library = Path(__file__).with_suffix(".c"), f"{folder}/limits.so"
            subprocess.run(["cc", *flags.split(), source, "-o", library], check=True)
            self._loops = ctypes.CDLL(library)
        self._loops.multiply_add.restype = self._loops.update_rows.restype = ctypes.c_int64

    def multiply_adds(self):
        def work(_):
            values = padded_matrix(1, 16)
            values[:] = 0.5
            return self._loops.multiply_add(values.ctypes, ctypes.c_int64(2**28))

        return self._rate(work)

    def rows(self, n_rows, width):
        matrix = padded_matrix(n_rows, width)
        matrix[:] = 0
        draws = np.random.default_rng(0).integers(n_rows, size=(self._threads, 2**24), dtype="i4")
        stride, count = map(ctypes.c_int64, (matrix.shape[1], draws.shape[1]))
        return self._rate(
            lambda n: self._loops.update_rows(matrix.ctypes, stride, draws[n].ctypes, count)
        )

    def _rate(self, work):
        with ThreadPoolExecutor(self._threads) as pool:
            seconds, done = timed(lambda: sum(pool.map(work, range(self._threads))), rounds=3)
        return done / seconds


def word2vec_work(corpus, arguments):
    """For each case: a name, multiply-adds and rows a second, and the shape of its matrices."""
    for architecture, size in [("skipgram", 100), ("skipgram", 300), ("cbow", 100)]:
        model = fe.Word2Vec(
            architecture=architecture, vector_size=size, epochs=2, threads=arguments.threads
        )
        counts = model.fit(corpus).vectors_.vocabulary.counts
        kept = counts @ keep_probabilities(counts, model.sample, model.sample_rule)
        windows = kept / model.history_[-1].seconds
        inputs, outputs = model.window + 1, model.negative + 1
        # A pair costs a dot product and two gradients. CBOW sums its inputs, and updates them.
        passes = 3 * inputs * outputs if architecture == "skipgram" else 3 * outputs + 2 * inputs
        shape = 2 * len(counts), size
        yield f"{architecture}, {size}", windows * passes * size, windows * (1 + outputs), shape


def lda_work(corpus, arguments):
    """A token weighs every topic and reads its word's row, or does so with its document's list."""
    for n_topics in (20, 100, 1000):
        priors = {"alpha": alpha_for(n_topics), "eta": ETA, "learn_priors": False}
        model = fe.LDA(n_topics=n_topics, **priors, iterations=50, threads=arguments.threads)
        sweeps = model.fit(corpus).history_[-20:]
        tokens = sum(sweep.tokens for sweep in sweeps) / sum(sweep.seconds for sweep in sweeps)
        weighed, shape = n_topics, (len(model.vocabulary_), n_topics)
        if model.sampler_ == "sparse":
            listed = fitted_of(model).learned.document_counts.getnnz(axis=1)
            weighed = np.average(listed, weights=np.diff(corpus.offsets))
            shape = len(corpus), 2 * int(weighed)
        yield f"{model.sampler_}, {n_topics}", tokens * weighed, tokens, shape


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=["word2vec", "lda"])
    parser.add_argument("corpus")
    parser.add_argument("--column", help="of a CSV, TSV or JSON Lines file")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    corpus = fe.Corpus(arguments.corpus, column=arguments.column)
    machine, table = Machine(arguments.threads), []
    work = lda_work if arguments.model == "lda" else word2vec_work
    for name, multiply_adds, rows, shape in work(corpus, arguments):
        most_adds, most_rows = machine.multiply_adds(), machine.rows(*shape)
        arithmetic = f"{multiply_adds / 1e9:.1f} of {most_adds / 1e9:.0f}"
        memory = f"{rows / 1e6:.0f} of {most_rows / 1e6:.0f}"
        shares = f"{multiply_adds / most_adds:.0%}", f"{rows / most_rows:.0%}"
        table.append([name, arithmetic, shares[0], memory, shares[1]])
    print(describe_machine(arguments.threads))
    print_table(["", "billion multiply-adds a second", "share", "million rows", "share"], table)


if __name__ == "__main__":
    main()
