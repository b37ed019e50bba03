"""A look at a stream's first documents, to tell what kind they are."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

PEEK = 8


def peeked(documents: Iterable[Any], count: int = PEEK) -> tuple[list[Any], Iterator[Any]]:
    """The first of them, and all of them."""
    items = iter(documents)
    head = [_snapshot(item) for item in islice(items, count)]
    return head, chain(head, items)


def _snapshot(document: Any) -> Any:
    """Once the next document is read, a reused list or a group of `groupby` has changed."""
    if isinstance(document, Iterator):
        return list(document)
    return document.copy() if isinstance(document, list | dict | np.ndarray) else document
