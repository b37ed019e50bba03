import gzip
import json
import os
import signal
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import ray

import fastembed as fe
from fastembed import distributed
from fastembed.distributed.cluster import WorkerGroup
from fastembed.models.model import fitted_of
from fastembed.topics.gibbs.start import WARM_UP_SWEEPS
from tests.docstrings import assert_docstrings_hold, documented_modules
from tests.helpers import (
    assert_groups_are_recovered,
    group_of,
    needs_posix,
    planted_documents,
    python,
    refused,
    run_python,
    small_word2vec,
)
from tests.twins.lda import log_likelihood

DOCUMENTS = [*planted_documents(n_groups=4, n_documents=400), []]
TEXT = "".join(" ".join(document) + "\n" for document in DOCUMENTS)
N_TOKENS = 8000
STARTING_ROUNDS = 1 + WARM_UP_SWEEPS  # of LDA, before its first sweep


@pytest.fixture
def path(write, cluster):
    return write(TEXT)


@pytest.mark.parametrize("module", documented_modules("distributed"), ids=lambda path: path.stem)
def test_docstrings(module, cluster, write, monkeypatch):
    monkeypatch.chdir(write(TEXT, "corpus.txt").parent)
    assert_docstrings_hold(module)


@pytest.fixture
def kill_a_worker(monkeypatch):
    groups, launch = [], WorkerGroup.launch
    monkeypatch.setattr(WorkerGroup, "launch", lambda group: groups.append(group) or launch(group))

    def kill():
        process = ray.get(groups[-1]._actors[-1].__ray_call__.remote(lambda _: os.getpid()))
        os.kill(process, signal.SIGKILL)

    return kill


def small_lda(**options):
    return fe.LDA(**({"n_topics": 4, "iterations": 30, "threads": 1} | options))


def assert_exact(model, documents=DOCUMENTS):
    """The merged counts are those of the gathered tokens, which are the corpus's."""
    fit = fitted_of(model).learned
    assert list(fit.corpus) == documents
    counts = np.zeros(fit.topics.word_counts.shape)
    np.add.at(counts, (fit.corpus.tokens, model.assignments_), 1)
    assert np.array_equal(fit.topics.word_counts.toarray(), counts)
    expected = log_likelihood(fit.corpus, model.assignments_, model.alpha_, model.eta_) / N_TOKENS
    assert model.log_likelihood_ == pytest.approx(expected)
    assert {sweep.tokens for sweep in model.history_} == {N_TOKENS}
    assert all(len({group_of(w) for w, _ in model.top_words(k, 5)}) == 1 for k in range(4))


def test_word2vec_on_both_nodes_is_an_ordinary_model(path, after_rounds, tmp_path):
    free, epochs = [], []
    after_rounds(lambda _: free.append(ray.available_resources().get("CPU", 0)))
    model = small_word2vec(pooling="idf", callback=lambda m: epochs.append(len(m.history_)))
    assert distributed.fit(model, path, workers=3) is model
    assert min(free) == 1
    assert epochs == [1, 2, 3, 4, 5]
    assert_groups_are_recovered(model.vectors_)
    assert [epoch.tokens for epoch in model.history_] == [N_TOKENS] * 5
    local = small_word2vec().fit(path)
    assert np.array_equal(model.vocabulary_.counts, local.vocabulary_.counts)
    assert sorted(fitted_of(model).learned.frequencies.by_row) == sorted(
        fitted_of(local).learned.frequencies.by_row
    )
    model.save(tmp_path / "model")
    assert len(fe.load(tmp_path / "model").partial_fit(DOCUMENTS).history_) == 10


def test_recommended_word2vec_trains_on_workers_with_a_subject_each(write, cluster):
    path = write("".join(" ".join(words) + "\n" for words in sorted(DOCUMENTS)))
    model = distributed.fit(fe.Word2Vec.recommended(vector_size=20, threads=1), path, workers=4)
    assert_groups_are_recovered(model.vectors_)


@needs_posix("SIGKILL")
def test_word2vec_outlasts_a_killed_worker_and_a_killed_driver(
    path, cluster, after_rounds, kill_a_worker, tmp_path, caplog
):
    options = {"loss": "hierarchical", "subwords": (2, 3), "shuffle": True, "epochs": 6}
    undisturbed = distributed.fit(small_word2vec(**options), path, workers=2)
    program = f"""
import os, signal
from fastembed import distributed
from tests.helpers import small_word2vec
die = lambda model: len(model.history_) == 2 and os.kill(os.getpid(), signal.SIGKILL)
model = small_word2vec(**{options}, callback=die, checkpoint={str(tmp_path / "run")!r})
distributed.fit(model, {str(path)!r}, workers=2, address={cluster.address!r})
"""
    assert run_python("-c", program)[0] == -signal.SIGKILL

    rounds = []
    after_rounds(lambda n: rounds.append(n) or (len(rounds) == 3 and kill_a_worker()))
    model = distributed.fit(small_word2vec(**options, checkpoint=tmp_path / "run"), path, workers=2)
    assert "will be replaced" in caplog.text
    assert len(rounds) < rounds[0] - 1  # fewer than the undisturbed run's
    assert np.array_equal(model.vectors_.matrix, undisturbed.vectors_.matrix)
    assert [(e.loss, e.tokens) for e in model.history_] == [
        (e.loss, e.tokens) for e in undisturbed.history_
    ]


