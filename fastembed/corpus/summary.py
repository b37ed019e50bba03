"""`Corpus.summary`: what a corpus holds, and what looks wrong with it."""

import reprlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Array, Longs, slices
from ..files.terminal import escape_controls
from .encoding import Encoded
from .origin import Origin
from .spool import unload
from .symptoms import ALL_CHECKS, Sample
from .vocabulary import Key, counts_of, keys_at

_N_COMMONEST = 10
_MEASURES = ("min", "median", "mean", "max")
_RUN_TOKENS = 2**16
_NOTABLE_SHARE = 0.01


@dataclass(frozen=True, repr=False)
class Summary:
    """What `Corpus.summary` found. Print it, or read its fields.

    Attributes:
        documents: The number of documents.
        tokens: The number of tokens in all of them.
        words: The number of distinct words.
        lengths: The `"min"`, `"median"`, `"mean"` and `"max"` of a document's number of tokens.
        commonest: The ten most frequent words, as pairs of a word and its count.
        singletons: The number of words that occur only once.
        empty: The number of documents without a token.
        duplicates: The number of documents that have the same tokens as an earlier one. Empty
            documents are not counted.
        metadata: The names of the metadata's columns.
        problems: A message for each thing that looks wrong.
    """

    documents: int
    tokens: int
    words: int
    lengths: dict[str, float]
    commonest: list[tuple[Key, int]]
    singletons: int
    empty: int
    duplicates: int
    metadata: list[str]
    problems: list[str]

    def __repr__(self) -> str:
        lengths = ", ".join(f"{name} {round(length):,}" for name, length in self.lengths.items())
        commonest = ", ".join(f"{_shown(word)} ({count:,})" for word, count in self.commonest)
        rows = [
            ("documents", f"{self.documents:,} ({self.empty:,} empty)"),
            ("duplicates", f"{self.duplicates:,}"),
            ("tokens", f"{self.tokens:,}"),
            ("words", f"{self.words:,} ({self.singletons:,} occur once)"),
            ("lengths", lengths),
            ("commonest", commonest),
            ("metadata", ", ".join(self.metadata)),
            *(("problem", problem) for problem in self.problems),
        ]
        return "\n".join(escape_controls(f"{name + ':':12}{text}") for name, text in rows if text)


def summarise(encoded: Encoded, origin: Origin) -> Summary:
    lengths, counts = np.diff(encoded.offsets), counts_of(encoded.vocabulary)
    commonest = np.argsort(-counts, kind="stable")[:_N_COMMONEST]
    hashes, sample = np.sort(_hashes(encoded)[lengths > 0]), Sample(encoded, origin)
    n_duplicates = int(np.count_nonzero(hashes[1:] == hashes[:-1]))
    return Summary(
        documents=len(lengths),
        tokens=len(encoded.tokens),
        words=len(counts),
        lengths={
            name: getattr(np, name)(lengths).item() if len(lengths) else 0 for name in _MEASURES
        },
        commonest=list(
            zip(keys_at(encoded.vocabulary, commonest), counts[commonest].tolist(), strict=True)
        ),
        singletons=int(np.count_nonzero(counts == 1)),
        empty=len(lengths) - len(hashes),
        duplicates=n_duplicates,
        metadata=list(origin.metadata.columns),
        problems=[
            *filter(None, (check(sample) for check in ALL_CHECKS)),
            *_odd_documents(lengths, n_duplicates),
        ],
    )


def _odd_documents(lengths: Longs, n_duplicates: int) -> Iterator[str]:
    n_empty = np.count_nonzero(lengths == 0)
    if n_empty == len(lengths):
        yield "there are no tokens; check the source, column, tokenizer and stop_words"
        return
    if n_empty > _NOTABLE_SHARE * len(lengths):
        yield (
            f"{n_empty / len(lengths):.0%} of the documents are empty; if blank lines separate the "
            "paragraphs of one text, pass document='file' and call split"
        )
    if n_duplicates > _NOTABLE_SHARE * len(lengths):
        yield (
            f"{n_duplicates / len(lengths):.0%} of the documents are duplicates of earlier ones, "
            "so their words count several times"
        )
    if lengths.max() > max(10_000, lengths.sum() / 2):
        yield (
            f"document {lengths.argmax()} has {lengths.max() / lengths.sum():.0%} of the tokens; "
            "for topics or document vectors, cut it into passages with split"
        )


def _hashes(encoded: Encoded) -> Array:
    """For each document, the sum of 64 mixed bits for each token with its place in it."""
    offsets = encoded.offsets
    hashes = np.zeros(len(offsets) - 1, np.uint64)
    for span in slices(len(encoded.tokens), _RUN_TOKENS):
        first, last = np.searchsorted(offsets, [span.start, span.stop - 1], side="right") - 1
        bounds = offsets[first : last + 2].clip(span.start, span.stop) - span.start
        places = np.arange(span.start, span.stop) - offsets[first : last + 1].repeat(
            np.diff(bounds)
        )
        bits = _mixed((places << 31 | encoded.tokens[span]).view(np.uint64))
        if encoded.weights is not None:
            bits = _mixed(bits ^ encoded.weights[span].view(np.uint64))
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(bits)])
        hashes[first : last + 1] += np.diff(sums[bounds])
        unload(encoded.tokens[span])
    return hashes


def _mixed(bits: Array) -> Array:
    """SplitMix64's output function."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(bits ^ (bits >> np.uint64(31)))


def _shown(word: Key) -> str:
    text = str(word)
    return text if text.strip() == text and 0 < len(text) <= 30 else reprlib.repr(text)
