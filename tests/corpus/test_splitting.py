"""The C splitter and lexicon against Python's own string methods."""

import gzip
import io
import re
import sys
import unicodedata
import warnings
from collections import Counter
from contextlib import contextmanager
from importlib.util import find_spec
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed._native.lexicon import JOINER, LETTER, SEPARATOR, Fields, Lexicon
from fastembed.corpus.encoding import rank_by_count
from fastembed.corpus.roles import whitespace_roles
from fastembed.corpus.splitters import splitter_named
from fastembed.corpus.words import normalise

SPACES = "".join(chr(code) for code in range(sys.maxunicode + 1) if chr(code).isspace())
AWKWARD = "ab'\u2019 \r\n\0é\u0301Σİ茶😀\u200b\ufeff_-1²"

texts = st.text(st.sampled_from(AWKWARD + SPACES) | st.characters(codec="utf-8"), max_size=80)
# What lower case and NFC change, and what changes with its neighbours, among stretches of ASCII.
CASED = [*"AΣİIẞǅȺ\u212a\u212b\u2000\u2019'.=<e\u0301\u0323\u0338\u0344\u0958\u1100\u1161\u11a8𐐀"]
CASED += "\u0131\u011f\u0307\xad\u200c\u200d\u0628"
cased_texts = st.lists(st.sampled_from([*CASED, *"  \t\r\n", "Plain Text@[" * 3])).map("".join)
sizes = st.integers(4, 40)


@contextmanager
def tiny_blocks(piece, block):
    with (
        patch("fastembed.files.reading.PIECE_BYTES", piece),
        patch("fastembed.corpus.blocks.TEXT_BLOCK_SIZE", block),
        patch("fastembed.corpus.blocks.TOKEN_BLOCK_SIZE", block),
        patch("fastembed.corpus.merging._SHARD_WORDS", 2),
        patch("fastembed.corpus.readers.large_files._PROBE_BYTES", 2),
        patch("fastembed.corpus.spool._WRITE_BYTES", piece),
        patch("fastembed.corpus.spool.SPILL_BYTES", block),
    ):
        yield


def split_words(text):
    """`test_languages.py` checks the spelling. Here it is given the whole text at once."""
    return runs_of_letters(normalise(text), "'\u200c\u200d")


def split_words_in_revision_1(text):
    return runs_of_letters(unicodedata.normalize("NFC", text).lower().replace("\u2019", "'"), "'")


def runs_of_letters(text, joiners):
    text = re.sub("[\ufe0e\ufe0f\u20e3]", " ", text)
    roles = "".join(
        "w" if re.match("[LM]|Nd", unicodedata.category(c)) else "'" if c in joiners else " "
        for c in text
    )
    return [text[slice(*word.span())] for word in re.finditer("w+('w+)*", roles)]


SPLIT = {"whitespace": str.split, "words": split_words}


def assert_holds(corpus, documents):
    assert list(corpus) == documents
    counts = Counter(token for document in documents for token in document).most_common()
    assert list(zip(corpus.vocabulary, corpus.vocabulary.counts, strict=True)) == counts


@pytest.mark.parametrize("tokenizer", SPLIT)
@given(st.lists(texts, max_size=8), sizes, st.integers(1, 4))
def test_strings(tokenizer, documents, block, threads):
    with tiny_blocks(block, block):
        corpus = fe.Corpus(documents, tokenizer=tokenizer, threads=threads)
    assert_holds(corpus, [SPLIT[tokenizer](text) for text in documents])


@pytest.mark.parametrize("tokenizer", [*SPLIT, str.split])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
@given(texts, sizes, sizes, st.integers(1, 4))
def test_files_cut_anywhere(write, tokenizer, encoding, text, piece, block, threads):
    path = write(text.encode(encoding))
    with tiny_blocks(piece, block):
        corpus = fe.Corpus(path, tokenizer=tokenizer, encoding=encoding, threads=threads)
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None)
    assert_holds(corpus, [SPLIT.get(tokenizer, tokenizer)(line) for line in lines])


@given(st.lists(cased_texts, max_size=4), st.integers(4, 400), st.integers(1, 4))
def test_case_and_composition(write, documents, block, threads):
    text = "\n".join(documents)
    lines = [split_words(line) for line in io.StringIO(text, newline=None)]
    with tiny_blocks(block, block):
        for source, expected in [
            (documents, [split_words(document) for document in documents]),
            (write(text), lines),
            (write(gzip.compress(text.encode()), "file.gz"), lines),
        ]:
            assert_holds(fe.Corpus(source, tokenizer="words", threads=threads), expected)


