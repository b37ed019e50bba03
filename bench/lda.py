"""Races Gibbs LDA against tomotopy and MALLET: for the same sweeps, and to their quality.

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
from .lda_contenders import ETA, alpha_for, fastembed_model, run_fastembed, run_mallet, run_tomotopy

TOLERANCES = {"log_likelihood": 0.02, "npmi": 0.005}
PEERS = ["tomotopy", "mallet", "one-thread"]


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


def sweeps_to_match(peer, corpus, model):
    """The fewest after which both measures are near the peer's, or None. Runs repeat exactly."""
    targets = {measure: peer[measure] - margin for measure, margin in TOLERANCES.items()}

    def matches(model):
        return bool(
            model.log_likelihood_ >= targets["log_likelihood"]
            and model.coherence(measure="npmi", topn=10) >= targets["npmi"]
        )

    model.set_params(callback=matches).fit(corpus)
    return len(model.history_) if matches(model) else None


def race(path, corpus, held_out, n_topics, seed, arguments):
    """Each contender's run. Ours runs twice: for as many sweeps as the peers, and to the target."""
    threads, sweeps = arguments.threads, arguments.sweeps

    def judged(run):
        return run | quality(run, corpus, held_out, threads)

    setup, peers = (path, n_topics, threads, seed), {}
    if "tomotopy" in arguments.peers:
        peers["tomotopy"] = judged(isolated(run_tomotopy, *setup, sweeps))
    if "mallet" in arguments.peers and arguments.mallet:
        peers["MALLET"] = judged(run_mallet(*setup, sweeps, arguments.mallet))
    peer = min(peers.values(), key=lambda run: run["seconds"])

    ours = {"fastembed": judged(isolated(run_fastembed, *setup, sweeps))}
    if "one-thread" in arguments.peers:
        ours["one thread"] = judged(isolated(run_fastembed, path, n_topics, 1, seed, sweeps))
    model = fastembed_model(n_topics, threads, seed, arguments.most_sweeps)
    if arguments.most_sweeps and (needed := sweeps_to_match(peer, corpus, model)):
        ours["to the target"] = judged(isolated(run_fastembed, *setup, needed))
    return peers | {
        name: run | {"ratio": peer["seconds"] / run["seconds"]} for name, run in ours.items()
    }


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
    parser.add_argument("--most-sweeps", type=int, default=200, help="of ours, to the target")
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
                for name, run in race(path, corpus, held_out, n_topics, seed, arguments).items():
                    results.setdefault(name, []).append({c: run[c] for c in columns if c in run})
                    record(arguments.record, case=f"lda:{n_topics}", name=name, **results[name][-1])
                    log(f"{time.strftime('%X')} {n_topics} {name}: {results[name][-1]}")
            for name, runs in results.items():
                cells = [
                    format(median(r[c] for r in runs), f) if c in runs[0] else ""
                    for c, f in columns.items()
                ]
                rows.append([n_topics, name, len(runs), *cells])
    print(f"{describe_machine(arguments.threads)}; {corpus}; medians")
    print_table(["topics", "", "runs", *columns], rows)


if __name__ == "__main__":
    main()
