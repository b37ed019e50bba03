"""The base class of all that can be saved."""

import logging
import os
import platform
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from datetime import datetime
from typing import IO, Any, BinaryIO, TypeVar

from ...._version import __version__
from ....basics.errors import DAMAGE_ERRORS, FastembedError, InputError, InputTypeError
from ....files.compression import is_packed
from ....files.locations import is_url, pieces_of
from ....files.scratch import append_to, scratch_file
from ....files.signatures import HEAD_BYTES, is_pickle, require_unpacked
from ....loading.load import GENSIM_KIND, contents_of, restore
from ....storage import Contents, starts_model_file, write_contents
from ....storage.model_file import contents_of_file, file_pieces, opened
from .._files import FilePath, writable
from .._unsupported import LAYER, USE_GENSIM, unsupported
from .gensim_files import cannot_map, read_gensim_file
from .packing import Packer, Unpacker
from .records import Record

GENSIM_VERSION = "4.4.0"
"""The release whose interface this layer has."""

logger = logging.getLogger("gensim.utils")

_Self = TypeVar("_Self", bound="SaveLoad")
_Target = FilePath | IO[bytes]
_EVENTS = "lifecycle_events"
_CLASSES: dict[str, type["SaveLoad"]] = {}


class SaveLoad:
    """Gives a class `save` and `load`. By default its attributes are saved, if they are plain data.

    A subclass may say otherwise with `_to_saved`, `_from_saved` and `_from_gensim`.
    """

    lifecycle_events: list[dict[str, Any]] | None

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        _CLASSES[_saved_name(cls)] = cls

    def add_lifecycle_event(
        self, event_name: str, log_level: int | None = logging.INFO, **event: Any
    ) -> None:
        """Logs the event and adds it to `lifecycle_events`, unless that was set to None."""
        entry = deepcopy(event) | {
            "datetime": datetime.now().isoformat(),
            "gensim": GENSIM_VERSION,
            "fastembed": __version__,
            "python": sys.version,
            "platform": f"{platform.system()}-{platform.release()}-{platform.machine()}",
            "event": event_name,
        }
        if log_level:
            logger.log(log_level, "%s: %s", type(self).__name__, entry)
        if (events := vars(self).setdefault(_EVENTS, [])) is not None:
            events.append(entry)

    def save(
        self,
        fname_or_handle: _Target,
        separately: Iterable[str] | None = None,
        sep_limit: int = 10 * 1024**2,
        ignore: Iterable[str] = frozenset(),
        pickle_protocol: int = 4,
    ) -> None:
        """Writes one model file, compressed if its name says so. All of it or nothing.

        Attributes in `ignore` come back as None. The file is no pickle, and every matrix in it can
        be mapped, so `separately`, `sep_limit` and `pickle_protocol` have nothing to decide.
        """
        self.add_lifecycle_event("saving", fname_or_handle=str(fname_or_handle))
        contents = _contents(self, [ignore] if isinstance(ignore, str) else list(ignore or ()))
        target = fname_or_handle
        if isinstance(target, str | os.PathLike) and not (is_url(target) or is_packed(target)):
            write_contents(target, contents)
        else:
            with writable(target) as file:
                file.writelines(file_pieces(contents))

    @classmethod
    def load(cls, fname: _Target, mmap: str | None = None) -> Any:
        """Opens what `save` wrote, here or in gensim 4. No code in the file is ever run.

        With `mmap="r"` the matrices are mapped and read-only, so processes share them.
        """
        name = os.fspath(fname) if isinstance(fname, str | os.PathLike) else repr(fname)
        with _opened(fname) as file, _naming_damage(name):
            head = file.read(HEAD_BYTES)
            file.seek(0)
            if starts_model_file(head):
                loaded = _from_model_file(file, name, mmap, cls)
            elif is_pickle(head) or head.startswith(b"ccopy_reg"):
                loaded = from_gensim(read_gensim_file(file, name, mmap), cls)
            else:
                require_unpacked(name, head)
                raise InputError(
                    f"{name}: is not a file that a save method wrote. Open word2vec's text or "
                    "binary vectors with KeyedVectors.load_word2vec_format, and fastText's .bin "
                    "with load_facebook_model"
                )
        if not isinstance(loaded, SaveLoad):
            raise InputError(f"{name}: holds a {type(loaded).__name__}, not one of gensim's models")
        loaded.add_lifecycle_event("loaded", fname=name)
        return loaded

    def _to_saved(self) -> tuple[Any, dict[str, Any]]:
        """The native object for `fastembed.load` to find in the file, or None; and the rest."""
        return None, dict(vars(self))

    @classmethod
    def _from_saved(cls: type[_Self], native: Any, state: dict[str, Any]) -> _Self:
        return with_attributes(cls, state)

    @classmethod
    def _from_gensim(cls: type[_Self], record: Record) -> _Self:
        return with_attributes(cls, {name: from_gensim(value) for name, value in record.items()})


