"""Recommendations beside counting and implicit's ALS: hit rate and NDCG at 10, and speed.

python -m bench.recommend quality DATA [--only aisles news-runs] [--table FILE BASKET ITEM]
python -m bench.recommend speed

DATA has news, sotu and imdb (.tsv.xz). Word2vec has the same options on all baskets. "Tuned
counting" and ALS take the options that do best on 2,000 further baskets of each kind.
"""

import argparse
import warnings
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy import sparse

import fastembed as fe
from examples.recommend import als, best_sellers, counting, generated_baskets, hidden_ranks

from .harness import describe_machine, log, print_table, timed

N_TESTS, TOPN, MOST_BASKETS = 2000, 10, 60_000


def documents_of(corpus, n_words=None):
    """As arrays of ids, with only the commonest words."""
    documents = np.split(corpus.tokens, corpus.offsets[1:-1])
    return [words[words < n_words] for words in documents] if n_words else documents


def runs(documents, length):
    return [d[i : i + length] for d in documents for i in range(0, len(d) - length + 1, length)]


def drawn(documents, size):
    generator = np.random.default_rng(0)
    return [generator.permutation(np.unique(words))[:size] for words in documents]


def kinds_of_baskets(data, table):
    news = partial(fe.Corpus, data / "news.tsv.xz", column="text")
    addresses = partial(
        fe.Corpus, data / "sotu.tsv.xz", column="text", tokenizer="words", stop_words="english"
    )
    reviews = partial(
        fe.Corpus, data / "imdb.tsv.xz", column="text", tokenizer="words", stop_words="english"
    )
    kinds = {
        "aisles": generated_baskets,
        "news-openings": lambda: [words[:12] for words in documents_of(news())],
        "news-runs": lambda: runs(documents_of(news(), 3000)[::3], 8),
        "news-drawn": lambda: drawn(documents_of(news(), 3000), 15),
        "sotu-runs": lambda: runs(documents_of(addresses(), 4000), 20),
        "imdb-openings": lambda: [words[:10] for words in documents_of(reviews(), 8000)[::3]],
    }
    if table:
        sales = partial(fe.Corpus.from_baskets, table[0], basket=table[1], item=table[2])
        kinds["table"] = lambda: documents_of(sales(), 5000)
    return kinds


def split(baskets):
    """For training, tuning and testing. A basket's first item is the one to hide."""
    generator = np.random.default_rng(0)
    sets = [generator.permutation(np.unique(basket)).tolist() for basket in baskets]
    sets = [sets[n] for n in generator.permutation(len(sets)) if len(sets[n]) > 1][:MOST_BASKETS]
    return fe.Corpus(sets[2 * N_TESTS :]), sets[N_TESTS : 2 * N_TESTS], sets[:N_TESTS]


def countings(bought):
    """The usual ways to weigh pairs and to combine a basket's items, by name."""
    together = (bought.T @ bought).astype(np.float32).tocsr()
    counts = together.diagonal()
    together.setdiag(0)
    together.eliminate_zeros()

    def summed(weights, each=0, once=0):
        return lambda baskets: (baskets @ weights).toarray() + once + each * baskets.sum(1).A

    for own, other in product((0, 0.5, 0.75, 1), (0, 0.25, 0.5)):  # with cosine at 0.5 and 0.5
        weights = sparse.diags(counts**-own) @ together @ sparse.diags(counts**-other)
        yield f"pairs / counts to the powers {own}, {other}", summed(weights)
    pairs = np.ravel(together.sum(axis=1)).clip(min=1)
    given, usual = sparse.diags(1 / pairs) @ together, pairs / pairs.sum()
    for share in (0.7, 1):
        yield (
            f"sum of gains over {share} of the prior",
            summed(given, -share * usual, share * usual),
        )
    for trust in (0.03, 0.1, 0.3, 1):
        lifts = (given @ sparse.diags(trust / usual)).log1p()
        yield f"naive Bayes, smoothed by {trust}", summed(lifts, once=np.log(usual))


