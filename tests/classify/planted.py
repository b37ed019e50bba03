"""Generated texts whose labels are known."""

import numpy as np

import fastembed as fe


def classifier(**options):
    return fe.TextClassifier(**({"threads": 1} | options))


def text_about(topics, generator):
    """Four of each topic's ten words, amid common ones. Word "t2w7" belongs to topic 2."""
    words = [f"t{topic}w{n}" for topic in topics for n in generator.integers(10, size=4)]
    words += [f"common{n}" for n in generator.integers(50, size=6)]
    return " ".join(words[i] for i in generator.permutation(len(words)))


def texts_about(topics, seed=0):
    """For each text a topic, or a list of them."""
    generator = np.random.default_rng(seed)
    return [text_about(each if isinstance(each, list) else [each], generator) for each in topics]


def planted(count=300, n_topics=3, seed=0):
    """Texts and their topics, which take turns."""
    topics = np.arange(count) % n_topics
    return texts_about(topics, seed), topics


def planted_sets(count=400, n_topics=4, seed=0):
    """Texts, and a matrix that marks the topics of each. Some have none."""
    marks = np.random.default_rng(seed).random((count, n_topics)) < 0.35
    return texts_about(lists_of(marks), seed), marks.astype(np.int64)


def lists_of(marks, names=None):
    return [[names[n] if names else n for n in np.flatnonzero(row).tolist()] for row in marks]


def overlapping(count, shares, seed=0):
    """Texts that leave their label in doubt, the labels, and the true probabilities."""
    generator = np.random.default_rng(seed)
    of_words = np.random.default_rng(99).dirichlet(np.full(200, 3), len(shares))
    labels = generator.choice(len(shares), count, p=shares)
    words = (generator.random((count, 12, 1)) > of_words.cumsum(axis=1)[labels, None]).sum(axis=2)
    joint = np.array(shares) * of_words.T[words].prod(axis=1)
    texts = [" ".join(f"w{n}" for n in row) for row in words.tolist()]
    return texts, labels, joint / joint.sum(axis=1, keepdims=True)


def reloaded(model, folder, **options):
    model.save(folder / "model.safetensors")
    return fe.load(folder / "model.safetensors", **options)
