"""The topic models and their coherence, beside gensim's."""

import copy
import gzip
import logging
import pickle

import numpy as np
import pytest

import fastembed as fe
from fastembed.compat.gensim import _bags, matutils, models
from fastembed.compat.gensim.corpora import Dictionary
from fastembed.compat.gensim.models import callbacks, lsimodel
from fastembed.compat.gensim.models.wrappers.ldamallet import LdaMallet, malletmodel2ldamodel

gensim = pytest.importorskip("gensim")


def text(number):
    """Of one of four groups of words, with some that all groups use."""
    generator = np.random.default_rng(number)
    own = [f"{'abcd'[number % 4]}{n}" for n in generator.zipf(1.5, 12 + number % 9) % 15]
    return generator.permutation(own + [f"x{n}" for n in generator.integers(9, size=4)]).tolist()


TEXTS = [*map(text, range(60)), []]
WORDS, THEIR_WORDS = Dictionary(TEXTS), gensim.corpora.Dictionary(TEXTS)
BAGS = [WORDS.doc2bow(words) for words in TEXTS]


def both(corpus=BAGS, **options):
    options = {"num_topics": 6, "random_state": 3, "iterations": 10} | options
    return (
        models.LdaModel(corpus, id2word=WORDS, **options),
        gensim.models.LdaModel(corpus, id2word=THEIR_WORDS, **options),
    )


def assert_close(ours, theirs):
    """In structure too."""
    if isinstance(theirs, list | tuple):
        assert (type(ours), len(ours)) == (type(theirs), len(theirs))
        for parts in zip(ours, theirs, strict=True):
            assert_close(*parts)
    else:
        assert ours == (theirs if isinstance(theirs, str) else pytest.approx(theirs, 2e-3, 2e-5))


def groups(topics):
    return sorted(max("abcd", key=lambda g: sum(p for w, p in t if w[0] == g)) for _, t in topics)


@pytest.mark.parametrize(
    "options",
    [
        {"chunksize": 7, "passes": 2, "alpha": "auto", "eta": "auto"},
        {"chunksize": 9, "update_every": 4, "decay": 0.7, "offset": 8, "alpha": "asymmetric"},
        {"update_every": 0, "passes": 3, "dtype": np.float64, "eval_every": None},
        {"eta": np.random.default_rng(0).random((6, len(WORDS)))},
        {"corpus": models.TfidfModel(BAGS)[BAGS]},
    ],
)
def test_a_seed_gives_gensims_topics(options):
    ours, theirs = both(**options)
    for model in ours, theirs:
        model.update(BAGS[:20], chunksize=8)
    for name in "expElogbeta", "alpha", "eta", "num_updates":
        assert_close(getattr(ours, name), getattr(theirs, name))


@pytest.mark.parametrize(
    "ask",
    [
        lambda m: m[BAGS[3]],
        lambda m: m[[]],
        lambda m: list(m[BAGS]),
        lambda m: m[BAGS][4],
        lambda m: m.get_document_topics(BAGS[3], 0, 0.2, per_word_topics=True),
        lambda m: list(m.get_document_topics(BAGS[-3:], per_word_topics=True)),
        lambda m: m.get_term_topics("a1"),
        lambda m: m.show_topics(3, 2, formatted=False),
        lambda m: m.print_topics(-1, 2),
        lambda m: m.top_topics(BAGS, topn=3),
        lambda m: m.inference(BAGS, collect_sstats=True),
        lambda m: (m.bound(BAGS), m.log_perplexity(BAGS[:9], 100)),
        lambda m: m.diff(m, "hellinger")[0],
        lambda m: m.diff(m, "jaccard", num_words=3)[0],
    ],
)
def test_answers_are_gensims(ask):
    assert_close(*map(ask, both(passes=2)))


