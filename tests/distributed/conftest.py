"""A real Ray cluster of two nodes on loopback, without usage reporting or the dashboard."""

import logging
import os
from unittest.mock import patch

import pytest


def pytest_pycollect_makemodule():
    pytest.importorskip("ray", reason="install the extra 'ray'")


@pytest.fixture(scope="module")
def cluster():
    import ray
    from ray.cluster_utils import Cluster

    from fastembed.distributed.loopback import loopback_only

    node = {"num_cpus": 2, "resources": {"TPU": 0}, "object_store_memory": 2**28}
    # Ray lowers its workers' priority, and then they cannot start in time beside a compiler.
    usual_priority = patch.dict(os.environ, RAY_worker_niceness="0")
    with loopback_only(), usual_priority:  # throughout, since tests add nodes and start drivers
        cluster = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        try:
            cluster.add_node(**node)
            cluster.wait_for_nodes()
            ray.init(cluster.address)
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()


@pytest.fixture
def after_rounds(caplog):
    """Takes a function, which from then on gets the number of each round that ends."""
    caplog.set_level(logging.INFO, "fastembed.distributed")
    logger, actions, rounds = logging.getLogger("fastembed.distributed"), [], []

    def watch(record):
        if record.levelno == logging.INFO:
            rounds.append(record.args[0])
            for action in actions:
                action(len(rounds))
        return True

    logger.addFilter(watch)
    yield actions.append
    logger.removeFilter(watch)
