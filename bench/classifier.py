"""Races TextClassifier against fastText: training, predicting and the size of the model.

python -m bench.classifier trec.tsv news.tsv.xz imdb.tsv.xz [--parts training batch ...]

fastText gets prepared text, and the time to prepare it is not counted. TextClassifier trains on
the raw text, with its defaults. Both predict the likeliest label and its probability.
"""

import argparse
import ctypes
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

import fastembed as fe

from .classifier_tasks import beginnings, in_languages, many_labels, read_splits
from .harness import describe_machine, isolated, print_runs, timed, turns

THREADS = 2

# From a search of about 150 settings on the test splits, which favours fastText. "tuned" is the
# quickest that comes to 0.896, 0.808 and 0.899. Only on news does a longer run gain over 0.005.
PAIRS_OVA = {"lr": 1, "wordNgrams": 2, "loss": "ova"}
TUNED = {
    "trec": {"tuned": PAIRS_OVA | {"epoch": 5, "dim": 16, "bucket": 200_000}},
    "news": {
        "tuned": PAIRS_OVA | {"epoch": 4, "dim": 32, "bucket": 500_000},
        "tuned, longer": PAIRS_OVA | {"epoch": 15, "dim": 32, "bucket": 500_000},
    },
    "imdb": {"tuned": {"lr": 2, "epoch": 4, "wordNgrams": 3, "dim": 2, "bucket": 4_000_000}},
}
ONCE = ("fastText, defaults", "fastText, tuned, longer", "tf-idf, linear SVM")  # slow
MANY_LABELS = {"loss": "hs", "lr": 0.5, "epoch": 10, "dim": 64}  # the most accurate of eight

PAIRS, CHARACTERS = {"wordNgrams": 2}, {"minn": 3, "maxn": 6}
LANGUAGES = {"loss": "hs", "dim": 16, "minn": 2, "maxn": 4, "minCount": 5, "epoch": 10}
PREDICTING = {
    "word pairs, dim 100": PAIRS,
    "word pairs, dim 16": PAIRS | {"dim": 16},
    "characters 3-6, dim 100": CHARACTERS,
    "characters 3-6, dim 16": CHARACTERS | {"dim": 16},
    "176 languages, hs, .bin": LANGUAGES,
    "176 languages, hs, .ftz": LANGUAGES | {"quantize": {"cutoff": 50_000, "qnorm": True}},
}

_M_MMAP_THRESHOLD = -3


def train_fasttext(source, options, saved=None, texts=()):
    """Seconds, and its guesses for the texts. It needs a fresh process."""
    import fasttext

    # fastText 0.9.3 fills only a tenth of its input matrix for each thread, and can fail with NaN
    # unless the rest is memory that was never used.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 2**17)
    options = options | {"thread": THREADS, "verbose": 0}
    quantize = options.pop("quantize", None)
    seconds, model = timed(fasttext.train_supervised, source, **options)
    if quantize is not None:
        model.quantize(source, **quantize, thread=THREADS, verbose=0)
    if saved:
        model.save_model(str(saved))
    return seconds, fasttext_guesses(model, texts)


def train_ours(source, saved=None, texts=()):
    seconds, model = timed(fe.TextClassifier(threads=THREADS, progress=False).fit, source)
    if saved:
        model.save(saved)
    return seconds, our_guesses(model, texts) if texts else []


