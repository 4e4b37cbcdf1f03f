"""Holds a public surface against the text file that records it."""

import os
from collections.abc import Iterable
from pathlib import Path

import pytest

_BROKEN = """\
These lines of {file} no longer hold. A release promised them, and programs rely on them:
bring them back. Edit a line by hand only to widen it, so that every call that worked still does.
"""
_NEW = """\
These lines are not in {file}. What is released can never be taken back. If that is meant,
document it and record it: RECORD_SURFACE=1 pytest tests/surface
"""


def hold(name: str, lines: Iterable[str]) -> None:
    """Fail unless `tests/surface/<name>.txt` holds exactly these lines, in any order.

    Each line is one promise and names its owner, such as `learn --json`, so that an addition only
    adds lines. `RECORD_SURFACE=1` records additions, and never a removal or a change.
    """
    file = Path(__file__).with_name(f"{name}.txt")
    present = list(dict.fromkeys(lines))
    recorded = file.read_text("utf-8").splitlines() if file.exists() else []
    broken, new = _missing(recorded, present), _missing(present, recorded)
    if new and not broken and os.environ.get("RECORD_SURFACE"):
        file.write_text("".join(f"{line}\n" for line in present), "utf-8", newline="\n")
    elif broken or new:
        report = _listed(_BROKEN, "-", broken, file) + _listed(_NEW, "+", new, file)
        pytest.fail(report, pytrace=False)


def _missing(lines: list[str], among: list[str]) -> list[str]:
    known = set(among)
    return [line for line in lines if line not in known]


def _listed(heading: str, sign: str, lines: list[str], file: Path) -> str:
    listed = "".join(f"  {sign} {line}\n" for line in lines)
    return listed and heading.format(file=f"tests/surface/{file.name}") + listed
