"""Starts Ray so that it listens on loopback alone, contacts nothing else and leaves home alone.

Ray has no options for this, so its own switches are set while it starts. They are private to Ray;
if one goes away, starting fails rather than reach out.
"""

import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import ray


def start_local_cluster(n_cpus: int) -> None:
    """Joins a new cluster on this machine, which `ray.shutdown` ends."""
    with loopback_only():
        ray.init(
            "local",
            num_cpus=n_cpus,
            resources={"TPU": 0},  # Ray would ask a metadata address about any that it found
            include_dashboard=False,
            logging_level=logging.ERROR,
        )


@contextmanager
def loopback_only() -> Iterator[None]:
    """For the nodes that start within the block, and for as long as they run."""
    environment = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this keeps Ray to loopback
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_AUTH_TOKEN": _token(),
    }
    with (
        patch.dict(os.environ, environment),
        # This process read the first variable when it imported Ray. Without it, Ray finds its own
        # address by the route to a public DNS server.
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even without a dashboard and with usage reporting off, this server asks the clouds'
        # metadata addresses who the provider is, and may post a report to Ray's makers.
        patch("ray._private.node.Node.start_api_server"),
    ):
        yield


def _token() -> str:
    """The user's, or else a new one, which Ray would otherwise write into the home folder."""
    from ray import _raylet

    kind = getattr(_raylet, "AuthenticationTokenLoader", None)  # older releases have no tokens
    if kind and kind.instance().has_token(ignore_auth_mode=True):
        return str(kind.instance().get_raw_token(ignore_auth_mode=True))
    return secrets.token_hex(32)
