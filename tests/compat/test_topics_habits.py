"""Topic models as programs really use them."""

import sys

import pytest

from fastembed.compat import gensim as layer
from fastembed.compat.gensim import matutils, models
from fastembed.compat.gensim.corpora import Dictionary, MmCorpus
from tests.compat.test_topics_models import BAGS, TEXTS, THEIR_WORDS, WORDS, gensim
from tests.helpers import refused


@pytest.mark.parametrize("measure", ["c_v", "c_npmi", "u_mass"])
def test_a_topic_may_list_a_word_twice(measure):
    given = {"topics": [["a1", "x0", "a2", "a1"]], "texts": TEXTS, "corpus": BAGS, "processes": 1}
    ours = models.CoherenceModel(dictionary=WORDS, coherence=measure, **given)
    theirs = gensim.models.CoherenceModel(dictionary=THEIR_WORDS, coherence=measure, **given)
    assert ours.get_coherence() == pytest.approx(theirs.get_coherence())


def test_coherence_follows_a_change_of_measure():
    given = {"topics": [["a1", "x0", "a2"]], "texts": TEXTS, "corpus": BAGS, "dictionary": WORDS}
    judge = models.CoherenceModel(**given)
    judge.get_coherence()
    judge.coherence = "u_mass"
    fresh = models.CoherenceModel(coherence="u_mass", **given)
    assert judge.get_coherence() == fresh.get_coherence()


@pytest.mark.parametrize("kind", [models.LdaModel, models.LsiModel])
def test_training_fills_id2token(kind):
    assert kind(BAGS, 2, Dictionary(TEXTS)).id2word.id2token == dict(WORDS)


@pytest.mark.parametrize("kind", [models.LdaModel, models.LsiModel])
def test_a_model_with_a_series_of_words_is_saved_under_fname(kind, tmp_path):
    words = pytest.importorskip("pandas").Series(dict(WORDS))
    model = kind(BAGS, 2, words)
    model.save(fname=tmp_path / "model")
    assert kind.load(tmp_path / "model").print_topics() == model.print_topics()


def test_ignoring_the_state_keeps_the_topics(tmp_path):
    model = models.LdaModel(BAGS, 2, WORDS, update_every=None)
    model.save(tmp_path / "model", ("state", "dispatcher"))
    assert models.LdaModel.load(tmp_path / "model").print_topics() == model.print_topics()


@pytest.mark.filterwarnings("ignore")
def test_pyldavis_needs_no_gensim(monkeypatch):
    adapter = pytest.importorskip("pyLDAvis.gensim_models")
    for name in [name for name in sys.modules if name.startswith("gensim.")]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.setitem(sys.modules, "gensim", layer)
    model = models.LdaModel(BAGS, 3, WORDS, passes=10, random_state=0)
    for corpus in BAGS, matutils.corpus2csc(BAGS):
        shown = adapter.prepare(model, corpus, WORDS, lambda_step=1, n_jobs=1)
        assert sorted(shown.topic_order) == [1, 2, 3]


def test_what_is_lacking_says_what_to_do(tmp_path):
    MmCorpus.serialize(tmp_path / "bags.mm", BAGS)
    with (tmp_path / "bags.mm").open("rb") as file, refused(NotImplementedError, "its path"):
        MmCorpus(file)
    with refused(ImportError, "subclass LdaModel"):
        import fastembed.compat.gensim.models.basemodel  # noqa: F401