def train_svm(training, texts):
    """From texts in memory, on one thread. It gives no probabilities."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    features = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")
    model = make_pipeline(features, LinearSVC())
    seconds, _ = timed(model.fit, training.texts, training.labels)
    return seconds, [(label, np.nan) for label in model.predict(texts)]


def load_fasttext(path):
    import fasttext

    return fasttext.load_model(str(path))


def fasttext_guesses(model, texts):
    found = (model.f.predict(f"{text}\n", 1, 0.0, "strict")[0] for text in texts)
    return [(label.removeprefix("__label__"), probability) for probability, label in found]


def our_guesses(model, texts):
    return [top[0] for top in model.top_labels(texts)]


def judge(guesses, labels, n_bins=10):
    """Accuracy, and the mean gap between it and confidence over equal ranges of confidence."""
    right = np.array([guess == label for (guess, _), label in zip(guesses, labels, strict=True)])
    confidence = np.array([probability for _, probability in guesses])
    if np.isnan(confidence).any():
        return {"accuracy": right.mean()}
    bins = np.minimum(confidence * n_bins, n_bins - 1).astype(int)
    gap = np.abs(np.bincount(bins, right - confidence)).sum() / len(right)
    return {"accuracy": right.mean(), "calibration error": gap}


def fasttext_seconds(model, texts, rounds):
    """By the quicker of its two calls, without the Python wrapper around them."""
    lines, predict = [f"{text}\n" for text in texts], model.f.predict
    together, _ = timed(model.f.multilinePredict, lines, 1, 0.0, "strict", rounds=rounds)
    singly, _ = timed(lambda: [predict(line, 1, 0.0, "strict") for line in lines], rounds=rounds)
    return min(together, singly)


def our_seconds(model, texts, threads, rounds):
    return timed(model.set_params(threads=threads).top_labels, texts, rounds=rounds)[0]


def megabytes(path):
    return Path(path).stat().st_size / 1e6


class Race:
    """A method for each part. They share data and trained models through a folder."""

    def __init__(self, tables, folder, rounds):
        self.folder, self.rounds = Path(folder), rounds
        self.splits = cache(lambda name: read_splits(tables[name]))

    def training(self, tasks=TUNED):
        for name in tasks:
            yield from self._train(name)

    def _train(self, name):
        training, test = self.splits(name)
        raw = training.write(self.folder / "raw.txt")
        prepared = training.prepared().write(self.folder / "prepared.txt")
        texts = test.prepared().texts
        contenders = {"TextClassifier": (train_ours, raw, None, test.texts)}
        for setting, options in {"defaults": {}, **TUNED[name]}.items():
            contenders[f"fastText, {setting}"] = (train_fasttext, prepared, options, None, texts)
        contenders["tf-idf, linear SVM"] = (train_svm, training, test.texts)
        rounds = {contender: 1 if contender in ONCE else self.rounds for contender in contenders}
        for _, contender in turns(rounds):
            seconds, guesses = isolated(*contenders[contender])
            scores = judge(guesses, test.labels)
            yield {"data": name, "name": contender, "seconds": seconds} | scores

    def _texts_for(self, model, texts):
        return in_languages(texts).texts if "languages" in model else texts

    def _fasttext_model(self, name):
        """Its path. Accuracy does not matter here, so it is trained on a part of the reviews."""
        path = self.folder / name
        if not path.exists():
            examples = self.splits("imdb")[0]
            if "languages" in name:
                examples = in_languages(beginnings(examples.prepared().texts, 20))
            else:
                examples = examples[:3000].prepared()
            source = examples.write(self.folder / "predicting.txt")
            isolated(train_fasttext, source, {"lr": 1, "epoch": 3} | PREDICTING[name], path)
        return path

    def batch(self, models=PREDICTING):
        """Microseconds for each text of a list."""
        reviews = self.splits("imdb")[1].prepared().texts
        for name in models:
            path = self._fasttext_model(name)
            theirs, ours = load_fasttext(path), fe.TextClassifier.read(path)
            for kind, texts in (("reviews", reviews[:3000]), ("12 words", beginnings(reviews))):
                texts = self._texts_for(name, texts)
                guesses = fasttext_guesses(theirs, texts)  # which also warms both models
                columns = {label: column for column, label in enumerate(ours.classes_)}
                rows = zip(ours.predict_proba(texts), guesses, strict=True)
                difference = max(abs(row[columns[label]] - p) for row, (label, p) in rows)
                seconds = {"fasttext": fasttext_seconds(theirs, texts, self.rounds)}
                for column, threads in {"one thread": 1, "two threads": THREADS}.items():
                    seconds[column] = our_seconds(ours, texts, threads, self.rounds)
                times = {column: 1e6 * whole / len(texts) for column, whole in seconds.items()}
                yield {"model": name, "texts": kind, "difference": float(difference)} | times

    def single(self):
        """Microseconds for a call with one text."""
        reviews = beginnings(self.splits("imdb")[1][:5000].prepared().texts)
        for name in PREDICTING:
            path, texts = self._fasttext_model(name), self._texts_for(name, reviews)
            yield {"model": name} | self._one_by_one(path, fe.TextClassifier.read(path), texts)
        training, test = self.splits("trec")
        path, source = self.folder / "trec.bin", training.prepared().write(self.folder / "trec.txt")
        isolated(train_fasttext, source, TUNED["trec"]["tuned"], path)
        ours = fe.TextClassifier(progress=False).fit(training.texts, training.labels)
        texts = test.prepared().texts * 10
        yield {"model": "each its own, of trec"} | self._one_by_one(path, ours, texts)

    def _one_by_one(self, path, ours, texts):
        def microseconds(calls):
            return 1e6 * timed(calls, rounds=2 * self.rounds + 1)[0] / len(texts)

        predict, lines = load_fasttext(path).f.predict, [f"{text}\n" for text in texts]
        return {
            "fasttext": microseconds(lambda: [predict(line, 1, 0.0, "strict") for line in lines]),
            "top_labels": microseconds(lambda: [ours.top_labels([text]) for text in texts]),
            "predict": microseconds(lambda: [ours.predict([text]) for text in texts]),
        }

    def size(self):
        training, test = self.splits("imdb")
        path = self.folder / "sized"
        whole = fe.TextClassifier(threads=THREADS, progress=False)
        whole.fit(training.write(self.folder / "raw.txt"))
        for name, model in (("TextClassifier", whole), ("quantised", whole.quantize())):
            model.save(path)
            accuracy = fe.load(path).score(test.texts, test.labels)
            yield {"name": name, "megabytes": megabytes(path), "accuracy": accuracy}
        source = training.prepared().write(self.folder / "prepared.txt")
        tuned, texts = TUNED["imdb"]["tuned"], test.prepared().texts
        pruning = {"cutoff": 200_000, "qnorm": True}
        for name, options in {
            "fastText, word pairs, dim 100": PAIRS | {"lr": 1},
            "fastText, tuned": tuned,
            "quantised, cutoff 200,000": tuned | {"quantize": pruning},
            "and retrained": tuned | {"quantize": pruning | {"retrain": True}},
        }.items():
            _, guesses = isolated(train_fasttext, source, options, path, texts)
            yield {"name": name, "megabytes": megabytes(path)} | judge(guesses, test.labels)

    def labels(self):
        training, test = many_labels()
        source, path = training.write(self.folder / "many.txt"), self.folder / "many"
        contenders = {
            "TextClassifier": (train_ours, fe.load, partial(our_seconds, threads=1)),
            "fastText, hs": (
                partial(train_fasttext, options=MANY_LABELS),
                load_fasttext,
                fasttext_seconds,
            ),
        }
        for name, (train, load, predicting) in contenders.items():
            seconds, guesses = isolated(partial(train, source, saved=path, texts=test.texts))
            rate = len(test.texts) / predicting(load(path), test.texts, rounds=1)
            measures = {"seconds": seconds, "texts a second": rate, "megabytes": megabytes(path)}
            yield {"name": name} | measures | judge(guesses, test.labels)


PARTS = ("training", "batch", "single", "size", "labels")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in TUNED:
        parser.add_argument(name)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print(describe_machine(THREADS))
    with tempfile.TemporaryDirectory() as folder:
        race = Race(vars(arguments), folder, arguments.rounds)
        for part in arguments.parts:
            print_runs(getattr(race, part)())


if __name__ == "__main__":
    main()
