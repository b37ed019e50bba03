"""PecanPy's side of bench.walks, which runs this file in PecanPy's own environment.

It takes the steps of `simulate_walks` one by one, so that compilation can be left out and a sample
of the walks can stand for all.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from numba.core.event import install_timer
from numba_progress import ProgressBar
from pecanpy import pecanpy
from scipy import sparse

MOST_TABLE_ENTRIES = 2**28  # of PreComp, at 8 bytes each
SAMPLE_SECONDS = 0.4


def uncompiled_seconds(function, *arguments):
    """The time of a call, less that in Numba's compiler, and its result."""
    compiling, start = [], time.perf_counter()
    with install_timer("numba:compiler_lock", compiling.append):
        result = function(*arguments)
    return time.perf_counter() - start - sum(compiling), result


def modes_for(graph, p, q):
    if p == q == 1:
        return ["FirstOrderUnweighted" if (graph.data == 1).all() else "PreCompFirstOrder"]
    has_room = (np.diff(graph.indptr).astype(float) ** 2).sum() <= MOST_TABLE_ENTRIES
    return ["SparseOTF", "PreComp"] if has_room else ["SparseOTF"]


def run(graph, mode, p, q, task):
    """Seconds until the walks are an array, and until they are the lists that users get."""
    peer = getattr(pecanpy, mode)(p=p, q=q)
    peer.set_node_ids([str(node) for node in range(graph.shape[0])])
    peer.indptr, peer.indices = graph.indptr.astype(np.uint32), graph.indices.astype(np.uint32)
    peer.data = graph.data.astype(np.float32)
    preparing, _ = uncompiled_seconds(peer.preprocess_transition_probs)
    nodes = np.tile(np.arange(graph.shape[0], dtype=np.uint32), task["walks"])
    starts = np.random.default_rng(0).permutation(nodes)
    functions = peer.get_has_nbrs(), peer.get_move_forward()

    def walk(count):
        with ProgressBar(total=count, disable=True) as bar:
            arguments = count, task["length"] - 1, None, starts[:count], *functions, bar
            return uncompiled_seconds(peer._random_walks, *arguments)

    walking, array = walk(2)
    count = len(starts) if task["keep_walks"] else 2
    while len(array) < count or (walking < SAMPLE_SECONDS and count < len(starts)):
        count = min(4 * count, len(starts))
        walking, array = walk(count)
    mapping, _ = uncompiled_seconds(list, map(peer._map_walk, array))
    scale = len(starts) / count
    to_array = preparing + walking * scale
    return {"mode": mode, "array": to_array, "lists": to_array + mapping * scale}, array


def main():
    folder, task = Path(sys.argv[1]), json.loads(sys.argv[2])
    graph, results = sparse.load_npz(folder / "graph.npz"), []
    for number, (p, q) in enumerate(task["biases"]):
        runs = (run(graph, mode, p, q, task) for mode in modes_for(graph, p, q))
        result, array = min(runs, key=lambda pair: pair[0]["lists"])
        results.append(result)
        if task["keep_walks"]:  # a row's last number is its length
            is_step = np.arange(task["length"]) < array[:, -1:]
            np.save(folder / f"walks-{number}", np.where(is_step, array[:, :-1].astype(int), -1))
    print(json.dumps(results))


if __name__ == "__main__":
    main()
