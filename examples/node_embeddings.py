"""Embeds a graph's nodes from random walks (DeepWalk), and predicts hidden edges.

python examples/node_embeddings.py [EDGES]

EDGES has two integer nodes on each line. Without it, a graph with communities is generated.
"""

import sys

import numpy as np

import fastembed as fe


def generated_edges(n_nodes=5000, community_size=50, degree=6):
    """Nine edges in ten stay within a community."""
    generator = np.random.default_rng(0)
    starts = np.arange(n_nodes).repeat(degree)
    near = starts - starts % community_size + generator.integers(community_size, size=len(starts))
    far = generator.integers(n_nodes, size=len(starts))
    return np.column_stack([starts, np.where(generator.random(len(starts)) < 0.9, near, far)])


def edge_score(edges):
    """How often a hidden edge's nodes are more alike than two nodes drawn at random (the AUC)."""
    generator = np.random.default_rng(0)
    edges = np.unique(np.sort(edges[edges[:, 0] != edges[:, 1]], axis=1), axis=0)
    hidden, known = np.split(generator.permutation(edges), [len(edges) // 10])
    walks = fe.random_walks(known, length=40, walks=10)
    model = fe.Word2Vec(vector_size=64, loss="hierarchical", sample=0, epochs=1)
    vectors = model.fit(walks).vectors_

    hidden = hidden[np.isin(hidden, known).all(axis=1)]
    strangers = generator.choice(list(vectors), hidden.shape)
    linked, apart = ([vectors.similarity(*pair) for pair in pairs] for pairs in (hidden, strangers))
    return np.mean(np.greater(linked, apart))


if __name__ == "__main__":
    edges = np.loadtxt(sys.argv[1], np.int64) if len(sys.argv) > 1 else generated_edges()
    print(f"hidden edges against random pairs: AUC {edge_score(edges):.3f}")
