"""The columns that `--data` adds to a model's metadata."""

from collections.abc import Collection

from ..basics.errors import InputError
from ..corpus.metadata import Column, Metadata
from ..corpus.readers.files import Files
from ..corpus.readers.options import FileOptions
from ..corpus.readers.tables.arrow_files import ARROW_SUFFIXES, arrow_batches
from ..files.compression import plain_suffix
from ..files.table import Table


def read_columns(
    path: str, names: list[str], known: Collection[str], labels: str | None = None
) -> Table:
    """The file may lack columns that are `known` already, but not all. `labels` names one."""
    if plain_suffix(path) in (".json", ".jsonl", ".ndjson"):
        raise InputError(f"{path}: --data does not read JSON; save it as CSV, Excel or Parquet")
    columns, absences = {}, []
    for name in names:
        try:
            column = _read_column(path, name)
            columns[name] = column.without_merged_cells() if name == labels else column
        except InputError as error:
            if name not in known or f"has no column {name!r}" not in str(error):
                raise
            absences.append(error)
    if absences and not columns:
        raise absences[0]
    return Metadata(columns).table()


def _read_column(path: str, name: str) -> Column:
    """The readers want a column of documents, so this one stands in for that too."""
    files = Files([path], FileOptions(column=name, metadata=[name]))
    if plain_suffix(path) in ARROW_SUFFIXES:  # where documents would have to be text
        for batch in arrow_batches(path, files.columns):
            files.columns.add_whole(batch)
    else:
        list(files.texts())
    return files.columns.metadata().columns[name]
