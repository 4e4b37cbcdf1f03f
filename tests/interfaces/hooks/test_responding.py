"""Each client's recorded events in, and the answer that this client reads out."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from tests.hooked import ERROR, context, failure, first, prompt, recorded, run_hook, write_settings
from wellworn.conversation import HookAdvisor
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.responding import respond
from wellworn.model.injection import Conversation

ASKED = "rotate the TLS certificate"
every_client = pytest.mark.parametrize("client", clients.NAMES)
pytestmark = pytest.mark.usefixtures("memory")


def answer(client, event, *options):
    run = journal.Run()
    run.event = event["hook_event_name"]
    found = respond(clients.load(client), event, Options(*options), run)
    assert not run.failed, run.problem
    return found


@every_client
def test_a_prompt_gets_advice_once_and_the_user_gets_a_line(client):
    event = prompt(client, ASKED)
    found = answer(client, event)
    if client != "copilot-cli":
        assert found["hookSpecificOutput"]["hookEventName"] == event["hook_event_name"]
    assert "certbot renew" in context(found)
    line = 'wellworn recalled "Rotate the TLS certificate" (see `wellworn log`)'
    assert found["systemMessage"] == line
    assert answer(client, event) == {}
    assert context(answer(client, event | {"session_id": "another"}))


@every_client
def test_of_all_recorded_commands_only_the_failed_one_gets_a_fix(client):
    hooks = clients.load(client).hooks
    names = [name for name, hook in hooks.items() if hook.kind == "after_tool"]
    events = [event for event in recorded(client) if event["hook_event_name"] in names]
    answers = [answer(client, e | {"session_id": str(i)}) for i, e in enumerate(events)]
    assert [bool(each) for each in answers] == [ERROR in json.dumps(event) for event in events]
    assert "uv run pytest" in context(next(filter(None, answers)))


@every_client
def test_fields_of_the_wrong_type_are_taken_as_missing(client):
    for event in (first(client, "start"), prompt(client, ASKED), failure(client)):
        for key in event.keys() - {"hook_event_name"}:
            assert isinstance(answer(client, event | {key: [None]}), dict)


@pytest.mark.parametrize(
    ("command", "gets_a_fix"), [("python -m pytest | tail", True), ("cat build.log", False)]
)
def test_an_error_behind_exit_0_counts_unless_it_was_only_read(command, gets_a_fix):
    event = first("claude-code", "after_tool", "pytest 9.2.0")
    event |= {"tool_input": {"command": command}, "tool_response": {"stdout": ERROR}}
    assert bool(answer("claude-code", event)) == gets_a_fix


def tool_failure(tool, **arguments):
    return failure(
        "claude-code", tool_name=tool, tool_input=arguments, error="the ledger is closed"
    )


def test_a_failure_of_another_tool_gets_that_tools_fix_with_no_secret_in_it(memory):
    tool, secret = "mcp__orders__get_order", "zq8Xv2Lm" * 4
    memory.fixes.add("the ledger is closed", "Ask for <order> with <api_key> later", tool=tool)
    said = context(answer("claude-code", tool_failure(tool, order="A17", api_key=secret)))
    assert "Ask for A17 with" in said and secret not in said
    assert answer("claude-code", tool_failure("WebFetch") | {"session_id": "another"}) == {}


@pytest.mark.parametrize(
    ("setting", "tool"),
    [
        ('exclude_tools = ["mcp__orders__*"]', "mcp__orders__get_order"),
        ('exclude_paths = ["payroll"]', "mcp__orders__get_order"),
        ("", "mcp__memory__wellworn_recall"),
    ],
)
def test_an_excluded_tool_and_our_own_get_no_fix(memory, setting, tool):
    memory.fixes.add("the ledger is closed", "Wait until morning")
    write_settings(setting)
    assert answer("claude-code", tool_failure(tool, path="payroll/may.csv")) == {}
    assert context(answer("claude-code", tool_failure("WebFetch")))


def test_an_interrupted_command_gets_nothing():
    assert answer("claude-code", failure("claude-code", is_interrupt=True)) == {}


def test_codex_is_read_from_its_transcript_which_has_the_status_and_all_output():
    event = failure("codex", tool_response="")
    assert clients.load("codex").tool_result(event) == ("python -m pytest -q", f"{ERROR}\n", True)


@pytest.mark.parametrize(
    ("output", "failed"), [("SHOP_ENV is not set", True), ("3 passed, 0 failed", False)]
)
def test_without_its_transcript_codex_is_judged_by_the_output(output, failed):
    event = failure("codex", transcript_path=None, tool_response=output)
    assert clients.load("codex").tool_result(event).failed == failed


def test_a_notice_that_the_client_submits_is_no_request():
    assert answer("claude-code", prompt("claude-code", f"<task-notification>{ASKED}")) == {}


def test_outside_a_repository_the_project_stays_where_the_client_started(
    memory, monkeypatch, tmp_path
):
    memory.scope(project=tmp_path.as_posix()).procedures.add(ASKED, ["Run `renew-here`"])
    monkeypatch.delenv("WELLWORN_PROJECT")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path))
    event = prompt("claude-code", ASKED, cwd=str(tmp_path / "docs"))
    assert "renew-here" in context(answer("claude-code", event))


@pytest.mark.parametrize("client", ["claude-code", "codex"])
def test_a_compaction_brings_the_handoff_and_lets_advice_come_again(client):
    answer(client, prompt(client, ASKED))
    handoff = context(answer(client, first(client, "start") | {"source": "compact"}))
    assert "Goal: Now make sure the total never goes below zero" in handoff
    assert "State: The total is now clamped at zero" in handoff
    assert "- shop/cart.py (changed)" in handoff
    assert context(answer(client, prompt(client, ASKED)))


def test_gemini_hears_nothing_at_the_start_and_gets_the_handoff_with_the_next_prompt():
    assert answer("gemini-cli", first("gemini-cli", "start") | {"source": "resume"}) == {}
    assert "Goal: Now make sure" in context(answer("gemini-cli", prompt("gemini-cli", "go on")))
    assert answer("gemini-cli", prompt("gemini-cli", "go on")) == {}


def test_a_compaction_of_gemini_is_found_in_its_transcript(tmp_path):
    sample = Path(recorded("gemini-cli", "subagent-compaction")[1]["transcript_path"]).read_text()
    growing = tmp_path / "session.jsonl"
    event = prompt("gemini-cli", ASKED, transcript_path=str(growing))
    growing.write_text(sample[: sample.index("<state_snapshot>")].rpartition("\n")[0] + "\n")
    assert "Goal:" not in context(answer("gemini-cli", event))
    growing.write_text(sample)
    again = context(answer("gemini-cli", event))
    assert "Goal: Show what changed in the repository" in again
    assert "certbot" in again
    assert answer("gemini-cli", event) == {}


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini-cli"])
def test_the_transcripts_of_subagents_are_learned_too(client):
    known = clients.load(client)
    names = [name for name, hook in known.hooks.items() if hook.kind == "end"]
    ends = [e for e in recorded(client, "subagent-compaction") if e["hook_event_name"] in names]
    assert len({path for e in ends for path in known.transcripts(e) if path.is_file()}) == 2


@pytest.mark.parametrize("id", ["x" * 300, "a\0b"])
def test_a_conversations_id_need_not_be_a_folders_name(id):
    ended = first("gemini-cli", "end") | {"session_id": id}
    assert len(clients.load("gemini-cli").transcripts(ended)) == 1


@pytest.mark.parametrize(
    "setting",
    [
        "paused = true",
        'exclude_repositories = ["/home/dev"]',
        'exclude_repositories = ["shop"]',
        'repositories = ["github.com/acme/*"]',
    ],
)
def test_a_project_that_is_left_out_gets_nothing(setting):
    write_settings(setting)
    for event in (prompt("codex", ASKED), failure("codex"), first("codex", "end")):
        run = journal.Run()
        run.event = event["hook_event_name"]
        assert respond(clients.load("codex"), event, Options(), run) == {}
        assert run.outcome == "paused"


def test_the_line_for_the_user_can_be_switched_off():
    write_settings("notices = false")
    assert list(answer("codex", failure("codex"))) == ["hookSpecificOutput"]


def test_the_command_that_the_agent_is_given_opens_the_procedure(
    memory, store_address, monkeypatch
):
    steps = [f"Run `migrate --step {number}`" for number in range(500)]
    for way in ("online", "offline", "by region"):
        memory.procedures.add(f"Migrate the database {way}", [*steps, way], warnings=["Back up!"])
    monkeypatch.delenv("WELLWORN_STORE")
    asked = prompt("claude-code", "migrate the database")
    text = context(answer("claude-code", asked, store_address))
    assert len(text.encode()) < 10_000
    assert "Warning: Back up!" in text
    command = text.partition("read the rest with the tool wellworn_open or `")[2].partition("`")[0]
    no_path = os.environ | {"PATH": ""}
    assert "--step 499" in subprocess.check_output(shlex.split(command), text=True, env=no_path)
    sandboxed = context(answer("codex", asked | {"session_id": "2"}, store_address))
    assert 'with the tool wellworn_open(id="' in sandboxed and " show " not in sandboxed


def test_a_password_in_the_stores_address_is_not_told_to_the_agent(memory, tmp_path):
    memory.procedures.add("Migrate the database", [f"Run `migrate {n}`" for n in range(500)])
    companion = HookAdvisor(memory, Conversation("codex", "1"), tmp_path)
    opener = "`wellworn --store postgresql://app:hunter2secret@db/shop show {id}`"
    said = companion.advice("migrate the database", opener=opener).text
    assert "read the rest with" in said and "hunter2secret" not in said


@every_client
@pytest.mark.parametrize("path", ["x" * 300, "a\x00", "a\ud83d"], ids=["long", "nul", "surrogate"])
def test_a_transcript_path_that_the_system_refuses_is_taken_as_missing(client, path):
    resumed = first(client, "start") | {"source": "resume"}
    for event in (resumed, prompt(client, ASKED), failure(client)):
        assert isinstance(answer(client, event | {"transcript_path": path}), dict)


def test_a_background_command_gets_its_fix_from_its_own_output_alone(memory, tmp_path):
    memory.fixes.add("the ledger is closed", "Wait until morning", command="make books")
    call = {"type": "tool_use", "id": "toolu_1", "input": {"command": "make books"}}
    (transcript := tmp_path / "t.jsonl").write_text(json.dumps({"message": {"content": [call]}}))

    def notice(file, status):
        (tmp_path / file).write_text("error: the ledger is closed")
        told = {
            "task-id": "b7",
            "tool-use-id": "toolu_1",
            "output-file": tmp_path / file,
            "status": status,
            "summary": f'Background command "Books" {status}',
        }
        lines = ["<task-notification>", *(f"<{k}>{v}</{k}>" for k, v in told.items())]
        event = prompt("claude-code", "\n".join(lines), transcript_path=str(transcript))
        return context(answer("claude-code", event))

    assert not notice("b7.output", "completed") and not notice("diary.txt", "failed")
    assert "Wait until morning" in notice("b7.output", "failed")


@pytest.mark.parametrize(
    ("client", "tool", "key"),
    [("claude-code", "Agent", "updatedInput"), ("gemini-cli", "invoke_agent", "tool_input")],
)
def test_a_subagents_prompt_gains_advice_that_its_parent_had_and_no_permission(client, tool, key):
    assert answer(client, prompt(client, ASKED))
    event = first(client, "before_tool") | {"tool_name": tool, "tool_input": {"prompt": ASKED}}
    own = answer(client, event)["hookSpecificOutput"]
    assert own.keys() == {"hookEventName", key}
    assert (
        own[key]["prompt"].startswith(f"{ASKED}\n\n[wellworn") and "certbot" in own[key]["prompt"]
    )
    assert answer(client, event | {"tool_input": {"prompt": "Paint the shed"}}) == {}


@pytest.mark.parametrize("mark", [{"timestamp": "2026-01-01T00:00:00Z"}, {"cursor_version": "2"}])
def test_another_client_that_runs_claude_codes_hook_gets_nothing(mark):
    assert run_hook("claude-code", stdin=failure("claude-code") | mark) == {}
    assert context(run_hook("claude-code", stdin=failure("claude-code")))


def test_copilot_gets_the_users_line_apart_from_the_answer(monkeypatch):
    monkeypatch.setenv("COPILOT_CLI", "1")
    printed = clients.load("copilot-cli").printed(answer("copilot-cli", failure("copilot-cli")))
    progress, rest = map(json.loads, printed.splitlines())
    assert progress["type"] == "progress" and progress["message"].startswith("wellworn recalled")
    assert "uv run pytest" in rest["additionalContext"]


def test_a_compaction_of_copilot_lets_advice_come_again(tmp_path):
    (growing := tmp_path / "events.jsonl").touch()
    event = prompt("copilot-cli", ASKED, transcript_path=str(growing))
    assert answer("copilot-cli", event) and not answer("copilot-cli", event)
    growing.write_text('{"type":"session.compaction_complete","data":{"success":true}}\n')
    assert answer("copilot-cli", event) and not answer("copilot-cli", event)


def test_a_variable_that_gemini_did_not_find_counts_as_unset(monkeypatch):
    monkeypatch.setenv("WELLWORN_OFF", "$WELLWORN_OFF")
    assert context(run_hook("gemini-cli", stdin=failure("gemini-cli")))


@pytest.mark.parametrize(
    ("trailer", "failed"),
    [("Exit Code: 2", True), ("Signal: 9", True), ("Signal: (none)", False), ("Signal: 0", False)],
)
def test_gemini_cli_tells_a_failure_by_its_status_or_a_signal(trailer, failed):
    report = f"Output: building\n{trailer}\nProcess Group PGID: 7"
    result = clients.load("gemini-cli").tool_result({"tool_response": {"llmContent": report}})
    assert (result.output, result.failed) == ("building", failed)
