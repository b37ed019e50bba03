"""How text becomes tokens: a tokenizer, its revision, and the stop words to leave out."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ..basics.errors import InputError, warn
from ..basics.lazy import lazy
from ..basics.options import WORDS, Rule
from ..storage import Contents
from .probing import Function, lowered_or_cut, split_alike
from .splitters import (
    REVISION,
    SPLITTERS,
    Splitter,
    checked_revision,
    require_package,
    splitter_named,
)
from .stop_lists import StopWords, not_from_common_lists, stop_list
from .vocabulary import Key

Tokenizer = str | Function

TOKENIZER = Rule(
    "'whitespace', 'words', 'icu', 'fasttext' or a function from a text to its tokens",
    (str, Callable),  # type: ignore[arg-type]
    lambda value: callable(value) or value in SPLITTERS,
    str,
)


def _unsaved_tokenizer(text: str) -> Iterable[Key]:
    raise InputError(
        "this model was fitted with a tokenizer function, and functions are never saved; "
        "pass it again with fastembed.load(path, tokenizer=...), or give token lists"
    )


@dataclass(frozen=True)
class TextRules:
    """What a corpus or a fitted model does to text."""

    tokenizer: Tokenizer
    stop_words: frozenset[Key]
    revision: int = 1
    """The default is for pickles from before there were revisions."""
    own_stop_words: frozenset[Key] = field(default=frozenset(), compare=False, repr=False)
    """Those that the user wrote, as against a language's list. They are not saved."""

    @classmethod
    def of(
        cls, tokenizer: Tokenizer, stop_words: StopWords, revision: int = REVISION
    ) -> "TextRules":
        TOKENIZER.check("tokenizer", tokenizer)
        require_package(tokenizer)
        listed = stop_list(stop_words)
        own = frozenset() if isinstance(stop_words, str) else listed
        return cls(tokenizer, frozenset(), revision, own).with_stop_words(listed)

    @property
    def splitter(self) -> Splitter | None:
        """None if the tokenizer is a function."""
        return None if callable(self.tokenizer) else splitter_named(self.tokenizer, self.revision)

    @lazy
    def cached_splitter(self) -> Splitter | None:
        """For calls so short that looking for the tokenizer's package again would show."""
        return self.splitter

    def with_stop_words(self, more: frozenset[Key]) -> "TextRules":
        return replace(self, stop_words=self.stop_words | self.spellings(more))

    def spellings(self, words: Iterable[Key]) -> frozenset[Key]:
        """Each as written, which token lists may hold, and as the tokenizer spells it."""
        written = frozenset(words)
        texts = [text.strip() for text in _texts_among(written) if text.strip()]
        if not texts or callable(self.tokenizer) or self.revision == 1:
            return written
        return written.union(map(SPLITTERS[self.tokenizer].prepare or str, texts))

    def warn_if_never_tokens(self, stop_words: frozenset[Key]) -> None:
        """Only for text that these rules split, since a token list may hold anything."""
        if not (texts := _texts_among(stop_words)):
            return
        if callable(self.tokenizer):
            split = lowered_or_cut(self.tokenizer, texts)
        else:
            tokens = splitter_named(self.tokenizer, self.revision).split(texts)
            split = dict(zip(texts, tokens, strict=True))
        idle = [word for word, parts in split.items() if not self.stop_words.issuperset(parts)]
        if idle := sorted(not_from_common_lists(idle)):
            warn(
                f"the stop_words {reprlib.repr(idle)} have no effect, since the tokenizer turns "
                f"{reprlib.repr(idle[0])} into {reprlib.repr(split[idle[0]])}; list each token "
                "to leave out as the tokenizer gives it"
            )

    def require_same_tokenizer(self, of_corpus: Tokenizer) -> None:
        mismatch = (
            f"the corpus was split with tokenizer={of_corpus!r}, but the model has "
            f"tokenizer={self.tokenizer!r}; give both the same"
        )
        if of_corpus != self.tokenizer and not (callable(of_corpus) and callable(self.tokenizer)):
            raise InputError(mismatch)
        if self.splits_otherwise(of_corpus):  # perhaps only on other text than the corpus's
            warn(mismatch)

    def splits_otherwise(self, tokenizer: Tokenizer) -> bool:
        """Functions are told apart by what they do, since `clone` and pickles copy them."""
        if tokenizer == self.tokenizer or _unsaved_tokenizer in (tokenizer, self.tokenizer):
            return False
        if isinstance(tokenizer, str) or isinstance(self.tokenizer, str):
            return True
        return not split_alike(tokenizer, self.tokenizer)

    def store_function(self, contents: Contents) -> None:
        if callable(self.tokenizer) and self.tokenizer is not _unsaved_tokenizer:
            contents.objects["tokenizer"] = self.tokenizer

    def to_values(self) -> dict[str, Any]:
        name = None if callable(self.tokenizer) else self.tokenizer
        return {"tokenizer": name, "stop_words": self.stop_words, "revision": self.revision}

    @classmethod
    def from_values(cls, values: dict[str, Any], tokenizer: Tokenizer | None) -> "TextRules":
        saved, revision = values["tokenizer"], checked_revision(values)
        if saved and tokenizer not in (None, saved):
            raise InputError(f"it was made with tokenizer={saved!r}, so leave out tokenizer=")
        TOKENIZER.or_none().check("tokenizer", saved)
        WORDS.check("stop_words", values["stop_words"])
        stop_words = frozenset(values["stop_words"])
        return cls(saved or tokenizer or _unsaved_tokenizer, stop_words, revision)


PLAIN = TextRules("whitespace", frozenset(), REVISION)


def _texts_among(keys: frozenset[Key]) -> list[str]:
    return [key for key in keys if isinstance(key, str)]
