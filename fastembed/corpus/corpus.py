"""The interface of `Corpus`. The work of each method is in a module of its own."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import ArrayLike

from ..basics.arrays import Array, Ids, Longs, read_only
from ..basics.docstrings import with_options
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
from .options import RunOptions, TextOptions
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


@with_options(TextOptions, FileOptions, RunOptions)
class Corpus:
    """Documents that are read and split into tokens once, and can then be given to any model.

    `len(corpus)` is the number of documents, `corpus[i]` is one document's list of tokens, and a
    loop gives each such list. A slice, a list of positions or a boolean mask gives a new `Corpus`
    of those documents. A corpus never changes. See docs/how-to/corpus.md.

    Args:
        source: The documents. A `str` or a `Path` names a file, folder, archive, pattern or URL,
            and a list of `Path` names several. An iterable holds a string, a list of tokens or a
            bag of words for each document. It may also be a table such as a data frame, a 2-D
            array of integer tokens, a SciPy sparse matrix of counts, or another `Corpus`.
        padding: The integer that fills up the shorter rows of a 2-D array. It is left out.

    >>> corpus = Corpus(["Tea and cake.", "", "More tea!"], tokenizer="words")
    >>> len(corpus), corpus.n_tokens, corpus[2]
    (3, 5, ['more', 'tea'])
    >>> corpus[1:]
    <Corpus of 2 documents, 2 tokens, 2 words>
    >>> table = {"text": ["green tea", "plum cake"], "year": [1990, 2020]}
    >>> Corpus(table, column="text", metadata=["year"]).metadata["year"].tolist()
    [1990, 2020]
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
    @with_options(RunOptions)
    def from_arrays(
        cls, tokens: ArrayLike, offsets: ArrayLike, *, threads: int | None = None
    ) -> "Corpus":
        """Makes a corpus from sequences of integers that lie end to end in one array.

        Args:
            tokens: A 1-D array with the tokens of all documents.
            offsets: Where each document starts, and then where the last one ends. Document i is
                `tokens[offsets[i]:offsets[i + 1]]`.

        >>> list(Corpus.from_arrays([7, 8, 9, 7], [0, 3, 4]))
        [[7, 8, 9], [7]]
        """
        return _new(cls, *read_arrays(tokens, offsets, threads))

    @classmethod
    @with_options(FileOptions)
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
        """Makes a corpus of baskets, such as orders, for `Word2Vec.for_baskets`.

        A basket holds each of its items once. See docs/how-to/recommending.md.

        Args:
            source: A table or its files, with a row for each item of each basket. It may also be a
                SciPy sparse matrix of baskets by items, or a list of items for each basket.
            basket: The table's column that names the basket, or several that name it together.
                These names become the corpus's `ids`.
            item: The table's column that names the item.
            vocabulary: The items that a matrix's columns stand for. By default, their numbers.

        >>> baskets = Corpus.from_baskets([(8, "tea"), (3, "jam"), (8, "egg")], basket=0, item=1)
        >>> list(baskets), baskets.ids
        ([['tea', 'egg'], ['jam']], (8, 3))
        """
        options = {"encoding": encoding, "errors": errors, "delimiter": delimiter, "sheet": sheet}
        return _new(cls, *read_baskets(source, basket, item, vocabulary, **options))

    @classmethod
    def from_counts(cls, counts: Any, vocabulary: Iterable[Key] | None = None) -> "Corpus":
        """Makes a corpus from word counts. It has no word order, so it suits only topic models.

        Args:
            counts: Whole numbers, as a sparse or dense matrix of documents by words, or as
                gensim's bags of words: a list of (id, count) pairs for each document.
            vocabulary: The word for each column, as a list, a dict or gensim's `Dictionary`. By
                default, the words are the columns' numbers. The columns keep their order.

        >>> Corpus.from_counts([[2, 0], [1, 1]], ["tea", "cake"])[0]
        ['tea', 'tea']
        """
        return _new(cls, *read_matrix(counts, vocabulary, are_weights=False))

    @classmethod
    def from_weights(cls, weights: Any, vocabulary: Iterable[Key] | None = None) -> "Corpus":
        """Makes a corpus from weights, such as tf-idf, for `VariationalLDA`, `PLSI` or `LSI`.

        Each entry above zero counts as one token. A word's count in the vocabulary is the sum of
        its weights, rounded up.

        Args:
            weights: Numbers of 0 or more, in any form that `from_counts` takes.
            vocabulary: The word for each column, as for `from_counts`.

        >>> Corpus.from_weights([[0.5, 0], [0.25, 2]], ["tea", "cake"]).to_sparse().toarray()
        array([[0.5 , 0.  ],
               [0.25, 2.  ]])
        """
        return _new(cls, *read_matrix(weights, vocabulary, are_weights=True))

    @classmethod
    @with_options(FileOptions)
    def read_counts(
        cls,
        path: Location,
        vocabulary: Location | Iterable[Key] | None = None,
        *,
        encoding: str = "utf-8",
        errors: str = "strict",
    ) -> "Corpus":
        """Reads a file of word counts in the UCI, lda-c or Matrix Market format.

        The format is recognised from the contents. See docs/how-to/formats.md.

        Args:
            path: The file, which may be compressed. In Matrix Market, each row is a document.
            vocabulary: A file with one word on each line, or the words themselves. By default, the
                words are the columns' numbers.
        """
        LOCATION.check("path", path)
        encoded = read_counts(path, vocabulary, Decoding(encoding, errors))
        return _new(cls, encoded, Origin("counts", PLAIN))

    @property
    def vocabulary(self) -> Vocabulary:
        """The `Vocabulary` of all distinct tokens with their counts, the most frequent first.

        In a corpus that was made from a matrix, it has the order of the columns.
        """
        return self._encoded.vocabulary

    @property
    def n_tokens(self) -> int:
        """The number of tokens in all documents together."""
        return len(self._encoded.tokens)

    @property
    def tokens(self) -> Ids:
        """A read-only int32 array of all documents end to end, as positions in `vocabulary`."""
        return read_only(self._encoded.tokens)

    @property
    def offsets(self) -> Longs:
        """A read-only int64 array, such that document i is `tokens[offsets[i]:offsets[i + 1]]`."""
        return read_only(self._encoded.offsets)

    @property
    def ids(self) -> tuple[Any, ...] | None:
        """A tuple of the documents' names, or `None` if they have none.

        They come from `id_column`, the names of whole files, a pandas index, or gensim's tags.
        """
        return self._origin.id_tuple

    @property
    def metadata(self) -> Table:
        """A `Table` with a row for each document, in which `metadata["year"]` is a NumPy array.

        It has the columns that `metadata=` gave, and any that `label_prefix=` and `split` added.
        """
        return self._origin.metadata.table()

    @property
    def tokenizer(self) -> Tokenizer:
        """The tokenizer's name or function. A model fitted on the corpus uses it for new text."""
        return self._origin.rules.tokenizer

    @property
    def stop_words(self) -> frozenset[Key]:
        """The frozenset of stop words that were left out."""
        return self._origin.rules.stop_words

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of documents and words. Only a corpus that was made from a matrix has it.

        It is there for scikit-learn, which would turn a corpus without a shape into lists of
        tokens, and so lose any weights.
        """
        if self._origin.form != "counts":
            raise NotLearnedError("only a corpus made from a matrix has a shape; use len(corpus)")
        return len(self), len(self.vocabulary)

    def split(self, tokens: int = 200) -> "Corpus":
        """Returns a new corpus in which each document is cut into passages of equal length.

        A passage has the metadata of the document that it came from, and that document's position
        in the new column `"document"`. A short document stays whole.

        Args:
            tokens: The length to aim for. With 200, a document of 450 becomes two passages of 225.

        >>> passages = Corpus(["tea", "a b c d e f g"]).split(tokens=3)
        >>> list(map(" ".join, passages)), passages.metadata["document"].tolist()
        (['tea', 'a b c d', 'e f g'], [0, 1, 1])
        """
        integer(1, 2**62).check("tokens", tokens)
        return corpus_of(*split_documents(self._encoded, self._origin, int(tokens)))

    @with_options(Filter, TextOptions)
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
        """Returns a new corpus of the same documents, with only the words that pass every test.

        All counts are taken before any word is removed. A document that loses all its words stays,
        as an empty one.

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
        """Returns a `Summary` of the sizes, the commonest words, and anything that looks wrong.

        >>> print(Corpus(["tea and cake", "more tea"]).summary())
        documents:  2 (0 empty)
        duplicates: 0
        tokens:     5
        words:      4 (3 occur once)
        lengths:    min 2, median 2, mean 2, max 3
        commonest:  tea (2), and (1), cake (1), more (1)
        """
        return summarise(self._encoded, self._origin)

    def to_sparse(self) -> Any:
        """Returns the counts, or the weights, as a SciPy CSR matrix of documents by words.

        The columns are in the order of `vocabulary`.

        >>> Corpus(["tea tea cake", "tea"]).to_sparse().toarray().tolist()
        [[2, 1], [1, 0]]
        """
        return count_matrix(self._encoded)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the corpus to one file, which `fastembed.load` opens or maps into memory.

        If writing fails, a file that was already at `path` stays as it was.
        """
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
