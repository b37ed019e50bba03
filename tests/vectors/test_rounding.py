import numpy as np
import pytest

import fastembed as fe


@pytest.mark.parametrize("digits", [16, 17, 19, 30])
def test_text_halfway_between_two_floats_is_read_as_python_reads_it(write, digits):
    below = (10 ** np.random.default_rng(digits).uniform(-30, 30, 500)).astype(np.float32)
    halfway = below.astype(np.float64) + np.spacing(below) / np.float64(2)
    numerals = [f"{value:.{digits - 1}e}" for value in halfway]
    lines = [f"w{row} {numeral}\n" for row, numeral in enumerate(numerals)]
    vectors = fe.Vectors.read(write("".join(["500 1\n", *lines])))
    assert np.array_equal(vectors.matrix[:, 0], np.float32(list(map(float, numerals))))
