"""Paragraph Vector, with gensim's interface."""

import logging
from collections.abc import Iterable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from ....basics.arrays import Array, Floats
from ....basics.errors import InputError, InputTypeError, warn
from .._saving import sharing_arrays, with_attributes
from .._unsupported import USE_GENSIM, deprecate, lacking, unsupported
from ..utils import TrimRule
from ._document_weights import DocumentWeights
from ._inference import Inference, untrained_vector
from ._keyed_store import KEY_TYPES, unit
from ._tagged import TaggedDocument, TaggedLineDocument
from ._vocabulary import NULL_WORD
from .keyedvectors import KeyedVectors
from .word2vec import FAST_VERSION, Word2Vec

__all__ = [
    "FAST_VERSION",
    "Doc2Vec",
    "KeyedVectors",
    "TaggedDocument",
    "TaggedLineDocument",
    "Word2Vec",
]

__getattr__ = lacking(
    __name__,
    {
        "Doctag": "read dv.get_vecattr(tag, 'doc_count') or 'word_count'",
        "TaggedBrownCorpus": "make a TaggedDocument of each of nltk.corpus.brown.sents()",
        **dict.fromkeys(["Doc2VecTrainables", "Doc2VecVocab"], USE_GENSIM),
    },
)

logger = logging.getLogger("gensim.models.doc2vec")

_USUAL_RATE = 0.025

_Self = TypeVar("_Self", bound="Doc2Vec")

_INFERENCES: WeakKeyDictionary["Doc2Vec", Inference] = WeakKeyDictionary()
"""Apart from the models' attributes, which are saved, pickled and copied."""


