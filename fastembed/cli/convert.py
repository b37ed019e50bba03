"""Turns one file of vectors into another, and gensim's files into ours."""

import argparse
from typing import Any

from ..basics.errors import InputError
from ..basics.options import integer
from ..corpus.readers.options import FileOptions
from ..embeddings import Word2Vec
from ..files.compression import plain_suffix
from ..loading.load import load
from ..models.model import kind_of
from ..storage import is_model_file, read_contents
from ..vectors import Vectors
from ..vectors.formats import FORMATS, TOKENIZERS
from ..vectors.matrices import DTYPES
from ..vectors.vectors import first_vectors
from .command import Command, Result
from .flags import DEFAULT, declare_output, help_of
from .gensim_files import is_pickle_file, open_gensim_file, vectors_in
from .vector_commands import declare_choice_of_vectors, open_vectors

_OWN = "safetensors"


def _declare(parser: argparse.ArgumentParser) -> None:
    help = "A saved model, another tool's file of vectors, or a file that gensim saved."
    parser.add_argument("source", metavar="VECTORS", help=help)
    declare_output(parser, "PATH", "The file or folder to write.", required=True)
    help = "The format to write. By default, the output's extension decides."
    parser.add_argument("--format", choices=[*FORMATS, _OWN], help=help)
    help = (
        "How a model2vec folder splits text. By default it splits as the model did, or else at "
        "white space."
    )
    parser.add_argument("--tokenizer", choices=TOKENIZERS, help=help)
    help = "The type of number in which a `.safetensors` file stores the vectors."
    parser.add_argument("--quantize", choices=DTYPES, help=help)
    declare_choice_of_vectors(parser)
    reading = parser.add_argument_group("reading")
    help = "The format to read. By default, the file's contents decide."
    reading.add_argument("--input-format", choices=FORMATS, help=help)
    reading.add_argument("--limit", type=int, metavar="N", help="Take only the first N vectors.")
    for name, default in (("encoding", "utf-8"), ("errors", "strict")):
        help = help_of(FileOptions, name) + DEFAULT
        reading.add_argument(f"--{name}", default=default, metavar="NAME", help=help)


def _run(arguments: argparse.Namespace) -> Result:
    integer(0).or_none().check("limit", arguments.limit)
    is_own = (arguments.format or plain_suffix(arguments.output)[1:]) == _OWN
    if arguments.quantize and not is_own:
        raise InputError("--quantize is for fastembed's own files; end the name in .safetensors")
    if not is_model_file(arguments.source) and is_pickle_file(arguments.source):
        model = open_gensim_file(arguments.source)
        if is_own and not (arguments.documents or arguments.quantize) and arguments.limit is None:
            return _save_whole(model, arguments.output)
        found = vectors_in(model, arguments.source, arguments.documents)
        vectors = first_vectors(found, arguments.limit)
    elif arguments.documents or is_model_file(arguments.source):
        vectors = first_vectors(
            open_vectors(arguments.source, arguments.documents), arguments.limit
        )
    else:
        options = {name: getattr(arguments, name) for name in ("limit", "encoding", "errors")}
        vectors = Vectors.read(arguments.source, format=arguments.input_format, **options)
    if is_own:
        vectors.quantize(arguments.quantize or vectors.dtype).save(arguments.output)
    else:
        _export(vectors, arguments)
    facts = {"output": arguments.output, "keys": len(vectors), "vector_size": vectors.vector_size}
    return Result(facts, [f"{arguments.output}: {len(vectors):,} vectors of {vectors.vector_size}"])


def _save_whole(model: Any, output: str) -> Result:
    model.save(output)
    kind = type(model).__name__
    return Result({"output": output, "class": kind}, [f"{output}: a whole {kind}"])


def _export(vectors: Vectors, arguments: argparse.Namespace) -> None:
    """With what a model knows beyond its word vectors, where the format can hold that."""
    source, format, tokenizer = arguments.source, arguments.format, arguments.tokenizer
    if is_model_file(source) and not (arguments.documents or tokenizer):
        contents = read_contents(source, mmap=True, verify=False)
        if format == "fasttext" and contents.kind == kind_of(Word2Vec) and arguments.limit is None:
            model = load(source, mmap=True, verify=True)
            assert isinstance(model, Word2Vec)
            model.export(arguments.output, format)
            return
        if format == "model2vec":
            tokenizer = contents.values.get("text_rules", {}).get("tokenizer")
    vectors.export(arguments.output, format, tokenizer=tokenizer)


COMMAND = Command(
    "convert", "Write vectors in another format, or convert a file of gensim's.", _declare, _run
)
