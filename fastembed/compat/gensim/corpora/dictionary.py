"""Words and their ids, numbered as gensim numbers them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from .... import Vocabulary
from ....basics.errors import InputError, InputTypeError, UnknownKeyError
from ....files.reading import Decoding, to_utf8
from ....files.writing import open_output
from .._bags import Bow
from .._files import FilePath
from ..interfaces import VocabTransform
from ..utils import SaveLoad

__all__ = ["Dictionary"]

_PRUNE_EVERY = 10_000  # documents


class Dictionary(SaveLoad, Mapping[int, str]):
    """Maps ids to words. A document's new words get the next ids, in alphabetical order.

    Attributes:
        token2id: each word's id.
        id2token: the reverse, which is filled by the first `dictionary[id]`.
        dfs, cfs: by id, in how many documents a word is, and how many tokens it has.
        num_docs, num_pos, num_nnz: the numbers of documents, tokens and entries in all bags.
    """

    def __init__(
        self, documents: Iterable[Iterable[str]] | None = None, prune_at: int | None = 2_000_000
    ) -> None:
        self.token2id: dict[str, int] = {}
        self.id2token: dict[int, str] = {}
        self.cfs: dict[int, int] = {}
        self.dfs: dict[int, int] = {}
        self.num_docs = self.num_pos = self.num_nnz = 0
        if documents is not None:
            self.add_documents(documents, prune_at)

    def __getitem__(self, tokenid: int) -> str:
        if len(self.id2token) != len(self.token2id):
            self.id2token = {number: word for word, number in self.token2id.items()}
        try:
            return self.id2token[tokenid]
        except KeyError:
            hint = "; token2id gives a word's id" if isinstance(tokenid, str) else ""
            raise UnknownKeyError(f"no word has the id {tokenid!r}{hint}") from None

    def __iter__(self) -> Iterator[int]:
        return iter(self.keys())

    def __len__(self) -> int:
        return len(self.token2id)

    def __str__(self) -> str:
        first, more = list(islice(self.token2id, 5)), "..." * (len(self) > 5)
        return f"{type(self).__name__}<{len(self)} unique tokens: {first}{more}>"

    def keys(self) -> list[int]:  # type: ignore[override]
        return list(self.token2id.values())

    iterkeys, itervalues, iteritems = __iter__, Mapping.values, Mapping.items

    @staticmethod
    def from_documents(documents: Iterable[Iterable[str]]) -> "Dictionary":
        return Dictionary(documents)

    @staticmethod
    def from_corpus(
        corpus: Iterable[Bow], id2word: Mapping[int, str] | None = None
    ) -> "Dictionary":
        """With the counts of some bags. Without `id2word`, a word is its id as a string."""
        result = Dictionary()
        for bag in corpus:
            result.num_docs += 1
            for number, count in bag:
                result.num_nnz += 1
                result.num_pos += count  # type: ignore[assignment]
                result.dfs[number] = result.dfs.get(number, 0) + 1
        if id2word is None:
            id2word = {number: str(number) for number in range(max(result.dfs, default=-1) + 1)}
        result.token2id = {_as_word(word): number for number, word in id2word.items()}
        result.dfs.update({number: 0 for number in id2word if number not in result.dfs})
        return result

    def add_documents(
        self, documents: Iterable[Iterable[str]], prune_at: int | None = 2_000_000
    ) -> None:
        """Every 10,000 documents, the words beyond the `prune_at` most widespread are dropped."""
        remaining = iter(documents)
        for first in remaining:
            if prune_at is not None and len(self) > prune_at:
                self.filter_extremes(no_below=0, no_above=1.0, keep_n=prune_at)
            self._count([first])
            self._count(islice(remaining, _PRUNE_EVERY - 1))

    def doc2bow(
        self, document: Iterable[str], allow_update: bool = False, return_missing: bool = False
    ) -> Any:
        """The known words as (id, count), by id; with `return_missing`, also the others' counts."""
        words, ids = _as_words(document), self.token2id
        missing = Counter(sorted(w for w in words if w not in ids)) if return_missing else None
        if allow_update:
            self._count([words])
        counts: dict[Any, int] = Counter(map(ids.get, words))
        counts.pop(None, None)
        bag = [(number, counts[number]) for number in sorted(counts)]
        return bag if missing is None else (bag, dict(missing))

    def doc2idx(self, document: Iterable[str], unknown_word_index: int = -1) -> list[int]:
        return [self.token2id.get(word, unknown_word_index) for word in _as_words(document)]

    def most_common(self, n: int | None = None) -> list[tuple[str, int]]:
        ranked = sorted(self.cfs.items(), key=lambda entry: (-entry[1], entry[0]))
        return [(self[number], count) for number, count in ranked[:n]]

    def filter_extremes(
        self,
        no_below: int = 5,
        no_above: float = 0.5,
        keep_n: int | None = 100_000,
        keep_tokens: Iterable[str] | None = None,
    ) -> None:
        """Keeps `keep_n` words at most, of those in `no_below` documents to the share `no_above`.

        `keep_tokens` come first, wherever they occur. The words that stay get new ids.
        """
        most = int(no_above * self.num_docs)
        wanted = map(self.token2id.get, () if keep_tokens is None else keep_tokens)
        ranks = {number: self.num_docs for number in wanted if number is not None}
        kept = [n for n in self if n in ranks or no_below <= self.dfs.get(n, 0) <= most]
        kept.sort(key=lambda number: -ranks.get(number, self.dfs.get(number, 0)))
        self.filter_tokens(good_ids=kept[:keep_n])

    def filter_n_most_frequent(self, remove_n: int) -> None:
        """Drops the words that are in most documents."""
        self.filter_tokens(sorted(self, key=lambda number: -self.dfs.get(number, 0))[:remove_n])

    def filter_tokens(
        self, bad_ids: Iterable[int] | None = None, good_ids: Iterable[int] | None = None
    ) -> None:
        """Drops `bad_ids`, and all but `good_ids`. The words that stay get new ids."""
        kept = set(self).difference(() if bad_ids is None else bad_ids)
        if good_ids is not None:
            kept.intersection_update(good_ids)
        self._renumber({old: new for new, old in enumerate(sorted(kept))})

    def compactify(self) -> None:
        """Closes the gaps between ids."""
        self.filter_tokens()

    def merge_with(self, other: Mapping[int, str]) -> VocabTransform:
        """Adds another's words and counts. The result gives its bags the ids of this one."""
        ids = self.token2id
        new_ids = {old: ids.setdefault(word, len(ids)) for old, word in other.items()}
        for name in ("dfs", "cfs"):
            own, added = getattr(self, name), getattr(other, name, {})
            own.update({new: own.get(new, 0) + added.get(old, 0) for old, new in new_ids.items()})
        for name in ("num_docs", "num_nnz", "num_pos"):
            setattr(self, name, getattr(self, name) + getattr(other, name, 0))
        return VocabTransform(new_ids)

    def patch_with_special_tokens(self, special_token_dict: Mapping[str, int]) -> None:
        """Gives these words these ids. A word that had one of them moves, with its counts."""
        ids = dict(self.token2id)
        words = {number: word for word, number in ids.items()}
        for word, wanted in special_token_dict.items():
            vacant = ids.setdefault(word, max(words, default=-1) + 1)
            words[vacant] = word
            displaced = words.get(wanted)
            del words[vacant]
            if displaced is not None:
                ids[displaced], words[vacant] = vacant, displaced
            ids[word], words[wanted] = wanted, word
        self._renumber({old: ids[word] for word, old in self.token2id.items()})
        self.token2id = ids

    def save_as_text(self, fname: FilePath, sort_by_word: bool = True) -> None:
        """Writes `num_docs`, then each id, word and `dfs` with tabs, by word or else by `dfs`."""
        entries = [(n, word, self.dfs.get(n, 0)) for word, n in self.token2id.items()]
        if sort_by_word:
            entries.sort(key=lambda entry: entry[1])
        else:
            places = {number: place for place, number in enumerate(self.dfs)}
            entries.sort(key=lambda entry: (-entry[2], places.get(entry[0], len(places))))
        for word in self.token2id:
            if "\n" in word or "\r" in word:
                raise InputError(f"the word {word!r} would not stay on one line; use save")
        with open_output(fname) as file:
            file.write(b"%d\n" % self.num_docs)
            file.writelines(to_utf8(f"{n}\t{word}\t{count}\n") for n, word, count in entries)

    @staticmethod
    def load_from_text(fname: FilePath) -> "Dictionary":
        """Reads what `save_as_text` wrote. The first line, of documents, may be missing."""
        result, lines = Dictionary(), list(Decoding().lines(fname))
        if not any(map(str.strip, lines)):
            raise InputError(f"{fname}: is empty, so it holds no dictionary")
        for number, line in enumerate(lines, start=1):
            if not (line := line.strip()):
                continue
            if line.isdecimal() and not result.token2id:
                result.num_docs = int(line)
                continue
            key, _, rest = line.partition("\t")
            word, tab, count = rest.rpartition("\t")
            if not (tab and key.strip().isdecimal() and count.strip().isdecimal()):
                raise InputError(
                    f"{fname}, line {number}: expected an id, a word and a count with tabs "
                    f"between them, not {line[:80]!r}"
                )
            if word in result.token2id or int(key) in result.dfs:
                raise InputError(f"{fname}, line {number}: {word!r} or its id is listed twice")
            result.token2id[word], result.dfs[int(key)] = int(key), int(count)
        return result

    def to_native(self) -> Vocabulary:
        """The words in the order of their ids, with their numbers of tokens."""
        ids = sorted(self)
        return Vocabulary([self[n] for n in ids], [self.cfs.get(n, 0) for n in ids])

    def _count(self, documents: Iterable[Iterable[str]]) -> None:
        ids = self.token2id
        tokens, holders = Counter[str](), Counter[str]()
        try:
            for words in map(_as_words, documents):
                distinct = set(words)
                for word in sorted(distinct.difference(ids)):
                    ids[word] = len(ids)
                tokens.update(words)
                holders.update(distinct)
                self.num_docs += 1
        finally:  # the documents before a bad one stay counted
            for word, count in tokens.items():
                number = ids[word]
                self.cfs[number] = self.cfs.get(number, 0) + count
                self.dfs[number] = self.dfs.get(number, 0) + holders[word]
            self.num_pos += tokens.total()
            self.num_nnz += holders.total()

    def _renumber(self, new_ids: Mapping[int, int]) -> None:
        """Words without a new id are dropped."""
        self.token2id = {word: new_ids[n] for word, n in self.token2id.items() if n in new_ids}
        self.dfs = {new_ids[n]: count for n, count in self.dfs.items() if n in new_ids}
        self.cfs = {new_ids[n]: count for n, count in self.cfs.items() if n in new_ids}
        self.id2token = {}


def _as_words(document: Iterable[str]) -> Sequence[str]:
    if isinstance(document, str | bytes) or not hasattr(document, "__iter__"):
        raise InputTypeError(
            f"a document must be a list of words, not the {type(document).__name__} "
            f"{document!r:.60}; split each text first"
        )
    words = document if isinstance(document, list) else list(document)
    try:
        "".join(words)  # the fastest check that all are strings
    except TypeError:
        return list(map(_as_word, words))
    return words


def _as_word(word: object) -> str:
    if isinstance(word, bytes):
        return word.decode()
    if not isinstance(word, str):
        raise InputTypeError(f"a word must be a string, not the {type(word).__name__} {word!r:.60}")
    return word
