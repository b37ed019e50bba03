"""The options that `Corpus` shares with the models, so that each has one text."""

from dataclasses import dataclass

from ..basics.options import SWITCH, THREADS, option
from .stop_lists import STOP_WORDS, StopWords
from .tokenizers import TOKENIZER, Tokenizer

TOKENIZER_HELP = (
    'How text is split into tokens. `"whitespace"` splits at white space, `"words"` also '
    'lower-cases and drops punctuation, and `"icu"` also finds the words of languages that are '
    'written without spaces. `"fasttext"` splits only at ASCII white space, as fastText does.'
)
PROGRESS = SWITCH.or_none()


@dataclass
class TextOptions:
    tokenizer: Tokenizer = option("whitespace", TOKENIZER, TOKENIZER_HELP)
    stop_words: StopWords = option(
        None,
        STOP_WORDS,
        'Words to leave out, besides any that a corpus has left out already. `"english"` names '
        "that language's list, and a file has one word on each line.",
    )


@dataclass
class RunOptions:
    threads: int | None = option(
        None,
        THREADS,
        "How many threads to use. By default, one for each CPU that this process may use.",
    )
    progress: bool | None = option(
        None,
        PROGRESS,
        "Show a progress bar. By default, it is shown only on a terminal or in a notebook.",
    )
