"""Races Gibbs LDA against tomotopy and MALLET, for the same number of sweeps.

python -m bench.lda CORPUS [--column NAME]

MALLET's command, `mallet`, must be on the PATH.
"""

import tempfile
from itertools import compress
from pathlib import Path

import numpy as np

import fastembed as fe
from fastembed.corpus.corpus import encoded_of
from fastembed.corpus.matching import Matched
from fastembed.corpus.vocabulary import find_keys
from fastembed.topics.analysis.coherence import coherence

from .harness import corpus_parser, describe_machine, isolated, print_runs, turns
from .lda_contenders import CONTENDERS, fixed_topics

HELD_OUT = 0.05


def write_corpus(corpus, folder, min_count=1):
    """The kept tokens as plain lines, which all contenders read, and held-out documents."""
    vocabulary = corpus.vocabulary
    kept = set(compress(vocabulary, vocabulary.counts >= min_count))
    documents = [line for tokens in corpus if (line := " ".join(filter(kept.__contains__, tokens)))]
    is_held_out = np.random.default_rng(0).random(len(documents)) < HELD_OUT
    path = Path(folder) / "topics.txt"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in compress(documents, ~is_held_out))
    return str(path), list(compress(documents, is_held_out))


def quality(words, word_counts, corpus, held_out, threads):
    """Held-out perplexity and NPMI of anyone's topics, by one definition."""
    rows = find_keys(fe.Vocabulary(words), corpus.vocabulary)
    counts = word_counts.astype(np.float32)[rows]
    topics = fixed_topics(counts)
    top_words = np.array([topics.top_words(topic, 10) for topic in range(counts.shape[1])])
    unseen = Matched.of_corpus(fe.Corpus(held_out), corpus.vocabulary).known()
    return {
        "perplexity": float(np.exp(-topics.held_out_log_likelihood(unseen, threads))),
        "npmi": float(coherence(encoded_of(corpus), top_words, "npmi", 10, threads).mean()),
    }


def race(path, held_out, seeds, n_topics, sweeps, threads):
    """`seeds` gives the number of runs of each contender."""
    corpus = fe.Corpus(path, progress=False)
    for seed, name in turns(seeds):
        measures, *topics = isolated(CONTENDERS[name], path, n_topics, threads, seed + 1, sweeps)
        scores = quality(*topics, corpus, held_out, threads)
        yield {"name": name, "topics": n_topics, "sweeps": sweeps} | measures | scores


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--stop-words", help="a language")
    parser.add_argument("--min-count", type=int, default=1)
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 100, 1000])
    parser.add_argument(
        "--contenders", nargs="+", default=["fastembed", "tomotopy", "mallet"], choices=CONTENDERS
    )
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    corpus = fe.Corpus(arguments.corpus, column=arguments.column, stop_words=arguments.stop_words)
    seeds = dict.fromkeys(arguments.contenders, arguments.seeds)
    print(describe_machine(arguments.threads))
    with tempfile.TemporaryDirectory() as folder:
        data = write_corpus(corpus, folder, arguments.min_count)
        for n_topics in arguments.topics:
            print_runs(race(*data, seeds, n_topics, arguments.sweeps, arguments.threads))


if __name__ == "__main__":
    main()
