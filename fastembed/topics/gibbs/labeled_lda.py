"""Labelled LDA (Ramage et al. 2009, 2011): a topic for each label."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from ...basics.arrays import Floats
from ...basics.errors import InputError
from ...basics.options import integer, option, real
from ...corpus import Source
from ...corpus.metadata import Column
from ...models.classes import Label
from ...models.locks import training_lock
from ...models.scikit_learn import follows_set_output
from ...runtime.machine import require_memory
from ...storage import Contents
from ...training.documents import Documents
from ..formula import column_for
from ..polya import MAX_PRIOR, MIN_PRIOR
from ..priors import Priors
from ..topic_model import MAX_TOPICS
from ..topics import Topics
from .label_priors import LabelPriors
from .labels import Labelling, require_no_indicators
from .model import GibbsModel
from .plan import FittedGibbs, GibbsPlan


@dataclass(kw_only=True, eq=False, repr=False)
class LabeledLDA(GibbsModel):
    """LDA with one topic for each label, which finds the words that belong to each.

    A training document may have several labels, and uses only their topics and any latent ones.
    There is no option `n_topics`; after `fit`, that attribute counts all the topics.

    `transform` and `perplexity` do not know a document's labels, so they allow every topic, with
    the prior `alpha_`. See docs/how-to/structure.md.

    >>> texts = ["tea cake", "bolt nut", "tea nut"]
    >>> lda = LabeledLDA().fit(texts, ["cafe", "forge", ["cafe", "forge"]])
    >>> lda.labels_[lda.transform(["bolt"]).argmax()]
    'forge'
    """

    n_latent: int = option(
        0,
        integer(0, MAX_TOPICS - 1),
        "The number of extra topics that belong to no label, and that every document may use. "
        "They take up the general words, so a few usually make the labels' own words more "
        "telling.",
    )
    alpha: float = option(
        0.1,
        real(MIN_PRIOR, MAX_PRIOR),
        "The Dirichlet prior of each topic in the documents that may use it.",
    )
    n_topics: ClassVar[int] = property(  # type: ignore[misc, assignment]
        lambda self: self._fitted().learned.n_features,
        doc="The number of topics of the fitted model: one for each label, and the latent ones.",
    )

    _KIND = "labeled-lda"

    @property
    def labels_(self) -> list[Label]:
        """The label of each topic, as a list. Any latent topics come after these. The labels are in
        the order of a categorical column, or else sorted.
        """
        priors = self._fitted().learned.topics.priors
        assert isinstance(priors, LabelPriors)
        return list(priors.labelling.labels)

    def fit(self, X: Source, labels: str | Iterable[Any] | None = None) -> "LabeledLDA":
        """Learns a topic for each label.

        Args:
            X: The documents.
            labels: The name of a column of metadata, or for each document a label or a list or set
                of labels. A label is text or a number. A document with an empty list uses only the
                latent topics.
        """
        self._fit(X, labels=labels)
        return self

    @follows_set_output
    def fit_transform(self, X: Source, labels: str | Iterable[Any] | None = None) -> Floats:
        """Fits the model, and transforms the same documents as if their labels were unknown."""
        with training_lock(self):
            return self.transform(self._fit(X, labels=labels))

    def _prepare(self, documents: Documents, labels: Any = None) -> GibbsPlan:
        if labels is None:
            raise InputError(
                "LabeledLDA needs labels: the name of a column of metadata, or a label or a list "
                "of them for each document"
            )
        require_no_indicators(labels)
        column = (
            labels if isinstance(labels, Column) else column_for(documents.corpus, labels, "labels")
        )
        argument = f"the column {labels!r}" if isinstance(labels, str) else "labels"
        labelling = Labelling.of(column.without_merged_cells(), int(self.n_latent), argument)
        require_memory(
            32 * len(labelling.offsets) * labelling.n_topics,
            f"the priors of {len(labelling.offsets) - 1:,} different sets of labels",
            "leave out the rarest labels",
        )
        alpha = np.full(labelling.n_topics, self.alpha, np.float64)
        plan = self._first_plan(documents, LabelPriors.of(labelling, alpha, float(self.eta)))
        return replace(plan, inputs={"labels": labelling.checksum()})

    def _topics_for(self, learned: FittedGibbs, documents: object, given: object) -> Topics:
        topics = learned.topics
        return topics.with_priors(Priors(topics.priors.alpha, topics.priors.eta))

    def _restore(self, contents: Contents) -> FittedGibbs:
        fit = FittedGibbs.from_contents(contents)
        labelling = Labelling.from_contents(contents, int(self.n_latent), len(fit.corpus))
        plain = Priors.from_contents(contents, labelling.n_topics)
        return fit.with_priors(LabelPriors.of(labelling, plain.alpha, plain.eta))
