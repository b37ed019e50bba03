"""The layer's Word2Vec, held to gensim's where the two must agree."""

import copy
import pickle
import random

import gensim.models as theirs
import numpy as np
import pytest

import fastembed as fe
from fastembed.compat.gensim import utils
from fastembed.compat.gensim.models import Word2Vec
from fastembed.compat.gensim.models.callbacks import CallbackAny2Vec
from tests.helpers import assert_groups_are_recovered, planted_documents, refused

FIRST = planted_documents(n_groups=3, n_documents=150)
ALL = planted_documents(n_groups=6, n_documents=300)
SKEWED = [[f"w{n}" for n in row] for row in np.random.default_rng(0).zipf(1.4, (200, 15))]
SMALL = {"vector_size": 20, "sample": 0, "min_count": 1, "workers": 1}
LOSSES = [{}, {"hs": 1, "negative": 0}, {"hs": 1}]


def built(sentences=FIRST, **options):
    model = Word2Vec(**SMALL | options)
    model.build_vocab(sentences)
    return model


def train(model, sentences=FIRST, **options):
    return model.train(sentences, **{"total_examples": len(sentences), "epochs": 5} | options)


@pytest.fixture
def rates(monkeypatch):
    """The start, end and epochs of each native run."""
    runs, fit = [], fe.Word2Vec.partial_fit

    def watched(native, *args, **kwargs):
        runs.append((native.learning_rate, native.final_learning_rate, native.epochs))
        return fit(native, *args, **kwargs)

    monkeypatch.setattr(fe.Word2Vec, "partial_fit", watched)
    return runs


def no_long_words(word, count, min_count):
    return utils.RULE_DISCARD if len(word) > 2 else utils.RULE_KEEP


@pytest.mark.parametrize(
    "options",
    [{}, {"sorted_vocab": 0}, {"max_final_vocab": 9}, {"max_vocab_size": 40}, {"sample": 20}],
)
@pytest.mark.parametrize("trim_rule", [None, no_long_words])
def test_words_counts_and_first_vectors_are_gensims(options, trim_rule):
    ours, other = (
        kind(vector_size=4, min_count=2, **options) for kind in (Word2Vec, theirs.Word2Vec)
    )
    for update, sentences in [(False, SKEWED[:120]), (True, SKEWED[120:])]:
        for model in (ours, other):
            model.build_vocab(sentences, update=update, trim_rule=trim_rule, keep_raw_vocab=True)
        assert ours.wv.key_to_index == other.wv.key_to_index
        assert list(ours.raw_vocab.items()) == list(other.raw_vocab.items())
        assert np.array_equal(ours.wv.expandos["count"], other.wv.expandos["count"])
        np.testing.assert_allclose(ours.wv.vectors, other.wv.vectors, atol=1e-7)
        np.testing.assert_allclose(ours.cum_table, other.cum_table, atol=1)
        for name in ("corpus_count", "corpus_total_words", "effective_min_count"):
            assert getattr(ours, name) == getattr(other, name)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("method", [{"sg": 1}, {}, {"cbow_mean": 0}])
def test_it_learns_and_then_learns_new_words(method, loss):
    model = Word2Vec(FIRST, **SMALL | method | loss, epochs=10)
    assert_groups_are_recovered(model.wv.to_native())
    model.build_vocab(ALL, update=True)
    assert train(model, ALL, epochs=10) == (60_000, 60_000)
    assert_groups_are_recovered(model.to_native().vectors_)
    if model.hs:
        alike, mixed = model.score([["g4w1", "g4w2"], ["g4w1", "g0w2"]])
        assert alike > mixed + 2
    if model.negative:
        assert model.predict_output_word(["g4w1", "g4w2"])[0][0].startswith("g4")


def test_new_words_leave_what_the_tree_knows():
    model = Word2Vec(FIRST, **SMALL, hs=1, negative=0, sg=1)
    before = model.score(FIRST[:9])
    model.build_vocab([["tea", "cake"]], update=True)
    changes = model.score(FIRST[:9]) - before
    assert (changes <= 0).all()  # one word shares its chance with the new ones
    assert (changes[1::3] == 0).all()


