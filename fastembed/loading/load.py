"""Opens a model file as the object that wrote it."""

import os
from typing import Any

from ..basics.errors import InputError
from ..basics.options import LOCATION
from ..classify import TextClassifier
from ..corpus.corpus import CORPUS_KIND, Corpus, restore_corpus
from ..corpus.tokenizers import TOKENIZER, Tokenizer
from ..embeddings import Doc2Vec, Doc2VecC, GloVe, Word2Vec
from ..models.model import AnyModel, Model, kind_of, restore_model
from ..phrases import Phrases
from ..storage import Contents, read_contents
from ..topics import (
    LDA,
    LSI,
    PLSI,
    CovariateLDA,
    DynamicLDA,
    LabeledLDA,
    ShortTextTopics,
    VariationalLDA,
)
from ..training import checkpoint
from ..vectors.vectors import VECTORS_KIND, Vectors, restore_vectors

MODELS: dict[str, type[AnyModel]] = {
    kind_of(model): model
    for model in (
        Word2Vec,
        GloVe,
        Doc2Vec,
        Doc2VecC,
        LDA,
        CovariateLDA,
        DynamicLDA,
        LabeledLDA,
        ShortTextTopics,
        VariationalLDA,
        PLSI,
        LSI,
        Phrases,
        TextClassifier,
    )
}
_NEURAL_MODELS = {
    "sentence-classifier": "SentenceClassifier",
    "tree-classifier": "TreeClassifier",
    "skip-thoughts": "SkipThoughts",
}
GENSIM_KIND = "gensim"
"""Of a file from `compat.gensim` with no native model in it. Its own part has this name in any."""


def load(
    path: str | os.PathLike[str],
    *,
    mmap: bool = False,
    verify: bool | None = None,
    tokenizer: Tokenizer | None = None,
) -> Any:
    """Opens a model, `Vectors` or a `Corpus` from the file that its `save` method wrote.

    No code in the file is ever run. For other tools' files, use `Vectors.read` or
    `TextClassifier.read`.

    Args:
        path: The file.
        mmap: Map the matrices into memory instead of reading them, so that the file opens quickly
            and several processes share one copy. Replace a mapped file only with `save` or `mv`.
            Writing into it, as `cp` does, kills the processes that have it open.
        verify: Check the matrices against their checksums. By default they are checked unless they
            are mapped. The options and the vocabulary are always checked.
        tokenizer: The function that split the text, if it was not a built-in tokenizer. Functions
            are never saved.

    Returns:
        An object of the class that was saved.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Corpus(["tea and cake", "more tea"]).save(f"{folder}/corpus.safetensors")
    ...     load(f"{folder}/corpus.safetensors")
    <Corpus of 2 documents, 5 tokens, 4 words>
    """
    LOCATION.check("path", path)
    TOKENIZER.or_none().check("tokenizer", tokenizer)
    contents = read_contents(path, mmap=mmap, verify=not mmap if verify is None else verify)
    if contents.kind == checkpoint.KIND:
        raise InputError(f"{path}: a checkpoint; fit the same model with checkpoint= to resume it")
    if contents.kind == GENSIM_KIND:
        raise InputError(
            f"{path}: holds an object of fastembed.compat.gensim that has no native form; open it "
            "with the load method of its class, or with fastembed.compat.gensim.utils.SaveLoad.load"
        )
    return restore(contents, tokenizer, path)


def contents_of(value: object) -> Contents | None:
    """What its `save` method would write; None for anything but a model, vectors or a corpus."""
    return value._to_contents() if isinstance(value, Model | Vectors | Corpus) else None  # noqa: SLF001


def restore(contents: Contents, tokenizer: Tokenizer | None, path: object) -> Any:
    try:
        if contents.kind == VECTORS_KIND:
            return restore_vectors(contents)
        if contents.kind == CORPUS_KIND:
            return restore_corpus(contents, tokenizer)
        if contents.kind in MODELS:
            return restore_model(MODELS[contents.kind], contents, tokenizer)
        if contents.kind in _NEURAL_MODELS:
            from .. import neural  # only now, since it imports PyTorch

            return restore_model(
                getattr(neural, _NEURAL_MODELS[contents.kind]), contents, tokenizer
            )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: cannot restore this {contents.kind}: {error}") from error
    raise InputError(f"{path}: holds a {contents.kind!r}, which needs a newer fastembed")
