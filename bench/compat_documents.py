"""The same calls of Doc2Vec and Phrases in gensim and in `fastembed.compat.gensim`.

python -m bench.compat_documents TABLE [--only dbow,phrases]

TABLE has the columns `split` (train or test), `label` and `text`. A linear classifier learns from
the training documents' own vectors, and is scored on those inferred for the test documents.
"""

import argparse
from importlib import import_module

import numpy as np

import fastembed as fe

from .harness import describe_machine, log, print_table, timed

LIBRARIES = {"fastembed": "fastembed.compat.gensim.models", "gensim": "gensim.models"}
CALLS = {
    "dm": {},
    "dbow": {"dm": 0},
    "dbow-words": {"dm": 0, "dbow_words": 1},
    "dbow-hs": {"dm": 0, "hs": 1, "negative": 0},
    "dbow-hs-and-negative": {"dm": 0, "hs": 1},
    "dm-concat": {"dm_concat": 1, "window": 2},
    "dm-sum": {"cbow_mean": 0},
    "dbow-labels-too": {"dm": 0},
    "dm-labels-too": {},
}
SELF_QUERIES = 300


def run_doc2vec(library, name, train, test, threads):
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import normalize

    module = import_module(f"{library}.doc2vec")
    documents = [
        module.TaggedDocument(words, [number, label] if name.endswith("labels-too") else [number])
        for number, (words, label) in enumerate(zip(*train, strict=True))
    ]
    training, model = timed(module.Doc2Vec, documents, workers=threads, **CALLS[name])
    inferring, inferred = timed(lambda: [model.infer_vector(words) for words in test[0]])
    own = normalize(model.dv.vectors[: len(documents)])
    if name.endswith("labels-too"):
        labels = model.dv.index_to_key[len(documents) :]
        nearest = (inferred @ normalize(model.dv[labels]).T).argmax(axis=1)
        accuracy = np.mean(np.take(labels, nearest) == test[1])
    else:
        classifier = LogisticRegression(C=10, max_iter=300).fit(own, train[1])
        accuracy = classifier.score(normalize(inferred), test[1])
    again = [model.infer_vector(words) for words in train[0][:SELF_QUERIES]]
    found = np.mean((again @ own.T).argmax(axis=1) == np.arange(len(again)))
    return [f"{training:.2f}", f"{inferring:.2f}", f"{accuracy:.3f}", f"{found:.3f}"]


def run_phrases(library, documents):
    module = import_module(f"{library}.phrases")

    def join(model):
        return [model[words] for words in documents]

    counting, model = timed(
        module.Phrases, documents, connector_words=module.ENGLISH_CONNECTOR_WORDS
    )
    freezing, frozen = timed(model.freeze)
    seconds = counting, timed(join, model)[0], freezing, timed(join, frozen)[0]
    return [*(f"{each:.2f}" for each in seconds), f"{len(frozen.phrasegrams):,}"]


def read_splits(table, most):
    corpus = fe.Corpus(table, column="text", metadata=["split", "label"])
    for split in ("train", "test"):
        rows = np.flatnonzero(corpus.metadata["split"] == split)
        part = corpus[np.random.default_rng(0).permutation(rows)[:most]]
        yield list(part), [str(label) for label in part.metadata["label"]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--only", default=",".join([*CALLS, "phrases"]))
    parser.add_argument("--documents", type=int, help="the most to take of each split")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    train, test = read_splits(arguments.table, arguments.documents)
    chosen, rows = arguments.only.split(","), []
    print(describe_machine(arguments.threads))
    for name in (name for name in CALLS if name in chosen):
        for title, library in LIBRARIES.items():
            rows.append([name, title, *run_doc2vec(library, name, train, test, arguments.threads)])
            log(" ".join(rows[-1]))
    if rows:
        print_table(["call", "", "train, s", "infer, s", "accuracy", "finds itself"], rows)
    if "phrases" in chosen:
        print_table(
            ["", "count, s", "join, s", "freeze, s", "join frozen, s", "phrases"],
            [[title, *run_phrases(library, train[0])] for title, library in LIBRARIES.items()],
        )


if __name__ == "__main__":
    main()
