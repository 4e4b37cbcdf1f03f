"""Numbers, booleans and times, as people and spreadsheets write them."""

import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from wellworn.errors import InputError

MISSING = frozenset({"", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "\\n"})
_NO_READING = re.compile(r"[-+]?(inf|infinity|∞)|#[a-z/0]+[!?]")
TRUTHS = dict.fromkeys(("true", "yes", "wahr", "vrai", "verdadero"), True) | dict.fromkeys(
    ("false", "no", "falsch", "faux", "falso"), False
)
WORKED = (
    TRUTHS
    | dict.fromkeys(("1", "1.0", "y", "t", "ok", "pass", "passed", "success", "✓", "✔"), True)
    | dict.fromkeys(("0", "0.0", "n", "f", "fail", "failed", "failure", "error", "✗", "✘"), False)
)
SECONDS_IN = (
    dict.fromkeys(("", "s", "sec", "secs", "seconds"), 1.0)
    | dict.fromkeys(("m", "min", "mins", "minutes"), 60.0)
    | dict.fromkeys(("h", "hours"), 3600.0)
    | {"ms": 1e-3, "milliseconds": 1e-3, "us": 1e-6, "ns": 1e-9}
)

_LATEST_SECOND = 1e20
_QUANTITY = re.compile(
    r"([-+−]?(?:\d(?:[\d.,]|[ '’\xa0\u202f](?=\d{3}))*|[.,]\d+)(?:[eE][-+]?\d+)?)"
    r"\s?([^\d\s.,:-]{0,7})"
)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")
CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)\s?(?:([ap])\.?m\.?)?", re.IGNORECASE)


class Numbers:
    """Reads the numbers of one file. All of them together tell what its decimal mark is."""

    def __init__(self, cells: Iterable[str]) -> None:
        digits = (found[1] for cell in cells if (found := _QUANTITY.fullmatch(cell)))
        self._marks = set(filter(None, map(_decimal_mark, digits)))

    def quantity(self, cell: str) -> tuple[int | float, str] | None:
        """The number in a cell and its unit, or None if the cell holds something else."""
        found = _QUANTITY.fullmatch(cell)
        if not found:
            return None
        digits = re.sub(r"[ '’\xa0\u202f]", "", found[1]).replace("−", "-")
        mark = _decimal_mark(digits) or self._usual_mark(digits)
        digits = digits.replace("." if mark == "," else ",", "").replace(",", ".")
        with suppress(ValueError):
            if math.isfinite(number := float(digits)):
                return (int(digits) if digits.lstrip("+-").isdigit() else number), found[2]
        return None

    def _usual_mark(self, digits: str) -> str:
        if (grouped := _GROUPED.fullmatch(digits)) and grouped[2]:
            return "." if grouped[1] == "," else ","
        if len(self._marks) == 1:
            return next(iter(self._marks))
        if "," in digits:
            raise InputError(
                f"{digits} could be {digits.replace(',', '')} or {digits.replace(',', '.')}; "
                "write it in one of those ways"
            )
        return "."


def _decimal_mark(digits: str) -> str | None:
    """The mark that this number shows to be the decimal one, if it leaves no doubt."""
    marks = [each for each in digits if each in ".,"]
    if not marks or _GROUPED.fullmatch(digits):
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else "."


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING or bool(_NO_READING.fullmatch(cell.casefold()))


def is_quantity(cell: str) -> bool:
    return bool(_QUANTITY.fullmatch(cell))


def worked(cell: str) -> bool | None:
    if is_missing(cell):
        return None
    if cell.casefold() not in WORKED:
        raise InputError(f"ok is {cell!r}; write yes or no, or leave it blank")
    return WORKED[cell.casefold()]


def seconds(cell: str, unit: str, numbers: Numbers) -> float:
    """A time as seconds since whatever it is counted from."""
    if not abs(time := _seconds(cell, unit, numbers)) < _LATEST_SECOND:
        raise InputError(f"the time {cell!r:.40} is too large")
    return time


def clock(cell: str, unit: str) -> float:
    """The seconds in a cell that matches CLOCK. Two parts are m:ss, unless `unit` says h:mm."""
    [(first, second, third, half)] = CLOCK.findall(cell)
    hours, minutes, rest = (float(part.replace(",", ".") or 0) for part in (first, second, third))
    if not first and (half or unit in ("h:mm", "hh:mm")):
        hours, minutes, rest = minutes, rest, 0
    if half:
        hours = hours % 12 + (12 if half.lower() == "p" else 0)
    return 3600 * hours + 60 * minutes + rest


def _seconds(cell: str, unit: str, numbers: Numbers) -> float:
    if CLOCK.fullmatch(cell):
        return clock(cell, unit)
    parts = [numbers.quantity(part) for part in re.split(r"(?<=[hmn]) ?(?=\d)", cell)]
    if all(part and part[1] in SECONDS_IN for part in parts):
        return sum(n * SECONDS_IN.get(u or unit, 1.0) for n, u in filter(None, parts))
    if moment := date_and_time(cell):
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    raise InputError(
        f"the time {cell!r} cannot be read; write seconds, m:ss, h:mm:ss or 2026-03-31T09:30:00"
    )


def date_and_time(cell: str) -> datetime | None:
    if ":" in cell or "T" in cell:
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(cell)
            return moment.astimezone(UTC) if moment.tzinfo else moment
    return None
