import pytest

from wellworn.model.working import WorkingMemory


@pytest.fixture
def working():
    working = WorkingMemory()
    working.remember_user_goal("Ship")
    working.remember_decision("Use WAL")
    working.remember_blocker("Disk full")
    working.add_next_action("Retry")
    return working


def test_misses_follow_the_hit(working):
    expected = ["Blocker [Open]: Disk full", "Next actions: Retry", "Working summary: Ship"]
    assert working.relevant_sections("DISK", 3) == expected


def test_an_empty_query_gives_everything_by_kind(working):
    assert working.relevant_sections("", 9) == [
        "Working summary: Ship",
        "Decision: Use WAL",
        "Blocker [Open]: Disk full",
        "Timeline: Ship",
        "Next actions: Retry",
    ]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("is the disk full?", "Blocker [Open]: Disk full"),
        ("what is blocking us?", "Blocker [Open]: Disk full"),
        ("why did we go with WAL for the database?", "Decision: Use WAL"),
        ("what should I do next?", "Next actions: Retry"),
        ("what was the goal?", "Timeline: Ship"),
        ("CAFÉ", "Resource [stated]: café => prices"),
        ("where is the price", "Resource [stated]: café => prices"),
    ],
)
def test_a_question_in_ordinary_words(working, question, answer):
    working.remember_resource("file", "café", "prices")
    assert working.relevant_sections(question, 1) == [answer]


def test_ties_favour_the_newer_the_open_and_the_surer():
    working = WorkingMemory()
    for name in "abc":
        working.remember_blocker(f"disk {name}")
    working.resolve_blocker("disk c")
    working.remember_finding("disk d", ["x", "y"], "df", confidence=0.9)
    working.remember_finding("disk e", confidence=0.2)
    assert working.relevant_sections("disk") == [
        "Blocker [Open]: disk b",
        "Blocker [Open]: disk a",
        "Finding: disk d (source=df; confidence=0.90; evidence=x | y)",
        "Finding: disk e (source=stated; confidence=0.20)",
        "Blocker [Resolved]: disk c",
    ]


def test_candidates(working):
    assert [(c.source, c.score, c.tags) for c in working.promotion_candidates(9)] == [
        ("decision", 4, ["decision"]),
        ("blocker", 3.6, ["blocker"]),
        ("next_action", 1.8, ["next_action"]),
    ]


def test_candidates_carry_their_grounds_and_a_doubtful_finding_sinks():
    working = WorkingMemory()
    working.remember_finding("Maybe", confidence=0.1)
    working.remember_finding("Surely", ["e"], "df", "c1", 0.9)
    working.remember_tool_result("c1", "out")
    working.remember_assistant_summary("Halfway")
    assert [(c.summary, c.detail, c.tags) for c in working.promotion_candidates()] == [
        ("Surely", "source=df; confidence=0.90; evidence=e", ["finding", "df", "tool_backed"]),
        ("Tool result c1: out", "kind=ToolCall; source=tool_result", ["tool_result", "toolcall"]),
        ("Maybe", None, ["finding", "stated"]),
        ("Halfway", None, ["assistantsummary"]),
    ]
