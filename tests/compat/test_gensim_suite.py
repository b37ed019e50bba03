"""The harness that runs gensim's tests cannot be satisfied by a stale list, or by gensim."""

import pytest

from tests.compat.gensim_suite.redirect import gensim_code_in_use
from tests.compat.gensim_suite.scoring import LISTS, read_list, score

PASSING = {f"A::test_{n}": "passed" for n in range(9)}
LISTED = read_list("# comment\n\nA::test_x differs why\nB::* private why\n")
FAILING = {"A::test_x": "failed", "B::test_y": "failed"}


def test_the_share_is_of_the_public_tests_that_ran():
    result = score(PASSING | FAILING | {"A::test_z": "skipped"}, LISTED)
    assert (result.share, result.problems) == (0.9, [])


@pytest.mark.parametrize(
    ("outcomes", "problem"),
    [
        (PASSING | FAILING | {"A::test_z": "failed"}, "A::test_z fails, and is not listed"),
        (PASSING | FAILING | {"B::test_z": "passed"}, "B::test_z is listed, but passed"),
        (PASSING | {"A::test_x": "failed"}, "B::* is listed, but is no test"),
        (FAILING | {"A::test_z": "passed"}, "less than 85% of the public tests pass"),
    ],
)
def test_problems(outcomes, problem):
    assert problem in score(outcomes, LISTED).problems


def test_each_listed_test_has_a_reason():
    assert any([read_list(path.read_text()) for path in LISTS.iterdir()])  # noqa: C419
    with pytest.raises(ValueError, match="a reason"):
        read_list("A::test_x differs")


def test_gensims_own_code_would_be_noticed():
    import gensim.test.utils  # noqa: F401

    assert "gensim.models.word2vec_inner" in gensim_code_in_use()
    assert "gensim.test.utils" not in gensim_code_in_use()
