"""Parses a run's times together, since one alone may be ambiguous (23:58, 03/04)."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import pairwise

from wellworn.errors import InputError
from wellworn.formats.timeline import values
from wellworn.formats.timeline.table import Row, at_line
from wellworn.utf8 import LineError

HOUR, DAY = 3600, 86_400
# An earlier time is read as the next day's if the pause is then no longer than this.
LONGEST_PAUSE = 6 * HOUR
DATE = re.compile(
    r"(?:[^\W\d]{2,9}\.?,? )?\w{1,9}[ /.-]{1,2}\w{1,9}[ ,/.-]{1,2}\d{1,4}(?:,? +(?:at )?|T)(?=\d+:)"
)
_IN_CJK = re.compile(r"^(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일] ?")
_ZONE = re.compile(r" ?(?:(?<![A-Z])(?![AP]M)([A-Z]{1,5}))? ?(?:([-+])(\d\d):?(\d\d)?)?$")
_SPELLINGS = (
    *("%Y %m %d", "%Y %b %d", "%d %b %Y", "%b %d %Y", "%d %m %Y", "%m %d %Y"),
    *("%d %b %y", "%b %d %y", "%d %m %y", "%m %d %y", "%y %m %d"),
)
_AS_ISO = "write the dates as 2026-03-31"


def times_of(rows: list[Row], unit: str, numbers: values.Numbers) -> tuple[dict[int, float], bool]:
    """The seconds of each row that has a time, by its line, and whether they come with dates."""
    rows = [row for row in rows if not values.is_missing(row.cells.get("time", ""))]
    cells = _with_dates(rows)
    cells = {line: _IN_CJK.sub(r"\1-\2-\3 ", cell) for line, cell in cells.items()}
    dates = {line: found[0] for line, cell in cells.items() if (found := DATE.match(cell))}
    if dates and not all(map(values.date_and_time, cells.values())):
        return _dated(cells, dates), True
    times = {}
    for row in rows:
        with at_line(row.line):
            times[row.line] = values.seconds(cells[row.line], unit, numbers)
    if cells and all(map(values.CLOCK.fullmatch, cells.values())):
        # 23:58 is minutes and seconds, unless the run only makes sense across midnight.
        of_day = {line: values.clock(cell, "h:mm") for line, cell in cells.items()}
        return _across_midnight(of_day, sure=of_day == times) or times, False
    return times, bool(dates)


def _with_dates(rows: list[Row]) -> dict[int, str]:
    """Each row's time, after its `date` if that column changes during the run."""
    cells, date = {row.line: row.cells["time"] for row in rows}, ""
    changes = len({row.cells["date"] for row in rows if "date" in row.cells}) > 1
    if changes and all(map(values.CLOCK.fullmatch, cells.values())):
        for row in rows:
            date = row.cells.get("date", date)
            cells[row.line] = f"{date} {cells[row.line]}".strip()
    return cells


def _across_midnight(times: dict[int, float], *, sure: bool) -> dict[int, float] | None:
    """Times of day with a day added after midnight; None if the run does not pass it."""
    if max(times.values()) >= DAY or not next(iter(times.values())):
        return None  # counted from the run's beginning
    # Two rows are in order one way or the other, and so cannot show that the newest is first.
    for lines in (list(times), list(times)[::-1])[: 1 + (len(times) > 2)]:
        falls = [(a, b) for a, b in pairwise(lines) if times[b] < times[a]]
        if len(falls) == 1 and times[falls[0][1]] + DAY - times[falls[0][0]] <= LONGEST_PAUSE:
            after = set(lines[lines.index(falls[0][1]) :])
            return {line: time + DAY * (line in after) for line, time in times.items()}
    for before, later in pairwise(times):
        if sure and times[before] - times[later] > DAY / 2:
            cause = "the clock goes back by half a day or more, perhaps past midnight"
            raise LineError(later, f"{cause}; add the dates, as in 2026-03-31 09:30")
    return None


def _dated(cells: dict[int, str], dates: dict[int, str]) -> dict[int, float]:
    clocks, zones = {}, set()
    for line, cell in cells.items():
        if line not in dates:
            raise LineError(line, f"the time {cell!r:.40} has no date, and others have one")
        rest = cell.removeprefix(dates[line])
        zone = _ZONE.search(rest)
        assert zone  # every part of it is optional
        zones.add(zone[1] if not zone[2] else None)
        if len(zones) > 1:
            raise LineError(line, "the time zone changes; write offsets, such as +01:00")
        east = int(f"{zone[2]}1") * (HOUR * int(zone[3]) + 60 * int(zone[4] or 0)) if zone[2] else 0
        with at_line(line):
            if not values.CLOCK.fullmatch(rest := rest[: zone.start()]):
                raise InputError(f"the time {cell!r:.60} cannot be read; write 2026-03-31 09:30:00")
            clocks[line] = values.clock(rest, "h:mm") - east
    days = _days(dates)
    return {line: DAY * days[dates[line]] + clock for line, clock in clocks.items()}


def _days(dates: dict[int, str]) -> dict[str, int]:
    """The number of each date's day, counted from the earliest."""
    written = list(dict.fromkeys(dates.values()))
    if len(written) == 1:  # so it does not matter how it is meant
        return {written[0]: 0}
    # With dots the day comes first, wherever they are used.
    dotted = "." in written[0]
    spellings = [each for each in _SPELLINGS if not (dotted and each.startswith(("%m", "%y")))]
    readings = {found for each in spellings if (found := _read(written, each))}
    if len(readings) > 1:  # a run goes on into the next day, not the next month
        readings = {found for found in readings if _is_daily(found)} or readings
    if len(readings) == 1:
        return dict(zip(written, readings.pop(), strict=True))
    unread = (date for date in written if not any(_read([date], each) for each in spellings))
    date = next(unread, written[1])
    line = next(line for line in dates if dates[line] == date)
    cause = "could have its day or its month first" if readings else "cannot be read"
    raise LineError(line, f"the date {date.strip(' ,T')!r} {cause}; {_AS_ISO}")


def _read(dates: list[str], spelling: str) -> tuple[int, ...] | None:
    with suppress(ValueError):
        days = [datetime.strptime(_parts(date), spelling).toordinal() for date in dates]
        first = min(days)
        return tuple(day - first for day in days)
    return None


def _parts(date: str) -> str:
    """The date's three parts: "mar 4 2026" for "Wed, March 4th, 2026 at"."""
    bare = re.sub(r"(?<=\d)(?:st|nd|rd|th|t)\b|\bat\b", "", date.lower())
    return " ".join(part if part.isdigit() else part[:3] for part in re.findall(r"\w+", bare)[-3:])


def _is_daily(days: Iterable[int]) -> bool:
    return all(later - earlier <= 1 for earlier, later in pairwise(sorted(days)))
