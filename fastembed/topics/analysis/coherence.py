"""How well a topic's top words go together in a reference corpus (Röder et al. 2015)."""

from dataclasses import dataclass

import numpy as np

from ..._native.cooccurrence import count_windows
from ...basics.arrays import Array, Doubles, Longs, offsets_of
from ...basics.errors import InputError
from ...basics.options import integer, one_of
from ...corpus import Corpus
from ...corpus.corpus import origin_of
from ...corpus.encoding import Encoded
from ...corpus.selection import document_runs
from ...corpus.vocabulary import counts_of
from ...runtime.threads import Workers

_WHOLE_DOCUMENT = 2**62
WINDOWS = {"npmi": 10, "uci": 10, "c_v": 110, "u_mass": _WHOLE_DOCUMENT}

_EPSILON = 1e-12  # gensim's, so that figures can be compared


@dataclass(frozen=True)
class _Shares:
    """The share of all windows that hold both words, for every two of each topic's words."""

    joint: Doubles

    @property
    def single(self) -> Doubles:
        return np.diagonal(self.joint, axis1=1, axis2=2)

    def pmi(self) -> Doubles:
        """A word that never occurs gets the lowest score."""
        apart = self.single[:, :, None] * self.single[:, None, :]
        return np.asarray(np.log((self.joint + _EPSILON) / np.where(apart, apart, 1)))

    def npmi(self, like_gensim: bool) -> Doubles:
        """A pair that is in every window gets 1, where gensim's formula gives -1."""
        npmi = self.pmi() / -np.log(self.joint + _EPSILON)
        return np.asarray(npmi if like_gensim else np.where(self.joint == 1, 1, npmi))


def coherence(
    corpus: Encoded, top_words: Longs, measure: str, window: int, threads: int
) -> Doubles:
    """For each row of `top_words`, which are ids of the corpus or -1, the best first."""
    return np.asarray(confirmations(corpus, top_words, measure, window, threads).mean(axis=1))


def confirmations(
    corpus: Encoded,
    top_words: Longs,
    measure: str,
    window: int,
    threads: int,
    like_gensim: bool = False,
) -> Doubles:
    """The scores that each row's coherence is the mean of: its pairs', or for c_v its words'."""
    shares = _count_shares(corpus, top_words, window, threads, like_gensim)
    later, earlier = np.tril_indices(top_words.shape[1], -1)
    if measure == "u_mass":
        given = shares.single[:, earlier]
        scores = np.log((shares.joint[:, later, earlier] + _EPSILON) / np.where(given, given, 1))
    elif measure == "uci":
        scores = shares.pmi()[:, later, earlier]
    elif measure == "npmi":
        scores = shares.npmi(like_gensim)[:, later, earlier]
    else:
        words = shares.npmi(like_gensim)
        if like_gensim:  # it adds up the columns of a word that is listed twice
            words *= np.sqrt((top_words[:, :, None] == top_words[:, None, :]).sum(axis=1))[:, None]
        topic = words.sum(axis=1, keepdims=True)
        lengths = np.linalg.norm(words, axis=2) * np.linalg.norm(topic, axis=2)
        scores = (words * topic).sum(axis=2) / np.where(lengths, lengths, 1)
    return np.asarray(scores)


def check_measure(measure: str, window: int | None) -> None:
    one_of(*WINDOWS).check("measure", measure)
    integer(2, _WHOLE_DOCUMENT).or_none().check("window", window)


def are_absent(corpus: Corpus, ids: Array) -> Array:
    """Whether each of these ids, or -1, is of a word that the corpus has no token of."""
    return np.asarray((ids < 0) | (counts_of(corpus.vocabulary)[ids] == 0))


def checked_window(corpus: Corpus, measure: str, window: int | None) -> int:
    window = int(window or WINDOWS[measure])
    if origin_of(corpus).form == "counts" and window < np.diff(corpus.offsets).max():
        raise InputError(
            f"measure={measure!r} slides a window, but counts have no word order; "
            "pass the texts, or use measure='u_mass'"
        )
    return window


def _count_shares(
    corpus: Encoded, top_words: Longs, window: int, threads: int, like_gensim: bool
) -> _Shares:
    ids, words = _distinct(top_words)
    watched = np.full(len(corpus.vocabulary), -1, np.int32)
    watched[ids[ids >= 0]] = np.flatnonzero(ids >= 0)
    keys, pairs = _distinct(words[:, :, None] * len(ids) + words[:, None, :])
    offsets = offsets_of(np.bincount(keys // len(ids), minlength=len(ids)))
    partners = (keys % len(ids)).astype(np.int32)

    def count(run: slice) -> Longs:
        documents = corpus.tokens, corpus.offsets, run.start, run.stop
        return count_windows(*documents, watched, offsets, partners, window, like_gensim)

    with Workers(threads) as workers:
        counts = sum(workers.map(count, document_runs(corpus.offsets)), np.zeros(1, np.int64))
    led = counts[len(ids) :][pairs]
    are_same = words[:, :, None] == words[:, None, :]  # a list may name a word twice
    joint = np.where(are_same, counts[words][:, :, None], led + led.swapaxes(1, 2))
    n_windows = np.maximum(1, np.diff(corpus.offsets) - window + 1).sum()
    return _Shares(joint / n_windows)


def _distinct(values: Array) -> tuple[Array, Array]:
    distinct, positions = np.unique(values, return_inverse=True)
    return distinct, positions.reshape(values.shape)
