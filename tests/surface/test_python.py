"""The Python API is what `python.txt` records, and the manual names all of it."""

import re
from pathlib import Path

import pytest

import wellworn
from tests.surface.reach import Surface, parameters_of
from tests.surface.snapshots import hold

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "python.md").read_text("utf-8")


@pytest.fixture(scope="module")
def surface():
    return Surface()


def test_it_is_as_it_was_released(surface):
    hold("python", surface.lines)


def test_the_package_shows_its_public_names_and_no_other():
    assert dir(wellworn) == sorted([*wellworn.__all__, "__version__"])
    with pytest.raises(ImportError):
        from wellworn import Session  # noqa: F401


def test_the_reference_names_every_export(surface):
    names = [line.split()[-1] for line in surface.lines if line.startswith("from ")]
    assert [name for name in names if not re.search(rf"`{name}[`(]", REFERENCE)] == []


def test_the_manual_gives_every_call_with_its_arguments(surface):
    missing = []
    for call, function in surface.calls.items():
        if call in surface.fields:  # its arguments are its fields
            continue
        name = "" if call.startswith("Wellworn") else call.rpartition(".")[2]
        if (written := f"`{name}({_written(function)})`") not in REFERENCE:
            missing.append(f"{call}: {written}")
    assert missing == []


def test_the_reference_gives_every_field(surface):
    missing = []
    for owner, fields in surface.fields.items():
        row = re.search(rf"^- `{owner}`: .*(\n  .*)*", REFERENCE, re.M)
        missing += [f"{owner}.{name}" for name in fields if not row or f"`{name}`" not in row[0]]
    assert missing == []


def _written(function):
    words = []
    for each in parameters_of(function):
        if each.kind is each.KEYWORD_ONLY and "*" not in words:
            words.append("*")
        words.append(f"**{each.name}" if each.kind is each.VAR_KEYWORD else each.name)
    return ", ".join(words)
