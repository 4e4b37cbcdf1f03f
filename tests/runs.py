"""Invented runs, for the tests of learning."""

from datetime import UTC, datetime, timedelta
from itertools import count

from wellworn.model.episode import Episode, Step
from wellworn.model.instant import Instant

_numbers = count(1)


def sh(command, ok=True, output="", **more):
    return Step("bash", {"command": command}, ok, output, **more)


def edit(path="src/app.py"):
    return Step("Edit", {"file_path": path}, True)


def call(tool, ok=True, output="", **arguments):
    return Step(tool, arguments, ok, output)


def run(goal, *steps, outcome="success", **more):
    """Each is a minute later than the one made before it. A bare string is a command."""
    number = next(_numbers)
    at = Instant.parse((datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=number)).isoformat())
    whole = tuple(sh(step) if isinstance(step, str) else step for step in steps)
    return Episode(goal, whole, **{"id": f"run-{number}", "at": at, "outcome": outcome} | more)


def actions(procedure):
    return [step.action for step in procedure.steps]


def told(procedure):
    """Everything in it that a reader or a search can see."""
    parts = [procedure.goal, procedure.situation, procedure.reason, *actions(procedure)]
    return "\n".join([*parts, *procedure.warnings, *procedure.cues, str(procedure.graph)])


def only(memory, kind="method"):
    [procedure] = memory.procedures.list(kind=kind)
    return procedure


def with_step(memory, text):
    return [p for p in memory.procedures.list() if any(text in action for action in actions(p))]


UNRELATED = [
    "Add a CSV export",
    "Rename the billing module",
    "Support dark mode",
    "Cache the product list",
    "Handle empty carts",
    "Translate the footer",
    "Paginate the search results",
    "Log slow queries",
    "Validate postcodes",
    "Shorten the session timeout",
]
