import errno
from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import fastembed as fe
from fastembed.corpus.spool import Spool
from tests.helpers import no_thread_left, refused


@given(st.lists(st.lists(st.integers(0, 999))), st.integers(0, 99), st.randoms())
def test_values_may_be_stored_in_any_order(parts, heap_bytes, random):
    with Spool(np.int32, heap_bytes) as spool, patch("fastembed.corpus.spool._WRITE_BYTES", 6):
        stores = [spool.append_later(np.array(part)) for part in parts]
        random.shuffle(stores)
        for store in stores:
            store()
        assert spool.finish().tolist() == [value for part in parts for value in part]


def test_a_full_disk_is_explained():
    with (
        patch(
            "fastembed.corpus.spool.write_at",
            side_effect=OSError(errno.ENOSPC, "No space left on device"),
        ),
        no_thread_left(),
        refused(OSError, "No space", "TMPDIR"),
    ):
        fe.Corpus(np.ones((30, 100_000), int), threads=2)
