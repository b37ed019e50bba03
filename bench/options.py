"""What each of word2vec's recommended options adds: each in turn is set back to its default.

python -m bench.options CORPUS --analogies FILE --similarity FILE ...
"""

import argparse

import numpy as np

import fastembed as fe

from .harness import describe_machine, print_table, timed
from .word2vec import add_tests, names_of_tests, quality


def variants():
    plain, best = fe.Word2Vec().get_params(), fe.Word2Vec.recommended().get_params()
    yield "plain defaults", fe.Word2Vec()
    yield "recommended", fe.Word2Vec.recommended()
    for name, default in plain.items():
        if best[name] != default:
            yield f"with {name}={default!r}", fe.Word2Vec.recommended(**{name: default})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    add_tests(parser)
    parser.add_argument("--column", help="of a table of raw text")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    tokenizer = "words" if arguments.column else "whitespace"
    corpus, rows = fe.Corpus(arguments.corpus, column=arguments.column, tokenizer=tokenizer), []
    for name, model in variants():
        figures = []
        for seed in range(arguments.seeds):
            seconds, _ = timed(model.set_params(seed=seed, threads=arguments.threads).fit, corpus)
            scores = quality(model.vocabulary_, model.vectors_.matrix, arguments)
            figures.append([seconds, *scores.values()])
        seconds, *scores = np.mean(figures, axis=0)
        rows.append([name, f"{seconds:.1f}", *(f"{score:.3f}" for score in scores)])
    print(describe_machine(arguments.threads))
    print_table(["", "seconds", *names_of_tests(arguments)], rows)


if __name__ == "__main__":
    main()
