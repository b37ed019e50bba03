"""Compares a module's outcomes with its list of the tests that do not pass."""

from collections import Counter
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

LISTS = Path(__file__).with_name("not_passing")
FLOOR = 0.85
COLUMNS = ("passed", "differs", "failed", "private", "skipped")


@dataclass
class Score:
    counts: Counter = field(default_factory=Counter)
    problems: list[str] = field(default_factory=list)

    @property
    def share(self):
        """Of the tests of public behaviour. Those that gensim itself skips here are not run."""
        public = sum(self.counts[column] for column in ("passed", "differs", "failed"))
        return self.counts["passed"] / max(public, 1)


def read_list(text):
    """Each pattern, and whether its tests are "private" or the layer "differs"."""
    listed = {}
    for line in text.splitlines():
        if line.strip() and not line.startswith("#"):
            pattern, *rest = line.split(maxsplit=2)
            if len(rest) < 2 or rest[0] not in ("private", "differs"):
                raise ValueError(f"expected a test, private or differs, and a reason: {line}")
            listed[pattern] = rest[0]
    return listed


def score(outcomes, listed, *, is_whole=True):
    result, unused = Score(), set(listed)
    for test, outcome in outcomes.items():
        pattern = next((p for p in listed if p == test or fnmatchcase(test, p)), None)
        unused.discard(pattern)
        if outcome == "failed" and pattern:
            outcome = listed[pattern]
        elif outcome == "failed":
            result.problems.append(f"{test} fails, and is not listed")
        elif pattern:
            result.problems.append(f"{test} is listed, but {outcome}")
        result.counts[outcome] += 1
    if is_whole:
        result.problems += [f"{pattern} is listed, but is no test" for pattern in sorted(unused)]
        if result.share < FLOOR:
            result.problems.append(f"less than {FLOOR:.0%} of the public tests pass")
    return result