def test_logging_streams_and_callbacks_change_nothing(caplog, monkeypatch):
    options = {"num_topics": 6, "id2word": WORDS, "random_state": 0, "passes": 3, "chunksize": 9}
    expected = models.LdaModel(BAGS, **options).get_topics()
    monkeypatch.setattr(_bags, "_KEPT_ENTRIES", 100)
    with caplog.at_level(logging.INFO):
        for corpus in BAGS, iter(BAGS), matutils.corpus2csc(BAGS):
            model = models.LdaModel(corpus, callbacks=[callbacks.ConvergenceMetric()], **options)
            np.testing.assert_array_equal(model.get_topics(), expected)
    assert "per-word bound" in caplog.text
    assert len(model.metrics["Convergence"]) == 3
    assert model.metrics["Convergence"][0] >= 0


def test_metrics_follow_training():
    metrics = [
        callbacks.PerplexityMetric(BAGS),
        callbacks.CoherenceMetric(texts=TEXTS, title="c_v"),
        callbacks.DiffMetric("hellinger", normed=False),
    ]
    model = models.LdaModel(BAGS, 4, WORDS, passes=5, random_state=0, callbacks=metrics)
    assert model.metrics["Perplexity"][-1] < model.metrics["Perplexity"][0]
    assert model.metrics["Diff"][0].min() > model.metrics["Diff"][-1].max() > 0
    last = models.CoherenceModel(model, texts=TEXTS, topn=10).get_coherence()
    assert model.metrics["c_v"][-1] == last


def test_gensims_files_train_on_and_become_native(tmp_path):
    theirs, path = both(alpha="auto", eta=np.linspace(0.1, 1, len(WORDS)))[1], str(tmp_path / "lda")
    theirs.save(path)
    models.LdaModel.load(path).save(path)
    native = fe.load(path)
    assert_close(native.topic_word_, theirs.get_topics())
    assert list(native.vocabulary_) == list(WORDS.values())
    loaded = models.LdaModel.load(path, mmap="r")
    copies = [pickle.loads(pickle.dumps(loaded)), copy.deepcopy(loaded), loaded]
    theirs.update(BAGS)
    for model in copies:
        model.update(BAGS)
        assert_close(model.get_topics(), theirs.get_topics())


def test_counts_assigned_without_a_prior_serve_and_save(tmp_path):
    model = models.LdaModel(id2word={0: "tea", 1: "bolt"}, num_topics=2, eta=0)
    model.state.sstats[...] = [[9, 0], [0, 9]]
    model.sync_state()
    model.save(tmp_path / "lda")
    assert_close(models.LdaModel.load(tmp_path / "lda")[[(1, 3)]], [(0, 0.125), (1, 0.875)])


def test_several_workers_find_the_groups():
    model = models.LdaMulticore(BAGS, 8, WORDS, 2, chunksize=9, passes=10, random_state=0)
    assert set(groups(model.show_topics(formatted=False))) == set("abcd")
    assert model.num_updates == model.state.numdocs == len(BAGS)
    batch = models.LdaMulticore(BAGS, 6, WORDS, batch=True, passes=2, iterations=10, random_state=3)
    assert batch.state.sstats.sum() == pytest.approx(WORDS.num_pos, rel=1e-3)


def test_mistakes_are_named():
    model = models.LdaModel(BAGS, 2, WORDS)
    with pytest.raises(IndexError, match="dictionary as it was"):
        model[[(len(WORDS), 1)]]
    with pytest.raises(IndexError, match="dictionary as it was"):
        model.update([[(len(WORDS), 1)]])
    assert model.state.numdocs == len(BAGS)
    with pytest.raises(TypeError, match="doc2bow"):
        model[TEXTS[0]]
    with pytest.raises(TypeError, match="doc2bow"):
        models.LdaModel(TEXTS, 2, WORDS)
    with pytest.raises(NotImplementedError, match="distributed"):
        models.LdaModel(BAGS, distributed=True)


