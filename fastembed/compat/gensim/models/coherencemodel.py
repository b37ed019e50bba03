"""How well the top words of topics go together (Röder et al. 2015)."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from .... import Corpus, topic_coherence
from ....basics.errors import InputError
from ....basics.options import one_of
from .. import matutils
from .._bags import Bow, corpus_matrix, repeatable
from .._saving import Record
from .._unsupported import unsupported
from ..interfaces import TransformationABC
from ..utils import effective_n_jobs
from ._topic_model import ids_by_word

__all__ = [
    "BOOLEAN_DOCUMENT_BASED",
    "SLIDING_WINDOW_BASED",
    "SLIDING_WINDOW_SIZES",
    "CoherenceModel",
]

BOOLEAN_DOCUMENT_BASED = {"u_mass"}
SLIDING_WINDOW_BASED = {"c_v", "c_uci", "c_npmi", "c_w2v"}
SLIDING_WINDOW_SIZES = {"c_v": 110, "c_w2v": 5, "c_uci": 10, "c_npmi": 10, "u_mass": None}

_MEASURES = {"c_v": "c_v", "c_uci": "uci", "c_npmi": "npmi", "u_mass": "u_mass"}

_Topics = Iterable[Iterable[str | int]]


class CoherenceModel(TransformationABC):
    """Scores how well the top words of each topic go together, with gensim's figures.

    It takes a model, or lists of words or ids. "u_mass" counts in `corpus` or `texts`; "c_v",
    "c_uci" and "c_npmi" slide a window over `texts`; and "c_w2v" compares `keyed_vectors`, or
    vectors that it trains on `texts`.
    """

    _reference: Corpus | None

    def __init__(
        self,
        model: Any = None,
        topics: _Topics | None = None,
        texts: Iterable[Iterable[str]] | None = None,
        corpus: Iterable[Bow] | None = None,
        dictionary: Mapping[int, str] | None = None,
        window_size: int | None = None,
        keyed_vectors: Any = None,
        coherence: str = "c_v",
        topn: int = 20,
        processes: int = -1,
    ) -> None:
        one_of(*SLIDING_WINDOW_SIZES).check("coherence", coherence)
        if model is None and (topics is None or dictionary is None):
            raise InputError("give a model, or else topics and a dictionary")
        instead = {"u_mass": corpus, "c_w2v": keyed_vectors}.get(coherence)
        if texts is None and instead is None:
            other = {"u_mass": " or a corpus", "c_w2v": " or keyed_vectors"}.get(coherence, "")
            raise InputError(f"coherence={coherence!r} needs texts{other}")
        self.dictionary: Any = model.id2word if dictionary is None else dictionary
        self.texts, self.corpus = repeatable(texts), repeatable(corpus)
        self.coherence, self.keyed_vectors = coherence, keyed_vectors
        self.window_size: Any = window_size or SLIDING_WINDOW_SIZES[coherence]
        self.processes = processes if processes >= 1 else effective_n_jobs(-2)
        self._model, self._topn = model, topn
        self.topics = topics

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("coherence", "corpus", "texts"):  # other documents may count now
            self._reference = None
        super().__setattr__(name, value)

    def __str__(self) -> str:
        return f"{type(self).__name__}<{self.coherence}, {len(self.topics)} topics>"

    @property
    def model(self) -> Any:
        return self._model

    @model.setter
    def model(self, model: Any) -> None:
        self._model = model
        if model is not None:
            self.topics = None

    @property
    def topn(self) -> int:
        return self._topn

    @topn.setter
    def topn(self, topn: int) -> None:
        are_short = topn > len(self._topics[0])
        if are_short and self._model is None:
            raise InputError(f"topn={topn} needs a model, as the topics have fewer words")
        self._topn = topn
        if are_short:
            self.topics = None

    @property
    def topics(self) -> Any:
        """The ids of each topic's first `topn` words."""
        return [topic[: self._topn] for topic in self._topics]

    @topics.setter
    def topics(self, topics: _Topics | None) -> None:
        if topics is None and self._model is None:
            raise InputError("topics can be None only if there is a model")
        if topics is None:
            self._topics = _top_ids(self._model, self._topn)
        else:
            ids = ids_by_word(self.dictionary)
            self._topics = [self._ids_of(topic, ids) for topic in topics]

    @classmethod
    def for_models(
        cls, models: Iterable[Any], dictionary: Mapping[int, str], topn: int = 20, **kwargs: Any
    ) -> "CoherenceModel":
        """One for `compare_models`."""
        topics = [cls.top_topics_as_word_lists(model, dictionary, topn) for model in models]
        return cls.for_topics(topics, dictionary=dictionary, topn=topn, **kwargs)

    @classmethod
    def for_topics(cls, topics_as_topn_terms: Iterable[_Topics], **kwargs: Any) -> "CoherenceModel":
        """One for `compare_model_topics`, which takes the same lists of topics."""
        topics = [list(topic) for topics in topics_as_topn_terms for topic in topics]
        if not topics:
            raise InputError("there are no topics to compare")
        longest = max(map(len, topics))
        kwargs["topn"] = min(kwargs.get("topn", longest), longest)
        return cls(topics=topics, **kwargs)

    @staticmethod
    def top_topics_as_word_lists(
        model: Any, dictionary: Mapping[int, str], topn: int = 20
    ) -> list[list[str]]:
        return [[dictionary[number] for number in topic] for topic in _top_ids(model, topn)]

    def get_coherence(self) -> float:
        return self.aggregate_measures(self.get_coherence_per_topic())

    def get_coherence_per_topic(
        self, segmented_topics: Any = None, with_std: bool = False, with_support: bool = False
    ) -> list[Any]:
        """Each is a mean of scores, and may come with their deviation and their number."""
        if segmented_topics is not None:
            raise unsupported("segmented_topics", "assign the words to score to .topics")
        score = self._by_vectors if self.coherence == "c_w2v" else self._by_counts
        means, deviations, supports = score()
        columns = [means] + [deviations] * bool(with_std) + [supports] * bool(with_support)
        return list(zip(*columns, strict=True) if len(columns) > 1 else means)

    def aggregate_measures(self, topic_coherences: Sequence[float]) -> float:
        return np.float64(np.mean(topic_coherences))

    def estimate_probabilities(self, segmented_topics: Any = None) -> Corpus:
        """Reads the documents now, and not at the first score."""
        return self.to_native()

    def segment_topics(self) -> Any:
        raise unsupported("CoherenceModel.segment_topics", ".topics has each topic's words")

    def compare_models(self, models: Iterable[Any]) -> list[tuple[list[float], float]]:
        return self.compare_model_topics([_top_ids(model, self._topn) for model in models])

    def compare_model_topics(
        self, model_topics: Iterable[_Topics]
    ) -> list[tuple[list[float], float]]:
        """Each model's scores by topic and overall, averaged over topn, topn - 5, ... top words."""
        own, results = (self._topics, self._topn), list[Any]()
        try:
            for topics in model_topics:
                self.topics, scores = topics, []
                for self._topn in range(own[1], min(own[1] - 1, 4), -5):
                    scores.append(self.get_coherence_per_topic())
                results.append((np.mean(scores, axis=0).tolist(), np.float64(np.mean(scores))))
        finally:
            self._topics, self._topn = own
        return results

    def to_native(self) -> Corpus:
        """The documents to count in, for `fastembed.topic_coherence`. Bags have ids for words."""
        if self._reference is None:
            self._reference = self._read_bags() if self._counts_bags else self._read_texts()
        return self._reference

    @property
    def _counts_bags(self) -> bool:
        return self.coherence == "u_mass" and self.corpus is not None

    def _read_bags(self) -> Corpus:
        presence = corpus_matrix(self.corpus, 1 + max(self.dictionary.keys()))
        if not presence.shape[0]:
            raise InputError("coherence needs documents, but the corpus has none")
        presence.data[:] = 1
        return Corpus.from_counts(presence)

    def _read_texts(self) -> Corpus:
        def checked(text: Any) -> list[str]:
            if isinstance(text, str):
                raise InputError(f"texts must be lists of words, not strings such as {text!r:.60}")
            return text if isinstance(text, list) else list(text)

        if self.texts is None:
            raise InputError("this CoherenceModel has no texts")
        return Corpus(map(checked, self.texts))

    def _ids_of(self, topic: Iterable[Any], ids: Mapping[str, int]) -> Any:
        """Words that the dictionary lacks are left out, as in gensim."""
        topic = list(topic)
        known = [ids[word] for word in topic if word in ids]
        known = known or [int(n) for n in topic if isinstance(n, Integral) and n in self.dictionary]
        if not known:
            raise InputError(f"a topic must list words or ids of the dictionary, not {topic!r:.80}")
        return np.array(known)

    def _words(self) -> list[list[str]]:
        return [[self.dictionary[number] for number in topic] for topic in self.topics]

    def _by_counts(self) -> tuple[Any, Any, list[int]]:
        lists: Any = self.topics if self._counts_bags else self._words()
        scored = [n for n, words in enumerate(lists) if len(words) > 1]
        table = topic_coherence(
            [lists[n] for n in scored],
            self.to_native(),
            measure=_MEASURES[self.coherence],
            window=None if self.coherence == "u_mass" else self.window_size,
            like_gensim=True,
            threads=self.processes + 1,
        )
        # A lone word has no pairs, and is in full agreement with itself.
        means = np.full(len(lists), 1.0 if self.coherence == "c_v" else np.nan)
        deviations = 0 * means
        means[scored], deviations[scored] = table["coherence"], table["std"]
        sizes = np.array([len(words) for words in lists])
        pairs = sizes * (sizes - 1)
        supports = {"c_v": sizes, "u_mass": pairs // 2}.get(self.coherence, pairs)
        return means, deviations, supports.tolist()

    def _by_vectors(self) -> tuple[Any, Any, list[int]]:
        from .word2vec import Word2Vec

        if self.keyed_vectors is None:
            self.keyed_vectors = Word2Vec(self.texts, window=self.window_size, min_count=1).wv
        vectors = self.keyed_vectors
        topics = [[word for word in words if word in vectors] for words in self._words()]
        scores = [[vectors.n_similarity([word], words) for word in words] for words in topics]
        return list(map(np.mean, scores)), list(map(np.std, scores)), list(map(len, scores))

    def _to_saved(self) -> tuple[None, dict[str, Any]]:
        documents = {"texts": self.texts, "corpus": self.corpus}
        listed = {name: list(map(list, it)) for name, it in documents.items() if it is not None}
        return None, vars(self) | listed | {"_reference": None}

    @classmethod
    def _from_gensim(cls, record: Record) -> "CoherenceModel":
        raise unsupported("a CoherenceModel that gensim saved", "make one from the model and texts")


def _top_ids(model: Any, topn: int) -> list[Any]:
    if not hasattr(model, "get_topics"):
        raise InputError(f"a {type(model).__name__} has no get_topics; pass its words as topics=")
    return [matutils.argsort(topic, topn, reverse=True) for topic in model.get_topics()]
