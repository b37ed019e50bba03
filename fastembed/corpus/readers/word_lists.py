"""Reads the file that names a matrix's columns: a word a line, perhaps with its id or count."""

import re
import reprlib
from itertools import pairwise

from ...basics.errors import InputError, warn
from ...files.reading import Decoding, Location
from ..vocabulary import Vocabulary

_NUMBER, _WORD = r'"?(?P<number>[0-9]{1,18})"?', r"(?P<word>\S|\S.*?\S)"
_GENSIM = re.compile(rf"{_NUMBER}\t(?P<word>.*)\t[0-9]+")  # id, word and document frequency
_TWO_COLUMNS = [
    (delimiter, re.compile(delimiter.join(columns)))
    for delimiter in "\t,; "
    for columns in ((_NUMBER, _WORD), (_WORD, _NUMBER))
]


def read_word_list(path: Location, decoding: Decoding) -> Vocabulary | dict[int, str]:
    """The words in the order of the columns, or by their ids where the file gives those."""
    lines = decoding.text(path, keys=True).rstrip(" \t\n").split("\n")
    lines = [line.strip(" \t") for line in lines]
    try:
        return _gensim_dictionary(lines) or _two_columns(path, lines) or Vocabulary(lines)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _gensim_dictionary(lines: list[str]) -> dict[int, str]:
    """`Dictionary.save_as_text` starts with the number of documents, but old versions did not."""
    words, ids = _columns(_GENSIM, lines[1:] if lines[0].isdigit() else lines)
    if len(set(ids)) < len(ids):
        raise InputError("looks like a gensim dictionary, but gives two words the same id")
    return dict(zip(ids, words, strict=True))


def _two_columns(path: Location, lines: list[str]) -> Vocabulary | dict[int, str] | None:
    for delimiter, row in _TWO_COLUMNS:
        has_header = delimiter != " " and delimiter in lines[0] and not row.fullmatch(lines[0])
        words, numbers = _columns(row, lines[has_header:])
        words = list(map(_unquoted, words))
        # Otherwise the number is part of the word, as in "week 1" and "1,000".
        if len(set(words)) == len(words) > 1 and not "".join(words).isdigit():
            has_third_column = all(delimiter in word for word in words)
            if not has_third_column and (found := _by_numbers(words, numbers, delimiter)):
                return found
            break
    else:
        if not all("\t" in line for line in lines):
            return None
    warn(
        f"{path}: each whole line is read as a word, such as {reprlib.repr(lines[-1])}, since it "
        "is not clear what its columns are; to name the words yourself, pass a list of them, or "
        "a dictionary of ids to words"
    )
    return None


def _by_numbers(
    words: list[str], numbers: list[int], delimiter: str
) -> Vocabulary | dict[int, str] | None:
    """Ids run from 0 or 1 without a gap. Counts repeat, or fall from line to line."""
    first = min(numbers)
    are_ids = first <= 1 and sorted(numbers) == list(range(first, first + len(numbers)))
    are_falling = first > 0 and all(a >= b for a, b in pairwise(numbers))
    are_counts = are_falling or len(set(numbers)) < len(numbers)
    # After a space, the number may be part of the word, as in "route 66".
    if delimiter == " " and (first > 0 or not are_ids):
        return None
    if are_ids and not are_counts:
        return {number - first: word for number, word in zip(numbers, words, strict=True)}
    return Vocabulary(words) if are_counts and not are_ids else None


def _columns(row: re.Pattern[str], lines: list[str]) -> tuple[list[str], list[int]]:
    """Both are empty unless every line is such a row."""
    words, numbers = [], []
    for line in filter(None, lines):
        if not (found := row.fullmatch(line)):
            return [], []
        words.append(found["word"])
        numbers.append(int(found["number"]))
    return words, numbers


def _unquoted(word: str) -> str:
    return word[1:-1].replace('""', '"') if re.fullmatch('".+"', word) else word
