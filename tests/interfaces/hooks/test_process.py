"""The hook as a client meets it: a process that always exits 0."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.hooked import (
    HOOK,
    context,
    failure,
    first,
    learning_runs,
    prompt,
    run_hook,
    wait_until,
    write_settings,
)
from wellworn.interfaces.hooks import journal

ASKED = "rotate the TLS certificate"


@pytest.mark.parametrize(
    "stdin",
    [b"", b'{"prompt":', b"[]", b"\xff\xfe\x00", b"[" * 100_000, b'{"hook_event_name": ["Stop"]}'],
    ids=["empty", "cut off", "a list", "binary", "deep", "mistyped"],
)
def test_what_is_no_event_gets_no_answer(stdin):
    assert run_hook("claude-code", stdin=stdin) == {}
    assert len(journal.runs()) == 1


@pytest.mark.parametrize("arguments", [[], ["vim"], ["codex", "--stor", "x"], ["codex", "--store"]])
def test_a_wrong_call_is_logged(arguments):
    assert run_hook(*arguments, stdin=prompt("codex", ASKED)) == {}
    assert journal.runs()[-1].failed


def test_arguments_outrank_the_environment(memory, store_address, monkeypatch, tmp_path):
    monkeypatch.setenv("WELLWORN_STORE", str(tmp_path / "other.db"))
    monkeypatch.setenv("WELLWORN_PROJECT", "blog")
    arguments = ["codex", "--store", store_address, "--project=shop"]
    assert "certbot" in context(run_hook(*arguments, stdin=prompt("codex", ASKED)))


def test_text_survives_another_code_page(memory, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    memory.procedures.add('直して "a" →', ["直す → 確認"])
    assert "直す → 確認" in context(run_hook("codex", stdin=prompt("codex", '直して "a" →')))


def test_a_whole_event_is_answered_though_stdin_stays_open(memory):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([HOOK, "codex"], **pipes) as hook:
        hook.stdin.write(json.dumps(failure("codex")).encode())
        assert "uv run pytest" in context(json.loads(hook.stdout.read()))


@pytest.mark.parametrize(
    "stuck",
    ["", "import re; process._read_event = lambda: re.match('(a+)+b', 'a' * 99)"],
    ids=["on stdin", "in a pattern"],
)
def test_a_hook_that_is_stuck_gives_up(stuck):
    if stuck and sys.platform == "win32":
        pytest.skip("only a signal interrupts a pattern")
    code = f"from wellworn.interfaces.hooks import process\nprocess.DEADLINE_SECONDS = 0.2\n{stuck}"
    command = [sys.executable, "-c", f"{code}\nprocess.handle_event()", "codex"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as hook:
        assert hook.wait(60) == 0
    assert [run.outcome for run in journal.runs()] == ["late"]


def test_a_locked_store_lets_the_agent_go_on(memory, store_address):
    with closing(sqlite3.connect(store_address)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert run_hook("codex", stdin=failure("codex")) == {}
    assert journal.runs()[-1].failed


def test_a_hook_leaves_the_store_as_one_file(memory, store_address):
    memory.close()
    assert context(run_hook("codex", stdin=failure("codex")))
    assert not Path(f"{store_address}-wal").exists()


def test_a_broken_store_is_logged_and_the_user_is_told_at_the_start(tmp_path):
    (store := tmp_path / "broken.db").write_text("not a database, " * 100)
    answer = run_hook("codex", "--store", str(store), stdin=first("codex", "start"))
    assert answer == {"systemMessage": "wellworn is not working; `wellworn doctor` says why"}
    assert "not a wellworn store" in journal.runs()[-1].problem


def test_a_database_that_is_down_is_logged_without_its_password(tmp_path):
    address = f"postgresql://app:hunter2secret@/shop?host={tmp_path}"
    assert run_hook("codex", "--store", address, stdin=failure("codex")) == {}
    assert journal.runs()[-1].failed
    assert "hunter2secret" not in journal.log_file().read_text()


def test_switched_off_it_notes_only_what_must_not_be_learned(memory, monkeypatch, scratch_home):
    monkeypatch.setenv("WELLWORN_OFF", "1")
    for event in (prompt("codex", ASKED), failure("codex"), first("codex", "end")):
        assert run_hook("codex", stdin=event) == {}
    written = [path for path in scratch_home.rglob("*") if path.is_file()]
    assert {path.parent.name for path in written} == {"unwatched", "conversations"}
    assert not any(ASKED in path.read_text() for path in written)


@pytest.mark.meaning
def test_a_hook_never_fetches_the_model(monkeypatch, tmp_path):
    from wellworn import Memory

    with Memory(project="shop", embedder="none") as memory:
        memory.procedures.add("Rotate the TLS certificate", ["Run `certbot renew`"])
    monkeypatch.setenv("HF_HOME", str(tmp_path / "models"))
    assert "certbot" in context(run_hook("codex", "--project=shop", stdin=prompt("codex", ASKED)))
    assert "has not been fetched" in journal.runs()[-1].problem
    assert not (tmp_path / "models").exists()


def imported(event):
    command = [sys.executable, "-X", "importtime", "-m", "wellworn.interfaces.hooks", "claude-code"]
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_an_event_imports_only_what_it_needs(memory):
    light = [first("claude-code", "after_tool", "pytest 9.2.0"), prompt("claude-code", "yes")]
    assert not {"dataclasses", "sqlite3"} & (imported(light[0]) | imported(light[1]))
    on_failure = imported(failure("claude-code"))
    assert "sqlite3" in on_failure
    assert not {"numpy", "click", "wellworn.learn.learners"} & on_failure
    write_settings("paused = true")
    assert not {"dataclasses", "sqlite3"} & imported(prompt("claude-code", ASKED))


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini-cli"])
def test_the_end_of_a_turn_is_learned(memory, client):
    assert run_hook(client, stdin=first(client, "end")) == {}
    assert [run.outcome for run in learning_runs()] == ["learned"]
    assert len(memory.episodes.list()) == 2


def learners():
    def is_ours(process):
        try:
            environment = (process / "environ").read_bytes()
        except OSError:
            return False
        return b"LEARNING_JOB" in environment and os.environ["HOME"].encode() + b"\0" in environment

    return list(filter(is_ours, Path("/proc").glob("[0-9]*")))


@pytest.mark.skipif(sys.platform != "linux", reason="finds processes in /proc")
def test_learners_neither_keep_the_hook_waiting_nor_pile_up(memory, store_address):
    with closing(sqlite3.connect(store_address)) as other:
        other.execute("BEGIN EXCLUSIVE")
        for _ in range(8):
            run_hook("codex", stdin=first("codex", "end"))
        wait_until(lambda: len(learners()) == 2)
    wait_until(lambda: not learners())
    assert [run.outcome for run in learning_runs()] == ["learned", "nothing new"]


def test_a_failure_to_learn_is_told_at_the_next_start(memory, tmp_path):
    (transcript := tmp_path / "new-format.jsonl").write_text('{"kind": "unheard of"}\n')
    run_hook("codex", stdin=first("codex", "end") | {"transcript_path": str(transcript)})
    assert "no format" in learning_runs()[0].problem
    assert "doctor" in run_hook("codex", stdin=first("codex", "start"))["systemMessage"]
