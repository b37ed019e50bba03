from itertools import product

import pytest

import fastembed as fe
from tests.helpers import planted_documents


@pytest.fixture(scope="session")
def planted():
    return fe.Corpus(planted_documents())


ARCHITECTURES = {
    "skipgram": {"architecture": "skipgram"},
    "cbow": {"architecture": "cbow"},
    "concat": {"architecture": "cbow", "combine": "concat", "window": 2},
    "weighted": {"architecture": "cbow", "combine": "weighted", "window": 2},
}
METHODS = [*product(ARCHITECTURES, ["negative", "hierarchical", "softmax"])]
METHODS += [("cbow", "in_batch"), ("weighted", "in_batch")]


@pytest.fixture(params=METHODS, ids="-".join)
def method(request):
    """The options of every architecture with every loss that it can have."""
    return ARCHITECTURES[request.param[0]] | {"loss": request.param[1]}
