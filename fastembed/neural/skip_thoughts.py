"""Skip-thought vectors (Kiros et al. 2015)."""

import os
import reprlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..basics.arrays import Floats, Longs
from ..basics.errors import InputError, InputTypeError, warn
from ..basics.options import integer, option, with_default
from ..corpus import Corpus, Source, Vocabulary
from ..corpus.corpus import origin_of
from ..models.fitted import FittedState
from ..models.initial_vectors import opened
from ..models.locks import training_lock
from ..models.scikit_learn import follows_set_output
from ..training.documents import Documents
from .embedding import WordEmbedding
from .fitted import FittedNetwork
from .model import NeuralModel
from .plan import NeuralPlan
from .sentences import Sentences, sorted_batches
from .thought_network import NEXT, PREVIOUS, SentencePairs, ThoughtNetwork

Texts = Iterable[Iterable[Any]]
"""Each a list of sentences, which are strings or token lists."""

_TYPICAL_SENTENCES = 2000


@dataclass(kw_only=True, eq=False, repr=False)
class SkipThoughts(NeuralModel):
    """Learns sentence vectors without labels, by predicting the sentences on either side.

    It trains on documents that are lists of sentences, and then turns single sentences into
    vectors. See docs/how-to/neural.md for its use, and docs/methods/neural.md for the network.

    >>> documents = [["we make tea", "we pour it"], ["we buy bolts", "we fit them"]] * 10
    >>> SkipThoughts(hidden_size=8).fit(documents).transform(["we make tea"]).shape
    (1, 8)
    """

    hidden_size: int = option(256, integer(1, 8192), "The length of a sentence's vector.")
    max_vocab_size: int = option(
        20_000,
        integer(1),
        "Train on only this many words, the commonest. The others count as one unknown word.",
    )
    epochs: int = with_default(
        NeuralModel, "epochs", 1, help="The number of passes over the documents."
    )
    batch_size: int = option(
        64, integer(1), "The number of pairs of sentences in one training step."
    )

    _KIND = "skip-thoughts"

    def fit(self, X: Texts, y: object = None) -> "SkipThoughts":  # type: ignore[override]
        """Trains a new model, and returns it.

        Args:
            X: The documents. Each is a list of sentences, which are strings or lists of tokens.
            y: Ignored. It is there for scikit-learn's pipelines.
        """
        self._fit_texts(X)
        return self

    @follows_set_output
    def fit_transform(self, X: Texts, y: object = None) -> Floats:  # type: ignore[override]
        """Calls `fit`, and returns a row for every sentence, one document after another."""
        with training_lock(self):
            return self.transform(self._fit_texts(X))

    @follows_set_output
    def transform(self, X: Source) -> Floats:
        """Returns a vector for each sentence in a flat list, as the rows of a matrix."""
        fitted = self._fitted()
        sentences, network = self._sentences(X, fitted), fitted.learned.network
        return self._rows(
            network,
            sentences.lengths,
            fitted.learned.n_features,
            lambda batch, device: network.encoder(*sentences.padded(batch, device)),
        )

    def score_pairs(self, firsts: Source, seconds: Source) -> Floats:
        """Returns a score for how well each sentence of `seconds` follows its match in `firsts`.

        Above zero, the pair fits better than usual. The score is the sum of the logarithms of how
        much likelier each of the two sentences makes the other.
        """
        fitted = self._fitted()
        sides = self._sentences(firsts, fitted), self._sentences(seconds, fitted)
        n_firsts, n_seconds = (len(side.lengths) for side in sides)
        if n_firsts != n_seconds:
            raise InputError(
                f"there are {n_firsts:,} firsts for {n_seconds:,} seconds; pass as many of each"
            )
        each, gains = np.arange(n_firsts), partial(self._gains, fitted.learned.network)
        return gains(NEXT, *sides, each, each) + gains(PREVIOUS, *sides[::-1], each, each)

    def score(self, X: Texts, y: object = None, *, n_pairs: int = 1000) -> float:
        """Returns how often the true next sentence gets the highest `score_pairs` among ten.

        The other nine are drawn from other documents, so chance is 0.1.

        Args:
            X: Two documents or more, as for `fit`.
            y: Ignored.
            n_pairs: The most pairs of neighbouring sentences to try.
        """
        integer(1).check("n_pairs", n_pairs)
        owners: list[int] = []
        fitted = self._fitted()
        sentences = self._sentences(_sentences_of(X, owners), fitted)
        generator, filled = np.random.default_rng(0), np.flatnonzero(sentences.lengths)
        firsts = generator.permutation(_firsts(sentences, owners))[:n_pairs]
        documents = np.array(owners)[filled]
        starts, stops = (np.searchsorted(documents, np.array(owners)[firsts] + n) for n in (0, 1))
        if documents[0] == documents[-1]:
            raise InputError(
                "score draws its wrong sentences from other documents, so two are needed"
            )
        draws = generator.integers(len(filled) - (stops - starts), size=(9, len(firsts)))
        others = filled[draws + (draws >= starts) * (stops - starts)]
        pairs = np.tile(firsts, 10), np.concatenate([firsts + 1, others.ravel()])
        scores = self._gains(fitted.learned.network, NEXT, sentences, sentences, *pairs)
        scores += self._gains(fitted.learned.network, PREVIOUS, sentences, sentences, *pairs[::-1])
        true, *wrong = scores.reshape(10, -1)
        return float(np.mean(true > np.max(wrong, axis=0)))

    def _fit_texts(self, X: Texts) -> Corpus:
        owners: list[int] = []
        return self._fit(_sentences_of(X, owners), owners=owners)

    def _prepare(self, documents: Documents, owners: list[int]) -> NeuralPlan:
        """The documents are single sentences, and `owners` has the text that each belongs to."""
        corpus, rules, given = documents.corpus, documents.rules, opened(self.vectors)
        vocabulary = Vocabulary(self._choose_words(corpus, rules, given)[: self.max_vocab_size])
        sentences = Sentences.of(corpus, vocabulary, rules.stop_words)
        if sentences.lengths.max() == 1:
            warn("every sentence is one word; a document must be a list of sentences, not of words")
        training_set = SentencePairs(sentences, _firsts(sentences, owners), int(self.batch_size))
        layout = {"counts": np.bincount(sentences.ids, minlength=len(vocabulary) + 1).tolist()}
        after_training = partial(self._set_typical_thought, sentences)
        return self._plan(
            documents, vocabulary, given, layout, training_set, after_training=after_training
        )

    def _set_typical_thought(self, sentences: Sentences, network: Any) -> None:
        some = np.random.default_rng(0).permutation(len(sentences.lengths))[:_TYPICAL_SENTENCES]
        with self._inference(network) as device:
            for batch in sorted_batches(some, sentences.lengths):
                thoughts = network.encoder(*sentences.padded(batch, device))
                network.typical_thought += thoughts.sum(0) / len(some)

    def _build(self, embedding: WordEmbedding, layout: dict[str, Any]) -> nn.Module:
        return ThoughtNetwork(embedding, layout["counts"], int(self.hidden_size))

    def _sentences(self, X: Source, fitted: FittedState[FittedNetwork]) -> Sentences:
        corpus, known = self._read(X, fitted.rules), fitted.learned.vocabulary
        n_spaced = sum(" " in str(word) for word in corpus.vocabulary if word not in known)
        if origin_of(corpus).form == "tokens" and 2 * n_spaced > len(corpus.vocabulary):
            raise InputError("these look like documents; pass their sentences in one flat list")
        return Sentences.of(self._read_new(corpus, fitted), known, fitted.rules.stop_words)

    def _gains(
        self,
        network: Any,
        side: int,
        sources: Sentences,
        targets: Sentences,
        from_: Longs,
        to: Longs,
    ) -> Floats:
        """log p(target | source) - log p(target | a typical sentence), for pairs of positions."""

        def likelihood(batch: Longs, device: torch.device) -> Tensor:
            thoughts = network.encoder(*sources.padded(from_[batch], device))
            logs: Tensor = network.log_probability(
                side, thoughts, *targets.padded(to[batch], device)
            )
            return logs[:, None]

        def usual(batch: Longs, device: torch.device) -> Tensor:
            thoughts = network.typical_thought.expand(len(batch), -1)
            padded = targets.padded(distinct[batch], device)
            logs: Tensor = network.log_probability(side, thoughts, *padded)
            return logs[:, None]

        distinct, places = np.unique(to, return_inverse=True)
        lengths = np.maximum(sources.lengths[from_], targets.lengths[to])
        given = self._rows(network, lengths, 1, likelihood)
        typical = self._rows(network, targets.lengths[distinct], 1, usual)
        return np.asarray(given - typical[places])[:, 0]


def _sentences_of(documents: Texts, owners: list[int]) -> Iterator[Any]:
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
