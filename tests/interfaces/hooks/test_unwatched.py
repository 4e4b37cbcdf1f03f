"""What was done while paused or switched off is never learned, and a step stays in its project."""

import gzip
import json
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from click.testing import CliRunner

from tests.formats.transcripts import agent, lines, run, tool, user
from tests.hooked import context, recorded, run_hook, wait_until, write_settings
from wellworn import Memory, read_episodes
from wellworn.api import admin
from wellworn.interfaces.cli.main import cli
from wellworn.interfaces.hooks import journal
from wellworn.settings import data_folder

PRIVATE = "payroll"


class Conversation:
    """Writes a transcript and sends the events, as a client does."""

    def __init__(self, path, folder):
        self.path, self.folder, self.name = path, folder, uuid4().hex
        path.touch()

    def write(self, *parts):
        stamp = datetime.now(UTC).isoformat()
        whose = {"cwd": str(self.folder), "sessionId": self.name, "timestamp": stamp}
        with self.path.open("ab") as file:
            file.write(lines([each | whose for part in parts for each in part]))

    def send(self, event, **more):
        whose = {"session_id": self.name, "cwd": str(self.folder)}
        given = {"hook_event_name": event, "transcript_path": str(self.path)} | whose | more
        return run_hook("claude-code", stdin=given)

    def stop(self):
        before = len(journal.runs())
        self.send("Stop")
        if any(each.outcome == "started learning" for each in journal.runs()[before:]):
            [done] = wait_until(
                lambda: [each for each in journal.runs()[before:] if each.event == journal.LEARNING]
            )
            assert not done.failed, done.problem

    def turn(self, prompt, *steps):
        self.send("UserPromptSubmit", prompt=prompt)
        self.write(user(prompt), *steps, agent(f"Done: {prompt}"))
        self.stop()


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.delenv("WELLWORN_STORE", raising=False)
    monkeypatch.delenv("WELLWORN_PROJECT", raising=False)

    def make(name):
        (git := tmp_path / "work" / name / ".git").mkdir(parents=True)
        (git / "HEAD").write_text("ref: refs/heads/main\n")
        monkeypatch.chdir(git.parent)
        return git.parent

    return make


def wellworn(*arguments):
    done = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output


def kept(folder, **options):
    """The goals and commands of a project, oldest first. No other field holds the private word."""
    with Memory(folder=folder, **options) as memory:
        found = memory.episodes.list()[::-1]
    assert PRIVATE not in repr(found)
    return [(each.goal, [step.command for step in each.steps]) for each in found]


@pytest.mark.parametrize("how", ["pause", "variable", "setting", "project file"])
def test_unwatched_work_is_never_learned(how, repository, tmp_path, monkeypatch):
    shop = repository("shop")

    def switch(off):
        if how == "pause":
            wellworn("pause" if off else "resume")
        elif how == "variable":
            monkeypatch.setenv("WELLWORN_OFF", str(int(off)))
        else:
            write = write_settings if how == "setting" else (shop / ".wellworn.toml").write_text
            write(f"paused = {json.dumps(off)}")

    talk = Conversation(tmp_path / "talk.jsonl", shop)
    talk.turn("Add a health endpoint", run("make health"))
    switch(True)
    talk.turn(f"And also export the {PRIVATE}", run(f"make {PRIVATE}"))
    talk.send("UserPromptSubmit", prompt=f"Sum up the {PRIVATE}")  # and is interrupted
    talk.write(user(f"Sum up the {PRIVATE}"), run(f"./sum {PRIVATE}"))
    switch(False)
    assert PRIVATE not in context(talk.send("SessionStart", source="resume"))
    talk.turn("Add a metrics endpoint", run("make metrics"))

    watched = [
        ("Add a health endpoint", ["make health"]),
        ("Add a metrics endpoint", ["make metrics"]),
    ]
    assert kept(shop) == watched
    fork, packed = tmp_path / "fork.jsonl", tmp_path / "talk.jsonl.gz"
    fork.write_text(talk.path.read_text().replace(talk.name, "another"))
    packed.write_bytes(gzip.compress(talk.path.read_bytes()))
    wellworn("--store", tmp_path / "new.db", "learn", talk.path, fork, packed)
    assert kept(shop, store=tmp_path / "new.db") == watched
    files = (path for path in data_folder().rglob("*") if path.is_file())
    assert not any(PRIVATE.encode() in path.read_bytes() for path in files)


