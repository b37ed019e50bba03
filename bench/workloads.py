"""Writes corpora unlike running text, for bench.word2vec to race on.

python -m bench.workloads many-words OUT PAIRS    (PAIRS is for --similarity)
python -m bench.workloads short CORPUS OUT
"""

import argparse
from pathlib import Path

import numpy as np
import smart_open

GROUP_WORDS, MIN_COUNT = 20, 5


def grouped_documents(n_words):
    """A document is one group's words in a random order. Groups have Zipf frequencies."""
    generator = np.random.default_rng(0)
    n_groups = n_words // GROUP_WORDS
    repeats = MIN_COUNT + n_groups // np.arange(1, n_groups + 1)
    groups = generator.permutation(np.repeat(np.arange(n_groups, dtype=np.int32), repeats))
    members = np.tile(np.arange(GROUP_WORDS, dtype=np.int32), (len(groups), 1))
    return groups[:, None] * GROUP_WORDS + generator.permuted(members, axis=1)


def write_many_words(arguments):
    """Half of the pairs share a group, so the best rank correlation is 0.866."""
    np.savetxt(arguments.out, grouped_documents(arguments.words), "w%d")
    generator = np.random.default_rng(1)
    firsts, seconds = generator.integers(arguments.words, size=(2, 10_000))
    seconds[::2] = firsts[::2] // GROUP_WORDS * GROUP_WORDS + (firsts[::2] + 1) % GROUP_WORDS
    pairs = np.column_stack([firsts, seconds, firsts // GROUP_WORDS == seconds // GROUP_WORDS])
    np.savetxt(arguments.pairs, pairs, "w%d\tw%d\t%d")


def write_short(arguments):
    """The same tokens, in lines of 2 to 14."""
    generator = np.random.default_rng(0)
    with (
        smart_open.open(arguments.corpus, encoding="utf-8") as lines,
        arguments.out.open("w", encoding="utf-8") as out,
    ):
        for tokens in map(str.split, lines):
            start = 0
            while start < len(tokens):
                stop = start + generator.integers(2, 15)
                print(*tokens[start:stop], file=out)
                start = stop


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    cases = parser.add_subparsers(required=True)
    many = cases.add_parser("many-words")
    many.add_argument("out", type=Path)
    many.add_argument("pairs", type=Path)
    many.add_argument("--words", type=int, default=1_200_000)
    many.set_defaults(write=write_many_words)
    short = cases.add_parser("short")
    short.add_argument("corpus")
    short.add_argument("out", type=Path)
    short.set_defaults(write=write_short)
    arguments = parser.parse_args()
    arguments.write(arguments)


if __name__ == "__main__":
    main()
