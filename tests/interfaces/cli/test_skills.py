import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from wellworn.interfaces.cli.main import cli


@pytest.fixture
def wellworn(store_address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(cli, ["--store", store_address, "skills", *words])


def test_a_runbook_becomes_a_skill_and_a_section(wellworn):
    Path("deploy.md").write_text("# Deploy\n\n1. make build\n2. make ship\n")
    assert "Deploy (2 steps)" in wellworn("import", "deploy.md").stdout
    assert "No procedure is proven yet" in wellworn("export").stdout
    [written] = json.loads(wellworn("export", "--all", "--json").stdout)
    assert "2. make ship" in Path(".agents/skills/deploy/SKILL.md").read_text()
    section = wellworn("export", "AGENTS.md", "--id", written["procedure_id"])
    assert section.stdout.split() == ["written", "AGENTS.md:", "Deploy"]


def test_a_file_without_steps_fails_by_name(wellworn):
    Path("about.md").write_text("We sell tea.")
    result = wellworn("import", "about.md")
    assert result.exit_code == 1
    assert "about.md: it has no steps" in result.stderr
