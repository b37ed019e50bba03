"""Stands in for the outside world in every Python process that has this folder on its path.

An attempt to reach anything but loopback is written down, and fails before a packet is sent.
"""

import os
import sys
from pathlib import Path

LOOPBACK = {"127.0.0.1", "::1", "localhost"}


def note(kind, text):
    with (Path(os.environ["MOCK_NETWORK_LOGS"]) / kind).open("a") as log:
        print(text, file=log)


def intercept(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in LOOPBACK:
        note("outside", host)
        raise ConnectionRefusedError(f"the mock network has no {host}")


note("processes", " ".join(sys.orig_argv[:4]).splitlines()[0])
sys.addaudithook(intercept)
