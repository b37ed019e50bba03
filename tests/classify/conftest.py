import pytest


@pytest.fixture(params=["dense", "sparse"])
def both_layouts(request, monkeypatch):
    """Runs a test also with the rows that many labels get."""
    if request.param == "sparse":
        monkeypatch.setattr("fastembed.classify.model.MOST_DENSE_LABELS", 0)
