"""Results that several subcommands give."""

import math

from ..files.table import Table
from .command import Result


def table_result(table: Table) -> Result:
    """A header and a line for each row, with tabs between the cells."""
    rows = [{name: or_none(value) for name, value in row.items()} for row in table]
    lines = ["\t".join(map(_shown, row.values())) for row in rows]
    return Result(rows, ["\t".join(table.columns), *lines])


def written(path: str, count: int, noun: str) -> Result:
    """The summary of a file that holds so many documents, rows or topics."""
    return Result({"output": path, noun: count}, [f"{path}: {count:,} {noun}"])


def or_none(value: object) -> object:
    """JSON has no NaN."""
    return None if isinstance(value, float) and math.isnan(value) else value


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.5g}"
    return "" if value is None else " ".join(str(value).split())
