"""What a back end needs in order to train GloVe, and what the model keeps of that."""

from dataclasses import dataclass

from ...basics.arrays import Floats, Longs
from ...corpus import Vocabulary
from ...corpus.corpus import encoded_of
from ...corpus.selection import select_words
from ...runtime.progress import progress_bar
from ...storage import Contents
from ...training.plan import Plan, Threads
from ...vectors.vectors import restore_vectors, store_vectors, vectors_of
from ..pooling import Frequencies, Pooler
from .cooccurrence import PairCounter
from .job import GloveJob, Settings


@dataclass(frozen=True, eq=False)
class FittedGlove:
    pooler: Pooler
    learning_rate: float

    @property
    def vocabulary(self) -> Vocabulary:
        return self.pooler.vectors.vocabulary

    @property
    def n_features(self) -> int:
        return self.pooler.vectors.vector_size

    def store(self, contents: Contents) -> None:
        store_vectors(self.pooler.vectors, contents)
        self.pooler.frequencies.store(contents)
        contents.values["learning_rate"] = self.learning_rate

    @classmethod
    def from_contents(cls, contents: Contents) -> "FittedGlove":
        vectors = restore_vectors(contents)
        pooler = Pooler(vectors, Frequencies.from_contents(contents, len(vectors)))
        return cls(pooler, float(contents.values["learning_rate"]))


@dataclass(frozen=True, kw_only=True, eq=False)
class GlovePlan(Plan[FittedGlove]):
    """A run's result is the words' vectors."""

    vocabulary: Vocabulary
    rows: Longs
    """The row of each of the documents' words, or -1."""
    frequencies: Frequencies
    settings: Settings
    window: int
    budget: int
    """Bytes for counting."""

    def on_threads(self, threads: Threads, saved: Contents | None) -> GloveJob:
        corpus = self.documents.corpus
        kept = select_words(encoded_of(corpus), self.rows, self.vocabulary)
        counter = PairCounter(kept, self.window, self.budget, threads.count)
        with progress_bar(threads.progress, "counting", len(kept.tokens)) as bar:
            bins = counter.count(bar.advance)
        return GloveJob(bins, len(self.vocabulary), corpus.n_tokens, self.settings, threads.count)

    def learned(self, result: Floats) -> FittedGlove:
        pooler = Pooler(vectors_of(self.vocabulary, result), self.frequencies)
        return FittedGlove(pooler, self.settings.learning_rate)
