"""Signs that a corpus's tokens are not the words that were meant.

Each check gives a message with the remedy, or None. It looks at a sample, so it costs the same on
a corpus of any size.
"""

import re
import reprlib
from collections import Counter
from collections.abc import Callable

import numpy as np

from ..basics.errors import warn
from ..basics.lazy import lazy
from .encoding import Encoded
from .origin import Origin
from .selection import warn_if_inapplicable
from .tokenizers import TextRules
from .vocabulary import Vocabulary, key_type_of, keys_at

_SAMPLE_TOKENS = 2000
_FEWEST_DOCUMENTS = 20  # to judge their lengths by

_LONG_PHRASE = 20  # words, which even the title of a product seldom has
_FLAT_LIST = (
    "hardly any document has more than one token, so no words occur together; if this is a flat "
    "list of tokens, pass a list of tokens for each document, or the texts themselves"
)

_UNSPACED = {
    re.compile("[\u3041-\u309f\u3400-\u9fff]"): 4,  # Chinese and Japanese, less katakana
    re.compile("[\u0e01-\u0edf\u1000-\u109f\u1780-\u17d3]"): 10,  # Thai, Lao, Burmese and Khmer
}
"""Scripts, and a mean number of characters that their words stay below."""
_PUNCTUATED = re.compile(r"[^\W\d_]{2,}[\"')\u201d\u2019]?[,.;:!?\u060c\u0964]+[\"')\u201d\u2019]?")
_LIST_ITEM = re.compile(r"\[?(['\"]).+\1[,\]]")
_MOJIBAKE = re.compile("\ufffd|[\xc2\xc3\xd0\xd1][\x80-\xbf]|\xe2\u20ac")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
_MARKUP = re.compile(r"</?[a-z]+\b|&#?\w+;|^(br|href|nbsp|quot|amp)$")
_ADDRESS = re.compile(r"^(https?|www)\b")


class Sample:
    """Tokens from all over a corpus. It has none if they are integers."""

    def __init__(self, encoded: Encoded, origin: Origin) -> None:
        self.encoded, self.origin = encoded, origin

    @lazy
    def tokens(self) -> list[str]:
        ids, vocabulary = self.encoded.tokens, self.encoded.vocabulary
        if len(ids) > _SAMPLE_TOKENS:  # at random, since even steps could follow a pattern
            ids = ids[np.sort(np.random.default_rng(0).integers(len(ids), size=_SAMPLE_TOKENS))]
        return list(map(str, keys_at(vocabulary, ids))) if key_type_of(vocabulary) is str else []

    @lazy
    def share_of_single_tokens(self) -> float:
        """Among the documents that have any. It is 0 if there is too little to judge by."""
        offsets = self.encoded.offsets
        if self.origin.form == "counts" or not _FEWEST_DOCUMENTS <= offsets[-1] < 2 * len(offsets):
            return 0
        lengths = np.diff(offsets)
        return float(np.count_nonzero(lengths == 1) / np.count_nonzero(lengths))

    def example(self, is_odd: Callable[[str], object], share: float) -> str | None:
        """The commonest of the odd tokens, if they are more than that share of all."""
        odd = list(filter(is_odd, self.tokens))
        if len(odd) <= share * len(self.tokens):
            return None
        return reprlib.repr(Counter(odd).most_common(1)[0][0])


Check = Callable[[Sample], str | None]


def warn_of(checks: tuple[Check, ...], encoded: Encoded, origin: Origin) -> None:
    """Of the first that finds something, since the others often have the same cause."""
    sample = Sample(encoded, origin)
    if message := next(filter(None, (check(sample) for check in checks)), None):
        warn(message)


def warn_of_idle_stop_words(vocabulary: Vocabulary, origin: Origin, given: TextRules) -> None:
    """Of given stop words that can match no token. The origin's rules have them already."""
    warn_if_inapplicable(given.stop_words, vocabulary)
    if origin.form == "text":
        origin.rules.warn_if_never_tokens(given.own_stop_words)


