"""Recommends items from baskets of integer ids, and reports the hit rate at 10 beside others'.

python examples/recommend.py [BASKETS]

BASKETS has a basket on each line, its ids set apart by spaces. Without it, baskets are generated.
ALS takes part if the package implicit is installed.
"""

import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from scipy import sparse

import fastembed as fe


def generated_baskets(n_baskets=20_000, n_aisles=100, aisle_size=30):
    """Shoppers visit two aisles, where some items sell much better than others."""
    generator = np.random.default_rng(0)
    aisles = generator.integers(n_aisles, size=(n_baskets, 2)).repeat(4, axis=1)
    items = fe.AliasTable(1 / np.arange(1, aisle_size + 1)).sample(aisles.size)
    return (aisles * aisle_size + items.reshape(aisles.shape)).tolist()


def hit_rates(baskets):
    """One item is hidden in each tenth basket, and sought from the rest."""
    generator = np.random.default_rng(0)
    baskets = [generator.permutation(sorted(set(basket))).tolist() for basket in baskets]
    training = fe.Corpus([basket for number, basket in enumerate(baskets) if number % 10])
    tests = [basket for basket in baskets[::10] if len(basket) > 1]

    model = fe.Word2Vec.for_baskets().fit(training)
    score = model.evaluate_baskets(tests, topn=10, hidden=[basket[0] for basket in tests])

    rates = {"word2vec": score.hit_rate}
    others = {"counting": counting, "ALS": als, "best sellers": best_sellers}
    for name, learn in others.items():
        if name != "ALS" or find_spec("implicit"):
            ranks = hidden_ranks(learn(training.to_sparse()), tests, training.vocabulary)
            rates[name] = np.mean(ranks <= 10)
    return rates


# Each of the others learns from a matrix of baskets by items, and gives a function that scores all
# items for the rows of another such matrix.


def counting(bought):
    """The sum, over a basket's items, of the share of their baskets that hold the other item."""
    together = bought.T @ bought
    shares = sparse.diags(1 / together.diagonal()) @ together
    return lambda baskets: (baskets @ shares).toarray()


def als(bought, factors=128, regularization=30, alpha=10):
    from implicit.cpu.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):  # as implicit asks
        model = AlternatingLeastSquares(factors, regularization, alpha, random_state=0)
        model.fit(bought.astype(np.float32), show_progress=False)

    def scores(baskets):
        with threadpool_limits(1, "blas"):
            shoppers = model.recalculate_user(np.arange(baskets.shape[0]), baskets)
        return shoppers @ model.item_factors.T

    return scores


def best_sellers(bought):
    return lambda baskets: np.ones((baskets.shape[0], 1)) * np.ravel(bought.sum(axis=0))


def hidden_ranks(score, tests, items):
    """The rank of each basket's first item, given the rest. Of equals, the better seller wins."""
    ranks = []
    for start in range(0, len(tests), 200):
        part = tests[start : start + 200]
        rests = np.zeros((len(part), len(items)), np.float32)
        for rest, basket in zip(rests, part, strict=True):
            rest[[items.index(item) for item in basket[1:] if item in items]] = 1
        all_scores = np.where(rests, -np.inf, score(sparse.csr_matrix(rests)))
        for (hidden, *_), scores in zip(part, all_scores, strict=True):
            if hidden in items:
                own = items.index(hidden)
                ties = np.sum(scores[:own] == scores[own])
                ranks.append(1 + np.sum(scores > scores[own]) + ties)
            else:
                ranks.append(np.inf)
    return np.array(ranks)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        lines = Path(sys.argv[1]).read_text(encoding="utf-8-sig").splitlines()
        baskets = [list(map(int, line.split())) for line in lines]
    else:
        baskets = generated_baskets()
    for name, rate in hit_rates(baskets).items():
        print(f"{name}: hit rate at 10 is {rate:.3f}")
