"""Our tokenizers, described as Hugging Face's tokenizer.json describes one."""

from typing import Any

from ...corpus.words import (
    DOTTED_I,
    EMOJI_MARKS,
    IDLE_JOINER,
    INVISIBLE,
    JOINERS,
    TURKISH_LETTER,
)

Step = dict[str, Any]

_WORD_START = " "  # which no word of a text can hold, so no spelling is reserved

_LETTER = rf"[\p{{L}}\p{{M}}\p{{Nd}}&&[^{EMOJI_MARKS}]]"
_TOKENS = {
    "whitespace": r"[^\s\x1c-\x1f]+",
    "words": f"{_LETTER}+(?:['{JOINERS}]{_LETTER}+)*",
    "fasttext": r"[^ \t-\r\x00]+",
}
TOKENIZERS = tuple(_TOKENS)


def describe_tokenizer(tokenizer: str, keys: list[str]) -> Step:
    """It gives a text's known words, and no token at all for an unknown one.

    sentence-transformers would count an "unknown" token in the mean. BPE can do without one: it
    looks a word up whole, and failing that keeps those of its characters that are tokens. None
    is, because every token has a mark before its word.
    """
    pattern = {"Regex": _TOKENS[tokenizer]}
    split = {"type": "Split", "pattern": pattern, "behavior": "Removed", "invert": True}
    mark = {
        "type": "Metaspace",
        "replacement": _WORD_START,
        "prepend_scheme": "always",
        "split": False,
    }
    vocabulary = {_WORD_START + key: row for row, key in enumerate(keys)}
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "added_tokens": [],
        "normalizer": _spelling_of_words() if tokenizer == "words" else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [split, mark]},
        "post_processor": None,
        "decoder": mark,
        "model": {"type": "BPE", "ignore_merges": True, "vocab": vocabulary, "merges": []},
    }


def _spelling_of_words() -> Step:
    """The steps of `corpus.words.normalise`."""
    turkish, letters = TURKISH_LETTER.pattern, r"[\p{L}\p{Nl}\p{No}]{0,64}"
    steps = [
        _replace(INVISIBLE.pattern, ""),
        _replace(IDLE_JOINER.pattern, ""),
        {"type": "NFC"},
        _replace(f"I(?:(?={letters}{turkish})|(?<={turkish}{letters}I))", "\u0131"),
        # Python knows that a word's last sigma has a form of its own, and Lowercase does not.
        _replace(r"\u03a3(?<=\p{Cased}\p{CI}{0,8}.)(?!\p{CI}*\p{Cased})", "\u03c2"),
        {"type": "Lowercase"},
        _replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"),
        _replace(DOTTED_I, "i"),
        {"type": "NFC"},
    ]
    return {"type": "Sequence", "normalizers": steps}


def _replace(pattern: str, content: str) -> Step:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}
