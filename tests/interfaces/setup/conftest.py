import pytest
from click.testing import CliRunner

from wellworn.interfaces.cli.main import cli


@pytest.fixture(autouse=True)
def repository(scratch_home, monkeypatch):
    """The folder that commands run in. No client of this machine can be found from it."""
    (root := scratch_home / "shop" / ".git").mkdir(parents=True)
    (root / "HEAD").write_text("ref: refs/heads/main")
    monkeypatch.chdir(root.parent)
    monkeypatch.setenv("PATH", "")
    return root.parent


@pytest.fixture
def wellworn():
    def wellworn(*arguments, status=0, **more):
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **more)
        assert result.exit_code == status, result.output
        return result.output

    return wellworn
