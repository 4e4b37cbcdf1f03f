"""The cheap test for a sign, against the real one."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.lessons.fixes.forms import BARE_GROUP, cues_of_line, cues_of_sign, normal_form
from wellworn.lessons.fixes.matching import matches_before_running
from wellworn.model.fix import Change, Fix, Sign
from wellworn.model.ids import derived_id
from wellworn.shell import split
from wellworn.text.plain import plain

PIECES = [
    *("shim", "deno", "-P", "--cov", "CI=1", "=x", "a?b", "x[1]", "--in=*.py", "12", "é", "db:up"),
    *("C:\\t\\u", "./x/(y)", " (ls)", "Get-Item", "$env:A", "`n", "\x1b[0m", "\x00", "x" * 290),
    *(
        "'",
        '"',
        "\\",
        "\\\n",
        "\n",
        "\r",
        "\t",
        ";",
        "|",
        "&&",
        "$(",
        ")",
        "#",
        "<<E",
        "/",
        ".",
        "-",
    ),
    *[" "] * 20,
]
lines = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def is_foreseen(sign, line):
    fix = Fix(derived_id("fix"), "an error", (Change("advice", "Mend it"),), signs=(sign,))
    return bool(matches_before_running([fix], plain(line)))


def signs_near(line):
    """Every run of its forms' words as a start, with each word and each part of one."""
    yield Sign(BARE_GROUP)
    for words in (normal_form(command).split(" ") for command in split(plain(line))):
        yield from (Sign(" ".join(words[:end])) for end in range(len(words) + 1))
        parts = {p for w in words for i in range(min(len(w), 8)) for p in (w[i:], w[: i + 1])}
        starts = {" ".join(words[i : i + n]) for i in range(len(words)) for n in range(3)}
        yield from (Sign(start, part) for start in starts for part in parts)


@given(lines)
def test_a_line_has_the_cues_of_every_sign_that_it_shows(line):
    cues = cues_of_line(line)
    missed = [sign for sign in signs_near(line) if not cues_of_sign(sign) <= cues]
    assert not [sign for sign in missed if is_foreseen(sign, line)]


@pytest.mark.parametrize(
    ("sign", "has_it", "lacks_it"),
    [
        (Sign("pytest"), "cd a && 'py'test -q", "uv run pytest -q"),
        (Sign("sleep 0"), "sleep 30", "sleep $n"),
        (Sign("grep", "-P"), "ls | grep -P x", "grep -E P"),
        (Sign("", "unquoted:equals"), "echo ===", "echo '==='"),
        (Sign(BARE_GROUP), "echo (pwd)", "echo $(pwd)"),
    ],
)
def test_the_cues_tell_a_mistake_from_its_remedy(sign, has_it, lacks_it):
    assert is_foreseen(sign, has_it) and cues_of_sign(sign) <= cues_of_line(has_it)
    assert not cues_of_sign(sign) <= cues_of_line(lacks_it)
