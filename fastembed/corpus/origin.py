"""What a corpus remembers of its source."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..basics.arrays import Longs
from ..basics.errors import InputError
from ..basics.lazy import lazy
from ..storage import Contents, as_json, json_tensor
from .encoding import Encoded
from .lineage import Lineage
from .metadata import NO_METADATA, Column, Metadata, given_metadata
from .tokenizers import TextRules, Tokenizer

SOURCE_COLUMN = "document"


@dataclass(frozen=True, eq=False)
class Origin:
    """Old pickles hold only the first three fields, so the others need plain defaults."""

    form: Literal["text", "tokens", "counts"]
    """Only text went through the tokenizer, and counts have no word order."""
    rules: TextRules
    ids: Sequence[Any] | None = None
    are_ids_an_index: bool = True
    """Whether they came with a pandas object, and so without the user's asking."""
    own_metadata: Metadata = NO_METADATA
    has_width: bool = True
    """False for bags of words, whose ids may go beyond any that were seen."""
    reading: dict[str, Any] | None = None
    """The options with which files were read, to find the original wording again."""
    rows: Lineage | None = None
    """In the documents as they were read, unless these are still those."""
    passages: Lineage | None = None
    """In the corpus that was split, if any was."""

    @lazy
    def id_tuple(self) -> tuple[Any, ...] | None:
        return tuple(self.ids) if self.ids else None

    @property
    def metadata(self) -> Metadata:
        if self.passages is None:
            return self.own_metadata
        sources = Column(self.passages.positions)
        return Metadata({**self.own_metadata.columns, SOURCE_COLUMN: sources})

    def require_length(self, n_documents: int) -> None:
        if self.ids and len(self.ids) != n_documents:
            raise InputError(f"id_column has {len(self.ids):,} ids for {n_documents:,} documents")
        self.own_metadata.require_length(n_documents)

    def with_metadata(self, table: Any, n_documents: int) -> "Origin":
        """With further columns, which replace any of the same name."""
        given = given_metadata(table, self.ids if self.are_ids_an_index else None)
        given.require_length(n_documents)
        if self.passages and SOURCE_COLUMN in given.columns:
            raise InputError(
                f"the metadata's column {SOURCE_COLUMN!r} was added by split; rename yours"
            )
        return replace(self, own_metadata=Metadata({**self.own_metadata.columns, **given.columns}))

    def take(self, positions: Longs, encoded: Encoded) -> "Origin":
        """Of some of the encoded documents."""
        ids = self.ids
        return replace(
            self,
            ids=tuple(ids[position] for position in positions.tolist()) if ids else None,
            own_metadata=self.own_metadata.take(positions),
            rows=(self.rows or Lineage.of_whole(encoded)).take(positions),
            passages=self.passages and self.passages.take(positions),
        )

    def followed_by(self, other: "Origin", own: Encoded, others: Encoded) -> "Origin":
        """Of this corpus's documents and then another's."""
        n_own, n_others = own.n_documents, others.n_documents

        def joined(first: Lineage | None, second: Lineage | None) -> Lineage | None:
            if not (first or second):
                return None
            return (first or Lineage.of_whole(own)).followed_by(second or Lineage.of_whole(others))

        ids = None
        if self.ids or other.ids:
            ids = *(self.ids or range(n_own)), *(other.ids or range(n_own, n_own + n_others))
        return replace(
            self,
            form="counts" if other.form == "counts" else self.form,
            ids=ids,
            own_metadata=self.own_metadata.followed_by(other.own_metadata, n_own, n_others),
            rows=joined(self.rows, other.rows),
            passages=joined(self.passages, other.passages),
        )

    def store(self, contents: Contents) -> None:
        contents.values["corpus"] = {
            "form": self.form,
            "text_rules": self.rules.to_values(),
            "are_ids_an_index": self.are_ids_an_index,
            "has_width": self.has_width,
            "reading": self.reading,
        }
        if self.ids:
            contents.tensors["ids"] = json_tensor(as_json(self.ids))
            if not {str, int}.issuperset(map(type, self.ids)):  # JSON would turn dates into text
                contents.objects["ids"] = self.ids
        self.own_metadata.store(contents)
        for name, lineage in (("rows", self.rows), ("passages", self.passages)):
            if lineage:
                lineage.store(contents, name)

    @classmethod
    def from_contents(
        cls, contents: Contents, n_documents: int, tokenizer: Tokenizer | None
    ) -> "Origin":
        values = contents.values["corpus"]
        return cls(
            form=values["form"],
            rules=TextRules.from_values(values["text_rules"], tokenizer),
            ids=_restore_ids(contents, n_documents),
            are_ids_an_index=bool(values.get("are_ids_an_index", True)),
            own_metadata=Metadata.from_contents(contents, n_documents),
            has_width=bool(values.get("has_width", True)),
            reading=values.get("reading"),
            rows=Lineage.from_contents(contents, "rows", n_documents),
            passages=Lineage.from_contents(contents, "passages", n_documents),
        )


def _restore_ids(contents: Contents, n_documents: int) -> Sequence[Any] | None:
    if "ids" in contents.objects or "ids" not in contents.tensors:
        return contents.objects.get("ids")
    listed = contents.json("ids")
    if len(listed) != n_documents:
        raise InputError(f"it has {len(listed):,} ids for {n_documents:,} documents")
    return tuple(tuple(id) if isinstance(id, list) else id for id in listed)
