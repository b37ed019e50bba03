"""The sentence encoders on four tasks, each beside a tf-idf baseline.

python -m bench.neural DATA

DATA is the folder that docs/benchmarks.md describes. `--validate` scores on validation data
instead of the test data, which is how settings are chosen.
"""

import argparse
import csv
import re
from pathlib import Path

import numpy as np
import smart_open
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

import fastembed as fe
from fastembed import neural

from .harness import describe_machine, log, print_table, timed

ENCODERS = ["cnn", "dcnn", "gru", "lstm", "attention", "dan", "rnn"]
POLARITY = {0: "negative", 1: "negative", 3: "positive", 4: "positive"}


def read_rows(path):
    """The columns of a TSV file, as arrays."""
    with smart_open.open(path, encoding="utf-8") as file:
        header, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    return dict(zip(header, np.array(rows, object).T, strict=True))


def unlabelled_reviews(data):
    reviews = read_rows(data / "imdb.tsv.xz")
    texts = reviews["text"][reviews["split"] != "test"]
    return [text.replace("<br />", " ") for text in np.random.default_rng(0).permutation(texts)]


def word_vectors(name, arguments):
    """Skip-gram on `wiki17`, or on the reviews of `imdb` outside its test split."""
    path = arguments.vectors and arguments.vectors / f"{name}.safetensors"
    if path and path.exists():
        return fe.load(path)
    source = (
        unlabelled_reviews(arguments.data) if name == "imdb" else arguments.data / "wiki17.txt.xz"
    )
    model = fe.Word2Vec(tokenizer="words", epochs=10, threads=arguments.threads).fit(source)
    if path:
        model.vectors_.save(path)
    return model.vectors_


def tf_idf(**options):
    return TfidfVectorizer(token_pattern=r"\w+", sublinear_tf=True, **options)


def baseline(texts, labels, new_texts):
    classifier = make_pipeline(tf_idf(ngram_range=(1, 2)), LogisticRegression(C=30, max_iter=1000))
    return classifier.fit(texts, labels).predict(new_texts)


def trec(arguments, shared):
    rows = read_rows(arguments.data / "trec.tsv")
    texts, labels, test = rows["text"], rows["label"], rows["split"] == "test"
    training = ~test
    if arguments.validate:
        test = training & (np.random.default_rng(1).random(len(texts)) < 0.15)
        training &= ~test
    plain = np.mean(baseline(texts[training], labels[training], texts[test]) == labels[test])
    with_vectors = {"vectors": word_vectors("wiki17", arguments), "tokenizer": "words"}
    for task, options in {"TREC": with_vectors, "TREC, defaults": {}}.items():
        for encoder in arguments.encoders:
            model = neural.SentenceClassifier(encoder=encoder, **(shared | options))
            seconds, _ = timed(model.fit, texts[training], labels[training])
            yield task, encoder, seconds, model.score(texts[test], labels[test]), plain


def sentiment(arguments, shared):
    """The RNTN learns from every node. The others, and the baseline, see only whole sentences."""

    def polar(split):
        trees = neural.read_trees(arguments.data / "sst" / f"{split}.txt")
        return [tree.relabel(POLARITY) for tree in trees]

    def sentences(trees):
        judged = [tree for tree in trees if tree.label]
        return [" ".join(tree.words) for tree in judged], [tree.label for tree in judged]

    training, dev, test = map(polar, ["train", "dev", "dev" if arguments.validate else "test"])
    plain = np.mean(baseline(*sentences(training), sentences(test)[0]) == sentences(test)[1])
    options = {"vectors": word_vectors("imdb", arguments), "tokenizer": "words"} | shared
    model = neural.TreeClassifier(**options)
    seconds, _ = timed(model.fit, training + dev, validation=-1 - np.arange(len(dev)))
    yield "Sentiment Treebank", "rntn", seconds, model.score(test), plain
    held_out = -1 - np.arange(len(sentences(dev)[0]))
    for encoder in ("cnn", "lstm"):
        model = neural.SentenceClassifier(encoder=encoder, **options)
        seconds, _ = timed(model.fit, *sentences(training + dev), validation=held_out)
        yield "Sentiment Treebank", encoder, seconds, model.score(*sentences(test)), plain


