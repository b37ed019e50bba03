"""What a classifier is to learn, and from which start."""

from dataclasses import dataclass

from ..basics.arrays import Floats
from ..storage import Contents
from ..training.plan import Plan, Threads
from ..vectors import Vectors
from .calibration import Calibration
from .classes import Classes
from .examples import Examples, FeatureChoice
from .job import ClassifierJob, Schedule
from .labels import Labels
from .network import Network
from .start import dense_start, sparse_start
from .word_vectors import DenseFeatures

_USUAL_SLOPE = 3.0  # about what calibration finds, for a model that has too few documents for it


@dataclass(frozen=True, kw_only=True, eq=False)
class ClassifierPlan(Plan[Network]):
    labels: Labels
    classes: Classes
    log_weights: Floats
    choice: FeatureChoice
    is_sparse: bool
    given: Vectors | None
    earlier: Network | None
    schedule: Schedule

    def on_threads(self, threads: Threads, saved: Contents | None) -> ClassifierJob:
        examples = self.choice.examples(self.documents.corpus, threads.count)
        dense = None if self.given is None else DenseFeatures(self.given, examples)
        start = self._start(examples)
        return ClassifierJob(start, examples, dense, self.labels, self.schedule, threads.count)

    def learned(self, result: Network) -> Network:
        return result

    def _start(self, examples: Examples) -> Network:
        features, classes, earlier = examples.features, self.classes, self.earlier
        n_dense = 0 if self.given is None else self.given.vector_size
        weights = (
            sparse_start(examples, self.labels, classes, earlier)
            if self.is_sparse
            else dense_start(features, classes, n_dense, earlier)
        )
        return Network(
            features=features,
            weights=weights,
            classes=classes,
            stop_words=self.documents.rules.stop_words,
            link="sigmoid" if classes.is_multi_label else "softmax",
            calibration=earlier.calibration if earlier else Calibration(_USUAL_SLOPE),
            log_weights=self.log_weights,
        )
