"""The shares that a study explains: of single topics, or of several that are merged."""

import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...basics.arrays import Array, Doubles, offsets_of
from ...basics.columns import one_each
from ...basics.errors import InputError
from ...basics.options import integer
from ..fitted import FittedTopics
from .names import Labels, topic_labels

_Topics = int | str | Iterable[int | str]
TopicChoice = _Topics | Mapping[str, _Topics] | None


@dataclass(frozen=True)
class Outcomes:
    names: list[int | str]
    """A topic without a name has its number."""
    topics: list[list[int]]
    """Those whose shares are added up for each."""

    @classmethod
    def of(cls, learned: FittedTopics, choice: TopicChoice, labels: Labels) -> "Outcomes":
        n_topics = learned.n_features
        known = topic_labels(learned, labels)
        names: list[int | str]
        listed = partial(_listed, n_topics, {name: topic for topic, name in known.items()})
        if isinstance(choice, Mapping) and choice:
            names = list(map(str, choice))
            topics = [listed(f"topics[{n!r}]", part) for n, part in choice.items()]
        else:
            chosen = listed("topics", range(n_topics) if choice is None else choice)
            names, topics = [known.get(k, k) for k in chosen], [[k] for k in chosen]
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            same = [part[0] for own, part in zip(names, topics, strict=True) if own == name]
            raise InputError(
                f"labels gives {count} topics the name {name!r}; name them apart, or merge them "
                f"with topics={{{name!r}: {same}}}"
            )
        if any(len(part) == n_topics for part in topics):
            raise InputError(
                "the share of all the model's topics together is 1 in every document; choose "
                "fewer of them, or fit more"
            )
        return cls(names, topics)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, part: slice) -> "Outcomes":
        return Outcomes(self.names[part], self.topics[part])

    def shares(self, doc_topic: Array) -> Doubles:
        """Documents by outcomes, from documents by topics."""
        taken = doc_topic.take(np.concatenate(self.topics), axis=1).astype(np.float64)
        if taken.shape[1] == len(self):
            return taken
        starts = offsets_of(np.array([len(part) for part in self.topics]))[:-1]
        return np.add.reduceat(taken, starts, axis=1)


def _listed(n_topics: int, by_name: dict[str, int], argument: str, topics: Any) -> list[int]:
    is_one = topics in by_name if isinstance(topics, str) else not isinstance(topics, Iterable)
    listed = [topics] if is_one else one_each(argument, topics, None)
    listed = [by_name.get(topic, topic) if isinstance(topic, str) else topic for topic in listed]
    for topic in listed:
        integer(0, n_topics - 1).check(f"each of {argument}", topic)
    if not listed or len(set(listed)) < len(listed):
        raise InputError(
            f"{argument} must hold one topic or more, each once, not {reprlib.repr(listed)}"
        )
    return [int(topic) for topic in listed]
