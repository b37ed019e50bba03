"""gensim's general helpers."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from numbers import Integral
from typing import IO, Any, TypeVar

import numpy as np
from smart_open import open

from ...basics.errors import InputError
from ...files.writing import open_output
from ._files import FilePath
from ._saving import SaveLoad
from ._saving.gensim_files import with_extension
from ._streams import (
    ClippedCorpus,
    FakeDict,
    RepeatCorpus,
    SlicedCorpus,
    chunkize,
    chunkize_serial,
    dict_from_corpus,
    get_max_id,
    is_corpus,
    is_empty,
)
from ._text import any2unicode, any2utf8, deaccent, simple_preprocess, simple_tokenize, tokenize
from ._unsupported import USE_GENSIM, lacking

__all__ = [
    "RULE_DEFAULT",
    "RULE_DISCARD",
    "RULE_KEEP",
    "ClippedCorpus",
    "FakeDict",
    "RepeatCorpus",
    "SaveLoad",
    "SlicedCorpus",
    "any2unicode",
    "any2utf8",
    "chunkize",
    "chunkize_serial",
    "deaccent",
    "dict_from_corpus",
    "effective_n_jobs",
    "file_or_filename",
    "flatten",
    "get_max_id",
    "get_random_state",
    "grouper",
    "identity",
    "is_corpus",
    "is_empty",
    "keep_vocab_item",
    "open",
    "open_file",
    "prune_vocab",
    "revdict",
    "save_as_line_sentence",
    "simple_preprocess",
    "simple_tokenize",
    "smart_extension",
    "to_unicode",
    "to_utf8",
    "tokenize",
]

RULE_DEFAULT, RULE_DISCARD, RULE_KEEP = range(3)
"""What a `trim_rule` returns for a word: go by `min_count`, drop it, or keep it."""

grouper, to_unicode, to_utf8 = chunkize_serial, any2unicode, any2utf8

_Value = TypeVar("_Value")
TrimRule = Callable[[Any, int, int], int | None] | None


def keep_vocab_item(word: Any, count: int, min_count: int, trim_rule: TrimRule = None) -> bool:
    rule = trim_rule(word, count, min_count) if trim_rule else RULE_DEFAULT
    return rule == RULE_KEEP or (rule != RULE_DISCARD and count >= min_count)


def prune_vocab(vocab: dict[Any, int], min_reduce: int, trim_rule: TrimRule = None) -> int:
    """Removes the words that occur less than `min_reduce` times, and returns their total count."""
    rare = [
        word for word, n in vocab.items() if not keep_vocab_item(word, n, min_reduce, trim_rule)
    ]
    return sum(map(vocab.pop, rare))


def get_random_state(seed: Any) -> np.random.RandomState:
    """None gives NumPy's global generator, which `numpy.random.seed` sets."""
    if isinstance(seed, np.random.RandomState):
        return seed
    if isinstance(seed, Integral):
        return np.random.RandomState(int(seed))
    if seed is None or seed is np.random:
        return np.random.mtrand._rand  # noqa: SLF001 (it has no public name)
    raise InputError(f"a seed must be an integer, a RandomState or None, not {seed!r}")


def effective_n_jobs(n_jobs: int | None) -> int:
    """None means one, -1 every CPU, -2 all but one, and so on."""
    if n_jobs == 0:
        raise InputError("n_jobs cannot be 0; pass 1 for one job, or -1 for one on each CPU")
    if n_jobs is not None and n_jobs < 0:
        return max(1, (os.cpu_count() or 1) + n_jobs + 1)
    return n_jobs or 1


def identity(p: _Value) -> _Value:
    return p


def revdict(d: Mapping[Any, Any]) -> dict[Any, Any]:
    return {value: key for key, value in dict(d).items()}


def flatten(nested_list: Iterable[Any]) -> list[Any]:
    """The items of lists within lists, to any depth. Strings stay whole."""
    return list(_leaves(nested_list))


def _leaves(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        is_leaf = isinstance(item, str) or not isinstance(item, Iterable)
        yield from [item] if is_leaf else _leaves(item)


def file_or_filename(input: Any) -> IO[bytes]:
    """A path, opened; or an open file, at its start."""
    if isinstance(input, str | os.PathLike):
        input = open(os.fspath(input), "rb")
    else:
        input.seek(0)
    return input  # type: ignore[no-any-return]


def open_file(input: Any) -> AbstractContextManager[IO[bytes]]:
    """As `file_or_filename`, for a `with` block, which closes only a file that was opened here."""
    file = file_or_filename(input)
    return nullcontext(file) if file is input else file


def smart_extension(fname: FilePath, ext: str) -> str:
    """Adds an extension, before any that names a compression: "a.gz" becomes "a.index.gz"."""
    return with_extension(os.fspath(fname), ext)


def save_as_line_sentence(corpus: Iterable[Iterable[str]], filename: FilePath) -> None:
    """Writes each list of tokens as a line, as `LineSentence` and `corpus_file` read them."""
    with open_output(filename) as file:
        file.writelines(f"{' '.join(tokens)}\n".encode() for tokens in corpus)


_OTHERS = """
    InputQueue RepeatCorpusNTimes copytree_hardlink deprecated getNS get_my_ip iter_windows
    lazy_flatten merge_counts mock_data mock_data_row pyro_daemon randfname sample_dict
    strided_windows synchronous toptexts trim_vocab_by_freq upload_chunked
"""
__getattr__ = lacking(
    __name__,
    {
        **dict.fromkeys(_OTHERS.split(), USE_GENSIM),
        "check_output": "use subprocess.check_output",
        "decode_htmlentities": "use html.unescape",
        "pickle": "use the object's save method, or pickle.dump",
        "safe_unichr": "use chr",
        "unpickle": "use SaveLoad.load, or pickle.load if you trust the file",
    },
)
