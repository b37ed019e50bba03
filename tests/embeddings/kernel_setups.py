"""Random models for the word2vec kernel, and how a run of one is held to the twin's."""

from dataclasses import replace

import numpy as np
import pytest

import fastembed as fe
from fastembed._native.word2vec import Matrix, Windows, Word2VecKernel, WordLists, combine
from fastembed.basics.arrays import offsets_of, padded_matrix, padded_width
from fastembed.corpus.sampling import word_uses
from fastembed.embeddings.predictive.tree import Tree
from tests.twins import word2vec as twin

STREAM = 2**63 + 12345


def random_setup(
    combination,
    size=5,
    window=3,
    negative=5,
    words=9,
    lengths=(40, 0, 1, 2, 37),
    loss="negative",
    parts=(),
    **changes,
):
    """So few words that they repeat within windows and among negatives. One word has no row."""
    generator = np.random.default_rng(size)
    is_concat, stride = combination == "concat", padded_width(size)

    def matrix(n_rows, n_places=1, biases=0):
        values = np.zeros((n_rows, n_places, stride))
        values[..., :size] = generator.normal(
            0, (size * n_places) ** -0.25, (n_rows, n_places, size)
        )
        rows = padded_matrix(n_rows, n_places * stride + 16 * biases)
        rows[:] = 0
        rows[:, : n_places * stride] = values.reshape(n_rows, -1)
        rows[:, n_places * stride :][:, :1] = generator.normal(size=(n_rows, int(biases)))
        return rows

    n_places = 2 * window + ("documents" in parts) if is_concat else 1
    setup = twin.Setup(
        combination=combination,
        loss=loss,
        vector_size=size,
        tokens=generator.integers(words + 1, size=sum(lengths), dtype=np.int32),
        offsets=np.cumsum([0, *lengths]),
        uses=word_uses(generator.permutation(words + 1) - 1, generator.uniform(0.6, 1, words)),
        window=window,
        fixed=combination in ("concat", "weighted") or window == 0,
        noise=fe.AliasTable(generator.uniform(1, 3, words))._columns,
        negative=negative,
        matrices={
            "inputs": matrix(words + is_concat),
            "outputs": matrix(words - (loss == "hierarchical"), n_places, loss == "softmax"),
        },
    )
    if loss == "hierarchical":  # counts that double give paths of up to three blocks
        setup.paths = Tree.of(2 ** (np.arange(words) % 16)).paths
    if "ngrams" in parts:
        offsets = offsets_of(generator.integers(6, size=words))
        setup.bags = generator.integers(7, size=offsets[-1], dtype=np.int32), offsets
        setup.matrices["ngrams"] = matrix(7)
    if "documents" in parts:
        setup.matrices["documents"] = matrix(len(lengths))
    if "tags" in parts:  # which documents share; the first has none, and one has over a block
        offsets = offsets_of(np.resize([0, 2, 1, 13, 3], len(lengths)))
        setup.tags = generator.integers(len(lengths), size=offsets[-1], dtype=np.int32), offsets
    if combination == "weighted":
        setup.matrices["places"] = matrix(2 * window)
    if "factors" in parts:
        setup.rate_factors = {
            name: generator.uniform(0.2, 3, len(rows)).astype(np.float32)
            for name, rows in setup.matrices.items()
            if name != "places"
        }
    return replace(setup, **changes)


def native(isa, setup, matrices=None, n_hot=0):
    order = setup.order
    windows = Windows(
        **{name: getattr(setup, name) for name in ("tokens", "offsets", "uses", "window", "fixed")},
        order=order,
        ordered_offsets=None if order is None else offsets_of(np.diff(setup.offsets)[order]),
    )
    plain = "combination loss vector_size noise negative sample_share frozen frozen_outputs"
    own = {
        name: Matrix(rows, min(n_hot, len(rows)), rate_factors=setup.rate_factors.get(name))
        for name, rows in setup.matrices.items()
    }
    return Word2VecKernel(
        isa=isa,
        windows=windows,
        turn=setup.turn,
        log_odds=setup.log_odds,
        weight_decay=setup.weight_decay,
        bags=setup.bags and WordLists(*setup.bags),
        paths=setup.paths and WordLists(*setup.paths),
        tags=setup.tags and WordLists(*setup.tags),
        **{name: getattr(setup, name) for name in plain.split()},
        **(matrices or own),
    )


def in_float64(setup):
    return replace(setup, matrices={n: m.astype(np.float64) for n, m in setup.matrices.items()})


def assert_close(setup, matrices):
    for name, expected in matrices.items():
        np.testing.assert_allclose(setup.matrices[name], expected, atol=2e-5)
        assert not setup.matrices[name][expected == 0].any()  # the padding


def assert_matches_twin(isa, setup, rate=0.03, n_hot=0):
    n_tokens = len(setup.tokens)
    schedule = STREAM, rate, -rate / 2 / n_tokens
    expected = in_float64(setup)
    loss, predictions = twin.train(expected, *schedule)
    assert predictions > 0

    result = native(isa, setup, n_hot=n_hot).train(0, n_tokens, *schedule)

    assert result == (pytest.approx(loss, rel=1e-5), predictions)
    assert_close(setup, expected.matrices)


def assert_replicas_match_twin(isa, setup):
    """Three replicas train a run each, twice over."""
    replicas = [
        {
            name: Matrix(
                m,
                0,
                padded_matrix(len(m) + 1, m.shape[1]),
                np.zeros(len(m), np.int32),
                setup.rate_factors.get(name),
            )
            for name, m in setup.matrices.items()
        }
        for _ in range(3)
    ]
    # Hundreds of tiny steps on a large bias would mostly be rounding.
    setup.matrices["outputs"] /= 2
    for _ in range(2):  # the second round shows that the first has freed its slots
        base, twins = in_float64(setup), [in_float64(setup) for _ in replicas]
        for first, replica, expected in zip((0, 128, 256), replicas, twins, strict=True):
            native(isa, setup, replica).train(first, first + 128, STREAM, 0.003, 0)
            twin.train(expected, STREAM, 0.003, 0, range(first, first + 128))
        assert all(np.array_equal(m, base.matrices[name]) for name, m in setup.matrices.items())
        for name, matrix in base.matrices.items():
            combine(isa, [replica[name] for replica in replicas], 0, len(matrix))
            assert_close(setup, {name: twin.combine(matrix, [t.matrices[name] for t in twins])})
