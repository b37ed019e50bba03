"""The longest that Ctrl-C could have to wait, anywhere in large runs.

python -m bench.interrupts [CASE ...]

Python handles a signal only between native calls, and then waits for each thread's current call.
A timer signal finds the longest gap of the first kind, and a watch on the threads the longest call.
"""

import argparse
import signal
import tempfile
import time
import traceback
from pathlib import Path

import numpy as np

import fastembed as fe
from fastembed.runtime.threads import Workers

from .harness import describe_machine, isolated, log, print_table

CASES = {
    "word2vec": lambda: fe.Word2Vec(vector_size=300, min_count=1, epochs=1, architecture="cbow"),
    "recommended": lambda: fe.Word2Vec.recommended(vector_size=300, min_count=1, epochs=1),
    "subwords": lambda: fe.Word2Vec(min_count=1, epochs=1, architecture="cbow", subwords=(3, 6)),
    "tree": lambda: fe.Word2Vec(min_count=1, epochs=1, architecture="cbow", loss="hierarchical"),
    "doc2vec": lambda: fe.Doc2Vec(min_count=1, epochs=1, shuffle=True),
    "doc2vecc": lambda: fe.Doc2VecC(min_count=1, epochs=1),
    "glove": lambda: fe.GloVe(min_count=1, epochs=1, window=3),
    "phrases": lambda: fe.Phrases(min_count=1, passes=2, threshold=1000),
    "lda": lambda: fe.LDA(n_topics=100, iterations=2, average_last=2, sampler="dense"),
    "sparse-lda": lambda: fe.LDA(n_topics=1000, iterations=2),
    "variational-lda": lambda: fe.VariationalLDA(n_topics=50, iterations=1),
    "plsi": lambda: fe.PLSI(n_topics=50, iterations=2),
    "lsi": lambda: fe.LSI(n_topics=50),
    "covariate-lda": lambda: fe.CovariateLDA(n_topics=100, iterations=2, formula="year"),
    "labeled-lda": lambda: fe.LabeledLDA(iterations=2),
    "dynamic-lda": lambda: fe.DynamicLDA(n_topics=50, iterations=2),
    "short-texts": lambda: fe.ShortTextTopics(n_topics=50, iterations=2),
    "classifier": lambda: fe.TextClassifier(epochs=2),
}
FIT_ARGUMENTS = {
    "labeled-lda": {"labels": "year"},
    "dynamic-lda": {"times": "year"},
    "classifier": {"y": "year"},
}
clock = time.thread_time  # which other programs do not inflate, but which misses waits for disk


class Watch:
    """The longest wait at each place in the code."""

    def __init__(self):
        self.waits, self._last = {}, clock()
        run, map_ = Workers.run, Workers.map
        Workers.run = lambda w, tasks, *rest: run(w, map(self._timed_task, tasks), *rest)
        Workers.map = lambda w, function, items: map_(w, self._timed(function), items)
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)

    def stop(self):
        signal.setitimer(signal.ITIMER_REAL, 0)
        return sorted(((wait, place) for place, wait in self.waits.items()), reverse=True)

    def _note(self, place, seconds):
        self.waits[place] = max(seconds, self.waits.get(place, 0))

    def _tick(self, _, frame):
        seconds, self._last = clock() - self._last, clock()
        if seconds > 0.05:
            own = [f for f in traceback.extract_stack(frame) if "/fastembed/" in f.filename]
            self._note(" < ".join(f"{f.name}:{f.lineno}" for f in own[:-3:-1]), seconds)

    def _timed(self, function):
        def timed(item):
            start, result = clock(), function(item)
            self._note(getattr(function, "__qualname__", "a thread"), clock() - start)
            return result

        return timed

    def _timed_task(self, task):
        start = clock()
        for tokens in task:
            self._note(task.__qualname__, clock() - start)
            yield tokens
            start = clock()


def write_corpus(path, n_tokens, n_words, length=50):
    """Ranks follow Zipf's law, and every word occurs."""
    generator = np.random.default_rng(0)
    ranks = (n_words ** generator.random(n_tokens)).astype(np.int32)
    ranks[generator.choice(n_tokens, n_words, replace=False)] = np.arange(n_words)
    words = np.array([f"w{rank:x}" for rank in range(n_words)], object)
    with path.open("w") as file:
        file.writelines(" ".join(words[line]) + "\n" for line in ranks.reshape(-1, length))


def run_case(name, folder):
    """Reading, fitting with a checkpoint, using, saving, loading and training on."""
    model = CASES[name]().set_params(checkpoint=folder / "checkpoint")
    years = np.arange((folder / "corpus.txt").read_bytes().count(b"\n")) % 50
    watch = Watch()
    corpus = fe.Corpus(folder / "corpus.txt", metadata={"year": years})
    some = corpus[: len(corpus) // 20]
    model.fit(corpus, **FIT_ARGUMENTS.get(name, {})).transform(some)
    model.save(folder / "model")
    model = fe.load(folder / "model")
    if hasattr(model, "partial_fit"):
        model.partial_fit(some, **FIT_ARGUMENTS.get(name, {}))
    waits = watch.stop()
    for file in ("model", "checkpoint"):
        (folder / file).unlink()
    return waits


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--tokens", type=int, default=30_000_000)
    parser.add_argument("--words", type=int, default=1_200_000)
    arguments = parser.parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(Path(folder, "corpus.txt"), arguments.tokens, arguments.words)
        for name in arguments.cases:
            waits = isolated(run_case, name, Path(folder))
            log([name, *(f"{wait:.2f} {place}" for wait, place in waits[:5])])
            rows.append([name, f"{waits[0][0]:.2f}", waits[0][1]])
    print(describe_machine(fe.cpu_info().threads))
    print_table(["", "longest wait in seconds", "where"], rows)


if __name__ == "__main__":
    main()
