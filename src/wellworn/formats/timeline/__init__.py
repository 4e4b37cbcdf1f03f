"""A timeline as CSV, the way people annotate a video or log a robot: one row for each action."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any, cast, get_args

from wellworn.errors import InputError
from wellworn.formats import limits
from wellworn.formats.timeline import values
from wellworn.formats.timeline.table import (
    INPUT_PREFIX,
    Row,
    Table,
    at_line,
    read_table,
    separator_of,
)
from wellworn.formats.timeline.times import DATE, times_of
from wellworn.model.episode import Episode, Outcome, Start, Step
from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant
from wellworn.text.words import has_digit, unhyphenated
from wellworn.utf8 import LineError, as_text

__all__ = ["NAME", "goal_from", "is_timeline", "read_timeline"]

NAME = "timeline"
# Times that begin later than this are read from a clock, not counted from the run's beginning.
LATEST_FIRST_SECOND = 3600
# Where more than this share of a column is numbers, a word in it is refused as a typo.
NUMERIC_SHARE = 0.8
# A spreadsheet's day numbers for the years 1954 to 2119.
SERIAL_DATES = range(20_000, 80_000)
_MONTHS = {
    name: str(number)
    for number, name in enumerate(re.findall("...", "janfebmaraprmayjunjulaugsepoctnovdec"), 1)
}


def is_timeline(head: bytes) -> bool:
    return separator_of(as_text(head, "replace")) is not None


def read_timeline(content: bytes, name: str) -> list[Episode]:
    """The episodes in a file whose name, without its ending, is `name`. Raises LineError."""
    try:
        text = as_text(content)
    except LineError as error:
        raise LineError(error.line, f'{error} (in a spreadsheet, "CSV UTF-8")') from error
    table = read_table(text)
    runs: dict[str, list[Row]] = {}
    run = ""
    for row in table.rows:
        run = row.cells.get("episode", run)
        runs.setdefault(run, []).append(row)
    if not runs:
        raise LineError(1, "there are no rows under the header")
    reader = _Reader(table)
    return [reader.episode(rows, name, run) for run, rows in runs.items()]


class _Reader:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._numbers = values.Numbers(
            row.cells.get(name, "") for row in table.rows for name in ("time", *table.readings)
        )
        self._units: dict[str, str] = {}
        self._numeric = {name: self._share_of_numbers(name) for name in table.readings}

    def _share_of_numbers(self, name: str) -> float:
        cells = [row.cells.get(name, "") for row in self._table.rows]
        numbers = [values.is_quantity(cell) for cell in cells if not values.is_missing(cell)]
        return 0 if name.startswith(INPUT_PREFIX) else sum(numbers) / max(len(numbers), 1)

    def episode(self, rows: list[Row], name: str, run: str) -> Episode:
        first, *steps = _merged_rows([self._step(row, time) for row, time in self._in_order(rows)])
        if not steps:
            raise LineError(rows[0].line, "no row of this run has an action")
        goal = _first(rows, "goal") or goal_from(name)
        with at_line(rows[-1].line):
            limits.check_steps(len(steps))
        outcome = _outcome(rows)
        begun = values.date_and_time(_first(rows, "time"))
        # The id comes from the content, since files are renamed and their names recur.
        clock = _clock(rows)
        content = [goal, run, clock, [(s.action, s.time, s.observation, s.state) for s in steps]]
        return Episode(
            goal=goal,
            steps=tuple(steps),
            id=f"{name}/{run}" if run else name,
            outcome=outcome,
            basis=None if outcome == "unknown" else "stated",
            at=Instant.of(begun) if begun and begun.tzinfo else None,
            start=Start(first.observation, first.state),
            source=NAME,
            uuid=derived_id("episode", json.dumps(content, sort_keys=True)),
        )

    def _in_order(self, rows: list[Row]) -> list[tuple[Row, float | None]]:
        times, are_dated = times_of(rows, self._table.time_unit, self._numbers)
        if not times:
            return [(row, None) for row in rows]
        known = list(times.values())
        if len(times) == len(rows) and known[0] > known[-1] and known == sorted(known)[::-1]:
            rows = rows[::-1]
        origin = latest = min(known)
        if (
            not (self._table.time_unit or are_dated)
            and int(origin) in SERIAL_DATES
            and 0 < max(known) - origin < 1
        ):
            raise LineError(
                rows[0].line,
                "the times look like a spreadsheet's day numbers; format them as dates, "
                "or name the column `time (s)`",
            )
        place = {}
        for row in rows:
            time = times.get(row.line, latest)
            if time == origin < latest:
                raise LineError(row.line, "time starts again; name each run in an `episode` column")
            place[row.line] = latest = time
        rows = sorted(rows, key=lambda row: place[row.line])
        if origin < LATEST_FIRST_SECOND and not are_dated and "action" in rows[0].cells:
            origin = 0
        return [
            (row, round(times[row.line] - origin, 6) if row.line in times else None) for row in rows
        ]

    def _step(self, row: Row, time: float | None) -> Step:
        cells = row.cells
        with at_line(row.line):
            read = {
                name: self._reading(name, cells[name])
                for name in self._table.readings
                if not values.is_missing(cells.get(name, ""))
            }
            ok = values.worked(cells.get("ok", ""))
        inputs = [name for name in read if name.startswith(INPUT_PREFIX)]
        return Step(
            action=" ".join(cells.get("action", "").split()),
            input={name.removeprefix(INPUT_PREFIX): read.pop(name) for name in inputs},
            ok=ok,
            observation=cells.get("observation", ""),
            note=cells.get("note", ""),
            state=read,
            time=time,
        )

    def _reading(self, name: str, cell: str) -> Any:
        if cell.casefold() in values.TRUTHS:
            return values.TRUTHS[cell.casefold()]
        is_code = cell.startswith("0") and cell[1:].isdecimal()
        quantity = None if is_code else self._numbers.quantity(cell)
        if quantity is None:
            enough = 0.5 if has_digit(cell) else NUMERIC_SHARE  # "about 18" is no category
            if self._numeric[name] > enough and not values.is_quantity(cell):
                raise InputError(f"{name} is {cell!r} among numbers; write one, or leave it blank")
            return cell
        number, unit = quantity
        if unit and (usual := self._units.setdefault(name, unit)) != unit:
            raise InputError(f"{name} is in {unit} here and in {usual} above; use one unit")
        return number


def _merged_rows(rows: list[Step]) -> list[Step]:
    """The start, then the steps. A row with no action is merged into the one before it."""
    groups = [[Step("")]]
    for row in rows:
        if row.action:
            groups.append([])
        groups[-1].append(row)
    return [
        replace(
            group[0],
            ok=next((row.ok for row in reversed(group) if row.ok is not None), None),
            observation=_continued(row.observation for row in group),
            note=_continued(row.note for row in group),
            state={name: value for row in group for name, value in row.state.items()},
        )
        for group in groups
    ]


def _continued(texts: Iterable[str]) -> str:
    return "\n".join(text for text, _ in groupby(filter(None, texts)))


def _clock(rows: list[Row]) -> object:
    """The earliest time as written; of a date only the numbers, which a spreadsheet reorders."""
    cells = (row.cells.get("time", "") for row in rows)
    earliest = min((cell for cell in cells if not values.is_missing(cell)), default="")
    if day := DATE.match(earliest):
        parts = re.findall(r"[1-9]\d*|(?<![^\W\d])[^\W\d]{3}", day[0].lower())
        numbers = sorted(_MONTHS.get(part, part) for part in parts)
        return numbers, re.sub(r"^0|(?<=:\d\d):00$", "", earliest[day.end() :])
    return earliest


def _first(rows: list[Row], column: str) -> str:
    return next((row.cells[column] for row in rows if column in row.cells), "")


def goal_from(name: str) -> str:
    """The goal in a file's name: "change a tyre" for `change_a_tyre-07`."""
    return unhyphenated(name).rstrip(" ()0123456789") or name


def _outcome(rows: list[Row]) -> Outcome:
    for row in reversed(rows):
        cell = row.cells.get("outcome", "").casefold()
        if cell in get_args(Outcome):
            return cast(Outcome, cell)
        if cell in values.WORKED:
            return "success" if values.WORKED[cell] else "failure"
        if not values.is_missing(cell):
            raise LineError(row.line, f"the outcome is {cell!r}; write success, failure or unknown")
    return "unknown"
