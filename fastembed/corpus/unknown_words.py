"""Tells when a model knows none of a batch's words, which would give every document one answer."""

import reprlib
from collections.abc import Iterable

import numpy as np

from ..basics.arrays import Longs
from ..basics.errors import warn
from .corpus import Corpus
from .splitters import SPLITTERS
from .vocabulary import Key, Vocabulary, counts_of, find_keys, keys_at

_FEW_DOCUMENTS, _FEW_TOKENS = 2, 12  # a short query or two may well have no known word
_LEAST_KNOWN_SHARE = 0.05  # numbers and names match even when all else fails
_N_COMMONEST = 32


def warn_if_unknown(
    corpus: Corpus, known: Vocabulary, stop_words: frozenset[Key], has_subwords: bool
) -> None:
    """Of a batch with no known word, or with next to none for a reason that can be seen."""
    if _is_a_query(len(corpus), corpus.n_tokens):
        return
    words, counts = corpus.vocabulary, counts_of(corpus.vocabulary)
    commonest = np.arange(min(_N_COMMONEST, len(words)))  # which nearly always settle it
    if are_enough_known(_count_known(words, commonest, known), counts.sum()):
        return

    ids = np.setdiff1d(np.flatnonzero(counts), find_keys(words, stop_words))
    n_known, n_tokens = _count_known(words, ids, known), int(counts[ids].sum())
    n_documents = int(np.count_nonzero(np.diff(corpus.offsets)))
    if are_enough_known(n_known, n_tokens) or _is_a_query(n_documents, n_tokens):
        return

    unknown = [word for word in keys_at(words, ids[:_N_COMMONEST]) if word not in known]
    if has_subwords and _letters_of(unknown) & _letters_of(known[:1000]):
        return  # subwords stand in for unknown words, unless not even a letter is shared
    cause = _visible_cause(unknown, known)
    if cause or not n_known:
        how_many = f"only {n_known:,}" if n_known else "none"
        advice = cause or "check that they are written and prepared as the training documents were"
        warn(
            f"{how_many} of the {n_tokens:,} tokens in these documents are in the model's "
            f"vocabulary: they have {reprlib.repr(unknown[:3])} where it knows "
            f"{reprlib.repr(known[:3])}; {advice}"
        )


def are_enough_known(n_known: int, n_tokens: int) -> bool:
    return n_known >= _LEAST_KNOWN_SHARE * n_tokens


def _is_a_query(n_documents: int, n_tokens: int) -> bool:
    return n_documents <= _FEW_DOCUMENTS and n_tokens <= _FEW_TOKENS


def _count_known(words: Vocabulary, ids: Longs, known: Vocabulary) -> int:
    return int(counts_of(words)[ids] @ (find_keys(known, keys_at(words, ids)) >= 0))


def _visible_cause(unknown: list[Key], known: Vocabulary) -> str | None:
    """What would make many of them known. One alone may be a coincidence."""
    texts = [word for word in unknown if isinstance(word, str)]
    recased = sum(any(w in known for w in (t.lower(), t.upper(), t.title())) for t in texts)
    resplit = sum(any(w in known for w in pieces) for pieces in SPLITTERS["words"].split(texts))
    if recased > len(unknown) / 10:
        return "the case differs, so match that of the training text, or fit with tokenizer='words'"
    if resplit > len(unknown) / 10:
        return "they seem to be split differently, so use the tokenizer of the training text"
    return None


def _letters_of(words: Iterable[Key]) -> set[str]:
    return {character for word in words for character in str(word) if character.isalpha()}
