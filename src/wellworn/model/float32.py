"""Single-precision numbers, as the wire formats hold them."""

import math
import struct

from wellworn.model.arguments import invalid_argument


def _rounded(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def to_float32(value: float, what: str = "the number") -> float:
    """Round to single precision, as the shortest decimal that reads back to the same single."""
    try:
        exact = math.nan if isinstance(value, bool) else _rounded(value)
    except (OverflowError, struct.error):
        exact = math.nan
    if not math.isfinite(exact):
        raise invalid_argument(what, "a finite number of ordinary size", value)
    for digits in range(1, 10):
        short = float(f"{exact:.{digits}g}")
        if abs(short) < 3.4028235e38 and _rounded(short) == exact:
            return short
    return exact


def exact_float32(value: float) -> float:
    """The nearest float32 with all its digits, for use in further arithmetic."""
    return _rounded(to_float32(value))
