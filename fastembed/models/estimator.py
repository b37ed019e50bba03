"""The methods by which scikit-learn handles an object's options, whatever it learns."""

import copy
from typing import Any, TypeVar

from ..basics.errors import InputError
from ..basics.options import options_of
from .scikit_learn import OUTPUT, metadata_request, request_setter

_Self = TypeVar("_Self", bound="Estimator")


class Estimator:
    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The options, by name."""
        return {entry.name: getattr(self, entry.name) for entry in options_of(self)}

    def set_params(self: _Self, **params: Any) -> _Self:
        """Changes options, and returns the model. They are checked when it next trains."""
        known = self.get_params()
        for name in params.keys() - known.keys():
            raise InputError(
                f"{type(self).__name__} has no option {name!r}; it has {', '.join(known)}"
            )
        vars(self).update(params)
        return self

    def set_output(self: _Self, *, transform: str | None = None) -> _Self:
        """Makes `transform` give a "pandas" or "polars" data frame, or by "default" an array."""
        if transform is not None:
            OUTPUT.check("transform", transform)
            self._sklearn_output_config = {"transform": transform}  # `clone` knows the name
        return self

    def get_metadata_routing(self) -> Any:
        """Tells scikit-learn which further arguments, such as `features`, to pass on."""
        return copy.deepcopy(vars(self).get("_metadata_request")) or metadata_request(self)

    _get_default_requests = get_metadata_routing  # what the scorers of scikit-learn 1.7 ask for

    set_fit_request = request_setter("fit")
    set_transform_request = request_setter("transform")
    set_predict_request = request_setter("predict")
    set_predict_proba_request = request_setter("predict_proba")
    set_score_request = request_setter("score")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(two_d_array=False, string=True),
        )

    def __repr__(self) -> str:
        changed = [
            f"{entry.name}={getattr(self, entry.name)!r}"
            for entry in options_of(self)
            if repr(getattr(self, entry.name)) != repr(entry.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"
