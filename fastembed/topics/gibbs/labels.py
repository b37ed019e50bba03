"""Documents' labels, as the topics that each document may have."""

import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...basics.arrays import Doubles, Ids, Longs, checksum, offsets_of
from ...basics.columns import is_missing
from ...basics.errors import InputError, InputTypeError
from ...basics.lazy import lazy
from ...basics.sparse import is_sparse
from ...corpus.metadata import Column
from ...models.classes import Label
from ...storage import Contents, json_tensor
from ..topic_model import MAX_TOPICS

# The time that the sampler of labels takes for each, and for having latent topics at all, as so
# many topics of the dense sampler.
_LABEL_COST, _LATENT_COST = 8, 32


@dataclass(frozen=True, eq=False)
class Labelling:
    """Topic k is that of `labels[k]`, and the latent topics follow."""

    labels: list[Label]
    n_latent: int
    groups: Ids
    """A group is the documents that have the same labels."""
    offsets: Longs
    topics: Ids
    """Those of each group's labels, one group after another."""

    @classmethod
    def of(cls, column: Column, n_latent: int, argument: str) -> "Labelling":
        group_of = dict[frozenset[Label], int]()
        sets = (_as_set(value, i, argument) for i, value in enumerate(column.values.tolist()))
        groups = np.array([group_of.setdefault(each, len(group_of)) for each in sets], np.int32)
        if frozenset() in group_of and not n_latent:
            raise InputError(
                f"{argument} has no label for the document at position "
                f"{np.argmax(groups == group_of[frozenset()]):,}; give it one, or set n_latent "
                "so that it has topics to use"
            )
        labels = _in_order(frozenset[Label]().union(*group_of), column.levels or [], argument)
        if not labels or len(labels) + n_latent > MAX_TOPICS:
            raise InputError(
                f"{argument} has {len(labels):,} different labels, but a model has at least one "
                f"label and at most {MAX_TOPICS:,} topics"
            )
        topic_of = {label: topic for topic, label in enumerate(labels)}
        topics = [topic for each in group_of for topic in sorted(map(topic_of.__getitem__, each))]
        offsets = offsets_of(np.array(list(map(len, group_of))))
        return cls(labels, n_latent, groups, offsets, np.array(topics, np.int32))

    @property
    def n_topics(self) -> int:
        return len(self.labels) + self.n_latent

    @property
    def topic_names(self) -> list[str]:
        return [*map(str, self.labels), *(f"latent_{n}" for n in range(self.n_latent))]

    @lazy
    def allowed(self) -> Any:
        """Groups by topics, as a CSR matrix of ones."""
        from scipy import sparse

        shape = len(self.offsets) - 1, len(self.labels)
        own = sparse.csr_matrix((np.ones(len(self.topics)), self.topics, self.offsets), shape)
        return sparse.hstack([own, sparse.csr_matrix(np.ones((shape[0], self.n_latent)))], "csr")

    @lazy
    def shares(self) -> Doubles:
        """Of the documents that may have each topic."""
        sizes = np.bincount(self.groups, minlength=len(self.offsets) - 1)
        return np.asarray(self.allowed.T @ sizes / len(self.groups))

    @lazy
    def has_few_each(self) -> bool:
        sizes = np.diff(self.offsets)[self.groups]
        weighed = sizes if self.n_latent else sizes * (sizes > 1)  # or there is no choice
        return bool(
            _LABEL_COST * weighed.mean() + _LATENT_COST * bool(self.n_latent) < len(self.labels)
        )

    def by_document(self) -> Column:
        parts = np.split(self.topics, self.offsets[1:-1])
        sets = np.fromiter(([self.labels[topic] for topic in part] for part in parts), object)
        return Column(sets[self.groups], self.labels)

    def checksum(self) -> int:
        return checksum([self.groups, self.offsets, self.topics])

    def store(self, contents: Contents) -> None:
        contents.tensors["labels.json"] = json_tensor(self.labels)
        for name in ("groups", "offsets", "topics"):
            contents.tensors[f"labels.{name}"] = getattr(self, name)

    @classmethod
    def from_contents(cls, contents: Contents, n_latent: int, n_documents: int) -> "Labelling":
        labels = list(contents.json("labels.json"))
        topics = contents.ids("labels.topics", np.int32, len(labels))
        offsets = contents.offsets("labels.offsets", len(topics))
        groups = contents.ids("labels.groups", np.int32, len(offsets) - 1, n_documents)
        if np.diff(offsets).max(initial=0) > len(labels):
            raise InputError("a set in 'labels.topics' has more labels than there are")
        return cls(labels, n_latent, groups, offsets, topics)


def require_no_indicators(labels: Any) -> None:
    """A matrix with a column of zeros and ones for each label would give the labels 0 and 1."""
    is_wide = isinstance(labels, np.ndarray) and labels.ndim == 2 and labels.shape[1] > 1
    if is_sparse(labels) or (
        is_wide and labels.dtype.kind in "biuf" and np.isin(labels, (0, 1)).all()
    ):
        raise InputError(
            "labels is a matrix of indicators; give each document's labels as a list, as "
            "MultiLabelBinarizer.inverse_transform does"
        )


def _as_set(value: Any, position: int, argument: str) -> frozenset[Label]:
    is_list = isinstance(value, list | tuple | set | frozenset | np.ndarray)
    labels = [v.item() if isinstance(v, np.generic) else v for v in (value if is_list else [value])]
    for label in labels:
        if is_missing(label):
            raise InputError(
                f"{argument} is missing for the document at position {position:,}; give it a "
                "label, or an empty list if it should use only the latent topics"
            )
        if not isinstance(label, Label):
            raise InputTypeError(
                f"{argument} has {reprlib.repr(label)} at position {position:,}, but a label is "
                "text or a number"
            )
    return frozenset(labels)


def _in_order(labels: frozenset[Label], levels: list[Any], argument: str) -> list[Label]:
    """That of the categories, if there are any, and otherwise sorted."""
    try:
        return [level for level in levels if level in labels] + sorted(labels.difference(levels))
    except TypeError:
        raise InputTypeError(f"{argument} has both text and numbers; use one kind") from None
