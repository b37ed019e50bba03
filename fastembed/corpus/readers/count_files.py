"""Reads files of word counts: UCI's bag of words, lda-c and Matrix Market."""

import io
import os
import re
import reprlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, offsets_of
from ...basics.errors import InputError, warn
from ...files.reading import Decoding, Location, from_utf8
from ...runtime.machine import require_memory
from ..counts import encode_counts
from ..encoding import Encoded
from ..vocabulary import Key, Vocabulary

_COUNT = rb"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_UCI_HEADER = re.compile(rb"\s*" + rb"(\d{1,18})[ \t]*\n\s*" * 3)
_UCI_ROW = re.compile(rb"\s*(?:\d+\s+\d+\s+%b\s*)?" % _COUNT)
_LDAC_ROW = re.compile(rb"\s*(\d{1,18})((?:\s+\d{1,18}:%b)*)\s*" % _COUNT)
_MARKET_BODY = re.compile(rb"(?:[ \t]*(?:%[^\n]*)?\n)*")
_MARKET_STRAY = re.compile(rb"[^-+.\deE \t\n]")


def read_counts(
    path: Location, vocabulary: Location | Iterable[Key] | None, decoding: Decoding
) -> Encoded:
    if isinstance(vocabulary, str | os.PathLike):
        vocabulary = _read_words(vocabulary, decoding)
    words = None if vocabulary is None else Vocabulary(vocabulary)
    text = b"".join(decoding.pieces(path)).rstrip() + b"\n"
    try:
        if text.lstrip()[:14].lower() == b"%%matrixmarket":
            counts = _matrix_market(text.lstrip())
        elif b":" in text:
            counts = _lda_c(text, len(words or ()))
        else:
            counts = _uci(text)
        del text
        if words and len(words) > counts.shape[1]:  # as in a widespread copy of KOS
            warn(
                f"{path}: has counts for only {counts.shape[1]:,} words, so the vocabulary's "
                f"further ones, from {words[counts.shape[1]]!r} on, are left out; check that the "
                "vocabulary has no header line"
            )
            words = Vocabulary(words[: counts.shape[1]])
        return encode_counts(counts, words)
    except (ValueError, OverflowError) as error:  # ours, and SciPy's
        raise InputError(f"{path}: {error}") from error


def _read_words(path: Location, decoding: Decoding) -> Vocabulary:
    lines = decoding.text(path).rstrip(" \t\n").split("\n")
    try:
        return Vocabulary(line.strip(" \t") for line in lines)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _matrix_market(text: bytes) -> Any:
    from scipy.io import mminfo, mmread

    body = _MARKET_BODY.match(text)
    # SciPy reads a number up to its first odd character, and would take 2,5 for 2.
    if body and (stray := _MARKET_STRAY.search(text, body.end())):
        number = text.count(b"\n", 0, stray.start()) + 1
        raise _bad_line(number, text.split(b"\n")[number - 1], "numbers")
    n_entries = mminfo(io.BytesIO(text))[2]
    if n_entries > len(text):
        raise InputError(f"its header promises {n_entries:,} entries; it may be cut short")
    return mmread(io.BytesIO(text))


def _uci(text: bytes) -> Any:
    header = _UCI_HEADER.match(text)
    if not header:
        raise InputError(
            "not a file of counts in a known format; UCI's starts with a header of three lines "
            "(the numbers of documents, words and entries), lda-c's has lines such as "
            "'2 0:5 7:1', and Matrix Market's starts with %%MatrixMarket"
        )
    n_documents, n_words, n_entries = map(int, header.groups())
    entries = _uci_entries(text, header.end())
    if len(entries) != n_entries:
        raise InputError(
            f"its header promises {n_entries:,} entries, but it has {len(entries):,}; "
            "it is cut short, or its third line is wrong"
        )
    places, shape = entries[:, :2] - 1, (n_documents, n_words)
    for entry in entries[~((places >= 0) & (places < shape) & (places % 1 == 0)).all(axis=1)][:1]:
        raise InputError(
            f"it has an entry for document {entry[0]:g} and word {entry[1]:g}, but its header has "
            f"{n_documents:,} documents and {n_words:,} words, numbered from 1"
        )
    from scipy import sparse

    return sparse.coo_matrix((entries[:, 2], tuple(places.astype(np.int64).T)), shape)


def _uci_entries(text: bytes, start: int) -> Doubles:
    if start == len(text):
        return np.zeros((0, 3))
    stream = io.BytesIO(text)
    stream.seek(start)
    try:
        entries: Doubles = np.loadtxt(stream, comments=None, ndmin=2)
        if entries.shape[1] == 3 and np.isfinite(entries).all():
            return entries
    except ValueError:
        pass
    stream.seek(start)
    lines = enumerate(stream, start=text.count(b"\n", 0, start) + 1)
    odd = next((pair for pair in lines if not _UCI_ROW.fullmatch(pair[1])), None)
    if odd:
        raise _bad_line(*odd, "three numbers: a document, a word and a count")
    raise InputError("one of its numbers is too large to read")


def _lda_c(text: bytes, n_words: int) -> Any:
    from scipy import sparse

    rows = []
    for number, line in enumerate(io.BytesIO(text), start=1):
        row = _LDAC_ROW.fullmatch(line)
        if row and int(row[1]) == line.count(b":"):
            rows.append(np.array(row[2].replace(b":", b" ").split(), np.float64))
        elif line.strip():
            raise _bad_line(number, line, "a number N and then N pairs of word:count")
    words, counts = np.concatenate(rows).reshape(-1, 2).T
    shape = len(rows), max(n_words, int(words.max()) + 1)
    require_memory(24 * shape[1], f"{shape[1]:,} words", "look for a word id that is far too high")
    offsets = offsets_of(np.array([len(row) // 2 for row in rows]))
    return sparse.csr_matrix((counts, words.astype(np.int64), offsets), shape)


def _bad_line(number: int, line: bytes, expected: str) -> InputError:
    found = reprlib.repr(from_utf8(line).strip())
    return InputError(f"line {number}: expected {expected}, not {found}")
