"""Code that runs while a model trains."""

from typing import Any

from ._metrics import CoherenceMetric, ConvergenceMetric, DiffMetric, Metric, PerplexityMetric

__all__ = [
    "CallbackAny2Vec",
    "CoherenceMetric",
    "ConvergenceMetric",
    "DiffMetric",
    "Metric",
    "PerplexityMetric",
]


class CallbackAny2Vec:
    """A base for the `callbacks` of `Word2Vec`, `FastText` and `Doc2Vec`.

    Each method gets the model as it stands, and may query, save or change it.
    """

    def on_train_begin(self, model: Any) -> None:
        pass

    def on_epoch_begin(self, model: Any) -> None:
        pass

    def on_epoch_end(self, model: Any) -> None:
        pass

    def on_train_end(self, model: Any) -> None:
        pass
