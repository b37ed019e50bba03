"""gensim's bags of words: for each document, a list of (id, count) pairs."""

import array
import reprlib
from collections.abc import Iterable, Sequence
from itertools import chain
from numbers import Integral, Real
from typing import Any

import numpy as np

from ...basics.errors import InputError, InputTypeError
from ..bags import Bags


def are_bags(head: Sequence[Any]) -> bool:
    """By the first entry of the first documents."""
    filled = (bag for bag in head if isinstance(bag, list | tuple) and bag)
    entry: Any = next(filled, [()])[0]
    is_pair = isinstance(entry, tuple | list) and len(entry) == 2
    return is_pair and isinstance(entry[0], Integral) and isinstance(entry[1], Real)


def matrix_of_bags(bags: Iterable[Any], n_words: int | None) -> Any:
    """As wide as the highest id needs, unless the number of words is known."""
    from scipy import sparse

    offsets, ids, counts = read_bags(bags, n_words)
    shape = len(offsets) - 1, int(ids.max(initial=-1)) + 1 if n_words is None else n_words
    return sparse.csr_matrix((counts, ids, offsets), shape)


def read_bags(bags: Iterable[Any], n_words: int | None) -> Bags:
    """The entries stay in their order."""
    numbers, offsets = array.array("d"), [0]
    for position, bag in enumerate(bags):
        try:
            numbers.extend(chain.from_iterable((id, count) for id, count in bag))
        except (TypeError, ValueError, OverflowError):
            raise InputTypeError(
                f"document {position} is {reprlib.repr(bag)}, but a bag of words is a list of "
                "(id, count) pairs"
            ) from None
        offsets.append(len(numbers) // 2)
    ids, counts = np.frombuffer(numbers)[::2], np.frombuffer(numbers)[1::2]
    limit = 2**31 - 1 if n_words is None else n_words
    if np.count_nonzero(are_unfit := (ids >= limit) | (ids != np.abs(np.rint(ids)))):
        entry = are_unfit.argmax()
        raise InputError(
            f"document {np.searchsorted(offsets, entry, side='right') - 1} has the id "
            f"{ids[entry]:g}, but ids run from 0 to {limit - 1:,}; pass the dictionary "
            "with which the bags of words were made"
        )
    return Bags(np.array(offsets, np.int64), ids.astype(np.int32), counts)
