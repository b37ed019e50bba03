"""What the topic models share: their words, and topics as text."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import numpy as np

from ....basics.arrays import Array
from ....basics.errors import InputError, InputTypeError
from ....basics.sparse import is_sparse
from .._bags import repeatable
from ..utils import FakeDict, dict_from_corpus


class BaseTopicModel:
    """The base of the topic models. Each supplies `get_topics`, `show_topic` and `show_topics`."""

    id2word: Any
    _logger: ClassVar[logging.Logger]
    num_terms: int

    def get_topics(self) -> Array:
        """Topics by words."""
        raise NotImplementedError

    def show_topic(self, topicid: int, /, topn: int = 10) -> list[tuple[str, float]]:
        raise NotImplementedError

    def show_topics(
        self, num_topics: int = 10, num_words: int = 10, log: bool = False, formatted: bool = True
    ) -> list[tuple[int, Any]]:
        raise NotImplementedError

    def print_topic(self, topicno: int, topn: int = 10) -> str:
        """Such as '0.340*"tea" + 0.298*"cake"'."""
        return " + ".join(f'{value:.3f}*"{word}"' for word, value in self.show_topic(topicno, topn))

    def print_topics(self, num_topics: int = 20, num_words: int = 10) -> list[tuple[int, str]]:
        """As `show_topics`, which it also logs."""
        return self.show_topics(num_topics=num_topics, num_words=num_words, log=True)

    def _shown(
        self, topics: Iterable[int], num_words: int, log: bool, formatted: bool
    ) -> list[tuple[int, Any]]:
        show = self.print_topic if formatted else self.show_topic
        shown = [(int(topic), show(topic, num_words)) for topic in topics]
        for entry in shown if log else ():
            self._logger.info("topic #%d: %s", *entry)
        return shown

    def _take_words(self, id2word: Any, corpus: Any) -> Any:
        """Without `id2word`, a word is its id as a string. Returns the corpus, still whole."""
        if id2word is None:
            if corpus is None:
                raise InputError("give a corpus or id2word, so that the number of words is known")
            corpus = repeatable(corpus)
            id2word = FakeDict(corpus.shape[0]) if is_sparse(corpus) else dict_from_corpus(corpus)
        if hasattr(id2word, "to_dict"):  # a pandas Series, which no model file can hold
            id2word = id2word.to_dict()
        if not hasattr(id2word, "keys") or isinstance(next(iter(id2word.keys()), 0), str):
            raise InputTypeError("id2word must be a Dictionary, or a dict from ids to words")
        self.id2word, self.num_terms = id2word, 1 + int(max(id2word.keys(), default=-1))
        if not self.num_terms:
            raise InputError("there are no words to find topics of; was the dictionary filtered?")
        self._word(0)  # fills a Dictionary's `id2token`, which programs read after training
        return corpus

    def _word(self, number: int) -> Any:
        """Or the id, if it has none."""
        return number if self.id2word is None else self.id2word.get(number, number)

    def _native_words(self) -> list[Any]:
        """The ids, unless each has a word of its own."""
        words = list(map(self._word, range(self.num_terms)))
        are_keys = all(isinstance(word, str) for word in words) and len(set(words)) == len(words)
        return words if are_keys else list(range(self.num_terms))


def summary_of(model: Any) -> str:
    """What `str` gives for an `LdaModel` or an `LsiModel`."""
    return (
        f"{type(model).__name__}<num_terms={model.num_terms}, num_topics={model.num_topics}, "
        f"decay={model.decay}, chunksize={model.chunksize}>"
    )


def both_ends(scores: Array, count: int) -> Iterable[int]:
    """The topics to show if not all are: half with the lowest scores, and half the highest."""
    order = np.argsort(scores).tolist()
    return [*order[: count // 2], *order[len(order) - (count + 1) // 2 :]]


def ids_by_word(id2word: Any) -> Mapping[str, int]:
    if ids := getattr(id2word, "token2id", None):
        return ids  # type: ignore[no-any-return]
    pairs = id2word.iteritems() if isinstance(id2word, FakeDict) else id2word.items()
    return {word: number for number, word in pairs}
