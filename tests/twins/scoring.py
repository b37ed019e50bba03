"""One gradient step of each loss, in float64. Inputs are rows that are changed in place."""

import math

import numpy as np

BLOCK_INPUTS, BLOCK_OUTPUTS, MAX_SCORE, MAX_STEP = 10, 6, 30, 1


def logistic_loss(inputs, outputs, labels):
    """Of every input against every output, whose label is 1 or 0."""
    return np.logaddexp(0, _scores(inputs, outputs) * (1 - 2 * labels)).sum()


def logistic_errors(inputs, outputs, labels):
    """The loss's derivative by each score, negated."""
    scores = _scores(inputs, outputs)
    return (labels - 1 / (1 + np.exp(-scores))) * (np.abs(scores) < MAX_SCORE)


def softmax_loss(hidden, outputs, centre):
    scores = outputs @ hidden
    return np.logaddexp.reduce(scores) - scores[centre]


def step_each(inputs, sinks, outputs, targets, rate, learns=True):
    """Every input against the targets, which are pairs of an output row and its label."""
    loss = 0
    for rows, labels in _output_blocks(targets):
        for first in range(0, len(inputs), BLOCK_INPUTS):
            block, before = slice(first, first + BLOCK_INPUTS), outputs[rows]
            loss += logistic_loss(np.array(inputs[block]), before, labels)
            errors = _limited(rate * logistic_errors(np.array(inputs[block]), before, labels))
            for row, sink, error in zip(inputs[block], sinks[block], errors, strict=True):
                np.add.at(outputs, rows, learns * np.outer(error, row))
                sink[:] = row + error @ before
    return loss


def step_logistic(hidden, outputs, targets, rate, n_sharing, learns=True):
    """The loss, and the step for `hidden`."""
    loss, gradient = 0, np.zeros_like(hidden)
    for rows, labels in _output_blocks(targets):
        loss += logistic_loss(hidden, outputs[rows], labels)
        errors = _limited(rate * logistic_errors(hidden, outputs[rows], labels), n_sharing)
        for row, error in zip(rows, errors, strict=True):
            gradient += error * outputs[row]
            outputs[row] += learns * error * hidden
    return loss, gradient


def step_softmax(hidden, outputs, centre, rate, learns=True):
    loss, scores = softmax_loss(hidden, outputs, centre), outputs @ hidden
    errors = -rate * np.exp(scores - np.logaddexp.reduce(scores))
    errors[centre] += rate
    gradient = errors @ outputs
    outputs += learns * np.outer(errors, hidden)
    return loss, gradient


def _limited(errors, n_sharing=1):
    return errors / max(1, np.abs(errors).sum() * math.sqrt(n_sharing) / MAX_STEP)


def _scores(inputs, outputs):
    return (inputs @ outputs.T).clip(-MAX_SCORE, MAX_SCORE)


def _output_blocks(targets):
    for first in range(0, len(targets), BLOCK_OUTPUTS):
        block = targets[first : first + BLOCK_OUTPUTS]
        yield [row for row, _ in block], np.array([float(label) for _, label in block])
