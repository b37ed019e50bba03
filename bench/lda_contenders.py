"""One run of each Gibbs sampler, with fixed priors. Imports and reading are outside every time."""

import re
import subprocess
import time
import warnings
from pathlib import Path

import numpy as np

from .harness import peak_megabytes

ETA = 0.01


def alpha_for(n_topics):
    return min(0.1, 10 / n_topics)


def fastembed_model(n_topics, threads, seed, sweeps):
    import fastembed as fe

    priors = {"alpha": alpha_for(n_topics), "eta": ETA, "learn_priors": False}
    return fe.LDA(
        n_topics=n_topics, **priors, iterations=sweeps, threads=threads, seed=seed, progress=False
    )


def run_fastembed(path, n_topics, threads, seed, sweeps):
    import scipy.sparse  # noqa: F401  (`fit` would import it)

    import fastembed as fe
    from fastembed.models.model import fitted_of

    corpus = fe.Corpus(path, threads=threads, progress=False)
    lda = fastembed_model(n_topics, threads, seed, sweeps)
    start = time.perf_counter()
    lda.fit(corpus)
    return {
        "seconds": time.perf_counter() - start,
        "megabytes": peak_megabytes(),
        "sweeps": sweeps,
        "log_likelihood": lda.log_likelihood_,
        "words": list(lda.vocabulary_),
        "word_counts": fitted_of(lda).learned.topics.word_counts,
    }


def run_tomotopy(path, n_topics, threads, seed, sweeps):
    import tomotopy

    model = tomotopy.LDAModel(k=n_topics, alpha=alpha_for(n_topics), eta=ETA, seed=seed)
    model.optim_interval = 0
    with Path(path).open(encoding="utf-8") as lines:
        for line in lines:
            model.add_doc(line.split())
    start = time.perf_counter()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The training result may differ")
        model.train(sweeps, workers=threads)
    result = {"seconds": time.perf_counter() - start, "megabytes": peak_megabytes()}
    smoothed = np.array([model.get_topic_word_dist(k, normalize=False) for k in range(n_topics)])
    counts = (smoothed.T - ETA).round()
    assert counts.sum(dtype=np.float64) == model.num_words
    return result | {
        "sweeps": sweeps,
        "log_likelihood": model.ll_per_word,
        "words": list(model.used_vocabs),
        "word_counts": _sparse(counts),
    }


def run_mallet(path, n_topics, threads, seed, sweeps, command):
    """Timed by its own log, from the end of its start-up to its last likelihood."""
    imported, counts_file = Path(path).with_suffix(".mallet"), Path(path).with_suffix(".counts")
    if not imported.exists():
        options = "--keep-sequence --preserve-case --line-regex ^(.*)$ --name 0 --label 0 --data 1"
        options += r" --token-regex [^\x20]+"
        subprocess.run(
            [command, "import-file", "--input", path, "--output", imported, *options.split()],
            check=True,
        )
    options = (
        f"--num-topics {n_topics} --alpha {alpha_for(n_topics) * n_topics} --beta {ETA} "
        f"--optimize-interval 0 --num-iterations {sweeps} --num-threads {threads} "
        f"--random-seed {seed} --show-topics-interval 0"
    )
    files = ["--input", imported, "--word-topic-counts-file", counts_file]
    with subprocess.Popen(
        [command, "train-topics", *files, *options.split()], stderr=subprocess.PIPE, text=True
    ) as process:
        for line in process.stderr:
            if line.startswith("total tokens"):
                start = time.perf_counter()
            elif found := re.match(rf"<{sweeps}> LL/token: (\S+)", line):
                result = {"seconds": time.perf_counter() - start, "log_likelihood": float(found[1])}
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    lines = [line.split() for line in counts_file.read_text("utf-8").splitlines()]
    counts = np.zeros((len(lines), n_topics), np.float32)
    for row, (_, _, *entries) in zip(counts, lines, strict=True):
        for topic, count in (entry.split(":") for entry in entries):
            row[int(topic)] = int(count)
    return result | {
        "sweeps": sweeps,
        "words": [line[1] for line in lines],
        "word_counts": _sparse(counts),
    }


def _sparse(counts):
    from scipy import sparse

    return sparse.csr_matrix(counts)
