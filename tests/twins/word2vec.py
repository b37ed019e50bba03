"""The word2vec kernel in float64, making the same random choices. Its rows are padded alike."""

import math
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, takewhile

import numpy as np

from .cache import cached
from .random import alias_draw, mix_bits, random_bits
from .scoring import step_each, step_logistic, step_softmax, step_square
from .windows import ORDER_RUN, batches, squares

SHARING_RUNS, LINE_FLOATS = 16, 16
SAMPLE_USES, ROWS_PER_USE, USUAL_SAMPLE = 8, 3, 128
PLACE_RATE, PLACE_SAMPLE, PLACE_PULL = 0.2, 16, 0.0002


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
    tags: tuple | None = None
    sample_share: float = 0
    frozen: np.ndarray | None = None
    frozen_outputs: bool = False
    turn: int = ORDER_RUN
    weight_decay: float = 0
    log_odds: float = 0
    rate_factors: dict = field(default_factory=dict)

    def factors(self, name):
        learns = not (name == "outputs" and self.frozen_outputs)
        return learns * self.rate_factors.get(name, np.ones(len(self.matrices[name])))


def train(setup, stream, rate, rate_step, steps=None):
    """Returns the native kernel's result. `steps` are whole runs, or else all."""
    tally, matrices = _trained(setup, stream, rate, rate_step, steps)
    for name, matrix in matrices.items():
        setup.matrices[name][:] = matrix
    return tally


@cached
def _trained(setup, stream, rate, rate_step, steps):
    tally = np.zeros(2)
    together = setup.combination == "weighted" or setup.loss == "in_batch"
    for passages in batches(setup, stream, steps):
        with _word_rows(setup) as words:
            tally += (train_together if together else _train_in_turn)(
                setup, words, passages, stream, lambda window: rate + window.step * rate_step
            )
    return tuple(tally), setup.matrices


def _train_in_turn(setup, words, passages, stream, rate_of):
    sample, tally = _Sample(setup, words, 2**64 - 1 - stream), np.zeros(2)
    for window in chain(*passages):
        sample.use(window.document, window.position)
        targets, rate = _targets(setup, window, stream), rate_of(window)
        tally += train_window(setup, words, window, targets, rate, sample)
        _decay_output(setup, window.centre, rate)
        _decay_input(setup, words, window.centre, rate)
    sample.end()
    return tally


def train_window(setup, words, window, targets, rate, sample=None):
    """Its loss, and the number of predictions in that."""
    inputs, sinks = _inputs(setup, words, window)
    if not inputs:
        return 0, 0
    if setup.combination == "each" and setup.loss != "softmax":
        outputs, factors = setup.matrices["outputs"], setup.factors("outputs")
        return step_each(inputs, sinks, outputs, targets, rate, factors), len(inputs)
    if setup.combination == "each":
        total = 0
        for row, sink in zip(inputs, sinks, strict=True):
            loss, gradient = _predict(setup, row.copy(), window, targets, rate)
            total += loss
            _spend([sink], [gradient])
        return total, len(inputs)
    if setup.combination == "concat":
        places, own = inputs[: 2 * setup.window], inputs[2 * setup.window :]
        if "documents" in setup.matrices:
            places.append(np.mean(own or [0 * words[0]], axis=0))
        loss, gradient = _predict(setup, np.concatenate(places), window, targets, rate)
        steps = np.split(gradient, len(places))
        _spend(sinks, steps[: 2 * setup.window] + steps[-1:] * len(own))
        return loss, 1
    if setup.combination == "sum":
        loss, gradient = _predict(setup, np.sum(inputs, axis=0), window, targets, rate)
        _spend(sinks, [gradient / len(inputs)] * len(inputs))
        return loss, 1
    hidden = np.mean(inputs, axis=0) + (sample.mean if sample else 0)
    loss, gradient = _predict(setup, hidden, window, targets, rate, len(inputs))
    _spend(sinks, [gradient] * len(inputs))
    if sample:
        sample.gradient = sample.gradient + gradient
    return loss, 1


def train_together(setup, words, passages, stream, rate_of):
    """All contexts are combined first, then all are scored, and then their words learn."""
    windows = list(chain(*passages))
    if setup.combination == "mean":
        hidden = [np.mean(_inputs(setup, words, window)[0], axis=0) for window in windows]
        loss, gradients = _predict_all(setup, np.array(hidden), windows, stream, rate_of)
        for window, gradient in zip(windows, gradients, strict=True):
            sinks = _inputs(setup, words, window)[1]
            _spend(sinks, [gradient] * len(sinks))
            _decay_input(setup, words, window.centre, rate_of(window))
        return loss, len(windows)

    places = setup.matrices["places"]
    taps, contexts = places.copy(), [placed_words(setup, window) for window in windows]
    scales = np.array([[len(ids) ** -0.5] for _, ids in contexts])
    hidden = scales * [(taps[at] * words[ids]).sum(axis=0) for at, ids in contexts]
    loss, gradients = _predict_all(setup, hidden, windows, stream, rate_of)
    results = zip(windows, contexts, scales * gradients, strict=True)
    for passage in passages:
        own = [next(results) for _ in passage]
        for _, (at, ids), gradient in own:
            _spend([_sink(setup, words, word) for word in ids], taps[at] * gradient)
        for window, (at, ids), gradient in own:
            if random_bits(stream, window.position) % PLACE_SAMPLE == 0:
                places[at] /= 1 + PLACE_PULL * ((places[at] ** 2).mean(axis=0) - 1)
                places[at] += PLACE_RATE * PLACE_SAMPLE * gradient * words[ids]
        for window in passage:
            _decay_input(setup, words, window.centre, rate_of(window))
    return loss, len(windows)


