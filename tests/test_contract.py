"""What every model promises. A new model passes by gaining a line in QUICK and in ENDLESS."""

import gc
import os
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import fastembed as fe
from fastembed.loading.load import MODELS
from fastembed.models.model import fitted_of
from fastembed.runtime.threads import Workers
from tests.helpers import (
    assert_ctrl_c_stops,
    group_of,
    needs_posix,
    needs_proc,
    no_thread_left,
    planted_documents,
    refused,
    supply_labels_and_times,
)
from tests.promises import (
    assert_callback_works,
    assert_checkpoint_works,
    assert_each_call_sees_one_state,
    names_in,
)

QUICK = {
    "word2vec": {"vector_size": 10, "sample": 0, "epochs": 3},
    "glove": {"vector_size": 10, "epochs": 8, "window": 3},
    "doc2vec": {"vector_size": 10, "sample": 0, "epochs": 5},
    "doc2vecc": {"vector_size": 10, "sample": 0, "epochs": 3},
    "phrases": {"threshold": 1, "passes": 2},
    "lda": {"n_topics": 5, "iterations": 30, "average_last": 3},
    "covariate-lda": {"n_topics": 5, "iterations": 20, "formula": "1"},
    "labeled-lda": {"n_latent": 1, "iterations": 20},
    "dynamic-lda": {"n_topics": 5, "iterations": 30},
    "short-text-topics": {"n_topics": 5, "iterations": 20},
    "variational-lda": {"n_topics": 5, "iterations": 5},
    "plsi": {"n_topics": 5, "iterations": 30},
    "lsi": {"n_topics": 3},
    "text-classifier": {"epochs": 4},
}
ENDLESS = {
    "word2vec": {"epochs": 10**6},
    "glove": {"epochs": 10**6},
    "doc2vec": {"epochs": 10**6},
    "doc2vecc": {"epochs": 10**6},
    "phrases": {"passes": 100},
    "lda": {"iterations": 10**6},
    "covariate-lda": {"iterations": 10**6, "formula": "1"},
    "labeled-lda": {"iterations": 10**6},
    "dynamic-lda": {"iterations": 10**6},
    "short-text-topics": {"iterations": 10**6},
    "variational-lda": {"iterations": 10**6},
    "plsi": {"iterations": 10**6},
    "lsi": {"n_topics": 700},
    "text-classifier": {"epochs": 10**6},
}
DOCUMENTS = planted_documents(n_groups=3, n_documents=150)
TEXTS = [" ".join(document) for document in DOCUMENTS]
LABELS = [group_of(document[0]) for document in DOCUMENTS]


@pytest.fixture(params=MODELS)
def kind(request, monkeypatch):
    supply_labels_and_times(monkeypatch.setattr)
    return request.param


@pytest.fixture
def model(kind):
    return MODELS[kind](**QUICK[kind], threads=1)


def listed(result):
    """What `transform` gives, as a list for each document."""
    return list(result) if isinstance(result, fe.Corpus) else result.tolist()


def rows(model, documents):
    return listed(model.transform(documents))


def assert_same(first, second):
    assert first.get_params() == second.get_params()
    assert first.vocabulary_ == second.vocabulary_
    assert [epoch.loss for epoch in first.history_] == [epoch.loss for epoch in second.history_]
    assert rows(first, TEXTS) == rows(second, TEXTS)


@pytest.mark.parametrize("mmap", [False, True])
def test_save_and_load_give_the_same_answers(model, tmp_path, mmap):
    model.set_params(tokenizer="words", stop_words=["g0w0"], seed=np.int64(5)).fit(TEXTS)
    model.save(tmp_path / "model")
    loaded = fe.load(tmp_path / "model", mmap=mmap)
    assert_same(loaded, model)
    assert loaded.history_ == model.history_
    assert rows(loaded, ["G1W1, g0w0!"]) == rows(model, [["g1w1"]])
    loaded.save(tmp_path / "again")
    assert_same(fe.load(tmp_path / "again"), model)


def test_the_file_has_the_options_that_were_trained_with(model, tmp_path):
    model.fit(TEXTS).set_params(seed=9).save(tmp_path / "model")
    assert fe.load(tmp_path / "model").seed == 0


