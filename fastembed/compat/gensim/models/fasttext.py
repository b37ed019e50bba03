"""Word vectors with subwords, and fastText's own files, with gensim's interface."""

import codecs
import logging
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from .... import Word2Vec as NativeWord2Vec
from ....basics.arrays import Array
from ....basics.errors import ClassifierFileError
from .._files import readable
from .._unsupported import USE_GENSIM, deprecate, lacking, unsupported
from ..utils import TrimRule
from ._keyed_store import take_vocabulary
from ._sentences import MAX_WORDS_IN_BATCH
from ._subword_vectors import FastTextKeyedVectors, hasher, subwords_option
from ._tree import set_paths, syn1_of
from ._weights import HIERARCHICAL, locked_rows, overwrite
from .keyedvectors import KeyedVectors
from .word2vec import Word2Vec

__all__ = [
    "FastText",
    "FastTextKeyedVectors",
    "KeyedVectors",
    "ft_ngram_hashes",
    "load_facebook_model",
    "load_facebook_vectors",
    "save_facebook_model",
]

__getattr__ = lacking(
    __name__,
    {
        **dict.fromkeys(["FastTextTrainables", "FastTextVocab"], USE_GENSIM),
        **dict.fromkeys(
            ["compute_ngrams", "compute_ngrams_bytes", "ft_hash_bytes"], "use ft_ngram_hashes"
        ),
    },
)

logger = logging.getLogger("gensim.models.fasttext")


class FastText(Word2Vec):
    """`Word2Vec` whose words are made of character n-grams. The arguments are gensim's.

    >>> model = FastText([["tea", "and", "cake"]], min_count=1, sample=0, bucket=100)
    >>> model.wv["teacake"].shape
    (100,)
    """

    wv: FastTextKeyedVectors
    callbacks: Iterable[Any] = ()

    _VECTORS = FastTextKeyedVectors

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        sg: int = 0,
        hs: int = 0,
        vector_size: int = 100,
        alpha: float = 0.025,
        window: int = 5,
        min_count: int = 5,
        max_vocab_size: int | None = None,
        word_ngrams: int = 1,
        sample: float = 1e-3,
        seed: int = 1,
        workers: int = 3,
        min_alpha: float = 0.0001,
        negative: int = 5,
        ns_exponent: float = 0.75,
        cbow_mean: int = 1,
        hashfxn: Callable[[str], int] = hash,
        epochs: int = 5,
        null_word: int = 0,
        min_n: int = 3,
        max_n: int = 6,
        sorted_vocab: int = 1,
        bucket: int = 2_000_000,
        trim_rule: TrimRule = None,
        batch_words: int = MAX_WORDS_IN_BATCH,
        callbacks: Iterable[Any] = (),
        max_final_vocab: int | None = None,
        shrink_windows: bool = True,
    ) -> None:
        if word_ngrams != 1:
            raise unsupported(f"word_ngrams={word_ngrams}", "for no character n-grams, set max_n=0")
        self.word_ngrams, self.callbacks = 1, callbacks
        bucket = int(bucket) if subwords_option(min_n, max_n, bucket) else 0
        self.wv = FastTextKeyedVectors(int(vector_size), min_n, max_n, bucket)
        self.wv.vectors_vocab_lockf = np.ones(1, np.float32)
        self.wv.vectors_ngrams_lockf = np.ones(1, np.float32)
        super().__init__(
            sentences,
            corpus_file,
            vector_size=vector_size,
            alpha=alpha,
            window=window,
            min_count=min_count,
            max_vocab_size=max_vocab_size,
            sample=sample,
            seed=seed,
            workers=workers,
            min_alpha=min_alpha,
            sg=sg,
            hs=hs,
            negative=negative,
            ns_exponent=ns_exponent,
            cbow_mean=cbow_mean,
            hashfxn=hashfxn,
            epochs=epochs,
            null_word=null_word,
            trim_rule=trim_rule,
            sorted_vocab=sorted_vocab,
            batch_words=batch_words,
            callbacks=callbacks,
            max_final_vocab=max_final_vocab,
            shrink_windows=shrink_windows,
        )

    @classmethod
    def load_fasttext_format(cls, model_file: Any, encoding: str = "utf8") -> "FastText":
        """The name may lack its ".bin"."""
        deprecate("load_fasttext_format", "load_facebook_model")
        path = model_file if Path(model_file).is_file() else f"{model_file}.bin"
        return load_facebook_model(path, encoding)

    def to_native(self) -> Any:
        return self._native_with_all_buckets(self._losses()[-1])

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        report = super().estimate_memory(vocab_size, report)
        del report["total"]
        report["syn0_vocab"] = report.pop("vectors")
        if self.wv.bucket:
            report["syn0_ngrams"] = 4 * self.wv.bucket * self.vector_size
            report["buckets_word"] = 64 + sum(100 + rows.nbytes for rows in self.wv.buckets_word)
        report["total"] = sum(report.values())
        return report

    def _native_with_all_buckets(self, loss: str) -> Any:
        """Training needs only the buckets of the known words, but a copy or a file needs all."""
        self._require_vocabulary()
        weights = super()._weights(loss) | {"inputs": self.wv.vectors_vocab}
        if self.wv.bucket:
            weights["ngrams"] = self.wv.vectors_ngrams
        native = NativeWord2Vec(**self._options(loss)).set_params(progress=None)
        return native.set_weights(self._vocabulary(), weights)

    def _options(self, loss: str) -> dict[str, Any]:
        wv = self.wv
        return super()._options(loss) | {"subwords": subwords_option(wv.min_n, wv.max_n, wv.bucket)}

    def _weights(self, loss: str) -> dict[str, Array]:
        weights = super()._weights(loss) | {"inputs": self.wv.vectors_vocab}
        if not self.wv.bucket:
            return weights
        used, _ = NativeWord2Vec(**self._options(loss)).ngram_buckets(self.wv.index_to_key)
        buckets = np.flatnonzero(np.bincount(used if len(used) else [0]))  # the engine needs one
        return weights | {"ngrams": self.wv.vectors_ngrams[buckets], "buckets": buckets}

    def _freeze(self) -> str | list[Any] | None:
        wv = self.wv
        words = locked_rows("vectors_vocab_lockf", wv, len(wv))
        locked = np.concatenate([words, locked_rows("vectors_ngrams_lockf", wv, wv.bucket)])
        if locked.any() and not locked.all():
            raise unsupported("locking only some of FastText's rows", "lock all, or lower alpha")
        return "inputs" if locked.any() else None

    def _adopt(self, weights: dict[str, Array], loss: str) -> None:
        wv = self.wv
        overwrite(wv, "vectors_vocab", weights["inputs"])
        if wv.bucket:
            wv.vectors_ngrams = np.require(wv.vectors_ngrams, requirements="W")
            wv.vectors_ngrams[weights["buckets"]] = weights["ngrams"]
        self._adopt_outputs(weights, loss)

    def _after_training(self) -> None:
        self.wv.adjust_vectors()

    def _forget_words(self) -> None:
        super()._forget_words()
        self.wv.vectors_vocab, self.wv.vectors_ngrams = self.wv.vectors, None


