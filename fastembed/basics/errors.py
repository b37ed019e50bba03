"""Errors: each is a `FastembedError`, and also the built-in that a caller would catch."""

import importlib
import inspect
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class FastembedError(Exception):
    """The base of every error that fastembed raises for bad input.

    Each such error is also the built-in one that you would expect, such as a `ValueError`,
    `TypeError`, `KeyError` or `OSError`, so you can catch either.
    """


class FastembedWarning(UserWarning):
    """Warns of input that works, but is probably not what was meant.

    To make these warnings errors, call `warnings.simplefilter("error", FastembedWarning)`.
    """


class InputError(FastembedError, ValueError):
    pass


class CutShortError(InputError, EOFError):
    pass


class ClassifierFileError(InputError):
    """A file that was opened for its word vectors holds a classifier."""


class InputTypeError(FastembedError, TypeError):
    pass


class PositionError(FastembedError, IndexError):
    pass


class UnknownKeyError(FastembedError, KeyError):
    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the whole message in quotes


class NotFittedError(FastembedError, ValueError, AttributeError):
    pass


class MissingExtraError(FastembedError, ImportError):
    pass


class NotLearnedError(FastembedError, AttributeError):
    pass


class TooLargeError(FastembedError, MemoryError):
    pass


class ClusterError(FastembedError, ValueError, RuntimeError):
    pass


class FileError(FastembedError, OSError):
    def __str__(self) -> str:
        return f"{self.filename}: {self.strerror}"


class MissingFileError(FileError, FileNotFoundError):
    pass


class ForbiddenFileError(FileError, PermissionError):
    pass


DAMAGE_ERRORS = AttributeError, LookupError, TypeError, ValueError, RecursionError
"""What code raises when a file's JSON has another structure than it expects."""


@contextmanager
def naming_file(path: str | os.PathLike[str], remedy: str = "") -> Iterator[None]:
    """Turns an `OSError` into a `FileError` about `path`."""
    try:
        yield
    except FastembedError:
        raise
    except OSError as error:
        kinds = {FileNotFoundError: MissingFileError, PermissionError: ForbiddenFileError}
        reason = "; ".join(filter(None, [error.strerror or str(error), remedy]))
        raise kinds.get(type(error), FileError)(error.errno, reason, os.fspath(path)) from error


def require_extra(extra: str, package: str) -> None:
    """Imports an optional package, or says how to get it."""
    try:
        importlib.import_module(package)
    except ImportError as error:
        raise MissingExtraError(
            f"this needs {package}, the extra {extra!r}: run pip install {package}, or "
            f"pip install '.[{extra}]' in a clone of this project"
        ) from error


def warn(message: str) -> None:
    """Issues a `FastembedWarning` that points at the caller's own code."""
    package = f"{Path(__file__).parents[1]}{os.sep}"
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FastembedWarning, stacklevel=level)
