"""The classifier's training step against its twin."""

import numpy as np
import pytest

from fastembed._native.classifier import Trainer
from fastembed.basics.arrays import offsets_of, padded_vector
from fastembed.classify.sparse_weights import SparseWeights
from fastembed.classify.weights import Weights, zero_rows
from tests.twins.classifier import Classifier

N_ROWS = 90
LENGTHS = [5, 0, 1, 2, 3, 8, 33, N_ROWS]
ORDER = [3, 0, 7, 1, 6, 2, 5, 4, 0, 7]
# A row also holds its mass, so it fills vectors at one less than these powers of two.
WIDTHS = [2, 3, 4, 5, 7, 8, 9, 11, 15, 16, 17, 31, 32, 127, 128, 129]


def packed(lists):
    ids = np.array([item for each in lists for item in each], np.int32)
    return ids, offsets_of(np.array([len(each) for each in lists]))


class Pair:
    """The kernel and its twin, with the same random weights and documents.

    With `density` the rows are sparse. With `label_counts` a document may have several labels.
    """

    def __init__(self, isa, width, n_dense=0, label_counts=None, density=None):
        generator = np.random.default_rng(width)
        vectors = generator.normal(size=(N_ROWS + n_dense, width)).astype(np.float32)
        masses = generator.uniform(0.2, 5, N_ROWS).astype(np.float32)
        biases = generator.normal(size=width).astype(np.float32)
        has_entry = None if density is None else generator.random(vectors.shape) < density
        if has_entry is None:
            rows = zero_rows(len(vectors), width)
            rows[: len(vectors), :width], rows[:N_ROWS, width] = vectors, masses
            self.weights = Weights(
                rows=rows, width=width, outputs=None, biases=padded_vector(biases), n_labels=width
            )
        else:
            vectors *= has_entry
            self.weights = SparseWeights(
                offsets=offsets_of(has_entry.sum(axis=1)),
                labels=has_entry.nonzero()[1].astype(np.int32),
                values=vectors[has_entry],
                masses=masses.copy(),
                biases=padded_vector(biases),
                n_labels=width,
            )
        self.features = [generator.permutation(N_ROWS)[:n] for n in LENGTHS]
        counts = np.resize(label_counts or 1, len(LENGTHS))
        self.labels = [generator.permutation(width)[:n].tolist() for n in counts]
        self.dense = generator.normal(0, 0.4, (len(LENGTHS), n_dense)).astype(np.float32)
        self.trainer = Trainer(
            isa,
            self.weights,
            n_rows=N_ROWS,
            features=packed(self.features),
            labels=packed(self.labels),
            dense=self.dense,
        )
        parts = vectors[:N_ROWS], masses, vectors[N_ROWS:], biases
        self.twin = Classifier(*(part.astype(float) for part in parts), has_entry)

    def assert_train_alike(self, rates=(0.5, 0.1)):
        loss = self.trainer.train(np.array(ORDER), *rates)
        expected = self.twin.train(self.features, self.labels, self.dense, ORDER, *rates)
        assert loss == pytest.approx(expected, rel=1e-4)
        self.assert_weights_agree()
        return loss

    def assert_weights_agree(self):
        """Masses and padding too, which training must leave alone."""
        weights, twin = self.weights, self.twin
        np.testing.assert_allclose(weights.biases, padded_vector(twin.biases), atol=2e-5)
        if weights.is_sparse:
            np.testing.assert_allclose(weights.values, twin.vectors[twin.has_entry], atol=2e-4)
            assert np.array_equal(weights.masses, twin.masses)
            return
        rows = np.zeros(weights.rows.shape)
        vectors = np.concatenate([twin.vectors, twin.dense_vectors])
        rows[: len(vectors), : weights.width], rows[:N_ROWS, weights.width] = vectors, twin.masses
        np.testing.assert_allclose(weights.rows, rows, atol=2e-4)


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


@pytest.mark.parametrize("label_counts", [None, [2, 0, 1, 3]], ids=["single", "several"])
@pytest.mark.parametrize(("width", "density"), [(3, 1), (16, 0.3), (17, 0), (300, 0.02)])
def test_sparse_rows(isa, width, density, label_counts):
    Pair(isa, width, label_counts=label_counts, density=density).assert_train_alike()


@pytest.mark.parametrize(
    ("width", "n_dense", "density"), [(3, 2, None), (4, 2, None), (129, 0, None), (47, 0, 0.1)]
)
def test_scores_are_read_without_training(isa, width, n_dense, density):
    pair = Pair(isa, width, n_dense, density=density)
    expected = [pair.twin.scores(pair.features[d], pair.dense[d]) for d in ORDER]
    np.testing.assert_allclose(pair.trainer.scores(np.array(ORDER)), expected, atol=1e-5)
    pair.assert_weights_agree()
