"""A run of the sampler for drifting topics. It warms up, and learns the priors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Ids, Longs, TopicIds
from ...corpus.encoding import Encoded
from ...runtime.random import random_stream
from ...storage import Contents
from ...training.run import Job, Stage
from ..gibbs.settings import learns_priors_after
from ..gibbs.start import warm_up_priors
from ..priors import Priors
from .chain import DriftChain
from .smoothing import BACKOFF, HeldOutCounts
from .timeline import Timeline

START_STREAM, _SWEEP_STREAM, _WARM_UP_STREAM, _SMOOTHING_STREAM = range(4)

_FIRST_SHARE = 0.1  # of the tokens, with which the warm-up starts
_GROWTH = 0.3, 0.9  # the shares of the warm-up between which it takes in the others
_SMOOTHING_INTERVAL = 30


class Drift(NamedTuple):
    """What a run has found."""

    assignments: TopicIds
    word_counts: Any
    """Over all times."""
    priors: Priors
    backoff: float


class DriftJob(Job):
    def __init__(
        self,
        corpus: Encoded,
        slices: Ids,
        sources: Longs,
        timeline: Timeline,
        start: TopicIds,
        priors: Priors,
        *,
        backoff: float,
        learn_priors: bool,
        seed: int,
        threads: int,
    ) -> None:
        """`slices` and `sources` are by document."""
        self.tokens_per_epoch, self.threads = len(start), threads
        self._chain = DriftChain(corpus, slices, timeline.decay, len(priors.alpha))
        self._chain.adopt(start)
        self._held_out_of = partial(HeldOutCounts.of, corpus, slices, sources, timeline.decay)
        self._priors, self._backoff, self._n_words = priors, backoff, len(corpus.vocabulary)
        self._learn_priors, self._seed, self._warm_up_sweeps = learn_priors, seed, 0

    @contextmanager
    def warming_up(self, n_sweeps: int) -> Iterator[None]:
        """Sweeps in this block find topics at one time, and then carry them to the others.

        If all times started at once, each would find the same topics under other numbers.
        """
        priors, n_tokens = self._priors, int(self.tokens_per_epoch * _FIRST_SHARE)
        self._priors = warm_up_priors(priors, n_tokens, self._n_words)
        self._warm_up_sweeps = n_sweeps
        yield
        self._priors, self._warm_up_sweeps = priors, 0

    def stages(self, epoch: int) -> Iterator[Stage]:
        documents, purpose = slice(0, len(self._chain.slices)), _SWEEP_STREAM
        if self._warm_up_sweeps:
            documents, purpose = self._reached(epoch / self._warm_up_sweeps), _WARM_UP_STREAM
        stream = random_stream(self._seed, purpose, epoch)
        self._loss = -(yield from self._chain.sweep(documents, self._priors, self._backoff, stream))

    def finish(self, epoch: int) -> float:
        if self._learn_priors and not self._warm_up_sweeps and learns_priors_after(epoch):
            self._priors = self._priors.refitted(self._chain.document_statistics())
            if (epoch + 1) % _SMOOTHING_INTERVAL == 0:
                self._refit_smoothing(random_stream(self._seed, _SMOOTHING_STREAM, epoch))
        return self._loss

    def store(self, contents: Contents) -> None:
        self._priors.store(contents)
        contents.values["backoff"] = self._backoff
        contents.tensors["assignments"] = self._chain.assignments()

    def restore(self, contents: Contents) -> None:
        BACKOFF.check("its backoff", contents.values["backoff"])
        self._priors, self._backoff = self._priors.restored(contents), contents.values["backoff"]
        n_topics = len(self._priors.alpha)
        self._chain.adopt(contents.ids("assignments", np.uint16, n_topics, self.tokens_per_epoch))

    def result(self, epoch: int, *, is_last: bool) -> Drift:
        chain = self._chain
        return Drift(chain.assignments(), chain.word_counts(), self._priors, self._backoff)

    def _reached(self, progress: float) -> slice:
        """The documents of the warm-up, which spread from the middle token by whole slices."""
        sizes = np.bincount(self._chain.slices, self._chain.lengths)
        middles = sizes.cumsum() - sizes / 2
        centre = middles[np.searchsorted(sizes.cumsum(), self.tokens_per_epoch / 2)]
        distances = np.abs(middles - centre)
        radii = _FIRST_SHARE * self.tokens_per_epoch / 2, distances.max()
        reached = np.flatnonzero(distances <= np.interp(progress, _GROWTH, radii))
        return slice(*np.searchsorted(self._chain.slices, [reached[0], reached[-1] + 1]).tolist())

    def _refit_smoothing(self, stream: int) -> None:
        if held_out := self._held_out_of(self._chain.assignments(), np.random.default_rng(stream)):
            self._backoff, eta = held_out.best()
            self._priors = replace(self._priors, eta=eta)
