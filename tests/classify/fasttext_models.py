"""Small classifiers that fastText itself trains, and comparisons with its answers."""

import ctypes
from contextlib import contextmanager

import numpy as np
import pytest
from scipy.special import expit

from fastembed.vectors.formats.fasttext_classifier import read_classifier_file

fasttext = pytest.importorskip("fasttext", reason="install the extra 'parity'")

TOLERANCE = 1e-4
PREFIX = "__label__"

_LETTERS = [*"abcdeABéßжя茶水🍵", "e\u0301"]
_M_PERTURB = -6


def _spelled(generator, n_words):
    lengths = generator.integers(1, 8, n_words)
    return ["".join(generator.choice(_LETTERS, length)) for length in lengths]


_SPACED = ["no\u00a0break", "thin\u2009space", "wide\u3000space", "next\x85line", "a\x1cb\u2028c"]
WORDS = list(dict.fromkeys([*_SPACED, "tea", "Tea,", *_spelled(np.random.default_rng(0), 400)]))


def examples(n_labels, n_lines, seed=0):
    """A label's number and a text. Labels differ in frequency, and many tie, as a tree needs."""
    generator = np.random.default_rng(seed)
    for line in range(n_lines):
        label = line if line < n_labels else int(n_labels * generator.random() ** 2)
        own = np.random.default_rng(label).integers(len(WORDS), size=4)
        words = [*generator.choice(own, 5), *generator.integers(len(WORDS), size=line % 4)]
        yield label, " ".join(WORDS[word] for word in generator.permutation(words))


def training_text(n_labels, n_lines=None, prefix=PREFIX):
    lines = examples(n_labels, n_lines or max(600, 4 * n_labels))
    return "".join(f"{prefix}{label} {text}\n" for label, text in lines).encode()


def new_texts(n_labels, n_texts=40):
    """Texts like those of training, half of them with unknown words, and a long one."""
    generator = np.random.default_rng(1)
    texts = [text for _, text in examples(n_labels, n_texts, seed=1)]
    texts[::2] = [" ".join([*_spelled(generator, 2), text, "naïveté"]) for text in texts[::2]]
    return [*texts, " ".join(texts * 5)]


@contextmanager
def _zeroed_allocations():
    """Gives the number of threads to train with.

    fastText 0.9.3 fills only a tenth of its input matrix for each thread, and trains on whatever
    the rest of that memory held. glibc can clear it, so that one thread gives one result.
    """
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
    if not (mallopt and mallopt(_M_PERTURB, 0xFF)):
        yield 11
        return
    try:
        yield 1
    finally:
        mallopt(_M_PERTURB, 0)


def train(folder, text, quantize=None, **options):
    """The path of the saved model."""
    source, path = folder / "train.txt", folder / ("model.bin" if quantize is None else "model.ftz")
    source.write_bytes(text)
    options = {"dim": 10, "bucket": 1009, "lr": 0.5, "epoch": 20} | options
    with _zeroed_allocations() as threads:
        model = fasttext.train_supervised(str(source), **options, thread=threads, verbose=0)
        if quantize is not None:
            model.quantize(str(source), **quantize, thread=threads, verbose=0)
    model.save_model(str(path))
    return path


class Reference:
    """What `fasttext predict-prob` gives for a model file."""

    def __init__(self, path):
        self._model = fasttext.load_model(str(path))
        self._file = read_classifier_file(path)
        self._labels = [label.removeprefix(PREFIX) for label in self._model.labels]
        self.classes = sorted(self._labels)

    def top_labels(self, text, k=1, threshold=0.0):
        found = self._model.f.predict(_one_line(text) + "\n", k, threshold, "strict")
        return [(label.removeprefix(PREFIX), probability) for probability, label in found]

    def probabilities(self, texts):
        """In the order of `classes`. A tree leaves out the labels that are below 1e-5."""
        rows = (dict(self.top_labels(text, -1)) for text in texts)
        return np.array([[row.get(label, 0) for label in self.classes] for row in rows])

    def assert_agrees(self, classifier, texts):
        assert list(classifier.classes_) == self.classes
        ours, theirs = classifier.predict_proba(texts), self.probabilities(texts)
        assert ours.shape == theirs.shape
        for row, column in np.argwhere(~(np.abs(ours - theirs) <= TOLERANCE)):
            text, label = texts[row], self.classes[column]
            sides = self._sides_of_step(text, label)
            message = f"{text[:80]!r}, {label}: {ours[row, column]}, not {theirs[row, column]}"
            assert (np.abs(sides - ours[row, column]) <= TOLERANCE).any(), message
            theirs[row, column] = ours[row, column]
        # Of labels that tie, any may be the first.
        chosen = [self.classes.index(label) for label in classifier.predict(texts)]
        assert (theirs[range(len(texts)), chosen] >= theirs.max(axis=1) - TOLERANCE).all()

    def _sides_of_step(self, text, label):
        """The sigmoid's values around the step of its table that the score is on, if it is on one.

        The table has a step every 1/32 from -8 to 8. A score within float32's rounding of a step
        can fall on either side, depending on the order in which it is summed. That rounding grows
        with the number of rows, and so with the text's length.
        """
        if self._file.loss not in ("ova", "ns"):
            return np.empty(0)
        hidden = self._model.get_sentence_vector(_one_line(text)).astype(float)
        terms = hidden * self._file.outputs[self._labels.index(label)]
        step = round(32 * terms.sum()) / 32
        rounding = 2**-24 * (100 + len(text)) * (1 + np.abs(terms).sum())
        if abs(step) > 8 or abs(terms.sum() - step) > rounding:
            return np.empty(0)
        below = expit(step - 1 / 32) if step > -8 else 0
        return np.array([below, expit(step), 1 if step == 8 else expit(step)])


def _one_line(text):
    return text.replace("\n", " ")