def test_a_tokenizer_function_is_never_saved(model, tmp_path):
    model.set_params(tokenizer=str.split).fit(TEXTS).save(tmp_path / "model")
    assert_same(fe.load(tmp_path / "model", tokenizer=str.split), model)
    without = fe.load(tmp_path / "model")
    assert rows(without, DOCUMENTS) == rows(model, TEXTS)
    with refused(ValueError, "tokenizer="):
        without.transform(TEXTS)


def test_pickle_and_clone(model):
    assert_same(pickle.loads(pickle.dumps(model.fit(TEXTS))), model)
    assert not hasattr(clone(model), "history_")
    assert_same(clone(model).fit(TEXTS), model)


def test_a_pickle_holds_the_model_file_and_what_no_file_can(model, tmp_path):
    model.set_params(tokenizer=str.split, callback=repr).fit(TEXTS).set_params(seed=7)
    model.note = "mine"
    data = pickle.dumps(model)
    assert names_in(data) == {"fastembed"}
    unpickled = pickle.loads(data)
    assert_same(unpickled, model)
    assert (unpickled.note, unpickled.history_) == ("mine", model.history_)
    assert pickle.dumps(model) == data

    [(header, *tensors), _] = fitted_of(model).__reduce__()[1]
    assert header in data
    (tmp_path / "model").write_bytes(header + b"".join(tensor.tobytes() for tensor in tensors))
    assert rows(fe.load(tmp_path / "model"), DOCUMENTS) == rows(model, TEXTS)
    unpickled.save(tmp_path / "model")
    assert fe.load(tmp_path / "model").seed == 0


def test_a_callback_gets_copies_and_can_stop_training(model):
    assert_callback_works(model, [TEXTS], lambda fitted: rows(fitted, TEXTS[:9]))


def test_a_checkpoint_resumes_after_any_epoch(model, tmp_path):
    assert_checkpoint_works(model, [TEXTS], lambda fitted: rows(fitted, TEXTS), tmp_path / "run")


def test_no_call_can_see_two_fits(model, tmp_path):
    arguments = {
        **dict.fromkeys(
            ["transform", "score", "perplexity", "coherence", "document_table"], (TEXTS,)
        ),
        **dict.fromkeys(["get_feature_names_out", "diversity", "report", "plot_loss"], ()),
        **dict.fromkeys(["recommended", "topic_table", "quantize"], ()),
        **dict.fromkeys(["top_words", "top_documents"], (0,)),
        **dict.fromkeys(["predict_word", "recommend"], ("g0w1",)),
        **dict.fromkeys(["recommend_batch", "evaluate_baskets"], (TEXTS[:9],)),
        **dict.fromkeys(["for_baskets", "get_weights"], ()),
        "ngram_buckets": ("g0w1",),
        **dict.fromkeys(["predict", "predict_proba", "top_labels"], (TEXTS,)),
        "evaluate": (TEXTS, LABELS),
        "explain": (TEXTS[0],),
        **dict.fromkeys(["count", "infer"], (TEXTS,)),
        "prevalence": (LABELS, TEXTS),
        "effects": ("group", {"group": LABELS}),
        "plot_prevalence": (LABELS,),
        "save": (tmp_path / "model",),
        "export": (tmp_path / "folder", "model2vec"),
    }
    if isinstance(model, fe.TextClassifier):
        arguments["score"] = TEXTS, LABELS
    if hasattr(model.fit(TEXTS), "effects"):
        arguments["plot_effects"] = model.effects("1"), "Intercept"
    assert_each_call_sees_one_state(model, arguments)
    pyplot.close("all")


def test_large_arrays_in_pieces_give_the_same_model(model, monkeypatch, tmp_path):
    expected = clone(model).fit(TEXTS)
    for name in ("arrays._RUN_ITEMS", "sparse._RUN_ENTRIES"):
        monkeypatch.setattr(f"fastembed.basics.{name}", 50)
    monkeypatch.setattr("fastembed.topics.gibbs.count_tables._RUN_ENTRIES", 50)
    monkeypatch.setattr("fastembed.corpus.vocabulary._RUN_KEYS", 7)
    model.fit(TEXTS).save(tmp_path / "model")
    loaded = fe.load(tmp_path / "model")
    assert loaded.vocabulary_ == expected.vocabulary_
    if isinstance(model, fe.Phrases):
        assert_same(loaded, expected)
    else:
        np.testing.assert_allclose(loaded.transform(TEXTS), expected.transform(TEXTS), atol=1e-6)


