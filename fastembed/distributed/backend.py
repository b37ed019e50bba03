"""Ray as a back end: it runs the plans that the models prepare."""

from dataclasses import dataclass
from typing import Any

from ..embeddings.predictive.plan import PredictivePlan
from ..models.model import AnyModel, fit_on
from ..storage import Contents
from ..topics.gibbs.plan import GibbsPlan
from ..training.plan import Plan
from ..training.run import Run
from .cluster import WorkerGroup
from .lda import LdaRounds
from .survey import RemoteDocuments, Survey
from .word2vec import Word2VecRounds
from .word2vec_learner import Combiner, weigh_each_row


@dataclass(frozen=True, eq=False)
class Cluster:
    group: WorkerGroup
    survey: Survey
    gather: bool = False
    rounds_per_epoch: int | None = None
    combiner: Combiner = weigh_each_row

    def conditions(self, plan: Plan[Any]) -> dict[str, Any]:
        return {"workers": len(self.group), "rounds_per_epoch": self.rounds_per_epoch}

    def start(self, plan: Plan[Any], saved: Contents | None) -> Run:
        if isinstance(plan, GibbsPlan):
            return LdaRounds(self.group, self.survey, plan, self.gather)
        assert isinstance(plan, PredictivePlan)
        return Word2VecRounds(self.group, self.survey, plan, self.rounds_per_epoch, self.combiner)

    def fit(self, model: AnyModel) -> None:
        fit_on(self, model, RemoteDocuments(self.survey, self.group.rules))
