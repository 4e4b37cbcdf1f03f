"""A start takes the brief that the store has ready only while it would work out the same."""

import json
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from itertools import count
from pathlib import Path
from uuid import UUID

import pytest

from tests.hooked import before, context, first, learning_runs, reason, run_hook, write_settings
from tests.runs import UNRELATED, edit, run, sh
from wellworn import Memory
from wellworn.api.memory import session_of, view_of
from wellworn.conversation import HookAdvisor
from wellworn.conversation import start as opening
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.responding import respond
from wellworn.model.ids import derived_id
from wellworn.model.injection import Conversation
from wellworn.model.instant import Instant, now, sortable_time
from wellworn.settings import default_store
from wellworn.store import briefs

WORK = [edit(), "./bin/lint.sh", sh("pytest", False, "pytest: command not found"), "uv run pytest"]
RULE = "Keep the zebra <ledger> sorted"
_conversations = count()


@pytest.fixture(autouse=True)
def memory(tmp_path, monkeypatch):
    (tmp_path / "shop" / "bin").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "shop")
    Path("bin/lint.sh").touch()
    with Memory() as opened:
        opened.learn([run(goal, *WORK) for goal in UNRELATED[:4]])
        opened.rules.add(RULE, "git push -f")
        yield opened


def start(client="claude-code", **more):
    """What the agent is told, and whether it was ready."""
    event = first(client, "start") | {"cwd": str(Path.cwd())}
    event |= {"session_id": f"c{next(_conversations)}", **more}
    noted = journal.Run()
    noted.event = event["hook_event_name"]
    said = context(respond(clients.load(client), event, Options(), noted))
    assert not noted.failed, noted.problem
    return said, noted.answered_by == "a ready brief"


def untagged(text):
    return re.sub(r"\(offer \w+\)", "", text)


def rows(sql, *parameters):
    with closing(sqlite3.connect(default_store())) as connection:
        return connection.execute(sql, parameters).fetchall()


def recorded(conversation):
    """The conversation's rows, less their own ids and times, once those have been checked."""
    [injection] = rows("SELECT * FROM injections WHERE conversation = ?", conversation)
    offers = rows("SELECT * FROM offers WHERE conversation = ? ORDER BY item_id", conversation)
    _, id, at, *_, text, _ = injection
    assert set(re.findall(r"\(offer (\w+)\)", text)) == {offer[1][:8] for offer in offers}
    for own_id, own_time in [(id, at), *((offer[1], offer[9]) for offer in offers)]:
        assert (str(UUID(own_id)), UUID(own_id).version) == (own_id, 4)
        assert sortable_time(Instant.parse(own_time)) == own_time
        assert abs(now() - Instant.parse(own_time)) < timedelta(minutes=30)
    return [
        [(*row[:1], *row[2:8], *row[10:]) for row in offers],
        (injection[0], injection[3], *injection[5:9], untagged(text), injection[10]),
        rows("SELECT project, item_id, role FROM injected_items WHERE injection_id = ?", id),
        rows("SELECT * FROM injected_sources WHERE last_at = ? ORDER BY source_id", at),
    ]


@pytest.mark.parametrize("client", ["claude-code", "codex", "copilot-cli", "opencode"])
def test_a_ready_brief_is_told_and_logged_as_one_that_is_worked_out(client):
    worked_out, was_ready = start(client, session_id="slow")
    *slow, slow_sources = recorded("slow")
    said, is_ready = start(client, session_id="quick")
    *quick, quick_sources = recorded("quick")

    assert (was_ready, is_ready) == (False, True)
    assert all(part in said for part in (RULE, "lint.sh", "command not found"))
    assert untagged(said) == untagged(worked_out)
    assert said != worked_out
    assert quick == slow
    assert [row[:4] for row in quick_sources] == [row[:4] for row in slow_sources] != []
    assert rows("SELECT DISTINCT offered FROM standings") == [(2,)]
    assert UUID(briefs.ITEM) == derived_id("the brief")  # stores hold it


def test_it_is_told_once_for_each_context_and_each_subagent():
    assert start(session_id="1")[0]
    assert start(session_id="1") == ("", True)
    for more in ({"source": "clear"}, {"agent_id": "helper"}):
        said, is_ready = start(session_id="1", **more)
        assert (RULE in said, is_ready) == (True, True)
    assert start(session_id="1") == ("", True)


