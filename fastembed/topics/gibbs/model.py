"""What the models on the Gibbs kernels share. They differ in their priors."""

from dataclasses import dataclass

import numpy as np

from ...basics.arrays import TopicIds, read_only
from ...basics.options import SWITCH, integer, one_of, option
from ...corpus import Vocabulary
from ...training.documents import Documents
from ..dirichlet_model import DirichletModel
from ..mixture_model import Sweep
from ..priors import Priors
from ..topic_model import ITERATIONS, with_documents
from ..training_words import unnamed_columns
from .plan import FittedGibbs, GibbsPlan
from .seeds import Seeds
from .settings import MAX_PARTITIONS


@dataclass(kw_only=True, eq=False, repr=False)
class GibbsModel(DirichletModel[FittedGibbs]):
    """A topic model that is fitted by collapsed Gibbs sampling."""

    iterations: int = option(
        500,
        ITERATIONS,
        "The number of sweeps over the corpus. A sweep draws a new topic for every token.",
    )
    learn_priors: bool = option(
        True,
        SWITCH,
        "Learn the priors from the data, so that `alpha` and `eta` are only starting values. They "
        "are updated after sweeps 20, 30, 40 and so on, and each topic gets its own alpha.",
    )
    average_last: int = option(
        10,
        integer(1),
        "Average the results over this many final sweeps, which makes them less noisy.",
    )
    sampler: str = option(
        "auto",
        one_of("auto", "dense", "sparse"),
        "How topics are drawn. `dense` weighs every topic for each token, and is faster with few "
        "topics; `sparse` is faster and needs less memory with many. `auto` chooses by the number "
        "of topics and the documents' length.",
    )
    partitions: int | None = option(
        None,
        integer(1, MAX_PARTITIONS).or_none(),
        "The number of parts into which the documents and the words are split, so that threads "
        "can sample side by side. Set it to get the same result on any number of threads; at most "
        "this many are then used. By default there is one for each thread, or fewer for a small "
        "corpus.",
    )

    _RECORD = Sweep
    _TAKES_WEIGHTS = False

    @property
    def assignments_(self) -> TopicIds:
        """The topic of each kept token after the last sweep, as a uint16 array in corpus order."""
        return read_only(with_documents(self._fitted().learned).assignments)

    @property
    def sampler_(self) -> str:
        """The sampler that the latest fit used: `"dense"` or `"sparse"`."""
        return self._fitted().learned.sampler

    @property
    def partitions_(self) -> int:
        """The number of partitions that the latest fit used."""
        return self._fitted().learned.partitions

    @property
    def log_likelihood_(self) -> float:
        """The log-probability of the training words and `assignments_` together, per token. MALLET
        and tomotopy report the same quantity. Each record of `history_` has it for one sweep, as
        `log_likelihood`.
        """
        return -self.history_[-1].loss

    def _first_plan(self, documents: Documents, priors: Priors) -> GibbsPlan:
        words = self._word_filter(documents.rules)
        kept, common = words.reduce(documents), words.too_common(documents)
        n_columns = unnamed_columns(documents.corpus)
        return self._plan(kept, np.zeros(0, np.uint16), priors, 0, n_columns, common)

    def _seeds(self, vocabulary: Vocabulary) -> Seeds:
        return Seeds.of(None, 1, vocabulary)

    def _plan(
        self,
        documents: Documents,
        known: TopicIds,
        priors: Priors,
        first_sweep: int,
        n_columns: int | None,
        common_words: Vocabulary | None,
    ) -> GibbsPlan:
        return GibbsPlan(
            documents=documents,
            epochs=range(first_sweep, first_sweep + self.iterations),
            known=known,
            priors=priors,
            seeds=self._seeds(documents.vocabulary),
            sampler=str(self.sampler),
            partitions=self.partitions,
            learn_priors=bool(self.learn_priors),
            average_last=int(self.average_last),
            seed=int(self.seed),
            n_columns=n_columns,
            common_words=common_words,
        )
