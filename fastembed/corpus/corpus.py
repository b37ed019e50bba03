"""Documents, read once into integer ids."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Array, Ids, Longs, read_only
from ..basics.errors import InputError, NotLearnedError, PositionError
from ..basics.options import LOCATION, integer
from ..basics.sparse import is_sparse
from ..files.reading import Decoding, Location
from ..files.table import Table
from ..storage import Contents, write_contents
from ..storage.pickles import other_attributes, reduce_to_file
from .baskets import read_baskets
from .counts import count_matrix
from .encoding import Encoded
from .filtering import Filter, filter_words
from .metadata import are_values, names_in
from .origin import Origin
from .passages import split_documents
from .readers.count_files import read_counts
from .readers.options import FileOptions, Name
from .readers.sources import Source
from .reading import read_again, read_arrays, read_matrix, read_source, refuse_columns_and_labels
from .requests import Request, read_request
from .selection import select_documents, selected_positions
from .stop_lists import StopWords
from .storing import restore_documents, store_documents
from .summary import Summary, summarise
from .symptoms import unspaced_script, warn_of, warn_of_idle_stop_words
from .tokenizers import PLAIN, TextRules, Tokenizer
from .vocabulary import Key, Vocabulary, keys_at

CORPUS_KIND = "corpus"


class Corpus:
    """Documents as integer ids: read and split once, then reusable by every model.

    Args:
        source: a file, folder, archive or pattern (a `str` or `Path`, or a list of `Path`); a
            table, such as a data frame; an iterable of strings, of token lists or of bags of
            words; a 2-D array of integers; or a SciPy sparse matrix of counts.
        tokenizer: "whitespace", which equals `str.split()`; "words", for lower-cased runs of
            letters, marks and digits; "icu", which also finds words in Chinese, Japanese and
            Thai; or a function from a text to its tokens.
        stop_words: tokens to leave out: a language's name, a `Path`, or a collection.
        encoding, errors: how files are decoded, as for `open`.
        document: whether a "line" or a whole "file" is one document.
        column, id_column: a table's columns for the text and its name. A position, from 0, names
            a column of a table without a header.
        metadata: the names of further columns to keep; or, for any source, a dict or data frame
            with a value for each document in each column.
        delimiter: between cells; by default, the one in the header.
        sheet: of an Excel workbook; by default, the one that has the column.
        label_prefix: marks the labels in the lines of a file, such as fastText's "__label__".
            They leave the text, and become the metadata's column "label".
        padding: the filler in a 2-D array, which is left out.

    >>> corpus = Corpus(["tea and cake", "", "more tea"])
    >>> len(corpus), corpus.n_tokens, corpus[2], corpus.vocabulary[0]
    (3, 5, ['more', 'tea'], 'tea')
    """

    _encoded: Encoded
    _origin: Origin

    def __init__(
        self,
        source: Source,
        *,
        tokenizer: Tokenizer = "whitespace",
        stop_words: StopWords = None,
        encoding: str = "utf-8",
        errors: str = "strict",
        document: str = "line",
        column: Name | None = None,
        id_column: Name | None = None,
        metadata: Sequence[Name] | Mapping[str, Iterable[Any]] | Table | None = None,
        delimiter: str | None = None,
        sheet: Name | None = None,
        label_prefix: str | None = None,
        padding: int | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        names = names_in(metadata)
        if isinstance(source, Corpus) or is_sparse(source):
            refuse_columns_and_labels(names, label_prefix)
        options = FileOptions(
            encoding, errors, document, column, id_column, delimiter, names, sheet, label_prefix
        )
        integer(-(2**63)).or_none().check("padding", padding)
        rules = TextRules.of(tokenizer, stop_words)
        if isinstance(source, Corpus):
            read = read_again(source._encoded, source._origin, rules, options)
        else:
            read = read_source(source, rules, options, padding, threads, progress)
        self._encoded, self._origin = read
        if are_values(metadata):
            self._origin = self._origin.with_metadata(metadata, len(self))
        warn_of_misreading(self, rules)

    @classmethod
    def from_arrays(
        cls, tokens: ArrayLike, offsets: ArrayLike, *, threads: int | None = None
    ) -> "Corpus":
        """Sequences of integers: document i is `tokens[offsets[i]:offsets[i + 1]]`."""
        return _new(cls, *read_arrays(tokens, offsets, threads))

    @classmethod
    def from_baskets(
        cls,
        source: Any,
        *,
        basket: Name | Sequence[Name] | None = None,
        item: Name | None = None,
        vocabulary: Iterable[Key] | None = None,
        encoding: str = "utf-8",
        errors: str = "strict",
        delimiter: str | None = None,
        sheet: Name | None = None,
    ) -> "Corpus":
        """Baskets that hold each item once, for `Word2Vec.for_baskets` (docs/how-to/recommending.md).

        Args:
            source: a table or its files, with a row for each item of a basket; a SciPy sparse
                matrix of baskets by items; or a list of items for each basket.
            basket, item: the table's columns. Several may name a basket together.
            vocabulary: the items that a matrix's columns stand for; by default, their numbers.

        >>> baskets = Corpus.from_baskets([(8, "tea"), (3, "jam"), (8, "egg")], basket=0, item=1)
        >>> list(baskets), baskets.ids
        ([['tea', 'egg'], ['jam']], (8, 3))
        """
        options = {"encoding": encoding, "errors": errors, "delimiter": delimiter, "sheet": sheet}
        return _new(cls, *read_baskets(source, basket, item, vocabulary, **options))

    @classmethod
    def from_counts(cls, counts: Any, vocabulary: Iterable[Key] | None = None) -> "Corpus":
        """Whole counts for the topic models: a matrix of documents by words, or bags of words.

        Columns keep their order. They are named by `vocabulary`, which may be gensim's
        `Dictionary`, or else by their numbers.
        """
        return _new(cls, *read_matrix(counts, vocabulary, are_weights=False))

    @classmethod
    def from_weights(cls, weights: Any, vocabulary: Iterable[Key] | None = None) -> "Corpus":
        """As `from_counts`, for any numbers of 0 or more, such as tf-idf. Gibbs LDA refuses it.

        Each entry above zero is one token, and the vocabulary's counts are sums, rounded up.
        """
        return _new(cls, *read_matrix(weights, vocabulary, are_weights=True))

    @classmethod
    def read_counts(
        cls,
        path: Location,
        vocabulary: Location | Iterable[Key] | None = None,
        *,
        encoding: str = "utf-8",
        errors: str = "strict",
    ) -> "Corpus":
        """Counts in the UCI, lda-c or Matrix Market format, with a row for each document.

        `vocabulary` names the columns: a file with a word on each line, or the words themselves.
        """
        LOCATION.check("path", path)
        encoded = read_counts(path, vocabulary, Decoding(encoding, errors))
        return _new(cls, encoded, Origin("counts", PLAIN))

    @property
    def vocabulary(self) -> Vocabulary:
        """Every distinct token with its count, the most frequent first; or a matrix's columns."""
        return self._encoded.vocabulary

    @property
    def n_tokens(self) -> int:
        return len(self._encoded.tokens)

    @property
    def tokens(self) -> Ids:
        """All documents end to end, as positions in the vocabulary."""
        return read_only(self._encoded.tokens)

    @property
    def offsets(self) -> Longs:
        """Document i is `tokens[offsets[i]:offsets[i + 1]]`."""
        return read_only(self._encoded.offsets)

    @property
    def ids(self) -> tuple[Any, ...] | None:
        """The documents' names where there are any: `id_column`, file names or a pandas index."""
        return self._origin.id_tuple

    @property
    def metadata(self) -> Table:
        """The columns that `metadata=` kept and `split` added, with a row for each document."""
        return self._origin.metadata.table()

    @property
    def tokenizer(self) -> Tokenizer:
        return self._origin.rules.tokenizer

    @property
    def stop_words(self) -> frozenset[Key]:
        return self._origin.rules.stop_words

    @property
    def shape(self) -> tuple[int, int]:
        """Documents by words, for a corpus that was made from a matrix.

        scikit-learn splits what has no shape into lists of tokens, which have no weights, and
        an order of words that a matrix lacks.
        """
        if self._origin.form != "counts":
            raise NotLearnedError("only a corpus made from a matrix has a shape; use len(corpus)")
        return len(self), len(self.vocabulary)

    def split(self, tokens: int = 200) -> "Corpus":
        """Cuts each document into equal passages of about this many tokens.

        A passage has its source's metadata, and in the column "document" its source's position.

        >>> passages = Corpus(["tea", "a b c d e f g"]).split(tokens=3)
        >>> list(map(" ".join, passages)), passages.metadata["document"].tolist()
        (['tea', 'a b c d', 'e f g'], [0, 1, 1])
        """
        integer(1, 2**62).check("tokens", tokens)
        return corpus_of(*split_documents(self._encoded, self._origin, int(tokens)))

    def filter(
        self,
        *,
        min_count: int = 1,
        max_count: int | None = None,
        min_df: float = 1,
        max_df: float = 1.0,
        min_sources: int = 1,
        source_column: str | None = None,
        min_length: int = 0,
        max_length: int | None = None,
        numbers: bool = True,
        pattern: "str | re.Pattern[str] | None" = None,
        vocabulary: Collection[Key] | None = None,
        stop_words: StopWords = None,
        max_words: int | None = None,
    ) -> "Corpus":
        """The same documents, with only the words that pass every test. Bounds are inclusive.

        Args:
            min_count, max_count: of a word's occurrences.
            min_df, max_df: of the documents that hold it: an int is a number, a float a share.
            min_sources: of the distinct sources that hold it. Those are the documents before
                `split`, or the values of the metadata's `source_column`.
            min_length, max_length: of its characters.
            numbers: False leaves out words that have digits and no letter.
            pattern: a regular expression that a word must match whole.
            vocabulary: the only words to keep.
            stop_words: words to leave out, as for `Corpus`.
            max_words: how many to keep of those that pass, the most frequent.

        >>> Corpus(["in 1990 tea rose", "tea in bed"]).filter(min_length=3, numbers=False)[0]
        ['tea', 'rose']
        """
        tests = Filter(
            min_count=min_count,
            max_count=max_count,
            min_df=min_df,
            max_df=max_df,
            min_sources=min_sources,
            source_column=source_column,
            min_length=min_length,
            max_length=max_length,
            numbers=numbers,
            pattern=pattern,
            vocabulary=vocabulary,
            max_words=max_words,
        )
        return corpus_of(*filter_words(self._encoded, self._origin, tests, stop_words))

    def summary(self) -> Summary:
        """Sizes, lengths, the commonest words, duplicates, and what looks wrong. Print it."""
        return summarise(self._encoded, self._origin)

    def to_sparse(self) -> Any:
        """Counts of documents by words, as a SciPy CSR matrix. Columns follow the vocabulary."""
        return count_matrix(self._encoded)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes one file, which `fastembed.load(path, mmap=True)` maps. All of it or nothing."""
        write_contents(path, self._to_contents())

    def __len__(self) -> int:
        return self._encoded.n_documents

    def __iter__(self) -> Iterator[list[Key]]:
        return (self[position] for position in range(len(self)))

    @overload
    def __getitem__(self, selection: int) -> list[Key]: ...
    @overload
    def __getitem__(self, selection: slice | Iterable[int] | Array) -> "Corpus": ...
    def __getitem__(self, selection: Any) -> "list[Key] | Corpus":
        """One document's tokens; or, for a slice, positions or a mask, a corpus of its own."""
        if isinstance(selection, tuple) and len(selection) == 2 and selection[1] is Ellipsis:
            selection = selection[0]  # as scikit-learn takes rows
        if isinstance(selection, int | np.integer):
            if not -(count := len(self)) <= selection < count:
                raise PositionError(f"there is no document {selection} among {count:,}")
            position = int(selection) % count
            start, stop = self._encoded.offsets[position : position + 2].tolist()
            return keys_at(self.vocabulary, self._encoded.tokens[start:stop])
        positions = selected_positions(selection, len(self))
        part = select_documents(self._encoded, positions, self._origin.form == "counts")
        return corpus_of(part, self._origin.take(positions, self._encoded))

    def _to_contents(self) -> Contents:
        contents = Contents(CORPUS_KIND)
        store_corpus(self, contents)
        self._origin.rules.store_function(contents)
        return contents

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if type(self) is not Corpus:  # a subclass may have a way of its own
            return super().__reduce_ex__(protocol)
        return *reduce_to_file(self._to_contents()), other_attributes(self, ("_encoded", "_origin"))

    def __repr__(self) -> str:
        sizes = f"{len(self):,} documents, {self.n_tokens:,} tokens, {len(self.vocabulary):,} words"
        return f"<Corpus of {sizes}>"


