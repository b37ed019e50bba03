"""Parquet and Arrow files, a batch of rows at a time."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO
from urllib.parse import unquote

from ....basics.errors import FastembedError, InputError, naming_file, require_extra
from ....files.locations import open_stored
from ....files.reading import Location, is_plain_file, seekable
from .columns import Cells, Columns, place_of_column

ARROW_SUFFIXES = (".parquet", ".parq", ".pq", ".arrow", ".arrows", ".feather", ".ipc")

_PARQUET, _ARROW_FILE = b"PAR1", b"ARROW1"
_BATCH_BYTES = 2**21
_MOST_BATCH_ROWS = 2**13  # a dictionary hides how long the rows of a Parquet file are
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def is_stored_parquet(path: Location) -> bool:
    """Whatever its name. Hive gives no extension, and pandas suggests .parquet.gzip."""
    if not os.path.isfile(path):
        return False
    with naming_file(path), Path(path).open("rb") as file:
        if file.read(len(_PARQUET)) != _PARQUET:
            return False
        file.seek(-len(_PARQUET), os.SEEK_END)
        return file.read() == _PARQUET


def arrow_batches(path: Location, columns: Columns) -> Iterator[list[Any]]:
    """For each batch, those columns of it."""
    require_extra("arrow", "pyarrow")
    is_misnamed = not is_plain_file(path) and is_stored_parquet(path)
    with (open_stored if is_misnamed else seekable)(path) as file, _explaining_errors(path):
        signature = file.read(len(_ARROW_FILE))
        file.seek(0)
        reader = _Parquet(file) if signature.startswith(_PARQUET) else _Arrow(file, signature)
        implied = _implied_columns(path, reader.schema)
        stored = reader.schema.names
        header = [*stored, *implied] if columns.names[0] is not None else stored
        names = [header[place_of_column(path, header, name)] for name in columns.names]
        first = 0
        for batch in reader.batches([name for name in dict.fromkeys(names) if name in stored]):
            rows, first = slice(first, first + len(batch)), first + len(batch)
            yield [batch[name] if name in stored else implied[name](rows) for name in names]


def _implied_columns(path: Location, schema: Any) -> dict[str, Callable[[slice], Any]]:
    """Those that folders such as year=2020 stand for, and an index that pandas kept as a range."""
    implied: dict[str, Callable[[slice], Any]] = {}
    for folder in Path(os.fspath(path)).parent.parts:
        name, is_pair, value = map(unquote, folder.partition("="))
        if is_pair:
            implied[name] = partial(_repeated, "" if value == _NO_PARTITION else value)
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index["name"]:
            implied[index["name"]] = range(index["start"], index["stop"], index["step"]).__getitem__
    return {name: column for name, column in implied.items() if name not in schema.names}


def _repeated(cell: str, rows: slice) -> Cells:
    return Cells([cell] * (rows.stop - rows.start))


class _Parquet:
    def __init__(self, file: BinaryIO) -> None:
        from pyarrow.parquet import ParquetFile

        # Otherwise it would hold all of a row group's column, which is often the whole file.
        self._file = ParquetFile(file, buffer_size=2**16, pre_buffer=False)
        self.schema = self._file.schema_arrow

    def batches(self, names: list[str]) -> Iterator[Any]:
        for number in range(self._file.num_row_groups):
            group = self._file.metadata.row_group(number)
            size = _BATCH_BYTES * group.num_rows // max(1, group.total_byte_size)
            size = min(max(size, 1), _MOST_BATCH_ROWS)
            yield from self._file.iter_batches(size, [number], names, use_threads=False)


class _Arrow:
    """In the file format, which is also Feather's, or in the stream format."""

    def __init__(self, file: BinaryIO, signature: bytes) -> None:
        from pyarrow import ipc

        self._is_file = signature == _ARROW_FILE
        self._reader = ipc.open_file(file) if self._is_file else ipc.open_stream(file)
        self.schema = self._reader.schema

    def batches(self, names: list[str]) -> Iterator[Any]:
        if self._is_file:
            yield from map(self._reader.get_batch, range(self._reader.num_record_batches))
        else:
            yield from self._reader


@contextmanager
def _explaining_errors(path: Location) -> Iterator[None]:
    from pyarrow import ArrowException

    try:
        yield
    except (FastembedError, MemoryError):
        raise
    except (ArrowException, OSError) as error:
        raise InputError(
            f"{path}: cannot be read as Parquet or Arrow ({error}); it is cut short, damaged, or "
            "not in the format that its extension says"
        ) from error
