import json

import pytest

from fastembed.cli import main


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs the command in a folder of its own, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def command(line, status=0):
        try:
            assert main(line.split()) == status
        except SystemExit as exit:
            assert exit.code == status  # noqa: PT017
        output, errors = capsys.readouterr()
        assert not (output if status else errors)
        return json.loads(output) if "--json" in line and not status else output or errors

    return command
