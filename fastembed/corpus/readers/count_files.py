"""Reads files of word counts: UCI's bag of words, lda-c and Matrix Market."""

import io
import os
import re
import reprlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, offsets_of
from ...basics.errors import InputError, warn
from ...files.reading import Decoding, Location, from_utf8
from ...runtime.machine import require_memory
from ..counts import encode_counts
from ..encoding import Encoded
from ..vocabulary import Key, Vocabulary
from .word_lists import read_word_list

_COUNT = rb"[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"
_UCI_HEADER = re.compile(rb"\s*" + (rb"(%b)[ \t]*\n\s*" % _COUNT) * 3)
_UCI_ROW = re.compile(rb"\s*(?:\d+\s+\d+\s+%b\s*)?" % _COUNT)
_LDAC_ROW = re.compile(rb"\s*(\d{1,18})((?:\s+\d{1,18}:%b)*)\s*" % _COUNT)
_MARKET_BANNER = re.compile(rb"\s*%%MatrixMarket\s", re.IGNORECASE)
_MARKET_SIZES = re.compile(rb"^[ \t]*[^%\s].*", re.MULTILINE)  # the first line that is no comment
_MARKET_INTEGERS = re.compile(rb"(?:unsigned-)?integer", re.IGNORECASE)
_MARKET_NUMBER = rb"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
# The lines that SciPy may misread: it takes 2,5 for 2, and 1e+05 for 1 where an integer is due.
_ODD_ENTRY = re.compile(rb"\n(?![ \t]*(?:\d+[ \t]+\d+(?:[ \t]+%b)?[ \t]*)?\n)(.+)" % _MARKET_NUMBER)
_ODD_VALUE = re.compile(rb"\n(?![ \t]*(?:%b[ \t]*)?\n)(.+)" % _MARKET_NUMBER)

_Words = Vocabulary | Mapping[Any, Any]


def read_counts(
    path: Location, vocabulary: Location | Iterable[Key] | None, decoding: Decoding
) -> Encoded:
    words = None if vocabulary is None else _words_of(vocabulary, decoding)
    text = b"".join(decoding.pieces(path)).rstrip() + b"\n"
    try:
        if is_matrix_market(text):
            counts = _matrix_market(text.lstrip())
        elif b":" in text:
            counts = _lda_c(text, len(words or ()))
        else:
            counts = _uci(text)
        del text
        if words and len(words) > counts.shape[1]:
            return encode_counts(*_of_one_width(path, counts, words))
        return encode_counts(counts, words)
    except (IndexError, OverflowError, ValueError) as error:  # ours, and SciPy's
        raise InputError(f"{path}: {error}") from error


def is_matrix_market(head: bytes) -> bool:
    return bool(_MARKET_BANNER.match(head))


def _words_of(vocabulary: Location | Iterable[Key], decoding: Decoding) -> _Words:
    if isinstance(vocabulary, str | os.PathLike):
        return read_word_list(vocabulary, decoding)
    return vocabulary if isinstance(vocabulary, Mapping) else Vocabulary(vocabulary)


def _of_one_width(path: Location, counts: Any, words: _Words) -> tuple[Any, Iterable[Key]]:
    """For more words than columns. A list may be out of step with them, but ids cannot be."""
    from scipy import sparse

    n_documents, n_columns = counts.shape
    if isinstance(words, Mapping):  # gensim's files end at the last word that occurs
        counts = sparse.coo_matrix(counts)
        counts.resize(n_documents, len(words))
        return counts, words
    warn(  # as for a widespread copy of KOS
        f"{path}: has counts for only {n_columns:,} words, so the vocabulary's further ones, from "
        f"{words[n_columns]!r} on, are left out; check that the vocabulary has no header line"
    )
    return counts, words[:n_columns]


def _matrix_market(text: bytes) -> Any:
    from scipy.io import mminfo, mmread

    text = _respelled(text)
    n_entries = mminfo(io.BytesIO(text))[2]
    if n_entries > len(text):
        raise InputError(f"its header promises {n_entries:,} entries; it may be cut short")
    return mmread(io.BytesIO(text))


def _respelled(text: bytes) -> bytes:
    """A Matrix Market file with its sizes and indices in plain digits, and its values as reals."""
    banner = text[: text.index(b"\n")]
    if not (first := _MARKET_SIZES.search(text)):
        return text
    is_dense, (start, end) = b"array" in banner.lower(), first.span()

    def plain(line: bytes, position: int, lengths: tuple[int, ...], n_whole: int) -> bytes:
        fields = line.split()
        if len(fields) in lengths and all(re.fullmatch(_COUNT, field) for field in fields):
            with suppress(InputError):
                whole = [b"%d" % _whole(field) for field in fields[:n_whole]]
                return b" ".join([*whole, *(field.lstrip(b"+") for field in fields[n_whole:])])
        expected = "numbers, of which sizes and indices are whole"
        raise _bad_line(text.count(b"\n", 0, position) + 1, line, expected)

    odd, lengths, n_indices = (_ODD_VALUE, (1,), 0) if is_dense else (_ODD_ENTRY, (2, 3), 2)
    sizes = plain(text[start:end], start, (2, 3), 3)
    entries = odd.sub(
        lambda line: b"\n" + plain(line[1], end + line.start(1), lengths, n_indices),
        memoryview(text)[end:],
    )
    head = _MARKET_INTEGERS.sub(b"real", banner) + text[len(banner) : start]
    return b"".join([head, sizes, entries])


def _whole(number: bytes) -> int:
    """R writes 100000 as 1e+05."""
    if not (0 <= (value := float(number)) < 1e18 and value.is_integer()):
        raise InputError(f"a size must be a whole number below 1e18, not {value:g}")
    return int(value)


def _uci(text: bytes) -> Any:
    header = _UCI_HEADER.match(text)
    if not header:
        raise InputError(
            "not a file of counts in a known format; UCI's starts with a header of three lines "
            "(the numbers of documents, words and entries), lda-c's has lines such as "
            "'2 0:5 7:1', and Matrix Market's starts with %%MatrixMarket"
        )
    n_documents, n_words, n_entries = map(_whole, header.groups())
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
