import pytest

import fastembed as fe
from tests.helpers import planted_documents


@pytest.fixture(scope="session")
def planted():
    return fe.Corpus(planted_documents())


@pytest.fixture(params=["skipgram", "cbow", "concat"])
def architecture_options(request):
    if request.param == "concat":
        return {"architecture": "cbow", "combine": "concat", "window": 2}
    return {"architecture": request.param}


@pytest.fixture(params=["negative", "hierarchical", "softmax"])
def method(request, architecture_options):
    """The options of every architecture with every loss."""
    return architecture_options | {"loss": request.param}
