"""The time of one request beside gensim and tomotopy.

python -m bench.requests CORPUS [--column NAME]

A request is a string with the first tokens of a held-out document, which the peers split with
`str.split`. The contenders take turns on the same requests, and each gets its median.
"""

import time
from statistics import median

import numpy as np

import fastembed as fe
from fastembed.corpus.matching import Matched

from .harness import corpus_parser, describe_machine, print_runs
from .lda_contenders import fixed_topics, tomotopy_counts, tomotopy_model

N_DOCUMENTS, N_REQUESTS, N_TOKENS = 2000, 300, 20
N_TOPICS, SWEEPS = 100, 100
ROUNDS = 15
TURN_SECONDS = 0.02  # after which a slow contender leaves the other inputs


def microseconds(functions, inputs):
    """For each function, the median over the rounds of its mean time for an input."""
    times = [[] for _ in functions]
    for _ in range(1 + ROUNDS):
        for own, function in zip(times, functions, strict=True):
            start, n_done = time.perf_counter(), 0
            while n_done < len(inputs) and time.perf_counter() < start + TURN_SECONDS:
                function(inputs[n_done])
                n_done += 1
            own.append((time.perf_counter() - start) / n_done * 1e6)
    return [median(own[1:]) for own in times]


def contest(model, peer, function, requests):
    """`function` is the peer's, and takes tokens."""
    calls = [lambda text: model.transform([text]), lambda text: function(text.split())]
    ours, theirs = microseconds(calls, [" ".join(tokens) for tokens in requests])
    return {"model": type(model).__name__, "peer": peer, "ours": ours, "theirs": theirs}


def word2vec(training, requests, _rests):
    """All average the same vectors."""
    model = fe.Word2Vec(epochs=1, progress=False).fit(training)
    vectors = model.vectors_.to_gensim()
    rows, matrix = vectors.key_to_index, vectors.vectors
    peers = {
        "gensim": lambda tokens: vectors.get_mean_vector(tokens, pre_normalize=False),
        "numpy": lambda tokens: matrix[[rows[key] for key in tokens if key in rows]].mean(axis=0),
    }
    requests = [tokens for tokens in requests if rows.keys() & tokens]
    for peer, function in peers.items():
        difference = np.abs(model.transform(requests) - list(map(function, requests))).max()
        yield contest(model, peer, function, requests) | {"difference": float(difference)}


def phrases(training, requests, _rests):
    from gensim.models.phrases import Phrases

    options = {"min_count": 5, "scoring": "npmi", "threshold": 0.5}
    model = fe.Phrases(**options, progress=False).fit(training)
    frozen = Phrases(training, **options).freeze()
    pairs = zip(model.transform(requests), requests, strict=True)
    agreement = np.mean([joined == frozen[tokens] for joined, tokens in pairs])
    yield contest(model, "gensim", frozen.__getitem__, requests) | {"agreement": agreement}


def lda(training, requests, rests):
    """Perplexity is of the rest of each document. For it, both infer with tomotopy's topics."""
    model = fe.LDA(n_topics=N_TOPICS, iterations=SWEEPS, learn_priors=False, progress=False)
    peer = tomotopy_model(training, N_TOPICS, seed=0)
    peer.train(SWEEPS, workers=1)
    topics, words = fixed_topics(tomotopy_counts(peer)), fe.Vocabulary(list(peer.used_vocabs))
    given, scored = (Matched.of_corpus(fe.Corpus(d), words).known() for d in (requests, rests))

    def infer(tokens):
        return peer.infer(peer.make_doc(tokens), workers=1)[0]

    def perplexity(shares):
        by_token = np.repeat(shares, np.diff(scored.offsets), axis=0)
        likelihoods = (by_token * topics.of_words(scored.tokens)).sum(axis=1)
        return float(np.exp(-np.log(likelihoods).mean()))

    yield contest(model.fit(training), "tomotopy", infer, requests) | {
        "our perplexity": perplexity(topics.infer(given, 1)),
        "their perplexity": perplexity(list(map(infer, requests))),
    }


def race(corpus):
    order = np.random.default_rng(0).permutation(len(corpus))
    first, others = np.split(order, [min(N_DOCUMENTS, len(corpus) // 2)])
    training = list(filter(None, corpus[first]))
    long_enough = np.diff(corpus.offsets) >= 2 * N_TOKENS
    held_out = list(corpus[others[long_enough[others]][:N_REQUESTS]])
    requests = [tokens[:N_TOKENS] for tokens in held_out]
    rests = [tokens[N_TOKENS:] for tokens in held_out]
    for part in (word2vec, phrases, lda):
        yield from part(training, requests, rests)


def main():
    parser = corpus_parser(__doc__)
    arguments = parser.parse_args()
    print(f"{describe_machine(1)}; microseconds for {N_TOKENS} tokens")
    print_runs(race(fe.Corpus(arguments.corpus, column=arguments.column)))


if __name__ == "__main__":
    main()
