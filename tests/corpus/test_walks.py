"""Random walks: how often each step is taken, and the corpus that the walks make."""

import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import sparse, stats

import fastembed as fe
from fastembed._native.walks import Walker
from tests.helpers import assert_ctrl_c_stops, assert_groups_are_recovered, needs_posix, refused
from tests.twins import walks as twin

BIASES = [(1, 1), (0.5, 2), (4, 0.25), (0.2, 1), (5, 1), (0.01, 100), (100, 0.01), (100, 100)]
BIASES += [(0.01, 0.01), (1, 100), (1e6, 1e3), (1e30, 1e-30), (1e-30, 1e30), (1e30, 1e30)]


def rough_graph(is_weighted, is_directed, n_nodes=40):
    """Two hubs, a clique, leaves, loops and an isolated node; if directed, also dead ends."""
    generator = np.random.default_rng(1)
    links = generator.random((n_nodes, n_nodes)) < 0.04
    links[:6, :6] = links[:2, :-6] = links[2:-10, 0] = links[0, -6:] = True
    links[-6:] = links[:, -1] = False
    weights = links * (generator.lognormal(0, 2, links.shape) if is_weighted else 1.0)
    return weights if is_directed else np.maximum(weights, weights.T)


def step_counts(corpus, n_nodes, order, first_only=False):
    """How often each run of `order` + 1 nodes occurs within a walk."""
    nodes, offsets = np.array(corpus.vocabulary)[corpus.tokens], corpus.offsets
    ends = np.repeat(offsets[1:], np.diff(offsets))
    starts = offsets[:-1] if first_only else np.arange(len(nodes))
    starts = starts[starts + order < ends[starts]]
    shape = (n_nodes,) * (order + 1)
    runs = np.ravel_multi_index([nodes[starts + step] for step in range(order + 1)], shape)
    return np.bincount(runs, minlength=np.prod(shape)).reshape(shape)


def step_fit(counts, probabilities):
    """The p-value of one chi-square test of all states. A state's rare steps count as one."""
    counts, probabilities = (x.reshape(-1, x.shape[-1]) for x in (counts, probabilities))
    expected = probabilities * counts.sum(axis=1, keepdims=True)
    assert not counts[expected < 1e-9].any()
    is_rare = expected < 5
    counts, expected = (
        np.column_stack([x * ~is_rare, (x * is_rare).sum(axis=1)]) for x in (counts, expected)
    )
    is_judged = expected >= 5
    statistic = ((counts - expected)[is_judged] ** 2 / expected[is_judged]).sum()
    return stats.chi2.sf(statistic, max(1, is_judged.sum() - is_judged.any(axis=1).sum()))


@pytest.mark.parametrize("is_directed", [False, True])
@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("p", "q"), BIASES)
def test_steps_have_the_exact_probabilities(p, q, is_weighted, is_directed):
    weights = rough_graph(is_weighted, is_directed)
    corpus = fe.random_walks(sparse.csr_array(weights), 8, 800, p, q)
    first = step_counts(corpus, len(weights), 1, first_only=True)
    assert step_fit(first, twin.first_order(weights)) > 1e-4
    assert step_fit(step_counts(corpus, len(weights), 2), twin.second_order(weights, p, q)) > 1e-4


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.55, 2), (0.5, 2.2)])
def test_the_test_of_fit_tells_other_biases_apart(p, q):
    weights = rough_graph(is_weighted=True, is_directed=False)
    counts = step_counts(fe.random_walks(sparse.csr_array(weights), 20, 1500, 0.5, 2), 40, 2)
    assert step_fit(counts, twin.second_order(weights, p, q)) < 1e-4


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize(("p", "q"), [(1, 3), (0.1, 30), (100, 30), (1e3, 1e3)])
def test_steps_from_a_hub_that_dwarfs_the_previous_node(p, q, is_weighted):
    generator = np.random.default_rng(2)
    links = np.zeros((130, 130))
    links[0, :-6] = links[1:4, :14] = links[1:4, -6:] = 1
    weights = np.triu(links * (generator.uniform(0.7, 1, links.shape) if is_weighted else 1))
    weights = np.maximum(weights, weights.T)
    counts = step_counts(fe.random_walks(sparse.csr_array(weights), 12, 600, p, q), 130, 2)
    assert counts[1:4, 0].sum() > 2000
    assert step_fit(counts[1:4, 0], twin.second_order(weights, p, q)[1:4, 0]) > 1e-4


def test_a_hub_finds_its_few_near_nodes():
    """Its leaves are joined in pairs, and a large q leaves only the way back and the partner."""
    leaves = np.arange(2, 100_002)
    edges = np.column_stack([np.tile(leaves, 2), np.r_[0 * leaves, leaves ^ 1]])
    corpus = fe.random_walks(edges, length=3, walks=1, p=0.5, q=1e15)
    first, middle, last = np.array(corpus.vocabulary)[corpus.tokens].reshape(-1, 3).T
    first, last = first[middle == 0], last[middle == 0]
    assert ((last == first) | (last == first ^ 1)).all()
    assert stats.binomtest((last == first).sum(), len(last), 2 / 3).pvalue > 1e-4


@pytest.mark.parametrize("n_nodes", [2, 3, 16, 17, 1000])
def test_each_round_starts_at_every_node(n_nodes):
    corpus = fe.random_walks(sparse.eye(n_nodes), length=1, walks=5)
    rounds = np.array(list(corpus)).reshape(5, n_nodes)
    assert (np.sort(rounds) == np.arange(n_nodes)).all()