def unspaced_script(sample: Sample) -> str | None:
    if sample.origin.form != "text" or sample.origin.rules.tokenizer == "icu":
        return None
    text = "".join(sample.tokens)
    for script, longest in _UNSPACED.items():
        if (n_characters := len(script.findall(text))) <= len(text) / 10:
            continue
        clauses = [token for token in sample.tokens if script.search(token)]
        if n_characters > longest * len(clauses):
            return (
                f"tokens such as {reprlib.repr(max(clauses, key=len))} look like whole clauses, "
                "since their script has no spaces between words; pass tokenizer='icu'"
            )
    return None


def _written_lists(sample: Sample) -> str | None:
    return (example := sample.example(_LIST_ITEM.fullmatch, 0.5)) and (
        f"tokens such as {example} look like parts of lists that were written as text; pass "
        "tokenizer=ast.literal_eval to read the lists, or tokenizer='words'"
    )


def _blank_tokens(sample: Sample) -> str | None:
    if all(len(token) == 1 for token in sample.tokens):  # among characters, a space is one too
        return None
    return (example := sample.example(lambda token: not token.strip(), 0.01)) and (
        f"blank tokens such as {example} are counted as words; make the tokenizer leave them out, "
        "or name them in stop_words"
    )


def is_sentence(token: str) -> bool:
    n_spaces = token.count(" ")
    if n_spaces >= _LONG_PHRASE or (n_spaces >= 2 and token.rstrip().endswith((".", "!", "?"))):
        return True
    return any(len(script.findall(token)) > 2 * most for script, most in _UNSPACED.items())


def _sentences(sample: Sample) -> str | None:
    if sample.origin.form != "tokens":
        return None
    return (example := sample.example(is_sentence, 0.3)) and (
        f"tokens such as {example} look like unsplit sentences, and lists of tokens are never "
        "split; pass one string for each document, and pass any tags or labels separately"
    )


def _single_tokens(sample: Sample) -> str | None:
    return _FLAT_LIST if sample.share_of_single_tokens == 1 else None


def _mostly_single_tokens(sample: Sample) -> str | None:
    """The tokenizer cuts a few of the words in a flat list apart, such as "well-known"."""
    is_flat = sample.origin.form == "text" and 0.9 < sample.share_of_single_tokens < 1
    return _FLAT_LIST if is_flat else None


def _unsplit_prose(sample: Sample) -> str | None:
    if sample.origin.form == "counts" or sample.origin.rules.tokenizer == "icu":
        return None
    return (example := sample.example(_PUNCTUATED.fullmatch, 0.025)) and (
        f"the tokens look like unsplit prose: {example} counts as a word of its own, with its "
        "punctuation; pass the texts with tokenizer='words', which drops that and lower-cases them"
    )


def _mojibake(sample: Sample) -> str | None:
    return (example := sample.example(_MOJIBAKE.search, 0.002)) and (
        f"tokens such as {example} look like text that was decoded in the wrong encoding; check "
        "encoding=, and the program that wrote the text"
    )


def _control_codes(sample: Sample) -> str | None:
    return (example := sample.example(_CONTROL.search, 0.002)) and (
        f"tokens such as {example} hold control codes; remove them from the text"
    )


def _markup(sample: Sample) -> str | None:
    return (example := sample.example(_MARKUP.search, 0.005)) and (
        f"tokens such as {example} look like HTML; remove the markup from the text"
    )


def _addresses(sample: Sample) -> str | None:
    return (example := sample.example(_ADDRESS.search, 0.005)) and (
        f"tokens such as {example} look like web addresses; remove them from the text"
    )


FOR_ALL_MODELS: tuple[Check, ...] = (unspaced_script, _sentences, _written_lists, _blank_tokens)
FOR_WORD_VECTORS = (*FOR_ALL_MODELS, _mostly_single_tokens)  # they refuse only single ones
FOR_NEIGHBOURS = (*FOR_WORD_VECTORS, _single_tokens)
FOR_TOPICS = (*FOR_NEIGHBOURS, _unsplit_prose)
ALL_CHECKS = (*FOR_TOPICS, _mojibake, _control_codes, _markup, _addresses)