@pytest.mark.parametrize("options", [{"sg": 1}, {}, {"sg": 1, "shrink_windows": False}])
@pytest.mark.parametrize("loss", LOSSES[:2])
def test_the_loss_and_the_counts_are_about_gensims(options, loss):
    results = []
    for kind in (Word2Vec, theirs.Word2Vec):
        model = kind(**SMALL | options | loss | {"sample": 1e-3, "alpha": 1e-4})
        model.build_vocab(SKEWED)
        counts = train(model, SKEWED, compute_loss=True)
        results.append([*counts, model.get_latest_training_loss()])
    np.testing.assert_allclose(*results, rtol=0.05)


def test_the_rate_follows_gensims_schedule(rates):
    model = built(batch_words=300)  # a tenth of an epoch
    train(model, epochs=4, start_alpha=0.05, end_alpha=0.01)
    train(model, epochs=2, callbacks=[CallbackAny2Vec()])
    train(model, epochs=1, total_examples=4 * len(FIRST))
    model.alpha = 0.004  # below min_alpha, which then holds
    train(model, epochs=1)
    starts, ends = [0.05, 0.05, 0.03, 0.05, 0.01], [0.011, 0.032, 0.012, 0.041, 0.01]
    np.testing.assert_allclose(np.transpose(rates), [starts, ends, [4, 1, 1, 1, 1]])
    model.alpha = model.min_alpha = -0.001
    with pytest.warns(fe.FastembedWarning, match="keep alpha above 0"):
        train(model)


@pytest.mark.parametrize("batch_words", [20, 700, 2_500, 10_000])
@pytest.mark.parametrize("epochs", [1, 5])
@pytest.mark.parametrize("callbacks", [[], [CallbackAny2Vec()]])
def test_the_mean_rate_is_that_of_gensims_batches(rates, batch_words, epochs, callbacks):
    batches = []

    class Watched(theirs.Word2Vec):
        def _do_train_job(self, sentences, alpha, inits):
            batches.append((alpha, len(sentences)))
            return super()._do_train_job(sentences, alpha, inits)

    for kind in (Word2Vec, Watched):
        kind(FIRST, **SMALL, batch_words=batch_words, epochs=epochs, callbacks=callbacks)
    alphas, sizes = zip(*batches, strict=True)
    assert np.mean(np.array(rates)[:, :2]) == pytest.approx(np.average(alphas, weights=sizes))


@pytest.mark.parametrize("batch_words", [None, 0, -1, float("inf")])
def test_any_size_of_batch_trains(batch_words):
    model = Word2Vec(FIRST, **SMALL, sg=1, batch_words=batch_words)
    assert_groups_are_recovered(model.wv.to_native())


def test_two_losses_take_many_turns_in_one_epoch(rates):
    model = Word2Vec(FIRST * 4, **SMALL, hs=1, sg=1, epochs=1)
    assert len(rates) == 8
    assert_groups_are_recovered(model.wv.to_native())


def test_callbacks_see_each_epoch_and_may_save_it(tmp_path):
    class Watcher(CallbackAny2Vec):
        def on_train_begin(self, model):
            self.losses, self.vectors = [], []

        def on_epoch_end(self, model):
            self.losses.append(model.get_latest_training_loss())
            self.vectors.append(model.wv["g0w0"].copy())
            model.save(tmp_path / str(len(self.losses)))

    Word2Vec(FIRST, **SMALL, epochs=3, compute_loss=True, callbacks=[watcher := Watcher()])
    assert (np.diff([0, *watcher.losses]) > 0).all()
    assert (np.diff([0, *watcher.losses], 2) < 0).all()
    for epoch, vector in enumerate(watcher.vectors, 1):
        assert np.array_equal(Word2Vec.load(tmp_path / str(epoch)).wv["g0w0"], vector)
    assert not np.array_equal(*watcher.vectors[:2])


def test_sentences_are_read_again_only_while_they_change():
    class Sentences:
        def __init__(self, shuffles):
            self.shuffles, self.n_passes = shuffles, 0

        def __iter__(self):
            self.n_passes += 1
            order = random.Random(self.n_passes * self.shuffles)
            return iter(order.sample(FIRST, len(FIRST)))

    for shuffles, n_passes in [(False, 2), (True, 6)]:
        Word2Vec(sentences := Sentences(shuffles), **SMALL)
        assert sentences.n_passes == n_passes


def test_other_containers_give_the_same_vectors():
    import pandas as pd

    expected = Word2Vec(FIRST, **SMALL).wv.vectors
    series = pd.Series(FIRST, index=range(len(FIRST), 0, -1))
    for sentences in (series, series.to_numpy(), np.array(FIRST), iter(FIRST), fe.Corpus(FIRST)):
        assert np.array_equal(Word2Vec(sentences, **SMALL).wv.vectors, expected)
    assert Word2Vec(np.array([[7, 30, 7]]), **SMALL).wv.index_to_key == [7, 30]
    assert set(Word2Vec([["t"], "", "eat"], **SMALL).wv.index_to_key) == set("tea")