def test_rounds_are_shuffled_apart():
    rounds = np.array(list(fe.random_walks(sparse.eye(5000), length=1, walks=3))).reshape(3, -1)
    series = [np.arange(4999), *rounds[:, 1:], rounds[0, :-1]]
    assert abs(np.corrcoef(series) - np.eye(5)).max() < 0.06


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.5, 30)])
def test_only_the_seed_matters(p, q, monkeypatch):
    matrix = sparse.csr_array(rough_graph(is_weighted=True, is_directed=True))
    expected = list(fe.random_walks(matrix, p=p, q=q, threads=1))
    assert list(fe.random_walks(matrix, p=p, q=q, seed=1)) != expected
    monkeypatch.setattr("fastembed.corpus.graphs.walks._BATCH_TOKENS", 1)
    monkeypatch.setattr("fastembed.corpus.graphs.walks._BATCH_EDGES", 7)
    monkeypatch.setattr("fastembed.corpus.graphs.adjacency._RUN_EDGES", 7)
    monkeypatch.setattr("fastembed.basics.arrays._RUN_ITEMS", 50)
    assert list(fe.random_walks(matrix, p=p, q=q, threads=5)) == expected


def test_walks_end_only_at_dead_ends():
    weights = rough_graph(is_weighted=False, is_directed=True)
    walks = list(fe.random_walks(sparse.csr_array(weights), length=6, walks=20))
    assert {len(walk) for walk in walks} == {1, 2, 3, 4, 5, 6}
    assert all(len(walk) == 6 or not weights[walk[-1]].any() for walk in walks)
    assert walks.count([39]) == 20


def test_it_is_a_corpus_like_any_other(tmp_path):
    cliques = [[f"g{group}w{node}" for node in range(10)] for group in range(5)]
    edges = [(a, b) for clique in cliques for a in clique for b in clique if a < b]
    corpus = fe.random_walks(edges, length=20)
    counts = corpus.vocabulary.counts.tolist()
    assert counts == sorted(counts, reverse=True)
    visits = Counter(node for walk in corpus for node in walk)
    assert dict(zip(corpus.vocabulary, counts, strict=True)) == visits
    corpus.save(tmp_path / "walks")
    for copy in (fe.load(tmp_path / "walks", mmap=True), pickle.loads(pickle.dumps(corpus))):
        assert list(copy) == list(corpus)
    assert_groups_are_recovered(fe.Word2Vec(vector_size=16, sample=0).fit(corpus).vectors_)


@needs_posix("way to send SIGINT")
def test_ctrl_c_stops_the_walks():
    setup = "import fastembed as fe, numpy as np; model = None"
    # Hardly any trial hits in a clique, so each step adds up a long row.
    setup += "; clique = np.argwhere(np.ones((100, 100)))"
    walking = "fe.random_walks(clique, 40, 20_000, q=1e-9, threads=2, progress=True)"
    assert_ctrl_c_stops(setup, walking, "walking")


def test_a_cancelled_walker_leaves_its_walks_unfinished():
    walker = Walker(np.array([0, 1]), np.zeros(1, np.int32), None, 9, 1, 1, 0, 0)
    tokens, lengths = np.empty(18, np.int32), np.empty(2, np.int64)
    assert walker.walk(0, tokens, lengths) == 18
    walker.cancel()
    assert walker.walk(0, tokens, lengths) == 0


def test_memory_is_checked_first():
    with refused(MemoryError, "GiB", "lower walks or length"):
        fe.random_walks([(1, 2)], length=2**62, walks=np.int64(2**62))


@pytest.mark.parametrize(
    "option",
    [
        {"length": 0},
        {"walks": 2.0},
        {"p": 0},
        {"q": np.inf},
        {"q": np.nan},
        {"directed": "no"},
        {"columns": [0]},
        {"columns": [0, 0]},
        {"columns": "ab"},
        {"seed": -1},
        {"threads": 0},
        {"progress": 1},
    ],
)
def test_bad_options_are_named(option):
    with refused(Exception, f"{next(iter(option))} must be"):
        fe.random_walks([(1, 2)], **option)


@pytest.mark.parametrize(
    ("text", "nodes"),
    [
        ("tea cake\ncake milk\nfrom to\nto tea\n", {"tea", "cake", "milk", "from", "to"}),
        ("tea,cake\n1,cake\n2,milk\nmilk,tea\n", {"tea", "cake", "milk", "1", "2"}),
        ("My friends\nfrom to\nann bob\n", {"ann", "bob"}),
    ],
)
def test_an_edge_whose_nodes_come_again_is_no_header(tmp_path, text, nodes):
    (path := tmp_path / "edges.txt").write_text(text)
    assert set(fe.random_walks(path).vocabulary) == nodes


def test_names_above_numbers_stay_an_edge_if_one_comes_again(tmp_path):
    (path := tmp_path / "edges.csv").write_text("tea,cake\n1,cake\n2,milk\n")
    with pytest.warns(fe.FastembedWarning, match="line 1 looks like one"):
        assert "tea" in fe.random_walks(path).vocabulary


def test_a_matrix_as_lists_gets_a_warning():
    with pytest.warns(fe.FastembedWarning, match="adjacency matrix"):
        fe.random_walks([[0, 1, 1], [1, 0, 1], [1, 1, 0]])


def test_further_columns_do_no_harm_when_all_three_are_named(tmp_path):
    (path := tmp_path / "edges.csv").write_text("note,source,target,weight\nx,a,b,1\ny,b,c,0\n")
    assert sorted(fe.random_walks(path, 2, 1)) == [["a", "b"], ["b", "a"], ["c"]]
