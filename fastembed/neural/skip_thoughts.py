"""Skip-thought vectors (Kiros et al. 2015)."""

import os
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Floats, Longs
from ..basics.errors import InputError, InputTypeError, warn
from ..basics.options import integer, option, with_default
from ..corpus import Corpus, Source, Vocabulary
from ..corpus.corpus import origin_of
from .embedding import WordEmbedding
from .model import NeuralModel
from .sentences import Sentences, sorted_batches
from .thought_network import NEXT, PREVIOUS, Neighbours, ThoughtNetwork

Documents = Iterable[Iterable[Any]]
"""Each a list of sentences, which are strings or token lists."""

_TYPICAL_SENTENCES = 2000


@dataclass(kw_only=True, eq=False, repr=False)
class SkipThoughts(NeuralModel):
    """Learns sentence vectors without labels, by predicting the sentences on either side.

    >>> documents = [["we make tea", "we pour it"], ["we buy bolts", "we fit them"]] * 10
    >>> SkipThoughts(hidden_size=8).fit(documents).transform(["we make tea"]).shape
    (1, 8)
    """

    hidden_size: int = option(256, integer(1, 8192), "the length of a sentence's vector")
    max_vocab_size: int = option(20_000, integer(1), "predict only this many words, the commonest")
    epochs: int = with_default(NeuralModel, "epochs", 1)
    batch_size: int = option(64, integer(1), "pairs of sentences in a step")

    _KIND = "skip-thoughts"

    def fit(self, X: Documents, y: object = None) -> "SkipThoughts":
        """Learns from documents that are lists of sentences."""
        self._fit_documents(X)
        return self

    def fit_transform(self, X: Documents, y: object = None) -> Floats:
        """A row for every sentence, document after document."""
        return self.transform(self._fit_documents(X))

    def transform(self, X: Source) -> Floats:
        """A vector for each sentence."""
        sentences, encoder = self._sentences(X), self._network.encoder
        return self._rows(
            sentences.lengths,
            self._n_features(),
            lambda batch, device: encoder(*sentences.padded(batch, device)),
        )

    def score_pairs(self, firsts: Source, seconds: Source) -> Floats:
        """How well each of `seconds` follows its one of `firsts`; above zero is better than usual.

        It is the sum of the logarithms of how much likelier each sentence makes the other.
        """
        sides = self._sentences(firsts), self._sentences(seconds)
        n_firsts, n_seconds = (len(side.lengths) for side in sides)
        if n_firsts != n_seconds:
            raise InputError(f"there are {n_firsts:,} firsts for {n_seconds:,} seconds")
        each = np.arange(n_firsts)
        return self._gains(NEXT, *sides, each, each) + self._gains(
            PREVIOUS, *sides[::-1], each, each
        )

    def score(self, X: Documents, y: object = None, *, n_pairs: int = 1000) -> float:
        """How often the true next sentence scores highest among ten, in up to `n_pairs` trials.

        The other nine are drawn from the other documents, so chance is 0.1.
        """
        integer(1).check("n_pairs", n_pairs)
        owners: list[int] = []
        sentences = self._sentences(_sentences_of(X, owners))
        generator, filled = np.random.default_rng(0), np.flatnonzero(sentences.lengths)
        firsts = generator.permutation(_firsts(sentences, owners))[:n_pairs]
        documents = np.array(owners)[filled]
        starts, stops = (np.searchsorted(documents, np.array(owners)[firsts] + n) for n in (0, 1))
        if documents[0] == documents[-1]:
            raise InputError("the wrong sentences come from other documents, so two are needed")
        draws = generator.integers(len(filled) - (stops - starts), size=(9, len(firsts)))
        others = filled[draws + (draws >= starts) * (stops - starts)]
        pairs = np.tile(firsts, 10), np.concatenate([firsts + 1, others.ravel()])
        scores = self._gains(NEXT, sentences, sentences, *pairs)
        scores += self._gains(PREVIOUS, sentences, sentences, *pairs[::-1])
        true, *wrong = scores.reshape(10, -1)
        return float(np.mean(true > np.max(wrong, axis=0)))

    def _fit_documents(self, X: Documents) -> Corpus:
        self._check_before_reading()
        owners: list[int] = []
        corpus, rules = self._read_training(_sentences_of(X, owners))
        given = self._given_vectors()
        vocabulary = Vocabulary(self._choose_words(corpus, rules, given)[: self.max_vocab_size])
        sentences = Sentences.of(corpus, vocabulary, rules.stop_words)
        if sentences.lengths.max() == 1:
            warn("every sentence is one word; a document must be a list of sentences, not of words")
        training_set = Neighbours(sentences, _firsts(sentences, owners), int(self.batch_size))
        layout = {"counts": np.bincount(sentences.ids, minlength=len(vocabulary) + 1).tolist()}
        job, history = self._train(vocabulary, given, layout, training_set)
        network: Any = job.best
        with torch.no_grad():
            some = np.random.default_rng(0).permutation(len(owners))[:_TYPICAL_SENTENCES]
            for batch in sorted_batches(some, sentences.lengths):
                thoughts = network.encoder(*sentences.padded(batch, self._device()))
                network.typical_thought += thoughts.sum(0) / len(some)
        self._conclude(network, layout, history, given, rules)
        return corpus

    def _build(self, embedding: WordEmbedding, layout: dict[str, Any]) -> nn.Module:
        return ThoughtNetwork(embedding, layout["counts"], int(self.hidden_size))

    def _sentences(self, X: Source) -> Sentences:
        corpus = self._read_new(X)
        unknown = [word for word in corpus.vocabulary if word not in self.vocabulary_]
        if origin_of(corpus).form == "tokens" and 2 * sum(" " in str(w) for w in unknown) > len(
            corpus.vocabulary
        ):
            raise InputError("these look like documents; pass their sentences in one flat list")
        return Sentences.of(corpus, self.vocabulary_, self._text_rules.stop_words)

    def _gains(
        self, side: int, sources: Sentences, aims: Sentences, from_: Longs, to: Longs
    ) -> Floats:
        """log p(aim | source) - log p(aim | a typical sentence), for pairs of positions."""
        network = self._network

        def likelihood(batch: Longs, device: torch.device) -> Tensor:
            thoughts = network.encoder(*sources.padded(from_[batch], device))
            logs: Tensor = network.log_probability(side, thoughts, *aims.padded(to[batch], device))
            return logs[:, None]

        def usual(batch: Longs, device: torch.device) -> Tensor:
            thoughts = network.typical_thought.expand(len(batch), -1)
            padded = aims.padded(distinct[batch], device)
            logs: Tensor = network.log_probability(side, thoughts, *padded)
            return logs[:, None]

        distinct, places = np.unique(to, return_inverse=True)
        given = self._rows(np.maximum(sources.lengths[from_], aims.lengths[to]), 1, likelihood)
        return np.asarray(given - self._rows(aims.lengths[distinct], 1, usual)[places])[:, 0]


def _sentences_of(documents: Documents, owners: list[int]) -> Iterator[Any]:
    """All sentences, while the document of each collects in `owners`."""
    remedy = "pass documents as lists of sentences, such as [['It rained.', 'We stayed in.']]"
    if isinstance(documents, str | os.PathLike | Corpus) or not isinstance(documents, Iterable):
        raise InputTypeError(remedy)
    for number, document in enumerate(documents):
        if isinstance(document, str | bytes) or not isinstance(document, Iterable):
            raise InputTypeError(f"document {number} is {reprlib.repr(document)}; {remedy}")
        for sentence in document:
            owners.append(number)
            yield sentence


def _firsts(sentences: Sentences, owners: list[int]) -> Longs:
    """The sentences that another of their document follows, where both have words."""
    filled = sentences.lengths > 0
    firsts = np.flatnonzero((np.diff(owners) == 0) & filled[:-1] & filled[1:])
    if not len(firsts):
        raise InputError("no document has two sentences in a row")
    return firsts