class Doc2Vec(DocumentWeights):
    """Learns a vector for each tag, which `dv` holds. Further arguments are those of `Word2Vec`.

    >>> documents = [TaggedDocument(["tea", "and", "cake"], ["menu", "lunch"])]
    >>> model = Doc2Vec(documents, vector_size=8, min_count=1, sample=0)
    >>> model.dv.index_to_key, model.infer_vector(["more", "tea"]).shape
    (['menu', 'lunch'], (8,))
    """

    def __init__(
        self,
        documents: Any = None,
        corpus_file: Any = None,
        vector_size: int = 100,
        dm_mean: int | None = None,
        dm: int = 1,
        dbow_words: int = 0,
        dm_concat: int = 0,
        dm_tag_count: int = 1,
        dv: KeyedVectors | None = None,
        dv_mapfile: str | None = None,
        comment: Any = None,
        trim_rule: TrimRule = None,
        callbacks: Iterable[Any] = (),
        window: int = 5,
        epochs: int = 10,
        shrink_windows: bool = True,
        **kwargs: Any,
    ) -> None:
        if dv_mapfile is not None:
            raise unsupported("dv_mapfile", "save the trained model, and load it with mmap='r'")
        if dm_mean is not None:
            kwargs["cbow_mean"] = dm_mean
        self.sg, self.dbow_words = int(not dm), int(dbow_words)
        self.dm_concat, self.dm_tag_count = int(dm_concat), int(dm_tag_count)
        self._require_one_place_for_tags()
        if self._concatenates():
            self.layer1_size = (2 * int(window) + 1) * int(vector_size)
        self.dv = KeyedVectors(int(vector_size)) if dv is None else dv
        self.dv.vectors_lockf = np.ones(1, np.float32)
        super().__init__(
            sentences=documents,
            corpus_file=corpus_file,
            vector_size=vector_size,
            sg=self.sg,
            null_word=self.dm_concat,
            comment=comment,
            trim_rule=trim_rule,
            callbacks=callbacks,
            window=window,
            epochs=epochs,
            shrink_windows=shrink_windows,
            **kwargs,
        )

    @property
    def dm(self) -> bool:
        return not self.sg

    @property
    def dbow(self) -> int:
        return self.sg

    @property
    def docvecs(self) -> KeyedVectors:
        deprecate("docvecs", "dv")
        return self.dv

    @docvecs.setter
    def docvecs(self, dv: KeyedVectors) -> None:
        deprecate("docvecs", "dv")
        self.dv = dv

    def __getitem__(self, tag: Any) -> Array:
        """The vector of a word, or else of a tag; or a matrix with those of several."""
        if isinstance(tag, KEY_TYPES):
            return self.wv[tag] if tag in self.wv else self.dv[tag]
        return np.vstack([self[one] for one in tag])

    def __str__(self) -> str:
        """Programs name their files and results by this, so it is spelt as in gensim."""
        method = f"dm/{'c' if self.dm_concat else 'm' if self.cbow_mean else 's'}"
        parts = {
            f'"{self.comment}"': self.comment,
            method if self.dm else "dbow+w" if self.dbow_words else "dbow": True,
            f"d{self.dv.vector_size}": True,
            f"n{self.negative}": self.negative,
            "hs": self.hs,
            f"w{self.window}": self.dm or self.dbow_words,
            f"mc{self.min_count}": self.min_count > 1,
            f"s{self.sample or 0:g}": self.sample,
            f"t{self.workers}": self.workers > 1,
        }
        return f"{type(self).__name__}<{','.join(part for part in parts if parts[part])}>"

    def build_vocab(
        self,
        corpus_iterable: Any = None,
        corpus_file: Any = None,
        update: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        """Chooses the words, and gives them and the tags weights. `update` keeps the known ones."""
        passes = self._passes(corpus_iterable, corpus_file)
        if not update:
            self._forget_tags()
        super().build_vocab(passes, None, update, *args, **kwargs)

    def train(  # type: ignore[override]
        self,
        corpus_iterable: Any = None,
        corpus_file: Any = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        start_alpha: float | None = None,
        end_alpha: float | None = None,
        word_count: int = 0,
        queue_factor: int = 2,
        report_delay: float = 1.0,
        callbacks: Iterable[Any] = (),
        **kwargs: Any,
    ) -> None:
        """As that of `Word2Vec`, for the known words and tags."""
        passes = self._passes(corpus_iterable, corpus_file)
        schedule = total_examples, total_words, epochs, start_alpha, end_alpha, word_count
        super().train(passes, None, *schedule, callbacks=callbacks, **kwargs)

    def infer_vector(
        self,
        doc_words: Iterable[Any],
        alpha: float | None = None,
        min_alpha: float | None = None,
        epochs: int | None = None,
    ) -> Floats:
        """Fits a vector to the words, with all else frozen. It is the same on every call."""
        if isinstance(doc_words, str):
            raise InputTypeError("doc_words must be a list of tokens, not one string; split it")
        self._require_vocabulary()
        words, rate = list(doc_words), float(alpha or self.alpha)
        rows = [row for row in map(self.wv.key_to_index.get, words) if row is not None]
        if rate <= 0:  # where a loop that lowers `alpha` by hand often ends
            warn(f"alpha is not above 0, so vectors are inferred at {_USUAL_RATE}; pass alpha=")
            rate = _USUAL_RATE
        if rows:
            schedule = epochs or self.epochs, rate, float(min_alpha or self.min_alpha)
            if (vector := self._inference(rows).vector(rows, *schedule)).any():
                return vector
        return untrained_vector(words, self.vector_size)

    def similarity_unseen_docs(
        self,
        doc_words1: Iterable[Any],
        doc_words2: Iterable[Any],
        alpha: float | None = None,
        min_alpha: float | None = None,
        epochs: int | None = None,
    ) -> np.float32:
        """The cosine of the two documents' inferred vectors."""
        first = self.infer_vector(doc_words1, alpha, min_alpha, epochs)
        second = self.infer_vector(doc_words2, alpha, min_alpha, epochs)
        return np.float32(unit(first) @ unit(second))

    def save_word2vec_format(
        self,
        fname: Any,
        doctag_vec: bool = False,
        word_vec: bool = True,
        prefix: str = "*dt_",
        fvocab: Any = None,
        binary: bool = False,
    ) -> None:
        """Writes the words' vectors and then the tags', whose keys get the `prefix`."""
        if not (word_vec or doctag_vec):
            raise InputError("there is nothing to write; set word_vec or doctag_vec")
        total = len(self.wv) * bool(word_vec) + len(self.dv) * bool(doctag_vec)
        if word_vec:
            self.wv.save_word2vec_format(fname, fvocab, binary, total)
        if doctag_vec:
            self.dv.save_word2vec_format(
                fname, fvocab, binary, total, not word_vec, prefix, word_vec, "doc_count"
            )

    def init_sims(self, replace: bool = False) -> None:
        self.dv.init_sims(replace)

    def reset_from(self, other_model: Any) -> None:
        """Takes a copy of another model's words and tags, and starts the weights afresh."""
        dv, other = self.dv, other_model.dv
        keys, rows = list(other.index_to_key), dict(other.key_to_index)
        counts = {name: column.copy() for name, column in other.expandos.items()}
        self._forget_tags()
        dv.index_to_key, dv.key_to_index, dv.expandos = keys, rows, counts
        super().reset_from(other_model)
        if self.null_word and NULL_WORD not in self.wv:
            self.add_null_word()
            self._derive_from_counts()
            self.init_weights()

    def estimated_lookup_memory(self) -> int:
        return 200 * len(self.dv)

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        tags = {
            "doctag_lookup": self.estimated_lookup_memory(),
            "doctag_syn0": 4 * len(self.dv) * self.vector_size,
        }
        return super().estimate_memory(vocab_size, (report or {}) | tags)

    def _inference(self, rows: list[int]) -> Inference:
        """Making one copies the weights, so it is kept until they or the options change."""
        outputs = [getattr(self, name) for name in ("syn1", "syn1neg") if hasattr(self, name)]
        fingerprint = (
            *(self.negative, self.hs, self.ns_exponent, self.sample, self.seed, len(self.wv)),
            *(self.window, self.shrink_windows, self.cbow_mean, self.sg, id(self.wv.vectors)),
            *((id(matrix), matrix[:1].tobytes()) for matrix in outputs),
        )
        kept = _INFERENCES.get(self)
        if kept is None or not kept.is_current(fingerprint, self.wv.vectors, rows):
            models = [self._native_of_rows(loss) for loss in self._losses()]
            kept = _INFERENCES[self] = Inference.of(fingerprint, models)
        return kept

    def _after_training(self) -> None:
        super()._after_training()
        _INFERENCES.pop(self, None)

    def _derive_from_counts(self) -> None:
        super()._derive_from_counts()
        _INFERENCES.pop(self, None)

    def _to_saved(self) -> tuple[Any, dict[str, Any]]:
        native, state = super()._to_saved()
        if native is not None:
            own = vars(self.dv) | {"norms": None}
            state["dv"] = sharing_arrays(own, [native.get_weights()["documents"]])
        return native, state

    @classmethod
    def _from_saved(cls: type[_Self], native: Any, state: dict[str, Any]) -> _Self:
        if isinstance(attributes := state["dv"], dict):
            state["dv"] = with_attributes(KeyedVectors, attributes)
        return super()._from_saved(native, state)
