"""Values that one engine or the other would refuse."""

import random

import pytest

from tests.runs import run, sh
from wellworn import InputError
from wellworn.api.memory import session_of
from wellworn.store import injections

LONG = "".join(map(chr, random.Random(1).choices(range(0x4E00, 0x9FFF), k=3_000)))


@pytest.mark.parametrize(
    "text",
    ["a\0b", "a\ud83db", LONG, "word " * 1_000_000],
    ids=["nul", "surrogate", "long", "5 MB"],
)
def test_any_text_in_a_run_is_learned(memory, text):
    command = text[:3_000]
    steps = (sh(command, False, f"Error: {text}"), f"pip install {command}", command)
    assert memory.learn(run(command, *steps, conversation=command)).episodes == 1
    [episode] = memory.episodes.list()
    assert episode.steps[0].observation.startswith(f"Error: {text[0]}")


def test_an_id_that_is_no_text_is_the_callers_fault(memory):
    with (session := session_of(memory)).read() as tx, pytest.raises(InputError, match="can hold"):
        injections.latest(tx, session.project, conversation="a\ud83db")
