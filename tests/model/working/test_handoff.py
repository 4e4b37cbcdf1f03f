import re

import pytest

from wellworn.errors import InputError
from wellworn.model.working import WorkingMemory
from wellworn.model.working.handoff import handoff
from wellworn.text.budget import estimate_tokens


def test_a_small_task_is_handed_over_whole():
    working = WorkingMemory()
    working.remember_user_goal("Ship the export")
    working.remember_tool_call(name="shell", arguments="make", result="no rule", success=False)
    working.remember_assistant_summary("Halfway")
    working.remember_blocker("No staging access", "asked ops")
    working.remember_blocker("Disk full")
    working.resolve_blocker("Disk full")
    working.remember_decision("Use UTC", "months must not overlap")
    working.add_next_action("Retry")
    working.remember_resource("file", "export.py", "builds the range")
    assert handoff(working, "Ship the export").splitlines() == [
        "Goal: Ship the export",
        "State: Halfway",
        "Open blockers:",
        "- No staging access (asked ops)",
        "- Tool 'shell' failed (`make`: no rule)",
        "Decisions:",
        "- Use UTC: months must not overlap",
        "Next actions:",
        "- Retry",
        "Key resources:",
        "- export.py: builds the range",
        "Last tool calls:",
        "- Ran command make (failed)",
    ]


@pytest.mark.parametrize("budget", [80, 120, 300, 550, 1500])
@pytest.mark.parametrize("filler", ["some words ", "部署数据库", "x"])
def test_a_crowded_task_keeps_the_budget_and_counts_what_it_left_out(budget, filler):
    working = WorkingMemory()
    for n in range(16):
        working.remember_blocker(f"blocker{n} {filler * 9}", filler * 50)
        working.remember_decision(f"choice{n}", f"{filler * 9} reason{n}.")
        for note in (working.remember_finding, working.add_next_action, working.add_open_question):
            note(f"note{n} {filler * 9}")
        working.remember_resource("file", f"file{n}", filler * 9)
    brief = handoff(working, f"Ship it {filler * 900}", budget)
    assert estimate_tokens(brief) <= budget
    assert brief.startswith("Goal: Ship it") and "- blocker0 " in brief
    shown = re.findall(r"choice(\d+)", brief)
    assert shown == re.findall(r"reason(\d+)\.", brief)
    left_out = re.search(r"Left out: .*?(\d+) decision", brief)
    assert len(shown) + (int(left_out[1]) if left_out else 0) == 16


def test_a_budget_too_small_for_a_goal_is_refused():
    with pytest.raises(InputError, match="80 or more"):
        handoff(WorkingMemory(), "Ship", 10)
