"""Global vectors (Pennington et al. 2014)."""

from dataclasses import dataclass

from ...basics.options import integer, option, real, with_default
from ...corpus import Corpus
from ...corpus.corpus import encoded_of
from ...corpus.selection import select_words
from ...corpus.tokenizers import TextRules
from ...runtime.machine import require_memory
from ...runtime.progress import progress_bar
from ...runtime.training import train
from ...storage import Contents
from ...vectors.vectors import restore_vectors, store_vectors, vectors_of
from ..embedding_model import MAX_WINDOW, WordModel
from ..pooling import Frequencies
from .cooccurrence import PairCounter
from .job import GloveJob, Settings, row_floats

_DEFAULT_RATE = 0.05


@dataclass(kw_only=True, eq=False, repr=False)
class GloVe(WordModel):
    """Learns word vectors whose products fit the log counts of words together (docs/glove.md).

    >>> GloVe(vector_size=8, min_count=1).fit(["tea and cake", "more tea"]).vectors_
    <Vectors of 4 keys, 8 dimensions>
    """

    window: int = option(10, integer(1, MAX_WINDOW), "the furthest word that counts, either side")
    x_max: float = option(10.0, real(0, above=True), "the count from which a pair has full weight")
    exponent: float = option(0.75, real(0, 10), "of a rarer pair's weight")
    memory_mb: float = option(
        1024.0, real(0, above=True), "megabytes for counting; more pairs than fit go to disk"
    )
    epochs: int = with_default(WordModel, "epochs", 15)

    _KIND = "glove"

    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        vocabulary, rows = self._choose_words(corpus, rules)
        settings = Settings(
            vector_size=int(self.vector_size),
            learning_rate=float(self.learning_rate or _DEFAULT_RATE),
            x_max=float(self.x_max),
            exponent=float(self.exponent),
            seed=int(self.seed),
        )
        require_memory(
            4 * len(vocabulary) * (row_floats(settings.vector_size) + settings.vector_size),
            f"{len(vocabulary):,} words with vector_size={self.vector_size}",
            "raise min_count or lower vector_size",
        )
        threads, kept = self._n_threads(), select_words(encoded_of(corpus), rows, vocabulary)
        counter = PairCounter(kept, int(self.window), int(self.memory_mb * 2**20), threads)
        with progress_bar(self.progress, "counting", len(kept.tokens)) as bar:
            job = GloveJob(counter.count(bar.advance), len(vocabulary), corpus.n_tokens, settings)
        del kept, counter
        history = train(
            job, range(self.epochs), threads=threads, progress=self.progress, label=self._KIND
        )
        frequencies = Frequencies.of(corpus, rows, len(vocabulary))
        self._adopt_vectors(vectors_of(vocabulary, job.vectors()), frequencies)
        self.learning_rate_, self.history_ = settings.learning_rate, history

    def _store(self, contents: Contents) -> None:
        store_vectors(self.vectors_, contents)
        self._store_pooling(contents)
        contents.values["learning_rate"] = self.learning_rate_

    def _restore(self, contents: Contents) -> None:
        self._restore_vectors(contents, restore_vectors(contents))
        self.learning_rate_ = float(contents.values["learning_rate"])
