"""The word2vec kernel in float64, making the same random choices. Its rows are padded alike."""

import math
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from .cache import cached
from .random import alias_draw, mix_bits, random_bits
from .scoring import step_each, step_logistic, step_softmax

ORDER_LANES, ORDER_RUN, SHARING_RUNS = 256, 128, 16
SAMPLE_USES, USUAL_SAMPLE, LINE_FLOATS = 8, 256, 16


@dataclass
class Setup:
    """What the native kernel is made of."""

    combination: str
    loss: str
    vector_size: int
    tokens: np.ndarray
    offsets: np.ndarray
    uses: np.ndarray
    window: int
    fixed: bool
    noise: np.ndarray
    negative: int
    matrices: dict
    order: np.ndarray | None = None
    bags: tuple | None = None
    paths: tuple | None = None
    sample_share: float = 0
    frozen: np.ndarray | None = None
    frozen_outputs: bool = False


class Window(NamedTuple):
    document: int
    before: list
    centre: int
    after: list


def visiting_order(n_tokens):
    lanes = max(1, min(ORDER_LANES, math.isqrt(n_tokens // ORDER_RUN)))
    whole = n_tokens - n_tokens % (lanes * ORDER_RUN)
    interleaved = np.arange(whole).reshape(lanes, whole // lanes // ORDER_RUN, ORDER_RUN)
    return [*interleaved.swapaxes(0, 1).ravel().tolist(), *range(whole, n_tokens)]


def windows(setup, stream):
    """By position, in the documents as they are visited."""
    documents = [setup.tokens[begin:end] for begin, end in pairwise(setup.offsets)]
    found, positions = {}, count()
    for document in range(len(documents)) if setup.order is None else setup.order:
        tokens = [(next(positions), *setup.uses[token].tolist()) for token in documents[document]]
        kept = [(at, row) for at, keep, row in tokens if random_bits(stream, at) >> 33 < keep]
        rows = [row for _, row in kept]
        for i, (position, row) in enumerate(kept):
            drawn = 1 + (random_bits(stream, position) % 2**32 * setup.window >> 32)
            radius = setup.window if setup.fixed else drawn
            if len(kept) > 1 or "documents" in setup.matrices:
                before, after = rows[max(0, i - radius) : i], rows[i + 1 : i + 1 + radius]
                found[position] = Window(document, before, row, after)
    return found


def train(setup, stream, rate, rate_step, steps=None):
    """Returns the native kernel's result. `steps` are whole runs, or else all."""
    tally, matrices = _trained(setup, stream, rate, rate_step, steps)
    for name, matrix in matrices.items():
        setup.matrices[name][:] = matrix
    return tally


@cached
def _trained(setup, stream, rate, rate_step, steps):
    examples, order, tally = windows(setup, stream), visiting_order(len(setup.tokens)), np.zeros(2)
    for first in (steps or range(len(order)))[::ORDER_RUN]:
        with _word_rows(setup) as words:
            sample = _Sample(setup, words, 2**64 - 1 - stream)
            for step, position in enumerate(order[first : first + ORDER_RUN], first):
                if window := examples.get(position):
                    sample.use(window.document, position)
                    targets = _targets(setup, window.centre, stream, step)
                    now = rate + step * rate_step
                    tally += train_window(setup, words, window, targets, now, sample)
            sample.end()
    return tuple(tally), setup.matrices


def train_window(setup, words, window, targets, rate, sample=None):
    """Its loss, and the number of predictions in that."""
    inputs, sinks = _inputs(setup, words, window)
    outputs, learns = setup.matrices["outputs"], not setup.frozen_outputs

    def predict(combined, n_sharing):
        if setup.loss != "softmax":
            return step_logistic(combined, outputs, targets, rate, n_sharing, learns)
        hidden = np.concatenate([combined, np.eye(LINE_FLOATS)[0]])
        loss, gradient = step_softmax(hidden, outputs, window.centre, rate, learns)
        return loss, gradient[: len(combined)]

    if setup.combination == "each" and setup.loss != "softmax":
        return step_each(inputs, sinks, outputs, targets, rate, learns), len(inputs)
    if setup.combination == "each":
        total = 0
        for row, sink in zip(inputs, sinks, strict=True):
            loss, gradient = predict(row.copy(), 1)
            total, sink[:] = total + loss, sink + gradient
        return total, len(inputs)
    if setup.combination == "concat":
        loss, gradient = predict(np.concatenate(inputs), 1)
        steps = np.split(gradient, len(inputs))
    else:
        loss, gradient = predict(
            np.mean(inputs, axis=0) + (sample.mean if sample else 0), len(inputs)
        )
        steps = [gradient] * len(inputs)
        if sample:
            sample.gradient = sample.gradient + gradient
    for sink, step in zip(sinks, steps, strict=True):
        sink += step
    return loss, 1


def combine(base, replicas):
    """The sum of a row's n changes, over 1 + (n - 1) times the square of their mean cosine."""
    changes = np.array(replicas) - base
    total, others = changes.sum(axis=0), (changes.any(axis=2).sum(axis=0) - 1).clip(min=1)
    growth = (total**2).sum(axis=1) / (changes**2).sum(axis=(0, 2)).clip(min=1e-30)
    cosines = (growth - 1).clip(min=0) / others
    return base + total / (1 + others * cosines**2)[:, None]


def share_left(own, others):
    """Of each row's own change, what the others' change has not already made."""
    done = (own * others).sum(axis=1, keepdims=True) / (own**2).sum(axis=1, keepdims=True)
    return 1 - done.clip(0, 1)


def _inputs(setup, words, window):
    """In the kernel's order, with where their updates go."""
    document, before, _, after = window
    own = [None] if "documents" in setup.matrices else []
    if setup.combination == "concat":
        padding = [len(words) - 1] * setup.window
        ids = (padding + before)[-setup.window :] + (after + padding)[: setup.window] + own
    else:
        ids = before + own + after if own else before + after[-1:] + after[:-1]
    rows = [setup.matrices["documents"][document] if i is None else words[i] for i in ids]
    frozen = [i is not None and setup.frozen is not None and setup.frozen[i] for i in ids]
    return rows, [row.copy() if flag else row for row, flag in zip(rows, frozen, strict=True)]


def _targets(setup, centre, stream, step):
    if setup.loss == "hierarchical":
        branches, offsets = setup.paths
        return [divmod(branch, 2) for branch in branches[offsets[centre] : offsets[centre + 1]]]
    first = (step // (ORDER_RUN * SHARING_RUNS) * ORDER_RUN + step % ORDER_RUN) * setup.negative
    draws = (random_bits(mix_bits(stream), first + j) for j in range(setup.negative))
    noise = (alias_draw(setup.noise, bits) for bits in draws)
    return [(centre, 1), *((row, 0) for row in noise if row != centre)]


@contextmanager
def _word_rows(setup):
    """With subwords these are means, whose change in a run goes whole to each of their parts."""
    own = setup.matrices["inputs"]
    if setup.bags is None:
        yield own
        return
    ngrams, bags = setup.matrices["ngrams"], np.split(setup.bags[0], setup.bags[1][1:-1])
    before = own.copy()
    for word, bag in enumerate(bags):
        before[word] = np.vstack([own[word], ngrams[bag]]).mean(axis=0)
    yield (words := before.copy())
    own += words - before
    for bag, change in zip(bags, words - before, strict=False):
        np.add.at(ngrams, bag, change)


class _Sample:
    """Doc2VecC's few words of the document."""

    def __init__(self, setup, words, stream):
        self.setup, self.words, self.stream = setup, words, stream
        self.rows, self.document, self.uses = [], None, 0
        self.weight = self.mean = self.gradient = 0

    def use(self, document, position):
        if self.setup.sample_share and (document != self.document or self.uses == SAMPLE_USES):
            self.end()
            self.draw(document, random_bits(self.stream, position))
        self.uses += 1

    def draw(self, document, stream):
        tokens = self.setup.tokens[slice(*self.setup.offsets[document : document + 2])]
        share = min(self.setup.sample_share, USUAL_SAMPLE / len(tokens))
        fractions = np.array([(random_bits(stream, i) >> 11) / 2**53 for i in range(512)])
        gaps = 1 + np.log(1 - fractions) // (math.log1p(-share) if share < 1 else -1e300)
        places = takewhile(lambda place: place < len(tokens), np.cumsum(gaps).astype(int) - 1)
        self.rows = self.setup.uses[tokens[list(places)], 1]
        self.document, self.uses, self.weight = document, 0, 1 / (share * len(tokens))
        self.mean = self.weight * self.words[self.rows].sum(axis=0)

    def end(self):
        for row in self.rows:
            self.words[row] += self.weight * self.gradient
        self.gradient = 0
