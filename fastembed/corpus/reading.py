"""From any source to encoded documents and what is known of them."""

from collections.abc import Iterable, Sized
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Array, offsets_of
from ..basics.errors import InputError, InputTypeError, warn
from ..basics.options import THREADS
from ..basics.sparse import is_sparse
from ..runtime.machine import usable_cpus
from ..runtime.progress import Bar, progress_bar
from ..storage.contents import are_offsets
from .blocks import Block, blocks_of_arrays
from .counts import encode_counts, encode_weights
from .encoding import Encoded, encode
from .options import PROGRESS
from .origin import Origin
from .readers.bags import are_bags, matrix_of_bags
from .readers.large_files import locating_bad_bytes
from .readers.options import FileOptions
from .readers.peeking import peeked
from .readers.sources import Reader, Source, labels_need_files
from .selection import with_empty_columns, without_words
from .tokenizers import PLAIN, TextRules


def read_source(
    source: Source,
    rules: TextRules,
    options: FileOptions,
    padding: int | None,
    threads: int | None,
    progress: bool | None,
) -> tuple[Encoded, Origin]:
    if is_sparse(source):
        counts = encode_counts(source, None)
        return with_empty_columns(counts, rules.stop_words), Origin("counts", rules)
    reader = Reader(rules, options, padding)
    with locating_bad_bytes():
        encoded = _encode(reader.blocks(source), rules, threads, progress)
    if reader.counts is not None:
        if encoded.n_documents:
            raise InputError(
                "some files hold bags of words and others do not; read them separately"
            )
        are_whole = (reader.counts.data == reader.counts.data.round()).all()
        counts = (encode_counts if are_whole else encode_weights)(reader.counts, None)
        encoded = with_empty_columns(counts, rules.stop_words)
    origin = reader.origin()
    origin.require_length(encoded.n_documents)
    return encoded, origin


def read_again(
    encoded: Encoded, origin: Origin, rules: TextRules, options: FileOptions
) -> tuple[Encoded, Origin]:
    """A corpus as the source of another. Only further stop words can still be applied."""
    if rules.tokenizer not in ("whitespace", origin.rules.tokenizer) or options != FileOptions():
        warn(
            "a corpus has been read and split already, so the tokenizer and the options for files "
            "and tables have no effect; pass them where it is made from the text"
        )
    both = origin.rules.with_stop_words(rules.stop_words)
    return without_words(encoded, both.stop_words), replace(origin, rules=both)


def refuse_columns_and_labels(names: object, label_prefix: str | None) -> None:
    """For a corpus or a matrix, which no `Reader` sees."""
    if names:
        raise InputError("this source has no columns; give metadata a dict of names and values")
    if label_prefix:
        raise labels_need_files()


def read_arrays(
    tokens: ArrayLike, offsets: ArrayLike, threads: int | None
) -> tuple[Encoded, Origin]:
    values, bounds = _integers("tokens", tokens), _integers("offsets", offsets)
    if not are_offsets(bounds, len(values)) or np.ma.is_masked(offsets):
        raise InputError(f"offsets must rise from 0 to the number of tokens, {len(values):,}")
    if np.ma.is_masked(tokens):
        real = ~np.ma.getmaskarray(np.ma.asarray(tokens))
        values, bounds = values[real], offsets_of(real)[bounds]
    blocks = blocks_of_arrays(values, bounds.astype(np.int64, copy=False))
    return _encode(blocks, PLAIN, threads, progress=False), Origin("tokens", PLAIN)


def read_matrix(matrix: Any, vocabulary: Any, are_weights: bool) -> tuple[Encoded, Origin]:
    """A matrix of documents by words, or bags of words."""
    origin = Origin("counts", PLAIN)
    if isinstance(matrix, Iterable) and not hasattr(matrix, "shape"):
        head, rows = peeked(matrix)
        if are_bags(head) or (head and all(isinstance(row, list) and not row for row in head)):
            vocabulary = vocabulary if isinstance(vocabulary, Sized | None) else list(vocabulary)
            matrix = matrix_of_bags(rows, None if vocabulary is None else len(vocabulary))
            origin = replace(origin, has_width=False)
        else:
            matrix = list(rows)
    return (encode_weights if are_weights else encode_counts)(matrix, vocabulary), origin


def check_settings(threads: int | None, progress: bool | None) -> None:
    if threads is not None:
        THREADS.check("threads", threads)
    if progress is not None:
        PROGRESS.check("progress", progress)


def _encode(
    blocks: Iterable[Block], rules: TextRules, threads: int | None, progress: bool | None
) -> Encoded:
    check_settings(threads, progress)
    blocks = iter(blocks)
    head = list(islice(blocks, 2))
    if len(head) < 2:  # which no threads could share
        return encode(head, rules.stop_words, 0, Bar().advance)
    blocks = chain(iter(head), blocks)
    del head  # so that those blocks are freed when they are done
    with progress_bar(progress, "reading", delay=1) as bar:
        return encode(blocks, rules.stop_words, int(threads or usable_cpus()), bar.advance)


def _integers(name: str, values: ArrayLike) -> Array:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputTypeError(
            f"{name} must be a 1-D array of integers, not {array.dtype}{array.shape}"
        )
    return array
