"""The names by which tables, plots and the report show topics."""

from collections.abc import Mapping, Sequence

from ...basics.columns import one_each
from ...basics.errors import InputError
from ..fitted import FittedTopics

Labels = Sequence[str] | Mapping[int, str] | None


def topic_labels(learned: FittedTopics, labels: Labels) -> dict[int, str]:
    """By topic, the names that the user gave, or else any that the model has."""
    own, n_topics = dict(enumerate(learned.topic_names or ())), learned.n_features
    if labels is None:
        return own
    if not isinstance(labels, Mapping):
        labels = dict(enumerate(one_each("labels", labels, n_topics, "topics")))
    for topic in labels.keys() - range(n_topics):
        raise InputError(f"labels names topic {topic!r}, but they run from 0 to {n_topics - 1}")
    return own | {int(topic): str(label) for topic, label in labels.items()}
