"""Baskets, which hold each item once: from a matrix, from a table's rows, or from lists."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..basics.arrays import Array, offsets_of
from ..basics.errors import InputError, warn
from ..basics.sparse import is_sparse
from .basket_tables import read_basket_table
from .counts import encode_weights
from .encoding import Encoded
from .origin import Origin
from .readers.files import Files
from .readers.options import FileOptions, Name
from .readers.tables.frames import is_frame
from .reading import read_source
from .selection import document_runs, select_documents
from .tokenizers import PLAIN
from .vocabulary import Key


def read_baskets(
    source: Any,
    basket: Name | Sequence[Name] | None = None,
    item: Name | None = None,
    vocabulary: Iterable[Key] | None = None,
    **file_options: Any,
) -> tuple[Encoded, Origin]:
    """See `Corpus.from_baskets`. The `file_options` are those of `FileOptions`."""
    if (basket is None) != (item is None):
        raise InputError("a table needs both basket= and item=, the names of two of its columns")
    if is_sparse(source):
        if item is not None:
            raise InputError("a matrix has no named columns; leave out basket= and item=")
        entries = replace(encode_weights(source, vocabulary), weights=None)
        return _by_frequency(entries), Origin("tokens", PLAIN)
    if vocabulary is not None:
        raise InputError("vocabulary= names the columns of a sparse matrix; leave it out")
    if basket is None or item is None:
        refuse_table(source)
        warn_if_flags(source)
        options = FileOptions(**file_options)
        encoded, origin = read_source(source, PLAIN, options, None, None, None)
        origin = replace(origin, form="tokens", reading=None)
    else:
        names = list(basket) if isinstance(basket, list | tuple) else [basket]
        encoded, origin = read_basket_table(source, [item, *names], file_options)
    return _by_frequency(without_repeats(encoded)), origin


def refuse_table(source: Any) -> None:
    """Where a basket is expected in each line or list, a table's rows would be misread."""
    is_file = isinstance(source, str | os.PathLike)
    if Files([source], FileOptions()).look_like_tables if is_file else is_frame(source):
        raise InputError(
            "this is a table, so name its columns: Corpus.from_baskets(table, basket='order', "
            "item='product') if each row has one item, or Corpus(table, column='products') if "
            "each row is a basket"
        )


def warn_if_flags(source: Any) -> None:
    """A row of an array lists its items, where a row of a sparse matrix marks them."""
    is_wide = isinstance(source, np.ndarray) and source.ndim == 2 and source.shape[1] > 2
    if is_wide and source.dtype.kind in "iu" and np.unique(source[:1000]).tolist() == [0, 1]:
        warn(
            "each row of the array is read as a list of the items 0 and 1; if its columns are the "
            "items, pass scipy.sparse.csr_array(array)"
        )


def without_repeats(encoded: Encoded) -> Encoded:
    """Each item stays at its first place in its basket."""
    is_first = np.zeros(len(encoded.tokens), bool)
    for run in document_runs(encoded.offsets):
        offsets = encoded.offsets[run.start : run.stop + 1]
        owners = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
        pairs = owners * len(encoded.vocabulary) + encoded.tokens[offsets[0] : offsets[-1]]
        is_first[offsets[0] + np.unique(pairs, return_index=True)[1]] = True
    return with_tokens(encoded, is_first)


def with_tokens(encoded: Encoded, kept: Array) -> Encoded:
    """The same baskets and vocabulary, with only the tokens that a mask keeps."""
    return Encoded(encoded.tokens[kept], offsets_of(kept)[encoded.offsets], encoded.vocabulary)


def _by_frequency(encoded: Encoded) -> Encoded:
    """With a vocabulary of the items that occur, counted afresh."""
    return select_documents(encoded, np.arange(encoded.n_documents), keep_columns=False)
