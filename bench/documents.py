"""Document vectors beside gensim's, judged by a linear classifier.

python -m bench.documents TABLE

TABLE has the columns `split` (train, test or anything else for unlabelled), `label` and `text`.
Vectors are learned from all rows but the test rows, whose vectors are inferred. With `--validate`,
a fifth of the training rows stand in for the test rows, which is how settings are chosen.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import fastembed as fe

from . import word2vec
from .harness import describe_machine, isolated, print_runs, timed

SELF_QUERIES = 2000


def run_doc2vec(path, documents, options):
    seconds, model = timed(fe.Doc2Vec(**options, progress=False).fit, path)
    model.set_params(threads=1)  # as gensim infers
    return seconds, model.doc_vectors_.matrix, *timed(model.transform, documents)


def run_gensim(path, documents, options):
    from gensim.models import Doc2Vec

    shared = {name: options[name] for name in ("window", "sample", "min_count", "epochs")}
    shared |= {"dm": options["architecture"] == "dm", "alpha": options["learning_rate"]}
    seconds, model = timed(Doc2Vec, corpus_file=path, **shared, workers=options["threads"])
    inferring, inferred = timed(lambda: np.array(list(map(model.infer_vector, documents))))
    return seconds, model.dv.vectors, inferring, inferred


def run_pooled(path, documents, model):
    seconds, _ = timed(model.fit, path)
    return seconds, model.transform(path), *timed(model.transform, documents)


def run_pooled_gensim(path, documents, options):
    """Its vectors are pooled as `Word2Vec.transform` pools ours."""
    trained = word2vec.run_gensim(path, options)
    rows = {key: row for row, key in enumerate(trained.keys)}

    def pool(texts):
        known = ([rows[word] for word in words if word in rows] for words in texts)
        return np.array([trained.vectors[ids].sum(axis=0) / max(1, len(ids)) for ids in known])

    return trained.measures["seconds"], pool(fe.Corpus(path)), *timed(pool, documents)


def contenders(shared):
    for architecture in ("dbow", "dm"):
        model = fe.Doc2Vec(architecture=architecture)
        options = shared | {"architecture": architecture, "window": model.window}
        options |= {"sample": model.sample, "learning_rate": model._default_rate()}
        yield architecture, run_doc2vec, options
        yield f"gensim-{architecture}", run_gensim, options
    yield "doc2vecc", run_pooled, fe.Doc2VecC(**shared)
    yield "word2vec", run_pooled, fe.Word2Vec(**shared)
    yield "recommended", run_pooled, fe.Word2Vec.recommended(**shared)
    skipgram = word2vec.SKIPGRAM | shared | {"seed": 0}
    yield "gensim-word2vec", run_pooled_gensim, skipgram


def read_table(path, validate):
    """The corpus, its labels, and masks of the rows to learn from, classify by and test on."""
    corpus = fe.Corpus(path, column="text", metadata=["split", "label"], tokenizer="words")
    labelled, test = (corpus.metadata["split"] == split for split in ("train", "test"))
    seen = ~test
    if validate:
        test = labelled & (np.random.default_rng(0).random(len(corpus)) < 0.2)
    return corpus, np.array(corpus.metadata["label"].tolist()), seen & ~test, labelled & ~test, test


def accuracy(features, labels, test_features, test_labels):
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer, StandardScaler

    classifier = make_pipeline(
        Normalizer(), StandardScaler(), LogisticRegression(C=0.1, max_iter=500)
    )
    return classifier.fit(features, labels).score(test_features, test_labels)


def race(table, models, *, validate=False, **shared):
    """All models share `min_count`, `epochs` and `threads`."""
    corpus, labels, seen, labelled, test = read_table(table, validate)
    # gensim skips an empty line, after which its rows would belong to other documents.
    seen, labelled = (mask & (np.diff(corpus.offsets) > 0) for mask in (seen, labelled))
    # Its threads each take one stretch of the file, so it needs the rows shuffled.
    order = np.random.default_rng(0).permutation(np.flatnonzero(seen))
    documents = [*corpus[order[:SELF_QUERIES]], *corpus[test]]
    n_again, known = len(documents) - test.sum(), labelled[order]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "documents.txt"
        path.write_text("".join(" ".join(tokens) + "\n" for tokens in corpus[order]), "utf-8")
        for name, run, options in contenders(shared):
            if name not in models:
                continue
            training, learned, inferring, inferred = isolated(run, str(path), documents, options)
            score = accuracy(learned[known], labels[order][known], inferred[n_again:], labels[test])
            nearest = fe.Vectors(range(len(order)), learned).most_similar_batch(inferred[:n_again])
            found = np.mean(nearest.rows[:, 0] == np.arange(n_again))
            times = {"training": training, "inferring": inferring}
            yield {"name": name} | times | {"accuracy": score, "finds itself": found}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--models", nargs="+", default=["dbow", "gensim-dbow", "dm", "gensim-dm"])
    parser.add_argument("--validate", action="store_true")
    parser.add_argument("--epochs", type=int, default=20)
    parser.add_argument("--min-count", type=int, default=5)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    print(describe_machine(arguments.threads))
    print_runs(race(**vars(arguments)))


if __name__ == "__main__":
    main()
