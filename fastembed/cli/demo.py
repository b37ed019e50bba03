"""Trains on the documentation in Python's standard library, which every machine has."""

import argparse
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from ..corpus import Corpus
from ..embeddings import Word2Vec
from ..models.model import AnyModel
from ..runtime.machine import cpu_info
from ..topics import LDA
from .command import Command, Result
from .topic_commands import list_topics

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
    word2vec = Word2Vec.recommended(vector_size=64, epochs=30, min_count=8).fit(corpus)
    neighbours = {
        word: [key for key, _ in word2vec.vectors_.most_similar(word, topn=6)]
        for word in _QUERIES
        if word in word2vec.vectors_
    }
    lda = LDA(n_topics=12, iterations=200, stop_words="english", min_df=5).fit(corpus)
    topics = list_topics(lda, topn=9, relevance=0.6)
    cpu = cpu_info()
    lines = [
        f"Python's own documentation: {corpus.n_tokens:,} tokens; {cpu.threads} threads, {cpu.isa}",
        f"\nNeighbours by word2vec, {word2vec.epochs} epochs in {_seconds(word2vec)}",
        *(f"  {word:<10} {', '.join(map(str, keys))}" for word, keys in neighbours.items()),
        f"\nTopics by LDA, {lda.iterations} sweeps in {_seconds(lda)}",
        *(f"  {line.expandtabs(4)}" for line in topics.lines),
    ]
    return Result(
        {"tokens": corpus.n_tokens, "neighbours": neighbours, "topics": topics.data}, lines
    )


def _seconds(model: AnyModel) -> str:
    return f"{sum(epoch.seconds for epoch in model.history_):.1f} s"


COMMAND = Command(
    "demo", "Train word vectors and topics on Python's own documentation.", lambda _: None, _run
)
