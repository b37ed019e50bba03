"""Files that earlier releases saved must open whole. Never replace or remove one.

For a new kind or format version, `python -m tests.storage.test_released_files` adds the file, and
beside it the answers that the release which wrote it gave.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import fastembed as fe
from fastembed._loading import MODELS
from fastembed.storage.contents import FORMAT_VERSION

FOLDER = Path(__file__).with_name("released")
TEXTS = ["The tea and the cake", "A bolt, a nut", "", "More tea in Zürich", "nut bolt nut"]
TEXT_RULES = {"tokenizer": "words", "stop_words": ["the", "a"]}
MAKERS = {
    "corpus": lambda: fe.Corpus(TEXTS, **TEXT_RULES),
    "vectors": lambda: fe.Vectors([10**12, -1], [[1, 2, 3], [0.5, 0, -4]]),
    "word2vec": lambda: fe.Word2Vec(vector_size=3, min_count=1, sample=0, **TEXT_RULES).fit(TEXTS),
    "lda": lambda: fe.LDA(n_topics=2, iterations=30, seed_words={1: ["tea"]}, **TEXT_RULES).fit(
        TEXTS
    ),
}


def path_of(kind):
    return FOLDER / f"{kind}-{FORMAT_VERSION}.safetensors"


def answers(saved):
    """What must be equal, and what must be close on any instruction set."""
    if isinstance(saved, fe.Corpus):
        return [list(saved), saved.tokenizer, sorted(saved.stop_words)], []
    if isinstance(saved, fe.Vectors):
        return [list(saved), saved.matrix.tolist()], []
    exact = [list(saved.vocabulary_), [epoch.loss for epoch in saved.history_], repr(saved)]
    return exact, saved.transform(TEXTS).tolist()


@pytest.mark.parametrize("kind", ["corpus", "vectors", *MODELS])
def test_every_kind_has_a_file_of_this_version(kind):
    assert path_of(kind).exists()


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.safetensors")), ids=lambda path: path.stem)
def test_a_released_file_gives_its_answers(path, mmap):
    exact, close = answers(fe.load(path, mmap=mmap))
    expected_exact, expected_close = json.loads(path.with_suffix(".json").read_text())
    assert exact == expected_exact
    np.testing.assert_allclose(close, expected_close, atol=1e-5)


if __name__ == "__main__":
    for kind, make in MAKERS.items():
        if not path_of(kind).exists():
            (made := make()).save(path_of(kind))
            path_of(kind).with_suffix(".json").write_text(json.dumps(answers(made)) + "\n")
