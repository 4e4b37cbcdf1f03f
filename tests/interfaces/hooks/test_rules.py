"""Rules in the hooks, with a store and through a server."""

import pytest

from tests.hooked import before, context, first, reason, run_hook, write_settings
from tests.runs import run
from tests.served import serving
from wellworn.api.admin import logged
from wellworn.errors import StoreError
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import journal, screening
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.responding import respond
from wellworn.store import injections
from wellworn.team.client import open_memory

CLAUDE, TEXT, MAIN = "claude-code", "Never push to main; open a PR", "git push origin main"


@pytest.fixture(autouse=True)
def in_an_empty_folder(memory, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture(params=["store", "server"])
def mine(request, memory, monkeypatch):
    """The memory as the hook's user has it."""
    if request.param == "store":
        yield memory
        return
    with serving(memory) as served:
        monkeypatch.setenv("WELLWORN_STORE", served.address)
        monkeypatch.setenv("WELLWORN_TOKEN", served.secrets["write"])
        yield open_memory(served.address, "shop", on_notice=print)


def answer(command, client=CLAUDE, **more):
    return run_hook(client, stdin=before(client, command, **more))


@pytest.mark.parametrize("client", clients.NAMES)
def test_a_rule_stops_its_command_every_time(memory, mine, client):
    write_settings("stop_commands = false\nnotices = false")
    assert answer(MAIN, client) == {}
    rule = mine.rules.add(TEXT, MAIN)
    for line in (MAIN, MAIN, f"make && echo $(sudo {MAIN})"):
        stopped = answer(line, client)
        assert TEXT in reason(stopped) and str(rule.id)[:8] in stopped["systemMessage"]
    assert [each.occasion for each in logged(memory, limit=9)] == ["stop"] * 3
    mine.rules.retire(rule.id)
    assert answer(MAIN, client) == {}


def test_other_commands_pass_without_opening_the_store(memory):
    memory.rules.add(TEXT, MAIN)
    assert answer("ls") == {}
    assert screening.is_cleared([CLAUDE], before(CLAUDE, "git push origin prices"))
    assert not screening.is_cleared([CLAUDE], before(CLAUDE, f"sh -c '{MAIN}'"))


def test_entering_another_repository_is_no_way_round(memory, tmp_path):
    (tmp_path / "other" / ".git").mkdir(parents=True)
    memory.rules.add(TEXT, MAIN)
    assert TEXT in reason(answer(f"cd ../other && {MAIN}"))


def test_shadow_mode_only_logs(memory, mine):
    mine.rules.add(TEXT, MAIN)
    write_settings("shadow = true")
    assert answer(MAIN) == {}
    assert [(each.occasion, each.shadow) for each in logged(memory, limit=9)] == [("stop", True)]


def test_a_stop_does_not_depend_on_the_log(memory, monkeypatch):
    def busy(*_, **__):
        raise StoreError("the store is locked")

    memory.rules.add(TEXT, MAIN)
    monkeypatch.setattr(injections, "add", busy)
    record = journal.Run()
    record.event = "PreToolUse"
    event = before(CLAUDE, MAIN, session_id="")
    assert TEXT in reason(respond(clients.load(CLAUDE), event, Options.parse([]), record))


def test_a_mined_rule_reminds_once_until_it_is_confirmed(mine):
    mine.learn([run("Mend the seeds", "make reseed", reply="Never run `make reseed` again")])
    reminded = answer("make reseed")
    assert not reason(reminded) and "Never run `make reseed` again" in context(reminded)
    assert answer("make reseed") == {}
    mine.rules.confirm(mine.rules.list()[0].id)
    assert "Never run `make reseed` again" in reason(answer("make reseed"))


def test_rules_come_back_after_a_compaction_and_leave_the_log_when_forgotten(memory, mine):
    rule, start = mine.rules.add(TEXT), first(CLAUDE, "start")
    told = [
        TEXT in context(run_hook(CLAUDE, stdin=start | {"source": source}))
        for source in ("startup", "resume", "compact")
    ]
    assert told == [True, False, True]
    mine.rules.forget(rule.id)
    assert not any(TEXT in each.text for each in logged(memory, limit=9))
