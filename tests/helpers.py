"""Generated corpora, and checks that several test modules share."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import fastembed as fe

ROOT = Path(__file__).parent.parent


def planted_documents(n_groups=6, group_size=10, n_documents=600, length=20, seed=0):
    """Each document draws from one group of words. Word "g2w7" belongs to group 2."""
    generator = np.random.default_rng(seed)
    return [
        [f"g{document % n_groups}w{word}" for word in generator.integers(group_size, size=length)]
        for document in range(n_documents)
    ]


def group_of(word):
    return word.split("w")[0]


def fit_probability(observed, probabilities):
    """The p-value of a chi-square test of counts against a distribution."""
    observed, probabilities = np.asarray(observed), np.asarray(probabilities, float)
    possible = probabilities > 0
    assert not observed[~possible].any()
    expected = probabilities[possible] / probabilities.sum() * observed.sum()
    return stats.chisquare(observed[possible], expected).pvalue


@contextmanager
def refused(builtin, *mentions):
    """Expects a FastembedError that is also `builtin`, and whose message has all the mentions."""
    with pytest.raises(fe.FastembedError) as caught:
        yield
    assert isinstance(caught.value, builtin)
    for mention in mentions:
        assert str(mention) in str(caught.value)


def python(*arguments, **options):
    """Starts a fresh interpreter that imports the same fastembed as this one."""
    path = os.pathsep.join([str(Path(fe.__file__).parent.parent), str(ROOT)])
    environment = os.environ | {"PYTHONPATH": path} | options.pop("env", {})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.Popen(command, env=environment, text=True, **(pipes | options))


def run_python(*arguments, input="", **options):
    """The exit status, output and errors of a fresh interpreter."""
    with python(*arguments, **options) as process:
        output, errors = process.communicate(input, timeout=300)
    return process.returncode, output, errors


def small_word2vec(**options):
    return fe.Word2Vec(**({"vector_size": 20, "sample": 0, "min_count": 1, "threads": 1} | options))


def assert_groups_are_recovered(vectors, topn=9):
    neighbours = vectors.most_similar_batch(vectors.vocabulary, topn=topn).keys
    for word, nearest in zip(vectors, neighbours, strict=True):
        assert {group_of(other) for other in nearest} == {group_of(word)}