_CLASSES["SaveLoad"] = SaveLoad


def from_gensim(value: Any, asked: type[SaveLoad] = SaveLoad) -> Any:
    """The layer's object for a record. Any other value stays as it is."""
    if not isinstance(value, Record):
        return value
    if value.built is None:
        value.built = _class_for([value.kind], asked)._from_gensim(value)  # noqa: SLF001
        _carry_events(value, value.built)
    return value.built


def with_attributes(kind: type[_Self], attributes: dict[str, Any]) -> _Self:
    """An object with these attributes, made without calling its `__init__`."""
    made = object.__new__(kind)
    vars(made).update(attributes)
    return made


def _carry_events(state: dict[str, Any], made: SaveLoad) -> None:
    if _EVENTS in state:
        made.lifecycle_events = state[_EVENTS]


def _saved_name(kind: type) -> str:
    """The layer's classes go by their bare names, so they can move between its modules."""
    is_own = kind.__module__.startswith(LAYER)
    return kind.__name__ if is_own else f"{kind.__module__}.{kind.__qualname__}"


def _class_for(names: list[str], asked: type[SaveLoad]) -> type[SaveLoad]:
    """The first that is known, or a user's subclass of it if `load` was called on that."""
    found = next((_CLASSES[name] for name in names if name in _CLASSES), None)
    if found is None:
        raise unsupported(f"gensim's {names[0]}", USE_GENSIM)
    return asked if issubclass(asked, found) and not asked.__module__.startswith(LAYER) else found


def _parts_of(value: object) -> tuple[list[str], Any, dict[str, Any]] | None:
    """The names of its class and their bases, its native object and its state."""
    if not isinstance(value, SaveLoad):
        return None
    native, state = value._to_saved()  # noqa: SLF001
    events = {_EVENTS: value.lifecycle_events} if _EVENTS in vars(value) else {}
    names = [_saved_name(kind) for kind in type(value).__mro__ if issubclass(kind, SaveLoad)]
    return [name for name in names if not name.startswith("_")], native, state | events


def _built(parts: Any, asked: type[SaveLoad] = SaveLoad) -> SaveLoad:
    names, native, state = parts
    made = _class_for(names, asked)._from_saved(native, dict(state))  # noqa: SLF001
    _carry_events(state, made)
    return made


def _contents(value: SaveLoad, ignored: list[str]) -> Contents:
    names, native, state = _parts_of(value) or ([], None, {})
    for name in ignored:
        if name in state:
            state[name] = None
        elif getattr(value, name, None) is not None:
            raise unsupported(f"saving a {names[0]} without its {name}", "leave it out of ignore=")
    contents = contents_of(native) or Contents(GENSIM_KIND)
    packer = Packer(contents.tensors, _parts_of)
    try:
        packed = {name: packer.pack(item, name) for name, item in state.items()}
    except RecursionError:
        raise InputTypeError(
            f"cannot save a {names[0]} that refers to itself; use pickle"
        ) from None
    contents.values[GENSIM_KIND] = {"classes": names, "state": packed}
    return contents


def _from_model_file(
    file: BinaryIO, name: str, mmap: str | None, asked: type[SaveLoad]
) -> SaveLoad:
    if mmap not in (None, "r", "c"):  # copy-on-write is a private copy, as reading it gives
        raise unsupported(f"mmap={mmap!r} for a model file", "pass mmap='r' or None")
    is_mapped = mmap == "r"
    if is_mapped and is_packed(name):
        raise cannot_map(name)
    contents = contents_of_file(file, name, mmap=is_mapped, verify=not is_mapped)
    if (own := contents.values.pop(GENSIM_KIND, None)) is None:
        raise InputError(
            f"{name}: holds a native {contents.kind}, which this layer did not save; open it with "
            "fastembed.load"
        )
    native = None if contents.kind == GENSIM_KIND else restore(contents, None, name)
    unpacker = Unpacker(contents, is_mapped, _built)
    state = {name: unpacker.unpack(item) for name, item in own["state"].items()}
    return _built((own["classes"], native, state), asked)


@contextmanager
def _opened(source: _Target) -> Iterator[BinaryIO]:
    if isinstance(source, str | os.PathLike):
        with opened(source) as file:
            yield file
    else:
        with scratch_file() as copy:
            copy.seek(append_to(copy, pieces_of(source)))  # type: ignore[arg-type]
            yield copy


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except FastembedError:
        raise
    except DAMAGE_ERRORS as error:
        raise InputError(
            f"{name}: lacks a part of the model, or has one of the wrong kind ({error!r}); it is "
            "damaged, or from gensim 3 or older"
        ) from error