def tuned_counting(bought, judge):
    name, score = max(countings(bought), key=lambda named: judge(named[1]))
    log(f"counting: {name}")
    return score


def tuned_als(bought, judge):
    """The weights are chosen with few factors, and then more factors are tried."""
    tried = {
        (64, *weights): als(bought, 64, *weights) for weights in product((10, 50, 200), (4, 20))
    }
    rates = {options: judge(score) for options, score in tried.items()}
    _, *weights = max(rates, key=rates.get)
    for options in ((128, *weights), (256, *weights)):
        tried[options] = als(bought, *options)
        rates[options] = judge(tried[options])
    log(f"ALS: factors, regularization and alpha {max(rates, key=rates.get)}")
    return tried[max(rates, key=rates.get)]


def compare(baskets):
    """The hit rate and NDCG of each contender."""
    training, tuning, tests = split(baskets)
    bought, items = training.to_sparse(), training.vocabulary
    ask = partial(fe.Word2Vec.evaluate_baskets, baskets=tests, hidden=[b[0] for b in tests])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fe.FastembedWarning)  # that the defaults suit text
        default = fe.Word2Vec(threads=1).fit(training)
    ours = {
        "default options, dot": ask(default, method="dot"),
        "default options, probability": ask(default),
        "for_baskets, companions=0": ask(
            fe.Word2Vec.for_baskets(threads=1, companions=0).fit(training)
        ),
        "for_baskets": ask(fe.Word2Vec.for_baskets(threads=1).fit(training)),
    }
    results = {name: (score.hit_rate, score.ndcg) for name, score in ours.items()}

    def judge(score):
        return np.mean(hidden_ranks(score, tuning, items) <= TOPN)

    others = {
        "best sellers": best_sellers(bought),
        "counting": counting(bought),
        "tuned counting": tuned_counting(bought, judge),
        "tuned ALS": tuned_als(bought, judge),
    }
    for name, score in others.items():
        ranks = hidden_ranks(score, tests, items)
        results[name] = np.mean(ranks <= TOPN), np.mean((ranks <= TOPN) / np.log2(1 + ranks))
    return results


def quality(arguments):
    kinds = kinds_of_baskets(arguments.data, arguments.table)
    results = {name: compare(kinds[name]()) for name in arguments.only or kinds}
    contenders = next(iter(results.values()))
    cells = [["{:.3f} / {:.3f}".format(*r[name]) for r in results.values()] for name in contenders]
    print_table(
        ["hit rate / NDCG", *results], [[n, *c] for n, c in zip(contenders, cells, strict=True)]
    )


def speed(_):
    rows = []
    for n_aisles, n_asked in ((100, 5000), (1500, 1000)):
        baskets = generated_baskets(40_000, n_aisles)
        model = fe.Word2Vec.for_baskets(epochs=1).fit(baskets)
        stock = frozenset(model.vocabulary_[::2])

        def each(model=model, asked=baskets[:100], **options):
            call = lambda: [model.recommend(basket, **options) for basket in asked]  # noqa: E731
            return timed(call, rounds=3)[0] / len(asked)

        seconds = [
            each(),
            each(method="probability"),
            each(method="probability", among=stock),
            timed(model.recommend_batch, baskets[:n_asked], rounds=3)[0] / n_asked,
        ]
        rows.append([f"{len(model.vocabulary_):,}", *(f"{1000 * s:.3f}" for s in seconds)])
    print(describe_machine("all"), "; milliseconds for a basket of 8", sep="")
    print_table(["items", "dot", "probability", "with among", "recommend_batch"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    cases = parser.add_subparsers(required=True)
    rates = cases.add_parser("quality")
    rates.add_argument("data", type=Path)
    rates.add_argument("--only", nargs="+")
    rates.add_argument("--table", nargs=3, metavar=("FILE", "BASKET", "ITEM"))
    rates.set_defaults(run=quality)
    cases.add_parser("speed").set_defaults(run=speed)
    arguments = parser.parse_args()
    arguments.run(arguments)


if __name__ == "__main__":
    main()