def test_options_that_are_set_during_a_fit_wait_for_the_next(model, tmp_path):
    def meddling():
        model.set_params(seed=3, min_count=10**6)
        yield from TEXTS

    expected = clone(model).fit(TEXTS)
    model.fit(meddling()).save(tmp_path / "model")
    assert_same(fe.load(tmp_path / "model"), expected)


def test_pipeline_and_grid_search(model):
    vectors = [fe.Word2Vec(**QUICK["word2vec"])] if isinstance(model, fe.Phrases) else []
    pipeline = make_pipeline(model, *vectors, LogisticRegression())
    search = GridSearchCV(
        pipeline, {f"{pipeline.steps[0][0]}__seed": [1, 2]}, cv=2, error_score="raise"
    )
    assert search.fit(TEXTS, LABELS).best_score_ > 0.95
    features = search.best_estimator_[:-1]
    assert len(features.get_feature_names_out()) == features.transform(TEXTS).shape[1]


def test_set_output_gives_data_frames(model):
    vectors = [fe.Word2Vec(**QUICK["word2vec"], threads=1)] if isinstance(model, fe.Phrases) else []
    texts, plain = pd.Series(TEXTS, range(500, 650)), make_pipeline(model, *vectors)
    pipeline = clone(clone(plain).set_output(transform="pandas"))
    for frame in (
        pipeline.fit_transform(texts),
        pickle.loads(pickle.dumps(pipeline)).transform(texts),
    ):
        assert list(frame.columns) == list(pipeline.get_feature_names_out())
        assert list(frame.index) == list(texts.index)
        assert np.array_equal(frame, plain.fit_transform(TEXTS))
    frame = pipeline.set_output(transform="polars").transform(TEXTS)
    assert frame.columns == list(pipeline.get_feature_names_out())
    assert np.array_equal(frame.to_numpy(), plain.transform(TEXTS))
    assert isinstance(pipeline.set_output(transform="default").transform(TEXTS), np.ndarray)
    with refused(ValueError, "'pandas'"):
        model.set_output(transform="excel")


def test_every_kind_of_source_gives_the_same_model(model, write):
    model.fit(TEXTS)
    for source in (iter(TEXTS), iter(DOCUMENTS), write("\n".join(TEXTS)), fe.Corpus(TEXTS)):
        assert_same(clone(model).fit(source), model)
    assert listed(clone(model).fit_transform(iter(TEXTS))) == rows(model, TEXTS)


def test_fit_starts_afresh(model):
    others = [f"other words {n % 7}" for n in range(50)]
    assert_same(clone(model).fit(others).fit(TEXTS), model.fit(TEXTS))


def test_a_document_gets_the_same_row_in_any_batch(model):
    texts = [*TEXTS[:20], "", "unknown"]
    together = rows(model.fit(TEXTS), texts)
    assert together == [rows(model, [text])[0] for text in texts]  # which NaN would fail
    assert together[::-1] == rows(model.set_params(threads=3), texts[::-1])
    assert rows(model, []) == []
    if not isinstance(model, fe.Phrases):
        assert np.isfinite(together).all()
        assert model.transform([]).shape == (0, len(together[0]))


def test_a_corpus_hands_over_its_text_rules(model):
    corpus = fe.Corpus(TEXTS, tokenizer="words", stop_words=["g0w0"])
    needs_them = isinstance(model, fe.Phrases)
    with pytest.warns(fe.FastembedWarning, match="its stop words") if needs_them else nullcontext():
        model.set_params(stop_words=["g0w1"]).fit(corpus)
    assert {"g0w0", "g0w1", "g0w2"} & set(model.vocabulary_) == {"g0w2"}
    assert rows(model, ["G0W2!"]) == rows(model, [["g0w2"]])
    with refused(ValueError, "tokenizer='whitespace'"):
        model.transform(fe.Corpus(TEXTS))
    with refused(TypeError, "str", "int"):
        model.transform([[1, 2]])
    with refused(ValueError, "tokenizer='words'"):
        model.set_params(tokenizer="whitespace").fit(corpus)


def test_an_unfitted_model_says_so(model, tmp_path):
    for use in (lambda: model.transform(TEXTS), lambda: model.save(tmp_path / "m")):
        with refused(ValueError, "fit"):
            use()
    with refused(AttributeError, "fit"):
        _ = model.history_
    with pytest.raises(NotFittedError) as caught:
        model.transform(TEXTS)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), NotFittedError)
    with refused(ValueError, "'speed'", "seed"):
        model.set_params(speed=1)


