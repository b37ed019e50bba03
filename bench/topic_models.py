"""The topic models side by side, each with its defaults.

python -m bench.topic_models TABLE

TABLE has the columns `split` (train or test), `label` and `text`.
"""

import argparse

import fastembed as fe

from .documents import accuracy
from .harness import describe_machine, isolated, peak_megabytes, print_table, timed

MODELS = {
    "LDA": (fe.LDA, {}),
    "VariationalLDA": (fe.VariationalLDA, {}),
    "VariationalLDA, online": (fe.VariationalLDA, {"batch_size": 2048}),
    "PLSI": (fe.PLSI, {}),
    "LSI": (fe.LSI, {}),
}


def run(name, arguments):
    corpus = fe.Corpus(arguments.table, column="text", id_column="label", metadata=["split"])
    training, test = (corpus[corpus.metadata["split"] == split] for split in ("train", "test"))
    kind, options = MODELS[name]
    model = kind(n_topics=arguments.topics, threads=arguments.threads, **options)
    seconds, _ = timed(model.fit, training)
    cells = [name, f"{seconds:.1f}", f"{peak_megabytes():.0f}"]
    cells.append(f"{model.perplexity(test):.0f}" if hasattr(model, "perplexity") else "")
    score = accuracy(model.transform(training), training.ids, model.transform(test), test.ids)
    return [*cells, f"{model.coherence(corpus):.3f}", f"{score:.3f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("--topics", type=int, default=50)
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    print(describe_machine(arguments.threads))
    rows = [isolated(run, name, arguments) for name in MODELS]
    print_table(["", "seconds", "peak MB", "perplexity", "NPMI", "accuracy"], rows)


if __name__ == "__main__":
    main()
