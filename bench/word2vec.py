"""Races fastembed against gensim and fastText, from a text file to vectors.

python -m bench.word2vec CORPUS --analogies FILE --similarity FILE ...
"""

import argparse
import math
import os
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from .harness import (
    describe_machine,
    isolated,
    log,
    peak_megabytes,
    plain_copy,
    print_table,
)

ANALOGY_WORDS = 30_000
SKIPGRAM = {"architecture": "skipgram", "loss": "negative", "subwords": None, "vector_size": 100}
SKIPGRAM |= {"window": 5, "negative": 5, "sample": 1e-4, "min_count": 5, "epochs": 5}


class Trained(NamedTuple):
    measures: dict
    keys: list
    vectors: object
    outputs: object = None


def run_fastembed(path, options):
    import fastembed as fe

    start = time.perf_counter()
    corpus = fe.Corpus(path, threads=options["threads"], progress=False)
    reading = time.perf_counter() - start
    model = fe.Word2Vec(**options | {"progress": False}).fit(corpus)
    measures, vectors = measures_since(start, reading), model.vectors_
    can_add = model.loss != "hierarchical" and model.word_vectors == "input"
    outputs = model.output_vectors_.matrix if can_add else None
    return Trained(measures, list(vectors), vectors.matrix, outputs)


def run_on_avx2(path, options):
    os.environ["FASTEMBED_ISA"] = "avx2"
    return run_fastembed(path, options)


def run_gensim(path, options):
    from gensim.models import FastText, Word2Vec

    shared = ("vector_size", "window", "negative", "sample", "min_count", "epochs", "seed")
    settings = {name: options[name] for name in shared}
    settings |= {"sg": options["architecture"] == "skipgram", "alpha": options["learning_rate"]}
    if options["loss"] == "hierarchical":
        settings |= {"hs": 1, "negative": 0}
    if options["subwords"]:
        settings["min_n"], settings["max_n"] = options["subwords"]
    model = (FastText if options["subwords"] else Word2Vec)(**settings, workers=options["threads"])
    start = time.perf_counter()
    model.build_vocab(corpus_file=path)
    reading = time.perf_counter() - start
    model.train(corpus_file=path, total_words=model.corpus_total_words, epochs=model.epochs)
    measures, outputs = measures_since(start, reading), getattr(model, "syn1neg", None)
    return Trained(measures, model.wv.index_to_key, model.wv.vectors, outputs)


def run_fasttext(path, options):
    import fasttext

    names = {"dim": "vector_size", "ws": "window", "neg": "negative", "t": "sample"}
    names |= {"minCount": "min_count", "epoch": "epochs", "lr": "learning_rate"}
    names |= {"model": "architecture", "thread": "threads"}
    settings = {theirs: options[ours] for theirs, ours in names.items()}
    settings["minn"], settings["maxn"] = options["subwords"] or (0, 0)
    loss = {"negative": "ns", "hierarchical": "hs"}[options["loss"]]
    start = time.perf_counter()
    model = fasttext.train_unsupervised(path, **settings, loss=loss, verbose=0)
    measures, vectors = measures_since(start), [model[word] for word in model.words]
    return Trained(measures, model.words, vectors, model.get_output_matrix())


def measures_since(start, reading=math.nan):
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "reading": reading, "megabytes": peak_megabytes()}


CONTENDERS = {
    "fastembed": run_fastembed,
    "gensim": run_gensim,
    "fasttext": run_fasttext,
    "deterministic": lambda path, options: run_fastembed(path, options | {"deterministic": True}),
    "one-thread": lambda path, options: run_fastembed(path, options | {"threads": 1}),
    "avx2": run_on_avx2,
    "64-threads": lambda path, options: run_fastembed(path, options | {"threads": 64}),
    "64-deterministic": lambda path, options: run("deterministic", path, options | {"threads": 64}),
}


def run(name, path, options):
    return CONTENDERS[name](path, options)


def quality(keys, matrix, arguments):
    """One scorer for both sides. The tests hold it to gensim's own."""
    import fastembed as fe

    vectors = fe.Vectors(keys, matrix)
    scores = {
        Path(path).stem: vectors.evaluate_analogies(path, restrict=ANALOGY_WORDS).accuracy
        for path in arguments.analogies
    }
    return scores | {
        Path(path).stem: vectors.evaluate_similarity(path, restrict=None).spearman
        for path in arguments.similarity
    }


def race(path, case, arguments):
    """Alternates the contenders, seed by seed, so that both meet the same disturbances."""
    import fastembed as fe

    architecture, size = case.split(":")
    names = "loss", "subwords", "window", "negative", "sample", "min_count", "epochs", "threads"
    options = {name: getattr(arguments, name) for name in names}
    options |= {"architecture": architecture, "vector_size": int(size)}
    options["learning_rate"] = arguments.learning_rate or fe.Word2Vec(**options)._default_rate()
    runs = {name: [] for name in ["fastembed", *arguments.peers]}
    for seed in range(arguments.seeds):
        for name, results in runs.items():
            measures, keys, matrix, _ = isolated(run, name, path, options | {"seed": seed})
            results.append(measures | quality(keys, matrix, arguments))
            log(f"{case} {name}: " + ", ".join(f"{k} {v:.3f}" for k, v in results[-1].items()))
    return runs


def add_tests(parser):
    parser.add_argument("--analogies", nargs="*", default=[])
    parser.add_argument("--similarity", nargs="*", default=[])


def names_of_tests(arguments):
    return [Path(path).stem for path in arguments.analogies + arguments.similarity]


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a document a line, of at most 10,000 tokens for gensim")
    add_tests(parser)
    parser.add_argument("--cases", nargs="+", default=["skipgram:100", "skipgram:300", "cbow:100"])
    parser.add_argument("--peers", nargs="*", default=["gensim"], choices=list(CONTENDERS)[1:])
    parser.add_argument("--loss", default="negative", choices=["negative", "hierarchical"])
    parser.add_argument("--subwords", type=int, nargs=2)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--epochs", type=int, default=5)
    parser.add_argument("--window", type=int, default=5)
    parser.add_argument("--negative", type=int, default=5)
    parser.add_argument("--sample", type=float, default=1e-4)
    parser.add_argument("--min-count", type=int, default=5)
    parser.add_argument("--learning-rate", type=float, help="for both; by default, fastembed's")
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    tests = names_of_tests(arguments)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = plain_copy(arguments.corpus, folder)
        for case in arguments.cases:
            runs = race(path, case, arguments)
            ours = median(result["seconds"] for result in runs["fastembed"])
            for name, results in runs.items():
                seconds, reading = (median(r[m] for r in results) for m in ("seconds", "reading"))
                scores = [f"{mean(result[test] for result in results):.3f}" for test in tests]
                memory = f"{max(result['megabytes'] for result in results):.0f}"
                times = f"{seconds:.1f}", f"{seconds / ours:.1f}", f"{reading:.2f}"
                rows.append([case, name, *times, *scores, memory])
    print(describe_machine(arguments.threads))
    print_table(["case", "", "seconds", "ratio", "reading", *tests, "peak MB"], rows)


if __name__ == "__main__":
    main()
