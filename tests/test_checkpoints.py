import signal
import sys
import time

import numpy as np
import pytest
from sklearn.base import clone

import fastembed as fe
from fastembed.embeddings.predictive.job import Word2VecJob
from fastembed.training import checkpoint as checkpoints
from tests.helpers import planted_documents, python, refused
from tests.helpers import small_word2vec as small

DOCUMENTS = planted_documents(n_documents=200)
pytestmark = pytest.mark.usefixtures("long_rounds")

LDA_OPTIONS = {"n_topics": 9, "iterations": 34, "average_last": 20, "partitions": 2, "alpha": 2}
MODELS = [
    *(
        small(architecture=architecture, loss=loss, epochs=3)
        for architecture in ("skipgram", "cbow")
        for loss in ("negative", "hierarchical", "softmax")
    ),
    small(epochs=2, threads=3, deterministic=True, shuffle=True, subwords=(2, 3)),
    fe.Doc2Vec(
        vector_size=9, sample=1e-3, epochs=3, threads=2, deterministic=True, architecture="dm"
    ),
    fe.Word2Vec.recommended(vector_size=9, epochs=3, threads=1),
    fe.Doc2VecC(vector_size=9, sample=0, epochs=3, threads=1),
    fe.LDA(**LDA_OPTIONS, sampler="dense"),
    fe.LDA(**LDA_OPTIONS, sampler="sparse", seed_words=[["g0w0"]]),
    fe.GloVe(vector_size=9, epochs=4, threads=1),
    fe.PLSI(n_topics=5, iterations=6),
    fe.VariationalLDA(n_topics=5, iterations=4),
    fe.VariationalLDA(n_topics=5, iterations=4, batch_size=64),
]


def outcome(model):
    learned = [model.transform(DOCUMENTS[:9]), getattr(model, "assignments_", 0)]
    return [(e.loss, e.tokens) for e in model.history_], [np.asarray(a).tolist() for a in learned]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.checkpoint"


@pytest.fixture
def fit_by_fits(monkeypatch):
    """Interrupts a call after every few saves, and calls it again until it ends."""
    monkeypatch.setattr(checkpoints, "WORK_PER_SAVE", -1)
    write, saves = checkpoints.write_contents, []

    def write_and_die(*arguments):
        write(*arguments)
        saves.append(1)
        if len(saves) % 5 in (1, 3):
            raise KeyboardInterrupt

    def fit_by_fits(call):
        saves.clear()
        for attempt in range(100):
            try:
                with monkeypatch.context() as patched:
                    patched.setattr(checkpoints, "write_contents", write_and_die)
                    model = call()
            except KeyboardInterrupt:
                continue
            assert attempt > 0
            return model
        raise AssertionError("the run does not get on")

    return fit_by_fits


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_an_interrupted_run_ends_as_an_unbroken_one(model, path, fit_by_fits):
    resumed = fit_by_fits(lambda: clone(model).set_params(checkpoint=path).fit(DOCUMENTS))
    unbroken = clone(model).fit(DOCUMENTS)
    assert outcome(resumed) == outcome(unbroken)
    if hasattr(model, "partial_fit"):
        more = [[*document, "new"] for document in DOCUMENTS[:90]]
        fit_by_fits(lambda: resumed.partial_fit(more))
        assert outcome(resumed) == outcome(unbroken.partial_fit(more))


@pytest.mark.parametrize("model", [small(epochs=30), fe.LDA(iterations=60)], ids=repr)
def test_a_killed_process_resumes(model, path):
    program = f"""
import time
from fastembed import *
from tests.test_checkpoints import DOCUMENTS
wait_at_the_end = lambda model: len(model.history_) == 29 and time.sleep(600)
{model!r}.set_params(checkpoint={str(path)!r}, callback=wait_at_the_end).fit(DOCUMENTS)
"""
    with python("-c", program) as process:
        deadline = time.monotonic() + 60
        while not path.exists():
            assert process.poll() is None, process.stderr.read()
            assert time.monotonic() < deadline, "no checkpoint was saved"
            time.sleep(0.002)
        process.kill()
        assert process.wait() == (1 if sys.platform == "win32" else -signal.SIGKILL)
    trained = []
    note = lambda fitted: trained.append(len(fitted.history_))  # noqa: E731
    resumed = clone(model).set_params(checkpoint=path, callback=note).fit(DOCUMENTS)
    assert trained == list(range(trained[0], len(resumed.history_) + 1))
    assert trained[0] > 1
    assert outcome(resumed) == outcome(clone(model).fit(DOCUMENTS))