@pytest.mark.parametrize("measure", ["u_mass", "c_v", "c_uci", "c_npmi"])
def test_coherence_is_gensims(measure):
    topics = [["a1", "a2", "x1", "unknown"], ["b1", "c1", "x2", "x3", "b2"], [0, 5, 9]]
    ours, theirs = (
        kind(
            topics=topics,
            texts=TEXTS,
            dictionary=words,
            coherence=measure,
            window_size=6,
            processes=1,
        )
        for kind, words in [
            (models.CoherenceModel, WORDS),
            (gensim.models.CoherenceModel, THEIR_WORDS),
        ]
    )
    np.testing.assert_allclose(
        *(m.get_coherence_per_topic(None, True, True) for m in (ours, theirs))
    )
    ours.topics = theirs.topics = topics[1:2]
    ours.topn = theirs.topn = 5
    assert_close(
        *(
            m.compare_model_topics([topics[1:2], [["d1", "d2", "a1", "x4", "x5"]]])
            for m in (ours, theirs)
        )
    )


def test_coherence_of_vectors_is_gensims():
    vectors = gensim.models.KeyedVectors(5)
    vectors.add_vectors(list(WORDS.values()), np.random.default_rng(0).random((len(WORDS), 5)))
    options = {"topics": [["a1", "b1", "x1"]], "keyed_vectors": vectors, "coherence": "c_w2v"}
    kinds = models.CoherenceModel, gensim.models.CoherenceModel
    assert_close(*(kind(dictionary=THEIR_WORDS, **options).get_coherence() for kind in kinds))


@pytest.mark.parametrize("options", [{"num_topics": 4}, {"chunksize": 25, "decay": 0.5}])
def test_lsi_is_gensims_but_for_signs(tmp_path, options):
    signed = [[(word, count - 1.5) for word, count in bag] for bag in BAGS]
    theirs = gensim.models.LsiModel(signed, id2word=THEIR_WORDS, random_seed=0, **options)
    theirs.save(path := str(tmp_path / "lsi"))
    for ours in models.LsiModel(signed, id2word=WORDS, **options), models.LsiModel.load(path):
        assert_close(ours.projection.s[:4], theirs.projection.s[:4])
        assert_close(np.abs(ours[BAGS[2]][:4]), np.abs(theirs[BAGS[2]][:4]))
        expected = matutils.sparse2full(ours[BAGS[2]], len(ours.projection.s))
        assert_close(ours.to_native().transform([TEXTS[2]])[0], expected)


def test_lsi_in_blocks_is_lsi_at_once(monkeypatch):
    whole = models.LsiModel(BAGS)
    monkeypatch.setattr(lsimodel, "_BLOCK_ENTRIES", 200)
    assert_close(models.LsiModel(iter(BAGS), chunksize=5).projection.s, whole.projection.s)


def test_mallet_without_java(tmp_path):
    options = {"iterations": 60, "optimize_interval": 10, "prefix": f"{tmp_path}/"}
    LdaMallet("/no/mallet", BAGS, 4, 1, WORDS, **options).save(tmp_path / "model")
    model = LdaMallet.load(tmp_path / "model")
    assert groups(model.show_topics(formatted=False)) == list("abcd")
    assert model.wordtopics.sum(axis=0).tolist() == [WORDS.cfs[word] for word in WORDS]
    trained = np.array(list(model.load_document_topics()))
    assert_close(np.array(list(model.read_doctopics(model.fdoctopics()))), trained)
    converted = malletmodel2ldamodel(model)
    for answers in model[BAGS], [model[BAGS[0]]], list(converted[BAGS]):
        assert max(answers[0], key=lambda pair: pair[1])[0] == trained[0, :, 1].argmax()
    with gzip.open(model.fstate(), "rt") as state:
        assert len(state.readlines()) == 3 + WORDS.num_pos
    assert isinstance(fe.load(tmp_path / "model"), fe.LDA)


@pytest.mark.filterwarnings("ignore")
def test_pyldavis_takes_the_models():
    adapter = pytest.importorskip("pyLDAvis.gensim_models")
    model = models.LdaModel(BAGS, 3, WORDS, passes=10, random_state=0)
    shown = adapter.prepare(model, BAGS, WORDS, lambda_step=1, n_jobs=1, sort_topics=False)
    sizes = model.state.sstats.sum(axis=1)
    np.testing.assert_allclose(shown.topic_coordinates["Freq"], 100 * sizes / sizes.sum(), atol=2)