@given(st.lists(texts, max_size=8), st.sets(st.sampled_from("abé")), sizes, st.integers(1, 4))
def test_stop_words_leave_the_others_in_order(documents, stop_words, block, threads):
    with tiny_blocks(block, block), warnings.catch_warnings():
        warnings.simplefilter("ignore", fe.FastembedWarning)
        corpus = fe.Corpus(documents, stop_words=stop_words, threads=threads)
    assert_holds(corpus, [[w for w in text.split() if w not in stop_words] for text in documents])


@given(
    st.lists(st.lists(st.text("a\0é\udc80", max_size=14), max_size=9), max_size=9)
    | st.lists(st.lists(st.integers(-(2**63), 2**63 - 1) | st.integers(0, 3)), max_size=9),
    sizes,
    st.integers(1, 4),
)
def test_token_lists_are_taken_as_they_are(documents, block, threads):
    with tiny_blocks(block, block):
        assert_holds(fe.Corpus(documents, threads=threads), documents)


@given(st.lists(st.lists(st.integers(0, 9), max_size=20), max_size=9), sizes, st.integers(1, 4))
def test_flat_arrays(documents, block, threads):
    offsets = [sum(map(len, documents[:i])) for i in range(len(documents) + 1)]
    tokens = [token for document in documents for token in document]
    with tiny_blocks(block, block):
        assert_holds(fe.Corpus.from_arrays(tokens, offsets, threads=threads), documents)


def test_every_character_splits_as_in_python():
    text = "x".join(map(chr, range(sys.maxunicode + 1)))
    assert fe.Corpus([text])[0] == text.split()


def test_every_character_makes_words_as_in_python():
    characters = (chr(code) for code in range(sys.maxunicode + 1))
    text = " ".join(f"A{c}" for c in characters if unicodedata.category(c) not in ("Cn", "Co"))
    text += " A\u0378b A\ue000b A\U0010ffffb"
    assert fe.Corpus([text], tokenizer="words")[0] == split_words(text)
    assert splitter_named("words", 1).split([text]) == [split_words_in_revision_1(text)]


@given(st.lists(cased_texts | texts, max_size=4))
def test_revision_1_stays_as_it_was(documents):
    expected = [split_words_in_revision_1(text) for text in documents]
    assert splitter_named("words", 1).split(documents) == expected


@given(st.lists(st.sampled_from([*b"aZ09@[`{/:._\t  \n\xff\xc3"]) | st.integers(0, 255)).map(bytes))
def test_punctuated_fields(text):
    """Python respells the fields that are not one ASCII word amid punctuation, and C the rest."""
    parts = re.split(rb"([ \n\xff])", text)
    found = [p for p in parts[::2] if not p.isascii() or len(re.findall(rb"[^\W_]+", p)) > 1]
    spellings = {field: b"<%d>" % n for n, field in enumerate(dict.fromkeys(found))}
    expected = (spellings.get(p) or re.sub(rb"[^a-z0-9 \n\xff]", b" ", p.lower()) for p in parts)
    fields = Fields(text, punctuated=True)
    assert fields.distinct() == b"".join(field + b" " for field in spellings)
    listed = b"".join(spelling + b" " for spelling in spellings.values())
    assert bytes(fields.respell(listed)) == b"".join(expected)


def test_words():
    text = "Don\u2019t 'quote' Zu\u0308rich\u2014हिन्दी, rock''n 3.14 snake\u2764\ufe0f_case"
    expected = ["don't", "quote", "zürich", "हिन्दी", "rock", "n", "3", "14", "snake", "case"]
    assert fe.Corpus([text], tokenizer="words")[0] == expected


def test_long_words_that_differ_late_stay_apart():
    words = ["x" * length + end for length in (7, 10, 11, 12, 254, 255, 300, 10**6) for end in "ab"]
    assert_holds(fe.Corpus([" ".join(words * 2)]), [words * 2])


@given(st.lists(st.integers(0, 3) | st.integers(250, 260) | st.integers(0, 2**62)))
def test_ranks_are_those_of_a_stable_sort(counts):
    order, ranks = rank_by_count(np.array(counts, np.int64))
    assert order.tolist() == sorted(range(len(counts)), key=lambda position: -counts[position])
    assert ranks[order].tolist() == list(range(len(counts)))


def test_a_vocabulary_that_outgrows_its_table_many_times():
    documents = [[f"word{i * j % 70_001}" for j in range(1000)] for i in range(300)]
    assert_holds(fe.Corpus(map(" ".join, documents), threads=3), documents)


