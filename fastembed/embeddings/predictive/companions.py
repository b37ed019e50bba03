"""How often items stood in one basket. Vectors blur these counts, above all for rare items."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Ids, Longs, offsets_of, runs_of
from ...basics.errors import InputError
from ...basics.sparse import largest_in_rows, stacked, transposed
from ...corpus import Corpus
from ...corpus.bags import Bags
from ...corpus.corpus import encoded_of
from ...corpus.selection import document_runs
from ...runtime.machine import require_memory
from ...storage import Contents

_RUN_PAIRS = 2**20
_ENTRY_BYTES = 32  # while they are gathered


@dataclass(frozen=True, eq=False)
class Companions:
    """Item i met `items[j]` in `counts[j]` baskets, for j from `offsets[i]` to `offsets[i + 1]`."""

    offsets: Longs
    items: Ids
    counts: Longs
    totals: Longs
    """For each item, the sum of its counts, with those that were too small to keep."""

    @classmethod
    def count(
        cls, corpus: Corpus, rows: Longs, n_items: int, most: int, earlier: "Companions | None"
    ) -> "Companions":
        """The `most` commonest for each item. `rows` has the row of each word, or -1."""
        baskets = stacked(
            [_held(corpus, run, rows, n_items) for run in document_runs(corpus.offsets)]
        )
        holders = transposed(baskets)
        totals = holders @ (np.diff(baskets.indptr).astype(np.int64) - 1)
        old = earlier.matrix(n_items) if earlier else baskets[:0]
        n_entries = int(totals.clip(max=min(most, n_items)).sum()) + old.nnz
        require_memory(_ENTRY_BYTES * n_entries, "the items' companions", "lower companions")

        def count_run(run: slice) -> Any:
            pairs = holders[run] @ baskets
            owners = np.arange(run.start, run.stop).repeat(np.diff(pairs.indptr))
            pairs.data[pairs.indices == owners] = 0
            pairs = pairs + old[run] if earlier else pairs
            pairs.eliminate_zeros()
            return largest_in_rows(pairs.sorted_indices(), most)

        kept = stacked([count_run(run) for run in runs_of(offsets_of(totals), _RUN_PAIRS)])
        if earlier:
            totals[: len(earlier.totals)] += earlier.totals
        return cls(kept.indptr.astype(np.int64), kept.indices.astype(np.int32), kept.data, totals)

    def matrix(self, n_items: int) -> Any:
        """The counts in CSR form, with empty rows for any later items."""
        from scipy import sparse

        offsets = np.pad(self.offsets, (0, n_items - len(self.totals)), "edge")
        return sparse.csr_matrix((self.counts, self.items, offsets), (n_items, n_items))

    def store(self, contents: Contents) -> None:
        contents.tensors.update({f"companions.{name}": part for name, part in vars(self).items()})

    @classmethod
    def from_contents(cls, contents: Contents, n_items: int) -> "Companions | None":
        if "companions.items" not in contents.tensors:
            return None
        items = contents.ids("companions.items", np.int32, n_items)
        offsets = contents.offsets("companions.offsets", len(items))
        counts = contents.tensor("companions.counts", np.int64, len(items))
        totals = contents.tensor("companions.totals", np.int64, n_items)
        if len(offsets) != n_items + 1 or min(counts.min(initial=0), totals.min(initial=0)) < 0:
            raise InputError("its companions are not counts for each of its words")
        return cls(offsets, items, counts, totals)


def _held(corpus: Corpus, run: slice, rows: Longs, n_items: int) -> Any:
    """Baskets by the model's items, with a one wherever a basket holds an item."""
    held = Bags.of(encoded_of(corpus), run, rows).matrix(n_items)
    held.data = np.ones(held.nnz, np.int64)
    return held
