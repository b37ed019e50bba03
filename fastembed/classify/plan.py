"""What a classifier is to learn, and from which start."""

from dataclasses import dataclass

from ..basics.arrays import Floats
from ..storage import Contents
from ..training.plan import Plan, Threads
from ..vectors import Vectors
from .calibration import Calibration
from .examples import FeatureChoice
from .features import Features
from .job import ClassifierJob, Schedule
from .labels import Classes, Labels
from .network import Network
from .start import first_weights, grown_weights, hidden_size
from .word_vectors import DenseFeatures

_HINGE_SLOPE = 3.0  # about what calibration finds, for a model that has too few documents for it


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassifierPlan(Plan[Network]):
    labels: Labels
    classes: Classes
    log_weights: Floats
    choice: FeatureChoice
    vector_size: int | None
    given: Vectors | None
    earlier: Network | None
    schedule: Schedule

    def on_threads(self, threads: Threads, saved: Contents | None) -> ClassifierJob:
        examples = self.choice.examples(self.documents.corpus, threads.count)
        dense = None if self.given is None else DenseFeatures(self.given, examples)
        start = self._start(examples.features)
        return ClassifierJob(start, examples, dense, self.labels, self.schedule, threads.count)

    def learned(self, result: Network) -> Network:
        return result

    def _start(self, features: Features) -> Network:
        classes, seed = self.classes, self.schedule.seed
        if self.earlier:
            weights = grown_weights(self.earlier, features, classes, seed)
            calibration = self.earlier.calibration
        else:
            size = hidden_size(self.vector_size, len(features), len(classes.names))
            n_dense = 0 if self.given is None else self.given.vector_size
            weights = first_weights(features, classes, size, n_dense, seed)
            calibration = Calibration(1 if size else _HINGE_SLOPE)
        return Network(
            features=features,
            weights=weights,
            classes=classes,
            stop_words=self.documents.rules.stop_words,
            link="sigmoid" if classes.is_multi_label else "softmax",
            calibration=calibration,
            log_weights=self.log_weights,
        )
