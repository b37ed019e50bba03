"""What each of word2vec's recommended options adds: each in turn is set back to its default.

python -m bench.options CORPUS --analogies FILE --similarity FILE ...
"""

import argparse

import fastembed as fe

from .harness import describe_machine, print_runs, timed
from .word2vec import Tests, add_tests, quality


def variants():
    plain, best = fe.Word2Vec().get_params(), fe.Word2Vec.recommended().get_params()
    yield "plain defaults", fe.Word2Vec()
    yield "recommended", fe.Word2Vec.recommended()
    for name, default in plain.items():
        if best[name] != default:
            yield f"with {name}={default!r}", fe.Word2Vec.recommended(**{name: default})


def race(corpus, tests, seeds, threads):
    for name, model in variants():
        for seed in range(seeds):
            seconds, _ = timed(model.set_params(seed=seed, threads=threads).fit, corpus)
            scores = quality(model.vocabulary_, model.vectors_.matrix, tests)
            yield {"name": name, "seconds": seconds} | scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    add_tests(parser)
    parser.add_argument("--column", help="of a table of raw text")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    tokenizer = "words" if arguments.column else "whitespace"
    corpus = fe.Corpus(arguments.corpus, column=arguments.column, tokenizer=tokenizer)
    tests = Tests(arguments.analogies, arguments.similarity)
    print(describe_machine(arguments.threads))
    print_runs(race(corpus, tests, arguments.seeds, arguments.threads))


if __name__ == "__main__":
    main()
