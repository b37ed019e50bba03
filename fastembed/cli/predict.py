"""Streams documents through a classifier: their labels, or the documents that have a label."""

import argparse
import gc
import reprlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, takewhile
from typing import Any

from ..basics.arrays import slices
from ..basics.errors import InputError
from ..basics.options import THREADS, options_of, real
from ..classify import TextClassifier
from ..classify.inference import LIKELY
from ..corpus import Corpus
from ..corpus.readers.files import Files
from ..corpus.readers.line_labels import FASTTEXT_PREFIX
from ..corpus.readers.options import FileOptions
from ..corpus.readers.streaming import Batch, Pending, stream
from ..files.writing import open_output
from ..models.model import fitted_of
from ..runtime.machine import usable_cpus
from ..runtime.threads import Workers
from .classifiers import declare_classifier, open_classifier
from .command import Command, Result, given
from .documents import declare_documents, saved_corpus
from .extensions import LineFormat, line_format
from .flags import declare_output, declare_threads
from .output import as_bytes, write_now
from .overwriting import check_output
from .prediction_lines import CsvLines, JsonLines, KeptLines, KeptRows, Lines, TabLines
from .results import written

_BATCH_BYTES = 2**19
_BATCH_DOCUMENTS = 2**13  # of a saved corpus
_LABELS_PER_TEXT = 8  # so many in an answer count as much as the document's text
_SELECTIVE_THRESHOLD = 0.01  # from here on, few labels pass
_NO_TOP_LIMIT = -1  # as fastText's k


def _declare(parser: argparse.ArgumentParser) -> None:
    declare_classifier(parser)
    declare_documents(parser)
    help = (
        "The most labels to give a document, or -1 for all. The default is 1, but a multi-label "
        "model gives all labels that reach `--threshold`, which for it is 0.5 by default."
    )
    parser.add_argument("-k", "--top", type=int, metavar="N", help=help)
    help = "Leave out the labels whose probability is below this."
    parser.add_argument("--threshold", type=float, metavar="P", help=help)
    help = (
        "Write the documents that get this label, instead of the predictions. Separate several "
        "labels with commas. With no label, keep the documents in which any label reaches "
        "`--threshold`."
    )
    parser.add_argument("--keep", nargs="?", action="append", metavar="LABEL", help=help)
    help = "Treat a text that is null or absent as an empty text, instead of stopping."
    parser.add_argument("--missing-as-empty", action="store_true", help=help)
    help = (
        "The file to write instead of standard output. Its extension, such as `.jsonl`, `.csv` or "
        "`.txt`, decides the format."
    )
    declare_output(parser, "FILE", help)
    declare_threads(parser)


