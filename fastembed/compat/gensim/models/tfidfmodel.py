"""Weighs bags of words by tf-idf, in any variant of the SMART system."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from .... import Corpus
from ....basics.arrays import Array
from ....basics.errors import InputError, NotFittedError, warn
from .._bags import Bow, as_corpus
from .._saving import Function, Record, from_gensim
from .._unsupported import unsupported
from ..interfaces import TransformationABC
from ..matutils import unitvec
from ..utils import identity

__all__ = [
    "TfidfModel",
    "df2idf",
    "precompute_idfs",
    "resolve_weights",
    "smartirs_wglobal",
    "smartirs_wlocal",
]

_LOCAL: dict[str, Callable[[Array], Any]] = {
    "n": lambda tf: tf,
    "l": lambda tf: 1 + np.log2(tf),
    "d": lambda tf: 1 + np.log2(1 + np.log2(tf)),
    "a": lambda tf: 0.5 + 0.5 * tf / tf.max(),
    "b": lambda tf: (tf != 0).astype(int),
    "L": lambda tf: (1 + np.log2(tf)) / (1 + np.log2(tf.mean())),
}
_SAVED_BY_NAME: dict[str, Any] = {"sqrt": np.sqrt, "log1p": np.log1p, "sign": np.sign}
_GLOBAL: dict[str, Callable[[int, int], float]] = {
    "n": lambda df, total: 1.0,
    "f": lambda df, total: math.log2(total / df),
    "t": lambda df, total: math.log2((total + 1) / df),
    "p": lambda df, total: math.log2(max(1, (total - df) / df)),
}


def df2idf(docfreq: Any, totaldocs: int, log_base: float = 2.0, add: float = 0.0) -> Any:
    return add + np.log(float(totaldocs) / docfreq) / np.log(log_base)


def precompute_idfs(
    wglobal: Callable[[int, int], float], dfs: Mapping[int, int], total_docs: int
) -> dict[int, float]:
    """A word that is in no document gets none."""
    return {word: wglobal(df, total_docs) for word, df in dfs.items() if df}


def resolve_weights(smartirs: str) -> str:
    """SMART's three letters, for counts, rarity and length, in their usual spelling."""
    choices = "btnaldL", "xnftp", "xncub"
    fits = isinstance(smartirs, str) and len(smartirs) == 3
    if not (fits and all(map(str.__contains__, choices, smartirs))):
        raise InputError(f"smartirs must be a letter from each of {choices}, not {smartirs!r}")
    return smartirs[0].replace("t", "n") + smartirs[1:].replace("x", "n")


def smartirs_wlocal(tf: Array, local_scheme: str) -> Any:
    return _LOCAL[local_scheme](tf)


def smartirs_wglobal(docfreq: int, totaldocs: int, global_scheme: str) -> float:
    return _GLOBAL[global_scheme](docfreq, totaldocs)


