"""A support agent that has only HTTP."""

import pytest

from tests.served import serving

REFUND = [
    {"role": "user", "content": "Refund order 7"},
    {"role": "assistant", "tool_calls": [{"id": "1", "name": "refund", "arguments": {"order": 7}}]},
    {"role": "tool", "tool_call_id": "1", "content": "Refunded"},
]


@pytest.fixture
def call(memory):
    with serving(memory) as server:

        def call(method, path, body=None, status=200, secret="write", subject="tom", **options):
            path += f"{'&' if '?' in path else '?'}subject={subject}" if subject else ""
            response = server.send(method, f"/v1/{path}", secret, json=body, **options)
            assert response.status_code == status, response.text
            return response.json()

        yield call


def test_a_fact_is_stated_read_found_and_erased(call):
    for value in ("Basic", "Pro"):
        call("POST", "facts", {"key": "plan/tier", "value": value})
    assert call("GET", "facts/plan/tier")["value"] == "Pro"
    assert [each["value"] for each in call("GET", "facts")["facts"]] == ["Pro"]
    history = call("GET", "history/facts/plan/tier")["facts"]
    assert [each["value"] for each in history] == ["Basic", "Pro"]
    assert call("POST", "recall/facts", {"text": "plan tier"})["facts"][0]["value"] == "Pro"
    call("DELETE", "facts/plan/tier", status=403)
    call("DELETE", "facts/plan/tier", secret="admin")
    for path in ("facts/plan/tier", "history/facts/plan/tier"):
        call("GET", path, status=404)


def test_episodes_are_listed_found_and_judged_later(call):
    episode = {"id": "t/1", "goal": "Login failed with a token error", "steps": []}
    call("POST", "episodes", {"episodes": [episode]})
    [found] = call("POST", "recall/episodes", {"text": "login token error"})["episodes"]
    assert call("GET", "episodes?outcome=success")["episodes"] == []
    call("PATCH", "episodes/t/1", {"outcome": "success", "result": "Signed in again"})
    assert call("GET", f"episodes/{found['uuid']}")["result"] == "Signed in again"
    assert len(call("GET", "episodes?outcome=success&since=2020-01-01")["episodes"]) == 1
    assert "since" in call("GET", "episodes?since=soonish", status=400)["error"]


def test_a_message_list_counts_once_and_one_without_calls_says_so(call):
    sent = {"messages": REFUND, "outcome": "success"}
    assert [call("POST", "messages", sent)["episodes"] for _ in range(2)] == [1, 0]
    [episode] = call("GET", "episodes")["episodes"]
    assert (episode["outcome"], episode["steps"][0]["input"]) == ("success", {"order": 7})
    [skipped] = call("POST", "messages", {"messages": REFUND[:1]})["skipped"]
    assert "no tool call" in skipped["reason"]


def test_a_batch_of_episodes_may_hold_message_lists(call):
    assert call("POST", "episodes", {"episodes": [{"messages": REFUND}]})["episodes"] == 1
    idle = {"episodes": [{"messages": REFUND[:1]}]}
    assert "episode 1: nothing to learn" in call("POST", "episodes", idle, 400)["error"]


def test_a_fact_is_pinned_and_only_the_project_shares_one(call):
    call("POST", "facts", {"key": "language", "value": "Welsh", "pinned": True})
    call("POST", "facts", {"key": "returns", "value": "30 days"}, subject="")
    call("GET", "facts/returns", status=404)
    call("PATCH", "facts/returns", {"shared": True, "pinned": True}, subject="")
    call("PATCH", "facts/language", {"shared": True}, 400)
    call("PATCH", "facts/returns", {"pinned": False}, 400)
    call("DELETE", "facts/returns", status=400, secret="admin")
    told = [call("POST", "recall", {"text": "hi"}, subject=each)["text"] for each in ("tom", "sam")]
    assert [("Welsh" in each, "30 days" in each) for each in told] == [(True, True), (False, True)]


