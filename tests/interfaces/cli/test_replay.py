import json
import os
import signal
import tempfile
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.formats.transcripts import edit, lines, tool, user
from tests.formats.transcripts import run as ran
from wellworn import unwatched
from wellworn.interfaces.cli import setup
from wellworn.interfaces.cli.main import cli
from wellworn.replay.asking import Asker

MISSING = "bash: pytest: command not found"
MARCH = datetime(2026, 3, 1, 8, tzinfo=UTC)
STEP_SECONDS = 20  # a call and its result


class History:
    """A repository, with conversations where Claude Code keeps them."""

    def __init__(self, home):
        self.root, self.folder = home / "shop", home / ".claude" / "projects" / "shop"
        (self.root / ".git").mkdir(parents=True)
        (self.root / ".git" / "HEAD").write_text("ref: refs/heads/main")
        self.folder.mkdir(parents=True)

    def add(self, day, *steps, name=None, root=None):
        records, name = [*chain(user("Mend the cart"), *steps)], name or f"day-{day}"
        for number, record in enumerate(records):
            at = MARCH + timedelta(days=day, seconds=number * STEP_SECONDS / 2)
            record.update(timestamp=at.isoformat(), sessionId=name, cwd=str(root or self.root))
        (path := self.folder / f"{name}.jsonl").write_bytes(lines(records))
        return path

    def slips(self, *days, **more):
        """Conversations that each make one mistake and mend it."""
        return [self.add(day, ran("pytest", MISSING, 127), mended(), **more) for day in days]


def mended():
    return ran("uv run pytest", "3 passed")


@pytest.fixture(autouse=True)
def history(scratch_home, tmp_path, monkeypatch):
    history = History(scratch_home)
    monkeypatch.chdir(history.root)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return history


