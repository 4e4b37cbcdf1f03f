"""Fixes that are given before the command runs."""

from datetime import timedelta

import pytest

from tests.learn.fixes.runs import failed, ran, teach
from wellworn.api.memory import session_of
from wellworn.errors import InputError
from wellworn.lessons.fixes.forms import BACKTICKS, quoting_hazard
from wellworn.lessons.fixes.rewriting import corrected_line
from wellworn.model.episode import Episode
from wellworn.model.instant import Instant, now
from wellworn.recall.fix_offers import foreseen

UNKNOWN = "error: unrecognized subcommand 'deno'"


def wrapped(memory, times):
    for _ in range(times):
        teach(memory, ran("shim git status"), failed("shim deno test", UNKNOWN), ran("deno test"))


def sign(memory, line):
    return next((match.sign for match in foreseen(session_of(memory), line)), None)


def test_a_command_that_failed_in_two_runs_gets_its_fix_beforehand(memory):
    wrapped(memory, 1)
    assert memory.fixes.foresee("shim deno test") == []
    wrapped(memory, 1)
    (offer,) = memory.fixes.foresee("cd web && shim deno lint | tail")
    assert offer.text.splitlines()[:2] == [
        "A command like this failed in 2 runs, with `unrecognized subcommand 'deno'`:",
        "Use `deno lint` instead.",
    ]
    assert memory.fixes.get(offer.fix.id).standing.offered == 1


@pytest.mark.parametrize("line", ["shim git log", "deno test", "echo shim deno test", ""])
def test_what_working_commands_share_with_it_is_no_sign(memory, line):
    wrapped(memory, 3)
    assert memory.fixes.foresee(line) == []


def test_failure_is_certain_after_three_runs_and_until_a_success(memory):
    wrapped(memory, 2)
    assert not sign(memory, "shim deno test").certain
    wrapped(memory, 1)
    assert sign(memory, "shim deno test").certain
    teach(memory, ran("shim deno test"))
    assert sign(memory, "shim deno test") is None
    assert memory.fixes.find(UNKNOWN, command="shim deno test")


def test_an_option_is_a_sign_behind_any_wrapper(memory):
    error = "pytest: error: unrecognized arguments: --cov"
    for line in ("pytest a", "uv run pytest b"):
        teach(memory, failed(f"{line} --cov", error), ran(line))
    assert sign(memory, "CI=1 python -m pytest --cov c")
    assert sign(memory, "pytest c") is sign(memory, "pytest --cov-report=x") is None


def test_a_failure_that_depends_on_the_state_of_things_has_no_sign(memory):
    for _ in range(3):
        down = failed("make test", "Error: connection refused")
        teach(memory, down, ran("docker compose up -d"), ran("make test"))
    assert memory.fixes.list() and memory.fixes.foresee("make test") == []


def test_a_retired_fix_foresees_nothing(memory):
    wrapped(memory, 3)
    memory.fixes.retire(memory.fixes.list()[0].id)
    assert memory.fixes.foresee("shim deno test") == []


def test_a_line_is_corrected_in_place_and_never_into_harm(memory):
    wrapped(memory, 2)

    def correction(line):
        (match,) = foreseen(session_of(memory), line)
        return corrected_line(match.fix, line, match.command)

    assert correction("cd a  && shim deno fmt 'x y' 2>&1") == "cd a  && deno fmt 'x y' 2>&1"
    assert correction("shim deno task db:drop --force") is None


def test_recurring_mistakes_lead_the_brief(memory):
    wrapped(memory, 2)
    assert memory.brief().splitlines()[1] == "Mistakes that keep being made here:"
    assert "`shim deno test` fails with `unrecognized subcommand 'deno'`; `deno test` works." in (
        memory.brief()
    )


def test_only_a_command_line_can_be_foreseen(memory):
    with pytest.raises(InputError, match="command"):
        memory.fixes.foresee(None)


def test_a_success_counts_however_many_are_learned_with_it(memory):
    for _ in range(3):
        teach(memory, failed("tidy src", "error: cannot reach the index"), ran("tidy src --local"))
    assert memory.fixes.find("error: cannot reach the index", command="tidy src")
    noisy = [ran("tidy docs", "error: cannot reach the index\ntidied")] * 4
    runs = [*noisy, *[ran("make all")] * 20]
    start = now()
    memory.learn(
        Episode("Tidy up", (step,), id=f"late-{i}", at=Instant.of(start + timedelta(seconds=i)))
        for i, step in enumerate(runs)
    )
    assert not memory.fixes.find("error: cannot reach the index", command="tidy src")


def test_backticks_are_seen_after_a_quote_that_is_never_closed():
    assert quoting_hazard('"' + "a word " * 20_000 + "`date`") == BACKTICKS
    assert quoting_hazard("'" + "a word " * 20_000 + "`date`'") == ""
