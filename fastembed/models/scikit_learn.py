"""What scikit-learn asks of an estimator beyond its options. Only its own calls import it."""

import inspect
import sys
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any, TypeVar, cast

import numpy as np

from ..basics.errors import InputTypeError, NotFittedError
from ..basics.options import one_of
from ..corpus import Corpus

OUTPUT = one_of("default", "pandas", "polars")

_ROUTED_METHODS = ("fit", "transform", "predict", "predict_proba", "score")

_Method = TypeVar("_Method", bound=Callable[..., Any])


def feature_names(model: object, n_features: int) -> list[str]:
    return [f"{type(model).__name__.lower()}{i}" for i in range(n_features)]


def follows_set_output(transform: _Method) -> _Method:
    """Turns the rows that a method gives into the data frame that `set_output` asked for."""

    @wraps(transform)
    def framed(self: Any, X: Any, *args: Any, **kwargs: Any) -> Any:
        rows = transform(self, X, *args, **kwargs)
        output = getattr(self, "_sklearn_output_config", {}).get("transform", "default")
        if output == "default" or isinstance(rows, Corpus):
            return rows
        rows = np.asarray(rows)  # `fit_transform` gets a frame from `transform`
        names = list(self.get_feature_names_out())
        if len(names) != rows.shape[1]:  # another thread has fitted it again
            names = feature_names(self, rows.shape[1])
        if output == "polars":
            import polars

            return polars.DataFrame(rows, names, orient="row")
        import pandas

        index = X.index if isinstance(X, pandas.Series | pandas.DataFrame) else None
        index = X.ids if isinstance(X, Corpus) else index
        fits = index is not None and len(index) == len(rows)
        return pandas.DataFrame(rows, index if fits else None, names, copy=True)

    return cast(_Method, framed)


def metadata_request(model: object) -> Any:
    """Each method asks for its keywords, such as `features`, since they can mean nothing else."""
    from sklearn.utils.metadata_routing import MetadataRequest

    request = MetadataRequest(owner=type(model).__name__)
    for method in _ROUTED_METHODS:
        for name, parameter in _parameters(model, method).items():
            if parameter.kind is parameter.KEYWORD_ONLY:
                getattr(request, method).add_request(param=name, alias=True)
    # `Pipeline.score` always offers it, if only as None.
    request.score.add_request(param="sample_weight", alias=None)
    return request


def request_setter(method: str) -> Callable[..., Any]:
    def set_request(self: Any, **aliases: bool | str | None) -> Any:
        """Says under which names scikit-learn passes arguments on to that method."""
        request = self.get_metadata_routing()
        for name, alias in aliases.items():
            if alias and name not in _parameters(self, method):
                raise InputTypeError(f"{type(self).__name__}.{method} takes no {name}")
            getattr(request, method).add_request(param=name, alias=alias)
        vars(self)["_metadata_request"] = request  # `clone` knows the name
        return self

    return set_request


def not_fitted(message: str) -> NotFittedError:
    """If scikit-learn is in use, the error is also an instance of its `NotFittedError`."""
    theirs = sys.modules.get("sklearn.exceptions")
    return (_joined_with(theirs.NotFittedError) if theirs else NotFittedError)(message)


@cache
def _joined_with(theirs: type) -> type[NotFittedError]:
    members = {"__module__": __name__, "__reduce__": lambda error: (not_fitted, error.args)}
    return type("NotFittedError", (NotFittedError, theirs), members)


def _parameters(model: object, method: str) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(getattr(model, method)).parameters if hasattr(model, method) else {}
