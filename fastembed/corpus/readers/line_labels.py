"""The labels in the lines of fastText's files, such as `__label__tea`."""

import re
import reprlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise

import numpy as np

from ..._native.lexicon import Lexicon
from ..._native.lines import part_labels, with_marks
from ...basics.arrays import Array, Ids, Longs, offsets_of
from ...basics.errors import warn
from ...files.reading import from_utf8, to_utf8
from ..blocks import Text
from ..metadata import Column
from ..roles import ascii_roles

FASTTEXT_PREFIX = "__label__"
LABEL_COLUMN = "label"

_LINE_FEED = ord("\n")
_OTHER_SPACE = re.compile(r"[^\S\n]")


# At first all the labels of a line are one token, so that each distinct set is split only once.
_WHOLE_LINES, _FIELDS = ascii_roles(b"\n"), ascii_roles(b" \n")


@dataclass
class _Part:
    """An id for each line that ends in a part of the text, and one for what follows those."""

    thread: int = 0
    ids: Ids = field(default_factory=lambda: np.zeros(0, np.int32))


class LineLabels:
    """Takes the labels out of parts of a text, on any thread, and keeps them in order."""

    def __init__(self, prefix: str) -> None:
        self._prefix = to_utf8(prefix)
        self._parts: list[_Part] = []
        self._lexicons: dict[int, Lexicon] = {}

    def drop(self, lines: bytes) -> bytes:
        """The lines without their labels, which are forgotten."""
        return part_labels(lines, self._prefix)[0]

    def take_later(self, lines: Text) -> Callable[[], bytes]:
        """A function that gives the next part without its labels. It may end within a line."""
        self._parts.append(_Part())
        return partial(self._take, lines, self._parts[-1])

    def _take(self, lines: Text, part: _Part) -> bytes:
        text, labels = part_labels(lines() if callable(lines) else lines, self._prefix)
        part.thread = threading.get_ident()
        lexicon = self._lexicons.setdefault(part.thread, Lexicon())
        part.ids = lexicon.add_text(labels, _WHOLE_LINES, _LINE_FEED)[0].copy()
        return text

    def are_found(self) -> bool:
        return any(lexicon.contents()[0].strip(b" ") for lexicon in self._lexicons.values())

    def column(self) -> Column:
        """A label or None for each line; or, if any line has several, a list for each."""
        sets = Lexicon()
        merged = {thread: sets.add_packed(*_packed(own)) for thread, own in self._lexicons.items()}
        shared = self._shared_lines(merged, *_packed(sets))
        shared_ids = sets.add_words(list(shared.values()))
        table = _values_of(sets)
        tables = {thread: table[ids] for thread, ids in merged.items()}
        values, start = np.empty(sum(len(part.ids) - 1 for part in self._parts), object), 0
        for part in self._parts:
            stop = start + len(part.ids) - 1
            tables[part.thread].take(part.ids[:-1], out=values[start:stop], mode="clip")
            start = stop
        values[list(shared)] = table[shared_ids]
        return Column(values)

    def _shared_lines(self, merged: dict[int, Ids], utf8: Array, bounds: Longs) -> dict[int, str]:
        """By position, the labels of each line that has some in a part before that of its end."""

        def labels_at(part: _Part, place: int) -> str:
            number = merged[part.thread][part.ids[place]]
            return from_utf8(utf8[bounds[number] : bounds[number + 1]].tobytes()).lstrip(" ")

        shared, earlier, position = {}, "", 0
        for part in self._parts:
            if earlier and len(part.ids) > 1:
                shared[position], earlier = earlier + labels_at(part, 0), ""
            earlier += labels_at(part, -1)
            position += len(part.ids) - 1
        return shared


def _packed(lexicon: Lexicon) -> tuple[Array, Longs]:
    utf8, bounds, _ = lexicon.contents()
    return np.frombuffer(utf8, np.uint8), bounds


def _values_of(sets: Lexicon) -> Array:
    """What the column holds for each set of labels."""
    labels = Lexicon()
    ids, ends = labels.add_text(_as_lines(sets), _FIELDS, _LINE_FEED)
    names = _names_in(labels)
    owners = np.repeat(np.arange(len(sets)), np.diff(ends, prepend=0))
    firsts = np.sort(np.unique(owners * len(labels) + ids, return_index=True)[1])
    owners, names = owners[firsts], names[ids[firsts]]  # a line may repeat a label
    counts = np.bincount(owners, minlength=len(sets))
    if counts.max(initial=0) > 1:
        listed, spans = names.tolist(), pairwise(offsets_of(counts).tolist())
        return np.fromiter((listed[start:stop] for start, stop in spans), object, len(sets))
    values = np.full(len(sets), None)
    values[owners] = names
    return values


def _names_in(labels: Lexicon) -> Array:
    text = from_utf8(_as_lines(labels))
    names = text.split("\n")[:-1]
    if space := _OTHER_SPACE.search(text):
        name = names[text.count("\n", 0, space.start())]
        warn(
            f"the label {reprlib.repr(name)} holds the character U+{ord(space[0]):04X}, which does "
            "not end a label; if text follows it, replace it with a plain space or a tab"
        )
    return np.array(names, object)


def _as_lines(lexicon: Lexicon) -> bytes:
    utf8, bounds = _packed(lexicon)
    return with_marks(utf8, bounds[1:], _LINE_FEED)
