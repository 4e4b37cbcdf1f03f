import json
import math
import random
from pathlib import Path

import pytest

from wellworn.errors import InputError
from wellworn.model.working import ToolCall, WorkingMemory
from wellworn.text.frame import frame

SAMPLE = Path(__file__).parents[2] / "data" / "wire" / "session_working_memory.json"


@pytest.fixture
def working():
    return WorkingMemory()


def run(working, command, *, ok=True, result="ok", name="shell"):
    call = ToolCall(name=name, arguments={"command": command}, result=result, success=ok)
    working.remember_tool_call(call)


def still_open(working):
    return [blocker for blocker in working.blockers if blocker.status == "open"]


def test_the_wire_sample_round_trips_with_its_keys_in_order():
    document = json.loads(SAMPLE.read_text(encoding="utf-8"))
    assert json.dumps(WorkingMemory.from_wire(document).to_wire()) == json.dumps(document)


def test_null_and_empty_are_left_out_but_empty_text_is_kept(working):
    assert working.to_wire() == {}
    document = {"summary": "", "directive_id": None, "blockers": [], "unknown": 1}
    assert WorkingMemory.from_wire(document).to_wire() == {"summary": ""}


@pytest.mark.parametrize(
    ("document", "place"),
    [({"blockers": None}, "blockers"), ({"blockers": [{"id": "1"}]}, "summary"), ([], "object")],
)
def test_a_bad_document_is_refused_with_the_place(document, place):
    with pytest.raises(InputError, match=place):
        WorkingMemory.from_wire(document)


def test_loading_enforces_no_cap():
    document = {"next_actions": ["x" * 500] * 30}
    assert WorkingMemory.from_wire(document).to_wire() == document


def test_a_long_action_is_cut_by_code_points(working):
    working.add_next_action("é" * 161)
    assert working.next_actions == ["é" * 160 + "…"]


def test_actions_drop_from_the_front_and_skip_repeats(working):
    for action in [*(f"a{n}" for n in range(11)), "a5", " "]:
        working.add_next_action(action)
    assert working.next_actions == [f"a{n}" for n in range(1, 11)]


def test_actions_and_questions_can_be_marked_done(working):
    working.add_next_action("Retry")
    working.add_open_question("Which region?")
    assert working.complete_next_action("retry")
    assert not working.complete_next_action("retry")
    assert working.resolve_open_question("Which region?", "Frankfurt")
    assert working.next_actions == working.open_questions == []
    assert working.timeline[-1].summary == "Done: Retry"
    assert working.findings[0].claim == "Which region? Frankfurt"


def test_a_weaker_finding_from_the_same_call_changes_nothing(working):
    working.remember_finding("A", ["e"], "s1", "c1", 0.9)
    working.remember_finding("B", [], "s2", "c1", 0.4)
    [found] = working.findings
    assert (found.claim, found.evidence, found.source, found.confidence) == ("A", ["e"], "s1", 0.9)


def test_a_stronger_finding_takes_over(working):
    working.remember_finding("A", ["e"], "s1", None, 0.4)
    working.remember_finding("A", ["", *"vwxyz"], "s2", "c1", 7)
    [found] = working.findings
    assert (found.evidence, found.source, found.confidence) == (list("vwxy"), "s2", 1.0)
    assert found.tool_call_id == "c1"


@pytest.mark.parametrize("confidence", [math.nan, math.inf, "high", None])
def test_a_confidence_that_is_no_number_is_refused(working, confidence):
    with pytest.raises(InputError, match="confidence"):
        working.remember_finding("A", confidence=confidence)
    assert working.findings == []


def test_a_decision_with_the_same_reference_is_overwritten(working):
    working.remember_linked_decision("X", "r", ["t"], "ref1")
    working.remember_linked_decision("Y", None, [], "ref1")
    [decision] = working.decisions
    assert (decision.summary, decision.rationale, decision.tags) == ("X", None, [])


def test_recording_a_decision_again_keeps_its_reference(working):
    working.remember_linked_decision("X", "r", ["t"], "ref1")
    working.remember_decision("X", "better")
    assert (working.decisions[0].reference_id, working.decisions[0].rationale) == ("ref1", "better")


