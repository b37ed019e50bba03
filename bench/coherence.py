"""The coherence of topics beside gensim's.

python -m bench.coherence CORPUS [--column NAME]
"""

import fastembed as fe

from .harness import corpus_parser, describe_machine, print_runs, timed

N_TOPICS = 50
GENSIM_NAMES = {"npmi": "c_npmi", "c_v": "c_v", "u_mass": "u_mass"}


def race(corpus, measures, threads):
    """Both start from their own encoded corpus, and gensim gets its best number of processes."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel

    lda = fe.LDA(n_topics=N_TOPICS, iterations=100, threads=threads, progress=False).fit(corpus)
    texts = list(corpus)
    dictionary = Dictionary(texts)
    inputs = {
        "topics": [[word for word, _ in lda.top_words(topic)] for topic in range(N_TOPICS)],
        "texts": texts,
        "corpus": [dictionary.doc2bow(text) for text in texts],
        "dictionary": dictionary,
    }
    for measure in measures:
        ours = timed(lda.coherence, corpus, measure=measure, rounds=5)
        theirs = min(
            timed(
                CoherenceModel(**inputs, coherence=GENSIM_NAMES[measure], processes=n).get_coherence
            )
            for n in {1, threads}
        )
        for name, (seconds, value) in {"fastembed": ours, "gensim": theirs}.items():
            yield {"measure": measure, "name": name, "seconds": seconds, "value": float(value)}


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    corpus = fe.Corpus(arguments.corpus, column=arguments.column)
    print(describe_machine(arguments.threads))
    print_runs(race(corpus, GENSIM_NAMES, arguments.threads))


if __name__ == "__main__":
    main()
