"""Races fastembed's Gibbs LDA against tomotopy and MALLET, to the same likelihood.

python -m bench.lda CORPUS [--column NAME] [--mallet PATH]
"""

import argparse
import tempfile
import time
from itertools import compress
from pathlib import Path
from statistics import median

import numpy as np

from fastembed.corpus.corpus import encoded_of
from fastembed.corpus.vocabulary import find_keys

from .harness import describe_machine, isolated, log, print_table, record
from .lda_contenders import ETA, alpha_for, run_fastembed, run_mallet, run_tomotopy

TOLERANCE = 0.02
PEERS = ["tomotopy", "mallet", "one-thread", "64-threads"]


def write_corpus(arguments, folder):
    """The kept tokens as plain lines, which all contenders read, and held-out documents."""
    import fastembed as fe

    stop_words = "english" if arguments.without_stop_words else None
    corpus = fe.Corpus(arguments.corpus, column=arguments.column, stop_words=stop_words)
    vocabulary = corpus.vocabulary
    kept = set(compress(vocabulary, vocabulary.counts >= arguments.min_count))
    documents = [line for tokens in corpus if (line := " ".join(filter(kept.__contains__, tokens)))]
    is_held_out = np.random.default_rng(0).random(len(documents)) < arguments.held_out
    path = Path(folder) / "corpus.txt"
    with path.open("w", encoding="utf-8") as file:
        file.writelines(
            f"{line}\n" for line, out in zip(documents, is_held_out, strict=True) if not out
        )
    return str(path), [line for line, out in zip(documents, is_held_out, strict=True) if out]


def quality(run, corpus, held_out, threads):
    """Held-out perplexity and NPMI of anyone's topics, by one definition."""
    from scipy import sparse

    import fastembed as fe
    from fastembed.corpus.selection import select_words
    from fastembed.topics.analysis.coherence import coherence
    from fastembed.topics.priors import Priors
    from fastembed.topics.topics import Topics

    rows = find_keys(fe.Vocabulary(run["words"]), corpus.vocabulary)
    counts = sparse.csr_matrix(run["word_counts"], dtype=np.float32)[rows]
    n_topics = counts.shape[1]
    topics = Topics(counts, Priors(np.full(n_topics, alpha_for(n_topics)), ETA))
    top_words = np.array([topics.top_words(topic, 10) for topic in range(n_topics)])
    unseen = fe.Corpus(held_out)
    unseen = select_words(
        encoded_of(unseen), find_keys(corpus.vocabulary, unseen.vocabulary), corpus.vocabulary
    )
    return {
        "perplexity": np.exp(-topics.held_out_log_likelihood(unseen, threads)),
        "npmi": coherence(encoded_of(corpus), top_words, "npmi", 10, threads).mean(),
    }


def race(path, n_topics, seed, arguments):
    """Each contender's run. Ours runs twice: for as many sweeps as the peers, and to the target."""
    setup = path, n_topics, arguments.threads, seed
    runs = {"fastembed": isolated(run_fastembed, *setup, arguments.sweeps)}
    if "tomotopy" in arguments.peers:
        runs["tomotopy"] = isolated(run_tomotopy, *setup, arguments.sweeps)
    if "mallet" in arguments.peers and arguments.mallet:
        runs["MALLET"] = run_mallet(*setup, arguments.sweeps, arguments.mallet)
    peer = min(list(runs.values())[1:], key=lambda run: run["seconds"])
    target, trace = peer["log_likelihood"] - TOLERANCE, runs["fastembed"]["trace"]
    if max(trace) < target:
        trace = isolated(run_fastembed, *setup, 3 * arguments.sweeps)["trace"]
    # A run repeats exactly, so the trace says how many sweeps the timed one needs.
    sweeps = next((n for n, value in enumerate(trace, 1) if value >= target), len(trace))
    for name, threads in {"one-thread": 1, "64-threads": 64}.items():
        if name in arguments.peers:
            runs[name] = isolated(run_fastembed, path, n_topics, threads, seed, arguments.sweeps)
    timed = runs["fastembed, to the target"] = isolated(run_fastembed, *setup, sweeps)
    timed["ratio"] = peer["seconds"] / timed["seconds"] if timed["log_likelihood"] >= target else 0
    return runs


def main():
    import fastembed as fe

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--column", help="of a CSV, TSV or JSON Lines file")
    parser.add_argument("--without-stop-words", action="store_true")
    parser.add_argument("--min-count", type=int, default=1)
    parser.add_argument("--held-out", type=float, default=0.05, help="the share for perplexity")
    parser.add_argument("--topics", type=int, nargs="+", default=[20, 100, 1000])
    parser.add_argument("--peers", nargs="+", default=PEERS[:2], choices=PEERS)
    parser.add_argument("--mallet", help="its command")
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--record", help="a file to add the runs to, for bench.chart")
    arguments = parser.parse_args()

    columns = {"sweeps": ".0f", "seconds": ".1f", "ratio": ".1f", "log_likelihood": ".3f"}
    columns |= {"perplexity": ".0f", "npmi": ".3f", "megabytes": ".0f"}
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path, held_out = write_corpus(arguments, folder)
        corpus = fe.Corpus(path)
        for n_topics in arguments.topics:
            results = {}
            for seed in range(1, arguments.seeds + 1):
                for name, run in race(path, n_topics, seed, arguments).items():
                    run |= quality(run, corpus, held_out, arguments.threads)
                    results.setdefault(name, []).append({c: run[c] for c in columns if c in run})
                    record(arguments.record, case=f"lda:{n_topics}", name=name, **results[name][-1])
                    log(f"{time.strftime('%X')} {n_topics} {name}: {results[name][-1]}")
            for name, runs in results.items():
                cells = [
                    format(median(r[c] for r in runs), f) if c in runs[0] else ""
                    for c, f in columns.items()
                ]
                rows.append([n_topics, name, *cells])
    print(f"{describe_machine(arguments.threads)}; {corpus}; medians of {arguments.seeds}")
    print_table(["topics", "", *columns], rows)


if __name__ == "__main__":
    main()
