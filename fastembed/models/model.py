"""What every model shares: scikit-learn's protocol, reading documents, and the model file."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from ..basics.arrays import Array
from ..basics.errors import InputError, InputTypeError, NotFittedError
from ..basics.options import SEED, SWITCH, THREADS, check_options, option, options_of
from ..corpus import Corpus, Source, Vocabulary
from ..corpus.corpus import origin_of
from ..corpus.tokenizers import STOP_WORDS, TOKENIZER, StopWords, TextRules, Tokenizer
from ..corpus.vocabulary import key_type_of
from ..files.atomic import require_writable
from ..files.plots import plot_losses
from ..runtime.machine import current_isa, usable_cpus
from ..runtime.training import Epoch, history_from, history_to
from ..storage import Contents, as_json, write_contents
from .checkpoint import Checkpoint

_ModelT = TypeVar("_ModelT", bound="BaseModel")
_UnsupervisedT = TypeVar("_UnsupervisedT", bound="Model[Any]")
_Output = TypeVar("_Output")


@dataclass(kw_only=True, eq=False, repr=False)
class BaseModel(ABC):
    tokenizer: Tokenizer | None = option(
        None, TOKENIZER.or_none(), "how text is split: whitespace (the default) or words"
    )
    stop_words: StopWords = option(None, STOP_WORDS, "words to leave out: english")
    threads: int | None = option(None, THREADS, "by default, the CPUs that this process may use")
    seed: int = option(0, SEED, "the start of every random choice")
    progress: bool | None = option(
        None, SWITCH.or_none(), "show a bar; by default, on a terminal or in a notebook"
    )

    _KIND: ClassVar[str]
    """The model's name in files."""
    _RECORD: ClassVar[type[Epoch]] = Epoch

    if TYPE_CHECKING:  # learned by every model, and so not options

        def __post_init__(self) -> None:
            self.vocabulary_: Vocabulary
            self.history_: list[Epoch]

    def plot_loss(self, ax: Any = None) -> Any:
        """Draws `history_` on matplotlib's axes, or on new ones, and returns them."""
        return plot_losses([epoch.loss for epoch in self.history_], ax)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Names for the columns of `transform`."""
        self._require_fitted()
        prefix = type(self).__name__.lower()
        return np.array([f"{prefix}{i}" for i in range(self._n_features())], dtype=object)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in options_of(self)}

    def set_params(self: _ModelT, **params: Any) -> _ModelT:
        known = self.get_params()
        for name in params.keys() - known.keys():
            raise InputError(
                f"{type(self).__name__} has no option {name!r}; it has {', '.join(known)}"
            )
        vars(self).update(params)
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model to one file, which `fastembed.load` opens. All of it or nothing."""
        self._require_fitted()
        contents = Contents(self._KIND)
        contents.values["options"] = self._fitted_options
        contents.values["text_rules"] = self._text_rules.to_values()
        contents.tensors["history"] = history_to(self.history_)
        self._store(contents)
        write_contents(path, contents)

    @classmethod
    def _from_contents(
        cls: type[_ModelT], contents: Contents, tokenizer: Tokenizer | None
    ) -> _ModelT:
        options = contents.values["options"]
        for name in options.keys() - cls().get_params().keys():
            raise InputError(f"its option {name!r} needs a newer fastembed; upgrade")
        model = cls(**{name: _numbered(value) for name, value in options.items()})
        check_options(model)
        model._fitted_options = options
        model.history_ = history_from(contents.tensor("history", np.float64, None), cls._RECORD)
        model._restore(contents)
        model._text_rules = TextRules.from_values(contents.values["text_rules"], tokenizer)
        if callable(tokenizer):
            model.tokenizer = tokenizer
        return model

    @abstractmethod
    def _n_features(self) -> int: ...

    @abstractmethod
    def _store(self, contents: Contents) -> None:
        """Adds what was learned."""

    @abstractmethod
    def _restore(self, contents: Contents) -> None:
        """Takes back what `_store` added, checking whatever C will index with."""

    def _own_rules(self) -> TextRules:
        return TextRules.of(self.tokenizer or "whitespace", self.stop_words)

    def _read_training(self, X: Source) -> tuple[Corpus, TextRules]:
        rules = self._own_rules()
        if isinstance(X, Corpus):
            rules = TextRules(self.tokenizer or X.tokenizer, X.stop_words | rules.stop_words)
        return self._read(X, rules), rules

    def _check_before_reading(self) -> None:
        check_options(self)
        current_isa()
        if path := getattr(self, "checkpoint", None):
            require_writable(path)

    def _check_before_training_on(self) -> None:
        self._check_before_reading()
        now = self._saved_options()
        for name in ("tokenizer", "stop_words"):
            if now[name] != self._fitted_options[name]:
                raise InputError(f"only fit can change {name}, which made the model's words")

    def _note_fit(self, rules: TextRules) -> None:
        """The file says how the model was trained, whatever `set_params` does later."""
        self._text_rules, self._fitted_options = rules, self._saved_options()

    def _saved_options(self) -> dict[str, Any]:
        values = {o.name: getattr(self, o.name) for o in options_of(self) if o.saved}
        return {name: None if callable(value) else as_json(value) for name, value in values.items()}

    def _open_checkpoint(
        self,
        path: str | os.PathLike[str],
        corpus: int,
        past: Sequence[Epoch],
        *,
        every_epoch: bool,
        run: dict[str, Any] | None = None,
        inputs: dict[str, int] | None = None,
    ) -> Checkpoint:
        """`corpus` and `inputs` are checksums, and `run` is what else the result depends on."""
        options = {"model": self._KIND} | self._saved_options() | {"threads": None} | (run or {})
        del options["progress"]
        checksums = {"corpus": corpus} | (inputs or {})
        return Checkpoint(path, options, checksums, past, every_epoch=every_epoch)

    def _read_new(self, X: Source) -> Corpus:
        """Documents for a fitted model, split as its training text was."""
        self._require_fitted()
        corpus = self._read(X, self._text_rules)
        given, known = key_type_of(corpus.vocabulary), key_type_of(self.vocabulary_)
        if corpus.n_tokens and given is not known:
            raise InputTypeError(
                f"the model's words are {known.__name__}, but these are {given.__name__}; give "
                "documents in the form it was fitted on, or name a matrix's columns with "
                "Corpus.from_counts(matrix, vocabulary)"
            )
        return corpus

    def _read(self, X: Source, rules: TextRules) -> Corpus:
        if isinstance(X, Corpus):
            if origin_of(X).form == "text" and not rules.agrees_with(X.tokenizer):
                raise InputError(
                    f"the corpus was split with tokenizer={X.tokenizer!r}, but the model has "
                    f"tokenizer={rules.tokenizer!r}; give both the same"
                )
            return X
        return Corpus(
            X,
            tokenizer=rules.tokenizer,
            stop_words=rules.stop_words,
            threads=self.threads,
            progress=self.progress,
        )

    def _n_threads(self) -> int:
        THREADS.check("threads", self.threads)
        return int(self.threads or usable_cpus())

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")

    def __sklearn_is_fitted__(self) -> bool:
        return "_text_rules" in vars(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(two_d_array=False, string=True),
        )

    if not TYPE_CHECKING:  # which would otherwise accept every misspelt attribute

        def __getattr__(self, name: str) -> Any:
            if name.endswith("_") and not name.startswith("_"):
                self._require_fitted()
                if isinstance(learned := getattr(type(self), name, None), property):
                    return learned.__get__(self)  # again, since Python has dropped its error
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def __repr__(self) -> str:
        changed = [
            f"{entry.name}={getattr(self, entry.name)!r}"
            for entry in options_of(self)
            if repr(getattr(self, entry.name)) != repr(entry.default)
        ]
        return f"{type(self).__name__}({', '.join(changed)})"


