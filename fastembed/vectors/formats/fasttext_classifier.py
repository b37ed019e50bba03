"""Reads fastText's supervised models, and checks all that predicting with them relies on."""

from contextlib import closing
from dataclasses import dataclass
from itertools import chain

import numpy as np

from ...basics.arrays import Floats, Ids, Longs, row_runs, slices
from ...basics.errors import InputError
from ...files.reading import Location, raw_pieces
from ...storage import starts_model_file
from .fasttext_file import LINE_END, LOSSES, MAGIC, Dictionary, Header, Loss, Parser
from .rows import MAX_WIDTH

_MAX_NGRAM = 1000  # in words or characters; the work for a text grows with it
_MAX_WEIGHT = 1e15  # so that a score, which sums products of two, is finite in float32
_MAX_EXAMPLES = 1e15  # the count by which fastText marks the unbuilt nodes of its tree of labels


@dataclass(frozen=True)
class ClassifierFile:
    words: list[bytes]
    """In the order of their rows. "</s>" is among them."""
    word_counts: Longs
    labels: list[bytes]
    """In the file's order, with their prefix."""
    label_counts: Longs
    loss: Loss
    word_ngrams: int
    shortest: int
    longest: int
    """The lengths of character n-grams: both at least 1, or both 0 if there are none."""
    n_buckets: int
    kept_buckets: Ids | None
    """The bucket of each n-gram's row. None if every bucket has its row, in order."""
    inputs: Floats
    """A row for each word, and then the n-grams' rows."""
    outputs: Floats
    """A row for each label. With the loss "hs", row i is that of the tree's inner node i."""


def read_classifier_file(path: Location) -> ClassifierFile:
    with closing(raw_pieces(path)) as rest:
        head = next(rest, b"")
        _require_fasttext(path, head)
        parser = Parser(path, chain([head], rest))
        header = _checked_header(path, parser)
        dictionary = _checked_dictionary(path, parser, header.n_buckets)
        kept = _kept_buckets(parser, dictionary, header.n_buckets)
        n_words, entries, counts = dictionary.n_words, dictionary.entries, dictionary.counts

        quantised = parser.flag()
        if kept is not None and not quantised:
            raise InputError(
                f"{path}: this fastText model is pruned but not quantised, which fastText itself "
                "no longer reads; get a newer copy of it, or train it again"
            )
        n_rows = n_words + (header.n_buckets if kept is None else len(kept))
        inputs = _weights(parser, quantised, n_rows, header.width)
        # A model that was trained with -qout has the second flag set before it is quantised.
        outputs = _weights(
            parser, parser.flag() and quantised, len(entries) - n_words, header.width
        )
        parser.finish()

    shortest, longest = _character_lengths(header)
    return ClassifierFile(
        words=entries[:n_words],
        word_counts=counts[:n_words],
        labels=entries[n_words:],
        label_counts=counts[n_words:],
        loss=LOSSES[header.loss],
        word_ngrams=max(1, header.word_ngrams),
        shortest=shortest,
        longest=longest,
        n_buckets=header.n_buckets,
        kept_buckets=kept,
        inputs=inputs,
        outputs=outputs,
    )


def _require_fasttext(path: Location, head: bytes) -> None:
    if MAGIC.startswith(head[: len(MAGIC)]):  # the parser reports a file that ends within it
        return
    if starts_model_file(head):
        raise InputError(
            f"{path}: is a safetensors file, not a fastText model; if fastembed saved it, use "
            "fastembed.load"
        )
    raise InputError(
        f"{path}: is not a fastText model; pass the .bin or .ftz file that 'fasttext supervised' "
        "or 'fasttext quantize' wrote"
    )


def _checked_header(path: Location, parser: Parser) -> Header:
    header = parser.header()
    if header is None:
        raise InputError(
            f"{path}: is not a fastText model of version 11 or 12; train it with fastText 0.9"
        )
    if not header.is_classifier:
        raise InputError(
            f"{path}: is a fastText model of word vectors, not a classifier; open it with "
            "Vectors.read, or with Word2Vec.read to train it on"
        )
    if not 0 < header.width <= MAX_WIDTH:
        raise parser.damaged(f"its header gives {header.width:,} dimensions")
    if header.loss not in LOSSES:
        raise parser.damaged("its header gives an unknown loss")
    if min(header.shortest, header.longest, header.n_buckets) < 0:
        raise parser.damaged("its header gives a negative minn, maxn or bucket")
    longest = max(header.word_ngrams, header.longest)
    if longest > _MAX_NGRAM:
        raise InputError(
            f"{path}: this fastText model has n-grams of {longest:,} words or characters, but the "
            f"limit is {_MAX_NGRAM:,}; if it is not damaged, train it with a lower wordNgrams or "
            "maxn"
        )
    if not header.n_buckets and (header.word_ngrams > 1 or any(_character_lengths(header))):
        raise parser.damaged("it has n-grams, but no buckets for them")
    return header


def _character_lengths(header: Header) -> tuple[int, int]:
    shortest = max(1, header.shortest)
    return (shortest, header.longest) if shortest <= header.longest else (0, 0)


def _checked_dictionary(path: Location, parser: Parser, n_buckets: int) -> Dictionary:
    dictionary = parser.dictionary(n_buckets)
    entries, n_words = dictionary.entries, dictionary.n_words
    if not np.array_equal(dictionary.kinds, np.arange(len(entries)) >= n_words):
        raise parser.damaged("its words and labels are not where its header says")
    distinct: set[bytes] = set()
    for run in slices(len(entries), 2**18):
        distinct.update(entries[run])
    if len(distinct) < len(entries) or b"" in distinct:
        raise parser.damaged("a word or label is empty, or occurs twice")
    counts = dictionary.counts
    if (counts < 0).any() or counts[n_words:].sum(dtype=np.float64) >= _MAX_EXAMPLES:
        raise parser.damaged("a word or label has an impossible count")
    if n_words == len(entries):
        raise InputError(
            f"{path}: this fastText model has no labels; train it on lines whose labels start with "
            "__label__, or with the prefix that -label names"
        )
    if LINE_END not in entries[:n_words]:
        raise InputError(
            f"{path}: this fastText model lacks </s>, the word for a line's end; if it is not "
            "damaged, train it with a minCount that is no more than the number of lines"
        )
    return dictionary


def _kept_buckets(parser: Parser, dictionary: Dictionary, n_buckets: int) -> Ids | None:
    if dictionary.kept is None:
        return None
    buckets, rows = dictionary.kept.T
    if not np.array_equal(np.sort(rows), np.arange(len(rows))):
        raise parser.damaged("the n-grams that it kept do not have a row each")
    ordered = np.sort(buckets)
    if ((ordered < 0) | (ordered >= n_buckets)).any() or (ordered[1:] == ordered[:-1]).any():
        raise parser.damaged("a bucket that it kept is out of range, or occurs twice")
    kept = np.empty(len(rows), np.int32)
    kept[rows] = buckets
    return kept


def _weights(parser: Parser, quantised: bool, n_rows: int, width: int) -> Floats:
    if n_rows >= 2**31:
        raise parser.damaged("its header gives an impossible number of rows")
    matrix = (parser.quantised_matrix if quantised else parser.matrix)(n_rows, width)
    for rows in row_runs(matrix):
        if not -_MAX_WEIGHT <= matrix[rows].min() <= matrix[rows].max() <= _MAX_WEIGHT:
            raise parser.damaged("a weight is not finite, or is far too large")
    return matrix
