"""Races fastembed against gensim, from a text file to vectors.

python -m bench.word2vec CORPUS --analogies FILE --similarity FILE ...
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean, median

from .harness import describe_machine, isolated, log, peak_megabytes, plain_copy, print_table

ANALOGY_WORDS = 30_000


def run_fastembed(path, options):
    import fastembed as fe

    start = time.perf_counter()
    corpus = fe.Corpus(path, threads=options["threads"], progress=False)
    reading = time.perf_counter() - start
    vectors = fe.Word2Vec(**options, progress=False).fit(corpus).vectors_
    measures = {"seconds": time.perf_counter() - start, "reading": reading}
    return measures | {"megabytes": peak_megabytes()}, list(vectors), vectors.matrix


def run_gensim(path, options):
    from gensim.models import Word2Vec

    options = dict(options)
    model = Word2Vec(
        sg=int(options.pop("architecture") == "skipgram"),
        alpha=options.pop("learning_rate"),
        workers=options.pop("threads"),
        **options,
    )
    start = time.perf_counter()
    model.build_vocab(corpus_file=path)
    reading = time.perf_counter() - start
    model.train(corpus_file=path, total_words=model.corpus_total_words, epochs=model.epochs)
    measures = {"seconds": time.perf_counter() - start, "reading": reading}
    return measures | {"megabytes": peak_megabytes()}, model.wv.index_to_key, model.wv.vectors


CONTENDERS = {"fastembed": run_fastembed, "gensim": run_gensim}


def quality(keys, matrix, arguments):
    """One scorer for both sides. The tests hold it to gensim's own."""
    import fastembed as fe

    vectors = fe.Vectors(keys, matrix)
    scores = {
        Path(path).stem: vectors.evaluate_analogies(path, restrict=ANALOGY_WORDS).accuracy
        for path in arguments.analogies
    }
    return scores | {
        Path(path).stem: vectors.evaluate_similarity(path).spearman for path in arguments.similarity
    }


def race(path, case, arguments):
    """Alternates the contenders, seed by seed, so that both meet the same disturbances."""
    from fastembed.embeddings.word2vec import DEFAULT_RATES

    architecture, size = case.split(":")
    options = {
        "architecture": architecture,
        "vector_size": int(size),
        "learning_rate": arguments.learning_rate or DEFAULT_RATES[architecture],
    }
    for name in ("window", "negative", "sample", "min_count", "epochs", "threads"):
        options[name] = getattr(arguments, name)
    runs = {name: [] for name in CONTENDERS}
    for seed in range(arguments.seeds):
        for name, run in CONTENDERS.items():
            measures, keys, matrix = isolated(run, path, options | {"seed": seed})
            runs[name].append(measures | quality(keys, matrix, arguments))
            log(f"{case} {name}: " + ", ".join(f"{k} {v:.3f}" for k, v in runs[name][-1].items()))
    return runs


def compare(runs, measure, summary, digits):
    ours, theirs = (summary(run[measure] for run in runs[name]) for name in CONTENDERS)
    return f"{ours:.{digits}f} / {theirs:.{digits}f}", theirs / ours if ours else 0


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a document a line, of at most 10,000 tokens for gensim")
    parser.add_argument("--analogies", nargs="*", default=[])
    parser.add_argument("--similarity", nargs="*", default=[])
    parser.add_argument("--cases", nargs="+", default=["skipgram:100", "skipgram:300", "cbow:100"])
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
    tests = [Path(path).stem for path in arguments.analogies + arguments.similarity]
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = plain_copy(arguments.corpus, folder)
        for case in arguments.cases:
            runs = race(path, case, arguments)
            row = [case]
            for measure, digits in (("seconds", 1), ("reading", 2)):
                times, ratio = compare(runs, measure, median, digits)
                row += [times, f"{ratio:.1f}"]
            row += [compare(runs, test, mean, 3)[0] for test in tests]
            rows.append([*row, compare(runs, "megabytes", max, 0)[0]])
    print(f"{describe_machine(arguments.threads)}. Each cell is fastembed / gensim.")
    print_table(["case", "seconds", "ratio", "reading", "ratio", *tests, "peak MB"], rows)


if __name__ == "__main__":
    main()