@dataclass(kw_only=True, eq=False, repr=False)
class Model(BaseModel, Generic[_Output]):
    """A model that learns from documents alone."""

    def fit(self: _UnsupervisedT, X: Source, y: object = None) -> _UnsupervisedT:
        """Learns afresh from the documents. If it fails, an earlier fit stays as it was."""
        self._fit_documents(X)
        return self

    def fit_transform(self, X: Source, y: object = None) -> _Output:
        """Fits the documents and transforms them, reading them only once."""
        return self.transform(self._fit_documents(X))

    @abstractmethod
    def transform(self, X: Source) -> _Output:
        """One result for each document, such as a row of features."""

    @abstractmethod
    def _fit(self, corpus: Corpus, rules: TextRules) -> None:
        """Trains, and sets the learned attributes only when all went well."""

    def _fit_documents(self, X: Source, check: Callable[[Corpus], None] | None = None) -> Corpus:
        self._check_before_reading()
        corpus, rules = self._read_training(X)
        if check:
            check(corpus)
        self._fit(corpus, rules)
        self._note_fit(rules)
        return corpus


def _numbered(option: Any) -> Any:
    """Options that are dicts have numbers for keys, which JSON turned into text."""
    return (
        {int(key): value for key, value in option.items()} if isinstance(option, dict) else option
    )
