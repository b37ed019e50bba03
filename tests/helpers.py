"""Generated corpora, and checks that several test modules share."""

import gc
import itertools
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import fastembed as fe

ROOT = Path(__file__).parent.parent


def needs_posix(what):
    """Skips a test on Windows, which lacks what the test itself uses, such as "fork"."""
    return pytest.mark.skipif(sys.platform == "win32", reason=f"Windows has no {what}")


needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /proc")


def planted_documents(n_groups=6, group_size=10, n_documents=600, length=20, seed=0):
    """Each document draws from one group of words. Word "g2w7" belongs to group 2."""
    generator = np.random.default_rng(seed)
    return [
        [f"g{document % n_groups}w{word}" for word in generator.integers(group_size, size=length)]
        for document in range(n_documents)
    ]


def group_of(word):
    return word.split("w")[0]


def supply_labels_and_times(set_attribute):
    """So that the models which need those can be fitted on texts alone, as all others are."""
    labelled, dynamic = fe.LabeledLDA._prepare, fe.DynamicLDA._prepare
    topics_for, classifying = fe.DynamicLDA._topics_for, fe.TextClassifier._prepare

    def with_classes(model, documents, y=None, *more, **named):
        y = ["".join(words[-1:])[:2] or "none" for words in documents.corpus] if y is None else y
        return classifying(model, documents, y, *more, **named)

    def with_labels(model, documents, labels=None):
        return labelled(model, documents, [str(words[:1])[:4] for words in documents.corpus])

    def with_times(model, documents, times=None):
        return dynamic(model, documents, np.arange(len(documents)) % 2)

    def at_one_time(model, learned, corpus, times):
        return topics_for(model, learned, corpus, [1] * len(corpus))

    set_attribute(fe.TextClassifier, "_prepare", with_classes)
    set_attribute(fe.LabeledLDA, "_prepare", with_labels)
    set_attribute(fe.DynamicLDA, "_prepare", with_times)
    set_attribute(fe.DynamicLDA, "_topics_for", at_one_time)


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


@contextmanager
def no_thread_left():
    """Expects every thread that the block started to end, also those unknown to `threading`."""
    before = set(sys._current_frames())
    yield
    deadline = time.monotonic() + 10  # a thread outlives its last statement by a moment
    while set(sys._current_frames()) - before:
        assert time.monotonic() < deadline, "a thread was left behind"
        time.sleep(0.001)


@contextmanager
def python(*arguments, **options):
    """A fresh interpreter that imports the same fastembed as this one, and dies with the block."""
    path = os.pathsep.join([str(Path(fe.__file__).parent.parent), str(ROOT)])
    environment = os.environ | {"PYTHONPATH": path} | options.pop("env", {})
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, text=True, **(pipes | options)) as process:
        try:
            yield process
        finally:
            process.kill()


def run_python(*arguments, input="", **options):
    """The exit status, output and errors of a fresh interpreter."""
    with python(*arguments, **options) as process:
        output, errors = process.communicate(input, timeout=300)
    return process.returncode, output, errors


@contextmanager
def ctrl_c_at(moment):
    """Python looks for signals as a function starts and as a C call ends. This counts both."""
    moments = itertools.count()

    def profile(_frame, event, _argument):
        if event in ("call", "c_return") and next(moments) == moment:
            raise KeyboardInterrupt

    gc.disable()  # a stranger's finalizer would swallow the interrupt
    sys.setprofile(profile)
    try:
        yield
    finally:
        sys.setprofile(None)
        gc.enable()


def assert_ctrl_c_stops(setup, training, sign):
    """Interrupts the code `training` once its progress bar shows `sign`."""
    program = f"""
import signal
from tests.helpers import no_thread_left
signal.signal(signal.SIGINT, signal.default_int_handler)
{setup}
with no_thread_left():
    try:
        {training}
    except KeyboardInterrupt:
        print("interrupted", hasattr(model, "history_"))
"""
    with python("-c", program) as process:
        while sign not in (line := process.stderr.readline()):
            assert line
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, output) == (0, "interrupted False\n"), errors


def small_word2vec(**options):
    return fe.Word2Vec(**({"vector_size": 20, "sample": 0, "min_count": 1, "threads": 1} | options))


def assert_groups_are_recovered(vectors, topn=9):
    neighbours = vectors.most_similar_batch(vectors.vocabulary, topn=topn).keys
    for word, nearest in zip(vectors, neighbours, strict=True):
        assert {group_of(other) for other in nearest} == {group_of(word)}
