"""The time of one request beside gensim and tomotopy, and of small batches.

python -m bench.requests CORPUS [--column NAME]

A request is the first tokens of a held-out document, as a list or as a string, which the peers
split with `str.split`. The contenders take turns on the same requests, and each gets its median.
"""

import argparse
import time
from statistics import median

import numpy as np

import fastembed as fe
from fastembed.corpus.matching import Matched
from fastembed.topics.priors import Priors
from fastembed.topics.topics import Topics

from .harness import describe_machine, log, print_table, timed
from .lda_contenders import ETA, alpha_for

N_TOPICS, SWEEPS = 100, 100
MOST_ROUNDS = 100  # of our inference, and tomotopy's default
TURN_SECONDS = 0.02  # after which a slow contender leaves the other inputs
BATCH_SIZES = 1, 2, 8, 32, 128, 256, 512, 1024


def microseconds(functions, inputs, rounds):
    """For each function, the median over the rounds of its mean time for an input."""
    times = [[] for _ in functions]
    for _ in range(1 + rounds):
        for own, function in zip(times, functions, strict=True):
            start, n_done = time.perf_counter(), 0
            while n_done < len(inputs) and time.perf_counter() < start + TURN_SECONDS:
                function(inputs[n_done])
                n_done += 1
            own.append((time.perf_counter() - start) / n_done * 1e6)
    return [median(own[1:]) for own in times]


def word2vec(training):
    from gensim.models import Word2Vec

    ours, theirs = fe.Word2Vec(epochs=1).fit(training), Word2Vec(training, epochs=1).wv
    yield (
        "`Word2Vec.transform`",
        ours,
        "gensim's `get_mean_vector`",
        lambda tokens: theirs.get_mean_vector(tokens, pre_normalize=False),
    )


