"""The classifier's training step against its twin."""

import numpy as np
import pytest

from fastembed._native.classifier import Trainer
from fastembed.basics.arrays import offsets_of, padded_rows, padded_vector
from fastembed.classify.negatives import Noise
from fastembed.classify.weights import Weights, zero_rows
from tests.twins.classifier import Classifier

N_ROWS, STREAM = 90, 2**63 + 12345
LENGTHS = [5, 0, 1, 2, 3, 8, 33, N_ROWS]
ORDER = [3, 0, 7, 1, 6, 2, 5, 4, 0, 7]
# A row also holds its mass, so it fills vectors at one less than these powers of two.
WIDTHS = [2, 3, 4, 5, 7, 8, 9, 11, 15, 16, 17, 31, 32, 127, 128, 129]


def packed(lists):
    ids = np.array([item for each in lists for item in each], np.int32)
    return ids, offsets_of(np.array([len(each) for each in lists]))


class Pair:
    """The kernel and its twin, with the same random weights and documents.

    With `n_labels` there are outputs. With `label_counts` a document may have several labels.
    """

    def __init__(self, isa, width, n_labels=None, n_dense=0, label_counts=None):
        generator, has_outputs = np.random.default_rng(width), n_labels is not None
        n_labels, is_multi_label = n_labels or width, label_counts is not None
        outputs = generator.normal(size=(n_labels, width)) / np.sqrt(width)
        self.weights = weights = Weights(
            rows=zero_rows(N_ROWS + n_dense, width),
            width=width,
            outputs=padded_rows(outputs) if has_outputs else None,
            biases=padded_vector(generator.normal(size=n_labels)),
            n_labels=n_labels,
        )
        weights.vectors[:] = generator.normal(size=weights.vectors.shape)
        weights.masses[:N_ROWS] = generator.uniform(0.2, 5, N_ROWS)
        self.features = [generator.permutation(N_ROWS)[:n] for n in LENGTHS]
        counts = np.resize(label_counts or 1, len(LENGTHS))
        self.labels = [generator.permutation(n_labels)[:n].tolist() for n in counts]
        self.dense = generator.normal(0, 0.4, (len(LENGTHS), n_dense)).astype(np.float32)
        noise = Noise.of(generator.integers(100, size=n_labels)) if has_outputs else None
        if noise:
            noise.rates[:] *= 20  # so that a wrong step of the outputs shows
        self.trainer = Trainer(
            isa,
            weights,
            n_rows=N_ROWS,
            features=packed(self.features),
            labels=packed(self.labels),
            dense=self.dense,
            noise=noise,
            is_multi_label=is_multi_label,
        )
        self.twin = Classifier(
            vectors=weights.vectors[:N_ROWS].astype(float),
            masses=weights.masses[:N_ROWS].astype(float),
            dense_vectors=weights.vectors[N_ROWS:].astype(float),
            biases=weights.biases[:n_labels].astype(float),
            outputs=weights.outputs[:, :width].astype(float) if has_outputs else None,
            noise=noise,
            is_multi_label=is_multi_label,
        )

    def assert_train_alike(self, rates=(0.5, 0.1)):
        loss = self.trainer.train(np.array(ORDER), *rates, STREAM)
        expected = self.twin.train(self.features, self.labels, self.dense, ORDER, *rates, STREAM)
        assert loss == pytest.approx(expected, rel=1e-4)
        self.assert_weights_agree()
        return loss

    def assert_weights_agree(self):
        """Masses and padding too, which training must leave alone."""
        weights, twin = self.weights, self.twin
        rows = np.zeros(weights.rows.shape)
        vectors = np.concatenate([twin.vectors, twin.dense_vectors])
        rows[: len(vectors), : weights.width], rows[:N_ROWS, weights.width] = vectors, twin.masses
        np.testing.assert_allclose(weights.rows, rows, atol=2e-4)
        np.testing.assert_allclose(weights.biases, padded_vector(twin.biases), atol=2e-5)
        if twin.outputs is not None:
            np.testing.assert_allclose(weights.outputs, padded_rows(twin.outputs), atol=5e-5)


@pytest.mark.parametrize("n_dense", [0, 3])
@pytest.mark.parametrize("width", WIDTHS)
def test_the_hinge(isa, width, n_dense):
    Pair(isa, width, n_dense=n_dense).assert_train_alike()


@pytest.mark.parametrize("width", [3, 4, 17, 128])
def test_the_hinge_with_any_number_of_labels(isa, width):
    Pair(isa, width, label_counts=[2, 0, 1, width]).assert_train_alike()


def test_the_hinge_cannot_overshoot(isa):
    Pair(isa, 5, n_dense=2).assert_train_alike(rates=(1e6, 1e6))


def test_documents_beyond_the_margin_move_nothing(isa):
    pair = Pair(isa, 3, label_counts=[0])
    pair.weights.biases[:3] = pair.twin.biases[:] = -50
    assert pair.assert_train_alike() == 0


@pytest.mark.parametrize("label_counts", [None, [2, 0, 1, 7]], ids=["softmax", "sigmoids"])
@pytest.mark.parametrize("width", [1, *WIDTHS])
def test_sampled_labels(isa, width, label_counts):
    Pair(isa, width, n_labels=70, label_counts=label_counts).assert_train_alike()


@pytest.mark.parametrize("label_counts", [None, [1, 3]], ids=["softmax", "sigmoids"])
@pytest.mark.parametrize("width", [3, 16, 127])
def test_sampled_labels_with_dense_features(isa, width, label_counts):
    Pair(isa, width, n_labels=70, n_dense=5, label_counts=label_counts).assert_train_alike()


@pytest.mark.parametrize(
    ("n_labels", "label_counts"), [(2, None), (3, [3, 0, 1]), (200, [200, 1, 64, 17])]
)
def test_draws_that_repeat_or_are_true_labels(isa, n_labels, label_counts):
    Pair(isa, 12, n_labels, label_counts=label_counts).assert_train_alike(rates=(0.05, 0.02))


@pytest.mark.parametrize(("width", "n_labels"), [(3, None), (4, None), (16, 40), (129, 40)])
def test_hidden_vectors_are_read_without_training(isa, width, n_labels):
    pair = Pair(isa, width, n_labels, n_dense=2)
    expected = [pair.twin.hidden(pair.features[d], pair.dense[d]) for d in ORDER]
    np.testing.assert_allclose(pair.trainer.hidden(np.array(ORDER)), expected, atol=1e-5)
    pair.assert_weights_agree()
