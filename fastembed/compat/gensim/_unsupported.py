"""The error for what gensim has and this layer lacks, and the warning for what it deprecates."""

import sys
import warnings
from collections.abc import Callable, Mapping
from importlib.abc import MetaPathFinder
from typing import Any, NoReturn

from ...basics.errors import FastembedError

LAYER = __name__.rpartition(".")[0]
USE_GENSIM = "use gensim itself for this"


class UnsupportedError(FastembedError, NotImplementedError):
    """gensim can do this, and the layer cannot."""


class UnsupportedImportError(UnsupportedError, ImportError):
    """gensim has this module, and the layer lacks it."""


def unsupported(what: str, remedy: str) -> UnsupportedError:
    return UnsupportedError(f"{what} is not supported by fastembed; {remedy}")


def deprecate(name: str, successor: str) -> None:
    warnings.warn(f"{name} is deprecated; use {successor}", DeprecationWarning, stacklevel=3)


def gensim_name(name: str) -> str:
    """The dotted name that gensim has for one of this layer's."""
    return f"gensim{name.removeprefix(LAYER)}" if name.startswith(LAYER) else name


def lacking(module: str, remedies: Mapping[str, str]) -> Callable[[str], Any]:
    """A module's `__getattr__`, for gensim's names that it lacks.

    Programs often import more than they use, so importing such a name works and using it raises.
    """
    stand_ins = {
        name: _Lacking(name, (), {"_what": f"{gensim_name(module)}.{name}", "_remedy": remedy})
        for name, remedy in remedies.items()
    }

    def __getattr__(name: str) -> Any:
        if name not in stand_ins:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return stand_ins[name]

    return __getattr__


def refuse_imports(package: str, remedies: Mapping[str, str]) -> None:
    """Makes importing these modules of the package an error that says what to do instead."""
    _Refusal.remedies |= {f"{package}.{name}": remedy for name, remedy in remedies.items()}


class _Lacking(type):
    _what: str
    _remedy: str

    def __init__(cls, name: str, bases: tuple[type, ...], attributes: dict[str, Any]) -> None:
        if bases:
            cls()

    def __call__(cls, *args: Any, **kwargs: Any) -> NoReturn:
        raise unsupported(cls._what, cls._remedy)

    def __getattr__(cls, name: str) -> NoReturn:
        if name.startswith("_"):  # as `inspect` and notebooks probe for
            raise AttributeError(name)
        raise unsupported(cls._what, cls._remedy)


class _Refusal(MetaPathFinder):
    """It is asked last, so only about modules that nothing else has found."""

    remedies: dict[str, str] = {}  # noqa: RUF012

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> None:
        if remedy := self.remedies.get(fullname):
            raise UnsupportedImportError(str(unsupported(gensim_name(fullname), remedy)))


sys.meta_path.append(_Refusal())
