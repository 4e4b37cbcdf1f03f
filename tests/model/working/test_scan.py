import pytest

from wellworn.model.working import WorkingMemory
from wellworn.model.working.scan import scan


def test_a_decision_is_split_from_its_reason():
    working = WorkingMemory()
    working.remember_assistant_summary("Decision: Pin it because CI broke", "thinking")
    [decision] = working.decisions
    assert (decision.summary, decision.rationale) == ("Pin it", "because CI broke")
    assert decision.tags == ["assistant_signaled"]
    assert working.timeline[0].detail == "thinking"


def test_a_report_fills_every_list():
    working = WorkingMemory()
    working.remember_blocker("No VPN")
    working.remember_assistant_summary(
        "## Key findings\n- The cache is cold — 0 hits\n\nIt warms\nslowly\n"
        "**Blockers:**\n1. Disk full -- 99%\n"
        "Unblocked: No VPN – IT fixed it\n"
        "__Next steps__\n* [ ] Retry\n"
        "`Open questions`\n2) Why now?"
    )
    assert [(f.claim, f.evidence, f.confidence) for f in working.findings] == [
        ("The cache is cold", ["0 hits"], 0.76),
        ("It warms slowly", [], 0.76),
    ]
    assert [(b.summary, b.detail, b.status) for b in working.blockers] == [
        ("No VPN", None, "resolved"),
        ("Disk full", "99%", "open"),
    ]
    assert (working.next_actions, working.open_questions) == (["Retry"], ["Why now?"])


@pytest.mark.parametrize(
    ("text", "items"),
    [
        ("decision — Use WAL", [("decision", "Use WAL")]),
        ("**Decision:** Use `WAL`", [("decision", "Use `WAL`")]),
        ("**Decision: Use WAL**", [("decision", "Use WAL")]),
        ("- Blocked by: review", [("blocker", "review")]),
        ("Blockers: two remain\n- a", [("blocker", "a")]),
        ("Blockers:\n- None", []),
        ("Decisions\n- Storage: SQLite", [("decision", "Storage: SQLite")]),
        ("Blockers\n```\nrm -rf build\n```", []),
        ("The decision: it is not ours", []),
    ],
)
def test_lines(text, items):
    assert list(scan(text)) == items


@pytest.mark.parametrize("heading", ["## Notes", "**Notes**", "What else I saw:", "Summary: fine"])
def test_an_unknown_heading_ends_the_section(heading):
    assert list(scan(f"Decisions:\n- a\n\n{heading}\nprose\n- b")) == [("decision", "a")]
