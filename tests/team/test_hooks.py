import socket
from pathlib import Path

import pytest

from tests.formats.transcripts import lines, run, user
from tests.hooked import ERROR, context, first, learning_runs, prompt, run_hook, write_settings
from wellworn.errors import ServerError
from wellworn.interfaces.cli.demo import SAMPLES
from wellworn.interfaces.hooks import journal
from wellworn.model.injection import Conversation
from wellworn.team.client import http
from wellworn.team.client.advisor import RemoteHookAdvisor
from wellworn.team.client.link import Link

ASKED = "rotate the TLS certificate"
TRANSCRIPTS = sorted(SAMPLES.glob("*.jsonl"))


@pytest.fixture
def companion(server, memory):
    memory.procedures.add("Rotate the TLS certificate", ["Run `certbot renew`"])
    memory.fixes.add("No module named pytest", "Use `uv run pytest`")

    def companion(conversation="1"):
        link = Link.of(server.address, None, Path.cwd())
        return RemoteHookAdvisor(link, Conversation("claude-code", conversation), Path.cwd())

    return companion


def advice(companion, text=ASKED):
    said = companion.advice(text, opener="`wellworn show {id}`")
    return said.text if said else ""


def test_the_hook_itself_advises_and_learns(companion, memory):
    assert "certbot renew" in context(run_hook("claude-code", stdin=prompt("claude-code", ASKED)))
    run_hook("claude-code", stdin=first("claude-code", "end"))
    assert learning_runs()[-1].outcome == "learned" and memory.episodes.list()


def test_the_hook_goes_on_when_the_server_is_down(server, monkeypatch):
    with socket.socket() as deaf:  # ours, and not listening
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("WELLWORN_STORE", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert run_hook("claude-code", stdin=prompt("claude-code", ASKED)) == {}
    assert "cannot reach the server" in journal.runs()[-1].problem
    assert "wwt_" not in journal.log_file().read_text()


def test_advice_comes_once_and_again_after_a_compaction(companion):
    assert advice(companion()) and not advice(companion())
    companion().context_was_emptied()
    assert advice(companion())


def test_the_projects_instructions_are_honoured_and_stay_here(companion, memory, sent):
    Path("CLAUDE.md").write_text("Never run `certbot renew`. Our codename is Bluebird.")
    assert not advice(companion())
    assert "uv run pytest" in companion().fix("Bash", "pytest", ERROR, failed=True).text
    Path("CLAUDE.md").write_text("Our codename is Bluebird.")
    assert advice(companion()) and not advice(companion())
    assert memory.procedures.list()[0].standing.offered == 1
    assert "Bluebird" not in "".join(sent)


def test_this_machines_settings_hold(companion, sent):
    write_settings('shadow = true\nexclude_paths = ["payroll"]')
    assert not advice(companion(), f"{ASKED} with DB_PASSWORD=hunter2-x9Qv71")
    write_settings('exclude_paths = ["payroll"]')
    assert not companion().fix("Bash", "pytest payroll/", ERROR, failed=True)
    assert len(sent) == 1 and "hunter2" not in sent[0]


def test_the_brief_and_the_handoff(companion):
    companion().end_turn(TRANSCRIPTS)
    assert "Mistakes that keep being made" in companion().brief().text
    assert "task stood" in companion().handoff(TRANSCRIPTS[0]).text


def test_a_conversation_that_ended_in_an_outage_is_delivered_by_the_next(
    companion, memory, monkeypatch
):
    def down(self, request):
        raise ServerError("it is down")

    with monkeypatch.context() as patched, pytest.raises(ServerError):
        patched.setattr(http.HttpClient, "_send", down)
        companion().end_turn(TRANSCRIPTS[:1])
    assert companion("2").end_turn([]).episodes == len(memory.episodes.list()) > 0
    assert companion("2").end_turn([]).files == {}


def test_a_reader_is_advised_and_sends_no_transcript(companion, server, monkeypatch, sent):
    monkeypatch.setenv("WELLWORN_TOKEN", server.secrets["read"])
    assert companion().end_turn(TRANSCRIPTS).episodes == 0 and not any(sent)
    assert advice(companion())


def test_an_output_is_sent_just_when_a_store_would_look_at_it(companion, memory, sent):
    assert companion().fix("Bash", "cat build.log", ERROR, failed=False) is None and not sent
    memory.fixes.add("zsh: no matches found: <word>", "Quote <word>.")
    assert companion().fix("Bash", "ls *.x", "zsh: no matches found: *.x", failed=False)


def test_work_in_another_repository_is_delivered_to_that_project_or_named(
    server, memory, tmp_path, monkeypatch
):
    shop, library, other = (tmp_path / name for name in ("shop", "library", "other"))
    records = []
    for folder in (other, library, shop):
        (folder / ".git").mkdir(parents=True)
        (folder / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
        turn = user(f"Build the {folder.name}") + run("make")
        records += [each | {"cwd": str(folder)} for each in turn]
    (transcript := tmp_path / "talk.jsonl").write_bytes(lines(records))
    monkeypatch.delenv("WELLWORN_PROJECT")
    monkeypatch.setenv("WELLWORN_TOKEN", server.token("ada", projects=(str(shop), str(library))))
    link = Link.of(server.address, None, shop)
    report = RemoteHookAdvisor(link, Conversation("claude-code", "1"), shop).end_turn([transcript])
    for folder, goals in {
        shop: ["Build the shop"],
        library: ["Build the library"],
        other: [],
    }.items():
        assert [each.goal for each in memory.scope(project=str(folder)).episodes.list()] == goals
    assert [each.path for each in report.skipped] == [f"the work in {other}"]
