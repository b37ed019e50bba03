"""Rewords the library's advice, which is for Python, for someone in a shell."""

import argparse
import re

from ..basics.errors import FastembedError, MissingFileError
from ..basics.options import options_of
from ..corpus.readers.options import FileOptions
from ..corpus.readers.tables.columns import MissingTextError
from ..files.finding import TEXT_REMEDY
from .command import flag_for

_READING_OPTION = re.compile(
    rf"(?<!\S)({'|'.join(option.name for option in options_of(FileOptions))})=(?=[ ,;]|$)"
)
_COUNT = re.compile(r"-?[0-9]+")


def with_flags(message: str) -> str:
    """Such as --id-column for id_column=."""
    return _READING_OPTION.sub(lambda found: flag_for(found[1]), message)


def shell_message(error: FastembedError, arguments: argparse.Namespace) -> str:
    if isinstance(error, MissingFileError):
        return str(error).replace(TEXT_REMEDY, _for_missing_file(error.filename, arguments))
    if isinstance(error, MissingTextError) and "missing_as_empty" in arguments:
        return f"{error}. To take a missing text for an empty one, add --missing-as-empty"
    return with_flags(str(error))


def _for_missing_file(name: str, arguments: argparse.Namespace) -> str:
    if not any(source.startswith(name) for source in getattr(arguments, "sources", None) or ()):
        return ""
    if _COUNT.fullmatch(name):  # fastText takes its k after the file
        return f"; for that many labels, write -k {name}" if "top" in arguments else ""
    return "; to pass text itself, pipe it in and give - as the source"
