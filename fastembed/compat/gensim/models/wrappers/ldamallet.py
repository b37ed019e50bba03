"""gensim 3.8's `LdaMallet`, on fastembed's Gibbs sampler. It needs neither MALLET nor Java."""

import logging
import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ..... import LDA, Corpus
from .....basics.arrays import Array
from .....basics.errors import InputError, NotFittedError
from .....basics.options import real
from .....files.reading import Decoding, to_utf8
from .....files.writing import open_output
from ... import matutils
from ..._bags import Bow, as_corpus, bag_of, corpus_matrix
from ..._unsupported import unsupported
from ...utils import SaveLoad
from .._topic_model import BaseTopicModel, both_ends
from ..ldamodel import LdaModel

__all__ = ["LdaMallet", "malletmodel2ldamodel"]

_BETA = 0.01  # MALLET's


class LdaMallet(SaveLoad, BaseTopicModel):
    """LDA by collapsed Gibbs sampling, on fastembed's sampler. It needs no MALLET or Java.

    Args:
        mallet_path: unused.
        alpha: the sum of the topics' priors. Training replaces it with each topic's.
        prefix: how the paths of `fdoctopics` and `fstate` start.
        optimize_interval: any number above 0 learns the priors, on the sampler's own schedule.
        topic_threshold: lower shares are left out of a document's topics.
        random_seed: 0 is a seed like any other, where MALLET takes the clock.

    Attributes:
        word_topics, wordtopics: the tokens' counts, as topics by words.
    """

    _logger = logging.getLogger("gensim.models.wrappers.ldamallet")

    def __init__(
        self,
        mallet_path: Any = None,
        corpus: Iterable[Bow] | None = None,
        num_topics: int = 100,
        alpha: Any = 50,
        id2word: Mapping[int, str] | None = None,
        workers: int = 4,
        prefix: str | None = None,
        optimize_interval: int = 0,
        iterations: int = 1000,
        topic_threshold: float = 0.0,
        random_seed: int = 0,
    ) -> None:
        real(0, above=True).check("alpha", alpha)
        corpus = self._take_words(id2word, corpus)
        self.mallet_path = None if mallet_path is None else str(mallet_path)
        self.num_topics, self.alpha, self.workers = int(num_topics), alpha, workers
        self.prefix = prefix or f"{tempfile.gettempdir()}{os.sep}{secrets.token_hex(8)}_"
        self.optimize_interval, self.iterations = optimize_interval, iterations
        self.topic_threshold, self.random_seed = topic_threshold, random_seed
        self._sampler: LDA | None = None
        if corpus is not None:
            self.train(corpus)

    def __getitem__(self, bow: Any, iterations: int | None = None) -> Any:
        """A bag's (topic, share) pairs, or a list of those for a corpus."""
        if iterations is not None:
            raise unsupported("iterations of inference", "leave them out; it runs until it settles")
        is_corpus, bow = as_corpus(bow)
        shares = self.to_native().transform(self._read(bow if is_corpus else [bow]))
        topics = [self._pairs(row, self.topic_threshold) for row in shares]
        return topics if is_corpus else topics[0]

    def train(self, corpus: Iterable[Bow]) -> None:
        """Starts afresh."""
        documents = self._read(corpus)
        self._sampler = LDA(
            n_topics=self.num_topics,
            alpha=float(np.sum(self.alpha)) / self.num_topics,
            eta=_BETA,
            min_count=0,
            iterations=self.iterations,
            learn_priors=self.optimize_interval > 0,
            threads=self.workers,
            seed=self.random_seed,
        ).fit(documents)
        places = self._sampler.assignments_.astype(np.int64) * self.num_terms + documents.tokens
        counts = np.bincount(places, minlength=self.num_topics * self.num_terms)
        self.word_topics = counts.reshape(self.num_topics, -1).astype(np.float64)
        self.alpha = self._sampler.alpha_.copy()
        self._tokens = documents.tokens, documents.offsets

    @property
    def wordtopics(self) -> Array:
        return self.word_topics

    def load_word_topics(self) -> Array:
        self.to_native()
        return self.word_topics.copy()

    def load_document_topics(self) -> Iterator[list[tuple[int, float]]]:
        """Those of the training documents."""
        return (self._pairs(row, self.topic_threshold) for row in self.to_native().doc_topic_)

    def get_topics(self) -> Array:
        """Each word's share of a topic's tokens, as topics by words."""
        counts = self.load_word_topics()
        return np.asarray(counts / counts.sum(axis=1, keepdims=True).clip(min=1))

    def show_topic(
        self, topicid: int, topn: int = 10, num_words: int | None = None
    ) -> list[tuple[str, float]]:
        self.to_native()
        topic = self.word_topics[topicid] / max(1, self.word_topics[topicid].sum())
        words = matutils.argsort(topic, topn if num_words is None else num_words, reverse=True)
        return [(self.id2word[word], topic[word]) for word in words]

    def show_topics(
        self, num_topics: int = 10, num_words: int = 10, log: bool = False, formatted: bool = True
    ) -> list[tuple[int, Any]]:
        """Topics with their numbers: all for -1, or else those of lowest and highest alpha."""
        alpha = self.to_native().alpha_
        topics = both_ends(alpha, num_topics) if 0 <= num_topics < len(alpha) else range(len(alpha))
        return self._shown(topics, num_words, log, formatted)

    def fdoctopics(self) -> str:
        """Writes the training documents' shares as MALLET does, and returns the path."""
        rows = enumerate(self.to_native().doc_topic_.tolist())
        lines = ("\t".join(map(str, [number, number, *shares])) for number, shares in rows)
        return self._write("doctopics.txt", lines)

    def fstate(self) -> str:
        """Writes each token's topic as MALLET does, and returns the path."""
        return self._write("state.mallet.gz", self._state_lines())

    def read_doctopics(
        self, fname: str | Path, eps: float = 1e-6, renorm: bool = True
    ) -> Iterator[list[tuple[int, float]]]:
        """From a file in which each line has a number, a name and every topic's share."""
        for number, line in enumerate(Decoding().lines(fname), start=1):
            if not line.strip() or line.startswith("#"):
                continue
            try:
                shares = np.array(line.split()[2:], np.float64).reshape(self.num_topics)
            except ValueError:
                raise InputError(
                    f"{fname}, line {number}: expected two labels and {self.num_topics} shares"
                ) from None
            yield self._pairs(shares, eps, renorm)

    def to_native(self) -> LDA:
        """The sampler itself."""
        if self._sampler is None:
            raise NotFittedError("this LdaMallet has no topics yet; call train first")
        return self._sampler

    def _read(self, corpus: Iterable[Bow]) -> Corpus:
        counts = corpus_matrix(corpus, self.num_terms)
        if (counts.data % 1).any():
            raise InputError("LdaMallet needs whole counts; for tf-idf weights use LdaModel")
        known = self._native_words() if self._sampler is None else self._sampler.vocabulary_
        return Corpus.from_counts(counts, known)

    @staticmethod
    def _pairs(shares: Array, least: float, renorm: bool = True) -> list[tuple[int, float]]:
        topics = np.flatnonzero(shares >= least)
        kept = shares[topics].astype(np.float64)
        return bag_of(topics, kept / kept.sum() if renorm else kept)

    def _state_lines(self) -> Iterator[str]:
        sampler, (tokens, offsets) = self.to_native(), self._tokens
        yield "#doc source pos typeindex type topic"
        yield "#alpha : " + "".join(f"{value} " for value in sampler.alpha_)
        yield f"#beta : {sampler.eta_}"
        for document, span in enumerate(map(slice, offsets, offsets[1:])):
            words, topics = tokens[span].tolist(), sampler.assignments_[span].tolist()
            for place, word, topic in zip(count(), words, topics):
                yield f"{document} NA {place} {word} {self.id2word[word]} {topic}"

    def _write(self, name: str, lines: Iterable[str]) -> str:
        with open_output(path := f"{self.prefix}{name}") as file:
            file.writelines(to_utf8(f"{line}\n") for line in lines)
        return path

    def _to_saved(self) -> tuple[LDA | None, dict[str, Any]]:
        return self._sampler, vars(self) | {"_sampler": None}

    @classmethod
    def _from_saved(cls, native: Any, state: dict[str, Any]) -> "LdaMallet":
        return super()._from_saved(native, state | {"_sampler": native})


def malletmodel2ldamodel(
    mallet_model: LdaMallet, gamma_threshold: float = 0.001, iterations: int = 50
) -> LdaModel:
    """An `LdaModel` with the same topics and priors, such as pyLDAvis needs."""
    sampler = mallet_model.to_native()
    model = LdaModel(
        id2word=mallet_model.id2word,
        num_topics=mallet_model.num_topics,
        alpha=mallet_model.alpha,
        eta=sampler.eta_,
        iterations=iterations,
        gamma_threshold=gamma_threshold,
        dtype=np.float64,
    )
    model.state.sstats = mallet_model.load_word_topics()
    model.state.numdocs = model.num_updates = len(sampler.doc_topic_)
    model.sync_state()
    return model
