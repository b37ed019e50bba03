"""Races word vectors against gensim and fastText, from a text file to vectors.

python -m bench.word2vec CORPUS --analogies FILE --similarity FILE ...

A contender that leaves its output vectors out is scored with them too ("summed"), as
`word_vectors="sum"` adds them.
"""

import argparse
import importlib
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from .harness import (
    describe_machine,
    isolated,
    peak_megabytes,
    plain_copy,
    print_runs,
    timed,
    turns,
)

ANALOGY_WORDS = 30_000
SKIPGRAM = {"architecture": "skipgram", "loss": "negative", "subwords": None, "vector_size": 100}
SKIPGRAM |= {"window": 5, "negative": 5, "sample": 1e-4, "min_count": 5, "epochs": 5}
SKIPGRAM |= {"learning_rate": 0.05}
OF_ANY_METHOD = "vector_size", "min_count", "epochs", "threads", "seed"


class Tests(NamedTuple):
    analogies: list
    similarity: list


class Trained(NamedTuple):
    measures: dict
    keys: list
    vectors: object
    outputs: object = None


def measured(function, *arguments, **options):
    seconds, model = timed(function, *arguments, **options)
    return {"seconds": seconds, "megabytes": peak_megabytes()}, model


def run_fastembed(path, options, **changes):
    import fastembed as fe

    measures, model = measured(fe.Word2Vec(**options | changes, progress=False).fit, path)
    can_add = model.loss != "hierarchical" and model.word_vectors == "input"
    outputs = model.output_vectors_.matrix if can_add else None
    return Trained(measures, list(model.vectors_), model.vectors_.matrix, outputs)


def run_recommended(path, options):
    import fastembed as fe

    model = fe.Word2Vec.recommended(**{name: options[name] for name in OF_ANY_METHOD})
    measures, _ = measured(model.set_params(progress=False).fit, path)
    return Trained(measures, list(model.vectors_), model.vectors_.matrix)


def run_glove(path, options):
    import fastembed as fe

    model = fe.GloVe(**{name: options[name] for name in OF_ANY_METHOD}, window=10, x_max=10)
    measures, _ = measured(model.set_params(progress=False).fit, path)
    return Trained(measures, list(model.vectors_), model.vectors_.matrix)


def run_gensim(path, options):
    from gensim.models import FastText, Word2Vec

    shared = ("vector_size", "window", "negative", "sample", "min_count", "epochs", "seed")
    settings = {name: options[name] for name in shared}
    settings |= {"sg": options["architecture"] == "skipgram", "alpha": options["learning_rate"]}
    if options["loss"] == "hierarchical":
        settings |= {"hs": 1, "negative": 0}
    if options["subwords"]:
        settings["min_n"], settings["max_n"] = options["subwords"]
    kind = FastText if options["subwords"] else Word2Vec
    measures, model = measured(kind, corpus_file=path, **settings, workers=options["threads"])
    outputs = getattr(model, "syn1neg", None)
    return Trained(measures, model.wv.index_to_key, model.wv.vectors, outputs)


def run_fasttext(path, options):
    import fasttext

    names = {"dim": "vector_size", "ws": "window", "neg": "negative", "t": "sample"}
    names |= {"minCount": "min_count", "epoch": "epochs", "lr": "learning_rate"}
    names |= {"model": "architecture", "thread": "threads"}
    settings = {theirs: options[ours] for theirs, ours in names.items()}
    settings["minn"], settings["maxn"] = options["subwords"] or (0, 0)
    loss = {"negative": "ns", "hierarchical": "hs"}[options["loss"]]
    measures, model = measured(fasttext.train_unsupervised, path, **settings, loss=loss, verbose=0)
    vectors = [model[word] for word in model.words]
    return Trained(measures, model.words, vectors, model.get_output_matrix())


def run_program(library, path, options):
    """The call that a gensim program makes, on lists in memory and with gensim's defaults."""
    kind = importlib.import_module(f"{library}.models").Word2Vec
    with Path(path).open(encoding="utf-8") as lines:
        sentences = [line.split() for line in lines]
    sg = int(options["architecture"] == "skipgram")
    measures, model = measured(kind, sentences, sg=sg, seed=options["seed"])
    return Trained(measures, model.wv.index_to_key, model.wv.vectors)


CONTENDERS = {
    "fastembed": run_fastembed,
    "recommended": run_recommended,
    "glove": run_glove,
    "one-thread": partial(run_fastembed, threads=1),
    "deterministic": partial(run_fastembed, deterministic=True),
    "64-threads": partial(run_fastembed, threads=64),
    "64-deterministic": partial(run_fastembed, threads=64, deterministic=True),
    "gensim": run_gensim,
    "fasttext": run_fasttext,
    "fastembed-program": partial(run_program, "fastembed.compat.gensim"),
    "gensim-program": partial(run_program, "gensim"),
}


def quality(keys, matrix, tests):
    """One scorer for both sides. The tests hold it to gensim's own."""
    import fastembed as fe

    vectors = fe.Vectors(keys, matrix)
    scores = {
        Path(path).stem: vectors.evaluate_analogies(path, restrict=ANALOGY_WORDS).accuracy
        for path in tests.analogies
    }
    return scores | {
        Path(path).stem: vectors.evaluate_similarity(path, restrict=None).spearman
        for path in tests.similarity
    }


def race(path, tests, seeds, **options):
    """`seeds` gives the number of runs of each contender."""
    options = SKIPGRAM | options
    labels = {name: options[name] for name in ("architecture", "vector_size", "epochs")}
    for seed, name in turns(seeds):
        trained = isolated(CONTENDERS[name], path, options | {"seed": seed})
        scores = quality(trained.keys, trained.vectors, tests)
        if trained.outputs is not None:
            sums = np.add(trained.vectors, trained.outputs)
            summed = quality(trained.keys, sums - sums.mean(axis=0), tests)
            scores |= {f"summed {test}": score for test, score in summed.items()}
        yield {"name": name} | labels | trained.measures | scores


def add_tests(parser):
    parser.add_argument("--analogies", nargs="*", default=[])
    parser.add_argument("--similarity", nargs="*", default=[])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a document a line, of at most 10,000 tokens for gensim")
    add_tests(parser)
    parser.add_argument(
        "--contenders", nargs="+", default=["fastembed", "gensim"], choices=CONTENDERS
    )
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--subwords", type=int, nargs=2)
    for name, default in SKIPGRAM.items():
        if default is not None:
            parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default)
    arguments = parser.parse_args()
    options = {name: getattr(arguments, name) for name in [*SKIPGRAM, "threads"]}
    tests = Tests(arguments.analogies, arguments.similarity)
    seeds = dict.fromkeys(arguments.contenders, arguments.seeds)
    print(describe_machine(arguments.threads))
    with tempfile.TemporaryDirectory() as folder:
        print_runs(race(plain_copy(arguments.corpus, folder), tests, seeds, **options))


if __name__ == "__main__":
    main()
