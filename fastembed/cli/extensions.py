"""What the extension of an output file promises about its contents."""

from typing import Literal

from ..basics.errors import InputError, warn
from ..corpus.readers.files import JSON_LINES_SUFFIXES
from ..corpus.readers.tables.arrow_files import ARROW_SUFFIXES
from ..corpus.readers.tables.excel import EXCEL_SUFFIXES
from ..files.compression import plain_suffix

LineFormat = Literal["plain", "tsv", "csv", "jsonl"]

_LINE_FORMATS: dict[str, LineFormat] = {
    ".tsv": "tsv",
    ".csv": "csv",
    **dict.fromkeys(JSON_LINES_SUFFIXES, "jsonl"),
}
# Any other extension, such as .txt or .en, names no format.
_OTHER_FORMATS = (
    *(*ARROW_SUFFIXES, ".avro", ".orc", ".db", ".sqlite", ".duckdb"),
    *(*EXCEL_SUFFIXES, ".xls", ".xlsb", ".ods", ".dta", ".sav", ".rds", ".rdata"),
    *(".json", ".xml", ".yaml", ".yml", ".html", ".htm", ".pdf", ".doc", ".docx"),
    *(".safetensors", ".bin", ".ftz", ".npy", ".npz", ".pkl", ".pickle", ".h5", ".hdf5", ".mat"),
    *(".7z", ".rar"),
)


def line_format(output: str | None, is_json: bool) -> LineFormat:
    """Of `predict`. The extension decides, and `--json` only where that names no format."""
    suffix = plain_suffix(output or "")
    if suffix in _OTHER_FORMATS:
        raise InputError(
            f"{output}: predict does not write {suffix} files; end the name in .jsonl, .csv or "
            ".txt, and add .gz or .zst to compress it"
        )
    return _LINE_FORMATS.get(suffix, "jsonl" if is_json else "plain")


def warn_unless_csv(output: str | None) -> None:
    suffix = plain_suffix(output or "")
    if suffix != ".csv" and suffix in (*_LINE_FORMATS, *_OTHER_FORMATS):
        warn(f"{output}: is written as CSV despite its extension; end the name in .csv")
