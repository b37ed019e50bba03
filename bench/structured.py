"""CovariateLDA, LabeledLDA and DynamicLDA beside tomotopy's models, for the same sweeps.

python -m bench.structured sotu.tsv.xz news.tsv.xz [--only covariates labels drift]

Our time is the whole `fit`, warm-up included, and tomotopy's is `train` alone. It cannot learn
eta, so it is given the one that we learned. One routine scores the topics of both.
Our Gibbs models average their last sweeps, so their last sweep alone is scored too, in brackets.
"""

import argparse
from dataclasses import dataclass, replace

import numpy as np
import scipy.optimize  # noqa: F401  (`fit` would import it)
import tomotopy
from scipy import sparse, special

import fastembed as fe
from fastembed.corpus.matching import Matched
from fastembed.topics.priors import Priors
from fastembed.topics.topics import Topics

from .harness import describe_machine, print_table, timed
from .lda_contenders import tomotopy_counts, train_tomotopy


@dataclass
class Race:
    sweeps: int
    threads: int

    def ours(self, kind, training, fit_arguments=None, **options):
        model = kind(iterations=self.sweeps, threads=self.threads, progress=False, **options)
        return timed(model.fit, training, **fit_arguments or {})

    def theirs(self, model):
        return train_tomotopy(model, self.sweeps, self.threads)