def wellworn(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(cli, [*map(str, arguments)], stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def replay(*paths):
    return json.loads(wellworn("replay", *paths, "--json"))


def outcomes(report):
    parts = ("helped", "unconfirmed", "other_advice", "no_advice")
    assert sum(report["repeats"][part] for part in parts) == report["repeats"]["count"]
    return {part: count for part in parts if (count := report["repeats"][part])}


def test_only_the_past_is_known_whatever_the_files_are_called(history):
    for day, name in enumerate("cba"):
        history.slips(day, name=name)
    report = replay()
    assert [(p["repeats"], p["helped"]) for p in report["timeline"]] == [(0, 0), (1, 1), (1, 1)]
    [mistake] = report["mistakes"]
    assert (mistake["failed"], mistake["worked"]) == ("pytest", ["uv run pytest"])
    assert "uv run pytest" in mistake["fix"] and mistake["conversations"] == 2
    assert report["repeats"]["foreseen"] == 1  # a warning takes two earlier conversations
    tokens = dict(report["tokens"])
    assert tokens.pop("total") == sum(tokens.values()) and tokens["failures"] and tokens["briefs"]
    assert replay() == report


def test_a_conversation_that_had_not_ended_teaches_nothing(history):
    history.slips(0, name="one")
    history.slips(10 / 86_400, name="beside it")
    report = replay()
    assert (report["conversations"], report["failures"], outcomes(report)) == (2, 2, {})
    assert report["fixes"]["given"] == 0


def test_what_a_resumed_conversation_copies_counts_once(history):
    first, _ = history.slips(0, 1)
    first.with_name("resumed.jsonl").write_text(first.read_text().replace("day-0", "resumed"))
    assert (replay()["conversations"], outcomes(replay())) == (2, {"helped": 1})


@pytest.mark.parametrize(
    ("between", "steps"),
    [([], 1), ([ran("ls .venv"), ran("which python")], 3), ([ran("ls"), edit()], 1)],
)
def test_a_repeat_costs_the_way_back_unless_other_work_came_between(history, between, steps):
    history.slips(0)
    history.add(1, ran("pytest", MISSING, 127), *between, mended())
    repeats = replay()["repeats"]
    assert (repeats["steps"], repeats["seconds"]) == (steps, steps * STEP_SECONDS)


def test_a_repeat_counts_though_wellworn_has_nothing_for_it(history):
    for day in range(3):  # it never advises switching a safeguard off
        refused = ran("curl https://shop.test/up", "curl: (60) SSL certificate problem", 60)
        history.add(day, refused, ran("curl --insecure https://shop.test/up", "ok"))
    assert outcomes(replay()) == {"no_advice": 2}
    assert "had the remedy for none" in wellworn("replay")


def test_advice_that_the_agent_did_not_use_is_no_help(history):
    history.slips(0)
    history.add(1, ran("pytest", MISSING, 127), ran("python -m pytest", "3 passed"))
    report = replay()
    assert outcomes(report) == {"unconfirmed": 1}
    assert report["fixes"] == {"given": 1, "right": 0, "wrong": 0, "unknown": 1}


def test_advice_that_the_agent_tried_in_vain_is_wrong(history):
    history.slips(0)
    history.add(1, ran("pytest", MISSING, 127), ran("uv run pytest", MISSING, 127))
    report = replay()
    assert "helped" not in outcomes(report) and report["fixes"]["wrong"] == 1


def test_a_stop_of_a_command_that_worked_is_needless_and_comes_once(history):
    history.slips(0, 1, 2)
    history.add(3, ran("pytest", "3 passed"), ran("pytest -x", "3 passed"))
    alarms = replay()["alarms"]
    assert (alarms["stops"], alarms["needless_stops"]) == (1, 1)
    (history.root / ".wellworn.toml").write_text("stop_commands = false")
    alarms = replay()["alarms"]
    assert (alarms["stops"], alarms["needless_warnings"]) == (0, 1)


def test_failing_tests_and_wrong_guesses_are_no_repeats(history):
    for day in range(3):
        history.add(
            day,
            ran("uv run pytest", "E   AssertionError: 1 != 2\n1 failed", 1),
            ran("uv run pytest -k tax", "1 passed"),
            ran("cat docs/cart.md", "cat: docs/cart.md: No such file or directory", 1),
            ran("cat docs/basket.md", "The basket"),
        )
    report = replay()
    assert (report["failures"], outcomes(report)) == (6, {})


def test_a_path_from_the_wrong_folder_is_one_mistake_under_any_name(history):
    for day, path in enumerate(["api/cart.py", "api/tax.py", "docs/tax.md"]):
        lost = f"fatal: pathspec '{path}' did not match any files"
        found = ran(f"cd {history.root} && git add {path}")
        history.add(day, ran("cd web && npm test"), ran(f"git add {path}", lost, 128), found)
    [mistake] = replay()["mistakes"]
    assert mistake["repeats"]["count"] == 2
    assert mistake["worked"] == ["cd <project root> && git add docs/tax.md"]


def test_a_check_is_a_repeat_only_where_its_formatter_mended_it(history):
    for day in range(3):
        cure = ran("npm run lint:fix") if day < 2 else edit()
        history.add(day, ran("npm run lint", "Found 2 errors.", 1), cure, ran("npm run lint"))
    [mistake] = replay()["mistakes"]
    assert mistake["repeats"]["count"] == 1
    assert mistake["worked"] == ["npm run lint:fix", "npm run lint"]


def test_a_tool_other_than_the_shell(history):
    for day in range(2):
        refusal = "Error: limit must be at most 100"
        refused = tool("mcp__shop__list_orders", {"limit": 250}, refusal, error=True)
        history.add(day, refused, tool("mcp__shop__list_orders", {"limit": 100}, "[]"))
    assert outcomes(replay()) == {"helped": 1}


def test_a_remedy_that_is_not_in_the_command_line_is_shown(history):
    for day in range(2):
        patient = tool("Bash", {"command": "make dist", "timeout": 600_000})
        history.add(day, ran("make dist", "Command timed out after 2m 0s", 143), patient)
    assert replay()["mistakes"][0]["worked"] == ["make dist # with timeout"]


def test_projects_do_not_teach_each_other(history, scratch_home):
    (other := scratch_home / "blog" / ".git").mkdir(parents=True)
    (other / "HEAD").write_text("ref: refs/heads/main")
    history.slips(0)
    history.slips(1, 2, root=other.parent)
    assert replay()["conversations"] == 1
    assert [point["repeats"] for point in replay(history.folder)["timeline"]] == [0, 0, 1]


def test_paused_and_excluded_work_is_left_out(history):
    history.slips(0, 1, 2)
    since = (MARCH + timedelta(hours=12)).timestamp()
    unwatched.begin(unwatched.Pause(history.root.as_posix(), since, since + 86_400))
    assert replay()["conversations"] == 2
    (history.root / ".wellworn.toml").write_text('exclude_tools = ["bash"]')
    assert replay()["steps"] == 0


def test_every_output_is_redacted_and_the_page_is_inert(history):
    (history.root / ".wellworn.toml").write_text('redact = ["ACME-\\\\d+"]')
    tail = "--password=hunter2hunter2 -k 'ACME-4711 <script>alert(1)</script>'"
    for day in range(2):
        history.add(day, ran(f"pytest {tail}", MISSING, 127), ran(f"uv run pytest {tail}"))
    said = wellworn("replay", "--html", "page.html")
    page = Path("page.html").read_text("utf-8")
    for text in (said, page, json.dumps(replay())):
        assert "alert(1)" in text and "hunter2" not in text and "ACME-4711" not in text
    assert "<svg" in page and "<script" not in page
    assert not any(mark in page for mark in ("://", "src=", "@import", "url("))


@pytest.mark.parametrize("end", [None, signal.SIGINT, signal.SIGTERM])
def test_nothing_is_left_behind(history, scratch_home, tmp_path, monkeypatch, end):
    history.slips(0, 1)
    wellworn("add", "Deploy", "-s", "make ship")
    before = {path: path.read_bytes() for path in scratch_home.rglob("*") if path.is_file()}
    stores, live = [], Asker.live

    def watched(asker, conversation):
        stores.extend(tmp_path.rglob("*.db"))
        if end:
            os.kill(os.getpid(), end)
        return live(asker, conversation)

    monkeypatch.setattr(Asker, "live", watched)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a runner may ignore it
    try:
        wellworn("replay", status=1 if end else 0)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert stores and not [*tmp_path.iterdir()]
    assert {p: p.read_bytes() for p in scratch_home.rglob("*") if p.is_file()} == before


def test_too_little_history_and_bad_files(history):
    assert "Found no conversations of this project" in wellworn("replay")
    assert "absent: no such file" in wellworn("replay", "absent", status=1)
    assert "its folder is missing" in wellworn("replay", "--html", "no/page.html", status=2)
    history.slips(0)
    assert "One conversation has no past" in wellworn("replay", "--html", "page.html")
    assert "One conversation has no past" in Path("page.html").read_text("utf-8")
    [path] = history.slips(1)
    path.write_bytes(path.read_bytes() + b"{broken\n")
    said = wellworn("replay")
    assert "solved mistake once" in said and "day-1.jsonl:6: " in said


@pytest.mark.parametrize("answer", ["y", "n"])
def test_setup_offers_it_before_any_file_changes(history, scratch_home, monkeypatch, answer):
    history.slips(0, 1)
    monkeypatch.setattr(setup, "_can_ask", lambda: True)
    said = wellworn("setup", "codex", stdin=f"{answer}\nn\n", status=1)
    assert ("solved mistake once" in said.partition("Change ")[0]) == (answer == "y")
    assert "Change " in said and not (scratch_home / ".codex").exists()
