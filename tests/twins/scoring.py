"""One gradient step of each loss, in float64. Inputs are rows that are changed in place.

`factors` multiply the rate of each output row, and are 0 where it is frozen.
"""

import math

import numpy as np

BLOCK_INPUTS, BLOCK_OUTPUTS, MAX_SCORE, MAX_STEP, MAX_SQUARE_STEP = 10, 6, 30, 1, 80


def logistic_loss(inputs, outputs, labels, log_odds=0):
    """Of every input against every output, whose label is 1 or 0."""
    return np.logaddexp(0, _scores(inputs, outputs, log_odds) * (1 - 2 * labels)).sum()


def logistic_errors(inputs, outputs, labels, log_odds=0):
    """The loss's derivative by each score, negated."""
    scores = _scores(inputs, outputs, log_odds)
    return (labels - 1 / (1 + np.exp(-scores))) * (np.abs(scores) < MAX_SCORE)


def softmax_loss(hidden, outputs, centre):
    scores = outputs @ hidden
    return np.logaddexp.reduce(scores) - scores[centre]


def step_each(inputs, sinks, outputs, targets, rate, factors):
    """Every input against the targets, which are pairs of an output row and its label.

    A sink is where an input is written to, and the factor of its rate.
    """
    loss = 0
    for rows, labels in _output_blocks(targets):
        for first in range(0, len(inputs), BLOCK_INPUTS):
            block, before = slice(first, first + BLOCK_INPUTS), outputs[rows]
            loss += logistic_loss(np.array(inputs[block]), before, labels)
            errors = _limited(rate * logistic_errors(np.array(inputs[block]), before, labels))
            for row, (sink, factor), error in zip(inputs[block], sinks[block], errors, strict=True):
                np.add.at(outputs, rows, np.outer(error * factors[rows], row))
                sink[:] = row + factor * error @ before
    return loss


def step_logistic(hidden, outputs, targets, rate, n_sharing, factors, log_odds):
    """The loss, and the step for `hidden`."""
    loss, gradient = 0, np.zeros_like(hidden)
    for rows, labels in _output_blocks(targets):
        loss += logistic_loss(hidden, outputs[rows], labels, log_odds)
        errors = _limited(
            rate * logistic_errors(hidden, outputs[rows], labels, log_odds), n_sharing
        )
        for row, error in zip(rows, errors, strict=True):
            gradient += error * outputs[row]
            outputs[row] += factors[row] * error * hidden
    return loss, gradient


def step_softmax(hidden, outputs, centre, rate, factors):
    loss, scores = softmax_loss(hidden, outputs, centre), outputs @ hidden
    errors = -rate * np.exp(scores - np.logaddexp.reduce(scores))
    errors[centre] += rate
    gradient = errors @ outputs
    outputs += np.outer(errors * factors, hidden)
    return loss, gradient


def step_square(hidden, outputs, centres, rate, factors):
    """Each hidden vector against all the centres. The loss, and the steps for `hidden`."""
    before, labels = outputs[centres], np.eye(len(centres))
    log_odds = math.log(max(1, len(centres) - 1))
    squared_lengths = (hidden**2 + before**2).sum(axis=1).mean()
    errors = rate * logistic_errors(hidden, before, labels, log_odds)
    errors /= max(1, np.abs(errors).sum() * squared_lengths / MAX_SQUARE_STEP)
    np.add.at(outputs, centres, factors[centres, None] * (errors.T @ hidden))
    return logistic_loss(hidden, before, labels, log_odds), errors @ before


def _limited(errors, n_sharing=1):
    return errors / max(1, np.abs(errors).sum() * math.sqrt(n_sharing) / MAX_STEP)


def _scores(inputs, outputs, log_odds):
    return (inputs @ outputs.T - log_odds).clip(-MAX_SCORE, MAX_SCORE)


def _output_blocks(targets):
    for first in range(0, len(targets), BLOCK_OUTPUTS):
        block = targets[first : first + BLOCK_OUTPUTS]
        yield [row for row, _ in block], np.array([float(label) for _, label in block])
