"""Small stand-ins for the files that the manual's examples name."""

import gzip
from itertools import product
from pathlib import Path

import numpy as np

from tests.helpers import planted_documents

WORDS = ["king", "queen", "man", "woman", "the", "and", *(f"w{n}" for n in range(300))]


def addresses():
    """A stand-in for the State of the Union addresses, with topics that come back."""
    passages = planted_documents(n_groups=20, n_documents=120, length=200)
    rows = ["year,president,party,text\n"]
    for n in range(60):
        party = ["Democratic", "Republican"][n // 3 % 2]
        text = " ".join(["the", *passages[2 * n], *passages[2 * n + 1]])
        text += " railroad railway" * 5 * (n == 0)  # which the gensim tutorial asks about
        rows.append(f"{1895 + 2 * n},President {'ABCDEFGHIJKLMNOPQRST'[n // 3]},{party},{text}\n")
    return "".join(rows)


def write_reviews():
    """A stand-in for the Large Movie Review Dataset."""
    verdicts = {"pos": "The acting is superb.", "neg": "The worst film of the year."}
    for part, (label, text), n in product(("train", "test"), verdicts.items(), range(20)):
        (folder := Path("aclImdb", part, label)).mkdir(parents=True, exist_ok=True)
        (folder / f"{n}.txt").write_text(f"{text} It has a plot and some actors.")


def write_files():
    write_reviews()
    lines = np.random.default_rng(0).choice(WORDS, (200, 30))
    Path("corpus.txt").write_text("".join(" ".join(line) + "\n" for line in lines))
    rows = [f"s{n},{1945 + n},{'AB'[n % 2]},{' '.join(lines[n::10].flat)}\n" for n in range(10)]
    Path("speeches.csv").write_text("id,year,party,text\n" + "".join(rows))
    Path("addresses.csv").write_text(addresses())
    Path("questions-words.txt").write_text(": royal\nman king woman queen\n")
    Path("wikipedia.txt").write_text(f"{' '.join(WORDS)} physics good france paris italy\n" * 5)
    Path("wordsim353.tsv").write_text("king\tqueen\t9\nman\tthe\t1\nman\twoman\t8\n")
    Path("crawl-300d.vec.gz").write_bytes(gzip.compress(b"1 2\nking 0.5 1\n"))
    Path("docword.kos.txt.gz").write_bytes(gzip.compress(b"1\n1\n1\n1 1 3\n"))
    Path("vocab.kos.txt").write_text("king\n")
