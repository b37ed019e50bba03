"""A loaded model answers from many threads, and in forked workers that share its memory."""

import multiprocessing
import re
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import fastembed as fe
from tests.helpers import needs_posix, needs_proc, planted_documents

DOCUMENTS = planted_documents()
forking = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def load(tmp_path):
    """Loads both models afresh, so that nothing they compute on first use is ready."""
    fe.Word2Vec(sample=0).fit(DOCUMENTS).save(tmp_path / "words")
    fe.LDA(n_topics=6, iterations=20).fit(DOCUMENTS).save(tmp_path / "topics")
    return lambda: [fe.load(tmp_path / name, mmap=True) for name in ("words", "topics")]


def answers(word2vec, lda):
    return (
        word2vec.vectors_.most_similar("g1w1"),
        word2vec.vectors_.most_similar_batch(["g0w0", "g2w2"]).rows.tolist(),
        word2vec.transform(DOCUMENTS[:3]).tolist(),
        lda.top_words(2),
        lda.transform(DOCUMENTS[:3]).tolist(),
    )


def in_a_child(function):
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(function()))
    child.start()
    try:
        assert receiver.poll(60), "the child hangs"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


def test_threads_get_the_same_answers(load):
    expected, models = answers(*load()), load()
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(lambda _: answers(*models), range(64))) == [expected] * 64


@forking
@needs_posix("fork")
def test_a_forked_child_queries_and_trains(load):
    models = load()
    assert in_a_child(lambda: answers(*models)) == answers(*models)
    assert in_a_child(lambda: len(fe.Word2Vec(sample=0, threads=2).fit(DOCUMENTS).vectors_)) == 60


@forking
@needs_posix("fork")
def test_a_fork_in_the_middle_of_another_threads_first_query(monkeypatch):
    vectors = fe.Vectors(["a", "b"], [[1, 0], [1, 0]])
    inside, forked = threading.Event(), threading.Event()

    def slow_lengths(matrix):
        if not inside.is_set():
            inside.set()
            forked.wait()
        return np.ones(len(matrix), np.float32)

    monkeypatch.setattr("fastembed.vectors.queries.inverse_lengths", slow_lengths)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(vectors.most_similar, "a")
        inside.wait()
        try:
            assert in_a_child(lambda: vectors.most_similar("a")) == [("b", 1)]
        finally:
            forked.set()


@forking
@needs_posix("fork")
def test_a_fork_in_the_middle_of_an_approximate_search():
    pytest.importorskip("usearch")
    matrix = np.random.default_rng(0).standard_normal((2000, 16))
    indexed, forked = fe.Vectors(range(2000), matrix).approximate(), threading.Event()
    expected = indexed.most_similar(0)

    def search():
        while not forked.is_set():
            indexed.most_similar_batch(matrix)

    with ThreadPoolExecutor(1) as pool:
        pool.submit(search)
        try:
            assert [in_a_child(lambda: indexed.most_similar(0)) for _ in range(8)] == [expected] * 8
        finally:
            forked.set()


@forking
@needs_proc
def test_queries_share_the_mapped_matrix_and_take_bounded_memory(tmp_path):
    matrix = np.random.default_rng(0).random((100_000, 200), np.float32)
    fe.Vectors(range(len(matrix)), matrix).save(tmp_path / "large")
    vectors = fe.load(tmp_path / "large", mmap=True)
    vectors.most_similar(0)

    def query():
        tracemalloc.start()
        vectors.most_similar_batch(range(1000))
        mapping = Path("/proc/self/smaps").read_text().split(str(tmp_path / "large"))[1]
        kilobytes = re.findall(r"Shared_\w+:\s+(\d+)", mapping)[:2]
        return tracemalloc.get_traced_memory()[1], 1024 * sum(map(int, kilobytes))

    allocated, shared = in_a_child(query)
    assert allocated < matrix.nbytes / 4
    assert shared >= matrix.nbytes
