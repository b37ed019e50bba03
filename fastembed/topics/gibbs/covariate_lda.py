"""LDA in which a document's metadata sets its prior."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...basics.arrays import Floats, checksum
from ...basics.errors import InputError
from ...basics.options import SWITCH, TEXT, option, real
from ...corpus import Corpus, Source
from ...corpus.corpus import origin_of
from ...corpus.matching import Matched
from ...corpus.metadata import are_values
from ...files.table import Table
from ...models.fitted import FittedState
from ...models.locks import training_lock
from ...models.scikit_learn import follows_set_output
from ...runtime.machine import require_memory
from ...storage import Contents
from ...training.documents import Documents, LocalDocuments
from ...training.loop import train
from ...training.plan import Threads
from ..formula import check_formula, column_names, data_for, with_columns
from ..priors import Priors
from ..topics import Topics
from .covariate_priors import CovariatePriors
from .covariates import Covariates, Grouped
from .model import GibbsModel
from .plan import FittedGibbs, GibbsPlan
from .settings import choose_partitions

_PLAIN_SWEEPS = 30
_PARTITIONS = 4  # and not the threads, so that effects are the same on any number


@dataclass(kw_only=True, eq=False, repr=False)
class CovariateLDA(GibbsModel):
    """LDA in which a document's metadata says which topics it is likely to have.

    This is Dirichlet-multinomial regression: each document's prior is computed from the terms of
    `formula`. It helps most where documents are too short to show their topics by their words
    alone. It needs the extra `formula`.

    `alpha` is where the priors start, and `alpha_` is their mean over the training documents. To
    test the effect of metadata on topics, use `effects`, not `doc_topic_`. See
    docs/how-to/structure.md.

    >>> texts, shops = ["tea cake tea", "bolt nut bolt"] * 10, {"shop": ["cafe", "forge"] * 10}
    >>> lda = CovariateLDA(n_topics=2, formula="shop").fit(texts, data=shops)
    >>> expected = lda.transform([""], data={"shop": ["cafe"]})
    >>> lda.top_words(int(expected.argmax()))[0][0]
    'tea'
    """

    formula: str | None = option(
        None,
        TEXT.or_none(),
        "The columns of metadata that set a document's prior, in R's notation, as in `'party + "
        "bs(year, df=5)'`. It must be given. There is always an intercept.",
    )
    sigma: float = option(
        1.0,
        real(1e-6, 1e3),
        "The standard deviation of the Gaussian prior on the coefficients; a lower value lets "
        "metadata matter less. Each term is first centred and divided by its range, so its unit "
        "does not matter.",
    )
    learn_priors: bool = option(
        True,
        SWITCH,
        "Learn the formula's coefficients, and `eta`, after sweeps 20, 30, 40 and so on. Without "
        "that, or if `iterations` is below 20, the model is plain LDA.",
    )

    _KIND = "covariate-lda"

    @property
    def coefficients_(self) -> Table:
        """Each term's effect on the logarithm of each topic's prior, as a `Table`. Its columns are
        `topic`, `term` and `estimate`. It has no intervals; use `effects` for those.
        """
        return _priors_of(self._fitted().learned).coefficient_table()

    def fit(self, X: Source, y: Any = None, *, data: Any = None) -> "CovariateLDA":
        """Learns the topics, and how their priors depend on the metadata.

        Args:
            X: The documents.
            y: Taken as `data` if it is a table, so that scikit-learn's cross-validation can pass
                one. Anything else is ignored.
            data: A dict or data frame with the formula's columns, and a row for each document. By
                default, they come from the metadata of `X`. The model keeps those columns in
                `metadata_`.
        """
        self._fit(X, data=_data_of(data, y))
        return self

    @follows_set_output
    def fit_transform(self, X: Source, y: Any = None, *, data: Any = None) -> Floats:
        """Fits the model, and returns `transform` of the same documents. See `fit`."""
        with training_lock(self):
            data = _data_of(data, y)
            return self.transform(self._fit(X, data=data), data=data)

    @follows_set_output
    def transform(self, X: Source, *, data: Any = None) -> Floats:
        """Returns the topic shares of new documents, given their words and their metadata.

        A document with no known word gets the shares that its metadata predicts.

        Args:
            X: The documents.
            data: A dict or data frame with the formula's columns, and a row for each document. By
                default, they come from the metadata of `X`. Every category must have occurred in
                training.
        """
        return self._infer(*self._topics_and_documents(X, self._fitted(), data))

    def score(self, X: Source, y: Any = None, *, data: Any = None) -> float:
        """Returns the log-likelihood per token of held-out documents. Higher is better.

        It is computed as `LDA.score` is, but given the metadata. `y` and `data` are as for `fit`.
        """
        return self._score(X, _data_of(data, y))

    def perplexity(self, X: Source, *, data: Any = None) -> float:
        """Returns the perplexity of held-out documents, `exp(-score(X))`. Lower is better."""
        return math.exp(-self._score(X, data))

    def _check_options(self) -> None:
        super()._check_options()
        if self.formula is None:
            raise InputError("CovariateLDA needs a formula, such as 'party + bs(year, df=5)'")
        check_formula(self.formula)

    def _prepare(self, documents: Documents, data: Any = None) -> GibbsPlan:
        given, names = data_for(documents.corpus, data).columns, column_names(str(self.formula))
        corpus = with_columns(documents.corpus, {n: given[n] for n in names if n in given})
        documents, covariates = LocalDocuments(corpus, documents.rules), self._covariates(corpus)
        priors = self._start(covariates, covariates.of_training)
        require_memory(64 * len(priors.features) * self.n_topics, "the priors", "use fewer topics")
        inputs = {"metadata": checksum([np.round(priors.features, 9) + 0, priors.groups])}
        return replace(self._first_plan(documents, priors), inputs=inputs)

    def _for_effects(self, fitted: FittedState[FittedGibbs]) -> FittedGibbs:
        """Priors that were fitted to the metadata magnify its chance effects, so they must go."""
        learned, priors = fitted.learned, fitted.learned.topics.priors
        plan = GibbsPlan(
            documents=LocalDocuments(learned.corpus, fitted.rules),
            epochs=range(_PLAIN_SWEEPS),
            known=learned.assignments,
            priors=Priors(priors.alpha, priors.eta),
            seeds=self._seeds(learned.vocabulary),
            sampler="auto",
            partitions=choose_partitions(learned.corpus.n_tokens, learned.n_features, _PARTITIONS),
            learn_priors=False,
            average_last=_PLAIN_SWEEPS // 3,
            seed=0,
            n_columns=None,
            common_words=None,
        )
        job = plan.on_threads(Threads(self._n_threads(), progress=False), None)
        train(job, plan.epochs, progress=self.progress, label="effects")
        return plan.learned(job.result(plan.epochs[-1], is_last=True))

    def _topics_for(self, learned: FittedGibbs, documents: Matched, given: Any) -> Topics:
        data = data_for(documents.corpus(), given)
        return learned.topics.with_priors(_priors_of(learned).of_others(data, len(documents)))

    def _restore(self, contents: Contents) -> FittedGibbs:
        fit = FittedGibbs.from_contents(contents)
        grouped = Grouped.from_contents(contents, len(fit.corpus))
        priors = self._start(self._covariates(fit.corpus), grouped)
        return fit.with_priors(priors.restored(contents))

    def _covariates(self, corpus: Corpus) -> Covariates:
        return Covariates(str(self.formula), origin_of(corpus).metadata, len(corpus))

    def _start(self, covariates: Covariates, grouped: Grouped) -> CovariatePriors:
        return CovariatePriors.start(self._first_priors(), float(self.sigma), covariates, grouped)


def _priors_of(learned: FittedGibbs) -> CovariatePriors:
    assert isinstance(learned.topics.priors, CovariatePriors)
    return learned.topics.priors


def _data_of(data: Any, y: Any) -> Any:
    """A table in second place is meant as `data`. A pipeline's targets are not."""
    return y if data is None and are_values(y) else data
