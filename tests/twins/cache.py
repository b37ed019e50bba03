"""A twin is slow, and gives every instruction set and every build the same answer."""

import functools
import hashlib
import os
import pickle
from pathlib import Path


def cached(function):
    """Keeps results in the folder FASTEMBED_TWIN_CACHE, if set. It must not outlive an edit."""

    @functools.wraps(function)
    def look_up(*arguments):
        if not (folder := os.environ.get("FASTEMBED_TWIN_CACHE")):
            return function(*arguments)
        key = hashlib.sha256(pickle.dumps((function.__qualname__, arguments))).hexdigest()
        path = Path(folder, key)
        if not path.exists():
            draft = path.with_suffix(f".{os.getpid()}")  # another process may be reading
            draft.write_bytes(pickle.dumps(function(*arguments)))
            draft.replace(path)
        return pickle.loads(path.read_bytes())

    return look_up
