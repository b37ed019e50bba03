"""Races the same gensim program on gensim and on fastembed.compat.gensim, from lists of tokens.

python -m bench.compat_words CORPUS --analogies FILE --similarity FILE ...
"""

import argparse
import importlib
import tempfile
from itertools import islice
from statistics import mean, median

from .harness import describe_machine, isolated, log, peak_megabytes, plain_copy, print_table, timed
from .word2vec import add_tests, names_of_tests, quality

LIBRARIES = {"fastembed": "fastembed.compat.gensim", "gensim": "gensim"}
CASES = {
    "skipgram": ("Word2Vec", {"sg": 1}),
    "cbow": ("Word2Vec", {}),
    "hs": ("Word2Vec", {"sg": 1, "hs": 1}),
    "fasttext": ("FastText", {}),
    "doc2vec": ("Doc2Vec", {}),
}


def run(library, case, path, n_lines, options):
    """Times the one call. All that it is not given is as gensim has it by default."""
    models = importlib.import_module(f"{LIBRARIES[library]}.models")
    name, settings = CASES[case]
    with open(path, encoding="utf-8") as file:  # noqa: PTH123
        sentences = [line.split() for line in islice(file, n_lines)]
    if name == "Doc2Vec":
        sentences = [models.doc2vec.TaggedDocument(words, [i]) for i, words in enumerate(sentences)]
    seconds, model = timed(getattr(models, name), sentences, **settings, **options)
    measures = {"seconds": seconds, "megabytes": peak_megabytes()}
    return measures, model.wv.index_to_key, model.wv.vectors


def race(path, case, arguments):
    """Alternates the libraries, seed by seed, so that both meet the same disturbances."""
    runs = {library: [] for library in LIBRARIES}
    for seed in range(1, arguments.seeds + 1):
        options = {"seed": seed, "workers": arguments.workers}
        for library, results in runs.items():
            measures, keys, matrix = isolated(run, library, case, path, arguments.lines, options)
            results.append(measures | quality(keys, matrix, arguments))
            log(f"{case} {library}: " + ", ".join(f"{k} {v:.3f}" for k, v in results[-1].items()))
    return runs


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="a document a line, of at most 10,000 tokens for gensim")
    add_tests(parser)
    usual = [case for case in CASES if case != "hs"]
    parser.add_argument("--cases", nargs="+", default=usual, choices=list(CASES))
    parser.add_argument("--lines", type=int, help="read only this many")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--workers", type=int, default=3)
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    tests, rows = names_of_tests(arguments), []
    with tempfile.TemporaryDirectory() as folder:
        path = plain_copy(arguments.corpus, folder)
        for case in arguments.cases:
            runs = race(path, case, arguments)
            ours = median(result["seconds"] for result in runs["fastembed"])
            for library, results in runs.items():
                seconds = median(result["seconds"] for result in results)
                scores = [f"{mean(result[test] for result in results):.3f}" for test in tests]
                memory = f"{max(result['megabytes'] for result in results):.0f}"
                times = f"{seconds:.1f}", f"{seconds / ours:.1f}"
                rows.append([case, library, *times, *scores, memory])
    print(describe_machine(arguments.workers))
    print_table(["case", "", "seconds", "ratio", *tests, "peak MB"], rows)


if __name__ == "__main__":
    main()
