"""The subcommands that ask questions of saved vectors."""

import argparse
import re
from dataclasses import asdict
from typing import Any

from ..basics.errors import InputError
from ..corpus import Key
from ..corpus.readers.options import FileOptions
from ..corpus.vocabulary import key_type_of
from ..embeddings import Doc2Vec
from ..files.atomic import CAN_REPLACE_MAPPED
from ..loading.load import load
from ..vectors import Vectors
from ..vectors.evaluation import DEFAULT_RESTRICT, AnalogyScore
from ..vectors.search import ANALOGY_METHODS
from ..vectors.vectors import open_word_vectors
from .command import Command, Result
from .flags import DEFAULT, declare_topn, help_of


def declare_choice_of_vectors(parser: argparse.ArgumentParser) -> None:
    help = (
        "Use a Doc2Vec model's document vectors. Their keys are the values of its `--id-column`, "
        "the file names with `--document file`, or else the positions."
    )
    parser.add_argument("--documents", action="store_true", help=help)


def open_vectors(path: str, documents: bool) -> Vectors:
    if not documents:
        return open_word_vectors(path)
    model = load(path, mmap=CAN_REPLACE_MAPPED, verify=True)
    if not isinstance(model, Doc2Vec):
        raise InputError(
            f"{path}: holds a {type(model).__name__}, which has no document vectors; "
            "--documents needs a Doc2Vec model"
        )
    return model.doc_vectors_


def _keys(vectors: Vectors, words: list[str]) -> list[Key]:
    """The command line has only strings, but a model of item ids has integer keys."""
    numbered = key_type_of(vectors.vocabulary) is int
    return [int(word) if numbered and re.fullmatch(r"-?\d{1,19}", word) else word for word in words]


def _ranking(neighbours: list[tuple[Key, float]], measure: str = "cosine") -> Result:
    return Result(
        [{"key": key, measure: score} for key, score in neighbours],
        [f"{score:.4f}\t{key}" for key, score in neighbours],
    )


def _declare_vectors(parser: argparse.ArgumentParser) -> None:
    help = "A saved model that has word vectors, or another tool's file of vectors."
    parser.add_argument("model", metavar="MODEL", help=help)


def _declare_similar(parser: argparse.ArgumentParser) -> None:
    _declare_vectors(parser)
    parser.add_argument("words", nargs="+", metavar="WORD", help="The words to add up.")
    help = "Words to subtract from them."
    parser.add_argument("--negative", nargs="+", default=[], metavar="WORD", help=help)
    declare_topn(parser)
    declare_choice_of_vectors(parser)


def _similar(arguments: argparse.Namespace) -> Result:
    vectors = open_vectors(arguments.model, arguments.documents)
    positive, negative = _keys(vectors, arguments.words), _keys(vectors, arguments.negative)
    return _ranking(vectors.most_similar(positive, negative=negative, topn=arguments.topn))


def _declare_analogy(parser: argparse.ArgumentParser) -> None:
    _declare_vectors(parser)
    for name, example in zip("abc", ("man", "king", "woman"), strict=True):
        parser.add_argument(name, metavar=name.upper(), help=f"A word, such as `{example}`.")
    declare_topn(parser)
    _declare_method(parser)


def _declare_method(parser: argparse.ArgumentParser) -> None:
    help = "Whether analogies add and subtract cosines, or multiply and divide them." + DEFAULT
    parser.add_argument("--method", choices=ANALOGY_METHODS, default=ANALOGY_METHODS[0], help=help)


def _analogy(arguments: argparse.Namespace) -> Result:
    vectors = open_word_vectors(arguments.model)
    a, b, c = _keys(vectors, [arguments.a, arguments.b, arguments.c])
    found = vectors.analogy(a, b, c, topn=arguments.topn, method=arguments.method)
    return _ranking(found, "cosine" if arguments.method == "3cosadd" else "score")


def _declare_evaluate(parser: argparse.ArgumentParser) -> None:
    files: dict[str, Any] = {"nargs": "+", "action": "extend", "default": [], "metavar": "FILE"}
    _declare_vectors(parser)
    help = "Files of analogy questions, with four words on each line."
    parser.add_argument("--analogies", **files, help=help)
    help = "Files of word pairs, each with a score for how similar its words are."
    parser.add_argument("--similarity", **files, help=help)
    help = "Use only the first N words of the vectors." + DEFAULT
    parser.add_argument("--restrict", type=int, default=DEFAULT_RESTRICT, metavar="N", help=help)
    switch, help = argparse.BooleanOptionalAction, "Match words in any case. The default is on."
    parser.add_argument("--ignore-case", action=switch, help=help)
    parser.set_defaults(ignore_case=True)  # as `default=`, Python 3.10 would add it to the help
    help = help_of(FileOptions, "encoding") + DEFAULT
    parser.add_argument("--encoding", default="utf-8", metavar="NAME", help=help)
    _declare_method(parser)


def _evaluate(arguments: argparse.Namespace) -> Result:
    if not (arguments.analogies or arguments.similarity):
        raise InputError(
            "name a file to evaluate on, with --analogies or --similarity; a classifier is scored "
            "by fastembed test"
        )
    vectors = open_word_vectors(arguments.model)
    options = {name: getattr(arguments, name) for name in ("restrict", "ignore_case", "encoding")}
    result = Result({"analogies": {}, "similarity": {}}, [])
    for path in arguments.analogies:
        score = vectors.evaluate_analogies(path, method=arguments.method, **options)
        sections = {name: _analogy_facts(part) for name, part in score.sections.items()}
        result.data["analogies"][path] = _analogy_facts(score) | {"sections": sections}
        result.lines.append(f"{path}: {_analogy_line(score)}")
        result.lines.extend(f"  {name}: {_analogy_line(s)}" for name, s in score.sections.items())
    for path in arguments.similarity:
        pairs = vectors.evaluate_similarity(path, **options)
        result.data["similarity"][path] = asdict(pairs)
        result.lines.append(
            f"{path}: Spearman {pairs.spearman:.4f}, Pearson {pairs.pearson:.4f} "
            f"on {pairs.answered:,} of {pairs.total:,} pairs"
        )
    return result


def _analogy_facts(score: AnalogyScore) -> dict[str, Any]:
    return {name: getattr(score, name) for name in ("accuracy", "correct", "answered", "total")}


def _analogy_line(score: AnalogyScore) -> str:
    return f"accuracy {score.accuracy:.4f} on {score.answered:,} of {score.total:,} questions"


COMMANDS = [
    Command("similar", "List the words nearest to the given ones.", _declare_similar, _similar),
    Command("analogy", "List the words that are to C as B is to A.", _declare_analogy, _analogy),
    Command(
        "evaluate", "Score word vectors on analogies or word pairs.", _declare_evaluate, _evaluate
    ),
]
