"""The folder of a static embedding model, as model2vec and sentence-transformers have it."""

import json
import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np

from ...basics.arrays import Array, bytes_in_pieces, row_runs, slices
from ...basics.errors import DAMAGE_ERRORS, FastembedError, InputError, naming_file, warn
from ...corpus import Vocabulary
from ...corpus.splitters import SPLITTERS
from ...corpus.vocabulary import key_type_of
from ...files.safetensors import laid_end_to_end, split_file, tensors_in
from ...files.writing import write_folder
from ...storage import is_model_file
from ..matrices import Matrix, floats_of
from .rows import Parts, Rows
from .spellings import checked_keys
from .tokenizer_reading import keys_of_tokens
from .tokenizer_writing import TOKENIZERS, describe_tokenizer

_TENSORS, _TOKENIZER, _CONFIG = "model.safetensors", "tokenizer.json", "config.json"
_SUBFOLDER = "0_StaticEmbedding"  # of sentence-transformers
_MATRIX_NAMES = ("embeddings", "embedding.weight")
_MODULE = {
    "idx": 0,
    "name": "0",
    "path": ".",
    "type": "sentence_transformers.models.StaticEmbedding",
}
_HAS_INTEGER_KEYS = "fastembed_integer_keys"
_RUN_KEYS = 2**14


def write_model2vec(folder: Path, parts: Parts, tokenizer: object) -> None:
    if not isinstance(tokenizer, str) or tokenizer not in TOKENIZERS:
        raise InputError(
            f"a model2vec folder can split text as {', '.join(map(repr, TOKENIZERS))} do, but not "
            f"as {tokenizer!r} does; export the vectors with the tokenizer 'whitespace', and give "
            "it your tokens with spaces between them"
        )
    _spare_own_model(folder / _TENSORS)
    keys, matrix = checked_keys(parts.vocabulary, "model2vec"), _tensor_of(parts.matrix)
    _warn_of_losses(keys, tokenizer, parts.subwords is not None)
    config = {
        "model_type": "model2vec",
        "architectures": ["StaticModel"],
        "hidden_dim": matrix.shape[1],
        "embedding_dtype": matrix.dtype.name,
        "normalize": False,
        "max_length": None,  # or only a text's first 512 tokens would count
        _HAS_INTEGER_KEYS: key_type_of(parts.vocabulary) is int,
    }
    described = {
        _TOKENIZER: describe_tokenizer(tokenizer, keys),
        _CONFIG: config,
        "modules.json": [_MODULE],
    }
    files = {name: [json.dumps(value).encode()] for name, value in described.items()}
    header, tensor = laid_end_to_end({_MATRIX_NAMES[0]: matrix}, {"format": "pt"})
    write_folder(folder, {**files, _TENSORS: chain([header], bytes_in_pieces(tensor))})


def _spare_own_model(path: Path) -> None:
    """A user's own model is often saved under this very name."""
    if not is_model_file(str(path)):
        return
    with _parsing(path):
        header, _ = split_file(np.memmap(path, mode="r"))
    if any(name.startswith("vocabulary.") for name in header):
        raise InputError(
            f"{path}: is a model that fastembed saved, and the export would replace it; export to "
            "another folder"
        )


def _tensor_of(matrix: Matrix) -> Array:
    """The folder has no step for each row, so only float16 within its own range stays small."""
    if matrix.dtype != np.float16:
        return floats_of(matrix)
    halves, limits = np.empty(matrix.shape, np.float16), np.finfo(np.float16)
    for run in row_runs(halves):
        largest = np.abs(floats := matrix[run]).max(axis=1)
        if ((largest > limits.max) | ((largest > 0) & (largest < limits.smallest_normal))).any():
            return floats_of(matrix)
        halves[run] = floats
    return halves


def _warn_of_losses(keys: list[str], tokenizer: str, has_subwords: bool) -> None:
    if has_subwords:
        warn(
            "a model2vec folder cannot hold the n-grams, so it leaves out unseen words that have "
            "a vector here; format='fasttext' keeps them"
        )
    split = SPLITTERS[tokenizer].split
    tokens = chain.from_iterable(split(keys[run]) for run in slices(len(keys), _RUN_KEYS))
    if idle := [(key, cut) for key, cut in zip(keys, tokens, strict=True) if cut != [key]]:
        key, cut = map(reprlib.repr, idle[0])
        warn(
            f"no text can reach {len(idle):,} of the keys, since the tokenizer {tokenizer!r} turns "
            f"{key} into {cut}; name the tokenizer that the vectors were trained with, or rename "
            "such keys"
        )


def is_model2vec(folder: Path) -> bool:
    return any((folder / name).exists() for name in (_TENSORS, _TOKENIZER, _SUBFOLDER))


def read_model2vec(folder: Path, limit: int | None) -> Parts:
    inner = folder / _SUBFOLDER if (folder / _SUBFOLDER).is_dir() else folder
    with _parsing(inner / _TOKENIZER) as path:
        keys = keys_of_tokens(json.loads(path.read_bytes()))
    with _parsing(inner / _TENSORS) as path:
        header, data = split_file(np.memmap(path, mode="r"))
        rows = _token_rows(path, tensors_in(data, header), keys, limit)
    keys, matrix = rows.finish()
    with _parsing(folder / _CONFIG) as path:
        config = json.loads(path.read_bytes()) if path.exists() else {}
        return Parts(Vocabulary(map(int, keys) if config.get(_HAS_INTEGER_KEYS) else keys), matrix)


def _token_rows(path: Path, tensors: dict[str, Array], keys: list[str], limit: int | None) -> Rows:
    """What the model averages. If its vocabulary is quantised, tokens share rows."""
    matrix = next((tensors[name] for name in _MATRIX_NAMES if name in tensors), None)
    if matrix is None:
        raise InputError(
            f"{path}: is not a model of static, dense embeddings, since it has no tensor "
            f"{' or '.join(map(repr, _MATRIX_NAMES))}; model2vec can distil one from a transformer"
        )
    if matrix.ndim != 2:
        raise ValueError("its embeddings are not a matrix")
    mapping = tensors.get("mapping", np.arange(len(matrix)))
    weights = tensors.get("weights", np.ones(len(keys)))
    for tensor in (mapping, weights):
        if tensor.shape != (len(keys),):
            raise ValueError(
                f"it is for {tensor.size:,} tokens, but {_TOKENIZER} has {len(keys):,}"
            )
    if mapping.dtype.kind not in "iu" or ((mapping < 0) | (mapping >= len(matrix))).any():
        raise ValueError("its mapping names rows that it does not have")
    rows = Rows(path, matrix.shape[1], len(keys), limit)
    for run in slices(len(keys[:limit]), _RUN_KEYS):
        with np.errstate(all="ignore"):  # `add` reports what is not finite
            vectors = np.multiply(matrix[mapping[run]], weights[run, None], dtype=np.float32)
        rows.add(keys[run], vectors)
    return rows


@contextmanager
def _parsing(path: Path) -> Iterator[Path]:
    """JSON can hold anything anywhere, so damage shows as any of these errors."""
    try:
        with naming_file(path):
            yield path
    except FastembedError:
        raise
    except DAMAGE_ERRORS as error:
        reason = f"it lacks or has an unknown {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: is damaged ({reason}); download or copy it again") from error
