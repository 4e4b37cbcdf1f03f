import json
from pathlib import Path


def test_a_runbook_becomes_a_skill_and_a_section(wellworn):
    Path("deploy.md").write_text("# Deploy\n\n1. make build\n2. make ship\n")
    assert "Deploy (2 steps)" in wellworn("skills", "import", "deploy.md").stdout
    assert "No procedure is proven yet" in wellworn("skills", "export").stderr
    [written] = json.loads(wellworn("skills", "export", "--all", "--json").stdout)
    assert "2. make ship" in Path(".agents/skills/deploy/SKILL.md").read_text()
    section = wellworn("skills", "export", "AGENTS.md", "--id", written["procedure_id"])
    assert section.stdout.split() == ["written", "AGENTS.md:", "Deploy"]


def test_a_file_without_steps_fails_by_name(wellworn):
    Path("about.md").write_text("We sell tea.")
    result = wellworn("skills", "import", "about.md")
    assert result.exit_code == 1
    assert "about.md: it has no steps" in result.stderr
