"""Labelled texts for bench.classifier: real ones from tables, and generated ones."""

import lzma
import re
import string
from dataclasses import dataclass
from pathlib import Path

import numpy as np

_PUNCTUATION = re.compile(r"""([.!?,'/()";:])""")


@dataclass(frozen=True)
class Examples:
    texts: list
    labels: list

    def __getitem__(self, rows):
        return Examples(self.texts[rows], self.labels[rows])

    def prepared(self):
        """In lower case and with punctuation split off, as fastText's tutorial advises."""
        texts = [_PUNCTUATION.sub(r" \1 ", text).lower() for text in self.texts]
        return Examples(texts, self.labels)

    def write(self, path):
        lines = (f"__label__{c} {text}\n" for c, text in zip(self.labels, self.texts, strict=True))
        Path(path).write_bytes("".join(lines).encode())
        return str(path)


def read_splits(path):
    """Training and test examples. They are shuffled, since fastText trains in the file's order."""
    with (lzma.open if path.endswith(".xz") else open)(path, "rb") as file:
        header, *lines = (line.decode().rstrip("\r\n").split("\t") for line in file)
    split, label, text = map(header.index, ("split", "label", "text"))
    lines = [lines[row] for row in np.random.default_rng(0).permutation(len(lines))]
    parts = ([line for line in lines if line[split] == name] for name in ("train", "test"))
    return [Examples([r[text] for r in part], [r[label] for r in part]) for part in parts]


def beginnings(texts, n_words=12):
    return [" ".join(text.split(maxsplit=n_words)[:n_words]) for text in texts]


def _zipf(generator, n_values, size):
    weights = 1 / np.arange(1, n_values + 1)
    return generator.choice(n_values, size, p=weights / weights.sum())


def in_languages(texts, n_languages=176):
    """Stands in for language identification: a language is a cipher, every fourth in Cyrillic."""
    generator = np.random.default_rng(0)
    latin, cyrillic = list(string.ascii_lowercase), [chr(0x430 + n) for n in range(26)]
    ciphers = [
        str.maketrans("".join(latin), "".join(generator.permutation(letters)))
        for letters in [latin, latin, latin, cyrillic] * (n_languages // 4)
    ]
    labels = _zipf(generator, n_languages, len(texts)).tolist()
    return Examples([t.translate(ciphers[c]) for t, c in zip(texts, labels, strict=True)], labels)


def many_labels(n_labels=30_000, n_training=300_000, n_test=20_000, n_words=50_000):
    """A text has 4 draws from its label's 8 words, and 8 from all words by Zipf's law.

    Labels follow Zipf's law too, but each has at least one training example.
    """
    generator = np.random.default_rng(0)
    labels = _zipf(generator, n_labels, n_training + n_test)
    labels[generator.choice(n_training, n_labels, replace=False)] = np.arange(n_labels)
    own = generator.integers(n_words, size=(n_labels, 8))
    telling = own[labels[:, None], generator.integers(8, size=(len(labels), 4))]
    words = np.hstack([telling, _zipf(generator, n_words, (len(labels), 8))])
    texts = [" ".join(f"w{w}" for w in row) for row in generator.permuted(words, axis=1).tolist()]
    examples = Examples(texts, [f"c{label}" for label in labels])
    return examples[:n_training], examples[n_training:]
