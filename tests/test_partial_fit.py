"""Training on: beside other threads, and after options have changed."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import fastembed as fe
from tests.helpers import needs_posix, refused
from tests.test_contract import QUICK, TEXTS

NEW_WORDS = [[f"new{n + i}" for i in range(50)] * 5 for n in range(0, 5000, 50)]


@pytest.fixture(params=[fe.Word2Vec, fe.LDA, fe.VariationalLDA])
def model(request):
    return request.param(**QUICK[request.param._KIND], threads=1).fit(TEXTS)


def test_a_reader_keeps_the_model_that_it_began_with(model):
    def while_training():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(model.partial_fit, NEW_WORDS).result()
        yield from NEW_WORDS

    with pytest.warns(fe.FastembedWarning, match="none of the 25,000 tokens"):
        before = model.transform(NEW_WORDS)
    with pytest.warns(fe.FastembedWarning, match="none of the 25,000 tokens"):
        assert np.array_equal(model.transform(while_training()), before)
    assert not np.array_equal(model.transform(NEW_WORDS), before)


def test_a_reader_does_not_wait_for_training(model):
    before, seen = model.transform(TEXTS), []

    def read(_):
        with ThreadPoolExecutor(1) as pool:
            seen.append(pool.submit(model.transform, TEXTS).result(60))
        return True

    model.set_params(callback=read).partial_fit(NEW_WORDS)
    assert np.array_equal(seen, [before])


def test_calls_at_once_take_turns(model):
    words, all_ready = ["milk", "rivet", "fern"], threading.Barrier(3)

    def add(word):
        all_ready.wait(60)
        model.partial_fit([f"{word} g0w0 {word}"] * 200)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(add, words))
    assert [model.vocabulary_.counts[model.vocabulary_.index(word)] for word in words] == [400] * 3


def test_a_call_from_within_another_is_not_lost(model):
    def nested():
        model.partial_fit(NEW_WORDS)
        yield from TEXTS[:20]

    with refused(ValueError, "from within"):
        model.partial_fit(nested())
    assert "new0" in model.vocabulary_


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@needs_posix("fork")
def test_a_process_that_is_forked_during_training_can_train(model):
    statuses = []

    def train_in_child():
        if not (child := os.fork()):
            try:
                model.set_params(callback=None).partial_fit(NEW_WORDS)
            finally:
                os._exit("new0" not in model.vocabulary_)
        statuses.append(os.waitpid(child, 0)[1])

    def fork_elsewhere(_):
        (thread := threading.Thread(target=train_in_child)).start()
        thread.join()
        return True

    model.set_params(callback=fork_elsewhere).partial_fit(TEXTS[:20])
    assert statuses == [0]


@pytest.mark.parametrize("change", [{"tokenizer": "words"}, {"stop_words": ["tea"]}])
def test_it_cannot_change_how_text_becomes_words(model, change):
    with refused(ValueError, "only fit", *change):
        model.set_params(**change).partial_fit(TEXTS[:20])


def test_it_says_that_it_keeps_the_tokenizer_function(model):
    model.set_params(tokenizer=str.split).fit(TEXTS).set_params(tokenizer=list)
    with pytest.warns(fe.FastembedWarning, match="only fit can change tokenizer"):
        model.partial_fit(TEXTS[:20])
    assert "g" not in model.vocabulary_


@pytest.mark.parametrize("kind", [fe.LDA, fe.VariationalLDA])
def test_priors_go_on_from_where_they_were_unless_set_anew(kind, tmp_path):
    model = kind(n_topics=3, iterations=20, threads=1).fit(TEXTS)
    alpha, eta = model.alpha_, model.eta_
    assert not np.allclose(alpha, 0.1)
    model.set_params(learn_priors=False).partial_fit(TEXTS[:9])
    assert (model.alpha_.tolist(), model.eta_) == (alpha.tolist(), eta)
    model.set_params(alpha=[5, 6, 7]).partial_fit(TEXTS[:9]).save(tmp_path / "model")
    model = fe.load(tmp_path / "model")
    assert (model.alpha, model.alpha_.tolist(), model.eta_) == ([5, 6, 7], [5, 6, 7], eta)
    model.set_params(eta=2).partial_fit(TEXTS[:9])
    assert (model.alpha_.tolist(), model.eta_) == ([5, 6, 7], 2)


def test_it_says_that_it_keeps_a_built_in_tokenizer(model):
    with pytest.warns(fe.FastembedWarning, match="only fit can change tokenizer"):
        model.set_params(tokenizer=list).partial_fit(TEXTS[:20])


@pytest.mark.parametrize("kind", [fe.Word2Vec, fe.LDA])
def test_the_first_call_is_a_subclasses_own_fit(kind):
    class Shouting(kind):
        def fit(self, X, y=None):
            return super().fit([text.upper() for text in X])

    assert "G0W0" in Shouting(**QUICK[kind._KIND]).partial_fit(TEXTS).vocabulary_


def test_the_history_can_be_cut_short(model):
    model.history_ = model.history_[-1:]
    model.history_.clear()
    assert model.history_ == []
