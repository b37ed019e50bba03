"""What an `LdaModel` says of documents, words and topics."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from .... import infer_topics
from ....basics.arrays import Array
from ....basics.errors import InputError, InputTypeError, UnknownKeyError
from ....basics.lazy import lazy
from ....basics.options import one_of
from .. import matutils
from .._bags import Bow, Chunks, as_corpus, as_matrix
from ..interfaces import TransformationABC
from ._dirichlet import divergence, expected_log_likelihood
from ._lda_state import LdaState, weights_of
from ._topic_model import BaseTopicModel, both_ends, ids_by_word
from .coherencemodel import CoherenceModel

logger = logging.getLogger("gensim.models.ldamodel")

_LEAST_PROBABILITY = 1e-8
_LAZY_CHUNK = 256  # documents of a transformed corpus that are inferred together


class LdaQueries(TransformationABC, BaseTopicModel):
    """The part of `LdaModel` that answers questions.

    It keeps no copies, since programs change `alpha`, `state` and `expElogbeta`.
    """

    num_topics: int
    alpha: Array
    eta: Array
    state: LdaState
    iterations: int
    gamma_threshold: float
    minimum_probability: float
    minimum_phi_value: float
    per_word_topics: bool
    random_state: np.random.RandomState
    dtype: Any
    _logger = logger

    @lazy
    def expElogbeta(self) -> Array:
        """The words' weights in inference, as topics by words. An update makes it stale."""
        return np.asarray(np.exp(self.state.get_Elogbeta()))

    def __getitem__(self, bow: Any, eps: float | None = None) -> Any:
        return self.get_document_topics(bow, eps, self.minimum_phi_value, self.per_word_topics)

    def get_document_topics(
        self,
        bow: Any,
        minimum_probability: float | None = None,
        minimum_phi_value: float | None = None,
        per_word_topics: bool = False,
    ) -> Any:
        """A bag's (topic, share) pairs, or a stream of those for a corpus.

        With `per_word_topics`, also each word's topics in order, and its counts of them.
        """
        least, least_phi = self._least(minimum_probability), None
        if per_word_topics:
            least_phi = self._least(minimum_phi_value)
        is_corpus, bow = as_corpus(bow)
        if is_corpus:
            return self._apply(bow, _LAZY_CHUNK, least=least, least_phi=least_phi)
        try:  # without a matrix, which takes longer to make than a short document to infer
            gamma = self._gamma([bow])[0]
        except (InputError, InputTypeError):
            as_matrix([bow], self.num_terms)  # which has the errors that gensim's users expect
            raise
        return self._described(bow, gamma, least, least_phi)

    def inference(self, chunk: Iterable[Bow], collect_sstats: bool = False) -> tuple[Array, Any]:
        """Gamma, as documents by topics; and, if collected, the topics' counts of words."""
        sstats = np.zeros(self.expElogbeta.shape, self.dtype) if collect_sstats else None
        parts = [np.zeros((0, self.num_topics), self.dtype)]
        parts += [self._gamma(part, sstats) for part in Chunks(chunk, self.num_terms)]
        return np.concatenate(parts), sstats

    def bound(
        self, corpus: Iterable[Bow], gamma: Any = None, subsample_ratio: float = 1.0
    ) -> float:
        """The evidence lower bound. The documents' part is multiplied by `subsample_ratio`."""
        return self._bound(Chunks(corpus, self.num_terms), gamma, subsample_ratio)[0]

    def log_perplexity(self, chunk: Iterable[Bow], total_docs: int | None = None) -> float:
        """The bound for each token, if the documents stand for `total_docs`. Higher is better."""
        chunks = Chunks(chunk, self.num_terms)
        return self._log_perplexity(chunks, chunks.n_documents, total_docs)

    def get_topics(self) -> Array:
        """p(word | topic), as topics by words."""
        posteriors = self.state.get_lambda()
        return np.asarray(posteriors / posteriors.sum(axis=1, keepdims=True))

    def get_topic_terms(self, topicid: int, topn: int = 10) -> list[tuple[int, float]]:
        """A topic's likeliest words, as (id, probability)."""
        eta, sstats = self.state.eta, self.state.sstats
        topic = np.broadcast_to(eta, sstats.shape)[topicid] + sstats[topicid]
        topic /= topic.sum()
        return [(int(word), topic[word]) for word in matutils.argsort(topic, topn, reverse=True)]

    def show_topic(self, topicid: int, topn: int = 10) -> list[tuple[str, float]]:
        """A topic's likeliest words, as (word, probability)."""
        return [(self.id2word[word], value) for word, value in self.get_topic_terms(topicid, topn)]

    def show_topics(
        self, num_topics: int = 10, num_words: int = 10, log: bool = False, formatted: bool = True
    ) -> list[tuple[int, Any]]:
        """Topics with their numbers: all for -1, or else those of lowest and highest alpha."""
        return self._shown(self._chosen(num_topics), num_words, log, formatted)

    def get_term_topics(
        self, word_id: int | str, minimum_probability: float | None = None
    ) -> list[tuple[int, float]]:
        """The topics in which a word is likely, with its weight there."""
        if isinstance(word := word_id, str):
            ids = ids_by_word(self.id2word)
            if word not in ids:
                raise UnknownKeyError(f"the model's dictionary lacks the word {word!r}")
            word_id = ids[word]
        return _at_least(self.expElogbeta[:, int(word_id)], self._least(minimum_probability))

    def top_topics(
        self,
        corpus: Iterable[Bow] | None = None,
        texts: Iterable[Iterable[str]] | None = None,
        dictionary: Any = None,
        window_size: int | None = None,
        coherence: str = "u_mass",
        topn: int = 20,
        processes: int = -1,
    ) -> list[tuple[list[tuple[float, str]], float]]:
        """Each topic's (probability, word) pairs with its coherence, the most coherent first."""
        scores = CoherenceModel(
            self, None, texts, corpus, dictionary, window_size, None, coherence, topn, processes
        ).get_coherence_per_topic()
        topics = [[pair[::-1] for pair in self.show_topic(n, topn)] for n in range(self.num_topics)]
        return sorted(zip(topics, scores, strict=True), key=lambda scored: -scored[1])

    def diff(
        self,
        other: "LdaQueries",
        distance: str = "kullback_leibler",
        num_words: int = 100,
        n_ann_terms: int = 10,
        diagonal: bool = False,
        annotation: bool = True,
        normed: bool = True,
    ) -> tuple[Array, Array | None]:
        """The distance of each topic from each of another model's, or only from its namesake.

        An annotation holds some top words that both topics have, and some that only one has.
        """
        names = "kullback_leibler", "hellinger", "jaccard", "jensen_shannon"
        one_of(*names).check("distance", distance)
        if not isinstance(other, LdaQueries):
            raise InputError(f"diff needs another LdaModel, not a {type(other).__name__}")
        if diagonal and self.num_topics != other.num_topics:
            raise InputError("diagonal=True needs models with the same number of topics")
        words, other_words = (
            [dict(model.show_topic(topic, num_words)) for topic in range(model.num_topics)]
            for model in (self, other)
        )
        topics, other_topics = self.get_topics(), other.get_topics()
        shape = (len(words),) if diagonal else (len(words), len(other_words))
        distances, notes = np.zeros(shape), np.empty(shape, object)
        for place in np.ndindex(shape):
            own, others = words[place[0]], other_words[place[-1]]
            if distance == "jaccard":
                distances[place] = matutils.jaccard_distance(set(own), set(others))
            else:
                measure = getattr(matutils, distance)
                distances[place] = measure(topics[place[0]], other_topics[place[-1]])
            shared = [word for word in own if word in others]
            apart = [word for word in own | others if (word in own) != (word in others)]
            notes[place] = [shared[:n_ann_terms], apart[:n_ann_terms]]
        if normed and distances.max() > _LEAST_PROBABILITY:
            distances /= distances.max()
        return distances, notes if annotation else None

    def _threads(self) -> int | None:
        return None

    def _least(self, given: float | None) -> float:
        return max(self.minimum_probability if given is None else given, _LEAST_PROBABILITY)

    def _chosen(self, count: int) -> Iterable[int]:
        if not 0 <= count < self.num_topics:
            return range(self.num_topics)
        return both_ends(self.alpha + 1e-4 * self.random_state.rand(self.num_topics), count)

    def _random_start(self, n_rows: int, n_columns: int) -> Array:
        """Near 1, as in Hoffman et al. (2010)."""
        return self.random_state.gamma(100, 0.01, (n_rows, n_columns)).astype(self.dtype)

    def _weights_for(self, documents: Any) -> Array:
        """Between two updates only the chunk's words are weighed, and they are few."""
        if isinstance(documents, list) or "expElogbeta" in vars(self):
            return self.expElogbeta
        return weights_of(self.state, np.flatnonzero(np.bincount(documents.indices)))

    def _infer(self, documents: Any, count_words: bool) -> Any:
        n_documents = len(documents) if isinstance(documents, list) else documents.shape[0]
        return infer_topics(
            documents,
            self._weights_for(documents),
            self.alpha,
            iterations=self.iterations,
            tolerance=self.gamma_threshold,
            start=self._random_start(n_documents, self.num_topics) - self.alpha,
            background=float(np.finfo(self.dtype).eps),  # which gensim adds to each divisor
            count_words=count_words,
            threads=self._threads(),
        )

    def _gamma(self, documents: Any, sstats: Array | None = None) -> Array:
        """Adds the topics' counts of words to `sstats`."""
        found = self._infer(documents, sstats is not None)
        if sstats is not None:
            sstats[:, found.word_ids] += found.words.T
        return np.asarray(found.documents + self.alpha, self.dtype)

    def _transform(self, bags: Sequence[Bow], **options: Any) -> Iterator[Any]:
        least, least_phi = self._least(options.get("least")), options.get("least_phi")
        bags = [list(bag) for bag in bags]
        gammas = zip(bags, self._gamma(as_matrix(bags, self.num_terms)), strict=True)
        return (self._described(bag, gamma, least, least_phi) for bag, gamma in gammas)

    def _described(self, bag: Bow, gamma: Array, least: float, least_phi: float | None) -> Any:
        shares = _at_least(gamma / gamma.sum(), least)
        if least_phi is None:
            return shares
        words = [int(word) for word, _ in bag]
        counts = self.expElogbeta.T[words] * np.exp(matutils.dirichlet_expectation(gamma))
        totals = counts.sum(axis=1) + np.finfo(self.dtype).eps
        counts *= (np.array([count for _, count in bag], self.dtype) / totals)[:, None]
        entries, topics = (counts >= least_phi).nonzero()
        kept = counts[entries, topics]
        phis = list(zip(topics.tolist(), kept, strict=True))
        ranked = topics[np.lexsort((kept, -entries))[::-1]].tolist()
        offsets = entries.searchsorted(np.arange(len(words) + 1)).tolist()
        spans = list(zip(words, map(slice, offsets, offsets[1:]), strict=True))
        return shares, [(w, ranked[s]) for w, s in spans], [(w, phis[s]) for w, s in spans]

    def _bound(self, chunks: Iterable[Any], gamma: Any, ratio: float) -> tuple[float, float]:
        """And the number of tokens."""
        posteriors, bound, n_tokens, start = self.state.get_lambda(), 0.0, 0.0, 0
        word_logs = matutils.dirichlet_expectation(posteriors).T.copy()
        for counts in chunks:
            stop = start + counts.shape[0]
            part = self._gamma(counts) if gamma is None else np.asarray(gamma[start:stop])
            bound += expected_log_likelihood(counts, part, word_logs) - divergence(part, self.alpha)
            n_tokens, start = n_tokens + counts.sum(), stop
        return np.float64(ratio * bound - divergence(posteriors, self.eta)), n_tokens

    def _log_perplexity(self, chunks: Iterable[Any], n_documents: int, total: int | None) -> float:
        ratio = 1 if total is None else total / max(1, n_documents)
        bound, n_tokens = self._bound(chunks, None, ratio)
        if not n_tokens:
            raise InputError("log_perplexity needs documents with words")
        bound /= ratio * n_tokens
        # Programs search the log for "per-word" and "perplexity" to follow convergence.
        message = "%.3f per-word bound and %.1f perplexity, for %d documents of %d tokens"
        logger.info(message, bound, np.exp2(min(-bound, 1000)), n_documents, n_tokens)
        return bound


def _at_least(values: Array, least: float) -> list[tuple[int, float]]:
    [kept] = (values >= least).nonzero()
    return [(topic, values[topic]) for topic in kept.tolist()]