def test_vectors_that_a_program_set_are_trained_on_and_may_be_locked():
    model = built()
    held = model.wv.vectors
    held[:2] = 0.5
    model.wv.vectors_lockf = np.arange(len(held)).clip(max=1)
    train(model, start_alpha=1e-3)
    assert model.wv.vectors is held
    assert (held[0] == 0.5).all()
    assert 0 < np.abs(held[1] - 0.5).max() < 0.1
    model.wv.vectors_lockf = np.array([0.5])
    with refused(NotImplementedError, "vectors_lockf"):
        train(model)


@pytest.mark.parametrize("loss", LOSSES)
def test_words_added_to_the_vectors_can_be_trained(loss):
    model = Word2Vec(FIRST, **SMALL | loss)
    model.wv["tea"] = np.ones(20)
    train(model, [["tea", "g0w1"] * 9])
    assert (model.wv["tea"] != 1).any()


@pytest.mark.parametrize("loss", LOSSES)
def test_a_saved_or_copied_model_trains_on_alike(loss, tmp_path):
    model = Word2Vec(FIRST, **SMALL | loss)
    model.save(path := tmp_path / "model")
    assert np.array_equal(fe.load(path).vectors_.matrix, model.wv.vectors)
    twins = [Word2Vec.load(path), Word2Vec.load(path, mmap="r"), copy.deepcopy(model)]
    twins.append(pickle.loads(pickle.dumps(model)))
    for each in (model, *twins):
        each.build_vocab(ALL, update=True)
        train(each, ALL, epochs=1)
        assert np.array_equal(each.wv.vectors, model.wv.vectors)


def test_a_file_holds_each_matrix_once(tmp_path):
    model = built(vector_size=2000)
    model.save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < 2.1 * model.wv.vectors.nbytes
    Word2Vec(window=9).save(tmp_path / "empty")
    assert Word2Vec.load(tmp_path / "empty").window == 9


@pytest.mark.parametrize("sg", [0, 1])
def test_gensims_file_opens_with_both_outputs(sg, tmp_path):
    other = theirs.Word2Vec(FIRST, **SMALL, hs=1, sg=sg)
    other.save(str(tmp_path / "model"), sep_limit=0)
    model = Word2Vec.load(tmp_path / "model")
    ours, expected = (each.predict_output_word(["g0w1", "g0w2"]) for each in (model, other))
    assert dict(ours) == pytest.approx(dict(expected), rel=1e-4)
    # gensim's table of logarithms is about 2% off.
    np.testing.assert_allclose(model.score(FIRST[:5]), other.score(FIRST[:5]), rtol=0.03)
    model.negative = 0
    assert model.to_native().predict_word(["g1w1", "g1w2"])[0][0].startswith("g1")
    train(model, start_alpha=1e-9, end_alpha=1e-9)
    np.testing.assert_allclose(model.syn1, other.syn1, atol=1e-5)


def test_mistakes_are_named(caplog):
    with refused(RuntimeError, "build_vocab", "min_count=5"):
        Word2Vec([["tea", "cake"]])
    with refused(RuntimeError, "no vocabulary to update"):
        Word2Vec(min_count=1).build_vocab(FIRST, update=True)
    with refused(ValueError, "hs=0 and negative=0"):
        Word2Vec(FIRST, negative=0)
    with refused(TypeError, "corpus_file"):
        Word2Vec(corpus_file="missing.txt")
    with refused(TypeError, "no argument 'iter'"):
        train(built(), iter=3)
    assert train(built(), [["unknown", "words"]], epochs=1) == (0, 2)
    assert "none of the model's words" in caplog.text
    Word2Vec([["tea"], ["cake"]], min_count=1)
    assert "nothing was learned" in caplog.text


def test_a_huge_window_takes_whole_baskets():
    huge = Word2Vec(FIRST, **SMALL, sg=1, epochs=1, window=9_999_999)
    whole = Word2Vec(FIRST, **SMALL, sg=1, epochs=1, window=19, shrink_windows=False)
    np.testing.assert_allclose(huge.wv.vectors, whole.wv.vectors, atol=1e-5)
