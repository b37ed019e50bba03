"""Skip-gram and CBOW with negative sampling (Mikolov et al. 2013)."""

from dataclasses import dataclass

import numpy as np

from .._arrays import Floats
from .._errors import InputError
from .._model import Model
from .._options import integer, one_of, option, real
from .._training import train
from ..corpus import Corpus, Source
from ..corpus.selection import frequent_words
from ..corpus.tokenizers import TextRules
from ..storage import Contents
from ..vectors import Vectors
from .pooling import mean_vectors
from .word2vec_job import Settings, Word2VecJob

DEFAULT_RATES = {"skipgram": 0.05, "cbow": 0.05}


@dataclass(kw_only=True, eq=False, repr=False)
class Word2Vec(Model):
    """Learns word vectors by predicting words from their neighbours (docs/word2vec.md).

    Attributes:
        vectors_: the word vectors, the most frequent word first.
        vocabulary_: the words that have vectors, with their counts.
        learning_rate_: the rate that training started at.
        history_: a record for each epoch, with `loss`, `tokens` and `seconds`.

    >>> model = Word2Vec(vector_size=8, min_count=1, sample=0).fit(["tea and cake", "more tea"])
    >>> model.vectors_["tea"].shape, model.transform(["cake", "tea time"]).shape
    ((8,), (2, 8))
    """

    architecture: str = option("skipgram", one_of("skipgram", "cbow"), "skipgram or cbow")
    vector_size: int = option(100, integer(1, 65_536), "the length of a word's vector")
    window: int = option(5, integer(1, 10_000), "the furthest context word, on either side")
    negative: int = option(5, integer(1, 1_000), "noise words drawn against each true word")
    ns_exponent: float = option(0.75, real(), "noise words are drawn by count to this power")
    sample: float = option(
        1e-4, real(0, 1), "thin out words above this share of the corpus; 0 keeps all"
    )
    min_count: int = option(5, integer(0), "leave out rarer words")
    epochs: int = option(5, integer(1, 1_000_000), "passes over the corpus")
    learning_rate: float | None = option(
        None, real(0, above=True).or_none(), "the starting rate; by default, one per architecture"
    )

    _KIND = "word2vec"

    def transform(self, X: Source) -> Floats:
        """The mean of each document's word vectors. A document with no known word gives zeros."""
        return mean_vectors(self._read_new(X), self.vectors_)

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        if corpus._origin.form == "counts":
            raise InputError("Word2Vec learns from word order, which counts lack; give it the text")
        words = frequent_words(
            corpus.vocabulary, self.min_count, rules.stop_words - corpus.stop_words
        )
        threads = self._n_threads()
        settings = self._settings()
        job = Word2VecJob(corpus, words, settings, threads)
        history = train(
            job, range(self.epochs), threads=threads, progress=self.progress, label=self._KIND
        )
        inputs, outputs = job.release_weights()
        self.vectors_ = Vectors._of(corpus.vocabulary._take(words), inputs)
        self.vocabulary_ = self.vectors_.vocabulary
        self.learning_rate_ = settings.learning_rate
        self._outputs = outputs
        self.history_ = history

    def _settings(self) -> Settings:
        return Settings(
            architecture=str(self.architecture),
            vector_size=int(self.vector_size),
            window=int(self.window),
            negative=int(self.negative),
            ns_exponent=float(self.ns_exponent),
            sample=float(self.sample),
            epochs=int(self.epochs),
            learning_rate=float(self.learning_rate or DEFAULT_RATES[self.architecture]),
            seed=int(self.seed),
        )

    def _n_features(self) -> int:
        return self.vectors_.vector_size

    def _store(self, contents: Contents) -> None:
        self.vectors_._store(contents)
        contents.tensors["outputs"] = self._outputs
        contents.values["learning_rate"] = self.learning_rate_

    def _restore(self, contents: Contents) -> None:
        self.vectors_ = Vectors._from_contents(contents)
        self.vocabulary_ = self.vectors_.vocabulary
        self._outputs = contents.tensor("outputs", np.float32, *self.vectors_.matrix.shape)
        self.learning_rate_ = float(contents.values["learning_rate"])
