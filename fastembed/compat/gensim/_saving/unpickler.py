"""Reads a pickle of gensim's without running anything that it names.

While the pickle is read, each name in it becomes a class that only notes how it was called. Plain
data is then built from those notes, by the fixed list of functions here.
"""

import pickle
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from typing import Any, BinaryIO, ClassVar

from ....basics.errors import FastembedError, InputError
from .known_names import CLASSES, FUNCTIONS, refusal, usual_name
from .numpy_values import NUMBER_TYPES, array_of, plain_dtype, random_state, sparse_matrix
from .records import Function, Record

ATOMS = frozenset({str, int, float, bool, type(None)})
TYPES: dict[str, type] = {
    **{f"builtins.{kind.__name__}": kind for kind in (int, float, str, list, dict, set)},
    **{f"numpy.{name}": kind for name, kind in NUMBER_TYPES.items()},
}
"""These may be values, as a model's `dtype` or a defaultdict's factory is."""


def read_pickle(file: BinaryIO, path: object) -> Any:
    try:
        return _Builder().build(_Unpickler(file, path).load())
    except (FastembedError, OSError):
        raise
    except Exception as error:  # a damaged pickle can raise nearly anything
        raise InputError(
            f"{path}: the pickle is damaged or cut short ({error!r}); restore it from a copy"
        ) from error


class _Call:
    name: ClassVar[str]
    args: tuple[Any, ...]
    state: Any = None
    pairs: dict[Any, Any]

    def __new__(cls, *args: Any) -> "_Call":
        call = super().__new__(cls)
        call.args, call.pairs = args, {}
        return call

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        self.pairs[key] = value


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: BinaryIO, path: object) -> None:
        super().__init__(file, encoding="latin-1")
        self._path = path

    def find_class(self, module: str, name: str) -> type[_Call]:
        usual = usual_name(module, name)
        if not any(usual in known for known in (_BUILDERS, TYPES, CLASSES, FUNCTIONS)):
            raise refusal(self._path, f"{module}.{name}")
        return type("Call", (_Call,), {"name": usual})


class _Builder:
    def __init__(self) -> None:
        self._built: dict[int, Any] = {}

    def build(self, value: Any) -> Any:
        if type(value) in ATOMS or isinstance(value, bytes | bytearray | memoryview):
            return value
        if id(value) not in self._built:
            self._built[id(value)] = self._build_new(value)
        return self._built[id(value)]

    def _build_new(self, value: Any) -> Any:
        if isinstance(value, _Call):
            return self._called(value)
        if isinstance(value, type):
            name = vars(value)["name"]
            return TYPES.get(name) or Function(name)
        if isinstance(value, dict):
            if _are_atoms(value) and _are_atoms(value.values()):
                return value
            return {self.build(key): self.build(item) for key, item in value.items()}
        return value if _are_atoms(value) else type(value)(map(self.build, value))

    def _called(self, call: _Call) -> Any:
        if call.name in CLASSES:  # known before its parts, which may refer back to it
            record = self._built[id(call)] = _record({}, Function(call.name))
            record.update(self.build(call.state) or {})
            return record
        state = self.build(call.state)
        if call.name not in _BUILDERS:
            raise ValueError(f"it would call {call.name}")
        built = _BUILDERS[call.name](state, *map(self.build, call.args))
        if call.pairs:
            built.update(self.build(call.pairs))
        return built


def _are_atoms(values: Any) -> bool:
    return ATOMS.issuperset(map(type, values))


# Each builder gets the state that the pickle set, and then the arguments of the call.


def _record(state: Any, kind: Function, *_: Any) -> Record:
    if kind.name not in CLASSES:
        raise ValueError(f"it would make a {kind.name}")
    return Record(kind.short_name, state or {})


def _matrix_market(state: Any, kind: Function, checksum: int, given: Any) -> Record:
    *fields, attributes = state or given
    names = ("input", "num_docs", "num_nnz", "num_terms", "transposed")
    return _record(dict(zip(names, fields, strict=True)) | attributes, kind)


def _array(state: Any, *_: Any) -> Any:
    shape, dtype, is_fortran, data = state[-4:]
    return array_of(data, dtype, shape, "F" if is_fortran else "C")


def _random_state(state: Any, *_: Any) -> Any:
    if isinstance(state, tuple):  # before NumPy 1.17
        return random_state(*state[1:])
    twister = state["state"]
    return random_state(twister["key"], twister["pos"], state["has_gauss"], state["gauss"])


def _sparse(kind: str) -> Callable[[Any], Any]:
    def build(state: Any) -> Any:
        if state["data"] is None:  # its arrays are in side files
            return Record(kind, state)
        parts = (state[name] for name in ("_shape", "data", "indices", "indptr"))
        return sparse_matrix(kind, *parts)

    return build


def _partial(state: Any, function: Function) -> Function:
    """gensim's own hold only what the object has as attributes too."""
    return Function(function.name)


def _nothing(*_: Any) -> None:
    return None


_BUILDERS: dict[str, Callable[..., Any]] = {
    "builtins.set": lambda _, items=(): set(items),
    "builtins.frozenset": lambda _, items=(): frozenset(items),
    "builtins.bytes": lambda _: b"",
    "builtins.object": _nothing,
    "_codecs.encode": lambda _, text, encoding: str.encode(text, "latin-1"),  # bytes in protocol 2
    "copyreg._reconstructor": _record,
    "collections.Counter": lambda _, counts: Counter(dict(counts)),
    "collections.OrderedDict": lambda _, pairs=(): OrderedDict(pairs),
    "collections.defaultdict": lambda _, factory=None: defaultdict(factory),
    "functools.partial": _partial,
    "numpy.dtype": lambda state, code, *_: plain_dtype(state[1] + code),
    "numpy.ndarray": _nothing,
    "numpy.memmap": _nothing,
    "numpy._core.multiarray._reconstruct": _array,
    "numpy._core.multiarray.scalar": lambda _, dtype, data: array_of(data, dtype, ())[()],
    "numpy._core.numeric._frombuffer": lambda _, *args: array_of(*args),
    "numpy.random.__RandomState_ctor": _random_state,
    "numpy.random._pickle.__randomstate_ctor": _random_state,
    # A RandomState's own state repeats all that matters of these.
    "numpy.random._pickle.__bit_generator_ctor": _nothing,
    "numpy.random._mt19937.MT19937": _nothing,
    "numpy.random.bit_generator.SeedSequence": _nothing,
    "numpy.random.bit_generator.__pyx_unpickle_SeedSequence": _nothing,
    "scipy.sparse._csr.csr_matrix": _sparse("csr_matrix"),
    "scipy.sparse._csc.csc_matrix": _sparse("csc_matrix"),
    "gensim.corpora._mmreader.__pyx_unpickle_MmReader": _matrix_market,
}
