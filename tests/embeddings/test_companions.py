"""The counts of items in one basket, and what they add to recommendations."""

import pickle
from collections import Counter
from itertools import permutations

import numpy as np
import pytest

import fastembed as fe
from examples.recommend import counting, hidden_ranks
from fastembed.embeddings.predictive import companions as module
from fastembed.models.model import fitted_of
from fastembed.storage import read_contents, write_contents
from tests.helpers import refused

BASKETS = [
    basket[: 1 + n % 7]
    for n, basket in enumerate((np.random.default_rng(0).zipf(1.4, (300, 7)) % 50).tolist())
]


def small(**options):
    return fe.Word2Vec.for_baskets(**{"vector_size": 8, "epochs": 1, "threads": 1} | options)


def counted(model):
    items, companions = model.vocabulary_, fitted_of(model).learned.companions
    entries = companions.matrix(len(items)).todok().items()
    pairs = {(items[row], items[column]): count for (row, column), count in entries}
    return pairs, dict(zip(items, companions.totals.tolist(), strict=True))


def plainly_counted(baskets, items):
    pairs = Counter(p for basket in baskets for p in permutations(set(basket) & set(items), 2))
    return pairs, {item: sum(n for (own, _), n in pairs.items() if own == item) for item in items}


@pytest.mark.parametrize("run", [2**20, 10])
def test_pairs_are_counted_once_a_basket(run, monkeypatch):
    monkeypatch.setattr(module, "_RUN_PAIRS", run)
    model = small(min_count=4).fit(BASKETS)
    assert counted(model) == plainly_counted(BASKETS, model.vocabulary_)


def test_only_the_commonest_are_kept():
    model = small(companions=3).fit(BASKETS)
    (kept, totals), (pairs, all_totals) = (
        counted(model),
        plainly_counted(BASKETS, model.vocabulary_),
    )
    assert totals == all_totals
    assert kept.items() <= pairs.items()
    for item in model.vocabulary_:
        own, everything = (sorted(n for (a, _), n in d.items() if a == item) for d in (kept, pairs))
        assert own == everything[-3:]


def test_more_baskets_add_to_the_counts():
    model = small().fit(BASKETS[:20]).partial_fit(BASKETS[20:])
    assert counted(model) == plainly_counted(BASKETS, model.vocabulary_)
    with refused(ValueError, "only fit can raise companions"):
        small(companions=0).fit(BASKETS).set_params(companions=5).partial_fit(BASKETS)


def test_they_find_the_rare_pairs_that_vectors_blur():
    """Each basket is most of a bundle that is sold only a few times."""
    generator = np.random.default_rng(0)
    bundles = [generator.choice(600, 6, replace=False) for _ in range(400)]
    baskets = [generator.permutation(bundles[n % 400])[:4].tolist() for n in range(1500)]
    training, tests = fe.Corpus(baskets[300:]), baskets[:300]
    with_them, without = (
        small(companions=n, vector_size=32, epochs=10)
        .fit(training)
        .evaluate_baskets(tests, hidden=[b[0] for b in tests])
        .hit_rate
        for n in (1000, 0)
    )
    plain = np.mean(hidden_ranks(counting(training.to_sparse()), tests, training.vocabulary) <= 10)
    assert with_them > max(without, plain - 0.02) > 0.5


def test_probabilities_are_of_the_other_items_and_are_saved(tmp_path):
    model = small().fit(BASKETS)
    chances = model.recommend([1, 2], 100, method="probability")
    assert sum(dict(chances).values()) == pytest.approx(1)
    assert model.recommend(model.vocabulary_, method="probability") == []
    model.save(path := tmp_path / "model")
    for copy in fe.load(path, mmap=True), pickle.loads(pickle.dumps(model)):
        assert copy.recommend([1, 2], 100, method="probability") == chances
    contents = read_contents(path, mmap=False, verify=True)
    contents.tensors["companions.counts"] = -contents.tensors["companions.counts"]
    write_contents(path, contents)
    with refused(ValueError, "companions are not counts"):
        fe.load(path)
