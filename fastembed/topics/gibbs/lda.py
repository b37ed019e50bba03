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
    """Latent Dirichlet allocation, fitted by collapsed Gibbs sampling.

    LDA finds topics, which are groups of words that tend to occur in the same documents, and gives
    each document a share of each topic. Start with this model if people will read the topics.

    `fit` takes a path, a list of texts or of token lists, a `Corpus`, or a SciPy sparse matrix of
    whole counts. For raw text, set `tokenizer="words"` and `stop_words`. Set `partitions` to get
    the same result on any number of threads.

    docs/how-to/lda.md shows how to train it, docs/how-to/topics.md how to read the result, and
    docs/methods/lda.md how it works.

    >>> texts = ["tea cake tea", "bolt nut bolt"] * 10
    >>> lda = LDA(n_topics=2).fit(texts)
    >>> shares = lda.transform(["nut and bolt"])
    >>> shares.shape
    (1, 2)
    >>> [word for word, probability in lda.top_words(int(shares.argmax()), topn=2)]
    ['bolt', 'nut']
    """

    seed_words: SeedWords = option(
        None,
        SEED_WORDS,
        "Words that steer the first topics towards subjects of your choice. In the shell, put "
        "semicolons between the topics, as in `'tea cake; bolt nut'`.",
    )
    seed_weight: float = option(
        1.0,
        real(0, 1e6, above=True),
        "How strongly `seed_words` steer their topics. A seed word's prior in its topic grows by "
        "this multiple of the word's count in the corpus, rounded up.",
    )
    average_last: int = with_default(GibbsModel, "average_last", 1)

    _KIND = "lda"

    def partial_fit(self, X: Source | None = None, y: object = None) -> "LDA":
        """Continues training for `iterations` more sweeps over all the model's documents.

        This also works after `load`. On a model that is not fitted yet, it is the same as `fit`.

        Args:
            X: Documents to add to the training documents first. Their new words join the vocabulary
                if they pass the word filters within `X`.
            y: Ignored.
        """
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
