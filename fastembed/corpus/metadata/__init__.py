"""Named columns beside the documents, which keep their types."""

from .column import Column, column_of, column_of_cells, joined_columns
from .given import are_values, given_metadata, header_of, names_in
from .metadata import NO_METADATA, Metadata

__all__ = [
    "NO_METADATA",
    "Column",
    "Metadata",
    "are_values",
    "column_of",
    "column_of_cells",
    "given_metadata",
    "header_of",
    "joined_columns",
    "names_in",
]
