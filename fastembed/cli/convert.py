"""Turns one file of vectors into another, and gensim's files into ours."""

import argparse
from typing import Any

from ..basics.errors import InputError
from ..basics.options import integer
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
from .gensim_files import is_pickle_file, open_gensim_file, vectors_in
from .vector_commands import declare_choice_of_vectors, open_vectors

_OWN = "safetensors"


def _declare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="VECTORS",
        help="a model, another tool's vectors, or a file that gensim saved",
    )
    parser.add_argument(
        "-o", "--output", required=True, metavar="PATH", help="the file or folder to write"
    )
    parser.add_argument("--format", choices=[*FORMATS, _OWN], help="by default, by the extension")
    parser.add_argument(
        "--tokenizer",
        choices=TOKENIZERS,
        help="how a model2vec folder splits text; by default, as the model did, or at whitespace",
    )
    parser.add_argument(
        "--quantize", choices=DTYPES, help="the type that a .safetensors file stores them in"
    )
    declare_choice_of_vectors(parser)
    reading = parser.add_argument_group("reading")
    reading.add_argument("--input-format", choices=FORMATS, help="by default, by the contents")
    reading.add_argument("--limit", type=int, metavar="N", help="take only the first N vectors")
    reading.add_argument("--encoding", default="utf-8", metavar="NAME")
    reading.add_argument("--errors", default="strict", metavar="NAME", help="such as replace")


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
    "convert", "write vectors in another format, or gensim's files in ours", _declare, _run
)
