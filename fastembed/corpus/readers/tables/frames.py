"""Tables and columns in memory: pandas, Hugging Face, and whatever offers an Arrow stream."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from ....basics.errors import InputError, InputTypeError, require_extra
from ...metadata import header_of
from ..options import FileOptions
from .columns import Columns, place_of_column

_TABLE = "the table"
_DATASET_BATCH_ROWS = 1000  # as the library stores them


def is_frame(source: Any) -> bool:
    return hasattr(type(source), "columns") or _is_dataset(source)


def is_table(source: Any, columns: Columns) -> bool:
    """It asks the class first, since a lazy table may run its query when asked itself."""
    if is_frame(source):
        return True
    if hasattr(source, "__arrow_c_stream__"):
        return not _is_column(source)
    has_columns = isinstance(source, Mapping) or hasattr(source, "columns")
    return has_columns and columns.names[0] is not None


def index_of(source: Any) -> Sequence[Any] | None:
    """That of a pandas object. The usual one stays a range, which needs no memory."""
    if not hasattr(type(source), "iloc"):
        return None
    index = source.index
    if hasattr(index, "step"):
        return range(index.start, index.stop, index.step)
    return tuple(index.tolist())


def table_parts(table: Any, columns: Columns) -> Iterator[Any]:
    """The column of documents, in parts that are Arrow arrays or other iterables."""
    if _is_dataset(table):
        return _dataset_parts(table, columns)
    if hasattr(type(table), "collect_schema"):  # Polars, whose lazy frames have no stream
        header = table.collect_schema().names()
        names = [header[place] for place in columns.places(_TABLE, header)]
        if hasattr(type(table), "collect"):
            table = table.select(list(dict.fromkeys(names))).collect()
        return column_parts(columns.add_whole([_as_arrow(table[name]) for name in names]))
    if hasattr(table, "__arrow_c_stream__") and not hasattr(type(table), "iloc"):
        return _stream_parts(table, columns)
    if isinstance(table, Mapping) and any(map(_is_dataset, table.values())):
        raise InputTypeError(f"choose one of the splits {list(table)}, as in dataset['train']")
    header = header_of(table)
    whole = [table[header[place]] for place in columns.places(_TABLE, header)]
    if isinstance(whole[0], str):
        raise InputTypeError("a dict is read as a table of columns; put a single record in a list")
    return column_parts(columns.add_whole(whole))


def column_parts(column: Any) -> Iterator[Any]:
    """As Arrow arrays if it is held in that form already, or else itself."""
    if _is_dataset(dataset := getattr(column, "source", None)) and hasattr(column, "column_name"):
        return _dataset_parts(dataset, Columns(FileOptions(column=column.column_name)))
    column = _as_arrow(column)
    return iter(column.chunks if hasattr(column, "num_chunks") else [column])


def _as_arrow(column: Any) -> Any:
    if hasattr(column, "iloc"):
        if getattr(column.dtype, "storage", None) != "pyarrow":
            return column
        return sys.modules["pyarrow"].array(column.array)
    is_stream = hasattr(column, "__arrow_c_stream__")
    if not is_stream and not hasattr(column, "__arrow_c_array__"):
        return column
    if hasattr(column, "to_list") and (column.dtype.is_object() or not find_spec("pyarrow")):
        return column  # Polars needs no pyarrow, and can hold what Arrow cannot
    require_extra("arrow", "pyarrow")
    import pyarrow

    return pyarrow.chunked_array(column) if is_stream else pyarrow.array(column)


def _is_column(source: Any) -> bool:
    return hasattr(source, "dtype") or hasattr(source, "type")


def _is_dataset(source: Any) -> bool:
    datasets = sys.modules.get("datasets")  # whoever has such a thing has imported it
    kinds = tuple(getattr(datasets, name, ()) for name in ("Dataset", "IterableDataset"))
    return isinstance(source, kinds)


def _stream_parts(table: Any, columns: Columns) -> Iterator[Any]:
    require_extra("arrow", "pyarrow")
    import pyarrow

    try:
        batches = pyarrow.RecordBatchReader.from_stream(table)
        places = columns.places(_TABLE, batches.schema.names)
        for batch in batches:
            yield columns.add_whole([batch.column(place) for place in places])
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"the table's Arrow stream failed: {error}") from error


def _dataset_parts(dataset: Any, columns: Columns) -> Iterator[Any]:
    """In its present order, which after a shuffle or a filter is not that of its Arrow table."""
    names = columns.names
    if getattr(dataset, "format", {}).get("type") != "custom":  # which is a user's transform
        if header := dataset.column_names:
            names = [header[place] for place in columns.places(_TABLE, header)]
            dataset = dataset.select_columns(list(dict.fromkeys(names)))
        dataset = dataset.with_format("arrow")
    for batch in dataset.iter(_DATASET_BATCH_ROWS):
        header = list(getattr(batch, "column_names", batch))
        whole = [batch[header[place_of_column(_TABLE, header, name)]] for name in names]
        yield from column_parts(columns.add_whole(whole))