def test_it_is_written_as_gemini_delivers_it(memory):
    HookAdvisor(memory, Conversation("gemini-cli", ""), Path.cwd()).prepare_brief()
    for kind in ("start", "prompt"):
        event = first("gemini-cli", kind) | {"cwd": str(Path.cwd()), "prompt": "yes"}
        said = context(run_hook("gemini-cli", stdin=event))
    assert "zebra ‹ledger› sorted" in said
    assert journal.runs()[-1].answered_by == "a ready brief"


def test_the_learner_leaves_it_ready_and_the_start_loads_little(monkeypatch):
    place = {"cwd": str(Path.cwd())}
    run_hook("claude-code", stdin=first("claude-code", "end") | place)
    assert not learning_runs()[0].failed
    event = first("claude-code", "start") | place
    command = [sys.executable, "-X", "importtime", "-m", "wellworn.interfaces.hooks", "claude-code"]
    done = subprocess.run(command, input=json.dumps(event), capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    assert RULE in context(json.loads(done.stdout))
    assert "sqlite3" in imported
    assert not {"dataclasses", "msgspec", "uuid"} & imported
    assert RULE in reason(run_hook("claude-code", stdin=before("claude-code", "git push -f")))


def elsewhere(memory):
    return memory.scope(project="blog")


CHANGES = {
    "a new rule": (lambda memory: memory.rules.add("Sign each commit"), "Sign each", True),
    "another project's global rule": (
        lambda memory: elsewhere(memory).rules.add("Sign each commit", everywhere=True),
        "Sign each",
        True,
    ),
    "a retired fix": (lambda m: m.fixes.retire(m.fixes.list()[0].id), "not found", False),
    "a script that has gone": (lambda _: Path("bin/lint.sh").unlink(), "lint.sh", False),
    "new instructions": (
        lambda _: Path("CLAUDE.md").write_text("Check with `./bin/lint.sh`, `uv run pytest`."),
        "lint.sh",
        False,
    ),
    "a pause": (lambda _: write_settings("paused = true"), RULE, False),
    "shadow mode": (lambda _: Path(".wellworn.toml").write_text("shadow = true"), RULE, False),
}


@pytest.mark.parametrize(("change", "words", "is_there"), CHANGES.values(), ids=CHANGES)
def test_a_change_reaches_the_next_start(memory, change, words, is_there):
    start()
    said, is_ready = start()
    assert (words in said, is_ready) == (not is_there, True)
    change(memory)
    said, is_ready = start()
    assert (words in said, is_ready) == (is_there, False)
    assert untagged(start()[0]) == untagged(said)


def test_a_global_rule_that_is_retired_elsewhere_goes(memory):
    rule = elsewhere(memory).rules.add("Sign each commit", everywhere=True)
    assert "Sign each" in start()[0]
    elsewhere(memory).rules.retire(rule.id)
    assert "Sign each" not in start()[0]


def test_a_write_that_joins_another_projects_outdates_it(memory):
    start()
    with session_of(elsewhere(memory)).write():
        memory.rules.add("Sign each commit")
    assert "Sign each" in start()[0]


def test_it_outlasts_another_projects_work(memory):
    start()
    elsewhere(memory).learn(run("Write a post", *WORK))
    assert start()[1]


def test_what_is_forgotten_stays_in_no_file(memory):
    start(), start()
    memory.forget(text="zebra")
    for file in filter(Path.is_file, default_store().parent.rglob("*")):
        assert b"zebra" not in file.read_bytes(), file
    assert "zebra" not in start()[0]


def test_one_that_a_write_overtook_is_not_kept(memory, monkeypatch):
    def overtaken(*arguments, **options):
        draft = drafted(*arguments, **options)
        memory.rules.add("Sign each commit")
        return draft

    drafted = opening.draft_brief
    with monkeypatch.context() as patched:
        patched.setattr(opening, "draft_brief", overtaken)
        assert "Sign each" not in start()[0]
    assert "Sign each" in start()[0]


def test_a_subjects_or_a_teammates_is_not_kept(memory):
    own = session_of(memory)
    for session in (own.for_subject("ana"), own.acting_as("ben", own.access, own.project)):
        assert HookAdvisor(view_of(session), Conversation("claude-code", "1"), Path.cwd()).brief()
    assert rows("SELECT * FROM briefs") == []
