"""Random walks beside PecanPy, beside the training that follows them, and what they learn.

python -m bench.walks speed|training|links GRAPH [--pecanpy PYTHON] [--weighted] [--biases P,Q ...]

GRAPH is a number of nodes to generate, a SciPy .npz file, or a text whose neighbouring words are
the edges. PecanPy needs an old NumPy, so PYTHON is the interpreter of an environment of its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse, stats

import fastembed as fe

from .harness import describe_machine, print_table, timed

LENGTH, WALKS = 40, 10
TRAINED_WALKS = 50_000  # the time for all walks is scaled up from these
TRAININGS = {
    "the example's": {"vector_size": 64, "loss": "hierarchical"},
    "negative sampling": {},
}


def generated_graph(n_nodes, edges_per_node=10, community_size=100):
    """Degrees follow a power law of exponent 2.5, and half the edges stay within a community."""
    generator = np.random.default_rng(0)
    appeal = fe.AliasTable(generator.permutation(np.arange(1, n_nodes + 1) ** (-2 / 3)))
    sources, far = (appeal.sample(n_nodes * edges_per_node, seed=seed) for seed in (0, 1))
    near = sources - sources % community_size + generator.integers(community_size, size=len(far))
    targets = np.where(generator.random(len(far)) < 0.5, near % n_nodes, far)
    weights = generator.lognormal(size=len(far))
    return sparse.coo_matrix((weights, (sources, targets)), (n_nodes, n_nodes))


def word_graph(path):
    """Words are linked by how often one follows the other."""
    corpus = fe.Corpus(path).filter(min_count=5)
    pairs = np.delete([corpus.tokens[:-1], corpus.tokens[1:]], corpus.offsets[1:-1] - 1, axis=1)
    return sparse.coo_matrix((np.ones(pairs.shape[1]), pairs), (len(corpus.vocabulary),) * 2)


def load_graph(name, is_weighted):
    """Symmetric, and without loops."""
    if name.endswith(".npz"):
        graph = sparse.load_npz(name)
    else:
        graph = generated_graph(int(name)) if name.isdigit() else word_graph(name)
    upper = sparse.triu(graph.tocsr() + graph.T.tocsr(), 1).tocsr()
    return upper + upper.T if is_weighted else (upper + upper.T).sign()


def run_pecanpy(graph, biases, arguments, keep_walks=False):
    """For each pair of biases, the figures of its fastest mode, and perhaps all its walks."""
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(Path(folder, "graph.npz"), graph.sorted_indices(), compressed=False)
        task = {"biases": biases, "length": LENGTH, "walks": WALKS, "keep_walks": keep_walks}
        script = Path(__file__).with_name("walks_pecanpy.py")
        environment = os.environ | {"NUMBA_NUM_THREADS": str(arguments.threads)}
        command = [arguments.pecanpy, script, folder, json.dumps(task)]
        results = json.loads(subprocess.check_output(command, env=environment))
        for number, result in enumerate(results if keep_walks else []):
            result["walks"] = np.load(Path(folder, f"walks-{number}.npy"))
        return results


def time_walks(graph, p, q, threads):
    rounds = 5 if graph.shape[0] <= 20_000 else 1
    return timed(fe.random_walks, graph, LENGTH, WALKS, p, q, threads=threads, rounds=rounds)


def speed(graph, arguments):
    """Our time includes preparing the graph. PecanPy's starts from its own CSR arrays."""
    rows, peers = [], run_pecanpy(graph, arguments.biases, arguments)
    for (p, q), peer in zip(arguments.biases, peers, strict=True):
        ours = time_walks(graph, p, q, arguments.threads)[0]
        theirs = (f"{peer[part]:.2f} ({peer[part] / ours:.1f}x)" for part in ("lists", "array"))
        rows.append([p, q, f"{ours:.3f}", peer["mode"], *theirs])
    print_table(["p", "q", "fastembed, s", "PecanPy's mode", "to lists, s", "to an array, s"], rows)


def training(graph, arguments):
    """One epoch, without the time that it takes to set up the model."""
    corpus = fe.random_walks(graph, LENGTH, WALKS, threads=arguments.threads)
    n_tokens, sample, epochs = corpus.n_tokens, corpus[:TRAINED_WALKS], []
    del corpus
    for options in TRAININGS.values():
        model = fe.Word2Vec(**options, sample=0, min_count=1, epochs=1, threads=arguments.threads)
        epochs.append(model.fit(sample).history_[0].seconds * n_tokens / sample.n_tokens)
    rows = []
    for p, q in arguments.biases:
        seconds = time_walks(graph, p, q, arguments.threads)[0]
        rows.append([p, q, f"{seconds:.3f}", *(f"{seconds / e:.1%} of {e:.1f} s" for e in epochs)])
    print_table(["p", "q", "walks, s", *TRAININGS], rows)


def links(graph, arguments):
    """The AUC of cosines for a tenth of the edges, which are hidden, against random pairs."""
    generator, upper = np.random.default_rng(0), sparse.triu(graph).tocoo()
    is_hidden = generator.random(upper.nnz) < 0.1
    hidden = np.array([upper.row, upper.col])[:, is_hidden]
    strangers = generator.integers(graph.shape[0], size=hidden.shape)
    upper.data[is_hidden] = 0
    known = (upper + upper.T).tocsr()
    known.eliminate_zeros()

    def score(corpus):
        model = fe.Word2Vec(sample=0, min_count=1, epochs=1, threads=arguments.threads)
        vectors = model.fit(corpus).vectors_
        units = vectors.matrix[np.argsort(list(vectors))]
        units /= np.linalg.norm(units, axis=1, keepdims=True)
        linked, apart = ((units[a] * units[b]).sum(axis=1) for a, b in (hidden, strangers))
        return f"{stats.mannwhitneyu(linked, apart).statistic / len(linked) ** 2:.3f}"

    rows, peers = [], run_pecanpy(known, arguments.biases, arguments, keep_walks=True)
    for (p, q), peer in zip(arguments.biases, peers, strict=True):
        ours = fe.random_walks(known, LENGTH, WALKS, p, q)
        rows.append([p, q, score(ours), score(fe.Corpus(peer["walks"], padding=-1))])
    print_table(["p", "q", "AUC, fastembed", "AUC, PecanPy"], rows)


def main():
    tasks = {task.__name__: task for task in (speed, training, links)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("graph")
    parser.add_argument("--pecanpy", default=sys.executable)
    parser.add_argument("--weighted", action="store_true")
    parser.add_argument(
        "--biases",
        nargs="+",
        type=lambda text: [float(number) for number in text.split(",")],
        default=[[1, 1], [0.5, 2], [4, 0.25], [0.01, 100], [100, 0.01], [100, 100]],
    )
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    graph = load_graph(arguments.graph, arguments.weighted)
    print(describe_machine(arguments.threads))
    degrees = np.diff(graph.indptr)
    print(f"{len(degrees):,} nodes, {graph.nnz // 2:,} edges, degrees up to {degrees.max():,}")
    tasks[arguments.task](graph, arguments)


if __name__ == "__main__":
    main()