def placed_words(setup, window):
    """The places that the context fills, and the words there."""
    at = slice(setup.window - len(window.before), setup.window + len(window.after))
    return at, window.before + window.after


def _predict(setup, hidden, window, targets, rate, n_sharing=1):
    outputs, factors = setup.matrices["outputs"], setup.factors("outputs")
    if setup.loss != "softmax":
        return step_logistic(hidden, outputs, targets, rate, n_sharing, factors, setup.log_odds)
    with_one = np.concatenate([hidden, np.eye(LINE_FLOATS)[0]])
    loss, gradient = step_softmax(with_one, outputs, window.centre, rate, factors)
    return loss, gradient[: len(hidden)]


def _predict_all(setup, hidden, windows, stream, rate_of):
    total, gradients = 0, np.empty_like(hidden)
    in_batch = setup.loss == "in_batch"
    for members in squares(len(windows)) if in_batch else np.arange(len(windows))[:, None]:
        window, centres = windows[members[0]], [windows[w].centre for w in members]
        rate = rate_of(window)
        if in_batch:
            outputs, factors = setup.matrices["outputs"], setup.factors("outputs")
            step = step_square(hidden[members], outputs, centres, rate, factors)
        else:
            targets, size = _targets(setup, window, stream), len(window.before + window.after)
            step = _predict(setup, hidden[members[0]], window, targets, rate, size)
        total, gradients[members] = total + step[0], step[1]
        for centre in centres:
            _decay_output(setup, centre, rate)
    return total, gradients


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
    document, before, _, after = window[:4]
    has_documents = "documents" in setup.matrices
    tags = [document] * has_documents
    if setup.tags:
        tags = setup.tags[0][slice(*setup.tags[1][document : document + 2])]
    own = [~tag for tag in tags]  # negative, unlike words
    if setup.combination == "concat":
        padding = [len(words) - 1] * setup.window
        ids = (padding + before)[-setup.window :] + (after + padding)[: setup.window] + own
    else:
        ids = before + own + after if has_documents else before + after[-1:] + after[:-1]
    rows = [setup.matrices["documents"][~i] if i < 0 else words[i] for i in ids]
    sinks = [
        (row, 1) if i < 0 else _sink(setup, words, i) for i, row in zip(ids, rows, strict=True)
    ]
    return rows, sinks


def _sink(setup, words, word):
    """A composed word trains at the plain rate, since its parts have their own factors."""
    is_frozen = setup.frozen is not None and setup.frozen[word]
    is_composed = setup.bags and word < len(setup.bags[1]) - 1  # unlike the padding row
    factor = 1 if is_composed else setup.factors("inputs")[word]
    return words[word].copy() if is_frozen else words[word], factor


def _spend(sinks, steps):
    for (sink, factor), step in zip(sinks, steps, strict=True):
        sink += factor * step


def _decay_input(setup, words, word, rate):
    sink, factor = _sink(setup, words, word)
    sink /= 1 + setup.weight_decay * rate * factor


def _decay_output(setup, word, rate):
    if setup.loss != "hierarchical":
        setup.matrices["outputs"][word] /= (
            1 + setup.weight_decay * rate * setup.factors("outputs")[word]
        )


def _targets(setup, window, stream):
    centre, step = window.centre, window.step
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
    own[: len(bags)] += (setup.factors("inputs")[:, None] * (words - before))[: len(bags)]
    own[len(bags) :] = words[len(bags) :]
    for bag, change in zip(bags, words - before, strict=False):
        np.add.at(ngrams, bag, np.outer(setup.factors("ngrams")[bag], change))


class _Sample:
    """Doc2VecC's few words of the document."""

    def __init__(self, setup, words, stream):
        self.setup, self.words, self.stream = setup, words, stream
        self.rows, self.document, self.uses = [], None, 0
        self.weight = self.mean = self.gradient = 0

    def use(self, document, position):
        is_spent = self.uses == max(SAMPLE_USES, len(self.rows) // ROWS_PER_USE)
        if self.setup.sample_share and (document != self.document or is_spent):
            self.end()
            self.draw(document, random_bits(self.stream, position))
        self.uses += 1

    def draw(self, document, stream):
        tokens = self.setup.tokens[slice(*self.setup.offsets[document : document + 2])]
        share = min(self.setup.sample_share, USUAL_SAMPLE / len(tokens))
        fractions = np.array([(random_bits(stream, i) >> 11) / 2**53 for i in range(256)])
        gaps = 1 + np.log(1 - fractions) // (math.log1p(-share) if share < 1 else -1e300)
        places = takewhile(lambda place: place < len(tokens), np.cumsum(gaps).astype(int) - 1)
        self.rows = self.setup.uses[tokens[list(places)], 1]
        self.document, self.uses, self.weight = document, 0, 1 / (share * len(tokens))
        self.mean = self.weight * self.words[self.rows].sum(axis=0)

    def end(self):
        for row in self.rows:
            self.words[row] += self.weight * self.gradient
        self.gradient = 0
