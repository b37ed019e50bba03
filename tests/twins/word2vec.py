"""Skip-gram and CBOW with negative sampling, in float64, making the kernel's random choices."""

import math
from itertools import pairwise

import numpy as np

from .random import alias_draw, mix_bits, random_bits

BLOCK_INPUTS, BLOCK_OUTPUTS, MAX_SCORE, MAX_STEP = 10, 6, 30, 1
ORDER_LANES, ORDER_RUN, SHARING_RUNS = 256, 128, 16


def logistic_loss(inputs, outputs, labels):
    """Of every input against every output, whose label is 1 or 0."""
    return np.logaddexp(0, _scores(inputs, outputs) * (1 - 2 * labels)).sum()


def logistic_errors(inputs, outputs, labels):
    """The loss's derivative by each score, negated."""
    scores = _scores(inputs, outputs)
    return (labels - 1 / (1 + np.exp(-scores))) * (np.abs(scores) < MAX_SCORE)


def _limited(errors, n_sharing=1):
    return errors / max(1, np.abs(errors).sum() * math.sqrt(n_sharing) / MAX_STEP)


def _scores(inputs, outputs):
    return (inputs @ outputs.T).clip(-MAX_SCORE, MAX_SCORE)


def _output_blocks(targets):
    """The centre comes first. A negative that equals it is left out."""
    for first in range(0, len(targets), BLOCK_OUTPUTS):
        block = range(first, min(first + BLOCK_OUTPUTS, len(targets)))
        block = [j for j in block if j == 0 or targets[j] != targets[0]]
        yield [targets[j] for j in block], np.array([float(j == 0) for j in block])


def skipgram_step(inputs, outputs, context, targets, rate):
    loss = 0
    for rows, labels in _output_blocks(targets):
        for first in range(0, len(context), BLOCK_INPUTS):
            words, before = context[first : first + BLOCK_INPUTS], outputs[rows]
            loss += logistic_loss(inputs[words], before, labels)
            errors = _limited(rate * logistic_errors(inputs[words], before, labels))
            for word, error in zip(words, errors, strict=True):
                np.add.at(outputs, rows, np.outer(error, inputs[word]))
                inputs[word] += error @ before
    return loss, len(context)


def cbow_step(inputs, outputs, context, targets, rate):
    loss, mean, gradient = 0, inputs[context].mean(axis=0), 0
    for rows, labels in _output_blocks(targets):
        loss += logistic_loss(mean, outputs[rows], labels)
        errors = _limited(rate * logistic_errors(mean, outputs[rows], labels), len(context))
        for row, error in zip(rows, errors, strict=True):
            gradient = gradient + error * outputs[row]
            outputs[row] += error * mean
    np.add.at(inputs, context, gradient)
    return loss, 1


STEPS = {"skipgram": skipgram_step, "cbow": cbow_step}


def visiting_order(n_tokens):
    lanes = max(1, min(ORDER_LANES, math.isqrt(n_tokens // ORDER_RUN)))
    whole = n_tokens - n_tokens % (lanes * ORDER_RUN)
    interleaved = np.arange(whole).reshape(lanes, whole // lanes // ORDER_RUN, ORDER_RUN)
    return [*interleaved.swapaxes(0, 1).ravel().tolist(), *range(whole, n_tokens)]


def windows(tokens, offsets, uses, window, stream):
    """By position: the centre's row, and its context's rows."""
    found = {}
    for begin, end in pairwise(offsets.tolist()):
        draws = {position: random_bits(stream, position) for position in range(begin, end)}
        kept = [
            position for position, draw in draws.items() if draw >> 33 < uses[tokens[position], 0]
        ]
        rows = uses[tokens[kept], 1].tolist()
        for i, position in enumerate(kept):
            radius = 1 + (draws[position] % 2**32 * window >> 32)
            after = rows[i + 1 : i + 1 + radius]
            if context := rows[max(0, i - radius) : i] + after[-1:] + after[:-1]:
                found[position] = rows[i], context
    return found


def train_epoch(setup, stream, rate, rate_step):
    """Takes the native kernel's arguments, and returns its result."""
    examples = windows(setup["tokens"], setup["offsets"], setup["uses"], setup["window"], stream)
    train, negative, tally = STEPS[setup["architecture"]], setup["negative"], np.zeros(2)
    for step, position in enumerate(visiting_order(len(setup["tokens"]))):
        if position in examples:
            centre, context = examples[position]
            first = (step // (ORDER_RUN * SHARING_RUNS) * ORDER_RUN + step % ORDER_RUN) * negative
            draws = (random_bits(mix_bits(stream), first + j) for j in range(negative))
            noise = [alias_draw(setup["noise"], bits) for bits in draws]
            now = rate + step * rate_step
            tally += train(setup["inputs"], setup["outputs"], context, [centre, *noise], now)
    return tuple(tally)
