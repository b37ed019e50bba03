"""What the models of word and document vectors share."""

from collections.abc import Collection, Container
from dataclasses import dataclass

from ..basics.arrays import Floats, Longs
from ..basics.options import WORDS, integer, one_of, option, real
from ..corpus import Corpus, Key, Source, Vocabulary
from ..corpus.corpus import require_word_order
from ..corpus.tokenizers import TextRules
from ..models.model import Model
from ..storage import Contents
from ..vectors import Vectors
from .pooling import METHODS, Frequencies, Pooler
from .word_choice import WordChoice, require_pairs

MAX_WINDOW = 10_000


@dataclass(kw_only=True, eq=False, repr=False)
class EmbeddingModel(Model[Floats]):
    vector_size: int = option(100, integer(1, 65_536), "the length of a vector")
    min_count: int = option(5, integer(0), "leave out rarer words")
    max_vocab_size: int | None = option(
        None, integer(1).or_none(), "keep at most this many words, the most frequent"
    )
    keep_words: Collection[Key] | None = option(
        None, WORDS.or_none(), "words to keep however rare they are: tea,cake"
    )
    epochs: int = option(5, integer(1, 1_000_000), "passes over the corpus")
    learning_rate: float | None = option(
        None, real(0, above=True).or_none(), "the starting rate; by default, one for each method"
    )

    def _choose_words(
        self,
        corpus: Corpus,
        rules: TextRules,
        known: Vocabulary | None = None,
        given: Container[Key] = (),
    ) -> tuple[Vocabulary, Longs]:
        """The vocabulary, and the row there of each of the corpus's words, or -1."""
        require_word_order(corpus, self)
        choice = self._word_choice(rules.stop_words - corpus.stop_words)
        vocabulary, rows = choice.choose(corpus.vocabulary, known, given)
        self._require_examples(corpus, rows)
        return vocabulary, rows

    def _word_choice(self, stop_words: frozenset[Key]) -> WordChoice:
        keep_words = () if self.keep_words is None else list(self.keep_words)
        return WordChoice(self.min_count, self.max_vocab_size, keep_words, stop_words)

    def _require_examples(self, corpus: Corpus, rows: Longs) -> None:
        require_pairs(corpus, rows)

    def _n_features(self) -> int:
        return int(self._fitted_options["vector_size"])


@dataclass(kw_only=True, eq=False, repr=False)
class WordModel(EmbeddingModel):
    """A model whose documents are the mean of their words."""

    pooling: str = option("mean", one_of(*METHODS), "how transform weighs words: mean, idf or sif")

    @property
    def vectors_(self) -> Vectors:
        """The word vectors, the most frequent word first."""
        self._require_fitted()
        return self._pooler.vectors

    def transform(self, X: Source) -> Floats:
        """The weighted mean of each document's word vectors, or zeros if it has none."""
        one_of(*METHODS).check("pooling", self.pooling)
        corpus = self._read_new(X)
        return self._pooler.pool(corpus, self.pooling, self._text_rules.stop_words)

    def _adopt_vectors(self, vectors: Vectors, frequencies: Frequencies) -> None:
        self._pooler, self.vocabulary_ = Pooler(vectors, frequencies), vectors.vocabulary

    def _store_pooling(self, contents: Contents) -> None:
        """Pooling has no part in training, so the file gets the current choice."""
        one_of(*METHODS).check("pooling", self.pooling)
        contents.values["options"] = contents.values["options"] | {"pooling": self.pooling}
        self._pooler.frequencies.store(contents)

    def _restore_vectors(self, contents: Contents, vectors: Vectors) -> None:
        self._adopt_vectors(vectors, Frequencies.from_contents(contents, len(vectors)))
