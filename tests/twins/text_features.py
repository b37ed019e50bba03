"""The keys of csrc/classify/keys.h and csrc/vectors/ngrams.h, in Python's integers."""

from functools import cache

EMPTY_HASH = 2166136261
EDGE = ""  # whose hash stands before and after a text in our own models
END_OF_LINE = "</s>"


def signed(number, bits):
    return number - (number >> bits - 1 << bits)


def extend_hash(hashed, text):
    for byte in text.encode(errors="surrogatepass"):
        hashed = (hashed ^ signed(byte, 8)) * 16777619 % 2**32
    return hashed


@cache
def hash_word(word):
    return extend_hash(EMPTY_HASH, word)


@cache
def subword_hashes(word, shortest, longest):
    spelt, hashes = f"<{word}>", []
    for start in range(len(spelt)):
        hashed = EMPTY_HASH
        for length, character in enumerate(spelt[start : start + longest], start=1):
            hashed = extend_hash(hashed, character)
            is_bracket = length == 1 and start in (0, len(spelt) - 1)
            if length >= shortest and not is_bracket:
                hashes.append(hashed)
    return hashes


def subword_keys(word, rule):
    first = 0 if rule.is_fasttext else rule.n_buckets
    hashes = subword_hashes(word, rule.shortest, rule.longest)
    return [first + hashed % rule.n_buckets for hashed in hashes]


def ngram_keys(words, rule):
    """Of the n-grams of two words or more, with repeats."""
    words = [*words, END_OF_LINE] if rule.is_fasttext else [EDGE, *words, EDGE]
    hashes, keys = [signed(hash_word(word), 32) for word in words], []
    for start, hashed in enumerate(hashes):
        for following in hashes[start + 1 : start + rule.word_ngrams]:
            hashed = (hashed * 116049371 + following) % 2**64
            keys.append(hashed % rule.n_buckets)
    return keys


def features_of(words, rule):
    """A document's distinct words, and the distinct keys of its n-grams of both kinds."""
    keys = [key for word in set(words) for key in subword_keys(word, rule)]
    return {*words, *keys, *ngram_keys(words, rule)}