@pytest.mark.parametrize("broken", [b"\x8a", b"\xc3", b"\xe8\x8c", b"\xf0\x9f\x98"])
def test_a_broken_character_hides_no_line_end(broken):
    ids, ends = Lexicon().add_text(b"a" + broken + b"\nb\n", whitespace_roles(), ord("\n"))
    assert (ids.tolist(), ends.tolist()) == ([0, 1], [1, 2])


# From 256 bytes on, the splitter takes plain text in blocks of 64, and the rest by characters.
ODD = [
    *"''\u2019\n\n\r\t\0\x1c\x7f/:@[`{_é茶😀\xa0\u3000\u200d\u0301",
    "''",
    "' ",
    " '",
    "'é",
    "é'",
]


def long_text(generator):
    """Plain stretches of many lengths, so that odd characters meet every place in a block."""
    gaps, longest = generator.choice([0.01, 0.2, 0.5]), generator.choice([4, 70, 300])
    shares = [gaps, *[(1 - gaps) / 6] * 6]
    text, length = "", generator.integers(257, 900)
    while len(text) < length:
        text += "".join(generator.choice(list(" azAZ09"), generator.integers(longest), p=shares))
        text += ODD[generator.integers(len(ODD))]
    return text[:length]


def long_texts():
    generator = np.random.default_rng(0)
    yield from (long_text(generator) for _ in range(60))
    for plain in ("a " * 200, " a" * 200, "a" * 400):
        yield from (plain[:length] for length in (255, 256, 257, 319, 320, 321))
        for odd in ("'", "\n", "é", "\u3000", "😀"):
            for place in (0, 15, 16, 62, 63, 64, 65, 126, 127, 128, 129, 319, 320):
                yield plain[:place] + odd + plain[place:320]


@pytest.fixture(scope="module")
def block_texts():
    return list(long_texts())


def split_as_fasttext(text):
    return re.findall("[^ \n\r\t\v\f\0]+", text)


@pytest.mark.parametrize(
    ("name", "revision", "split"),
    [
        ("whitespace", 2, str.split),
        ("words", 2, split_words),
        ("words", 1, split_words_in_revision_1),
        ("fasttext", 2, split_as_fasttext),
    ],
)
def test_long_texts(block_texts, name, revision, split):
    splitter = splitter_named(name, revision)
    for text in block_texts:
        assert splitter.split([text]) == [split(text)]
        assert splitter.split(text.split("\n")) == list(map(split, text.split("\n")))


@pytest.mark.parametrize("tokenizer", SPLIT)
def test_long_lines(write, block_texts, tokenizer):
    text = "".join(block_texts).replace("\0", " ")
    expected = [SPLIT[tokenizer](line) for line in io.StringIO(text, newline=None)]
    assert_holds(fe.Corpus(write(text), tokenizer=tokenizer), expected)


def encoded(text, roles, terminator):
    lexicon = Lexicon()
    ids, ends = lexicon.add_text(text, roles, terminator)
    spellings, offsets, _ = lexicon.contents()
    return ids.tolist(), ends.tolist(), bytes(spellings), offsets.tolist()


def assert_blocks_change_nothing(text, roles, terminator):
    """A table with several joiners in ASCII gets no blocks. The text has none of the new ones."""
    by_characters = np.frombuffer(roles, np.uint8).copy()
    by_characters[[1, 2]] = JOINER
    assert encoded(text, roles, terminator) == encoded(text, by_characters, terminator)


needs_icu = pytest.mark.skipif(not find_spec("icu4py"), reason="needs icu4py")


@pytest.mark.parametrize("name", [*SPLIT, "fasttext", pytest.param("icu", marks=needs_icu)])
def test_blocks_split_as_characters_do(block_texts, name):
    for text in map(str.encode, block_texts):
        for terminator in b"\n\xff":
            ready = splitter_named(name, 2).ready(text.replace(b"\n", bytes([terminator])))
            assert_blocks_change_nothing(*ready, terminator)


@pytest.mark.parametrize("n_roles", [128, 0x3100])
@pytest.mark.parametrize("runs", ["", "az", "09az", "09AZaz", "09AZ__az", "\0\0!&{\x7f"])
def test_blocks_with_any_runs_of_letters(block_texts, runs, n_roles):
    roles = np.full(n_roles, SEPARATOR, np.uint8)
    for first, last in zip(runs[::2].encode(), runs[1::2].encode(), strict=True):
        roles[first : last + 1] = LETTER
    roles[ord("'")], roles[0xE9:0xEA] = JOINER, LETTER
    for text in block_texts[:60]:
        assert_blocks_change_nothing(text.encode(), roles, ord("\n"))
