"""Recognises what kind of source was given, and reads it as blocks."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, groupby, islice
from typing import Any

import numpy as np

from ...basics.errors import InputError, InputTypeError
from ...files.reading import Location
from ..blocks import (
    Block,
    blocks_of_lines,
    blocks_of_rows,
    blocks_of_strings,
    blocks_of_token_lists,
    not_a_document,
)
from ..origin import Origin
from ..tokenizers import TextRules
from . import arrow
from .bags import are_bags, matrix_of_bags
from .files import Files
from .mistakes import check_strings, check_token_lists
from .options import FileOptions
from .peeking import PEEK, peeked
from .tables.columns import Columns
from .tables.frames import column_parts, index_of, is_frame, is_table, table_parts
from .tables.json_files import record_rows
from .written_lists import are_written_lists, as_prose, read_lists

Source = Location | Files | Iterable[Any]
"""Files, tables, strings, token lists, an integer array or a `Corpus` (docs/how-to/corpus.md)."""


class Reader:
    """Reads one source. What else it learns of the documents is known when the blocks end."""

    def __init__(self, rules: TextRules, options: FileOptions, padding: int | None) -> None:
        self._rules, self._options, self._padding = rules, options, padding
        self._columns = Columns(options)
        self._index: Any = None
        self._read_files: Files | None = None
        self._split_text = False
        self.counts: Any = None
        """The matrix of a source that held bags of words, and so gave no blocks."""

    def origin(self) -> Origin:
        ids, files = self._columns.ids, self._read_files
        return Origin(
            "counts" if self.counts is not None else "text" if self._split_text else "tokens",
            self._rules,
            tuple(ids) or self._index or None,
            are_ids_an_index=not ids,
            own_metadata=(files or self._columns).metadata(),
            has_width=self.counts is None,
            reading=files.options.to_values() if files else None,
        )

    def blocks(self, source: Any) -> Iterator[Block]:
        blocks = self._blocks(source)
        if self._options.label_prefix is None:
            return blocks
        first = list(islice(blocks, 1))  # only reading shows that a list holds paths
        if not self._read_files:
            raise labels_need_files()
        return chain(first, blocks)

    def _blocks(self, source: Any) -> Iterator[Block]:
        if isinstance(source, np.ndarray) and source.dtype.kind in "iufbc":
            return self._array(source)
        if self._padding is not None:
            raise InputError("padding= applies only to a 2-D array of integers; leave it out")
        if isinstance(source, str | os.PathLike):
            source = Files([source], self._options)
        if isinstance(source, Files):
            return self._files(source)
        self._index = index_of(source)
        if is_table(source, self._columns):
            return self._parts(arrow.checked(table_parts(source, self._columns), "the table"))
        if isinstance(source, bytes | Mapping) or not isinstance(source, Iterable):
            raise InputTypeError(
                f"cannot read documents from {type(source).__name__}; pass a path, strings, "
                "token lists, an array of integers, or a table and its column="
            )
        if self._options.column is not None:
            return self._rows(iter(source))
        return self._parts(arrow.checked(column_parts(_without_nesting(source)), "the column"))

    def _array(self, rows: Any) -> Iterator[Block]:
        if rows.ndim != 2 or rows.dtype.kind not in "iu":
            raise InputTypeError(
                "an array of documents must be 2-D and hold integers, a row for each document, "
                f"but this one is {rows.ndim}-D and holds {rows.dtype}; for documents of unequal "
                "length use Corpus.from_arrays(tokens, offsets)"
            )
        return blocks_of_rows(rows, self._padding)

    def _files(self, files: Files) -> Iterator[Block]:
        self._columns, self._index, self._read_files = files.columns, None, files
        splitter = self._rules.splitter
        if files.are_tables:
            return self._parts(files.table_parts(keep_json_lines=not splitter))
        self._split_text = True
        files.warn_of_tables(has_function=not splitter)
        if splitter:
            return blocks_of_lines(files.parts, splitter)
        return self._strings(files.texts(keep_labels=True))

    def _rows(self, items: Iterator[Any]) -> Iterator[Block]:
        """Dicts or tuples, each of which holds a document among other values."""
        head, items = peeked(items)
        if head and (isinstance(head[0], os.PathLike) or is_frame(head[0])):
            return self._documents(items)
        if head and isinstance(head[0], str):
            raise InputError("column= applies only to files and tables; leave it out")
        records = ((f"document {position}", item) for position, item in enumerate(items))
        return self._documents(
            self._columns.add_rows(record_rows("the rows", records, self._columns))
        )

    def _parts(self, parts: Iterator[Any]) -> Iterator[Block]:
        """Each is a checked Arrow array, or another iterable of documents."""
        for kind, group in groupby(parts, _kind_of):
            if kind == "objects":
                yield from self._documents(chain.from_iterable(group))
            else:
                yield from self._arrays(group)

    def _arrays(self, arrays: Iterator[Any]) -> Iterator[Block]:
        first, splitter = next(arrays), self._rules.splitter
        head, arrays = first[:PEEK].to_pylist(), chain([first], arrays)
        if not arrow.holds_text(first):
            check_token_lists(head)
            return chain.from_iterable(map(arrow.blocks_of_lists, arrays))
        if not splitter or self._are_written_lists(head):
            return self._documents(chain.from_iterable(array.to_pylist() for array in arrays))
        self._split_text = True
        check_strings(head)
        return chain.from_iterable(arrow.blocks_of_text(array, splitter) for array in arrays)

    def _documents(self, items: Iterator[Any]) -> Iterator[Block]:
        head, items = peeked(items)
        first = head[0] if head else []
        if isinstance(first, os.PathLike):
            return self._files(Files(_all_of(os.PathLike, items, "a Path"), self._options))
        if is_frame(first):  # as from pandas.read_csv(chunksize=...)
            parts = (part for frame in items for part in table_parts(frame, self._columns))
            return self._parts(arrow.checked(parts, "the tables"))
        if hasattr(first, "words") and hasattr(first, "tags"):
            return self._documents(self._tagged(items))
        if isinstance(first, str) or not isinstance(first, Iterable):
            texts = _all_of(str, items, "a string")
            if self._are_written_lists(head):
                return self._written_lists(texts)
            check_strings(head)
            return self._strings(texts)
        if are_bags(head):
            self.counts = matrix_of_bags(items, None)
            return iter(())
        check_token_lists(head)
        return blocks_of_token_lists(items)

    def _tagged(self, documents: Iterable[Any]) -> Iterator[Any]:
        """gensim's `TaggedDocument`s, whose tags become ids."""
        for position, document in enumerate(documents):
            if not hasattr(document, "tags"):
                raise not_a_document(position, document, "a TaggedDocument")
            tags = [document.tags] if isinstance(document.tags, str | int) else list(document.tags)
            self._columns.ids.append(tags[0] if len(tags) == 1 else tuple(tags))
            yield document.words

    def _are_written_lists(self, head: list[Any]) -> bool:
        """A tokenizer function may be there to read them."""
        return not callable(self._rules.tokenizer) and are_written_lists(head)

    def _written_lists(self, texts: Iterable[str]) -> Iterator[Block]:
        if self._rules.tokenizer == "whitespace":
            return blocks_of_token_lists(read_lists(texts))
        return self._strings(map(as_prose, texts))

    def _strings(self, texts: Iterable[str]) -> Iterator[Block]:
        self._split_text = True
        if splitter := self._rules.splitter:
            return blocks_of_strings(texts, splitter)
        return blocks_of_token_lists(tokenized(texts, self._rules.tokenizer))


