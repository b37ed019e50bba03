"""Quality against seconds, from a text file to vectors: our best options, and the peers'.

python -m bench.recommended CORPUS --analogies FILE --similarity FILE ...

Ratios are to gensim's longest run of skip-gram. Every contender that leaves its output vectors out
is scored with them too, as `word_vectors="sum"` adds them.
"""

import argparse
import tempfile
from statistics import mean, median

import numpy as np

from .harness import describe_machine, isolated, log, plain_copy, print_table, record
from .word2vec import SKIPGRAM, add_tests, names_of_tests, quality, run

OURS = {
    "recommended": [1, 2, 5, 15],
    "recommended-avx2": [2],
    "skipgram": [1, 2, 5],
    "skipgram-avx2": [5],
    "cbow": [5],
}
EPOCHS = OURS | {"gensim": [1, 2, 5], "gensim-cbow": [5], "fasttext": [2, 5]}


def train(name, path, options):
    if name.startswith("recommended"):
        import fastembed as fe

        options = fe.Word2Vec.recommended(**options).get_params()
    else:
        architecture = "cbow" if name.endswith("cbow") else "skipgram"
        options = SKIPGRAM | {"architecture": architecture, "learning_rate": 0.05} | options
    if name in OURS:
        return run("avx2" if name.endswith("avx2") else "fastembed", path, options)
    return run(name.removesuffix("-cbow"), path, options)


def measure(name, path, options, arguments):
    measures, keys, vectors, outputs = isolated(train, name, path, options)
    result = measures | quality(keys, vectors, arguments)
    if outputs is not None:
        sums = np.add(vectors, outputs)
        result["summed"] = quality(keys, sums - sums.mean(axis=0), arguments)
    record(arguments.record, case="word2vec", name=name, epochs=options["epochs"], **result)
    log(f"{name}, {options}: {result}")
    return result


def race(path, arguments):
    """Our short runs are repeated between the peers' long ones, and so meet their disturbances."""
    cases = [(name, epochs) for name in arguments.contenders for epochs in EPOCHS[name]]
    ours = [case for case in cases if case[0] in OURS]
    theirs, runs = [case for case in cases if case not in ours], {case: [] for case in cases}
    for seed in range(arguments.seeds):
        for name, epochs in ours + theirs[seed :: arguments.seeds]:
            options = {"epochs": epochs, "seed": seed, "threads": arguments.threads}
            runs[name, epochs].append(measure(name, path, options, arguments))
    return runs


def scores_of(results, test):
    plain = f"{mean(result[test] for result in results):.3f}"
    if "summed" not in results[0]:
        return plain
    return f"{plain} ({mean(result['summed'][test] for result in results):.3f})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a document a line, of at most 10,000 tokens for gensim")
    add_tests(parser)
    parser.add_argument("--contenders", nargs="+", default=list(EPOCHS), choices=list(EPOCHS))
    parser.add_argument("--seeds", type=int, default=3, help="for ours; a peer runs once")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--record", help="a file to add the runs to, for bench.chart")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runs = race(plain_copy(arguments.corpus, folder), arguments)

    tests, rows = names_of_tests(arguments), []
    seconds = {case: median(run["seconds"] for run in results) for case, results in runs.items()}
    yardstick = seconds.get(("gensim", EPOCHS["gensim"][-1]), np.nan)
    for case, results in runs.items():
        times = f"{seconds[case]:.1f}", f"{yardstick / seconds[case]:.1f}"
        memory = f"{max(result['megabytes'] for result in results):.0f}"
        rows.append([*case, *times, *(scores_of(results, test) for test in tests), memory])
    print(describe_machine(arguments.threads))
    print_table(["", "epochs", "seconds", "ratio", *tests, "peak MB"], rows)


if __name__ == "__main__":
    main()
