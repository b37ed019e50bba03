"""Document vectors through corruption (Chen 2017)."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.options import option, real, with_default
from ...corpus import Corpus
from ...corpus.corpus import corpus_of, encoded_of, origin_of
from ...corpus.selection import select_words
from ...corpus.tokenizers import TextRules
from ...storage import Contents
from ..embedding_model import WordModel
from ..pooling import Frequencies
from .model import Predictor
from .settings import Shape


@dataclass(kw_only=True, eq=False, repr=False)
class Doc2VecC(Predictor, WordModel):
    """Learns word vectors whose mean describes a document (docs/documents.md).

    It is CBOW with a random sample of the whole document added to each context. The model does not
    grow with the number of documents.

    >>> model = Doc2VecC(vector_size=8, min_count=1, sample=0).fit(["tea and cake", "more tea"])
    >>> model.transform(["cake", "tea time"]).shape
    (2, 8)
    """

    document_sample: float = option(
        0.1, real(0, 1, above=True), "the share of a document's words that joins each context"
    )
    window: int = with_default(Predictor, "window", 10)
    epochs: int = with_default(Predictor, "epochs", 20)
    shuffle: bool = with_default(Predictor, "shuffle", True)

    _KIND = "doc2vecc"

    def _shape(self) -> Shape:
        return Shape("mean", int(self.vector_size))

    def _default_rate(self) -> float:
        return 0.05

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        vocabulary, rows = self._choose_words(corpus, rules)
        # The kernel samples by position, so every token must have a row.
        kept = corpus_of(select_words(encoded_of(corpus), rows, vocabulary), origin_of(corpus))
        settings = replace(self._settings(), document_sample=float(self.document_sample))
        weights = self._start_weights(vocabulary, settings)
        history = self._train(kept, np.arange(len(vocabulary)), weights, settings)
        frequencies = Frequencies.of(corpus, rows, len(vocabulary))
        self._adopt_network(weights.network(release=True), settings.learning_rate)
        self._adopt_vectors(self._network.vectors, frequencies)
        self.history_ = [replace(epoch, tokens=corpus.n_tokens) for epoch in history]

    def _store(self, contents: Contents) -> None:
        super()._store(contents)
        self._store_pooling(contents)

    def _restore(self, contents: Contents) -> None:
        super()._restore(contents)
        self._restore_vectors(contents, self._network.vectors)
