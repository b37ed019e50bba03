"""Finding and joining phrases beside gensim, from a text file.

python -m bench.phrases CORPUS
"""

import argparse
import tempfile

from .harness import describe_machine, isolated, plain_copy, print_runs, timed

OPTIONS = {"min_count": 5, "scoring": "npmi", "threshold": 0.5}


def run_fastembed(path, threads):
    import fastembed as fe

    reading, corpus = timed(fe.Corpus, path, threads=threads, progress=False)
    finding, model = timed(fe.Phrases(**OPTIONS, threads=threads, progress=False).fit, corpus)
    joining, joined = timed(model.transform, corpus)
    return reading + finding, joining, len(model.phrases_), joined.n_tokens


def run_gensim(path, _threads):
    from gensim.models.phrases import Phrases
    from gensim.models.word2vec import LineSentence

    finding, model = timed(lambda: Phrases(LineSentence(path), **OPTIONS).freeze())
    joining, n_tokens = timed(lambda: sum(len(model[line]) for line in LineSentence(path)))
    return finding, joining, len(model.phrasegrams), n_tokens


def race(path, threads):
    for name, run in {"fastembed": run_fastembed, "gensim": run_gensim}.items():
        finding, joining, n_phrases, n_tokens = isolated(run, path, threads)
        found = {"phrases": n_phrases, "tokens": int(n_tokens)}
        yield {"name": name, "finding": finding, "joining": joining} | found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    print(describe_machine(arguments.threads))
    with tempfile.TemporaryDirectory() as folder:
        print_runs(race(plain_copy(arguments.corpus, folder), arguments.threads))


if __name__ == "__main__":
    main()
