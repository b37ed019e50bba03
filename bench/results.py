"""Finds runs in the file of results, and takes their medians."""

from dataclasses import dataclass
from statistics import median

ANALOGIES = "questions-words"


@dataclass(frozen=True)
class Runs:
    runs: list

    def __getitem__(self, measure):
        return median(run[measure] for run in self.runs)

    def __contains__(self, measure):
        return measure in self.runs[0]

    def __len__(self):
        return len(self.runs)

    def where(self, **labels):
        return Runs([run for run in self.runs if labels.items() <= run.items()])

    def by(self, label):
        """The runs with each value of the label, in the order in which they ran."""
        return {run[label]: self.where(**{label: run[label]}) for run in self.runs}


@dataclass(frozen=True)
class Results:
    setup: dict
    cases: dict

    def runs(self, race):
        cases = (case for name, case in self.cases.items() if name.partition(":")[0] == race)
        return Runs([run for case in cases for run in case["runs"]])

    @property
    def date(self):
        return max(case["date"] for case in self.cases.values())