@pytest.mark.parametrize("culprit", ["source", "worker"])
@needs_posix("/dev/fd")
def test_a_failure_reaches_the_caller_and_leaves_nothing(model, tmp_path, monkeypatch, culprit):
    def failing(items):
        yield from items
        raise ZeroDivisionError

    before = pickle.loads(pickle.dumps(model.fit(TEXTS)))
    corpus = fe.Corpus(TEXTS)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("fastembed.corpus.spool.SPILL_BYTES", 8)
    files = len(list(Path("/dev/fd").iterdir()))
    with no_thread_left(), monkeypatch.context() as patched:
        if culprit == "worker":
            run, map_ = Workers.run, Workers.map
            for size in ("_THREAD_ENTRIES", "_MAX_BLOCK_ENTRIES"):  # so that LSI needs its workers
                patched.setattr(f"fastembed.topics.lsi.svd.{size}", 64)
            if isinstance(model, fe.Phrases | fe.LSI):  # which work through `map`
                patched.setattr(Workers, "map", lambda w, _, items: map_(w, lambda _: 1 / 0, items))
            patched.setattr(Workers, "run", lambda w, tasks, *a: run(w, map(failing, tasks), *a))
        with pytest.raises(ZeroDivisionError):
            model.fit(failing(TEXTS * 100) if culprit == "source" else corpus)
    gc.collect()
    assert len(list(Path("/dev/fd").iterdir())) <= files
    assert not list(tmp_path.iterdir())
    assert_same(model, before)


@needs_posix("way to send SIGINT")
def test_ctrl_c_stops_training(kind):
    # LSI ends when it has converged, so it needs documents that make that slow.
    noise = "fe.Corpus(np.random.default_rng(0).integers(9000, size=(9000, 20)))"
    setup = f"""
import numpy as np
import fastembed as fe
from fastembed.loading.load import MODELS
from tests.helpers import planted_documents, supply_labels_and_times
supply_labels_and_times(setattr)
TEXTS = planted_documents(n_groups=3, n_documents=150)
model = MODELS[{kind!r}](**{ENDLESS[kind]}, threads=2, progress=True)
"""
    sign = {"phrases": "phrases", "lsi": "M tokens"}.get(kind, "loss")
    assert_ctrl_c_stops(setup, f"model.fit({noise if kind == 'lsi' else 'TEXTS * 200'})", sign)


def test_two_models_train_at_once(model):
    corpus = fe.Corpus(TEXTS)
    with ThreadPoolExecutor(2) as pool:
        fitted = list(pool.map(lambda _: clone(model).fit(corpus), range(4)))
    for other in fitted:
        assert_same(other, model.fit(corpus))


@needs_proc
def test_repeated_fits_leak_nothing(model, monkeypatch):
    def resident():
        return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    monkeypatch.setattr("fastembed.topics.gibbs.plan.WARM_UP_SWEEPS", 2)
    monkeypatch.setattr("fastembed.topics.em.variational_plans._WARM_UP_PASSES", 2)
    monkeypatch.setattr("fastembed.topics.dynamic.plan.WARM_UP_SWEEPS", (2, 2))
    lengths = {"epochs", "iterations", "average_last"} & model.get_params().keys()
    model.set_params(**dict.fromkeys(lengths, 3))
    documents = (np.arange(40_000).reshape(-1, 20) % 4000).astype(str).tolist()
    marks, corpora = [], weakref.WeakSet()
    for _ in range(40):
        corpus = fe.Corpus(documents)
        corpora.add(corpus)
        model.set_params(threads=2).fit(corpus).transform(corpus[:50])
        assert len(corpora) == 1
        marks.append(resident())
    # Over two fits, since the allocator may take a block in one and give it back in the next.
    assert np.median(np.diff(marks[10::2])) < 2 * 16_000


@pytest.mark.parametrize("kind", ["word2vec", "glove", "doc2vec", "doc2vecc"])
def test_a_rate_that_ruins_the_vectors_is_reported(model):
    with pytest.warns(fe.FastembedWarning, match="learning_rate") as warnings:
        model.set_params(learning_rate=3, callback=lambda _: True).fit(TEXTS)
    assert len(warnings) == 1