# What the rest of the package needs of a corpus. As methods these would be public.


def read_corpus(
    source: Source, rules: TextRules, threads: int | None, progress: bool | None
) -> Corpus:
    if request := read_request(source, rules, threads, progress):
        return corpus_of_request(request.without(rules.stop_words), rules)
    return corpus_of(*read_source(source, rules, FileOptions(), None, threads, progress))


def corpus_of_request(request: Request, rules: TextRules) -> Corpus:
    return corpus_of(request.encoded(), Origin(request.form, rules))


def warn_of_misreading(corpus: Corpus, rules: TextRules) -> None:
    """Of rules that do not suit the documents which were just read with them."""
    warn_of_idle_stop_words(corpus.vocabulary, corpus._origin, rules)
    warn_of((unspaced_script,), corpus._encoded, corpus._origin)


def corpus_of(encoded: Encoded, origin: Origin) -> Corpus:
    return _new(Corpus, encoded, origin)


def encoded_of(corpus: Corpus) -> Encoded:
    return corpus._encoded


def origin_of(corpus: Corpus) -> Origin:
    return corpus._origin


def require_word_order(corpus: Corpus, model: object) -> None:
    if corpus._origin.form == "counts":
        name = type(model).__name__
        raise InputError(f"{name} needs word order, which counts lack; give it the text")


def store_corpus(corpus: Corpus, contents: Contents) -> None:
    store_documents(corpus._encoded, corpus._origin, contents)


def restore_corpus(contents: Contents, tokenizer: Tokenizer | None = None) -> Corpus:
    return corpus_of(*restore_documents(contents, tokenizer))


def _new(kind: type[Corpus], encoded: Encoded, origin: Origin) -> Corpus:
    corpus = kind.__new__(kind)
    corpus._encoded, corpus._origin = encoded, origin
    return corpus
