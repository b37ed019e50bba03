"""Writes fastText's model of word vectors (.bin)."""

import os
import struct
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import eq

import numpy as np

from ...basics.arrays import Floats, row_runs
from ...basics.errors import InputError
from ...files.writing import open_output
from ..matrices import values_of
from ..subwords import spell
from .buckets import bucket_rows, own_rows
from .fasttext_file import LINE_END, MAX_TOKENS, SIZES_LAYOUT, Header
from .rows import Parts
from .spellings import checked_keys


def write_fasttext(
    path: str | os.PathLike[str],
    parts: Parts,
    options: Header | None = None,
    outputs: Floats | None = None,
    inputs: Floats | None = None,
) -> None:
    """By default with fastText's own options, and with the zeros that its outputs start from.

    `inputs` are the words' own rows, which are otherwise worked out from their vectors.
    """
    spellings = [key.encode() for key in checked_keys(parts.vocabulary, "fasttext")]
    n_words, width = parts.matrix.shape
    header = options or Header(width)
    if subwords := parts.subwords:
        rule = subwords.rule
        header = replace(
            header, n_buckets=rule.n_buckets, shortest=rule.shortest, longest=rule.longest
        )
    if outputs is None:
        outputs = np.broadcast_to(np.float32(0), (n_words, width))
    with open_output(path) as file:
        file.write(header.to_bytes())
        file.writelines(_dictionary(parts, spellings))
        rows = _inputs(parts, spellings, inputs)
        file.writelines(_matrix(n_words + header.n_buckets, width, rows))
        file.writelines(_matrix(n_words, width, (outputs[run] for run in row_runs(outputs))))


def _dictionary(parts: Parts, spellings: list[bytes]) -> Iterator[bytes]:
    n_words, known = len(spellings), parts.vocabulary.counts
    # gensim drops a word whose count is 0.
    counts = [1] * n_words if known is None else known.clip(min=1).tolist()
    if sum(counts) > MAX_TOKENS:
        raise InputError("the keys' counts are too large for the fasttext format")
    yield struct.pack(SIZES_LAYOUT, n_words, n_words, 0, sum(counts), -1)
    for word, count in zip(spellings, counts, strict=True):
        yield word + struct.pack("<xqx", count)


def _inputs(parts: Parts, spellings: list[bytes], inputs: Floats | None) -> Iterator[Floats]:
    matrix, subwords = parts.matrix, parts.subwords
    for run in row_runs(values_of(matrix)):
        vectors = matrix[run]
        own = own_rows(subwords, spellings[run], vectors) if subwords else vectors
        if subwords and inputs is not None:  # which are exact, unless a word was cut short
            is_whole = list(map(eq, spell(parts.vocabulary[run]), spellings[run]))
            own[is_whole] = inputs[run][is_whole]
        if subwords and LINE_END in spellings[run]:
            row = spellings[run].index(LINE_END)
            own[row] = vectors[row]
        yield own
    if subwords:
        yield from (rows for _, rows in bucket_rows(subwords, np.arange(subwords.rule.n_buckets)))


def _matrix(n_rows: int, width: int, runs: Iterable[Floats]) -> Iterator[bytes]:
    yield struct.pack("<?2q", False, n_rows, width)  # it is not quantised
    yield from (run.astype("<f4", copy=False).tobytes() for run in runs)