def stance(arguments, shared):
    rows = read_rows(arguments.data / "stance.tsv")
    texts, labels, targets, split = (rows[name] for name in ("text", "label", "target", "split"))
    seen, test = split != "test", split == ("val" if arguments.validate else "test")

    def f1(predicted):
        return f1_score(labels[test], predicted, labels=["favor", "against"], average="macro")

    options = {"vectors": word_vectors("wiki17", arguments), "tokenizer": "words"} | shared
    for task, aims in {"Stance": targets, "Stance, without the target": None}.items():
        groups, guesses = np.zeros(len(texts)) if aims is None else aims, labels.copy()
        for group in np.unique(groups):  # a baseline for each target
            own, asked = (groups == group) & (split == "train"), (groups == group) & test
            guesses[asked] = baseline(texts[own], labels[own], texts[asked])
        plain = f1(guesses[test])
        known, new = (None, None) if aims is None else (aims[seen], aims[test])
        model = neural.SentenceClassifier(encoder="attention", **options)
        held_out = split[seen] == "val"
        seconds, _ = timed(model.fit, texts[seen], labels[seen], targets=known, validation=held_out)
        yield task, "attention", seconds, f1(model.predict(texts[test], targets=new)), plain


def next_sentence(arguments, shared):
    """The baseline picks the sentence of the highest tf-idf cosine, in trials of the same kind."""
    reviews = read_rows(arguments.data / "imdb.tsv.xz")
    unlabelled = unlabelled_reviews(arguments.data)
    tests = np.random.default_rng(0).permutation(reviews["text"][reviews["split"] == "test"])
    training, held_out = (
        [re.split(r"(?<=[.!?])\s+", text.replace("<br />", " ")) for text in texts]
        for texts in (
            unlabelled[: arguments.reviews],
            unlabelled[-1000:] if arguments.validate else tests[:1000],
        )
    )
    options = {"vectors": word_vectors("imdb", arguments), "tokenizer": "words"}
    model = neural.SkipThoughts(**(options | {"freeze_vectors": True} | shared))
    seconds, _ = timed(model.fit, training)

    weigh = tf_idf().fit(sentence for document in training for sentence in document).transform
    weights = weigh(sentence for document in held_out for sentence in document)
    owners = np.repeat(np.arange(len(held_out)), [len(document) for document in held_out])
    firsts = np.flatnonzero(np.diff(owners) == 0)
    candidates = [
        firsts + 1,
        *np.random.default_rng(0).integers(len(owners), size=(9, len(firsts))),
    ]
    true, *wrong = (weights[firsts].multiply(weights[rows]).sum(axis=1).A1 for rows in candidates)
    plain = np.mean(true > np.max(wrong, axis=0))
    yield "Next sentence", "skip-thoughts", seconds, model.score(held_out), plain


TASKS = {"trec": trec, "sst": sentiment, "stance": stance, "next": next_sentence}


def parser():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tasks", nargs="+", default=list(TASKS), choices=list(TASKS))
    parser.add_argument("--encoders", nargs="+", default=ENCODERS, help="for TREC")
    parser.add_argument("--reviews", type=int, default=6000, help="that skip-thoughts learns from")
    parser.add_argument("--vectors", type=Path, help="a folder to keep the word vectors in")
    parser.add_argument("--validate", action="store_true")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int, default=2)
    return parser


def main():
    arguments = parser().parse_args()
    shared = {name: getattr(arguments, name) for name in ("device", "seed", "threads")}
    rows = []
    for name in arguments.tasks:
        for task, encoder, seconds, score, plain in TASKS[name](arguments, shared):
            rows.append([task, encoder, f"{seconds:.0f}", f"{score:.3f}", f"{plain:.3f}"])
            log(rows[-1])
    print(f"{describe_machine(arguments.threads)}, on {arguments.device}")
    print_table(["task", "encoder", "seconds", "score", "tf-idf baseline"], rows)


if __name__ == "__main__":
    main()
