"""The hook before a command, with a store and through a server."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hooked import HOOK, before, context, correction, reason, run_hook, write_settings
from tests.learn.fixes.runs import failed, ran, teach
from tests.served import serving
from wellworn import Episode, settings
from wellworn.api.admin import logged
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.responding import respond
from wellworn.store import sign_cache
from wellworn.team.client import open_memory

WRONG, RIGHT = "shim deno test", "deno test"
ERROR = "error: unrecognized subcommand 'deno'"
CLAUDE = "claude-code"
SECRET = "ghp_" + "Zq7Lm2Xc9" * 4


@pytest.fixture(autouse=True)
def in_an_empty_folder(memory, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


@pytest.fixture(params=["store", "server"])
def either_way(request, memory, monkeypatch):
    if request.param == "store":
        yield
        return
    with serving(memory) as served:
        monkeypatch.setenv("WELLWORN_STORE", served.address)
        monkeypatch.setenv("WELLWORN_TOKEN", served.secrets["read"])
        yield


def mistaken(memory, times=3):
    for _ in range(times):
        teach(memory, ran("shim git status"), failed(WRONG, ERROR), ran(RIGHT))
    return next(fix for fix in memory.fixes.list() if fix.origin == "learned")


def answer(event, client=CLAUDE):
    run = journal.Run()
    run.event = event["hook_event_name"]
    found = respond(clients.load(client), event, Options(), run)
    assert not run.failed, run.problem
    return found


def sent(command=WRONG, client=CLAUDE, **more):
    return answer(before(client, command, **more), client)


def has_failed(command=WRONG, **more):
    event = {"hook_event_name": "PostToolUseFailure", "error": f"Exit code 2\n{ERROR}"}
    return answer(before(CLAUDE, command, **more) | event)


def occasions(memory):
    return [entry.occasion for entry in logged(memory, limit=20)]


@pytest.mark.parametrize("client", clients.NAMES)
def test_a_certain_failure_is_stopped_once_for_each_agent(memory, either_way, client):
    fix = mistaken(memory)
    stop = sent(client=client)
    assert reason(stop).startswith("[wellworn") and f"`{RIGHT}` worked" in reason(stop)
    assert "send the same command again" in reason(stop)
    assert stop["systemMessage"].startswith(f"wellworn stopped `{WRONG}` once")
    assert sent(client=client) == sent("shim deno lint", client) == sent(RIGHT, client) == {}
    [entry] = logged(memory, limit=9)
    assert (entry.occasion, entry.text) == ("stop", reason(stop))
    assert memory.fixes.get(fix.id).standing.offered == 1
    assert reason(sent(client=client, session_id="2"))
    assert reason(sent(client=client, agent_id="a")) and not sent(client=client, agent_id="a")


def test_after_a_compaction_there_is_a_warning_and_no_second_stop(memory, either_way):
    mistaken(memory)
    assert reason(sent())
    answer(before(CLAUDE, "") | {"hook_event_name": "SessionStart", "source": "compact"})
    assert sent() == {}
    again = sent("shim deno lint")
    assert "Use `deno lint` instead" in context(again) and not reason(again)


def test_a_line_with_many_mistakes_is_stopped_only_once(memory):
    tools = ["alpha", "bravo", "charlie"]
    for tool in tools * 3:
        teach(memory, failed(f"{tool} up", f"bash: {tool}: command not found"), ran(f"{tool}3 up"))
    line = " && ".join(f"{tool} up" for tool in tools)
    assert len(memory.fixes.foresee(line)) == 3
    assert reason(sent(line)) and sent(line) == {}


def test_nothing_is_stopped_whose_repeat_could_not_be_known(memory):
    mistaken(memory)
    assert sent(session_id="") == sent(session_id=None) == {}


def test_a_likely_failure_gets_one_warning_and_no_decision(memory, either_way):
    mistaken(memory, 2)
    warning = sent()
    assert RIGHT in context(warning) and not reason(warning) and warning["systemMessage"]
    assert sent() == has_failed() == {}
    assert context(sent(client="codex", session_id="2"))
    assert sent(client="gemini-cli", session_id="3") == {}, "it would drop the note"
    assert RIGHT in context(has_failed(session_id="3"))


def test_a_fix_that_was_given_after_a_failure_does_not_spare_the_stop(memory):
    mistaken(memory)
    assert context(has_failed()) and reason(sent())


def test_powershell_is_a_shell_before_and_after(memory):
    mistaken(memory)
    assert reason(sent(tool_name="PowerShell"))
    assert "Use `deno lint`" in context(
        has_failed("shim deno lint", tool_name="PowerShell", session_id="2")
    )
    assert sent(tool_name="mcp__ci__run", session_id="3") == {}


def test_with_stopping_off_there_is_a_warning(memory, either_way):
    mistaken(memory)
    write_settings("stop_commands = false")
    assert RIGHT in context(found := sent()) and not reason(found)


def test_a_correction_changes_only_the_mistakes_and_decides_nothing(memory, either_way):
    mistaken(memory)
    write_settings("correct_commands = true\nnotices = false")
    line, mended = "shim deno lint  'a b' && shim deno test", "deno lint 'a b' && deno test"
    found = sent(line)
    assert correction(found) == {"command": mended, "timeout": 9} and not reason(found)
    assert f"\n{mended}\n" in context(found) and mended in found["systemMessage"]
    assert sent(line) == {}
    assert correction(sent())["command"] == RIGHT
    assert occasions(memory) == ["correction"] * 2


@pytest.mark.parametrize(
    ("client", "line"),
    [
        ("codex", WRONG),
        ("gemini-cli", WRONG),
        (CLAUDE, "shim deno task db:drop --force"),
        (CLAUDE, f"{WRONG} --token {SECRET}"),
    ],
)
def test_what_cannot_be_corrected_is_stopped(memory, either_way, client, line):
    mistaken(memory)
    write_settings("correct_commands = true")
    assert reason(found := sent(line, client)) and not correction(found)
    assert SECRET not in json.dumps(found) and sent(line, client) == {}


def test_a_repository_can_switch_off_and_never_on(memory):
    mistaken(memory)
    Path(settings.PROJECT_FILE).write_text("correct_commands = true")
    assert reason(found := sent()) and not correction(found)
    write_settings("stop_commands = false")
    Path(settings.PROJECT_FILE).write_text("stop_commands = true")
    assert not reason(sent(session_id="2"))


@pytest.mark.parametrize("more", ["", "correct_commands = true"])
def test_shadow_mode_only_logs(memory, either_way, more):
    fix = mistaken(memory)
    write_settings(f"shadow = true\n{more}")
    assert sent() == sent() == {}
    [entry] = logged(memory, limit=9)
    assert entry.shadow and entry.occasion == ("correction" if more else "stop")
    assert memory.fixes.get(fix.id).standing.offered == 0


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (settings.PROJECT_FILE, "paused = true"),
        (settings.PROJECT_FILE, 'exclude_tools = ["Bash"]'),
        (settings.PROJECT_FILE, 'exclude_paths = ["vault/"]'),
        ("AGENTS.md", "Never run `deno test`."),
    ],
)
def test_pause_exclusions_and_instructions_outrank_it(memory, either_way, file, text):
    mistaken(memory)
    Path(file).write_text(text)
    assert sent(f"{WRONG} vault/a.ts") == {} and occasions(memory) == []
    Path(file).unlink()
    assert reason(sent(f"{WRONG} vault/a.ts"))


def process(command=WRONG, **more):
    return run_hook(CLAUDE, stdin=before(CLAUDE, command, **more))


def test_with_nothing_to_say_the_process_opens_nothing(memory, either_way):
    mistaken(memory)
    assert process(RIGHT) == {}
    event = json.dumps(before(CLAUDE, "shim git log | head", session_id="2"))
    command = [sys.executable, "-X", "importtime", HOOK, CLAUDE]
    done = subprocess.run(command, input=event, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "wellworn.lessons.fixes.forms" in imported and not done.stdout
    assert imported.isdisjoint(["msgspec", "sqlite3", "socket", "wellworn.settings", "dataclasses"])
    assert (journal.runs()[-1].event, journal.runs()[-1].outcome) == (
        "PreToolUse",
        "nothing to say",
    )
    assert reason(process()) and journal.runs()[-1].outcome == "stopped a command"


def test_the_process_follows_each_change_of_the_store_and_the_settings(memory, monkeypatch):
    assert process() == process() == {}
    fix = mistaken(memory)
    assert reason(process())
    memory.fixes.retire(fix.id)
    assert process(session_id="2") == {}
    memory.fixes.revive(fix.id)
    write_settings("paused = true")
    assert process(session_id="2") == process(session_id="2") == {}
    settings.user_file().unlink()
    assert reason(process(session_id="2"))
    monkeypatch.setenv("WELLWORN_OFF", "1")
    assert process(session_id="3") == {}


def test_what_is_learned_through_a_server_counts_here_at_once(memory, monkeypatch):
    steps = (failed(WRONG, ERROR), ran(RIGHT))
    with serving(memory) as served:
        monkeypatch.setenv("WELLWORN_STORE", served.address)
        monkeypatch.setenv("WELLWORN_TOKEN", served.secrets["write"])
        assert process() == {}
        remote = open_memory(None, None, on_notice=print)
        remote.learn([Episode("Test it", steps, id=name) for name in "abc"])
        assert reason(process())


def test_a_damaged_cache_rules_nothing_out_and_holds_no_text(memory, store_address):
    fix = mistaken(memory)
    cache = Path(sign_cache.SignCache.of(store_address, "shop").path)
    for number, damage in enumerate([b"", b"[[1", b"7", b"[7]", b"\xff"]):
        assert reason(process(session_id=f"c{number}"))
        assert set(cache.read_text()) <= set("[], 0123456789")
        cache.write_bytes(damage)
    assert reason(process())
    memory.fixes.forget(fix.id)
    assert not cache.exists()


def test_a_write_while_the_cache_is_renewed_voids_it(memory, store_address):
    cache = sign_cache.SignCache.of(store_address, "shop")

    def overtaken():
        mistaken(memory)
        return []

    assert cache.renew(overtaken) == [] and cache.read() is None


def test_what_another_machine_learned_counts_once_the_cache_is_old(memory, store_address):
    mistaken(memory)
    cache = sign_cache.SignCache.of(store_address, "shop")
    cache.renew(list)
    assert sent() == {}
    os.utime(cache.path, (Path(cache.path).stat().st_mtime - sign_cache.FRESH_SECONDS,) * 2)
    assert reason(sent())


def test_a_store_that_is_down_is_not_asked_before_every_command(monkeypatch, tmp_path):
    (tmp_path / "broken.db").write_text("This is no store. " * 99)
    monkeypatch.setenv("WELLWORN_STORE", str(tmp_path / "broken.db"))
    assert process() == process() == {}
    assert [run.outcome for run in journal.runs()] == ["failed", "nothing to say"]
