TEXT, MAIN = "Never push to main", "git push origin main"


def test_the_life_of_a_rule(run):
    assert "No rules yet" in run("rule", "list")
    id = run("rule", "add", TEXT, "-c", MAIN, "--json")["id"][:8]
    assert f"{id}  written  stops `{MAIN}`  {TEXT}" in run("rule", "list")
    assert TEXT in run("rule", "check", f"make && {MAIN}") and TEXT in run("brief")
    assert run("rule", "check", "git push origin fix") == "No rule forbids it.\n"
    run("rule", "edit", id, "Open a PR instead")
    assert TEXT in run("rule", "show", id)
    assert len(run("rule", "show", id, "--json")["versions"]) == 2
    assert run("rule", "global", id, "--json")["is_global"]
    assert run("rule", "share", id, "--json")["shared"]
    assert "`wellworn rule`" in run("retire", id, status=2)
    run("rule", "retire", id)
    assert run("rule", "list", "--json") == [] and id in run("rule", "list", "--retired")
    assert run("rule", "retire", id, "--undo", "--json")["status"] == "live"
    assert run("forget", id) == "Forgot 1 rule.\n"
    assert "no rule has the id" in run("rule", "forget", id, status=1)


def test_an_agents_shell_can_add_a_rule_and_change_none(run, memory, monkeypatch):
    rule = memory.rules.add(TEXT, MAIN)
    monkeypatch.setenv("CLAUDECODE", "1")
    assert "noted by an agent" in run("rule", "add", "Write short commit subjects")
    changes = ("rule retire", "rule forget", "rule confirm", "rule global", "rule share", "forget")
    for change in (*changes, "rule edit -c ls"):
        assert "only a person" in run(*change.split(), rule.id, status=2)
    assert memory.rules.get(rule.id) == rule


def test_rules_are_counted_in_an_export_and_an_import(run):
    run("rule", "add", TEXT)
    assert run("export", "rules.jsonl") == "Exported 1 rule.\n"
    assert run("--project", "blog", "import", "rules.jsonl") == "Imported 1 rule.\n"
