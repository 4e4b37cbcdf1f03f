"""Episode lines as people and other programs write them."""

import json

import pytest

from wellworn import read_episodes
from wellworn.errors import FormatError


@pytest.fixture
def read(tmp_path):
    def read(step=None, **fields):
        path = tmp_path / "runs.jsonl"
        record = {"goal": "Brew tea", "steps": [{"action": "bash", **(step or {})}], **fields}
        path.write_text(json.dumps(record) + "\n")
        (episode,) = read_episodes(path)
        return episode

    return read


def test_steps_and_the_start_may_be_plain_text(read):
    episode = read(steps=["Fill the kettle", "Boil"], start="A kitchen", at="")
    assert [step.action for step in episode.steps] == ["Fill the kettle", "Boil"]
    assert (episode.start.observation, episode.at) == ("A kitchen", None)


@pytest.mark.parametrize(
    ("given", "field", "expected"),
    [
        ({"input": "ls -l"}, "command", "ls -l"),
        ({"input": ["ls", "a b"]}, "command", "ls 'a b'"),
        ({"action": "get_order", "input": '{"id": 7}'}, "input", {"id": 7}),
        ({"action": "search", "input": "shoes"}, "input", {"input": "shoes"}),
        ({"observation": {"status": 429}}, "observation", '{"status": 429}'),
        ({"observation": 0}, "observation", "0"),
        ({"ok": 0}, "ok", False),
    ],
)
def test_looser_forms_of_a_step(read, given, field, expected):
    assert getattr(read(given).steps[0], field) == expected


@pytest.mark.parametrize(
    ("given", "expected"), [(True, "success"), (False, "failure"), ("Failed", "failure")]
)
def test_other_words_for_an_outcome(read, given, expected):
    assert read(outcome=given).outcome == expected


def test_another_programs_fields_are_ignored_even_under_our_names(read):
    step = {"offers": [{"price": 3}], "prompt": ["a"], "declined": "no"}
    fields = {"source": {"repo": "x"}, "result": {"score": 1}, "uuid": "abc", "basis": "human"}
    assert read(step, **fields) == read()


def test_fields_that_a_transcript_has_too_do_not_make_it_one(read):
    assert read(type="user", message={"role": "user"}, sessionId="a") == read()


@pytest.mark.parametrize("fields", [{"outcome": ["success"]}, {"outcome": 1}, {"at": "Monday"}])
def test_what_could_be_misread_is_still_refused(read, fields):
    with pytest.raises(FormatError, match=":1: "):
        read(**fields)