def test_lda_resumes_alike_on_other_threads(path, fit_by_fits):
    documents, threads = DOCUMENTS * 20, iter([2] + [1] * 99)
    options = {"n_topics": 4, "iterations": 4, "alpha": 3}
    resumed = fit_by_fits(
        lambda: fe.LDA(**options, threads=next(threads), checkpoint=path).fit(documents)
    )
    assert resumed.partitions_ == 2
    assert outcome(resumed) == outcome(fe.LDA(**options, threads=2).fit(documents))


@pytest.mark.parametrize("model", [small(epochs=1), fe.LDA(iterations=2)], ids=repr)
def test_a_checkpoint_of_another_run_is_refused_and_kept(model, path):
    model = clone(model).set_params(checkpoint=path)
    saved = model.fit(DOCUMENTS) and path.read_bytes()
    renamed = [[word.upper() for word in document] for document in DOCUMENTS]
    for documents in (DOCUMENTS[1:], DOCUMENTS[::-1], renamed):
        with refused(ValueError, path, "another corpus"):
            model.fit(documents)
    with refused(ValueError, path, "seed=0, not 1"):
        clone(model).set_params(seed=1).fit(DOCUMENTS)
    with refused(ValueError, "model="):
        fe.Doc2VecC(sample=0, checkpoint=path).fit(DOCUMENTS)
    with refused(ValueError, "checkpoint="):
        fe.load(path)
    assert path.read_bytes() == saved


def test_the_sparse_samplers_lists_resume_in_pieces(path, fit_by_fits, monkeypatch):
    model = fe.LDA(**LDA_OPTIONS, sampler="sparse")
    unbroken = outcome(clone(model).fit(DOCUMENTS))
    monkeypatch.setattr("fastembed.topics.gibbs.count_tables._RUN_ENTRIES", 50)
    model.set_params(checkpoint=path)
    assert outcome(fit_by_fits(lambda: model.fit(DOCUMENTS))) == unbroken


def test_a_checkpoint_tells_fit_from_a_first_partial_fit(path):
    model = fe.VariationalLDA(n_topics=3, iterations=2, batch_size=50, checkpoint=path)
    clone(model).fit(DOCUMENTS)
    with refused(ValueError, "fit or partial_fit"):
        model.partial_fit(DOCUMENTS)


def test_a_checkpoint_knows_the_weights_of_a_matrix(path):
    model = fe.PLSI(n_topics=1, checkpoint=path).fit(fe.Corpus.from_weights([[0.5, 0.25]]))
    with refused(ValueError, "another corpus"):
        model.fit(fe.Corpus.from_weights([[0.25, 0.5]]))


def test_a_partial_fit_is_kept_from_its_first_rest_on(path, monkeypatch):
    model = small(epochs=1, threads=2, deterministic=True, checkpoint=path).fit(DOCUMENTS)
    with monkeypatch.context() as patched:
        patched.setattr(checkpoints, "WORK_PER_SAVE", 10**9)
        patched.setattr(Word2VecJob, "finish", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            model.partial_fit(DOCUMENTS[:50])
    with refused(ValueError, "another corpus"):
        model.partial_fit(DOCUMENTS[:60])
    with refused(ValueError, "belongs to a partial_fit"):
        model.fit(DOCUMENTS)


def test_other_files_are_never_overwritten(path, write, tmp_path):
    model = small(epochs=1, checkpoint=path).fit(DOCUMENTS)
    model.save(tmp_path / "model")
    assert fe.load(tmp_path / "model").checkpoint is None
    for other in (tmp_path / "model", write("my corpus"), write(path.read_bytes()[:-9], "cut")):
        before = other.read_bytes()
        with refused(ValueError, other):
            small(epochs=1, checkpoint=other).fit(DOCUMENTS)
        assert other.read_bytes() == before
    with refused(OSError, "nowhere"):
        small(checkpoint=tmp_path / "nowhere/file").fit(DOCUMENTS)


def test_a_deterministic_run_needs_its_threads(path):
    small(epochs=1, threads=2, deterministic=True, checkpoint=path).fit(DOCUMENTS)
    with refused(ValueError, "threads=2, not 3"):
        small(epochs=1, threads=3, deterministic=True, checkpoint=path).fit(DOCUMENTS)
