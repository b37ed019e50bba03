"""Finds documents' labels in a file's lines, a table's column or a corpus's metadata."""

import os
from typing import Any

import numpy as np

from ..basics.errors import InputError
from ..corpus import Corpus, Source
from ..corpus.corpus import origin_of
from ..corpus.readers.files import Files
from ..corpus.readers.line_labels import FASTTEXT_PREFIX, LABEL_COLUMN
from ..corpus.readers.options import FileOptions, Name
from .labels import Labels
from .mistakes import warn_of_marks


def options_for_labels(X: Source, y: Any, column: Name | None) -> FileOptions | None:
    """With which the source must be read to keep its labels. None if it needs no options."""
    name = LABEL_COLUMN if y is None else y
    warn_of_marks(X)
    if column is not None:
        return FileOptions(column=column, metadata=[name] if isinstance(name, Name) else None)
    if isinstance(y, str) and not isinstance(X, Corpus):
        raise InputError(
            f"y={y!r} names a table's column of labels, so name that of the text too, with column="
        )
    return options_for_lines(X, must_have_labels=y is None)


def options_for_lines(X: Source, must_have_labels: bool = False) -> FileOptions | None:
    """In files of lines, fastText's marks are never words."""
    paths: Any = X if isinstance(X, list | tuple) else [X]
    if not paths or not isinstance(paths[0], os.PathLike if paths is X else str | os.PathLike):
        return None
    if not must_have_labels and Files(paths[:1], FileOptions()).look_like_tables:
        return None
    return FileOptions(label_prefix=FASTTEXT_PREFIX)


def labels_of(corpus: Corpus, y: Any) -> Labels:
    metadata = origin_of(corpus).metadata
    if y is None and LABEL_COLUMN not in metadata.columns:
        raise InputError(
            "a classifier needs labels; give y, with one for each document, or a file whose lines "
            f"have marks such as {FASTTEXT_PREFIX}spam"
        )
    if y is None or isinstance(y, Name):
        y = metadata.column(LABEL_COLUMN if y is None else str(y), "y").as_labels().values
    return Labels.of(y, is_blank=np.diff(corpus.offsets) == 0)
