"""Recommends items from baskets of integer ids, and reports the hit rate at 10.

python examples/recommend.py [BASKETS]

BASKETS has a basket on each line, its ids set apart by spaces. Without it, baskets are generated.
"""

import sys
from pathlib import Path

import numpy as np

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
    baskets = [generator.permutation(list(set(basket))).tolist() for basket in baskets]
    training = [basket for number, basket in enumerate(baskets) if number % 10]
    model = fe.Word2Vec(
        window=None,  # order means nothing in a basket
        shuffle=True,
        ns_exponent=0,  # so that popular items keep their edge
        sample=0,
        min_count=1,
        vector_size=64,
    ).fit(training)

    hits = {"word2vec": [], "best sellers": []}
    for hidden, *rest in (basket for basket in baskets[::10] if len(basket) > 1):
        is_known = any(item in model.vocabulary_ for item in rest)
        hits["word2vec"].append(is_known and hidden in dict(model.recommend(rest, topn=10)))
        best_sellers = [item for item in model.vocabulary_[: 10 + len(rest)] if item not in rest]
        hits["best sellers"].append(hidden in best_sellers[:10])
    return {name: np.mean(found) for name, found in hits.items()}


if __name__ == "__main__":
    if len(sys.argv) > 1:
        lines = Path(sys.argv[1]).read_text(encoding="utf-8-sig").splitlines()
        baskets = [list(map(int, line.split())) for line in lines]
    else:
        baskets = generated_baskets()
    for name, rate in hit_rates(baskets).items():
        print(f"{name}: hit rate at 10 is {rate:.3f}")
