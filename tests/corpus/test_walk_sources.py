"""The graphs that `random_walks` takes. The same graph gives the same walks in any form."""

import gzip

import numpy as np
import pytest
from scipy import sparse

import fastembed as fe
from tests.helpers import refused

TRIPLES = [(0, 1, 2.5), (1, 2, 1.0), (2, 0, 4.0), (2, 3, 1.0), (3, 3, 2.0)]
PAIRS = [edge[:2] for edge in TRIPLES]
NAMES = [("New York", "Oslo"), ("Oslo", "Rome, Italy"), ("#tea", "Oslo")]


def walks_on(graph, **options):
    return list(fe.random_walks(graph, 8, 20, 0.5, 2, **options))


def matrix_of(triples):
    sources, targets, weights = zip(*triples, strict=True)
    return sparse.coo_array((weights, (sources, targets)), (4, 4))


def lines(template, edges):
    return "".join(template.format(*edge) + "\n" for edge in edges)


@pytest.mark.parametrize("edges", [PAIRS, TRIPLES])
@pytest.mark.parametrize(
    "form",
    [
        iter,
        set,
        reversed,
        np.array,
        lambda edges: np.array(edges, np.float32, order="F"),
        lambda edges: np.array(edges, object),
        lambda edges: np.rec.fromrecords(edges),
        lambda edges: [list(edge) for edge in edges],
        lambda edges: [(target, source, *rest) for source, target, *rest in edges],
        lambda edges: edges + [(target, source, *rest) for source, target, *rest in edges[:-1]],
        lambda edges: edges * 2,
    ],
)
def test_forms_of_a_list(form, edges):
    assert walks_on(form(edges)) == walks_on(edges)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
def test_a_matrix_is_directed_and_stays_as_it_was(form):
    matrix = matrix_of(TRIPLES).asformat(form)
    assert walks_on(matrix) == walks_on(TRIPLES, directed=True) != walks_on(TRIPLES)
    assert walks_on(matrix, directed=False) == walks_on(TRIPLES)
    assert (matrix.toarray() == matrix_of(TRIPLES).toarray()).all()


def test_a_symmetric_matrix_is_an_undirected_graph():
    matrix = matrix_of(TRIPLES).maximum(matrix_of(TRIPLES).T)
    assert walks_on(matrix) == walks_on(matrix, directed=False) == walks_on(TRIPLES)


def test_repeats_count_once_and_their_weights_add_up():
    assert walks_on([*PAIRS, (0, 1), (1, 0)]) == walks_on(PAIRS)
    assert walks_on([(0, 1, 1), (1, 0, 1), (0, 1, 0.5), *TRIPLES[1:]]) == walks_on(TRIPLES)


def test_a_weight_of_zero_is_no_edge_but_its_nodes_stay():
    assert walks_on([*TRIPLES, (0, 3, 0)]) == walks_on(TRIPLES)
    assert walks_on([*TRIPLES, (0, 9, 0)]).count([9]) == 20


@pytest.mark.parametrize("labels", [[-(2**63), -1, 10**15, 2**63 - 1], ["007", "7", "a b", "é"]])
def test_nodes_are_labels(labels):
    edges = [(labels[source], labels[target]) for source, target in PAIRS]
    expected = [[labels[node] for node in walk] for walk in walks_on(PAIRS)]
    assert walks_on(edges) == walks_on(np.array(edges)) == expected


@pytest.mark.parametrize(
    ("package", "make"), [("pandas", "DataFrame"), ("polars", "LazyFrame"), ("pyarrow", "table")]
)
def test_data_frames(package, make):
    frame = getattr(pytest.importorskip(package), make)
    sources, targets, weights = map(list, zip(*TRIPLES, strict=True))
    usual = frame({"Weight": weights, "to": targets, "from": sources})
    assert walks_on(usual, directed=True) == walks_on(TRIPLES, directed=True)
    dated = frame({"a": sources, "b": targets, "year": weights})
    with refused(ValueError, "'year'", "columns=['a', 'b']"):
        walks_on(dated)
    assert walks_on(dated, columns=["a", "b"]) == walks_on(PAIRS)
    assert walks_on(dated, columns=["a", "b", "year"]) == walks_on(TRIPLES)
    named = frame({"a": [a for a, _ in NAMES], "b": [b for _, b in NAMES]})
    assert walks_on(named) == walks_on(NAMES)
    for nodes in (["x", None], [1, None]):
        with refused(ValueError, "edge 1", "lacks a node"):
            walks_on(frame({"a": nodes[:1] * 2, "b": nodes}))


def test_networkx_graphs():
    networkx = pytest.importorskip("networkx")
    for kind in (networkx.Graph, networkx.DiGraph, networkx.MultiGraph):
        graph = kind()
        graph.add_weighted_edges_from(TRIPLES)
        assert walks_on(graph) == walks_on(TRIPLES, directed=graph.is_directed())
    graph = networkx.Graph(PAIRS)
    assert walks_on(graph) == walks_on(graph.edges) == walks_on(PAIRS)
    graph.add_node(9)
    assert walks_on(graph).count([9]) == 20
    with refused(TypeError, "(0, 0)", "all str or all 64-bit int"):
        walks_on(networkx.grid_2d_graph(2, 2))