def doc2vec(training):
    from gensim.models.doc2vec import Doc2Vec, TaggedDocument

    training = training[: len(training) // 8]  # more would change nothing but the waiting
    tagged = [TaggedDocument(tokens, [number]) for number, tokens in enumerate(training)]
    for architecture in ("dbow", "dm"):
        shared = {"epochs": 20, "window": 5, "min_count": 2, "sample": 1e-3}
        ours = fe.Doc2Vec(architecture=architecture, **shared).fit(training)
        theirs = Doc2Vec(tagged, dm=architecture == "dm", **shared)
        name = f"`Doc2Vec.transform`, {architecture}, 20 epochs"
        yield name, ours, "gensim's `infer_vector`", theirs.infer_vector


def phrases(training):
    from gensim.models.phrases import Phrases

    options = {"min_count": 5, "scoring": "npmi", "threshold": 0.5}
    ours, theirs = fe.Phrases(**options).fit(training), Phrases(training, **options).freeze()
    yield "`Phrases.transform`", ours, "gensim's frozen phrases", theirs.__getitem__


def tomotopy_model(training):
    import tomotopy

    model = tomotopy.LDAModel(k=N_TOPICS, alpha=alpha_for(N_TOPICS), eta=ETA, seed=0)
    model.optim_interval = 0
    for tokens in training:
        model.add_doc(tokens)
    model.train(SWEEPS, workers=1)
    return model


def tomotopy_shares(model, documents, iterations):
    made = list(map(model.make_doc, documents))
    return np.array(model.infer(made, iterations=iterations, workers=1)[0])


def lda(training, peer):
    ours = fe.LDA(n_topics=N_TOPICS, iterations=SWEEPS, learn_priors=False).fit(training)
    name = f"tomotopy's `infer`, {MOST_ROUNDS} iterations"
    yield (
        f"`LDA.transform`, {N_TOPICS} topics",
        ours,
        name,
        lambda tokens: peer.infer(peer.make_doc(tokens), iterations=MOST_ROUNDS, workers=1),
    )


def race(ours, theirs, requests, rounds):
    """Our time, theirs and the ratio, for tokens and then for strings."""
    contenders = [lambda tokens: ours.transform([tokens]), theirs]
    for_tokens = microseconds(contenders, requests, rounds)
    contenders[1] = lambda text: theirs(text.split())
    for_strings = microseconds(contenders, list(map(" ".join, requests)), rounds)
    return [
        cell
        for a, b in (for_tokens, for_strings)
        for cell in (f"{a:.1f}", f"{b:.1f}", f"{b / a:.2f}")
    ]


def inference_in_one_call(peer, requests, rests):
    """Microseconds a document, and the perplexity of the rest of each.

    All infer with the peer's topics, so only inference differs.
    """
    from scipy import sparse

    smoothed = np.array([peer.get_topic_word_dist(k, normalize=False) for k in range(N_TOPICS)])
    counts = sparse.csr_matrix((smoothed.T - ETA).round().astype(np.float32))
    topics = Topics(counts, Priors(np.full(N_TOPICS, alpha_for(N_TOPICS)), ETA))
    words = fe.Vocabulary(list(peer.used_vocabs))
    runs = {
        "fastembed": timed(
            lambda: topics.infer(Matched.of_corpus(fe.Corpus(requests), words).known(), 1), rounds=3
        )
    }
    for iterations in (MOST_ROUNDS, 10):
        runs[f"tomotopy, {iterations} iterations"] = timed(
            tomotopy_shares, peer, requests, iterations
        )
    scored = Matched.of_corpus(fe.Corpus(rests), words).known()
    by_topic = topics.of_words(scored.tokens)
    for name, (seconds, shares) in runs.items():
        likelihoods = (shares.repeat(np.diff(scored.offsets), axis=0) * by_topic).sum(axis=1)
        perplexity = np.exp(-np.log(likelihoods).mean())
        yield name, f"{seconds / len(requests) * 1e6:,.1f}", f"{perplexity:,.0f}"


def batch_times(model, requests):
    """Microseconds for each document."""
    texts = list(map(" ".join, requests)) * (max(BATCH_SIZES) // len(requests) + 1)
    for size in BATCH_SIZES:
        batches = [texts[start : start + size] for start in range(0, max(size, 256), size)]
        yield f"{microseconds([model.transform], batches, 3)[0] / size:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--column")
    parser.add_argument("--documents", type=int, default=2000, help="to train on")
    parser.add_argument("--requests", type=int, default=300)
    parser.add_argument("--tokens", type=int, default=20, help="in a request")
    parser.add_argument("--rounds", type=int, default=15)
    arguments = parser.parse_args()
    corpus, length = fe.Corpus(arguments.corpus, column=arguments.column), arguments.tokens
    order = np.random.default_rng(0).permutation(len(corpus))
    training = list(filter(None, corpus[order[: arguments.documents]]))
    long_enough = np.diff(corpus.offsets) >= 2 * length
    others = order[arguments.documents :]
    held_out = list(corpus[others[long_enough[others]][: arguments.requests]])
    requests, rests = [words[:length] for words in held_out], [words[length:] for words in held_out]

    peer, rows, models = tomotopy_model(training), [], {}
    for contest in (word2vec(training), doc2vec(training), phrases(training), lda(training, peer)):
        for name, ours, peer_name, theirs in contest:
            models[name] = ours
            rows.append([name, peer_name, *race(ours, theirs, requests, arguments.rounds)])
            log(" ".join(rows[-1]))
    print(f"{describe_machine(fe.cpu_info().threads)}; microseconds for {length} tokens")
    columns = [f"{form}: {who}" for form in ("list", "str") for who in ("ours", "peer", "ratio")]
    print_table(["", "peer", *columns], rows)
    print_table(
        ["microseconds a document, in a batch of", *BATCH_SIZES],
        [[name, *batch_times(model, requests)] for name, model in models.items()],
    )
    print_table(
        [f"LDA, {len(requests)} documents in one call", "microseconds a document", "perplexity"],
        inference_in_one_call(peer, requests, rests),
    )


if __name__ == "__main__":
    main()
