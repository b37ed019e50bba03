import numpy as np
import pytest

from fastembed.neural import Tree, TreeClassifier, read_trees
from tests.helpers import refused

TWO_TREES = "(1 (2 Not) (3 8\N{NO-BREAK SPACE}1/2))\n\n(pos\n  (_ é)\n  (-1 b))\n"


@pytest.mark.parametrize(
    "saved",
    [TWO_TREES, "\ufeff" + TWO_TREES.replace("\n", "\r\n"), TWO_TREES.replace("\n", "\r").strip()],
)
def test_a_file_is_read(write, saved):
    first, second = read_trees(write(saved))
    assert (first.words, first.labels) == (("Not", "8\N{NO-BREAK SPACE}1/2"), (2, 3, 1))
    assert (second.words, second.labels) == (("é", "b"), (None, -1, "pos"))
    assert first.relabel({1: "no", 3: "yes"}).labels == (None, "yes", "no")


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("(1 (2 a) (3 b)", "never closed"),
        ("(1 a))", "outside"),
        ("word", "outside"),
        ("(1 (2 a))", "(label tree tree)"),
        ("(1 (2 a) (2 b) (2 c))", "(label tree tree)"),
        ("(1 a b)", "(1 a b)"),
        ("((1 a) (2 b))", "(label word)"),
        ("()", "(label word)"),
    ],
)
def test_a_malformed_tree_is_refused(write, text, mention):
    with refused(ValueError, "line 2", mention):
        read_trees(write(f"(0 fine)\n{text}\n"))
    with refused(ValueError, "tree 1", mention):
        TreeClassifier().fit(["(0 fine)", text])


def formulas(count, seed):
    """The same words give another value under other brackets."""
    generator = np.random.default_rng(seed)

    def formula(depth):
        if depth == 0 or generator.random() < 0.2:
            value = int(generator.integers(2))
            return value, f"({value} {['False', 'True'][value]})"
        (left, first), (right, second) = formula(depth - 1), formula(depth - 1)
        value = 1 - left * right
        return value, f"({value} {first} {second})"

    return [Tree.parse(formula(4)[1]) for _ in range(count)]


def small(**options):
    sizes = {"vector_size": 8, "hidden_size": 8, "epochs": 6, "learning_rate": 0.02}
    return TreeClassifier(**(sizes | {"dropout": 0, "word_dropout": 0, "threads": 1} | options))


def test_the_tree_decides_the_label():
    model, new = small(tokenizer="words").fit(formulas(200, 0)), formulas(100, 1)
    assert model.score(new) == 1
    assert [nodes.tolist() for nodes in model.predict_nodes(new)] == [list(t.labels) for t in new]
    left, right = "(_ (_ (_ true) (_ true)) (_ false))", "(_ (_ true) (_ (_ true) (_ false)))"
    assert model.predict([left, right]).tolist() == [1, 0]


def test_inner_nodes_teach_what_no_root_does():
    trees = ["(_ (1 good) (0 bad))"] * 50
    assert small().fit(trees).predict(["(_ good)", "(_ bad)", "(_ new)"])[:2].tolist() == [1, 0]


def test_a_deep_tree_meets_no_recursion_limit():
    deep = "(1 (0 a) " * 3000 + "(1 b)" + ")" * 3000
    model = small(epochs=1).fit([deep])
    assert np.isfinite(model.transform([deep])).all()


def test_every_tree_teaches_and_every_leaf_is_lower_cased():
    model = small(tokenizer="words", epochs=1).fit(["(_ (1 Well-Made) (0 Bad))"] * 50)
    assert (sorted(model.vocabulary_), model.history_[0].tokens) == (["bad", "well-made"], 100)
