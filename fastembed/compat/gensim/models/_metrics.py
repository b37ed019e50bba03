"""What `LdaModel(callbacks=[...])` can record in `metrics` after each pass."""

from typing import Any

import numpy as np

from ....basics.arrays import Array
from .._unsupported import unsupported
from .coherencemodel import CoherenceModel


class Metric:
    """The base class of what `LdaModel(callbacks=[...])` records after each pass.

    A subclass defines `get_value(model=, other_model=)`. The other model is from the pass before.
    """

    title: str | None = None

    def __str__(self) -> str:
        return self.title or type(self).__name__.removesuffix("Metric")

    def set_parameters(self, **parameters: Any) -> None:
        vars(self).update(parameters)

    def get_value(self, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define get_value")

    def _label(self, logger: str | None, viz_env: Any, title: str | None) -> None:
        if logger == "visdom" or viz_env is not None:
            raise unsupported("plotting in Visdom", "plot the model's metrics after training")
        self.logger, self.title = logger, title


class CoherenceMetric(Metric):
    """Records the topics' mean coherence, as `CoherenceModel` computes it."""

    def __init__(
        self,
        corpus: Any = None,
        texts: Any = None,
        dictionary: Any = None,
        coherence: str | None = None,
        window_size: int | None = None,
        topn: int = 10,
        logger: str | None = None,
        viz_env: Any = None,
        title: str | None = None,
    ) -> None:
        self._label(logger, viz_env, title)
        self.corpus, self.texts, self.dictionary = corpus, texts, dictionary
        self.coherence, self.window_size, self.topn = coherence, window_size, topn

    def get_value(self, **kwargs: Any) -> float:
        return CoherenceModel(
            model=kwargs.get("model"),
            topics=kwargs.get("topics"),
            texts=self.texts,
            corpus=self.corpus,
            dictionary=self.dictionary,
            window_size=self.window_size,
            coherence=self.coherence or "c_v",
            topn=self.topn,
        ).get_coherence()


class PerplexityMetric(Metric):
    """Records the perplexity of `corpus`, as estimated from the variational bound."""

    def __init__(
        self,
        corpus: Any = None,
        logger: str | None = None,
        viz_env: Any = None,
        title: str | None = None,
    ) -> None:
        self._label(logger, viz_env, title)
        self.corpus = corpus

    def get_value(self, **kwargs: Any) -> float:
        return float(np.exp2(-kwargs["model"].log_perplexity(self.corpus)))


class DiffMetric(Metric):
    """Records how far each topic moved in a pass, as `LdaModel.diff` measures it."""

    def __init__(
        self,
        distance: str = "jaccard",
        num_words: int = 100,
        n_ann_terms: int = 10,
        diagonal: bool = True,
        annotation: bool = False,
        normed: bool = True,
        logger: str | None = None,
        viz_env: Any = None,
        title: str | None = None,
    ) -> None:
        self._label(logger, viz_env, title)
        self.distance, self.num_words, self.n_ann_terms = distance, num_words, n_ann_terms
        self.diagonal, self.annotation, self.normed = diagonal, annotation, normed

    def get_value(self, **kwargs: Any) -> Any:
        options = self.distance, self.num_words, self.n_ann_terms, self.diagonal, self.annotation
        distances: Array = kwargs["model"].diff(kwargs["other_model"], *options, self.normed)[0]
        return distances


class ConvergenceMetric(DiffMetric):
    """Records the sum of the distances that the topics moved in a pass."""

    def get_value(self, **kwargs: Any) -> float:
        return float(super().get_value(**kwargs).sum())
