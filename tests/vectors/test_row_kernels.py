import numpy as np
import pytest

from fastembed._native.rows import measure_rows, pool_rows, scan_rows
from tests.twins import rows as twin

WIDTHS = [1, 3, 4, 8, 15, 16, 17, 100]
dtypes = pytest.mark.parametrize("dtype", ["float32", "float16", "int8"])


def stored(dtype, n_rows, width):
    values = np.random.default_rng(width).uniform(-128, 127, (n_rows, width)).astype(dtype)
    values[n_rows // 2] = 0
    return values


@dtypes
def test_lengths(isa, dtype):
    for width in WIDTHS:
        values, inverses = stored(dtype, 150, width), np.empty(150, np.float32)
        measure_rows(isa, values, inverses)
        np.testing.assert_allclose(inverses, twin.inverse_lengths(values), rtol=1e-6)


@dtypes
def test_lengths_with_a_query_give_its_scores(isa, dtype):
    for width in WIDTHS:
        values, scores = stored(dtype, 150, width), np.empty(150, np.float32)
        query = np.random.default_rng(0).standard_normal(width, np.float32)
        measure_rows(isa, values, scores, query)
        expected = twin.scores(values, twin.inverse_lengths(values), query)
        np.testing.assert_allclose(scores, expected, atol=2e-6)


def test_lengths_whose_squares_leave_float32(isa):
    values = stored("float32", 4, 20) * np.array([[1e-35], [1e-22], [1], [1e30]], np.float32)
    measure_rows(isa, values, inverses := np.empty(4, np.float32))
    np.testing.assert_allclose(inverses, twin.inverse_lengths(values), rtol=1e-6)


@dtypes
@pytest.mark.parametrize("is_gathered", [False, True])
def test_a_scan_keeps_the_best_rows(isa, dtype, is_gathered):
    generator = np.random.default_rng(0)
    for width in WIDTHS:
        values, scales = stored(dtype, 1500, width), generator.random(1500, np.float32)
        query = generator.standard_normal(width, np.float32)
        chosen = np.flatnonzero(generator.random(1500) < 0.5) if is_gathered else None
        for span in (
            slice(0, 0),
            slice(3, 8),
            slice(5, 700),
            slice(600, 700 + 800 * (not is_gathered)),
        ):
            scores, rows = np.full(7, -np.inf, np.float32), np.zeros(7, np.int64)
            scan_rows(isa, values, scales, chosen, span, query, scores, rows)
            allowed = chosen[span] if is_gathered else np.arange(1500)[span]
            expected = twin.scores(values, scales, query)
            best, is_filled = allowed[np.argsort(-expected[allowed])[:7]], scores > -np.inf
            assert sorted(rows[is_filled]) == sorted(best)
            np.testing.assert_allclose(scores[is_filled], expected[rows[is_filled]], atol=2e-3)


@dtypes
def test_weighted_sums(isa, dtype):
    generator = np.random.default_rng(0)
    rows, offsets = generator.integers(30, size=60), np.array([0, 0, 1, 25, 25, 60])
    steps, weights = generator.random(30, np.float32), generator.standard_normal(60, np.float32)
    for width in WIDTHS:
        values, sums = stored(dtype, 30, width), np.empty((5, width), np.float32)
        pool_rows(isa, values, steps, rows, offsets, weights, sums)
        expected = twin.weighted_sums(values, steps, rows, offsets, weights)
        np.testing.assert_allclose(sums, expected, atol=1e-3)


@pytest.mark.parametrize("dtype", ["float16", "int8"])
def test_every_finite_number_is_widened_exactly(isa, dtype):
    size = np.dtype(dtype).itemsize
    numbers = np.arange(256**size).astype(f"u{size}").view(dtype)
    values = numbers[np.isfinite(numbers)].reshape(-1, 32)
    floats = np.empty(values.shape, np.float32)
    pool_rows(isa, values, None, np.arange(len(values)), None, None, floats)
    np.testing.assert_array_equal(floats, values.astype(np.float32))
