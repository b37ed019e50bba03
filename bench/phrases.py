"""Finding and joining phrases beside gensim, from a text file.

python -m bench.phrases CORPUS
"""

import argparse
import tempfile

from .harness import describe_machine, isolated, peak_megabytes, plain_copy, print_table, timed

OPTIONS = {"min_count": 5, "scoring": "npmi", "threshold": 0.5}


def run_fastembed(path, threads):
    import fastembed as fe

    reading, corpus = timed(fe.Corpus, path, threads=threads)
    finding, model = timed(fe.Phrases(**OPTIONS, threads=threads).fit, corpus)
    joining, joined = timed(model.transform, corpus)
    return reading + finding, joining, peak_megabytes(), len(model.phrases_), joined.n_tokens


def run_gensim(path, _threads):
    from gensim.models.phrases import Phrases
    from gensim.models.word2vec import LineSentence

    finding, model = timed(lambda: Phrases(LineSentence(path), **OPTIONS).freeze())
    joining, n_tokens = timed(lambda: sum(len(model[line]) for line in LineSentence(path)))
    return finding, joining, peak_megabytes(), len(model.phrasegrams), n_tokens


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        setup = plain_copy(arguments.corpus, folder), arguments.threads
        ours, theirs = (isolated(run, *setup) for run in (run_fastembed, run_gensim))
    names = "read and find, seconds", "join, seconds", "peak MB", "phrases", "tokens after joining"
    print(describe_machine(arguments.threads))
    print_table(
        ["", "fastembed", "gensim", "ratio"],
        [
            [name, f"{round(a, 1):,}", f"{round(b, 1):,}", f"{b / a:.1f}"]
            for name, a, b in zip(names, ours, theirs, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
