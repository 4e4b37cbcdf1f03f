import json

import pytest
from click.testing import CliRunner

from wellworn.interfaces.cli.main import cli


@pytest.fixture
def wellworn(store_address, tmp_path, monkeypatch):
    """Runs a command on the test's store, in its folder, and gives click's result."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VISUAL", "true")

    def call(*arguments, stdin=None):
        words = ["--store", store_address, "--project", "shop", *map(str, arguments)]
        return CliRunner().invoke(cli, words, stdin, catch_exceptions=False)

    return call


@pytest.fixture
def run(wellworn):
    """Checks a command's exit status, and gives its JSON, or else all that it printed."""

    def call(*arguments, status=0, stdin=None):
        result = wellworn(*arguments, stdin=stdin)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.output

    return call
