"""No kind of secret, by any way in, is in a byte that wellworn writes. Hashes and UUIDs are."""

import logging

import pytest

from tests import hooked
from tests.api.stored import all_text
from tests.formats import transcripts
from tests.interfaces.mcp.conftest import connect  # noqa: F401 (a fixture)
from tests.invented_secrets import KINDS
from tests.runs import run
from tests.support import rounds
from wellworn import Start, Step
from wellworn.api.admin import logged
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.responding import respond

COMMIT = "369a27091e7819f2ad11f898ed8c0463bc9b53f0"
UUID = "0b6f2c1e-7a44-4d0b-9c55-2f1e8a7b3d90"
ASKED = "Rotate the TLS certificate"
TEXTS = [text for text, _ in KINDS.values()][:: rounds(3, 1)]

pytestmark = pytest.mark.parametrize(
    "engine", rounds(["sqlite"], ["sqlite", "postgresql"]), indirect=True
)


@pytest.fixture
def check(memory, store_address, tmp_path, scratch_home, monkeypatch, caplog):
    """Gives `take_in` each secret, and looks for it everywhere while the store is still open."""
    monkeypatch.setenv("WELLWORN_STORE", store_address)
    monkeypatch.setenv("WELLWORN_PROJECT", "shop")
    caplog.set_level(logging.DEBUG, "wellworn")
    memory.procedures.add(ASKED, ["Run `certbot renew`", "Reload nginx"], name="tls")
    memory.fixes.add("No module named pytest", "Use `uv run pytest`")

    def check(take_in):
        for text in (f"git revert {COMMIT} for order {UUID}", *TEXTS):
            take_in(text)
        memory.export(tmp_path / "export.jsonl")
        files = [path for top in (tmp_path, scratch_home) for path in top.rglob("*")]
        written = "".join(path.read_bytes().decode("latin-1") for path in files if path.is_file())
        written = (written + caplog.text).casefold() + all_text(memory)
        assert [kind for kind, (_, part) in KINDS.items() if part[-12:].casefold() in written] == []
        export = (tmp_path / "export.jsonl").read_text("utf-8")
        assert (
            COMMIT in export and UUID in export and export.count("[REDACTED]") >= len(TEXTS) >= 30
        )

    return check


def test_lessons_facts_and_ratings(check, memory):
    def take_in(text):
        added = memory.procedures.add(
            text, [text], [text], situation=text, context={"tags": [text]}
        )
        memory.procedures.edit(added.id, steps=["Another way"], note=text)
        memory.procedures.rate("tls", True, reason=text, prompt=text)
        memory.refine_procedure("tone", f"Say {text}", note=text)
        memory.fixes.add(f"the login was refused: {text}", f"Use {text}")
        memory.learn_fact(f"about {text}"[:300], {"notes": [text]}, source=text)
        memory.recall(f"{ASKED}\n{text}")

    check(take_in)


def test_episodes_and_working_memory(check, memory):
    def take_in(text):
        inputs = {"command": text, "options": [{"body": text}]}
        step = Step("bash", inputs, False, text, text, {"door.sign": text}, prompt=text)
        memory.learn(run(text, step, start=Start(text), result=text, reply=text))
        task = memory.scope(subject="alice").tasks.open(text)
        task.working.remember_finding(text, [text])
        task.working.remember_decision(text, text)
        task.working.remember_blocker(text, text)
        task.working.remember_tool_call(name="bash", arguments=inputs, result=text, success=False)
        task.close("failure", result=text, method={"goal": "Log in", "steps": [text]})

    check(take_in)


def test_the_mcp_tools(check, memory, connect):  # noqa: F811
    def take_in(text):
        agent("save", goal=text, steps=[text], warnings=[text])
        agent("fact", key="access", value=text)
        agent("recall", text=f"{ASKED}\n{text}")
        task = agent("task", goal=text, findings=[text], blockers=[text], next=[text])["task"]
        agent("close", id=task, outcome="success", result=text)
        agent("guide", id="tls", observation=text, state={"door.sign": text})

    with connect(lambda context: memory) as agent:
        check(take_in)


def test_the_hooks_and_their_transcripts(check, memory, tmp_path_factory):
    def take_in(text):
        transcript = tmp_path_factory.mktemp("client") / "transcript.jsonl"
        turns = transcripts.user(f"Deploy with\n{text}"), transcripts.run(text, text, 1)
        transcript.write_bytes(transcripts.lines(*turns, transcripts.agent(text)))
        whose = {"session_id": transcript.parent.name, "transcript_path": str(transcript)}
        failed = {"tool_input": {"command": f"pytest; {text}"}, "error": f"{text}\n{hooked.ERROR}"}
        events = (
            hooked.prompt("claude-code", f"{ASKED}\n{text}", **whose),
            hooked.failure("claude-code", **whose, **failed),
            hooked.first("claude-code", "start") | whose | {"source": "compact"},
        )
        for event in events:
            record = journal.Run()
            record.event = event["hook_event_name"]
            respond(clients.load("claude-code"), event, Options(), record)
            assert not record.failed, record.problem
            record.note(text)  # as if an error had quoted it
            record.write()
        memory.learn(transcript)

    check(take_in)
    told = {each.occasion for each in logged(memory, limit=1_000)}
    assert told == {"prompt", "failure", "handoff"}
