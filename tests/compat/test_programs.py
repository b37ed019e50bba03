"""Each program in examples/gensim is as good on the layer as on gensim."""

import zlib
from functools import partial

import numpy as np
import pytest
from gensim.models import doc2vec

from tests.helpers import ROOT

# For each program: its arguments, and how far each of its figures may fall short of gensim's.
PROGRAMS = {
    "word2vec_with_phrases": (["text", "pairs"], {"phrases": 0, "words": 0, "similarity": 0.05}),
    "fasttext_misspellings": (
        ["text", "pairs"],
        {"words": 0, "similarity": 0.05, "misspellings found": 0.05},
    ),
    "doc2vec_neighbours": (
        ["table"],
        {"nearest to itself": 0.1, "neighbour's label is right": 0.05},
    ),
    "lda_with_pyldavis": (
        ["table", "page.html"],
        {"words": 0, "bound for each word": 0.05, "coherence": 0.05, "purity": 0.05},
    ),
    "lsi_search": (["table"], {"tf-idf precision at 10": 0.01, "LSI precision at 10": 0.03}),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Four subjects. A document has words of its subject, others of any, and a phrase."""
    generator, folder = np.random.default_rng(0), tmp_path_factory.mktemp("data")
    letters = generator.choice(list("bcdfghklmnprtaeiou"), (4, 70, 9))
    words = np.array([["".join(word) for word in subject] for subject in letters])
    texts = [
        " ".join([*generator.choice(words[n % 4], 50), *generator.choice(words.flat, 10)])
        + " new york" * (n % 4 == 0)
        for n in range(200)
    ]
    pairs = [f"{words[0, n]}\t{words[n % 2, n + 1]}\t{1 - n % 2}" for n in range(60)]
    rows = ["label\ttext", *(f"{n % 4}\t{text}" for n, text in enumerate(texts))]
    for name, lines in {"text": texts, "pairs": pairs, "table": rows}.items():
        (folder / name).write_text("\n".join(lines) + "\n")
    return folder


@pytest.fixture(autouse=True)
def steady_hash(monkeypatch):
    """gensim starts an inferred vector from Python's hash, which differs in each process."""
    start = partial(doc2vec.pseudorandom_weak_vector, hashfxn=lambda s: zlib.crc32(s.encode()))
    monkeypatch.setattr(doc2vec, "pseudorandom_weak_vector", start)


def figures_of(source, arguments):
    names = {"__name__": "program"}
    exec(source.replace("workers=2", "workers=1"), names)  # racing threads never repeat a figure
    return names["main"](*arguments)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/gensim/*.py")), ids=lambda p: p.stem)
def test_only_the_imports_change(path, folder):
    names, shortfalls = PROGRAMS[path.stem]
    source, arguments = path.read_text(), [str(folder / name) for name in names]
    ours = figures_of(source, arguments)
    theirs = figures_of(source.replace("from fastembed.compat.gensim", "from gensim"), arguments)
    assert ours.keys() == theirs.keys() == shortfalls.keys()
    for name, shortfall in shortfalls.items():
        assert ours[name] >= theirs[name] - shortfall, name
        assert shortfall or ours[name] == theirs[name], name
