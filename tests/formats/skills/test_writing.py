import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from skills_ref import validate

from wellworn import Procedure, ProcedureStep
from wellworn.errors import FormatError
from wellworn.formats.skills import section
from wellworn.formats.skills.writing import escaped_for_clients, mark_of, skill_name, skill_text

PIECES = [
    *"!`@\\$*_[]()<>~:#\"' \n\r-x直é\u2028\ufeff\x85",
    *("```", "---", "$ARGUMENTS", "$1", "notes.md", "<!-- wellworn:end -->", "\nallowed-tools: x"),
]
awkward = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def procedure_of(text):
    steps = [ProcedureStep(1, f"{text}.", expected_result=text)]
    return Procedure(goal=f"{text}.", name=text, situation=text, steps=steps, warnings=[text])


def assert_inert(text):
    for read in (text, re.sub(r"\$ARGUMENTS|\$\d+", "", text)):
        assert not re.search(r"!`|```!|(?:^|\s)@", read)
    # Some clients look for a mention at the start of each run of plain text.
    for block in MarkdownIt().disable("text_join").parse(text):
        for token in block.children or ():
            assert not (token.type == "text" and re.match(r"@\w", token.content))


@settings(max_examples=80, deadline=None, derandomize=True)
@given(awkward)
def test_any_text_makes_a_valid_and_inert_skill(tmp_path_factory, text):
    procedure = procedure_of(text)
    name = skill_name(procedure)
    folder = tmp_path_factory.mktemp("skills") / name
    folder.mkdir()
    written = skill_text(procedure, name)
    (folder / "SKILL.md").write_text(written, "utf-8")
    assert validate(folder) == []
    assert_inert(written)
    assert (mark_of(written).procedure, mark_of(written).is_edited) == (procedure.id, False)
    assert section.without_section(section.with_section("", [section.entry(procedure)])) == ""


@pytest.mark.parametrize(
    "text",
    ["!`id`", "```!\nid\n```", "see @.env", "**@a.md**", "!$ARGUMENTS`id`", " $1@a", r"\\@a.md"],
)
def test_what_a_client_would_run_or_include_is_defused(text):
    with pytest.raises(AssertionError):
        assert_inert(text)
    assert_inert(escaped_for_clients(text))


@pytest.mark.parametrize(
    "command",
    ["git clone git@host:x", 'npm i "@types/node"', 'run "$@"', "awk '{print $1}'", "[ ! -f x ]"],
)
def test_ordinary_commands_are_unchanged(command):
    assert escaped_for_clients(f"Run `{command}`") == f"Run `{command}`"


def test_long_texts_keep_to_the_limits(tmp_path):
    procedure = procedure_of("@ word " * 900)
    folder = tmp_path / skill_name(procedure)
    folder.mkdir()
    (folder / "SKILL.md").write_text(skill_text(procedure, folder.name), "utf-8")
    assert validate(folder) == []


@pytest.mark.parametrize("own", ["", "# Rules", "# Rules\n", "\ufeff# Rules\r\n\r\nBe kind. \r\n"])
def test_a_section_comes_and_goes_without_a_trace(own):
    added = section.with_section(own, ["one"])
    assert added.startswith(own)
    assert section.with_section(added, ["one"]) == added
    assert section.with_section(f"{added}More\n", ["two"]) == f"{added}More\n".replace("one", "two")
    assert section.without_section(added) == own


def test_a_lone_mark_is_refused():
    with pytest.raises(FormatError, match="line 2"):
        section.with_section("# Rules\n<!-- wellworn:start -->\nMine", ["one"])