class TfidfModel(TransformationABC):
    """Turns bags of word counts into bags of tf-idf weights.

    A word's weight is `wlocal(counts)` times `wglobal(its documents, all documents)`. `smartirs`
    replaces those two and `normalize`. With a `pivot`, a bag is divided by
    (1 - slope) * pivot + slope * its length.
    """

    def __init__(
        self,
        corpus: Iterable[Bow] | None = None,
        id2word: Any = None,
        dictionary: Any = None,
        wlocal: Callable[[Array], Any] = identity,
        wglobal: Callable[[int, int], float] = df2idf,
        normalize: Any = True,
        smartirs: str | None = None,
        pivot: float | None = None,
        slope: float = 0.25,
    ) -> None:
        self.id2word = dictionary if id2word is None else id2word
        self.wlocal, self.wglobal, self.normalize = wlocal, wglobal, normalize
        self.smartirs = None if smartirs is None else resolve_weights(smartirs)
        self.pivot, self.slope, self.eps = pivot, slope, 1e-12
        self.num_docs: Any = None
        self.num_nnz: Any = None
        self.idfs: Any = None
        if dictionary is not None:
            self.num_docs, self.num_nnz = dictionary.num_docs, dictionary.num_nnz
            self.cfs, self.dfs = dict(dictionary.cfs), dict(dictionary.dfs)
            self.term_lens = {number: len(word) for number, word in dictionary.items()}
            self._weigh_words()
        elif self._length_letter == "b":
            raise InputError("smartirs '..b' counts the letters of words, so it needs dictionary=")
        elif corpus is not None:
            self.initialize(corpus)

    def __str__(self) -> str:
        return f"{type(self).__name__}<num_docs={self.num_docs}, num_nnz={self.num_nnz}>"

    def __getitem__(self, bow: Any, eps: float = 1e-12) -> Any:
        """Words of no weight, such as those in every document, are left out."""
        is_corpus, bow = as_corpus(bow)
        if is_corpus:
            return self._apply(bow)
        if self.idfs is None:
            raise NotFittedError("this TfidfModel has no weights yet; call initialize first")
        if not (bow := list(bow)):
            return []
        words, counts = zip(*bow, strict=True)
        local: Any = _LOCAL[self.smartirs[0]] if self.smartirs else self.wlocal
        counts = counts if local is identity else local(np.array(counts))
        weighed = [
            (word, count * idf)
            for word, count, idf in zip(words, counts, map(self.idfs.get, words), strict=True)
            if idf and abs(idf) > eps
        ]
        return [pair for pair in self._normalized(weighed, bow) if abs(pair[1]) > eps]

    def initialize(self, corpus: Iterable[Bow]) -> None:
        """Counts the documents that each word is in."""
        dfs, n_documents = Counter[int](), 0
        for bag in corpus:
            dfs.update([word for word, _ in bag])
            n_documents += 1
        self.num_docs, self.num_nnz, self.dfs = n_documents, dfs.total(), dict(dfs)
        self._weigh_words()

    def to_native(self, corpus: Iterable[Bow] | None = None) -> Corpus:
        """The weighed bags, for the native topic models. No native model does only tf-idf."""
        if corpus is None:
            raise unsupported(
                "a native TfidfModel", "pass the bags to weigh, or use fastembed.LSI, which weighs"
            )
        return Corpus.from_weights(map(self.__getitem__, corpus), self.id2word)

    @property
    def _length_letter(self) -> str | None:
        return self.smartirs[2] if self.smartirs else None

    def _weigh_words(self) -> None:
        wglobal = _GLOBAL[self.smartirs[1]] if self.smartirs else self.wglobal
        self.idfs = precompute_idfs(wglobal, self.dfs, self.num_docs)
        if self._length_letter not in ("u", "b") or not self.num_docs:
            return
        if self.pivot is not None:
            warn(
                f"smartirs={self.smartirs!r} takes the mean length for its pivot, not {self.pivot}"
            )
        total = self.num_nnz if self._length_letter == "u" else self._letters(self.cfs.items())
        self.pivot = total / self.num_docs

    def _letters(self, bag: Iterable[tuple[int, float]]) -> float:
        return sum(count * (self.term_lens.get(word, -1) + 1) for word, count in bag)

    def _normalized(self, weighed: Bow, bag: Bow) -> Any:
        letter, normalize = self._length_letter, self.normalize
        if letter is None and callable(normalize) and normalize is not unitvec:
            if self.pivot is None or normalize is identity:
                return normalize(weighed)
            length = normalize(weighed, return_norm=True)[1]
        elif self.pivot is None and (letter == "n" if letter else not normalize):
            return weighed
        elif letter == "u":
            length = len(weighed)
        elif letter == "b":
            length = self._letters(bag)
        else:
            length = math.hypot(*[weight for _, weight in weighed])
        if self.pivot is not None:
            length = (1 - self.slope) * self.pivot + self.slope * length
        return [(word, weight / length) for word, weight in weighed] if length else []

    def _to_saved(self) -> tuple[None, dict[str, Any]]:
        names = {function: name for name, function in _SAVED_BY_NAME.items()}
        return None, vars(self) | {"wlocal": names.get(self.wlocal, self.wlocal)}

    @classmethod
    def _from_saved(cls, native: Any, state: dict[str, Any]) -> "TfidfModel":
        """No file holds code, so a function of the program's own must be assigned again."""
        model = cls()
        vars(model).update(state)
        if isinstance(name := state["wlocal"], str):
            model.wlocal = _SAVED_BY_NAME[name]
        for name in ("wlocal", "wglobal", "normalize"):
            setattr(model, name, Function.among(getattr(model, name), identity, df2idf, unitvec))
        return model

    @classmethod
    def _from_gensim(cls, record: Record) -> "TfidfModel":
        state = {name: value for name, value in record.items() if name != "id2word"}
        if state.get("smartirs"):
            state |= {"smartirs": resolve_weights(state["smartirs"]), "wlocal": identity}
            state |= {"wglobal": df2idf}
        return cls._from_saved(None, state | {"id2word": from_gensim(record.get("id2word"))})
