"""What every model shares: its options, the steps of a fit, the model file and pickles."""

import copy
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, Generic, SupportsIndex, TypeVar, cast

import numpy as np

from ..basics.arrays import Array
from ..basics.errors import InputError, warn
from ..basics.options import (
    SEED,
    Rule,
    check_options,
    option,
    options_of,
    with_default,
)
from ..corpus import Corpus, Source, Vocabulary
from ..corpus.corpus import encoded_of, origin_of, read_corpus
from ..corpus.matching import Matched, read_matched
from ..corpus.options import TOKENIZER_HELP, RunOptions, TextOptions
from ..corpus.reading import check_settings
from ..corpus.selection import warn_if_inapplicable
from ..corpus.splitters import REVISION
from ..corpus.stop_lists import StopWords
from ..corpus.symptoms import FOR_ALL_MODELS, Check, warn_of
from ..corpus.tokenizers import TOKENIZER, TextRules, Tokenizer
from ..corpus.unknown_words import warn_if_unknown
from ..files.atomic import require_writable
from ..files.plots import plot_losses
from ..runtime.machine import current_isa, usable_cpus
from ..storage import Contents, as_json, write_contents
from ..storage.pickles import reduce_to_call
from ..training.checkpoint import saved_revision
from ..training.documents import Documents, LocalDocuments
from ..training.history import Epoch, history_from
from ..training.plan import Backend, Plan, Threads
from .estimator import Estimator
from .fitted import FittedState, Learned
from .fitting import Fitting
from .locks import training_lock
from .old_state import StateOfOldPickle
from .reading import require_same_key_type, rules_for_corpus, warn_if_split_otherwise
from .scikit_learn import feature_names, follows_set_output, not_fitted

_CALLBACK = Rule("a function of the model", (Callable,)).or_none()  # type: ignore[arg-type]
_CHECKPOINT = Rule("a path", (str, os.PathLike), parse=str).or_none()

_Self = TypeVar("_Self", bound="Model[Any, Any]")
_Learned = TypeVar("_Learned", bound=Learned)
_Output = TypeVar("_Output")


