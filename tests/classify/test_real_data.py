"""What the classifier's defaults reach on public data."""

import lzma

import numpy as np
import pytest

import fastembed as fe


def splits_of(path):
    """Texts and labels for training, and then for testing."""
    with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as file:
        header, *rows = (line.decode().rstrip("\r\n").split("\t") for line in file)
    split, label, text = map(header.index, ("split", "label", "text"))
    parts = ([row for row in rows if row[split] == name] for name in ("train", "test"))
    return [([row[text] for row in part], [row[label] for row in part]) for part in parts]


@pytest.mark.parametrize(
    ("name", "n_seeds", "least"), [("trec.tsv", 5, 0.9), ("news.tsv.xz", 1, 0.83)]
)
def test_accuracy(data, name, n_seeds, least):
    training, test = splits_of(data / name)
    models = (fe.TextClassifier(seed=seed, threads=1).fit(*training) for seed in range(n_seeds))
    assert np.mean([model.score(*test) for model in models]) >= least


def test_imdb_is_accurate_and_small(data, tmp_path):
    training, test = splits_of(data / "imdb.tsv.xz")
    model = fe.TextClassifier(threads=1).fit(*training)
    model.save(whole := tmp_path / "whole")
    model.quantize().save(small := tmp_path / "small")
    assert (accuracy := model.score(*test)) >= 0.9
    assert whole.stat().st_size < 50e6
    assert small.stat().st_size < 5e6
    assert fe.load(small).score(*test) >= accuracy - 0.005
