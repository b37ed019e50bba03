"""The same calls for topics on gensim and on the layer.

python -m bench.compat_topics TABLE

TABLE has the columns `split` and `text`. Only the rows of the split "train" are used.
"""

import argparse
import csv
import importlib

from .harness import isolated, print_table, timed

LIBRARIES = "fastembed.compat.gensim", "gensim"
TUTORIAL = {"chunksize": 100, "passes": 10, "alpha": "auto", "per_word_topics": True}


def trained(name, kind, texts, words, bags, **options):
    """The layer scores both libraries' topics, since gensim takes long to."""
    from fastembed.compat.gensim.models import CoherenceModel, LdaModel

    seconds, model = timed(kind, bags, 20, words, random_state=100, **options)
    judge = LdaModel(num_topics=20, id2word=words, alpha=model.alpha, random_state=0)
    judge.state.sstats = model.state.sstats
    judge.sync_state()
    c_v = CoherenceModel(judge, texts=texts).get_coherence()
    return model, (name, f"{seconds:.2f} (bound {judge.log_perplexity(bags):.2f}, c_v {c_v:.3f})")


def tutorial(models, *data):
    yield trained("LdaModel, 10 passes in chunks of 100", models.LdaModel, *data, **TUTORIAL)[1]


def multicore(models, *data):
    yield trained("LdaMulticore, 2 passes", models.LdaMulticore, *data, workers=2, passes=2)[1]


def queries(models, texts, words, bags):
    lda, row = trained("LdaModel, defaults", models.LdaModel, texts, words, bags)
    yield row
    tfidf, some = models.TfidfModel(bags), bags[:3000]
    calls = {
        "lda[bag], 3,000 times": lambda: [lda[bag] for bag in some],
        "lda[corpus] of 3,000": lambda: list(lda[some]),
        "log_perplexity of 3,000": lambda: lda.log_perplexity(some),
        "c_v": lambda: models.CoherenceModel(lda, texts=texts).get_coherence(),
        "Dictionary": lambda: type(words)(texts),
        "doc2bow": lambda: [words.doc2bow(text) for text in texts],
        "tf-idf and LsiModel of 200 topics": lambda: models.LsiModel(tfidf[bags], 200, words),
    }
    yield from ((name, f"{timed(call)[0]:.2f}") for name, call in calls.items())


PARTS = {part.__name__: part for part in (tutorial, multicore, queries)}


def run(name, path, parts):
    import scipy.sparse
    import scipy.special  # noqa: F401 (so that no call is timed with these imports)
    import smart_open

    library = importlib.import_module(name)
    with smart_open.open(path, encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        texts = [row["text"].split() for row in rows if row["split"] == "train"]
    words = library.corpora.Dictionary(texts)
    bags = [words.doc2bow(text) for text in texts]
    return dict(row for part in parts for row in PARTS[part](library.models, texts, words, bags))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--libraries", nargs="+", choices=LIBRARIES, default=LIBRARIES)
    arguments = parser.parse_args()
    runs = [isolated(run, name, arguments.table, arguments.parts) for name in arguments.libraries]
    rows = [[call, *(figures[call] for figures in runs)] for call in runs[0]]
    print_table(["seconds", *arguments.libraries], rows)


if __name__ == "__main__":
    main()
