import numpy as np
import pytest
import torch

import fastembed as fe
from fastembed.neural import SentenceClassifier
from fastembed.neural.sentences import bounded
from tests.helpers import refused

FILLERS = [f"w{n}" for n in range(8)]


def small(**options):
    sizes = {"vector_size": 16, "hidden_size": 16, "epochs": 12, "learning_rate": 0.01}
    return SentenceClassifier(**(sizes | {"dropout": 0, "word_dropout": 0, "threads": 1} | options))


def amid_fillers(phrases, generator):
    return [
        " ".join([*generator.choice(FILLERS, generator.integers(3)), p, generator.choice(FILLERS)])
        for p in phrases
    ]


def order_task(count, seed):
    generator = np.random.default_rng(seed)
    labels = generator.choice(["dog bites man", "man bites dog"], count)
    return amid_fillers(labels, generator), labels


@pytest.mark.parametrize("encoder", ["dan", "rnn", "gru", "lstm", "cnn", "dcnn", "attention"])
def test_all_but_the_average_learn_word_order(encoder):
    model = small(encoder=encoder, epochs=4).fit(*order_task(200, 0))
    score = model.score(*order_task(200, 1))
    assert score < 0.65 if encoder == "dan" else score > 0.97
    probabilities = model.predict_proba(["", "never seen", "dog"])
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, rtol=1e-6)


def test_the_average_learns_how_words_interact():
    texts = ["hot tea", "cold beer", "cold tea", "hot beer"]
    model = small(encoder="dan").fit(texts * 50, [True, True, False, False] * 50)
    assert model.predict(texts).tolist() == [True, True, False, False]


def test_attention_learns_the_stance_towards_a_target():
    def task(count, seed):
        generator = np.random.default_rng(seed)
        things = np.array([generator.permutation(["cats", "dogs", "fish"]) for _ in range(count)])
        feelings = generator.choice(["love", "hate"], things.shape)
        asked = np.arange(count), generator.integers(3, size=count)
        texts = [
            " ".join(np.column_stack(pair).ravel()) for pair in zip(feelings, things, strict=True)
        ]
        return texts, feelings[asked], things[asked]

    (texts, labels, targets), (new_texts, new_labels, new_targets) = task(600, 0), task(200, 1)
    model = small(encoder="attention", epochs=15).fit(texts, labels, targets=targets)
    assert model.score(new_texts, new_labels, targets=new_targets) > 0.97
    assert (
        small(encoder="attention", epochs=3).fit(texts, labels).score(new_texts, new_labels) < 0.85
    )

    text = "love cats hate dogs unheard"
    cats, dogs, empty = model.attention_weights([text, text, ""], targets=["cats", "dogs", "fish"])
    assert [word for word, _ in cats] == text.split()
    assert sum(weight for _, weight in cats) == pytest.approx(1)
    assert sum(weight for _, weight in cats[:2]) > sum(weight for _, weight in dogs[:2])
    assert empty == []
    with refused(ValueError, "with targets"):
        model.predict(texts)
    with refused(ValueError, "targets", "1 entries for 600"):
        model.predict(texts, targets=["cats"])


def test_features_join_the_sentence():
    features = np.random.default_rng(0).normal(1e4, 100, (200, 2)) * [1, 0]
    texts, labels = ["the same"] * 200, (features[:, 0] > 1e4).astype(int)
    model = small(encoder="dan").fit(texts, labels, features=features)
    assert model.score(texts, labels, features=features) > 0.9
    with refused(ValueError, "2 features", "features="):
        model.predict(texts)
    with refused(ValueError, "nan", "row 0"):
        model.predict(["a"], features=[[np.nan, 1]])


@pytest.mark.parametrize("freeze", [False, True])
def test_vectors_bring_words_that_training_never_met(freeze):
    vectors = fe.Vectors(["good", "fine", "bad", "poor"], np.repeat([[1, 0], [0, 1]], 2, axis=0))
    model = small(vectors=vectors, freeze_vectors=freeze).fit(["good", "bad"] * 30, [1, 0] * 30)
    assert model.predict(["fine", "poor"]).tolist() == [1, 0]
    embedding = model.encoder_.embedding
    assert (embedding.weight[model.vocabulary_.index("good")].tolist() == [1, 0]) == freeze
    with pytest.warns(fe.FastembedWarning, match="only 25% .* tokenizer='words'"):
        small(vectors=vectors, epochs=1).fit(["Good good", "Bad Poor"], [1, 0])


def test_training_stops_early_and_keeps_its_best_epoch():
    generator = np.random.default_rng(0)
    texts = np.array([" ".join(map(str, generator.integers(300, size=5))) for _ in range(120)])
    labels, held_out = generator.integers(2, size=120), np.arange(120) < 40
    model = small(epochs=100, patience=3).fit(texts, labels, validation=held_out)
    assert len(model.history_) == len(model.validation_scores_) < 30
    assert model.score(texts[held_out], labels[held_out]) == model.validation_scores_.max()
    assert {epoch.tokens for epoch in model.history_} == {400}
    assert len(small(epochs=7, patience=1, validation_fraction=0).fit(texts, labels).history_) == 7


def test_the_state_of_pytorch_is_left_alone():
    before = torch.get_rng_state(), torch.get_num_threads()
    with torch.no_grad():
        small(epochs=1, threads=3, dropout=0.5).fit(["a", "b"], [0, 1]).predict(["a"])
    assert torch.equal(torch.get_rng_state(), before[0])
    assert torch.get_num_threads() == before[1]


@pytest.mark.parametrize(
    ("options", "labels", "arguments", "mention"),
    [
        ({}, [0, 1, 1], {}, "3 entries for 2"),
        ({}, [1, 1], {}, "two classes"),
        ({}, ["a", None], {}, "label 1"),
        ({}, [1.0, np.nan], {}, "label 1"),
        ({}, ["a", 1], {}, "all text or all numbers"),
        ({}, [0, 1], {"targets": ["x", "y"]}, "encoder='attention'"),
        ({}, [0, 1], {"features": [[1]]}, "shape"),
        ({}, [0, 1], {"validation": [5]}, "validation"),
        ({}, [0, 1], {"validation": [True, True]}, "no example"),
        ({}, [0, 1], {"validation": [1, 1]}, "astype(bool)"),
        ({"encoder": "attention"}, [0, 1], {"targets": ["", ""]}, "targets have no word"),
        ({"encoder": "bert"}, [0, 1], {}, "'dcnn'"),
        ({"device": "abacus"}, [0, 1], {}, "device='abacus'"),
        ({"freeze_vectors": True}, [0, 1], {}, "needs vectors"),
        ({"learning_rate": 1e30}, [0, 1], {}, "diverged"),
    ],
)
def test_bad_input_is_refused(options, labels, arguments, mention):
    with refused(Exception, mention):
        small(**options).fit(["a b", "c"], labels, **arguments)


def test_counts_are_no_sentences():
    with refused(ValueError, "word order"):
        small().fit(fe.Corpus(["a b", "c"]).to_sparse(), [0, 1])


def test_one_long_text_does_not_pad_a_whole_batch():
    lengths = np.array([3, 100_000, 5, 4])
    assert [part.tolist() for part in bounded([np.arange(4)], lengths)] == [[1], [2, 3, 0]]
