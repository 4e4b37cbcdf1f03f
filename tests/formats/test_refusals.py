"""Each client's words for a call that was not allowed, and for one that was merely cancelled."""

import pytest

from tests.formats import test_older_clients as older
from tests.formats.transcripts import agent, edit, run, tool, user
from wellworn.text.frame import frame

REFUSED, CANCELLED, FAILED = (True, False), (True, True), (False, False)


def ending(episodes):
    step = episodes[0].steps[0]
    return step.declined, step.cancelled


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The user doesn't want to proceed with this tool use.", REFUSED),
        ("Permission for this action was denied by the classifier.", REFUSED),
        ("Permission to use Bash with command make has been denied.", REFUSED),
        ("PreToolUse:Bash hook error: [guard.sh]: not on Fridays", REFUSED),
        ("Blocked by hook", REFUSED),
        (f"PreToolUse:Bash hook error: {frame('Use make all.')}", CANCELLED),
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", CANCELLED),
        ("Cancelled: parallel tool call Bash errored", CANCELLED),
        ("Exit code 1\nPermission denied", FAILED),
    ],
)
def test_claude_code(episodes_of, answer, expected):
    stopped = tool("Bash", {"command": "make"}, answer, error=True)
    assert ending(episodes_of(user("Build it"), stopped)) == expected


def test_claude_code_marks_a_refusal_whatever_its_words(episodes_of):
    asked, answered = tool("Bash", {"command": "make"}, "Not on Fridays", error=True)
    marked = [asked, answered | {"toolDenialKind": "permission-rule"}]
    assert ending(episodes_of(user("Build it"), marked)) == REFUSED


@pytest.mark.parametrize(
    ("version", "answer", "expected"),
    [
        ("2.1.40", "Not on Fridays", REFUSED),
        ("2.1.40", "Exit code 2\nNot on Fridays", FAILED),
        ("2.1.40", "Command timed out after 2m", FAILED),
        ("2.1.40", "<tool_use_error>InputValidationError: timeout</tool_use_error>", FAILED),
        ("1.0.80", "Not on Fridays", FAILED),
    ],
)
def test_a_command_of_claude_code_with_no_status_was_refused(
    episodes_of, version, answer, expected
):
    asked, answered = tool("Bash", {"command": "make"}, answer, error=True)
    records = [asked, answered | {"version": version}]
    assert ending(episodes_of(user("Build it"), records)) == expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("exec command rejected by user", REFUSED),
        ("Command blocked by PreToolUse hook: not on Fridays", REFUSED),
        ("`make` rejected: blocked by policy", REFUSED),
        ("This action was rejected due to unacceptable risk.", REFUSED),
        ("aborted by user after 3.1s", CANCELLED),
        ("failed to parse function arguments", FAILED),
    ],
)
def test_codex(episodes_of, answer, expected):
    asked = [older.event("user_message", message="Build it")]
    stopped = older.call("a", "exec_command", {"cmd": "make"}, answer)
    assert ending(episodes_of(asked, stopped)) == expected


@pytest.mark.parametrize(
    ("status", "answer", "expected"),
    [
        ("cancelled", "[Operation Cancelled] Reason: User denied execution.", REFUSED),
        ("error", "Tool execution blocked: not on Fridays", REFUSED),
        ("error", "Tool execution denied by policy.", REFUSED),
        ("error", "Agent execution stopped by hook: not on Fridays", REFUSED),
        ("cancelled", "[Operation Cancelled] Reason: User cancelled operation", CANCELLED),
        ("error", "Directory not found", FAILED),
    ],
)
def test_gemini_cli(episodes_of, status, answer, expected):
    result = [{"functionResponse": {"response": {"error": answer}}}]
    stopped = older.shell("make", "", 0, status) | {"result": result}
    messages = [
        {"sessionId": "s1", "projectHash": "0"},
        {"id": "1", "type": "user", "content": "Build it"},
        {"id": "2", "type": "gemini", "content": "", "toolCalls": [stopped]},
    ]
    assert ending(episodes_of(messages)) == expected


PROTEST = "From now on, never run make reseed on the shared database host."


def test_a_protest_that_gets_only_an_answer_is_kept(episodes_of):
    (episode,) = episodes_of(user("Fix the cart"), edit(), agent("Done."), user(PROTEST))
    assert episode.reply == PROTEST
    (alone,) = episodes_of(user(PROTEST), agent("Understood."))
    assert (alone.goal, alone.steps) == (PROTEST, ())


def test_a_protest_that_follows_up_on_talk_is_kept_once(episodes_of):
    said = "Also, never run make reseed again."
    (episode,) = episodes_of(user("Explain the cart"), agent("It adds up prices."), user(said))
    assert (episode.goal, episode.reply) == (said, "")


def test_a_protest_before_the_first_task_is_kept_once(episodes_of):
    episodes = episodes_of(user(PROTEST), agent("Understood."), user("Fix the cart"), run("ls"))
    assert [episode.goal for episode in episodes] == [PROTEST, "Fix the cart"]
    assert [episode.goal for episode in episodes_of(user(PROTEST), run("ls"))] == [PROTEST]