def test_a_resource_is_replaced_in_place_and_then_outlives_staler_ones(working):
    for n in range(24):
        working.remember_resource("file", f"f{n}", "old")
    working.remember_resource("File", "f0", "new", "editor")
    working.remember_resource("file", "f24")
    assert [(r.label, r.value) for r in working.resources[:2]] == [("f0", "new"), ("f2", "old")]


def test_a_tool_result_is_a_resource(working):
    working.remember_tool_result("c1", "done")
    [r] = working.resources
    assert (r.kind, r.label, r.source) == ("tool_call", "Tool result c1", "tool_result")
    assert (r.value, r.tool_call_id) == ("done", "c1")


def test_a_failed_call_opens_a_blocker(working):
    working.remember_tool_call(
        {
            "id": "c1",
            "name": "run_shell",
            "arguments": '{"command":"make  x"}',
            "result": "no rule",
            "success": False,
            "duration_ms": 4,
            "timestamp": "2026-03-01T08:00:00Z",
        }
    )
    assert working.resources[0].label == "Ran command make x (failed)"
    assert working.timeline[0].summary == "Ran command make x (failed)"
    [blocker] = still_open(working)
    assert (blocker.summary, blocker.detail) == ("Tool 'run_shell' failed", "`make x`: no rule")


@pytest.mark.parametrize(
    ("name", "arguments", "label"),
    [
        ("Bash", '{"cmd":"ls"}', 'Ran Bash for {"cmd":"ls"}'),
        ("code_search", '{"query":"a  b"}', "Searched for a b"),
        ("code_search", "{}", "Ran code search"),
        ("read_file", '{"paths":["a","b","c","d","e"]}', "Inspected a, b, c (+2 more)"),
        ("view_log", " ", "Inspected output from view log"),
        ("edit", '{"path":"None","title":7}', "Updated 7"),
        ("save_it", "", "Updated content with save it"),
        ("prefetch", "not  json", "Fetched not json"),
        ("terminal", "true", "Ran command true"),
        ("task_list", "", "Updated task state with task list"),
        ("task_list", '{"name":"x"}', "Updated task context for x"),
        ("task_update_status", '{"status":"InProgress"}', "Updated task task to in progress"),
        ("task_update_status", '{"task_id":"7"}', "Updated task 7 to updated"),
        ("my_tool", json.dumps("x" * 97), f"Ran my tool for {'x' * 96}…"),
    ],
)  # fmt: skip
def test_labels(working, name, arguments, label):
    working.remember_tool_call(name=name, arguments=arguments)
    assert working.resources[0].label == label
    assert working.findings == []


def test_a_passing_check_and_a_page_are_findings(working):
    run(working, "pytest")
    working.remember_tool_call(name="Web", arguments={"url": "https://example.com"})
    check, page = working.findings
    assert (check.claim, check.confidence, check.source) == ("Ran command pytest", 0.62, "shell")
    assert check.evidence == ["Observed focus: pytest", "Observed result excerpt: ok"]
    assert (page.claim, page.confidence) == ("Fetched https://example.com", 0.66)
    assert not check.stated and not page.stated


def test_only_the_command_that_failed_clears_its_blocker(working):
    prefix = "cd " + "deep/" * 30
    run(working, f"{prefix} && pytest", ok=False)
    run(working, f"{prefix} && ls")
    working = WorkingMemory.from_wire(working.to_wire())
    assert len(still_open(working)) == 1
    run(working, f"{prefix}  && pytest")
    assert still_open(working) == []


def test_a_blocker_written_by_another_program_is_cleared_by_its_command():
    working = WorkingMemory.from_wire(json.loads(SAMPLE.read_text(encoding="utf-8")))
    working.blockers[0].status = "open"
    run(working, "ls")
    assert working.blockers[0].status == "open"
    run(working, "pytest tests/test_export.py")
    assert working.blockers[0].status == "resolved"


def test_a_long_blocker_is_resolved_by_its_own_text_and_can_reopen(working):
    summary = "The disk is full " * 20
    working.remember_blocker(summary, "first")
    assert working.resolve_blocker(summary)
    assert not working.resolve_blocker("something else")
    working.remember_blocker(summary, "second")
    assert [(b.status, b.detail) for b in working.blockers] == [("open", "second")]
    working.resolve_all_blockers()
    assert still_open(working) == []


