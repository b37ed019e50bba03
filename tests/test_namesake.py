import shutil
from pathlib import Path

import pytest

import fastembed as fe
from tests.helpers import run_python


def test_a_name_of_qdrants_package_explains_the_clash():
    with pytest.raises(ImportError, match="Qdrant"):
        from fastembed import TextEmbedding  # noqa: F401
    assert not hasattr(fe, "Word3Vec")


def test_its_files_beside_ours_get_a_warning(tmp_path):
    mixed = shutil.copytree(Path(fe.__file__).parent, tmp_path / "fastembed")
    assert run_python("-c", "import fastembed", cwd=tmp_path) == (0, "", "")
    (mixed / "embedding.py").touch()
    assert "uninstall both" in run_python("-c", "import fastembed", cwd=tmp_path)[2]
