"""Trains on the documentation in Python's standard library, which every machine has."""

import argparse
import re
import sysconfig
import time
from collections.abc import Iterator
from pathlib import Path

from .._machine import cpu_info
from ..corpus import Corpus
from ..embeddings import Word2Vec
from .command import Command, Result

_QUERIES = ("file", "error", "integer", "thread", "socket", "unicode", "directory", "hour")
_NOT_DOCUMENTATION = {"site-packages", "dist-packages", "test", "tests", "idle_test", "encodings"}
_DOCSTRING = re.compile(r'^[ \t]*r?"""(.*?)"""', re.MULTILINE | re.DOTALL)


def _documentation() -> Iterator[str]:
    """Help topics and docstrings. Modules are read as text, since importing some has effects."""
    from pydoc_data.topics import topics

    yield from topics.values()
    library = Path(sysconfig.get_path("stdlib"))
    packages = [folder for folder in library.iterdir() if folder.name not in _NOT_DOCUMENTATION]
    modules = [*library.glob("*.py"), *(path for f in packages for path in f.rglob("*.py"))]
    for path in sorted(modules):
        if _NOT_DOCUMENTATION.isdisjoint(path.relative_to(library).parts) and path.stem != "topics":
            yield from _DOCSTRING.findall(path.read_text("utf-8", "replace"))


def _run(_: argparse.Namespace) -> Result:
    corpus = Corpus(list(dict.fromkeys(_documentation())), tokenizer="words")
    start = time.perf_counter()
    model = Word2Vec(vector_size=64, epochs=30, sample=3e-4, min_count=8).fit(corpus)
    seconds = time.perf_counter() - start
    neighbours = {
        word: [key for key, _ in model.vectors_.most_similar(word, topn=6)]
        for word in _QUERIES
        if word in model.vectors_
    }
    cpu = cpu_info()
    lines = [
        f"Python's docstrings and help topics: {corpus.n_tokens:,} tokens.",
        "",
        f"Word2vec, {model.epochs} epochs in {seconds:.1f} s ({cpu.threads} threads, {cpu.isa}):",
        *(f"  {word:<10} {', '.join(map(str, keys))}" for word, keys in neighbours.items()),
    ]
    return Result({"tokens": corpus.n_tokens, "neighbours": neighbours}, lines)


COMMAND = Command("demo", "train on Python's own documentation", lambda _: None, _run)