def test_resolved_blockers_go_first_then_the_stalest_tool_failure(working):
    working.remember_blocker("stated")
    for n in range(10):
        run(working, f"make {n}", ok=False)
    working.remember_blocker("passing")
    working.resolve_blocker("passing")
    for n in (0, 10, 11):
        run(working, f"make {n}", ok=False)
    kept = [b.detail or b.summary for b in working.blockers]
    assert kept == ["stated", *(f"`make {n}`: ok" for n in (0, *range(2, 12)))]


def test_a_cut_keeps_the_end_of_an_error(working):
    run(working, "pytest", ok=False, result="noise\n" * 500 + "KeyError: 'zone'")
    kept = [working.blockers[0].detail, working.resources[0].value, working.timeline[0].detail]
    assert all(text.endswith("KeyError: 'zone'") and len(text) <= 281 for text in kept)


def test_every_text_is_bounded_and_holds_no_secret(working):
    text = "export SHOP_TOKEN=hunter2hunter2hunter2 " + "word " * 2000
    working.remember_resource("other", text, text, text, text)
    working.remember_finding(text, [text], text, text)
    working.remember_linked_decision(text, text, [text], text)
    working.remember_blocker(text, text)
    working.remember_assistant_summary(text, text)
    working.remember_tool_call(name="x", arguments={"password": "hunter2hunter2"}, result=text)
    written = json.dumps(working.to_wire())
    assert "hunter2" not in written
    assert len(written) < 8_000


@pytest.mark.parametrize(
    "call",
    [
        lambda w: w.remember_blocker(None),
        lambda w: w.remember_resource("folder", "x"),
        lambda w: w.remember_decision("x", tags=7),
        lambda w: w.remember_tool_call({"result": "no name"}),
        lambda w: w.remember_tool_call(ToolCall(name="x", result=7)),
        lambda w: w.remember_tool_call(name="x", sucess=False),
        lambda w: w.relevant_sections("x", -1),
    ],
)
def test_a_wrong_call_is_refused_and_changes_nothing(working, call):
    with pytest.raises(InputError):
        call(working)
    assert working.to_wire() == {}


@pytest.mark.parametrize("seed", range(8))
def test_caps_hold_and_goal_and_stated_blockers_stay_over_random_calls(working, seed):
    chance, blockers, goals = random.Random(seed), set(), []

    def block(text):
        blockers.add(text)
        working.remember_blocker(text)

    def unblock(text):
        blockers.discard(text)
        working.resolve_blocker(text)

    def ask(text):
        goals.append(text)
        working.remember_user_goal(text)

    moves = [
        *(block, unblock, ask, working.add_next_action, working.add_open_question),
        *(working.remember_finding, working.remember_decision, working.complete_next_action),
        lambda text: working.remember_assistant_summary(f"Decision: {text}\nFinding: {text}"),
        lambda text: working.remember_resource("file", text),
        lambda text: working.remember_tool_result(text, text),
        lambda text: run(working, f"test {text}", ok=chance.random() < 0.5),
    ]
    weights = [chance.random() for _ in moves]
    caps = {"next_actions": 10, "open_questions": 10, "resources": 24}
    caps |= {"findings": 16, "decisions": 16, "timeline": 24}
    for move in chance.choices(moves, weights, k=600):
        move(f"item {chance.randrange(40)}")
        assert all(len(getattr(working, name)) <= cap for name, cap in caps.items())
        assert len(working.blockers) <= max(12, len(blockers))
        assert {b.summary for b in still_open(working) if b.stated} == blockers
        kept = [entry.summary for entry in working.timeline if entry.kind == "user_goal"]
        assert kept == goals if len(goals) < 24 else (kept[0], kept[-1]) == (goals[0], goals[-1])
    assert WorkingMemory.from_wire(working.to_wire()) == working


def test_a_result_may_be_data_and_arguments_absent(working):
    working.remember_tool_call(name="whoami", arguments=None, result={"user": "ada"})
    assert (working.resources[0].label, working.resources[0].value) == (
        "Ran whoami",
        '{"user":"ada"}',
    )


def test_advice_that_is_quoted_back_is_not_recorded_again(working):
    working.remember_assistant_summary(frame("Decision: Use WAL") + "\nDecision: Ship")
    assert [decision.summary for decision in working.decisions] == ["Ship"]
