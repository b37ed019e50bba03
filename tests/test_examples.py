"""The examples at a small size, and the docstrings' examples."""

import pytest

from examples import classify, node_embeddings, recommend
from tests.docstrings import assert_docstrings_hold, documented_modules
from tests.helpers import group_of, planted_documents


def test_recommendations_beat_best_sellers_and_keep_up_with_counting():
    rates = recommend.hit_rates(recommend.generated_baskets(3000, n_aisles=20, aisle_size=15))
    assert rates["word2vec"] > max(0.4, 2 * rates["best sellers"], 0.9 * rates["counting"])


def test_node_embeddings_find_hidden_edges():
    assert node_embeddings.edge_score(node_embeddings.generated_edges(500, 25)) > 0.85


def test_the_classifier_learns_planted_labels(write):
    rows = [f"{group_of(words[0])},{' '.join(words)}\n" for words in planted_documents()]
    rows[::20] = ["odd" + row[row.index(",") :] for row in rows[::20]]
    classifier, test = classify.train_and_test(write("".join(["label,text\n", *rows]), "t.csv"))
    assert classifier.score(test, "label") > 0.9
    assert next(classify.worst_mistakes(classifier, test)).startswith("odd was taken for")


@pytest.mark.parametrize("path", documented_modules(), ids=lambda path: path.stem)
def test_docstrings(path):
    assert_docstrings_hold(path)
