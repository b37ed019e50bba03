"""Word2vec's time and memory on a corpus, and on the same corpus repeated.

python -m bench.scaling CORPUS
"""

import argparse
import tempfile
import time
from statistics import median

from .harness import HeapWatch, describe_machine, isolated, peak_megabytes, plain_copy, print_table


def run(path, repeats, arguments):
    import fastembed as fe

    # The threshold grows with the repeats, so that both runs keep the same words.
    model = fe.Word2Vec(min_count=5 * repeats, epochs=arguments.epochs, threads=arguments.threads)
    with HeapWatch() as heap:
        start = time.perf_counter()
        model.set_params(progress=False).fit(path)
        seconds = time.perf_counter() - start
    return model.history_[0].tokens, seconds, heap.peak_megabytes, peak_megabytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        paths = {n: plain_copy(arguments.corpus, folder, n) for n in (1, arguments.repeats)}
        runs = {repeats: [] for repeats in paths}
        for _ in range(arguments.rounds):
            for repeats, path in paths.items():
                runs[repeats].append(isolated(run, path, repeats, arguments))
    print(describe_machine(arguments.threads))
    medians = [map(median, zip(*results, strict=True)) for results in runs.values()]
    print_table(
        ["tokens", "seconds", "heap MB", "peak MB, with the mapped corpus"],
        [[f"{n:,}", f"{s:.1f}", f"{heap:.0f}", f"{peak:.0f}"] for n, s, heap, peak in medians],
    )


if __name__ == "__main__":
    main()
