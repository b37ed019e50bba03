"""One query among many keys: by type, within a subset, after loading, and through the index.

python -m bench.search CORPUS

The vectors are real: those of the corpus's words, and those of its short passages, which are many.
"""

import argparse
import os
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from .harness import describe_machine, isolated, print_table, timed

N_QUERIES = 1000


def milliseconds(function, queries):
    function(queries[0])
    return 1e3 * median(timed(function, query)[0] for query in queries)


def sample(vectors, count, seed=1):
    rows = np.random.default_rng(seed).permutation(len(vectors))[:count]
    return [vectors.vocabulary[row] for row in rows]


def first_query(path, key):
    import fastembed as fe

    loading, vectors = timed(fe.load, path, mmap=True)
    return 1e3 * loading, 1e3 * timed(vectors.most_similar, key)[0]


def one_query(path, peer):
    """Among all keys and among a tenth. gensim gets `KeyedVectors` of that tenth alone."""
    import fastembed as fe

    vectors = fe.load(path)
    keys, subset = sample(vectors, 200), vectors.subset(sample(vectors, len(vectors) // 10, 2))
    if peer:
        whole, part = vectors.to_gensim(), subset.to_gensim()
        among = milliseconds(lambda key: part.most_similar(whole[key]), keys)
        return milliseconds(whole.most_similar, keys[:50]), among
    among = milliseconds(lambda key: vectors.most_similar(key, among=subset), keys)
    return milliseconds(vectors.most_similar, keys[:50]), among


def recall(exact, other):
    """By cosine, since passages can tie."""
    keys = sample(exact, N_QUERIES)
    truth, rows = exact.most_similar_batch(keys).scores, other.most_similar_batch(keys).rows
    units = exact.unit_matrix()
    cosines = np.einsum("ij,ikj->ik", units[list(map(exact.vocabulary.index, keys))], units[rows])
    return np.mean(cosines >= truth[:, -1:] - 1e-6)


def rows_for(vectors, path, arguments):
    def medians(function, *given):
        return np.median([isolated(function, *given) for _ in range(arguments.rounds)], axis=0)

    def row(name, stored):
        stored.save(path)
        os.sync()
        loading, first = medians(first_query, path, stored.vocabulary[0])
        whole, among = medians(one_query, path, False)
        figures = (f"{ms:.2f}" for ms in (whole, among, loading, first))
        return [
            name,
            f"{path.stat().st_size / 1e6:.0f}",
            f"{recall(vectors, stored):.2%}",
            *figures,
        ]

    yield row("float32", vectors)
    yield ["gensim", "", "", *(f"{ms:.2f}" for ms in medians(one_query, path, True)), "", ""]
    yield row("float16", vectors.quantize("float16"))
    yield row("int8", small := vectors.quantize("int8"))
    if arguments.recall < 1:
        seconds, indexed = timed(small.approximate, arguments.recall)
        yield row(f"int8, index (built in {seconds:.0f} s, states {indexed.recall:.1%})", indexed)


def main():
    import fastembed as fe

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--size", type=int, default=100)
    parser.add_argument("--passages", type=int, default=1_000_000)
    parser.add_argument("--recall", type=float, default=0.95, help="1 leaves the index out")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    corpus = fe.Corpus(arguments.corpus)
    model = fe.Word2Vec.recommended(vector_size=arguments.size, epochs=2).fit(corpus)
    passages = corpus.split(tokens=max(1, corpus.n_tokens // arguments.passages))
    pooled = model.set_params(pooling="sif").transform(passages)[: arguments.passages]
    sets = {
        "words": model.vectors_,
        "passages": fe.Vectors((f"passage{row}" for row in range(len(pooled))), pooled),
    }
    print(describe_machine(fe.cpu_info().threads))
    header = ["MB", "recall at 10", "one query, ms", "among a tenth", "load, mapped", "first query"]
    with tempfile.TemporaryDirectory() as folder:
        for name, vectors in sets.items():
            rows = rows_for(vectors, Path(folder) / "vectors", arguments)
            print_table([f"{len(vectors):,} {name}", *header], rows)


if __name__ == "__main__":
    main()
