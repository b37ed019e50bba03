"""`LdaModel` with the larger updates of gensim's several workers."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ....basics.options import THREADS
from .._bags import Bow, Chunks
from .._unsupported import unsupported
from ..utils import effective_n_jobs
from .ldamodel import LdaModel

__all__ = ["LdaMulticore"]


class LdaMulticore(LdaModel):
    """`LdaModel` with gensim's schedule of updates for several workers.

    The topics change after a chunk for each worker, or once in a pass if `batch` is set. It runs on
    a thread for each worker and one more, and gives the same result on every run.
    """

    def __init__(
        self,
        corpus: Iterable[Bow] | None = None,
        num_topics: int = 100,
        id2word: Mapping[int, str] | None = None,
        workers: int | None = None,
        chunksize: int = 2000,
        passes: int = 1,
        batch: bool = False,
        alpha: Any = "symmetric",
        eta: Any = None,
        decay: float = 0.5,
        offset: float = 1.0,
        eval_every: int | None = 10,
        iterations: int = 50,
        gamma_threshold: float = 0.001,
        random_state: Any = None,
        minimum_probability: float = 0.01,
        minimum_phi_value: float = 0.01,
        per_word_topics: bool = False,
        dtype: Any = np.float32,
    ) -> None:
        if isinstance(alpha, str) and alpha == "auto":
            raise unsupported("LdaMulticore(alpha='auto')", "use LdaModel, which is as fast here")
        THREADS.check("workers", workers)
        self.workers, self.batch = workers or effective_n_jobs(-2), batch
        super().__init__(
            corpus,
            num_topics,
            id2word,
            chunksize=chunksize,
            passes=passes,
            alpha=alpha,
            eta=eta,
            decay=decay,
            offset=offset,
            eval_every=eval_every,
            iterations=iterations,
            gamma_threshold=gamma_threshold,
            random_state=random_state,
            minimum_probability=minimum_probability,
            minimum_phi_value=minimum_phi_value,
            per_word_topics=per_word_topics,
            dtype=dtype,
        )

    def update(self, corpus: Iterable[Bow], chunks_as_numpy: bool = False) -> None:  # type: ignore[override]
        """Trains on more documents."""
        update_every = 0 if self.batch else self.workers
        super().update(corpus, chunksize=self.chunksize, update_every=update_every)

    def _inferred(self, chunks: Chunks, number: int) -> Iterator[Any]:
        """gensim's workers run ahead of the updates, and topics come out better for it.

        The first update leaves almost no weight to the words that it did not meet.
        """
        ahead = deque[Any]()
        for found in super()._inferred(chunks, number):
            ahead.append(found)
            if len(ahead) > self.workers + 1:
                yield ahead.popleft()
        yield from ahead

    def _threads(self) -> int:
        return self.workers + 1
