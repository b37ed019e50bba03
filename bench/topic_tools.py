"""Coherence beside gensim's, and the time of a sweep and of `transform` at several topic counts.

python -m bench.topic_tools CORPUS [--column NAME]
"""

import argparse
from statistics import median

from gensim.corpora import Dictionary
from gensim.models import CoherenceModel

import fastembed as fe

from .harness import describe_machine, print_table, timed

MEASURES = {"npmi": "c_npmi", "c_v": "c_v", "u_mass": "u_mass"}


def race_coherence(corpus, arguments):
    """Both start from their own encoded corpus, and gensim gets its best number of processes."""
    lda = fe.LDA(
        n_topics=arguments.coherence_topics, iterations=100, threads=arguments.threads
    ).fit(corpus)
    texts = list(corpus)
    dictionary = Dictionary(texts)
    inputs = {
        "topics": [[word for word, _ in lda.top_words(topic)] for topic in range(lda.n_topics)],
        "texts": texts,
        "corpus": [dictionary.doc2bow(text) for text in texts],
        "dictionary": dictionary,
    }
    for ours, theirs in MEASURES.items():
        seconds, score = timed(lda.coherence, corpus, measure=ours, rounds=5)
        their_seconds, their_score = min(
            timed(CoherenceModel(**inputs, coherence=theirs, processes=processes).get_coherence)
            for processes in {1, arguments.threads}
        )
        times = f"{seconds:.3f} / {their_seconds:.2f}"
        yield ours, times, f"{their_seconds / seconds:.0f}", f"{score:.4f} / {their_score:.4f}"


def time_sweeps(corpus, arguments):
    for n_topics in arguments.topics:
        lda = fe.LDA(
            n_topics=n_topics, iterations=50, learn_priors=False, threads=arguments.threads
        )
        late = median(sweep.seconds for sweep in lda.fit(corpus).history_[-10:])
        seconds, _ = timed(lda.transform, corpus[:1000])
        yield (
            n_topics,
            lda.sampler_,
            f"{lda.history_[0].seconds:.3f}",
            f"{late:.3f}",
            f"{seconds:.2f}",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--column", help="of a CSV, TSV or JSON Lines file")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 100, 1000, 10_000])
    parser.add_argument("--coherence-topics", type=int, default=50)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    corpus = fe.Corpus(arguments.corpus, column=arguments.column)
    print(f"{describe_machine(arguments.threads)}; {corpus}")
    header = [
        "topics",
        "sampler",
        "first sweep, s",
        "50th sweep, s",
        "transform 1,000 documents, s",
    ]
    print_table(header, time_sweeps(corpus, arguments))
    header = ["measure", "seconds, fastembed / gensim", "ratio", "value"]
    print_table(header, race_coherence(corpus, arguments))


if __name__ == "__main__":
    main()
