"""The topics' mean shares in the groups of each column of metadata."""

from itertools import islice
from typing import Any

import numpy as np

from ...basics.arrays import Doubles
from ...corpus.corpus import origin_of
from ...corpus.lineage import Lineage
from ...corpus.metadata import Column
from ...corpus.origin import SOURCE_COLUMN
from ..fitted import FittedTopics
from .groups import Groups, categories_of, groups_of

_UNIT = 1e-5  # means are whole multiples of it, which are short in JSON
_LEAST_COLUMNS, _COLUMNS_TIMES_TOPICS = 20, 6000


def shown_columns(fit: FittedTopics) -> dict[str, Column]:
    """The first columns, as many as keep the page small."""
    columns = origin_of(fit.corpus).metadata.columns if len(fit.corpus) else {}
    limit = max(_LEAST_COLUMNS, _COLUMNS_TIMES_TOPICS // fit.topics.n_topics)
    return dict(islice(columns.items(), limit))


def prevalence_data(fit: FittedTopics) -> dict[str, Any]:
    origin, columns = origin_of(fit.corpus), shown_columns(fit)
    grouped: dict[str, Groups] = {}
    for name, column in columns.items():
        is_source = origin.passages is not None and name == SOURCE_COLUMN
        if groups := categories_of(column) if is_source else groups_of(column):
            grouped[name] = groups
    sums = _sums(fit, list(grouped.values()))
    return {
        "unit": _UNIT,
        "arePassages": origin.passages is not None,
        "columns": [
            {"name": name, **_column_data(groups, group_sums, origin.passages)}
            for (name, groups), group_sums in zip(grouped.items(), sums, strict=True)
        ],
        "ungrouped": [name for name in columns if name not in grouped],
        "omitted": len(origin.metadata.columns) - len(columns),
    }


def _column_data(groups: Groups, sums: Doubles, passages: Lineage | None) -> dict[str, Any]:
    sizes, sources = np.bincount(groups.codes), None
    if passages is not None:
        pairs = np.unique(groups.codes * passages.n_sources + passages.positions)
        sources = np.bincount(pairs // passages.n_sources).tolist()
    return {
        "kind": groups.kind,
        "note": groups.note,
        "captions": groups.captions,
        "places": groups.places,
        "pooled": groups.pooled,
        "sizes": sizes.tolist(),
        "sources": sources,
        "means": (sums.T / sizes / _UNIT).round().astype(np.int64).tolist(),
    }


def _sums(fit: FittedTopics, groupings: list[Groups]) -> list[Doubles]:
    """For each grouping, the sums of the shares, as groups by topics."""
    from scipy import sparse

    n_topics = fit.topics.n_topics
    sums = [np.zeros((groups.codes.max() + 1, n_topics)) for groups in groupings]
    for rows, run_shares in fit.shares_in_runs() if groupings else ():
        shares = run_shares.astype(np.float64)
        ones, documents = np.ones(len(shares)), np.arange(len(shares))
        for groups, total in zip(groupings, sums, strict=True):
            shape = len(total), len(shares)
            total += sparse.csr_matrix((ones, (groups.codes[rows], documents)), shape) @ shares
    return sums
