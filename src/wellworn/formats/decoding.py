"""JSON as programs and people really write it."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from wellworn.formats.files import LineError, as_text
from wellworn.formats.limits import MAX_RECORD_VALUES

# Takes what the fast parser refuses: half a surrogate pair, a raw tab in a string, NaN.
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x00\x1a]*")


def decode(data: bytes) -> Any:
    """The one value in the data."""
    found = [value for _, value in islice(decode_all(data), 2)]
    if len(found) != 1:
        raise LineError(1, "expected one JSON value")
    return found[0]


def decode_all(data: bytes, max_values: int = MAX_RECORD_VALUES) -> Iterator[tuple[int, Any]]:
    """Each value in the data, with the line on which it starts."""
    if len(data) > max_values and sum(map(data.count, b",[{")) > max_values:
        raise LineError(1, f"holds more than {max_values:,} values, the limit for one record")
    try:
        value = msgspec.json.decode(data)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        # A crash can leave NULs before a record, which would pass for a wide encoding.
        yield from _decode_leniently(as_text(data.lstrip(b"\0")))
    else:
        yield 1, value


def _decode_leniently(text: str) -> Iterator[tuple[int, Any]]:
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = _LENIENT.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            message = f"not valid JSON: {cause[0].lower()}{cause[1:]} at column {error.colno}"
            raise LineError(error.lineno, message) from error
        except RecursionError as error:
            raise LineError(line, "the JSON is nested too deeply") from error
        except ValueError as error:
            raise LineError(line, "the JSON holds a number with too many digits") from error
        yield line, value
