"""Points in time, in UTC and to the nanosecond."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any

from wellworn.errors import InputError
from wellworn.model.arguments import invalid_argument

_RFC_3339 = re.compile(
    r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d)(?:\.(\d+))?([Zz]|[+-]\d\d:\d\d)", re.ASCII
)
_OURS = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d{1,6})?Z", re.ASCII)


class Instant(datetime):
    """A `datetime` that also keeps the nanoseconds of the document that it was read from."""

    nanosecond: int = 0
    """The three digits after the microseconds."""

    @classmethod
    def of(cls, moment: datetime, nanosecond: int = 0) -> Instant:
        """The same moment in UTC; one with no zone is taken as local time."""
        utc = moment.astimezone(UTC)
        instant = cls.combine(utc.date(), utc.timetz())
        instant.nanosecond = nanosecond or _nanosecond(moment)
        return instant

    @classmethod
    def parse(cls, text: str) -> Instant:
        if _OURS.fullmatch(text):  # as we write most, and quicker to read
            try:
                return cls.fromisoformat(text)
            except ValueError:
                pass
        elif match := _RFC_3339.fullmatch(text):
            day, clock, fraction, offset = match.groups("")
            with suppress(ValueError, OverflowError):
                digits = fraction[:9].ljust(9, "0")
                moment = datetime.fromisoformat(f"{day}T{clock}.{digits[:6]}{offset.upper()}")
                return cls.of(moment, int(digits[6:]))
        raise InputError(
            f"{text[:60]!r} is not an RFC 3339 time with an offset, like 2026-03-01T08:00:00Z"
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, datetime):
            return NotImplemented
        return super().__eq__(other) and self.nanosecond == _nanosecond(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = datetime.__hash__

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return Instant.parse, (rfc3339(self),)


def _nanosecond(moment: datetime) -> int:
    return moment.nanosecond if isinstance(moment, Instant) else 0


def now() -> Instant:
    return Instant.now(UTC)


When = datetime | date | str


def parse_time(when: When, what: str) -> Instant:
    """Parse a day or time from a user. A day means its start; no zone means local time."""
    try:
        moment = datetime.fromisoformat(when) if isinstance(when, str) else when
        exact = moment if isinstance(moment, datetime) else datetime.combine(moment, time())
        return Instant.of(exact)
    except (TypeError, ValueError, OverflowError) as error:
        wanted = "a day or a time, like 2026-03-01 or 2026-03-01T08:00Z"
        raise invalid_argument(what, wanted, when) from error


def sortable_time(moment: datetime) -> str:
    """RFC 3339 with all nine digits, so that the order of the texts is the order of the times."""
    utc = moment.astimezone(UTC).isoformat(timespec="microseconds").removesuffix("+00:00")
    return f"{utc}{_nanosecond(moment):03}Z"


def rfc3339(moment: datetime) -> str:
    """RFC 3339 with 0, 3, 6 or 9 fraction digits: the fewest that lose nothing."""
    text = sortable_time(moment).removesuffix("Z")
    while text.endswith("000"):
        text = text[:-3]
    return text.removesuffix(".") + "Z"
