"""Races variational LDA and LSI against scikit-learn and gensim.

python -m bench.variational CORPUS [--column NAME]
"""

from functools import partial

import numpy as np
from scipy import sparse

import fastembed as fe
from fastembed.corpus.corpus import encoded_of
from fastembed.models.model import fitted_of

from .harness import corpus_parser, describe_machine, isolated, print_runs, timed, turns
from .lda_contenders import ETA, alpha_for, fixed_priors, fixed_topics


def run_fastembed(counts, n_topics, passes, threads):
    import scipy.special  # noqa: F401 (as the peers' imports are outside their times)

    model = fe.VariationalLDA(**fixed_priors(n_topics), iterations=passes, threads=threads)
    seconds, _ = timed(model.set_params(progress=False).fit, counts)
    return seconds, fitted_of(model).learned.topics.word_counts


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


CONTENDERS = {
    "fastembed": run_fastembed,
    "sklearn-batch": partial(run_sklearn, method="batch"),
    "sklearn-online": partial(run_sklearn, method="online"),
    "gensim": run_gensim,
}


def shuffled_counts(corpus):
    """Online learners need the documents in a random order."""
    return corpus.to_sparse()[np.random.default_rng(0).permutation(len(corpus))]


def race_lda(counts, rounds, n_topics, passes, threads):
    """One routine scores everyone's perplexity, on a held-out twentieth."""
    n_held_out = counts.shape[0] // 20
    training, held_out = counts[n_held_out:], encoded_of(fe.Corpus(counts[:n_held_out]))
    for _, name in turns(rounds):
        seconds, word_counts = isolated(CONTENDERS[name], training, n_topics, passes, threads)
        topics = fixed_topics(sparse.csr_matrix(word_counts, dtype=np.float32).maximum(0))
        perplexity = float(np.exp(-topics.held_out_log_likelihood(held_out, threads)))
        yield {"name": name, "passes": passes, "seconds": seconds, "perplexity": perplexity}


def run_lsi(counts, n_topics, threads):
    import scipy.sparse.linalg  # noqa: F401 (as gensim's imports are outside its time)

    seconds, model = timed(fe.LSI(n_topics=n_topics, threads=threads, progress=False).fit, counts)
    return seconds, model.topic_word_


def run_gensim_lsi(weights, n_topics, power_iters):
    """From a matrix, which is quicker than from bags of words."""
    from gensim.models import LsiModel

    _, words = gensim_input(weights[:0])
    seconds, model = timed(LsiModel, weights.T.tocsc(), n_topics, words, power_iters=power_iters)
    return seconds, model.get_topics()


def race_lsi(counts, n_topics, threads):
    """gensim gets the same tf-idf weights ready made. More iterations make it more exact."""
    from sklearn.feature_extraction.text import TfidfTransformer

    weights = TfidfTransformer().fit_transform(counts)
    calls = {"fastembed": (run_lsi, counts, n_topics, threads)}
    calls |= {f"gensim, power_iters={n}": (run_gensim_lsi, weights, n_topics, n) for n in (2, 4)}
    for name, call in calls.items():
        seconds, axes = isolated(*call)
        explained = float(np.square(weights @ axes.T).sum() / weights.power(2).sum())
        yield {"name": name, "seconds": seconds, "explained": explained}


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--models", nargs="+", default=["lda", "lsi"], choices=["lda", "lsi"])
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--passes", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    counts = shuffled_counts(fe.Corpus(arguments.corpus, column=arguments.column))
    print(describe_machine(arguments.threads))
    if "lda" in arguments.models:
        once = dict.fromkeys(CONTENDERS, 1)
        for passes in arguments.passes:
            print_runs(race_lda(counts, once, arguments.topics, passes, arguments.threads))
    if "lsi" in arguments.models:
        print_runs(race_lsi(counts, arguments.topics, arguments.threads))


if __name__ == "__main__":
    main()
