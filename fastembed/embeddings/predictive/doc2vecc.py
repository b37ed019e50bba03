"""Document vectors through corruption (Chen 2017)."""

from dataclasses import dataclass, replace

import numpy as np

from ...basics.options import option, real, with_default
from ...corpus.corpus import corpus_of, encoded_of, origin_of
from ...corpus.selection import select_words
from ...storage import Contents
from ...training.documents import Documents, LocalDocuments
from ...vectors import Vectors
from ..options import POOLING
from ..pooling import Frequencies
from ..pooling_model import PoolingModel
from ..word_choice import choose_words, require_pairs
from .fitted import FittedWords
from .model import PredictiveModel
from .plan import PredictivePlan
from .settings import Shape


@dataclass(kw_only=True, eq=False, repr=False)
class Doc2VecC(PoolingModel[FittedWords], PredictiveModel[FittedWords]):
    """Learns word vectors whose mean describes a document.

    This is the Doc2VecC of Chen (2017): CBOW with a random sample of the whole document added to
    each context. The model does not grow with the number of documents, and `transform` only
    averages. See docs/how-to/documents.md for tasks, and docs/methods/documents.md for the method.

    >>> model = Doc2VecC(vector_size=8, min_count=1, sample=0).fit(["tea and cake", "more tea"])
    >>> model.transform(["cake", "tea time"]).shape
    (2, 8)
    """

    pooling: str = option("mean", *POOLING, trains=False)
    document_sample: float = option(
        0.1,
        real(0, 1, above=True),
        "Each word's chance of being in the sample of its document that is added to a context.",
    )
    window: int = with_default(PredictiveModel, "window", 10)
    epochs: int = with_default(PredictiveModel, "epochs", 20)
    shuffle: bool = with_default(PredictiveModel, "shuffle", True)

    _KIND = "doc2vecc"

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, as `Vectors`, with the most frequent word first."""
        return self._fitted().learned.network.vectors

    def _shape(self) -> Shape:
        return Shape("mean", int(self.vector_size))

    def _default_rate(self) -> float:
        return 0.05

    def _prepare(self, documents: Documents) -> PredictivePlan[FittedWords]:
        vocabulary, rows = choose_words(self, documents)
        require_pairs(documents, rows)
        corpus = documents.corpus
        # The kernel samples by position, so every token must have a row.
        kept = corpus_of(select_words(encoded_of(corpus), rows, vocabulary), origin_of(corpus))
        settings = replace(self._settings(), document_sample=float(self.document_sample))
        frequencies = Frequencies.of(documents, rows, len(vocabulary))
        return PredictivePlan(
            documents=LocalDocuments(kept, documents.rules),
            epochs=settings.epochs,
            n_tokens=corpus.n_tokens,
            rows=np.arange(len(vocabulary)),
            weights=self._start_weights(vocabulary, settings),
            settings=settings,
            from_network=lambda network: FittedWords(network, frequencies, settings.learning_rate),
        )

    def _restore(self, contents: Contents) -> FittedWords:
        return FittedWords.from_contents(contents, self._shape())
