"""Races variational LDA to the peers' held-out perplexity, and LSI at their accuracy or better.

python -m bench.variational CORPUS [--column NAME]
"""

import argparse

import numpy as np

import fastembed as fe
from fastembed.corpus.corpus import encoded_of
from fastembed.models.model import fitted_of
from fastembed.topics.priors import Priors
from fastembed.topics.topics import Topics

from .harness import describe_machine, isolated, log, print_table, timed
from .lda_contenders import ETA, alpha_for

OUR_PASSES = (1, 2, 3, 5, 10, 20)


def run_fastembed(counts, n_topics, passes, threads):
    import scipy.special  # noqa: F401 (as the peers' imports are outside their times)

    priors = {"alpha": alpha_for(n_topics), "eta": ETA, "learn_priors": False}
    model = fe.VariationalLDA(n_topics=n_topics, **priors, iterations=passes, threads=threads)
    return timed(model.fit, counts)[0], fitted_of(model).learned.topics.word_counts


def run_sklearn(counts, n_topics, passes, threads, method):
    from joblib.externals.loky import get_reusable_executor
    from sklearn.base import clone
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(
        n_topics,
        doc_topic_prior=alpha_for(n_topics),
        topic_word_prior=ETA,
        learning_method=method,
        batch_size=2048,  # as gensim's, and faster than the default
        total_samples=counts.shape[0],
        max_iter=passes,
        n_jobs=threads,
        random_state=0,
    )
    clone(model).set_params(max_iter=1).fit(counts[:50])  # its processes start outside the time
    model._perplexity_precomp_distr = lambda *_, **__: 0  # and so is the scoring that ends `fit`
    if method == "batch":
        seconds, _ = timed(model.fit, counts)
    else:
        seconds, _ = timed(lambda: [model.partial_fit(counts) for _ in range(passes)])
    get_reusable_executor(reuse=True).shutdown()  # or they would idle for five minutes
    return seconds, model.components_.T - ETA


def run_gensim(counts, n_topics, passes, threads):
    from gensim.models import LdaMulticore

    bags, words = gensim_input(counts)
    options = {"alpha": alpha_for(n_topics), "eta": ETA, "eval_every": 0, "random_state": 0}
    seconds, model = timed(LdaMulticore, bags, n_topics, words, threads, passes=passes, **options)
    return seconds, model.state.sstats.T


def gensim_input(matrix):
    from gensim.matutils import Sparse2Corpus

    words = {number: str(number) for number in range(matrix.shape[1])}
    return list(Sparse2Corpus(matrix, documents_columns=False)), words


PEERS = {
    "scikit-learn, batch": (run_sklearn, "batch"),
    "scikit-learn, online": (run_sklearn, "online"),
    "gensim": (run_gensim,),
}


def perplexity(word_counts, held_out, threads):
    """Of anyone's topics, by one definition."""
    from scipy import sparse

    counts = sparse.csr_matrix(word_counts, dtype=np.float32).maximum(0)
    topics = Topics(counts, Priors(np.full(counts.shape[1], alpha_for(counts.shape[1])), ETA))
    return np.exp(-topics.held_out_log_likelihood(encoded_of(fe.Corpus(held_out)), threads))


def race_lda(training, held_out, arguments):
    def measure(run, passes, *extra):
        setup = training, arguments.topics, passes, arguments.threads
        seconds, word_counts = isolated(run, *setup, *extra)
        return passes, seconds, perplexity(word_counts, held_out, arguments.threads)

    ours = [measure(run_fastembed, passes) for passes in OUR_PASSES]
    rows = [
        ["fastembed", p, f"{seconds:.2f}", f"{score:.0f}", "", ""] for p, seconds, score in ours
    ]
    for name, (run, *extra) in PEERS.items():
        for passes in arguments.passes:
            _, seconds, score = measure(run, passes, *extra)
            needed = next((time for _, time, own in ours if own <= score), np.inf)
            cells = f"{seconds:.1f}", f"{score:.0f}", f"{needed:.2f}", f"{seconds / needed:.1f}"
            rows.append([name, passes, *cells])
            log(rows[-1])
    print_table(["", "passes", "seconds", "perplexity", "our seconds to that", "ratio"], rows)


def run_lsi(counts, n_topics, threads):
    import scipy.sparse.linalg  # noqa: F401 (as gensim's imports are outside its time)

    seconds, model = timed(fe.LSI(n_topics=n_topics, threads=threads).fit, counts)
    return seconds, model.topic_word_


def run_gensim_lsi(weights, n_topics, streamed, power_iters=2):
    from gensim.models import LsiModel

    bags, words = gensim_input(weights)
    source = bags if streamed else weights.T.tocsc()
    seconds, model = timed(LsiModel, source, n_topics, words, power_iters=power_iters)
    return seconds, model.get_topics()


def race_lsi(counts, arguments):
    """gensim gets the same tf-idf weights ready made."""
    from sklearn.feature_extraction.text import TfidfTransformer

    weights = TfidfTransformer().fit_transform(counts)
    runs = {
        "fastembed": isolated(run_lsi, counts, arguments.topics, arguments.threads),
        "gensim, from bags of words": isolated(run_gensim_lsi, weights, arguments.topics, True),
        "gensim, from a matrix": isolated(run_gensim_lsi, weights, arguments.topics, False),
    }
    for n in (4, 8):  # which bring it nearer to the exact answer
        runs[f"the same, power_iters={n}"] = isolated(
            run_gensim_lsi, weights, arguments.topics, False, n
        )
    total, ours = weights.power(2).sum(), runs["fastembed"][0]
    rows = [
        [
            name,
            f"{time:.2f}",
            f"{time / ours:.1f}",
            f"{np.square(weights @ axes.T).sum() / total:.5f}",
        ]
        for name, (time, axes) in runs.items()
    ]
    print_table(["LSI", "seconds", "ratio", "share explained"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--column", help="of a CSV, TSV or JSON Lines file")
    parser.add_argument("--models", nargs="+", default=["lda", "lsi"])
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--passes", type=int, nargs="+", default=[1, 10], help="the peers'")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    counts = fe.Corpus(arguments.corpus, column=arguments.column).to_sparse()
    counts = counts[np.random.default_rng(0).permutation(counts.shape[0])]  # for online learners
    print(describe_machine(arguments.threads))
    if "lda" in arguments.models:
        n_held_out = counts.shape[0] // 20
        race_lda(counts[n_held_out:], counts[:n_held_out], arguments)
    if "lsi" in arguments.models:
        race_lsi(counts, arguments)


if __name__ == "__main__":
    main()
