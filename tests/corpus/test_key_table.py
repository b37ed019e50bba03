"""A vocabulary finds its keys as a dict would."""

from decimal import Decimal

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.corpus.vocabulary import find_keys, take_keys
from tests.helpers import refused

WORDS = st.text("ab\0é\ud800😀", max_size=20)
NUMBERS = st.integers(-5, 5) | st.integers(-(2**63), 2**63 - 1)
OTHERS = st.sampled_from(
    [
        None,
        b"a",
        2**64,
        Decimal(3),
        float("inf"),
        1.0,
        1.5,
        float("nan"),
        True,
        np.int8(2),
        np.str_("a"),
    ]
)


@given(
    st.lists(WORDS, unique=True) | st.lists(NUMBERS, unique=True),
    st.lists(WORDS | NUMBERS | OTHERS),
)
def test_keys_are_found_as_in_a_dict(keys, others):
    positions = {key: position for position, key in enumerate(keys)}
    asked = [*keys, *others]
    assert find_keys(fe.Vocabulary(keys), asked).tolist() == [positions.get(k, -1) for k in asked]


def test_many_keys_that_differ_little():
    keys = [f"{'item' * (number % 5)}{number}" for number in range(140_000)]
    even = take_keys(fe.Vocabulary(keys), np.arange(0, len(keys), 2))
    found = find_keys(even, keys)
    np.testing.assert_array_equal(found[::2], np.arange(len(even)))
    assert (found[1::2] == -1).all()


def test_a_list_is_no_key():
    table = fe.Vectors(["a", "b"], np.eye(2)).embedding_table(unknown=True)
    with refused(TypeError, "['a', 'b']", "one key"):
        table.rows([["a", "b"]])
    assert table.vocabulary[True] == "b"
