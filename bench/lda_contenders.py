"""One run of each Gibbs sampler, with fixed priors. Imports and reading are outside every time.

A run gives its measures, its words, and the count of each word in each topic.
"""

import os
import re
import signal
import subprocess
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse

from .harness import peak_megabytes, timed

ETA = 0.01


def alpha_for(n_topics):
    return min(0.1, 10 / n_topics)


def fixed_priors(n_topics):
    """As options of our models."""
    return {"n_topics": n_topics, "alpha": alpha_for(n_topics), "eta": ETA, "learn_priors": False}


def fixed_topics(word_counts):
    """Anyone's counts with those priors, for scoring."""
    from fastembed.topics.priors import Priors
    from fastembed.topics.topics import Topics

    n_topics = word_counts.shape[1]
    return Topics(word_counts, Priors(np.full(n_topics, alpha_for(n_topics)), ETA))


def run_fastembed(path, n_topics, threads, seed, sweeps):
    import fastembed as fe
    from fastembed.models.model import fitted_of

    corpus = fe.Corpus(path, threads=threads, progress=False)
    lda = fe.LDA(**fixed_priors(n_topics), iterations=sweeps, threads=threads, seed=seed)
    seconds, _ = timed(lda.set_params(progress=False).fit, corpus)
    measures = {"seconds": seconds, "log_likelihood": float(lda.log_likelihood_)}
    measures["megabytes"] = peak_megabytes()
    counts = fitted_of(lda).learned.topics.word_counts
    return measures, list(lda.vocabulary_), sparse.csr_matrix(counts)


def run_on_one_thread(path, n_topics, _threads, seed, sweeps):
    return run_fastembed(path, n_topics, 1, seed, sweeps)


def tomotopy_model(documents, n_topics, seed):
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, alpha=alpha_for(n_topics), eta=ETA, seed=seed)
    model.optim_interval = 0
    for tokens in documents:
        model.add_doc(tokens)
    return model


def train_tomotopy(model, sweeps, threads):
    """Its seconds."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The training result may differ")
        return timed(model.train, sweeps, workers=threads)[0]


def tomotopy_counts(model, eta=ETA):
    smoothed = np.array([model.get_topic_word_dist(k, normalize=False) for k in range(model.k)])
    return sparse.csr_matrix((smoothed.T - eta).round().astype(np.float32))


def run_tomotopy(path, n_topics, threads, seed, sweeps):
    with Path(path).open(encoding="utf-8") as lines:
        model = tomotopy_model(map(str.split, lines), n_topics, seed)
    seconds = train_tomotopy(model, sweeps, threads)
    measures = {"seconds": seconds, "log_likelihood": model.ll_per_word}
    measures["megabytes"] = peak_megabytes()
    counts = tomotopy_counts(model)
    assert counts.data.sum(dtype=np.float64) == model.num_words
    return measures, list(model.used_vocabs), counts


def follow_mallet(command, sweeps):
    """Times it by its log, from the end of its start-up to its last likelihood.

    On a busy machine its main thread can die of an exception, and the others then wait for ever.
    """
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        for line in process.stderr:
            if found := re.match(r"total tokens: (\d+)", line):
                start, n_tokens = time.perf_counter(), int(found[1])
            elif found := re.match(rf"<{sweeps}> LL/token: (\S+)", line):
                result = {"seconds": time.perf_counter() - start, "log_likelihood": float(found[1])}
            elif line.startswith("Exception in thread"):
                raise RuntimeError(f"MALLET failed: {line}")
    except BaseException:
        os.killpg(process.pid, signal.SIGKILL)  # its script, and the Java process under that
        raise
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, command)
    return result, n_tokens


def run_mallet(path, n_topics, threads, seed, sweeps):
    imported, counts_file = Path(path).with_suffix(".mallet"), Path(path).with_suffix(".counts")
    if not imported.exists():
        options = "--keep-sequence --preserve-case --line-regex ^(.*)$ --name 0 --label 0 --data 1"
        options += r" --token-regex [^\x20]+"
        subprocess.run(
            ["mallet", "import-file", "--input", path, "--output", imported, *options.split()],
            check=True,
        )
    options = (
        f"--num-topics {n_topics} --alpha {alpha_for(n_topics) * n_topics} --beta {ETA} "
        f"--optimize-interval 0 --num-iterations {sweeps} --num-threads {threads} "
        f"--random-seed {seed} --show-topics-interval 0"
    )
    files = ["--input", imported, "--word-topic-counts-file", counts_file]
    result, n_tokens = follow_mallet(["mallet", "train-topics", *files, *options.split()], sweeps)
    lines = [line.split() for line in counts_file.read_text("utf-8").splitlines()]
    counts = np.zeros((len(lines), n_topics), np.float32)
    for row, (_, _, *entries) in zip(counts, lines, strict=True):
        for topic, count in (entry.split(":") for entry in entries):
            row[int(topic)] = int(count)
    assert counts.sum(dtype=np.float64) == n_tokens
    return result, [line[1] for line in lines], sparse.csr_matrix(counts)


CONTENDERS = {
    "fastembed": run_fastembed,
    "one-thread": run_on_one_thread,
    "tomotopy": run_tomotopy,
    "mallet": run_mallet,
}
