"""The tokens of Hugging Face's tokenizer.json, spelt alike whatever their kind of vocabulary."""

from collections.abc import Iterator
from typing import Any

_CONTINUES = "##"  # as in WordPiece

# Byte-level BPE writes each byte as a character that can be seen.
_VISIBLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTE_OF = dict(enumerate(sorted(set(range(0x100)).difference(_VISIBLE)), 0x100))


def keys_of_tokens(tokenizer: dict[str, Any]) -> list[str]:
    """By id. A token that starts a word is that word, and any other has ## before it."""
    tokens = _tokens(tokenizer)
    added = {entry["content"] for entry in tokenizer.get("added_tokens") or ()}
    steps = [step for name in ("normalizer", "pre_tokenizer") for step in _steps(tokenizer, name)]
    is_bytes = any(step["type"] == "ByteLevel" for step in steps)
    mark = " " if is_bytes else _word_mark(steps)
    if mark is None or tokenizer["model"].get("end_of_word_suffix"):
        return tokens

    def key_of(token: str) -> str:
        text = _decoded(token) if is_bytes else token
        if token in added or text == mark:
            return token
        text = text.replace(mark, " ")
        return text[1:] if text.startswith(" ") else _CONTINUES + text

    keys = list(map(key_of, tokens))
    # Such as the word "##s" beside the ending "s", which keeps the spelling of the vocabulary.
    taken = {key for key, token in zip(keys, tokens, strict=True) if key == token}
    for place, token in enumerate(tokens):
        if keys[place] != token and keys[place] in taken:
            keys[place] = token
        taken.add(keys[place])
    return keys


def _tokens(tokenizer: dict[str, Any]) -> list[str]:
    listed = tokenizer["model"]["vocab"]
    if isinstance(listed, dict):
        by_id = {id: token for token, id in listed.items()}
    else:  # Unigram's, with a score for each token
        by_id = {id: token for id, (token, _) in enumerate(listed)}
    by_id.update((entry["id"], entry["content"]) for entry in tokenizer.get("added_tokens") or ())
    tokens = [by_id.get(id) for id in range(len(by_id))]
    if len(tokens) < len(listed) or not all(isinstance(token, str) for token in tokens):
        raise ValueError("it needs one token for each id from 0 on")
    return list(map(str, tokens))


def _steps(parent: dict[str, Any], name: str) -> Iterator[dict[str, Any]]:
    """Those of a normalizer or pre-tokenizer, which may be a sequence of sequences."""
    waiting = [parent[name]] if parent.get(name) else []
    while waiting:
        yield (step := waiting.pop())
        waiting += [*step.get("normalizers", ()), *step.get("pretokenizers", ())]


def _word_mark(steps: list[dict[str, Any]]) -> str | None:
    """What stands for the space before a word, as in SentencePiece."""
    for step in steps:
        if step["type"] == "Metaspace":
            return str(step["replacement"])
        if step["type"] == "Prepend":
            return str(step["prepend"])
    return None


def _decoded(token: str) -> str:
    """A token may end within a character, whose bytes are then written as escapes."""
    data = token.translate(_BYTE_OF).encode("latin-1", "backslashreplace")
    return data.decode(errors="backslashreplace")
