from uuid import uuid4

import pytest

from tests.learn.fixes.runs import called, failed, ran, refused
from wellworn.learn.fixes import followed
from wellworn.model.fix import Change, Fix

ERROR = "No module named yaml"
INSTALL = Change("run", "uv add <name>")
RUNNER = Change("replace", "uv run pytest <arguments>", "pytest <arguments>")


@pytest.mark.parametrize(
    ("change", "steps", "expected"),
    [
        (INSTALL, [ran("ls"), ran("uv add yaml"), ran("pytest")], True),
        (INSTALL, [ran("uv add yaml && pytest")], True),
        (INSTALL, [ran("uv add yaml"), failed("pytest", ERROR)], False),
        (INSTALL, [ran("uv add yaml")], None),
        (INSTALL, [ran("uv add yaml", declined=True), ran("pytest")], None),
        (INSTALL, [ran("pip install yaml"), ran("pytest")], None),
        (INSTALL, [ran("echo uv add yaml"), ran("pytest")], None),
        (RUNNER, [failed("uv run pytest a", "1 failed")], True),
        (RUNNER, [failed("uv run pytest a", ERROR)], False),
        (Change("set", "A=1"), [ran("export A=1"), ran("pytest")], True),
        (Change("advice", "Run `make deps` first."), [ran("make deps"), ran("pytest")], True),
        (Change("advice", "Run make deps first."), [ran("make deps"), ran("pytest")], True),
        (INSTALL, [], None),
    ],
)
def test_following_a_command(change, steps, expected):
    assert followed(Fix(uuid4(), ERROR, (change,), command="pytest"), steps) is expected


def test_following_an_argument():
    fix = Fix(
        uuid4(), "too many rows", (Change("argument", "100", "<limit>", "limit"),), tool="get"
    )
    assert followed(fix, [called("get", limit=100)]) is True
    assert followed(fix, [refused("get", "too many rows", limit=100)]) is False
    assert followed(fix, [called("get", limit=7)]) is None