@dataclass(kw_only=True, eq=False, repr=False)
class Model(Estimator, ABC, Generic[_Learned, _Output]):
    """A subclass declares its options, and supplies `_prepare`, `_restore` and `transform`.

    Another thread may replace the fitted state at any moment. So a public method calls `_fitted`
    once, and hands that state to whatever else needs it.
    """

    tokenizer: Tokenizer | None = option(
        None,
        TOKENIZER.or_none(),
        f'{TOKENIZER_HELP} By default it is that of the corpus, or else `"whitespace"`.',
    )
    stop_words: StopWords = with_default(TextOptions, "stop_words", None)
    threads: int | None = with_default(RunOptions, "threads", None)
    seed: int = option(0, SEED, "The seed of all random choices.")
    progress: bool | None = with_default(RunOptions, "progress", None)
    checkpoint: str | os.PathLike[str] | None = option(
        None,
        _CHECKPOINT,
        "A file in which training saves its state as it goes. If the file exists, training "
        "resumes from it.",
        saved=False,
    )
    callback: Callable[[Any], object] | None = option(
        None,
        _CALLBACK,
        "A function that gets a fitted copy of the model after each pass over the corpus. If it "
        "returns `True`, training stops.",
        saved=False,
    )

    _KIND: ClassVar[str]
    """The model's name in files."""
    _DEFAULT_TOKENIZER: ClassVar[str] = "whitespace"
    _RECORD: ClassVar[type[Epoch]] = Epoch
    _SYMPTOMS: ClassVar[tuple[Check, ...]] = FOR_ALL_MODELS
    """What would make the training text unfit for this model."""
    _fitted_state = cast("FittedState[_Learned] | None", StateOfOldPickle())

    @property
    def vocabulary_(self) -> Vocabulary:
        """The `Vocabulary` of the words that the model knows, with their counts."""
        return self._fitted().learned.vocabulary

    @property
    def history_(self) -> list[Epoch]:
        """A record for each pass over the corpus: its `loss`, `tokens` and `seconds`."""
        return self._fitted().history

    @history_.setter
    def history_(self, history: list[Epoch]) -> None:
        self._fitted_state = replace(self._fitted(), history=history)

    def fit(self: _Self, X: Source, y: Any = None) -> _Self:
        """Learns afresh from the documents, and returns the model.

        If it fails or is interrupted, an earlier fit stays as it was.

        Args:
            X: A `Corpus`, or anything that `Corpus` reads, such as a path or a list of texts.
            y: Ignored. It is there for scikit-learn's pipelines.
        """
        self._fit(X)
        return self

    @follows_set_output
    def fit_transform(self, X: Source, y: Any = None) -> _Output:
        """Fits the documents and transforms them, reading them only once."""
        with training_lock(self):
            return self.transform(self._fit(X))

    @abstractmethod
    def transform(self, X: Source) -> _Output:
        """One result for each document, such as a row of features."""

    def plot_loss(self, ax: Any = None) -> Any:
        """Draws `history_` on matplotlib's axes, or on new ones, and returns them."""
        return plot_losses([epoch.loss for epoch in self.history_], ax)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Names for the columns of `transform`."""
        return np.array(feature_names(self, self._fitted().learned.n_features), dtype=object)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model to one file, which `fastembed.load` opens.

        If writing fails, a file that was already at `path` stays as it was.
        """
        write_contents(path, self._to_contents())

    def _to_contents(self) -> Contents:
        contents, latest = self._fitted().to_contents(), {}
        for entry in options_of(self):
            if not entry.trains:
                latest[entry.name] = getattr(self, entry.name)
                entry.rule.check(entry.name, latest[entry.name])
        contents.values["options"] = contents.values["options"] | latest
        return contents

    # What a subclass supplies.

    @abstractmethod
    def _prepare(self, documents: Documents, *args: Any, **kwargs: Any) -> Plan[_Learned]:
        """The plan of a fit. It also gets the keywords that were given to `_fit`."""

    def _prepare_more(
        self, X: Any, earlier: FittedState[_Learned], *args: Any, **kwargs: Any
    ) -> Plan[_Learned] | None:
        """The plan of a `partial_fit`, or None if there is nothing to do. It gets its keywords."""
        raise NotImplementedError

    @abstractmethod
    def _restore(self, contents: Contents) -> _Learned:
        """Takes back what `Learned.store` added, checking whatever C will index with."""

    def _check_options(self) -> None:
        """Runs before any document is read."""
        check_options(self)
        current_isa()
        if self.checkpoint:
            require_writable(self.checkpoint)

    # Prepare, run, adopt. A copy does the work, so that `set_params` meanwhile changes nothing.

    def _fit(self, X: Source | Documents, backend: Backend | None = None, **extras: Any) -> Corpus:
        """Returns the documents as they were read."""
        with training_lock(self):
            model = self._working_copy()
            model._check_options()
            documents = X if isinstance(X, Documents) else model._read_training(X)
            self._fitted_state = model._run(model._prepare(documents, **extras), [], backend)
        return documents.corpus

    def _partial_fit(self, X: Source | None, **extras: Any) -> None:
        """An unfitted model gets a `fit`; or, if there are `extras`, a `_fit` with those."""
        with training_lock(self):
            if self._fitted_state is None and X is not None:
                (self._fit if extras else self.fit)(X, **extras)
                return
            model = self._working_copy()
            earlier = model._fitted()
            model._check_options()
            model._require_same_rules(earlier)
            if (plan := model._prepare_more(X, earlier, **extras)) is None:
                return
            fitted = model._run(plan, earlier.history)
            if self._fitted_state is not earlier:
                raise InputError(
                    "the model was trained again from within its own partial_fit, so one of the "
                    "two would be lost; wait until the first call has returned"
                )
            self._fitted_state = fitted

    def _set_learned(self, learned: _Learned) -> None:
        """In place of a fit, for what was learned elsewhere and so has no history."""
        with training_lock(self):
            rules, options = self._own_rules(), self._saved_options()
            self._fitted_state = FittedState(self._KIND, learned, rules, options, [])

    def _run(
        self, plan: Plan[_Learned], past: list[Epoch], backend: Backend | None = None
    ) -> FittedState[_Learned]:
        fitting = Fitting(
            kind=self._KIND,
            record=self._RECORD,
            options=self._saved_options(),
            past=past,
            backend=backend or Threads(self._n_threads(), self.progress),
            progress=self.progress,
            checkpoint=self.checkpoint,
            callback=None if self.callback is None else partial(self._call_back, self.callback),
        )
        return fitting.run(plan)

    def _call_back(
        self, callback: Callable[[Any], object], fitted: FittedState[_Learned]
    ) -> object:
        model = copy.copy(self)
        model._fitted_state = fitted
        return callback(model)

    def _working_copy(self: _Self) -> _Self:
        model = object.__new__(type(self))  # not `copy.copy`, which a subclass may have changed
        vars(model).update(vars(self))
        return model

    def _fitted(self) -> FittedState[_Learned]:
        if (fitted := self._fitted_state) is None:
            raise not_fitted(f"this {type(self).__name__} is not fitted yet; call fit first")
        return fitted

    def _saved_options(self) -> dict[str, Any]:
        values = {o.name: getattr(self, o.name) for o in options_of(self) if o.saved}
        return {name: _to_saved(value) for name, value in values.items()}

    def _has_changed(self, name: str, earlier: FittedState[_Learned]) -> bool:
        return bool(self._saved_options()[name] != earlier.options[name])

    def _n_threads(self) -> int:
        return int(self._given_threads() or usable_cpus())

    def _given_threads(self) -> int | None:
        """For work that may be too small to share, since counting the CPUs means reading files."""
        check_settings(self.threads, None)
        return self.threads

    # Reading documents.

    def _own_rules(self) -> TextRules:
        """A run that is resumed must get the tokens that it began with."""
        revision = saved_revision(self.checkpoint) or REVISION
        return TextRules.of(self.tokenizer or self._DEFAULT_TOKENIZER, self.stop_words, revision)

    def _reading_rules(self, rules: TextRules) -> TextRules:
        """For the training text. They differ only if a model needs to see the stop words."""
        return rules

    def _require_same_rules(self, earlier: FittedState[_Learned]) -> None:
        for name in ("tokenizer", "stop_words"):
            if self._has_changed(name, earlier):
                raise InputError(
                    f"only fit can change {name}, since the model's vocabulary depends on it"
                )
        if callable(self.tokenizer) and earlier.rules.splits_otherwise(self.tokenizer):
            warn("only fit can change tokenizer, so partial_fit goes on with the earlier one")

    def _read_training(self, X: Source) -> LocalDocuments:
        own = self._own_rules()
        rules = rules_for_corpus(X, self.tokenizer, own) if isinstance(X, Corpus) else own
        corpus = self._read(X, self._reading_rules(rules))
        origin = origin_of(corpus)
        warn_if_inapplicable(own.stop_words, corpus.vocabulary)
        warn_of(self._SYMPTOMS, encoded_of(corpus), origin)
        if origin.form == "text":
            reported = origin.rules.own_stop_words if corpus is X else frozenset()  # by the Corpus
            rules.warn_if_never_tokens(own.own_stop_words - reported)
        return LocalDocuments(corpus, rules)

    def _read_matched(self, X: Source, fitted: FittedState[_Learned]) -> Matched:
        """As `_read_new`, with each word's row. A short list is read without making a corpus."""
        rules, known = fitted.rules, fitted.learned.vocabulary
        return read_matched(
            X, rules, known, self.threads, self.progress, lambda X: self._read_new(X, fitted)
        )

    def _read_new(self, X: Source, fitted: FittedState[_Learned]) -> Corpus:
        """Documents for a fitted model to answer for, by the words that it knows."""
        corpus = self._read_any_words(X, fitted)
        has_subwords = bool(fitted.options.get("subwords"))
        warn_if_unknown(corpus, fitted.learned.vocabulary, fitted.rules.stop_words, has_subwords)
        return corpus

    def _read_any_words(self, X: Source, fitted: FittedState[_Learned]) -> Corpus:
        """Documents for a fitted model, split as its training text was. All words may be new."""
        corpus = self._read(X, fitted.rules)
        require_same_key_type(corpus, fitted.learned.vocabulary)
        warn_if_split_otherwise(corpus, fitted.learned.vocabulary, fitted.rules)
        return corpus

    def _read(self, X: Source, rules: TextRules) -> Corpus:
        if not isinstance(X, Corpus):
            return read_corpus(X, rules, self.threads, self.progress)
        if origin_of(X).form == "text":
            rules.require_same_tokenizer(X.tokenizer)
        return X

    # Files and pickles.

    @classmethod
    def _from_contents(cls: type[_Self], contents: Contents, tokenizer: Tokenizer | None) -> _Self:
        options = contents.values["options"]
        for name in options.keys() - {entry.name for entry in options_of(cls)}:
            raise InputError(f"its option {name!r} needs a newer fastembed; upgrade")
        model = cls(**{name: _from_saved(value) for name, value in options.items()})
        check_options(model)
        history = history_from(contents.tensor("history", np.float64, None), cls._RECORD)
        rules = TextRules.from_values(contents.values["text_rules"], tokenizer)
        learned = model._restore(contents)
        model._fitted_state = FittedState(cls._KIND, learned, rules, options, history)
        return model.set_params(tokenizer=tokenizer) if callable(tokenizer) else model

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """The attributes are pickled as usual, and the fitted state among them as a model file."""
        self.__sklearn_is_fitted__()  # which upgrades what an old pickle left
        if not type(self).__module__.startswith("fastembed."):
            return super().__reduce_ex__(protocol)
        folder = "neural." if type(self).__module__.startswith("fastembed.neural") else ""
        return *reduce_to_call(folder + type(self).__name__), dict(vars(self))

    def __sklearn_is_fitted__(self) -> bool:
        return self._fitted_state is not None