def read_addresses(path):
    """Every tenth address is held out whole."""
    corpus = fe.Corpus(path, column="text", metadata=["year", "party"], tokenizer="words")
    corpus = corpus.split(200).filter(stop_words="english", min_sources=5, numbers=False)
    corpus = corpus[np.diff(corpus.offsets) > 0]
    corpus = fe.Corpus(corpus, metadata={"decade": (corpus.metadata["year"] - 1790) // 10})
    is_held_out = corpus.metadata["document"] % 10 == 5
    return corpus[~is_held_out], corpus[is_held_out]


def read_news(path):
    corpus = fe.Corpus(path, column="text", metadata=["split", "label"])
    corpus = corpus[np.diff(corpus.offsets) > 0]
    return (corpus[corpus.metadata["split"] == name] for name in ("train", "test"))


def perplexity(peer, test, groups, topics_of):
    """As our models compute it, where each group of documents has its own topics or prior."""
    vocabulary, sums = fe.Vocabulary(list(peer.used_vocabs)), []
    for group in np.unique(groups):
        known = Matched.of_corpus(test[groups == group], vocabulary).known()
        sums += topics_of(group).held_out_sums(known, 1)
    total, n_tokens = np.sum(sums, axis=0)
    return np.exp(-total / n_tokens)


def both_perplexities(model, training, test, *fit_arguments):
    last = replace(model, average_last=1).fit(training, *fit_arguments)
    return f"{model.perplexity(test):,.0f} ({last.perplexity(test):,.0f})"


def row(name, seconds, peer_seconds, ours, *perplexities):
    times = f"{seconds:.1f}", f"{peer_seconds:.1f}", f"{peer_seconds / seconds:.1f}"
    return name, *times, ours, *(f"{value:,.0f}" for value in perplexities)


def covariates(race, name, training, test, column, n_topics):
    seconds, model = race.ours(fe.CovariateLDA, training, n_topics=n_topics, formula=f"C({column})")
    peer = tomotopy.DMRModel(k=n_topics, eta=model.eta_, seed=0)
    for words, value in zip(training, training.metadata[column], strict=True):
        peer.add_doc(words, metadata=str(value))
    peer_seconds, counts = race.theirs(peer), tomotopy_counts(peer, model.eta_)

    def topics_of(value):
        alpha = peer.get_topic_prior(str(value), raw=True)
        return Topics(counts, Priors(np.exp(alpha, dtype=float).clip(1e-6), model.eta_))

    theirs = perplexity(peer, test, test.metadata[column], topics_of)
    plain = race.ours(fe.LDA, training, n_topics=n_topics)[1].perplexity(test)
    return row(name, seconds, peer_seconds, both_perplexities(model, training, test), theirs, plain)


def labelled(race, name, training, test, labels, n_latent):
    """Held-out documents come without labels, and tomotopy gets the better of two priors."""
    seconds, model = race.ours(fe.LabeledLDA, training, {"labels": labels}, n_latent=n_latent)
    peer = tomotopy.LLDAModel(k=model.n_topics, eta=model.eta_, seed=0)
    for words, own in zip(training, labels, strict=True):
        peer.add_doc(words, labels=own)
    peer_seconds = race.theirs(peer)
    order = [model.labels_.index(label) for label in peer.topic_label_dict]
    allowed = np.zeros((len(labels), model.n_topics))
    allowed[:, len(order) :] = 1
    for document, own in zip(allowed, labels, strict=True):
        document[[model.labels_.index(label) for label in own]] = 1
    order += range(len(order), model.n_topics)
    alphas = model.alpha_[order], peer.alpha * allowed.mean(axis=0)[order]
    topics = (Topics(tomotopy_counts(peer, model.eta_), Priors(a, model.eta_)) for a in alphas)
    theirs = min(perplexity(peer, test, np.zeros(len(test)), lambda _, t=t: t) for t in topics)
    plain = race.ours(fe.LDA, training, n_topics=model.n_topics)[1].perplexity(test)
    return row(
        name, seconds, peer_seconds, both_perplexities(model, training, test, labels), theirs, plain
    )


def drift(race, training, test, n_topics):
    """tomotopy's time grows with the slices, so it gets decades."""
    decades = training.metadata["decade"]
    peer = tomotopy.DTModel(k=n_topics, t=int(decades.max()) + 1, seed=0)
    for words, decade in zip(training, decades.tolist(), strict=True):
        peer.add_doc(words, timepoint=decade)
    peer_seconds, plain = race.theirs(peer), race.ours(fe.LDA, training, n_topics=n_topics)[1]

    def topics_of(decade):
        words = np.array([peer.get_topic_word_dist(k, int(decade)) for k in range(n_topics)])
        alpha = special.softmax(peer.alpha[decade].astype(float)) * plain.alpha_.sum()
        return Topics(sparse.csr_matrix(words.T * 1e6), Priors(alpha.clip(1e-6), 1e-6))

    theirs = perplexity(peer, test, test.metadata["decade"], topics_of)
    for column in ("decade", "year"):
        seconds, model = race.ours(fe.DynamicLDA, training, {"times": column}, n_topics=n_topics)
        scores = f"{model.perplexity(test):,.0f}", theirs, plain.perplexity(test)
        yield row(
            f"drift: sotu, ours by {column}, {n_topics} topics", seconds, peer_seconds, *scores
        )


def rows(race, parts, addresses, news):
    replace(race, sweeps=1).ours(fe.CovariateLDA, addresses[0], formula="year")  # for its imports
    if "covariates" in parts:
        yield covariates(race, "covariates: sotu by decade, 30 topics", *addresses, "decade", 30)
        for k in (50, 200):
            yield covariates(race, f"covariates: news by group, {k} topics", *news, "label", k)
    if "labels" in parts:
        groups = news[0].metadata["label"].tolist()
        yield labelled(race, "labels: news by group", *news, [[group] for group in groups], 0)
        for n_latent in (0, 30):
            labels = [[group, group.partition(".")[0]] for group in groups]
            name = f"labels: news by group and hierarchy, {n_latent} latent"
            yield labelled(race, name, *news, labels, n_latent)
        labels = [[str(row["year"]), row["party"]] for row in addresses[0].metadata]
        yield labelled(race, "labels: sotu by year and party, 10 latent", *addresses, labels, 10)
    if "drift" in parts:
        yield from drift(race, *addresses, 30)


def main():
    parts = ["covariates", "labels", "drift"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("addresses")
    parser.add_argument("news")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--sweeps", type=int, default=500)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    print(describe_machine(arguments.threads))
    race = Race(arguments.sweeps, arguments.threads)
    corpora = read_addresses(arguments.addresses), tuple(read_news(arguments.news))
    header = ["", "seconds", "tomotopy's", "ratio", "perplexity", "tomotopy's", "plain LDA's"]
    print_table(header, rows(race, arguments.only, *corpora))


if __name__ == "__main__":
    main()
