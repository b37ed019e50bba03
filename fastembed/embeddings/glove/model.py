"""Global vectors (Pennington et al. 2014)."""

from collections.abc import Collection
from dataclasses import dataclass

from ...basics.options import integer, option, real
from ...corpus import Key
from ...corpus.symptoms import FOR_WORD_VECTORS
from ...runtime.machine import require_memory
from ...storage import Contents
from ...training.documents import Documents
from ...vectors import Vectors
from ..options import (
    EPOCHS,
    KEEP_WORDS,
    MAX_VOCAB_SIZE,
    MAX_WINDOW,
    MIN_COUNT,
    POOLING,
    RATE,
    VECTOR_SIZE,
)
from ..pooling import Frequencies
from ..pooling_model import PoolingModel
from ..word_choice import choose_words, require_pairs
from .job import Settings, row_floats
from .plan import FittedGlove, GlovePlan

_DEFAULT_RATE = 0.05


@dataclass(kw_only=True, eq=False, repr=False)
class GloVe(PoolingModel[FittedGlove]):
    """Learns word vectors from how often words occur near each other.

    This is the GloVe of Pennington et al. (2014), in which the product of two words' vectors fits
    the logarithm of their count. See docs/how-to/glove.md for tasks, and docs/methods/glove.md for
    the method.

    >>> GloVe(vector_size=8, min_count=1).fit(["tea and cake", "more tea"]).vectors_
    <Vectors of 4 keys, 8 dimensions>
    """

    vector_size: int = option(100, *VECTOR_SIZE)
    min_count: int = option(5, *MIN_COUNT)
    max_vocab_size: int | None = option(None, *MAX_VOCAB_SIZE)
    keep_words: Collection[Key] | None = option(None, *KEEP_WORDS)
    epochs: int = option(15, EPOCHS, "The number of passes over the counted pairs of words.")
    learning_rate: float | None = option(
        None, RATE, "The learning rate of AdaGrad. By default, it is 0.05."
    )
    pooling: str = option("mean", *POOLING, trains=False)
    window: int = option(
        10,
        integer(1, MAX_WINDOW),
        "How many words on each side of a word are counted as occurring with it.",
    )
    x_max: float = option(
        10.0,
        real(0, above=True),
        "The count from which a pair of words has full weight in the loss. The paper uses 100, "
        "for billions of tokens.",
    )
    exponent: float = option(
        0.75,
        real(0, 10),
        "A pair whose count is below `x_max` has the weight (count / `x_max`) to this power.",
    )
    memory_mb: float = option(
        1024.0,
        real(0, above=True),
        "The megabytes of memory for counting and keeping pairs. Pairs that do not fit go to "
        "temporary files.",
    )

    _KIND = "glove"
    _SYMPTOMS = FOR_WORD_VECTORS

    @property
    def learning_rate_(self) -> float:
        """The learning rate that training used."""
        return self._fitted().learned.learning_rate

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, as `Vectors`, with the most frequent word first."""
        return self._fitted().learned.pooler.vectors

    def _prepare(self, documents: Documents) -> GlovePlan:
        vocabulary, rows = choose_words(self, documents)
        require_pairs(documents, rows)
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
        return GlovePlan(
            documents=documents,
            epochs=range(self.epochs),
            vocabulary=vocabulary,
            rows=rows,
            frequencies=Frequencies.of(documents, rows, len(vocabulary)),
            settings=settings,
            window=int(self.window),
            budget=int(self.memory_mb * 2**20),
        )

    def _restore(self, contents: Contents) -> FittedGlove:
        return FittedGlove.from_contents(contents)
