"""The C lexicon on words that its slots alone cannot tell apart, and on broken text."""

import numpy as np
import pytest

from fastembed._native.lexicon import LETTER, SEPARATOR, Lexicon


def assert_kept_apart(words):
    """Takes enough words that some of them meet in the table."""
    assert Lexicon().add_words(words * 2).tolist() == [*range(len(words))] * 2


@pytest.mark.parametrize("length", [8, 9, 11, 12, 13, 19, 20, 256])
def test_words_that_differ_only_in_their_last_byte(length):
    assert_kept_apart([stem * (length - 1) + chr(last) for stem in "abc" for last in range(128)])


@pytest.mark.parametrize("step", [1, -1])
def test_words_that_differ_only_in_length(step):
    assert_kept_apart(["x" * length for length in range(500)][::step])


@pytest.mark.parametrize("broken", [b"\xc3", b"\xe8\x8c", b"\xf0\x9f\x98"])
def test_a_broken_character_does_not_swallow_the_next(broken):
    roles = np.full(128, LETTER, np.uint8)
    roles[ord("\n")] = SEPARATOR
    lexicon = Lexicon()
    lexicon.add_text(b"a" + broken + "été\n".encode(), roles, ord("\n"))
    spellings, offsets, _ = lexicon.contents()
    assert (spellings, offsets.tolist()) == ("aété".encode(), [0, 1, 6])
