"""Timings of single kernels on generated data, for every instruction set.

python -m pytest bench/kernels.py
"""

import numpy as np
import pytest

import fastembed as fe


@pytest.fixture(params=fe.cpu_info().available)
def isa(request, monkeypatch):
    monkeypatch.setenv("FASTEMBED_ISA", request.param)


@pytest.fixture(scope="module")
def sequences():
    weights = 1 / np.arange(1, 20_001)
    return fe.AliasTable(weights).sample(500_000).reshape(-1, 250)


@pytest.mark.parametrize("architecture", ["skipgram", "cbow"])
@pytest.mark.parametrize(
    ("size", "window", "negative"), [(100, 5, 5), (300, 5, 5), (37, 2, 2), (128, 10, 15)]
)
def test_word2vec_epoch(benchmark, isa, sequences, architecture, size, window, negative):
    model = fe.Word2Vec(
        architecture=architecture, vector_size=size, window=window, negative=negative, epochs=1
    )
    benchmark.pedantic(model.set_params(threads=1).fit, [fe.Corpus(sequences)], rounds=3)


def test_encoding(benchmark, sequences):
    texts = [" ".join(f"w{token}" for token in row) for row in sequences.tolist()]
    benchmark(fe.Corpus, texts, threads=1)


def test_alias_draws(benchmark):
    benchmark(fe.AliasTable(np.arange(1, 100_001) ** -0.75).sample, 1_000_000)


def test_neighbours(benchmark, isa):
    vectors = fe.Vectors(range(50_000), np.random.default_rng(0).normal(size=(50_000, 100)))
    benchmark(vectors.most_similar_batch, range(500))


@pytest.mark.parametrize(
    ("sampler", "n_topics"), [("dense", 20), ("dense", 100), ("sparse", 100), ("sparse", 1000)]
)
def test_lda_ten_sweeps(benchmark, isa, sequences, sampler, n_topics):
    model = fe.LDA(n_topics=n_topics, sampler=sampler, iterations=10, threads=1)
    benchmark.pedantic(model.fit, [fe.Corpus(sequences)], rounds=3)