def test_a_task_is_kept_resumed_and_closed(call):
    new = {"goal": "Migrate three clinics", "key": "ticket 9"}
    path = f"tasks/{call('POST', 'tasks', new)['id']}"
    assert path.endswith(call("POST", "tasks", new)["id"])
    calls = [{"name": "import_clinic", "arguments": {"number": 1}, "result": {"rows": 12}}]
    notes = {"blockers": ["No DPA"], "decisions": ["Import by night"], "calls": calls}
    call("PATCH", path, notes)
    call("PATCH", path, {"findings": ["Lost with the rest"], "done": ["Unheard of"]}, 400)
    task = call("GET", path)
    assert "No DPA" in task["handoff"] and "Lost with" not in task["handoff"]
    assert [each["key"] for each in call("GET", "tasks")["tasks"]] == ["ticket 9"]
    assert call("POST", f"{path}/advice")["procedures"] == []
    for _ in range(2):
        call("POST", f"{path}/close", {"outcome": "success"}, headers={"Idempotency-Key": "k"})
    call("PATCH", path, {"done": ["No DPA"]}, 409)
    assert call("GET", "tasks?status=closed")["tasks"][0]["outcome"] == "success"
    assert call("GET", "episodes")["episodes"][0]["steps"][0]["action"] == "import_clinic"
    assert "Import by night" in call("GET", "facts")["facts"][0]["value"]


def test_instructions_are_refined_and_rated_by_name(call):
    call("GET", "instructions/system_prompt", status=404, subject="")
    for text in ("Be brief.", "Be kind."):
        call("PUT", "instructions/system_prompt", {"instructions": text}, subject="")
    call("PUT", "instructions/system_prompt", {"instructions": "Speak Welsh."})
    assert call("GET", "instructions/system_prompt")["text"] == "Speak Welsh."
    shared = call("GET", "instructions/system_prompt", subject="sam")
    assert (shared["text"], shared["version"]) == ("Be kind.", 2)
    call("POST", "ratings", {"id": "system_prompt", "helped": False}, subject="")
    call("POST", "ratings", {"id": "system_prompt", "helped": True, "version": 1}, subject="sam")
    call("POST", "ratings", {"id": "other_prompt", "helped": False}, 404, subject="")
    versions = call("GET", "history/procedures/system_prompt", subject="")["versions"]
    assert [(each["helped"], each["failed"]) for each in versions] == [(1, 0), (0, 1)]
    call("PATCH", "procedures/system_prompt", {"pinned": True}, subject="")
    assert "Be kind." in call("POST", "recall", {"text": "hello"}, subject="sam")["text"]


def test_rules_stop_a_command_and_open_the_brief(call):
    call("POST", "rules", {"text": "Never push to main", "command": "git push origin main"})
    assert call("POST", "recall/rules", {"command": "git push origin main"})["rules"]
    assert not call("POST", "recall/rules", {"command": "git status"})["rules"]
    assert "Never push to main" in call("POST", "brief", {})["text"]


def test_a_run_is_guided_to_its_end(call):
    call("POST", "procedures", {"goal": "Make tea", "name": "tea", "steps": ["Boil", "Pour"]})
    turn = call("POST", "runs", {"procedure": "tea"})
    told, path = [turn["action"]], f"runs/{turn['run']}/turns"
    told += [call("POST", path, {"ok": True})["action"]]
    assert told == ["Boil", "Pour"] and call("POST", path, {"ok": True})["kind"] == "done"
    call("POST", path, {"ok": True}, 409)


def test_a_subject_is_exported_and_erased(call):
    call("POST", "facts", {"key": "plan", "value": "Pro"})
    call("POST", "messages", {"messages": REFUND})
    assert call("GET", "subjects", subject="") == {"subjects": ["tom"]}
    held = call("GET", "subjects/tom", subject="")
    assert (held["facts"][0]["value"], held["episodes"][0]["goal"]) == ("Pro", "Refund order 7")
    call("DELETE", "subjects/tom", status=403, subject="")
    erased = call("DELETE", "subjects/tom", secret="admin", subject="")["erased"]
    assert erased == {"facts": 1, "episodes": 1, "tasks": 0}
    assert call("GET", "subjects", subject="") == {"subjects": []}
