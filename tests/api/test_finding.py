"""Facts, episodes and open tasks: a search ranks and returns, and only unasked advice is gated."""

import pytest

from tests.api.stored import all_text
from wellworn import Episode, Memory, Step

CHATTER = "Ann: How was the week? Bob: Busy, as always, but the weather was kind.\n"
WORD = "marrowgate"


def talk(middle):
    return f"{CHATTER * 90}{middle}\n{CHATTER * 90}"


@pytest.mark.meaning
def test_a_fact_is_found_in_other_words_than_its_own(memory):
    known = {"subscription_tier": "pro", "timezone": "Europe/Vienna", "browser": "Firefox"}
    for key, value in known.items():
        memory.learn_fact(key, value)

    assert memory.facts.find("What plan is the user on?")[0].key == "subscription_tier"
    assert [fact.key for fact in memory.recall("Which subscription do I have?").facts] == [
        "subscription_tier"
    ]
    assert not memory.recall("Write a limerick about a walrus")
    assert len(memory.facts.find("Write a limerick about a walrus", limit=2)) == 2
    assert len(memory.recall("Write a limerick about a walrus", abstain=False).facts) == 3


@pytest.mark.parametrize("words_alone", [True, pytest.param(False, marks=pytest.mark.meaning)])
def test_one_rare_word_finds_the_middle_of_a_long_episode(memory, words_alone):
    memory.record_episode("The nightly import stopped, and the proxy was to blame", "Restarted it")
    wanted = memory.record_episode(talk(f"Bob: The cause was the {WORD} proxy."))
    memory.record_episode(talk("Bob: I planted tomatoes."))

    assert memory.episodes.find(WORD)[0].uuid == wanted.uuid
    assert f"The cause was the {WORD} proxy." in memory.recall(f"the {WORD} proxy").text


@pytest.mark.meaning
def test_a_passage_is_found_by_its_meaning(memory):
    news = "Bob: I adopted a greyhound from the shelter. He sleeps on the sofa and chews my shoes. "
    wanted = memory.record_episode(f"{CHATTER * 12}{news * 2}\n{CHATTER * 12}")
    for other in ("I repainted my kitchen.", "My train was late again."):
        memory.record_episode(f"{CHATTER * 12}Bob: {other}\n{CHATTER * 12}")

    assert memory.episodes.find("Who has a new dog?")[0].uuid == wanted.uuid


def test_what_the_user_said_later_in_a_run_finds_it(memory):
    steps = (Step("look_up"), Step("refund", prompt=f"It went through {WORD}"))
    memory.learn([Episode("Refund my parcel", steps)])
    memory.learn([Episode("Fix the build", steps, folder="/work/shop", conversation="c1")])

    assert {each.goal for each in memory.episodes.find(WORD)} == {
        "Refund my parcel",
        "Fix the build",
    }


@pytest.mark.parametrize("words_alone", [True, pytest.param(False, marks=pytest.mark.meaning)])
def test_the_newest_of_many_like_episodes_comes_first(memory, words_alone):
    for day in (*range(1, 29, 2), *range(28, 0, -2)):
        for month in (2, 1):
            at = f"2026-{month:02}-{day:02}T12:00:00Z"
            memory.record_episode("The backup failed on a full disk", "Freed some room", at=at)
    old = memory.record_episode("The backup failed on disk D7741", "Swapped it", at="2020-01-01")

    found = memory.episodes.find("backup failed on a full disk", limit=2)
    assert [f"{each.at:%m-%d}" for each in found] == ["02-28", "02-27"]
    assert memory.recall("the backup failed on a full disk").episodes == found[:1]
    assert memory.episodes.find("backup failed on disk D7741")[0].uuid == old.uuid


@pytest.mark.meaning
def test_forgetting_a_long_episode_takes_every_passage_with_it(memory):
    kept = memory.record_episode(f"{CHATTER * 9}Bob: It was the {WORD} proxy.\n{CHATTER * 9}")
    memory.episodes.forget(kept.uuid)

    assert memory.episodes.find(WORD) == []
    assert WORD not in all_text(memory)


def test_a_request_that_fits_an_open_task_brings_its_handoff(memory):
    ada = memory.scope(subject="ada")
    task = ada.tasks.open("Move the invoices to the new bank account")
    task.working.remember_blocker("The bank has not confirmed the account")
    assert not task.advice

    advice = ada.recall("move the invoices to the new bank account")
    assert [(each.id, each.text) for each in advice.tasks] == [(task.id, task.handoff())]
    assert "The bank has not confirmed" in advice.text
    assert not ada.recall("where is my parcel")
    for other in (memory, memory.scope(subject="ben")):
        assert not other.recall(task.goal, abstain=False)

    task.close("success")
    assert ada.recall(task.goal).tasks == []


@pytest.mark.meaning
def test_an_open_task_is_recalled_in_other_words_and_not_by_its_subject_alone(memory):
    memory.tasks.open("Migrate the billing service to PostgreSQL")

    assert memory.recall("let's carry on with the billing migration to Postgres").tasks
    assert not memory.recall("add a refund button to the billing page").tasks


@pytest.mark.parametrize("embedder", ["none", pytest.param("default", marks=pytest.mark.meaning)])
def test_asking_after_an_open_task_brings_it_however_much_is_talk(store_address, embedder):
    asked = {
        "hi, any news on my clinics migration?": True,
        "Good morning! Have the clinics been migrated?": True,
        "could I get an update on the migration": True,
        "hi, any news on my invoice?": False,
        "any news?": False,
        "update the clinics": False,
        "how do I migrate my calendar?": False,
    }
    with Memory(store_address, "shop", embedder=embedder) as memory:
        memory.tasks.open("Migrate Tom's 3 clinics")
        assert {text: bool(memory.recall(text).tasks) for text in asked} == asked


def test_a_forgotten_open_task_leaves_nothing(memory):
    memory.tasks.forget(memory.tasks.open(f"Replace the {WORD} proxy").id)
    assert WORD not in all_text(memory)
