"""The columns that `--data` adds to a model's metadata."""

from collections.abc import Collection

from ..basics.errors import InputError
from ..corpus.metadata import Metadata
from ..corpus.readers.named_columns import read_named_columns
from ..files.table import Table


def read_columns(
    path: str, names: list[str], known: Collection[str], labels: str | None = None
) -> Table:
    """The file may lack columns that are `known` already, but not all. `labels` names one."""
    columns, absences = {}, []
    for name in names:
        try:
            (column,) = read_named_columns(path, [name])
            columns[name] = column.without_merged_cells() if name == labels else column
        except InputError as error:
            if name not in known or f"has no column {name!r}" not in str(error):
                raise
            absences.append(error)
    if absences and not columns:
        raise absences[0]
    return Metadata(columns).table()
