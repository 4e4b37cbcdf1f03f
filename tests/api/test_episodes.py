from datetime import UTC, date, datetime

import pytest

from tests.api.stored import all_text
from wellworn import Episode, InputError, NotFoundError, Step


def release(name="run-1", outcome="success"):
    commands = ["make changelog", "make dist", "twine upload dist/*"]
    steps = tuple(Step("bash", {"command": command}, ok=True) for command in commands)
    return Episode("Publish the zebra release", steps, id=name, outcome=outcome)


def test_free_text_is_the_result_and_no_verdict(memory):
    episode = memory.record_episode(situation="Login failed", outcome="A new token fixed it")
    assert (episode.outcome, episode.result) == ("unknown", "A new token fixed it")
    assert memory.episodes.get(episode.id) == memory.episodes.get(episode.uuid) == episode
    assert memory.record_episode("Login failed", "failure").outcome == "failure"


def test_find_covers_recorded_and_learned_episodes(memory):
    memory.learn(release())
    memory.record_episode("Publish the zebra release again", "It was refused")
    memory.record_episode("The printer jammed", "Cleared it")
    assert len(memory.episodes.find("publish the zebra release")) == 2
    assert memory.episodes.find("bake a cake") == []


def test_filters_apply_before_the_limit(memory):
    for day in range(1, 9):
        at = datetime(2026, 3, day, 12, tzinfo=UTC)
        memory.record_episode("The nightly backup timed out", succeeded=day != 2, at=at)

    def days(**filters):
        found = memory.episodes.find("nightly backup timed out", **filters)
        listed = memory.episodes.list(**filters)
        assert {e.uuid for e in found} == {e.uuid for e in listed}
        return [episode.at.day for episode in listed]

    assert days(outcome="failure", limit=1) == [2]
    assert days(since="2026-03-06T12:00Z", until="2026-03-08T12:00Z") == [7, 6]
    assert days(since=date(2026, 4, 1)) == []


def test_lessons_follow_an_outcome_that_is_set_later(memory):
    memory.learn(release())
    assert memory.procedures.list()
    changed = memory.episodes.set_outcome("run-1", "failure", result="It was yanked")
    assert (changed.outcome, changed.basis) == ("failure", "stated")
    memory.learn(release())
    assert memory.episodes.get("run-1").result == "It was yanked"
    assert memory.procedures.list() == []
    memory.episodes.set_outcome("run-1", "success")
    assert memory.procedures.list()


def test_a_forgotten_episode_takes_its_lessons_and_stays_gone(memory):
    memory.learn(release())
    memory.episodes.forget("run-1")
    memory.learn(release())
    assert "zebra" not in all_text(memory) and "twine" not in all_text(memory)
    with pytest.raises(NotFoundError):
        memory.episodes.get("run-1")


def test_a_name_that_two_episodes_have_is_refused(memory):
    for name in ("T_1%", "T_1%", "T21"):
        memory.record_episode("Reopened", id=name)
    assert memory.episodes.get("T21").id == "T21"
    with pytest.raises(InputError, match="2 episodes"):
        memory.episodes.get("T_1%")


@pytest.mark.parametrize(
    "call",
    [
        lambda episodes: episodes.record(" "),
        lambda episodes: episodes.record("x", None),
        lambda episodes: episodes.record("x", at="yesterday"),
        lambda episodes: episodes.record("x", steps=[{"input": {}}]),
        lambda episodes: episodes.list(outcome="good"),
        lambda episodes: episodes.list(since=3),
        lambda episodes: episodes.set_outcome("abcd", "reopened"),
    ],
)
def test_a_wrong_call_is_refused(memory, call):
    with pytest.raises(InputError):
        call(memory.episodes)
    assert memory.episodes.list() == []
