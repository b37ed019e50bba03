"""Generated corpora at the large end: very many words, or more than 2**31 tokens.

python -m bench.large words
python -m bench.large tokens    (needs 9 GB in TMPDIR)
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import fastembed as fe

from .harness import HeapWatch, describe_machine, isolated, print_table, timed
from .workloads import GROUP_WORDS, MIN_COUNT, grouped_documents


def step(name, rows, function, *arguments, **options):
    with HeapWatch() as heap:
        seconds, result = timed(function, *arguments, **options)
    rows.append([name, f"{seconds:.2f}", f"{heap.peak_megabytes:.0f}"])
    return result


def train_many_words(path, n_words, size):
    rows = []
    corpus = step("encode", rows, fe.Corpus, grouped_documents(n_words))
    model = step("train", rows, fe.Word2Vec(vector_size=size, min_count=MIN_COUNT).fit, corpus)
    step("save", rows, model.save, path)
    print(corpus)
    return rows


def serve_many_words(path):
    rows = []
    vectors = step("map", rows, fe.load, path, mmap=True).vectors_
    queries = vectors.vocabulary[:: len(vectors) // 1000][:1000]
    step("first query", rows, vectors.most_similar, queries[0])
    step("later query", rows, vectors.most_similar, queries[1])
    found = step("1,000 queries", rows, vectors.most_similar_batch, queries)
    same = found.keys[:, 0] // GROUP_WORDS == np.array(queries) // GROUP_WORDS
    print(f"{same.mean():.1%} of nearest neighbours are in the query's group")
    return rows


def train_many_tokens():
    """Ten words occur only past position 2**31, in two groups that the vectors must tell apart."""
    rows, generator = [], np.random.default_rng(0)
    documents = np.tile(np.arange(250, 0, -1, dtype=np.uint8) % 200, (2**31 // 250 + 201, 1))
    documents[-200:] = (
        200 + generator.integers(5, size=(200, 250)) + np.arange(200)[:, None] % 2 * 5
    )
    corpus = step("encode", rows, fe.Corpus, documents)
    del documents
    model = step("train", rows, fe.Word2Vec(vector_size=16, sample=1e-6, epochs=1).fit, corpus)
    nearest = sorted(key for key, _ in model.vectors_.most_similar(200, topn=4))
    print(f"{model.history_[0].tokens:,} tokens trained; nearest to 200: {nearest}")
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["words", "tokens"])
    parser.add_argument("--words", type=int, default=1_200_000)
    parser.add_argument("--size", type=int, default=300)
    arguments = parser.parse_args()
    print(describe_machine(fe.cpu_info().threads))
    if arguments.case == "tokens":
        rows = train_many_tokens()
    else:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "model.safetensors"
            rows = isolated(train_many_words, path, arguments.words, arguments.size)
            rows += isolated(serve_many_words, path)
    print_table(["step", "seconds", "heap MB"], rows)


if __name__ == "__main__":
    main()
