"""Distances between distributions, which may be bags, arrays or sparse matrices."""

from typing import Any

import numpy as np

from ...basics.arrays import Array
from ...basics.errors import InputError
from ...basics.sparse import is_sparse


def kullback_leibler(vec1: Any, vec2: Any, num_features: int | None = None) -> Any:
    return _divergence(*_aligned(vec1, vec2, num_features))


def jensen_shannon(vec1: Any, vec2: Any, num_features: int | None = None) -> Any:
    first, second = _aligned(vec1, vec2, num_features)
    middle = (first + second) / 2
    return (_divergence(first, middle) + _divergence(second, middle)) / 2


def hellinger(vec1: Any, vec2: Any) -> Any:
    first, second = _aligned(vec1, vec2)
    return np.sqrt(((np.sqrt(first) - np.sqrt(second)) ** 2).sum() / 2)


def jaccard(vec1: Any, vec2: Any) -> float:
    """Of bags, one less the weight that they share over the sum of both; else as for sets."""
    vec1, vec2 = as_dense(vec1), as_dense(vec2)
    if not (isbow(vec1) and isbow(vec2)):
        return jaccard_distance(*(set(np.ravel(np.array(v, object))) for v in (vec1, vec2)))
    first, second = _aligned(vec1, vec2)
    return 1 - float(np.minimum(first, second).sum()) / float(first.sum() + second.sum())


def jaccard_distance(set1: set[Any], set2: set[Any]) -> float:
    return 1 - len(set1 & set2) / (len(set1 | set2) or 1)


def isbow(vec: Any) -> bool:
    """Whether it is empty or starts with a pair of numbers."""
    try:
        term, weight = as_dense(vec)[0]
        int(term), float(weight)
    except IndexError:
        return True
    except (TypeError, ValueError):
        return False
    return True


def as_dense(value: Any) -> Any:
    return value.toarray() if is_sparse(value) else value


def _divergence(first: Array, second: Array) -> Any:
    """`scipy.stats.entropy` gives the same, but takes seconds to import and is slow to call."""
    from scipy.special import rel_entr

    with np.errstate(invalid="ignore"):
        return rel_entr(first / first.sum(axis=0), second / second.sum(axis=0)).sum(axis=0)


def _aligned(vec1: Any, vec2: Any, length: int | None = None) -> tuple[Array, Array]:
    """Two distributions as arrays. Ids that neither bag has add nothing to any distance."""
    pair = as_dense(vec1), as_dense(vec2)
    if not all(map(isbow, pair)):
        return np.squeeze(pair[0]), np.squeeze(pair[1])
    bags = [dict(map(tuple, vec)) for vec in pair]
    terms = sorted(bags[0].keys() | bags[1].keys())
    if length is not None and terms and terms[-1] >= length:
        raise InputError(f"there is the id {terms[-1]}, but num_features is {length}")
    first, second = (np.array([bag.get(term, 0) for term in terms], float) for bag in bags)
    return first, second