@pytest.mark.parametrize(
    ("graph", "mention"),
    [
        ([], "no edges"),
        ([(1, 2, 0)], "no edges"),
        (sparse.csr_array((3, 3)), "no edges"),
        ([(1, 2, -1)], "from 1 to 2 has the weight -1"),
        ([(1, 2, np.nan)], "weight nan"),
        ([(1, 2, np.inf)], "weight inf"),
        ([(1, 2, None)], "weight None"),
        ([(1, 2, 1j)], "weight 1j"),
        ([(1, 2, {"weight": 1})], "weights must be numbers"),
        (matrix_of([(2, 3, -0.5)]), "from 2 to 3 has the weight -0.5"),
        ([(1, 2), (2, 3, 1)], "edge 1 is (2, 3, 1)"),
        (["ab", "bc"], "edge 0 is 'ab'"),
        ([(1, "a")], "1 and 'a'"),
        ([(1, 2), ("a", 2)], "1 and 'a'"),
        ([(1, 2**63)], "64-bit"),
        ([([1, [2]], 3)], "there is [1, [2]]"),
        (np.array([[1, 2**63]], np.uint64), "too large"),
        ([("a", "b"), ("b", " ")], "edge 1, counting from 0, lacks a node"),
        (np.array([[1, 2.5]]), "whole number"),
        (np.array([[1, 2**24]], np.float32), "below 16,777,216"),
        (np.ma.masked_equal([[1, 2]], 2), "masked"),
        (np.ones((3, 3)), "csr_array"),
        (np.ones((9, 9)), "csr_array"),
        (np.ones((2, 9)), "graph.T"),
        (np.ones((9, 4)), "columns=[0, 1]"),
        (sparse.csr_array((2, 3)), "square"),
        (sparse.coo_array((2**31, 2**31)), "at most 2,147,483,647 nodes"),
        ({1: [2]}, "graph must be"),
        (None, "graph must be"),
    ],
)
def test_what_is_no_graph_is_refused(graph, mention):
    with refused(Exception, mention):
        fe.random_walks(graph)


@pytest.mark.parametrize(("form", "part"), [("csr", "indices"), ("csr", "indptr"), ("coo", "row")])
@pytest.mark.parametrize("index", [-1, 99])
def test_a_damaged_matrix_never_reaches_c(form, part, index):
    matrix = matrix_of(TRIPLES).asformat(form)
    getattr(matrix, part)[1] = index
    with refused(ValueError, "malformed"):
        fe.random_walks(matrix)


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        (
            "# Nodes: 4, Edges: 5\n" * 40 + "# FromNodeId\tToNodeId\n" + lines("{}\t{}", PAIRS),
            PAIRS,
        ),
        ("%sym unweighted\n" + lines(" {}  \t{} \r\n", PAIRS), PAIRS),
        (lines("{} {}\n# a comment", PAIRS), PAIRS),
        (lines("{}, {}", PAIRS), PAIRS),
        ("#from to\n" + lines("{} {}", PAIRS), PAIRS),
        ("All the links\n\npage\tlink\t\n" + lines("{}\t{}\t", PAIRS), PAIRS),
        ("99999,1e+05\n", [(99_999, 100_000)]),
        (lines('"{}";"{}"', PAIRS), PAIRS),
        (lines("{:.18e} {:.18e} {:.18e}", TRIPLES), TRIPLES),
        (lines("{}.0,{}.0,{}", TRIPLES), TRIPLES),
        ("\ufeffpage,link\n" + lines("{},{}", PAIRS), PAIRS),
        ("my page\tits link\n" + lines("{}\t{}", PAIRS), PAIRS),
        ("Roads\n\nWeight;Source;Target\n" + lines("{2};{0};{1}", TRIPLES), TRIPLES),
        (",a,b,count\n" + lines("7,{},{},{}", TRIPLES), TRIPLES),
        (lines("{}\t{}", NAMES), NAMES),
        ("source,target\n" + lines('{},"{}"', NAMES), NAMES),
        (lines('"{}" "{}"', NAMES), NAMES),
        ("01 1\n1 2\n", [("01", "1"), ("1", "2")]),
        (f"{2**63 - 1} -5\n# a comment\n", [(2**63 - 1, -5)]),
    ],
)
def test_files(text, edges, write, monkeypatch):
    assert walks_on(write(text)) == walks_on(edges)
    monkeypatch.setattr("fastembed.files.reading.PIECE_BYTES", 9)
    monkeypatch.setattr("fastembed.corpus.graphs.edge_files._RUN_BYTES", 9)
    assert walks_on(str(write(gzip.compress(text.encode()), "edges.gz"))) == walks_on(edges)


def test_columns_and_encodings_of_files(write):
    timed = write(lines("{} {} {} 1700000000", TRIPLES))
    assert walks_on(timed, columns=(0, 1)) == walks_on(PAIRS)
    assert walks_on(timed, columns=(0, 1, 2)) == walks_on(TRIPLES)
    names = write("who,whom\nZoë,Al\n".encode("cp1252"))
    assert walks_on(names, columns=["who", "whom"], encoding="cp1252") == walks_on([("Zoë", "Al")])


@pytest.mark.parametrize(
    ("text", "mention"),
    [
        ("# nothing\n", "no edges"),
        ("who,whom\nann,bob\n", "line 1: may be a header or an edge"),
        ("# a\n1 2 3 4\n", "line 2: has the columns [0, 1, 2, 3]"),
        ("a,b,year\n1,2,1990\n", "columns=['a', 'b']"),
        ("# a\n1 2\n\n2 3 4\n", "line 4: the row has 3 cells"),
        ("1,2\n3,\n", "edge 1, counting from 0, lacks a node"),
        ("1 2 0,5\n2 3 1,5\n", "from 1 to 2 has the weight '0,5'"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1\n", "scipy.io.mmread"),
        ("\n%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1\n", "scipy.io.mmread"),
    ],
)
def test_unclear_files_name_the_cause(text, mention, write):
    with refused(ValueError, "file.txt", mention):
        fe.random_walks(write(text))


def test_a_word_among_integers_is_pointed_out(write):
    with pytest.warns(fe.FastembedWarning, match="'Total' is not"):
        fe.random_walks(write(lines("{} {}", [*PAIRS, ("Total", 5)])))