def test_a_conversation_beside_one_that_is_switched_off_is_learned(
    repository, tmp_path, monkeypatch
):
    shop = repository("shop")
    off, on = (Conversation(tmp_path / f"{name}.jsonl", shop) for name in ("off", "on"))
    with monkeypatch.context() as patch:
        patch.setenv("WELLWORN_OFF", "1")
        off.send("UserPromptSubmit", prompt="Export it")
    off.write(user(f"Export the {PRIVATE}"), run(f"make {PRIVATE}"))
    on.turn("Add a badge", run("make badge"))
    wellworn("learn", off.path)
    assert kept(shop) == [("Add a badge", ["make badge"])]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_pause_holds_though_no_hook_ran_in_it(by_hand, repository, tmp_path):
    talk = Conversation(tmp_path / "talk.jsonl", repository("shop"))
    talk.write(user("Add a health endpoint"), run("make health"))
    wellworn("pause")
    talk.write(user(f"Export the {PRIVATE}"))
    wellworn("learn", talk.path)
    write_settings("") if by_hand else wellworn("resume")
    talk.write(run(f"make {PRIVATE}"))  # the turn goes on
    talk.write(user("Add a badge"), run("make badge"))
    wellworn("learn", talk.path)
    assert [goal for goal, _ in kept(talk.folder)] == ["Add a health endpoint", "Add a badge"]


def test_each_step_is_kept_in_its_project_under_its_settings(repository, tmp_path):
    client = repository("client")
    wellworn("pause")
    library, shop = repository("library"), repository("shop")
    (library / ".wellworn.toml").write_text(f"redact = ['{PRIVATE}']\nexclude_paths = ['vault']")
    talk = Conversation(tmp_path / "talk.jsonl", client)
    talk.write(user(f"Export the {PRIVATE}"), run(f"make {PRIVATE}"))
    talk.folder = library
    talk.write(user("Release the library"), run(f"make dist {PRIVATE}"), run("ls vault/keys"))
    talk.folder = shop
    talk.turn(
        "Add a badge",
        run("make badge"),
        agent(f"Now for the {PRIVATE}."),
        run(f"cd ../client && make {PRIVATE}"),
        run(f"git -C {client} log {PRIVATE}"),
        run(f"cat ../client/{PRIVATE}.csv"),
        run(f"npm --prefix={client} run {PRIVATE}"),
        tool("Read", {"file_path": str(client / f"{PRIVATE}.csv")}),
        tool("mcp__sheets__open", {"filename": str(client / f"{PRIVATE}.csv")}),
        tool("exec_command", {"cmd": "make docs", "workdir": str(library)}),
        run("cd /tmp && make check"),
    )
    for _ in range(2):
        assert kept(shop) == [("Add a badge", ["make badge", "cd /tmp && make check"])]
        assert kept(library) == [
            ("Release the library", ["make dist [REDACTED]"]),
            ("Continue earlier work", ["make docs"]),
        ]
        assert kept(client) == []
        wellworn("learn", talk.path)

    wellworn("--project", "all", "--store", tmp_path / "new.db", "learn", talk.path)
    assert len(kept(shop, project="all", store=tmp_path / "new.db")) == 3


@pytest.mark.parametrize("form", ["cd ../{} && make", "(cd ../{}; make)", "make -C ../{}"])
def test_a_failure_is_answered_and_logged_by_the_project_that_it_ran_in(repository, form):
    error, folders = "error: the linker cannot find libssl", {}
    for name in ("client", "library", "shop"):
        folders[name] = repository(name)
        with Memory() as memory:
            memory.fixes.add(error, f"Ask the {name} team")
        if name == "client":
            wellworn("pause")
    for name, folder in folders.items():
        event = {"hook_event_name": "PostToolUseFailure", "session_id": "1", "tool_name": "Bash"}
        event |= {"tool_input": {"command": form.format(name)}, "error": f"Exit code 2\n{error}"}
        answer = run_hook("claude-code", stdin=event | {"cwd": str(folders["shop"])})
        assert not answer if name == "client" else f"Ask the {name} team" in context(answer)
        with Memory(folder=folder) as memory:
            assert len(admin.logged(memory, limit=9)) == (name != "client")


def test_a_request_made_above_the_repositories_goes_with_its_work(repository, tmp_path):
    shop = repository("shop")
    talk = Conversation(tmp_path / "talk.jsonl", shop.parent)
    talk.turn("Add a badge to the shop", run("cd shop && make badge"))
    assert kept(shop) == [("Add a badge to the shop", ["cd shop && make badge"])]
    assert kept(shop.parent) == []


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini-cli"])
def test_each_clients_conversation_is_left_out_when_switched_off(client, memory, monkeypatch):
    last = [each for each in recorded(client) if each["hook_event_name"] in ("Stop", "AfterAgent")]
    transcript = last[-1]["transcript_path"]
    assert read_episodes(transcript)
    with monkeypatch.context() as patch:
        patch.setenv("WELLWORN_OFF", "1")
        run_hook(client, stdin=last[-1])
    assert memory.learn(transcript).episodes == 0