def _run(arguments: argparse.Namespace) -> Result | None:
    _check(arguments)
    format = line_format(arguments.output, arguments.json)
    check_output(arguments.output, arguments.model, *arguments.sources)
    model = open_classifier(arguments.model)
    model.set_params(threads=1, progress=False)  # whole batches are shared among the threads
    classes = model.classes_.tolist()
    k, threshold = _limits(model, arguments)
    predictions = partial(_predictions, format, classes, k)
    if (corpus := saved_corpus(arguments)) is not None:
        batches, lines_of = _from_corpus(corpus, predictions, arguments)
    else:
        files = Files(arguments.sources, FileOptions(**given(arguments, options_of(FileOptions))))
        size = _batch_bytes(k or len(classes), threshold)
        batches = stream(files, size, arguments.missing_as_empty)
        if arguments.keep:
            lines_of = _kept(format, _wanted(classes, arguments.keep), files)
        else:
            lines_of = predictions(_columns(files.options, "id"))

    def answer(pending: Pending) -> tuple[bytes, int, int]:
        batch = pending()
        found = model.top_labels(batch.texts, k, threshold) if len(batch.texts) else []
        lines = lines_of(batch, found) if found else []
        return as_bytes("\n".join([*lines, ""])), len(found), len(lines)

    n_read = n_written = 0
    with _collecting_rarely(), ExitStack() as stack:
        write: Callable[[bytes], object] = write_now
        if arguments.output:
            write = stack.enter_context(open_output(arguments.output)).write
            write(as_bytes(lines_of.header))
        workers = stack.enter_context(Workers(arguments.threads or usable_cpus()))
        for first in batches:  # up to each pause, so that no answer waits for further input
            burst: Iterator[Any] = takewhile(bool, chain([first], batches))
            for text, n_documents, n_lines in workers.map(answer, burst):
                write(text)
                n_read, n_written = n_read + n_documents, n_written + n_lines
    if not arguments.output:
        return None
    if not arguments.keep:
        return written(arguments.output, n_read, "documents")
    facts = {"output": arguments.output, "documents": n_read, "kept": n_written}
    return Result(facts, [f"{arguments.output}: kept {n_written:,} of {n_read:,} documents"])


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """A batch makes many small lists and no cycles, and the collector would keep searching them."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _check(arguments: argparse.Namespace) -> None:
    THREADS.check("--threads", arguments.threads)
    real(0, 1).or_none().check("--threshold", arguments.threshold)
    if arguments.top not in (None, _NO_TOP_LIMIT) and arguments.top < 1:
        raise InputError(f"--top must be 1 or more, or -1 for all labels, not {arguments.top}")
    if arguments.keep and None in arguments.keep and arguments.threshold is None:
        raise InputError("--keep needs a label or --threshold, as in --keep en --threshold 0.8")


def _limits(model: TextClassifier, arguments: argparse.Namespace) -> tuple[int | None, float]:
    """The `k` and `threshold` of `top_labels`."""
    top, threshold = arguments.top, arguments.threshold
    if top is not None:
        return None if top == _NO_TOP_LIMIT else top, threshold or 0.0
    if fitted_of(model).learned.classes.is_multi_label:
        return None, LIKELY if threshold is None else threshold
    # A label that is wanted from some probability on need not be the likeliest.
    is_any_rank = threshold is not None and any(arguments.keep or ())
    return None if is_any_rank else 1, threshold or 0.0


def _batch_bytes(most_labels: int, threshold: float) -> int:
    """Batches shrink as the labels for each document grow, so that their answers stay small."""
    if threshold >= _SELECTIVE_THRESHOLD:
        return _BATCH_BYTES
    answer_in_texts = most_labels // _LABELS_PER_TEXT
    return max(1, _BATCH_BYTES // (1 + answer_in_texts))


def _from_corpus(
    corpus: Corpus, predictions: Callable[[list[str]], Lines], arguments: argparse.Namespace
) -> tuple[Iterator[Pending | None], Lines]:
    if arguments.keep:
        raise InputError("a saved corpus has no text for --keep to write; name the original files")

    def batch(span: slice) -> Batch:
        return Batch(corpus[span], [corpus.ids[span]] if corpus.ids else [])

    batches = (partial(batch, span) for span in slices(len(corpus), _BATCH_DOCUMENTS))
    return batches, predictions(["id"] if corpus.ids else [])


def _predictions(
    format: LineFormat, classes: list[Any], k: int | None, columns: list[str]
) -> Lines:
    if format == "csv":
        return CsvLines(columns, has_several=k != 1)
    return JsonLines(classes, columns) if format == "jsonl" else TabLines(classes)


def _kept(format: LineFormat, wanted: set[Any], files: Files) -> Lines:
    options = files.options
    text = "text" if options.column is None else str(options.column)
    keys = [text, *_columns(options, "id" if options.id_column is None else str(options.id_column))]
    if format == "csv":
        return KeptRows(wanted, keys, files.are_tables)
    if format == "tsv" and (files.are_tables or options.document == "file"):
        raise InputError("--keep does not write rows as TSV; end the name of -o in .csv or .jsonl")
    return KeptLines(wanted, keys, as_objects=format == "jsonl" and not files.are_tables)


def _columns(options: FileOptions, id_name: str) -> list[str]:
    """The names of a batch's columns."""
    has_ids = options.id_column is not None or options.document == "file"
    return [id_name] * has_ids + list(map(str, options.metadata_names))


def _wanted(classes: list[Any], keep: list[str | None]) -> set[Any]:
    """The labels that `--keep` names. It is empty if any will do."""
    known = {
        spelling + str(label): label for spelling in (FASTTEXT_PREFIX, "") for label in classes
    }
    listed = (text for text in keep if text is not None)
    names = [name for text in listed for name in ([text] if text in known else text.split(","))]
    for name in names:
        if name not in known:
            raise InputError(
                f"--keep {name!r} is not among the model's labels, {reprlib.repr(classes)}"
            )
    return {known[name] for name in names}


COMMAND = Command(
    "predict", "Label documents with a classifier, or keep those that get a label.", _declare, _run
)