AnyModel = Model[Any, Any]


# What the rest of the package needs of a model. As methods these would be public.


def kind_of(model: type[AnyModel]) -> str:
    return model._KIND


def fitted_of(model: Model[_Learned, Any]) -> FittedState[_Learned]:
    return model._fitted()


def set_fitted(model: Model[_Learned, Any], fitted: FittedState[_Learned]) -> None:
    model._fitted_state = fitted


def checked_rules(model: AnyModel) -> TextRules:
    """How the model would read its training text, if all its options are sound."""
    model._check_options()
    return model._reading_rules(model._own_rules())


def read_training(model: AnyModel, X: Source) -> Corpus:
    return model._read_training(X).corpus


def fit_on(backend: Backend, model: AnyModel, documents: Documents) -> None:
    model._fit(documents, backend)


def restore_model(kind: type[_Self], contents: Contents, tokenizer: Tokenizer | None) -> _Self:
    return kind._from_contents(contents, tokenizer)


def _to_saved(option: Any) -> Any:
    if isinstance(option, os.PathLike):  # as a plain string it would be taken for a language
        return {"path": os.fspath(option)}
    if isinstance(option, Mapping) and not all(type(as_json(key)) is int for key in option):
        return {"pairs": as_json(list(option.items()))}
    return None if callable(option) else as_json(option)


def _from_saved(option: Any) -> Any:
    if not isinstance(option, dict):
        return option
    if "path" in option:
        return Path(option["path"])
    if "pairs" in option:
        return dict(option["pairs"])
    return {int(key): value for key, value in option.items()}  # JSON turned numbers into text