def load_facebook_model(path: Any, encoding: str = "utf-8") -> FastText:
    """Opens fastText's .bin, which may be compressed, with the outputs, so it can be trained on."""
    try:
        with readable(path) as name:
            native = NativeWord2Vec.read(name, encoding=encoding)
    except ClassifierFileError:
        raise unsupported(
            f"{path}: a supervised model as FastText", "open it with fastembed.TextClassifier.read"
        ) from None
    is_hierarchical = native.loss == HIERARCHICAL
    min_n, max_n, bucket = native.subwords or (0, 0, 0)
    model = FastText(
        sg=native.architecture == "skipgram",
        hs=is_hierarchical,
        vector_size=native.vector_size,
        window=native.window or 0,
        min_count=native.min_count,
        sample=float(native.sample) % 1,  # the file says 1 for no subsampling
        negative=0 if is_hierarchical and native.negative == 1 else native.negative,  # and 1 for 0
        epochs=native.epochs,
        min_n=min_n,
        max_n=max_n,
        bucket=bucket,
    )
    _take_over(model, native)
    model.add_lifecycle_event("load_fasttext_format", msg=f"read {path}")
    return model


def _take_over(model: FastText, native: NativeWord2Vec) -> None:
    wv, weights = model.wv, native.get_weights()
    for array in weights.values():  # nothing else holds them, and copies might not fit in memory
        array.setflags(write=True)
    take_vocabulary(wv, native.vocabulary_)
    wv.vectors_vocab = weights["inputs"]
    if "ngrams" in weights and "buckets" not in weights:
        wv.vectors_ngrams = weights["ngrams"]
    else:  # negative zeros, by which the format marks a bucket that was never trained
        wv.vectors_ngrams = np.full((wv.bucket, wv.vector_size), -0.0, np.float32)
        wv.vectors_ngrams[weights.get("buckets", [])] = weights.get("ngrams", 0)
    wv.adjust_vectors()
    if model.hs:
        set_paths(wv, weights["tree"])
        model.syn1 = syn1_of(weights["outputs"])
    if model.negative:
        model.syn1neg = np.zeros_like(wv.vectors_vocab) if model.hs else weights["outputs"]
        model.make_cum_table()
    model.corpus_total_words, model.train_count = int(wv.expandos["count"].sum()), 1
    model.raw_vocab = defaultdict(int)


def load_facebook_vectors(path: Any, encoding: str = "utf-8") -> FastTextKeyedVectors:
    """The vectors of fastText's .bin, with their n-grams."""
    return load_facebook_model(path, encoding).wv


def save_facebook_model(
    model: FastText,
    path: Any,
    encoding: str = "utf-8",
    lr_update_rate: int = 100,
    word_ngrams: int = 1,
) -> None:
    """Writes fastText's .bin, to a path or an open file. With `hs` its outputs are `syn1`."""
    if (codecs.lookup(encoding).name, lr_update_rate, word_ngrams) != ("utf-8", 100, 1):
        raise unsupported(
            "another encoding, lr_update_rate or word_ngrams for fastText's file", "leave them out"
        )
    native = model._native_with_all_buckets(model._losses()[0])  # noqa: SLF001
    if isinstance(path, str | os.PathLike):
        native.export(path, "fasttext")
        return
    with tempfile.TemporaryDirectory() as folder:
        native.export(draft := Path(folder, "model.bin"), "fasttext")
        with draft.open("rb") as file:
            shutil.copyfileobj(file, path)


def ft_ngram_hashes(word: str, minn: int, maxn: int, num_buckets: int) -> list[int]:
    """The rows of `vectors_ngrams` that the word's n-grams have."""
    buckets, _ = hasher(subwords_option(minn, maxn, num_buckets)).ngram_buckets(word)
    return list(buckets.tolist())