@pytest.mark.parametrize(
    ("sampler", "last_round"), [("dense", STARTING_ROUNDS - 1), ("sparse", STARTING_ROUNDS + 25)]
)
def test_lda_stays_exact_when_a_worker_is_killed(
    path, after_rounds, kill_a_worker, sampler, last_round, caplog
):
    after_rounds(lambda n: n == last_round and kill_a_worker())
    model = small_lda(sampler=sampler, partitions=2)
    assert_exact(distributed.fit(model, path, workers=3, gather=True))
    assert "will be replaced" in caplog.text
    assert len(model.history_) == 30


def test_lda_resumes_from_a_checkpoint_and_keeps_the_order_of_dealt_rows(
    write, cluster, after_rounds, tmp_path
):
    rows = "".join(f"d{n},{' '.join(words)}\n" for n, words in enumerate(DOCUMENTS))
    path = write(gzip.compress(f"id,text\n{rows}".encode()), "table.csv.gz")
    fit = partial(distributed.fit, source=path, workers=2, column="text", id_column="id")
    after_rounds(lambda n: 1 / (n - STARTING_ROUNDS - 15))
    with pytest.raises(ZeroDivisionError):
        fit(small_lda(checkpoint=tmp_path / "run"))
    assert (tmp_path / "run").exists()
    model = fit(small_lda(checkpoint=tmp_path / "run"), gather=True)
    assert_exact(model)
    assert list(model.document_table()["id"]) == [f"d{n}" for n in range(401)]


def test_a_callback_watches_and_stops_lda(path):
    copies = []
    model = small_lda(callback=lambda fitted: copies.append(fitted) or len(copies) == 3)
    distributed.fit(model, path, workers=2, gather=True)
    assert [len(fitted.history_) for fitted in (*copies, model)] == [1, 2, 3, 3]
    for fitted in (copies[0], model):
        assert_exact(fitted)


def test_lda_from_urls_leaves_its_documents_behind(write, cluster, tmp_path):
    for name, text in {"a.txt": TEXT, "b.txt": ""}.items():
        write(text, f"served/{name}")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        urls = [f"http://127.0.0.1:{server.server_port}/{name}.txt" for name in "ab"]
        try:
            model = small_lda(seed_words={2: ["g1w1", "g1w4", "g1w5"]}, stop_words=["g0w0"])
            distributed.fit(model, urls, workers=2).save(tmp_path / "model")
        finally:
            server.shutdown()
    model = fe.load(tmp_path / "model")
    assert model.vocabulary_.counts.sum() == N_TOKENS - TEXT.count("g0w0")
    assert model.transform(["g1w2 g1w3"]).argmax() == 2
    assert model.coherence(DOCUMENTS) > 0
    assert "g1w1" in model.report().html
    for use in (
        lambda: model.doc_topic_,
        lambda: model.assignments_,
        model.coherence,
        model.partial_fit,
    ):
        with refused(AttributeError, "gather=True"):
            use()


def test_a_lost_machine_leaves_the_workers_fewer_threads(path, cluster, after_rounds):
    extra = cluster.add_node(num_cpus=2, resources={"TPU": 0}, object_store_memory=2**28)
    after_rounds(lambda n: n == STARTING_ROUNDS + 5 and cluster.remove_node(extra))
    assert_exact(distributed.fit(small_lda(threads=None), path, workers=3, gather=True))


def test_bad_input_is_refused_without_a_hang(path, write):
    with refused(ValueError, "workers=5", "2 + 2 CPUs"):
        distributed.fit(small_lda(), path, workers=5)
    with refused(ValueError, "threads=3"):
        distributed.fit(small_lda(threads=3), path, workers=1)
    with refused(OSError, "missing.txt"):
        distributed.fit(small_lda(), [path, path.with_name("missing.txt")], workers=2)
    with refused(ValueError, "broken.txt from byte", "encoding="):
        distributed.fit(small_lda(), write(TEXT.encode() + b"\xff", "broken.txt"), workers=2)
    with refused(TypeError, "GloVe"):
        distributed.fit(fe.GloVe(), path, workers=2)

    with refused(TypeError, "tokenizer"):
        distributed.fit(small_lda(tokenizer=threading.Lock().acquire), path, workers=2)
    with pytest.warns(fe.FastembedWarning, match="split the text into lines"):
        distributed.fit(small_word2vec(epochs=1), write("a b c " * 99, "line.txt"), workers=2)

    busy = ray.util.placement_group([{"CPU": 2}])
    try:
        ray.get(busy.ready())
        with refused(ValueError, "3 x 1 CPUs", "timeout=2"):
            distributed.fit(small_lda(), path, workers=3, timeout=2)
    finally:
        ray.util.remove_placement_group(busy)


def test_a_full_disk_is_called_by_its_name(path):
    def spill(text):
        raise ray.exceptions.OutOfDiskError

    with refused(RuntimeError, "disk", "RAY_TMPDIR"):
        distributed.fit(small_lda(tokenizer=spill), path, workers=2)


def test_an_address_where_nothing_listens_is_refused(path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        program = f"""
from fastembed import LDA, distributed
distributed.fit(LDA(), {str(path)!r}, workers=2, address={address!r}, timeout=0.5)
"""
        message = run_python("-c", program)[2].splitlines()[-1]
    for part in ("ClusterError", address, "timeout=0.5"):
        assert part in message


def test_the_command_starts_a_cluster_of_its_own(write, tmp_path):
    arguments = "lda", write(TEXT), "-o", tmp_path / "model", "--n-topics", 4, "--iterations", 30
    with python("-m", "fastembed", *arguments, "--workers", 2, "--gather", "--json") as process:
        output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, errors
    assert json.loads(output)["tokens"] == N_TOKENS
    assert_exact(fe.load(tmp_path / "model"))
