"""Latent Dirichlet allocation (Blei et al. 2003) by collapsed Gibbs sampling."""

from dataclasses import dataclass

import numpy as np

from ...basics.errors import InputError, warn
from ...basics.options import option, real, with_default
from ...corpus import Source, Vocabulary
from ...models.fitted import FittedState
from ...storage import Contents
from ...training.documents import Documents, LocalDocuments
from ..topic_model import with_documents
from .model import GibbsModel
from .plan import FittedGibbs, GibbsPlan
from .seeds import SEED_WORDS, Seeds, SeedWords, check_seed_topics


@dataclass(kw_only=True, eq=False, repr=False)
class LDA(GibbsModel):
    """Finds topics by exact Gibbs sampling, the same on every run (docs/how-to/lda.md).

    Attributes:
        vocabulary_: the words that were kept, with their counts.
        history_: a record for each sweep, with `log_likelihood`, `tokens` and `seconds`.
        sampler_, partitions_: what the latest fit used.

    >>> lda = LDA(n_topics=2, seed_words=[["tea"]]).fit(["tea cake tea", "bolt nut bolt"] * 10)
    >>> [word for word, _ in lda.top_words(0, topn=2)], int(lda.transform(["nut"]).argmax())
    (['tea', 'cake'], 1)
    """

    seed_words: SeedWords = option(None, SEED_WORDS, "words to start topics from: 'tea cake; bolt'")
    seed_weight: float = option(
        1.0, real(0, 1e6, above=True), "a seed word's lasting count, as a multiple of its own"
    )
    average_last: int = with_default(GibbsModel, "average_last", 1)

    _KIND = "lda"

    def partial_fit(self, X: Source | None = None, y: object = None) -> "LDA":
        """Runs `iterations` more sweeps over the training documents, after adding those of `X`."""
        self._partial_fit(X)
        return self

    def _check_options(self) -> None:
        super()._check_options()
        check_seed_topics(self.seed_words, self.n_topics)
        if self.average_last > self.iterations:
            raise InputError(f"average_last must be at most iterations={self.iterations}")

    def _prepare(self, documents: Documents) -> GibbsPlan:
        return self._first_plan(documents, self._first_priors())

    def _prepare_more(self, X: Source | None, earlier: FittedState[FittedGibbs]) -> GibbsPlan:
        learned, priors = with_documents(earlier.learned), self._next_priors(earlier)
        corpus = known = learned.corpus
        words = self._next_word_filter(earlier, learned.common_words, len(known))
        common = words.common_words
        if X is not None:
            added = LocalDocuments(self._read_any_words(X, earlier), earlier.rules)
            corpus = words.extend(known, added)
            common = words.too_common_after(known.vocabulary, added)
            if np.array_equal(corpus.tokens[known.n_tokens :], known.tokens):
                warn(
                    "the training documents are now in the model twice; to train on without adding "
                    "any, call partial_fit()"
                )
        documents, first_sweep = LocalDocuments(corpus, earlier.rules), len(earlier.history)
        return self._plan(
            documents, learned.assignments, priors, first_sweep, learned.n_columns, common
        )

    def _seeds(self, vocabulary: Vocabulary) -> Seeds:
        return Seeds.of(self.seed_words, self.seed_weight, vocabulary)

    def _restore(self, contents: Contents) -> FittedGibbs:
        return FittedGibbs.from_contents(contents)
