"""The windows of an epoch, and the batches in which the word2vec kernel takes them."""

import math
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from .random import mix_bits, random_bits

ORDER_LANES, ORDER_RUN, STRETCHES, SQUARE = 256, 128, 32, 16


class Window(NamedTuple):
    document: int
    before: list
    centre: int
    after: list
    position: int = 0
    step: int = 0


def visiting_order(n_tokens, shuffling_stream=None):
    n_lanes = max(1, min(ORDER_LANES, math.isqrt(n_tokens // ORDER_RUN)))
    whole, lanes = n_tokens - n_tokens % (n_lanes * ORDER_RUN), list(range(n_lanes))
    for i in range(0 if shuffling_stream is None else n_lanes):
        other = random_bits(shuffling_stream, i) % 2**32 * (i + 1) >> 32
        lanes[i], lanes[other] = lanes[other], lanes[i]
    runs = np.arange(whole).reshape(n_lanes, whole // n_lanes // ORDER_RUN, ORDER_RUN)[lanes]
    return [*runs.swapaxes(0, 1).ravel().tolist(), *range(whole, n_tokens)]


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
                found[position] = Window(document, before, row, after, position)
    return found


def batches(setup, stream, steps=None):
    """Each is a list of passages, and each of those a list of windows in a row."""
    in_batch, examples = setup.loss == "in_batch", windows(setup, stream)
    order = visiting_order(len(setup.tokens), mix_bits(stream) if in_batch else None)
    for turns, shared_step in (_mixed_turns if in_batch else _turns)(
        steps or range(len(order)), setup.turn
    ):
        passages = {}
        for number, turn in enumerate(turns):
            for step in turn:
                if window := examples.get(order[step]):
                    key = number, step // ORDER_RUN, window.document
                    window = window._replace(step=shared_step if in_batch else step)
                    passages.setdefault(key, []).append(window)
        if passages:
            yield list(passages.values())


def _turns(steps, size):
    return (([turn], None) for turn in _cut(steps, size))


def _mixed_turns(steps, size):
    """A turn from each stretch, and the step whose rate they all get."""
    for span in _cut(steps, STRETCHES * ORDER_RUN):
        stretches = _cut(span, math.ceil(len(span) / STRETCHES))
        n_turns = math.ceil(len(stretches[0]) / size)
        leads = [mix_bits(stretch[0]) % 2**32 * n_turns >> 32 for stretch in stretches]
        for done in range(n_turns):
            firsts = [(done + lead) % n_turns * size for lead in leads]
            turns = [
                stretch[first:][:size] for stretch, first in zip(stretches, firsts, strict=True)
            ]
            yield turns, span[0] + done * size * STRETCHES


def squares(n_windows):
    """The windows of a batch that are each other's negatives."""
    parts = _cut(range(n_windows), math.ceil(n_windows / SQUARE))
    parts = [np.roll(part, -(mix_bits(i) % len(part))) for i, part in enumerate(parts)]
    return [[part[done] for part in parts if done < len(part)] for done in range(len(parts[0]))]


def _cut(steps, size):
    return [steps[first : first + size] for first in range(0, len(steps), size)]
