"""Skip-gram and CBOW, with gensim's interface."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np

from ....basics.arrays import Floats
from ....basics.errors import FastembedError, NotLearnedError
from .._saving import Function, Record, from_gensim, sharing_arrays, with_attributes
from .._unsupported import USE_GENSIM, deprecate, lacking
from ..utils import TrimRule
from ._keyed_store import pseudorandom_weak_vector, rows_by_key
from ._sentences import MAX_WORDS_IN_BATCH, LineSentence, PathLineSentences, Text8Corpus
from ._training import PredictiveTraining
from ._tree import log_likelihoods
from ._weights import StateError
from .keyedvectors import KeyedVectors

__all__ = [
    "FAST_VERSION",
    "MAX_WORDS_IN_BATCH",
    "KeyedVectors",
    "LineSentence",
    "PathLineSentences",
    "Text8Corpus",
    "Word2Vec",
]

__getattr__ = lacking(
    __name__,
    {
        "BrownCorpus": "pass nltk.corpus.brown.sents()",
        **dict.fromkeys(["Heapitem", "Word2VecTrainables", "Word2VecVocab"], USE_GENSIM),
    },
)

FAST_VERSION = 1
"""Programs check that this is not -1, which once meant that the compiled code was missing."""

logger = logging.getLogger("gensim.models.word2vec")

_Self = TypeVar("_Self", bound="Word2Vec")

if TYPE_CHECKING:
    _class_only = classmethod
else:

    class _class_only(classmethod):
        def __get__(self, instance, owner=None):
            if instance is not None:
                raise NotLearnedError("load returns a new model, so call it on the class")
            return super().__get__(instance, owner)


class Word2Vec(PredictiveTraining):
    """Learns word vectors, which `wv` holds. The arguments are gensim's (docs/how-to/migrating.md).

    >>> model = Word2Vec([["tea", "and", "cake"], ["more", "tea"]], min_count=1, sample=0)
    >>> model.wv["tea"].shape, model.corpus_count
    ((100,), 2)
    """

    _VECTORS: ClassVar[type[KeyedVectors]] = KeyedVectors

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        vector_size: int = 100,
        alpha: float = 0.025,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        sample: float = 1e-3,
        seed: int = 1,
        workers: int = 3,
        min_alpha: float = 0.0001,
        sg: int = 0,
        hs: int = 0,
        negative: int = 5,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: Callable[[str], int] = hash,
        epochs: int = 5,
        null_word: int = 0,
        trim_rule: TrimRule = None,
        sorted_vocab: int = 1,
        batch_words: int = MAX_WORDS_IN_BATCH,
        compute_loss: bool = False,
        callbacks: Iterable[Any] = (),
        comment: Any = None,
        max_final_vocab: int | None = None,
        shrink_windows: bool = True,
    ) -> None:
        self.vector_size, self.window = int(vector_size), int(window)
        self.sg, self.cbow_mean, self.shrink_windows = int(sg), int(cbow_mean), bool(shrink_windows)
        self.hs, self.negative, self.ns_exponent = int(hs), int(negative), ns_exponent
        self.alpha, self.min_alpha, self.epochs = float(alpha), float(min_alpha), epochs
        self.min_count, self.sample, self.sorted_vocab = min_count, sample, sorted_vocab
        self.max_vocab_size, self.max_final_vocab = max_vocab_size, max_final_vocab
        self.seed, self.random, self.hashfxn = seed, np.random.RandomState(seed), hashfxn
        self.workers, self.batch_words = int(workers), batch_words
        self.null_word, self.comment, self.compute_loss = null_word, comment, bool(compute_loss)

        self.corpus_count = self.corpus_total_words = self.train_count = 0
        self.running_training_loss = self.total_train_time = 0.0
        self.min_alpha_yet_reached = self.alpha
        self.raw_vocab = self.cum_table = None
        # A subclass may have set these two.
        vars(self).setdefault("layer1_size", self.vector_size)
        vars(self).setdefault("wv", KeyedVectors(self.vector_size))
        self.wv.vectors_lockf = np.ones(1, np.float32)

        if sentences is not None or corpus_file is not None:
            self._losses()
            passes = self._passes(sentences, corpus_file)
            self.build_vocab(corpus_iterable=passes, trim_rule=trim_rule)
            self.train(
                corpus_iterable=passes,
                total_examples=self.corpus_count,
                total_words=self.corpus_total_words,
                epochs=self.epochs,
                compute_loss=self.compute_loss,
                callbacks=callbacks,
            )
        elif trim_rule is not None or callbacks:
            logger.warning(
                "with no sentences, trim_rule and callbacks are not kept; pass the first to "
                "build_vocab, and the second to train"
            )
        self.add_lifecycle_event("created", params=str(self))

    def __str__(self) -> str:
        sizes = f"vocab={len(self.wv)}, vector_size={self.wv.vector_size}"
        return f"{type(self).__name__}<{sizes}, alpha={self.alpha}>"

    def predict_output_word(
        self, context_words_list: Iterable[Any], topn: int = 10
    ) -> list[tuple[Any, np.float32]] | None:
        """The softmax of the output scores for a context; None if none of its words is known."""
        if not self.negative or not hasattr(self, "syn1neg"):
            raise StateError("predict_output_word needs a model that was trained with negative > 0")
        wv = self.wv
        if not (rows := [wv.get_index(w) for w in context_words_list if wv.has_index_for(w)]):
            logger.warning("none of the context's words is in the vocabulary")
            return None
        scores = self.syn1neg @ (
            wv.vectors[rows].sum(axis=0) / (len(rows) if self.cbow_mean else 1)
        )
        chances = np.exp(scores - scores.max())
        chances /= chances.sum()
        best = np.argsort(-chances, kind="stable")[: max(0, topn)]
        return [(wv.index_to_key[row], chances[row]) for row in best]

    def score(
        self,
        sentences: Iterable[Any],
        total_sentences: int = 1_000_000,
        chunksize: int = 100,
        queue_factor: int = 2,
        report_delay: float = 1,
    ) -> Floats:
        """The log-likelihood of each of the first `total_sentences`, by hierarchical softmax."""
        self._require_vocabulary()
        if not self.hs:
            raise StateError("score needs a model that was trained with hs=1")
        combination = "each" if self.sg else "mean" if self.cbow_mean else "sum"
        first = islice(sentences, total_sentences)
        scores = log_likelihoods(first, self.wv, self.syn1, self.window, combination)
        return np.fromiter(scores, np.float32)

    def seeded_vector(self, seed_string: str, vector_size: int) -> Floats:
        return pseudorandom_weak_vector(vector_size, seed_string, self.hashfxn)

    def init_sims(self, replace: bool = False) -> None:
        deprecate("init_sims", "wv.unit_normalize_all" if replace else "wv.fill_norms")
        if replace:
            self.wv.unit_normalize_all()
        self.wv.fill_norms()

    @_class_only
    def load(cls, fname: Any, mmap: str | None = None, rethrow: bool = False) -> Any:
        """Opens what `save` wrote, here or in gensim 4, to be queried or trained on."""
        if not isinstance(model := super().load(fname, mmap), Word2Vec):
            kind = type(model).__name__
            raise NotLearnedError(f"{fname}: holds {kind}, not a model; open it with {kind}.load")
        return model

    def _to_saved(self) -> tuple[Any, dict[str, Any]]:
        """The file holds each of the native model's arrays once."""
        native, state, wv = None, dict(vars(self)), vars(self.wv) | {"norms": None}
        state.pop("callbacks", None)
        with suppress(FastembedError):  # as with no words yet
            native = self.to_native()
        if native is None:
            return None, state
        arrays = list(native.get_weights().values())
        del wv["key_to_index"]
        return native, sharing_arrays(state, arrays) | {"wv": sharing_arrays(wv, arrays)}

    @classmethod
    def _from_saved(cls: type[_Self], native: Any, state: dict[str, Any]) -> _Self:
        if isinstance(attributes := state["wv"], dict):
            state["wv"] = wv = with_attributes(cls._VECTORS, attributes)
            wv.key_to_index = rows_by_key(wv.index_to_key)
        return with_attributes(cls, state | {"hashfxn": Function.among(state["hashfxn"], hash)})

    @classmethod
    def _from_gensim(cls: type[_Self], record: Record) -> _Self:
        defaults = vars(Word2Vec())
        state = {name: from_gensim(value) for name, value in record.items()}
        for name in ("load", "load_fasttext_format", "callbacks"):
            state.pop(name, None)
        model = cls._from_saved(None, defaults | state)
        vars(model.wv).setdefault("vectors_lockf", np.ones(1, np.float32))
        if model.negative and len(model.wv):
            model.make_cum_table()
        return model
