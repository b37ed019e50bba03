"""Reading the same documents from a text file, from Parquet and from Arrow tables; and preparing.

python -m bench.sources CORPUS [--column NAME] [--repeats 1 10]

Every round is the first reading in a new process. pyarrow is imported before the clock starts, and
the heap is what reading adds to the process at its peak.
"""

import tempfile
from pathlib import Path

import numpy as np

from .harness import HeapWatch, corpus_parser, describe_machine, isolated, log, print_table, timed

SOURCES = ["text", "Parquet", "Parquet of token lists", "Arrow file", "Hugging Face Dataset"]


def write_copies(path, column, repeats, folder):
    """With the writers' defaults, which put up to a million rows in one row group."""
    import datasets
    import pyarrow as pa
    from pyarrow import compute, feather, parquet

    from fastembed.corpus.readers.files import Files
    from fastembed.corpus.readers.options import FileOptions

    texts = [" ".join(text.split()) for text in Files([path], FileOptions(column=column)).texts()]
    paths = [Path(folder) / name for name in ("a.txt", "a.parquet", "b.parquet", "a.arrow", "hf")]
    with paths[0].open("w", encoding="utf-8") as file:
        for _ in range(repeats):
            file.writelines(f"{text}\n" for text in texts)
    strings = pa.chunked_array([pa.array(texts)] * repeats)
    table = pa.table({"text": strings})
    parquet.write_table(table, paths[1])
    parquet.write_table(pa.table({"text": compute.split_pattern(strings, " ")}), paths[2])
    feather.write_feather(table, paths[3])
    datasets.disable_progress_bars()
    datasets.Dataset(table).save_to_disk(paths[4])
    return dict(zip(SOURCES, paths, strict=True))


def read(path, threads):
    import pyarrow.parquet  # noqa: F401

    from fastembed import Corpus

    column = None if path.suffix == ".txt" else "text"
    if path.is_dir():
        import datasets

        path = datasets.load_from_disk(path)
    with HeapWatch() as before:
        pass
    with HeapWatch() as heap:
        seconds, corpus = timed(Corpus, path, column=column, threads=threads, progress=False)
    return seconds, heap.peak_megabytes - before.peak_megabytes, corpus.n_tokens


def prepare(path):
    from fastembed import Corpus

    corpus = Corpus(path, progress=False)
    passages = corpus.split(200)
    calls = [
        lambda: corpus.split(200),
        lambda: passages.filter(min_df=5, max_df=0.5, min_sources=2, min_length=3, numbers=False),
        passages.summary,
    ]
    return [corpus.n_tokens, *(timed(call, rounds=3)[0] for call in calls)]


def main():
    parser = corpus_parser(__doc__)
    parser.add_argument("--repeats", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=11)
    arguments = parser.parse_args()
    reading, preparing = [], []
    for repeats in arguments.repeats:
        with tempfile.TemporaryDirectory() as folder:
            paths = isolated(write_copies, arguments.corpus, arguments.column, repeats, folder)
            rounds = [
                [isolated(read, path, arguments.threads) for path in paths.values()]
                for _ in range(arguments.rounds)
            ]
            seconds = np.array(rounds)[:, :, 0]
            ratios = np.median(seconds / seconds[:, :1], axis=0)  # within each round
            for name, ratio, medians in zip(paths, ratios, np.median(rounds, axis=0), strict=True):
                wall, heap, n_tokens = medians
                figures = f"{wall:.2f}", f"{ratio:.2f}", f"{heap:.0f}"
                reading.append([name, f"{n_tokens:,.0f}", *figures])
                log(reading[-1])
            n_tokens, *seconds = isolated(prepare, paths["text"])
            preparing.append([f"{n_tokens:,}", *(f"{value:.3f}" for value in seconds)])
    print(describe_machine(arguments.threads))
    print_table(["source", "tokens", "seconds", "against text", "heap MB"], reading)
    print_table(["tokens", "split", "filter", "summary"], preparing)


if __name__ == "__main__":
    main()