def labels_need_files() -> InputError:
    return InputError(
        "label_prefix= applies only to files of lines; give other documents without their labels, "
        "and pass the labels separately, as in metadata={'label': labels}"
    )


def _kind_of(part: Any) -> str:
    return "objects" if not arrow.is_arrow(part) else "text" if arrow.holds_text(part) else "lists"


def _without_nesting(source: Any) -> Any:
    """One column of a table as an array, as from `frame[["text"]].to_numpy()`."""
    if isinstance(source, np.ndarray) and source.ndim == 2 and source.shape[1] == 1:
        column = source[:, 0]
        if not any(isinstance(cell, int | np.integer) for cell in column[:1]):
            return column
    return source


def tokenized(texts: Iterable[str], tokenizer: Any) -> Iterator[Any]:
    """`map` would take the tokenizer's `StopIteration` for the end of the texts."""
    for position, text in enumerate(texts):
        try:
            tokens = tokenizer(text)
        except StopIteration as error:
            raise InputError(
                f"the tokenizer raised StopIteration on document {position}, {reprlib.repr(text)}; "
                "it must return tokens for every text, or an empty list"
            ) from error
        yield tokens


def _all_of(kind: type, items: Iterable[Any], expected: str) -> Iterator[Any]:
    for position, item in enumerate(items):
        if not isinstance(item, kind):
            raise not_a_document(position, item, expected)
        yield item
