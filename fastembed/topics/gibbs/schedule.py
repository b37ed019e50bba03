"""The order in which a sweep takes its blocks. See csrc/topics/sweep.h.

Each part of the documents goes round the parts of the words, and each starts at another one.
"""

from collections.abc import Sequence

import numpy as np

from ..._native.gibbs import GibbsKernel, Sweep
from ...basics.arrays import offsets_of, positions_of
from ...runtime.threads import Task
from .layout import PART, Layout


class Schedule:
    def __init__(self, layout: Layout, word_parts: Sequence[int], *, with_shared: bool) -> None:
        """For the tokens of these parts, and perhaps of the shared words."""
        n_rounds, shared = len(word_parts), len(layout.words)
        places = np.full(shared + 1, -1)
        places[word_parts], places[shared] = range(n_rounds), n_rounds if with_shared else -1
        chosen = np.flatnonzero(places[layout.blocks[:, PART]] >= 0)
        queues, parts = layout.document_parts[chosen], layout.blocks[chosen, PART]
        rounds = (places[parts] - queues * n_rounds // layout.n_parts) % max(1, n_rounds)
        rounds[parts == shared] = n_rounds
        turns, sizes = np.empty(len(chosen), np.int64), np.bincount(parts)
        turns[np.lexsort([queues, rounds, parts])] = positions_of(np.zeros_like(sizes), sizes)
        turns[parts == shared] = -1
        order = np.lexsort([rounds, queues])

        self.blocks, self.turns = layout.blocks[chosen[order]], turns[order]
        self.queue_starts = offsets_of(np.bincount(queues, minlength=layout.n_parts))
        self.seconds = np.zeros(len(chosen))
        """That each block took in the latest sweep."""
        self._call_tokens = layout.most_tokens

    def sweep(self, kernel: GibbsKernel, stream: int) -> Sweep:
        return Sweep(kernel, stream, self.blocks, self.turns, self.queue_starts, self.seconds)

    def tasks(self, sweep: Sweep, threads: int) -> list[Task]:
        """Any of them can finish the sweep alone."""

        def task(own: int) -> Task:
            while covered := sweep.run(own, self._call_tokens):
                yield covered

        return [task(n * (len(self.queue_starts) - 1) // threads) for n in range(threads)]
