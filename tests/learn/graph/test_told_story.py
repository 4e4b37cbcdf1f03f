"""One story in the third person, with no `ok`, readings or notes to lean on."""

import csv
from pathlib import Path

import pytest

from wellworn import Guide, compile_graph, read_episodes

STORY = Path(__file__).parents[2] / "data" / "stories" / "printing.csv"
ROWS = list(csv.DictReader(STORY.read_text(encoding="utf-8").splitlines()[2:]))


def actions(*roles):
    return [row["action"] for row in ROWS if row["role"] in roles]


def guided(failures):
    """What a printer does whose first method fails so many times, less any incidental step."""
    guide, done = Guide(compile_graph(read_episodes(STORY))), []
    decision = guide.observe("")
    while decision.kind == "act" and len(done) < 2 * len(ROWS):
        row = next(row for row in ROWS if row["action"] == decision.action)
        works = done.count(decision.action) >= failures
        done.append(decision.action)
        decision = guide.observe((works and row["when it works"]) or row["observation"])
    assert decision.kind == "done"
    return [action for action in done if action not in actions("incidental")]


@pytest.mark.parametrize(
    ("failures", "expected"),
    [
        (0, list(dict.fromkeys(actions("work", "first")))),
        (1, actions("work", "first")),
        (2, actions("work", "first", "second")),
    ],
)
def test_all_the_work_is_done_and_the_second_method_only_if_needed(failures, expected):
    assert guided(failures) == expected


def test_hardly_an_incidental_step_is_kept():
    kept = {action.do for action in compile_graph(read_episodes(STORY)).actions()}
    assert kept.intersection(actions("incidental")) <= {"She waters the spider plant"}
