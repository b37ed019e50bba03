"""Readers for the files that vectors are evaluated on."""

import csv
import math
import reprlib
from collections.abc import Iterator

from ..basics.errors import InputError
from ..files.reading import Decoding, Location


def read_analogies(path: Location, decoding: Decoding) -> tuple[list[str], list[tuple[str, ...]]]:
    """Each question's section, and its four words. A line that starts with ":" opens a section."""
    section = ""
    sections = []
    questions: list[tuple[str, ...]] = []
    for number, line in _content_lines(path, decoding):
        words = tuple(line.split())
        if line.startswith(":"):
            section = line[1:].strip()
        elif len(words) == 4:
            sections.append(section)
            questions.append(words)
        else:
            raise InputError(
                f"{path}, line {number}: expected four words or ': section', "
                f"not {reprlib.repr(line)}"
            )
    if not questions:
        raise InputError(f"{path}: holds no questions; each is a line of four words")
    return sections, questions


def read_scored_pairs(
    path: Location, decoding: Decoding
) -> tuple[list[tuple[str, ...]], list[float]]:
    """Rows of two words and a score. The first row may be a header."""
    pairs: list[tuple[str, ...]] = []
    scores = []
    for index, (number, line) in enumerate(_content_lines(path, decoding)):
        cells = _cells(line)
        score = _number(cells[2]) if len(cells) == 3 else math.nan
        if math.isfinite(score):
            pairs.append(tuple(cells[:2]))
            scores.append(score)
        elif index > 0 or len(cells) != 3 or not _is_title(cells[2]):
            raise InputError(
                f"{path}, line {number}: expected two words and a score such as 7.5, "
                f"not {reprlib.repr(line)}"
            )
    if not pairs:
        raise InputError(f"{path}: holds no pairs; each is a line of two words and a score")
    return pairs, scores


def _is_title(cell: str) -> bool:
    """As opposed to a number that is malformed or missing."""
    is_missing = cell.lower() in ("nan", "na", "n/a", "null", "none", "inf", "infinity")
    return cell[:1].isalpha() and not is_missing


def _content_lines(path: Location, decoding: Decoding) -> Iterator[tuple[int, str]]:
    """Numbered lines, without comments and the rows that a spreadsheet leaves empty."""
    for number, line in enumerate(map(str.strip, decoding.lines(path)), start=1):
        if line.strip(",;") and not line.startswith("#"):
            yield number, line


def _cells(line: str) -> list[str]:
    delimiter = next((mark for mark in "\t;," if mark in line), None)
    if delimiter is None:
        return line.split()
    cells = next(csv.reader([line.rstrip(delimiter)], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan
