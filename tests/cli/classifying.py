"""Labelled texts for the tests of the classifier's commands, and the forms of their output."""

import json

import numpy as np

WORDS = {"tea": "green leaf pot", "cake": "sweet crumb oven", "Bolt-1": "steel nut thread"}
NEW = ["green leaf pot", "sweet crumb oven", "", "steel nut thread", "leaf crumb", "café pot"]


def examples(count=300):
    random = np.random.default_rng(0)
    for label in random.choice(list(WORDS), count).tolist():
        own = WORDS[label if random.random() < 0.9 else "tea"].split()
        yield label, " ".join(random.choice([*own, "the", "and"], 5))


def as_lines(lines):
    return "".join(f"{line}\n" for line in lines)


def records_in(output):
    return [json.loads(line) for line in output.splitlines()]


def tab_lines(found):
    return as_lines("\t".join(f"{label}\t{p:.5g}" for label, p in each) for each in found)
