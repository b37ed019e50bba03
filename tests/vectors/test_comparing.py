"""3CosMul, the odd one out, alignment and pictures."""

import sys

import numpy as np
import pytest
from matplotlib.figure import Figure

import fastembed as fe
from tests.helpers import refused, small_word2vec

KEYS = [f"w{n}" for n in range(300)]
VECTORS = fe.Vectors(KEYS, np.random.default_rng(0).normal(size=(300, 12)))


@pytest.mark.filterwarnings("ignore:Call to deprecated")  # within gensim
def test_3cosmul_agrees_with_gensim(write):
    theirs, questions = VECTORS.to_gensim(), []
    for a, b, c in np.reshape(KEYS[:30], (10, 3)).tolist():
        expected = dict(theirs.most_similar_cosmul([b, c], [a]))
        found = dict(VECTORS.analogy(a, b, c, method="3cosmul"))
        assert list(found) == list(expected)
        assert found == pytest.approx(expected, rel=1e-4)
        questions.append(f"{a} {b} {c} {next(iter(found))}\n")
    path = write("".join([": all\n", *questions]))
    assert VECTORS.evaluate_analogies(path, method="3cosmul").accuracy == 1
    assert VECTORS.evaluate_analogies(path).accuracy < 1
    with refused(ValueError, "method"):
        VECTORS.analogy("w0", "w1", "w2", method="mul")


def test_doesnt_match_agrees_with_gensim():
    theirs = VECTORS.to_gensim()
    for keys in np.reshape(KEYS, (-1, 5)).tolist():
        assert VECTORS.doesnt_match(keys) == theirs.doesnt_match(keys)
    with refused(KeyError, "'unknown'"):
        VECTORS.doesnt_match(["w0", "w1", "unknown"])
    with refused(ValueError, "three"):
        VECTORS.doesnt_match("w0 w1 w2")


def test_alignment_undoes_a_rotation_and_finds_what_moved():
    rotation, _ = np.linalg.qr(np.random.default_rng(1).normal(size=(12, 12)))
    turned = VECTORS.matrix @ rotation * 3
    turned[[17, 40]] = -turned[17], turned[41]
    other = fe.Vectors([*KEYS[:9:-1], "new"], np.vstack([turned[:9:-1], np.ones(12)]))

    alignment = VECTORS.align(other)

    assert [key for key, _ in alignment.moved(2)] == ["w17", "w40"]
    assert alignment.moved(1)[0][1] == pytest.approx(2, abs=0.01)
    assert alignment.keys == KEYS[10:]
    assert alignment.vectors.similarity("w0", "w1") == pytest.approx(
        VECTORS.similarity("w0", "w1"), abs=1e-5
    )
    exact = VECTORS.align(other, anchors=KEYS[100:])
    np.testing.assert_allclose(exact.rotation, rotation, atol=1e-5)
    with refused(ValueError, "dimensions"):
        VECTORS.align(fe.Vectors(["w0"], [[1]]))
    with refused(ValueError, "both"):
        VECTORS.align(fe.Vectors([1], np.ones((1, 12))))


def test_alignment_turns_subwords_too():
    first, second = (
        small_word2vec(subwords=(3, 4), seed=seed).fit(["teapot kettle saucer"]).vectors_
        for seed in (0, 1)
    )
    alignment = first.align(second)
    expected = first["teapots"] @ alignment.rotation
    np.testing.assert_allclose(alignment.vectors["teapots"], expected, atol=1e-6)


def test_the_map_keeps_distances_and_labels_stay_text(tmp_path):
    keys = ["$\\frac$", "_b", "c"]
    vectors, figure = fe.Vectors(keys, VECTORS.matrix[:3]), Figure()
    ax = vectors.plot(keys, figure.subplots())
    figure.savefig(tmp_path / "map.png")
    points, units = ax.collections[0].get_offsets(), vectors.unit_matrix()
    assert [label.get_text() for label in ax.texts] == keys
    distances = [np.linalg.norm(p[1:] - p[0], axis=1) for p in (points, units)]
    np.testing.assert_allclose(*distances, atol=1e-5)
    assert len(vectors.plot("c", Figure().subplots()).texts) == 1


def test_the_loss_curve(monkeypatch):
    model = small_word2vec().fit(["a b c"])
    line = model.plot_loss(Figure().subplots()).lines[0]
    assert list(line.get_ydata()) == [epoch.loss for epoch in model.history_]
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with refused(ImportError, "matplotlib"):
        model.plot_loss()
