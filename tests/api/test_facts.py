import math
from uuid import uuid4

import pytest

from tests.api.stored import all_text
from wellworn import InputError, NotFoundError
from wellworn.api.memory import session_of
from wellworn.model.injection import Conversation, Injection
from wellworn.model.instant import now
from wellworn.store import injections


def test_a_new_value_supersedes_the_old_which_keeps_its_dates(memory):
    memory.learn_fact("subscription_tier", "starter")
    memory.learn_fact("Subscription tier", "pro", source="billing")
    old, new = memory.facts.history("subscription_tier")
    assert (old.value, new.value, new.source) == ("starter", "pro", "billing")
    assert old.since < old.until == new.since and new.until is None
    assert memory.facts.list() == [memory.facts.get("subscription_tier")] == [new]
    text = memory.recall("which subscription tier?").text
    assert "pro" in text and "starter" not in text


def test_saying_it_again_makes_no_history(memory):
    for value in (1, 1, True):
        memory.learn_fact("seats", value)
    assert [repr(fact.value) for fact in memory.facts.history("seats")] == ["1", "True"]


@pytest.mark.parametrize("value", [0, 2.5, None, "", ["de", "fr"], {"city": "Köln"}])
def test_a_value_comes_back_as_it_went_in(memory, value):
    memory.learn_fact("detail", value)
    assert memory.facts.get("detail").value == value


def test_find_gives_what_fits_and_nothing_else(memory):
    memory.learn_fact("deployRegion", "eu-central-1")
    memory.learn_fact("favourite_colour", "green")
    assert [f.value for f in memory.facts.find("which region do we deploy to?")] == ["eu-central-1"]
    assert memory.facts.find("rotate this photo") == []
    assert memory.facts.get("unheard of") is None


def test_forget_erases_every_value(memory):
    memory.learn_fact("home_town", "Timbuktu")
    memory.learn_fact("home_town", "Zanzibar")
    memory.facts.forget("home_town")
    assert not any(word in all_text(memory) for word in ("timbuktu", "zanzibar"))
    with pytest.raises(NotFoundError, match="home_town"):
        memory.facts.forget("home_town")


def test_a_secret_is_not_kept(memory):
    memory.learn_fact("db_password", "hunter2hunter2")
    memory.learn_fact("database", {"url": "postgresql://app:hunter2hunter2@db/shop"})
    assert "hunter2" not in all_text(memory)


@pytest.mark.parametrize(
    ("key", "value"),
    [(" ", 1), (7, 1), ("k" * 301, 1), ("k", math.nan), ("k", object()), ("k", "x" * 10_001)],
    ids=range(6),
)
def test_a_bad_fact_is_refused(memory, key, value):
    with pytest.raises(InputError):
        memory.learn_fact(key, value)
    assert memory.facts.list() == []


@pytest.mark.meaning
def test_one_recall_gives_each_kind_only_where_it_fits(memory):
    memory.learn_fact("subscription_tier", "pro")
    memory.record_episode("Login failed because the session token had expired", "Issued a new one")
    memory.refine_procedure("troubleshoot_login", "Check token expiry first.")
    text = memory.recall("user can't sign in").text
    assert "Check token expiry first." in text and "session token had expired" in text
    assert "subscription" not in text
    text = memory.recall("which subscription does this customer have?").text
    assert "subscription_tier: pro" in text and "token" not in text


@pytest.mark.meaning
def test_a_question_finds_the_key_however_foreign_the_value(memory):
    memory.learn_fact("name", "Ada")
    memory.learn_fact("database", "PostgreSQL 16")
    assert [fact.key for fact in memory.recall("what is the user's name?").facts] == ["name"]
    found, _ = memory.facts.find("what database does the project use?")
    assert found.key == "database"
    assert not memory.recall("what is the user doing wrong?")


def test_forgetting_reaches_the_log_of_injected_text(memory):
    fact = memory.learn_fact("home_town", "Zanzibar")
    episode = memory.record_episode("Flew to Timbuktu")
    with session_of(memory).write() as tx:
        for item_id, text in ((fact.id, fact.text), (episode.uuid, episode.goal)):
            told = Injection(uuid4(), now(), Conversation("codex", "c1"), "prompt", text, False)
            injections.add(tx, memory.project, told, {item_id: "whole"})
    memory.facts.forget("home_town")
    memory.episodes.forget(episode.uuid)
    assert not any(word in all_text(memory) for word in ("timbuktu", "zanzibar"))


@pytest.mark.parametrize("blank", ["", "  ", "\n\t", "\xa0\u200b"])
def test_a_blank_replaces_no_value(memory, blank):
    memory.facts.set("region", "north")
    with pytest.raises(InputError, match="a blank would replace"):
        memory.facts.set("Region", blank)
    assert [fact.value for fact in memory.facts.history("region")] == ["north"]


def test_a_pinned_fact_comes_with_every_recall_of_its_subject(memory):
    ada = memory.scope(subject="ada")
    ada.learn_fact("language", "German", pinned=True)
    ada.learn_fact("language", "Dutch")

    for request in ("where is my parcel", "yes", "which language"):
        assert [fact.value for fact in ada.recall(request).facts] == ["Dutch"]
    assert "language: Dutch" in ada.recall("yes").text
    assert not memory.scope(subject="ben").recall("which language")
    assert not memory.recall("which language")
    assert not ada.facts.pin("language", False).pinned
    assert not ada.recall("where is my parcel")


def test_subjects_see_only_the_shared_facts_and_only_as_they_are_now(memory):
    ada = memory.scope(subject="ada")
    memory.learn_fact("return_policy", "Draft: refuse every return")
    memory.learn_fact("return_policy", "30 days")
    memory.learn_fact("return_margin", "12 percent")
    assert ada.facts.list() == ada.facts.find("return policy") == []

    shared = memory.facts.share("return_policy")
    assert ada.facts.get("Return policy") == shared
    assert ada.facts.list() == ada.facts.history("return_policy") == [shared]
    assert ada.facts.find("return policy") == ada.recall("return policy").facts == [shared]
    assert memory.facts.find("return policy")[0] == shared
    assert memory.learn_fact("return_policy", "60 days").shared

    memory.facts.share("return_policy", False)
    assert ada.facts.list() == ada.facts.find("return policy") == []
    assert ada.facts.get("return_policy") is None


def test_a_subjects_own_fact_stands_in_for_the_shared_one(memory):
    ada, ben = memory.scope(subject="ada"), memory.scope(subject="ben")
    shared = memory.learn_fact("return_policy", "30 days", shared=True, pinned=True)
    own = ada.learn_fact("return_policy", "90 days")

    assert ada.facts.list() == ada.recall("return policy").facts == [own]
    assert ben.recall("hello there").facts == [shared]
    assert memory.subjects.forget("ada")["facts"] == 1
    assert ada.facts.list() == [shared]


def test_a_subject_neither_shares_a_fact_nor_changes_a_shared_one(memory):
    ada = memory.scope(subject="ada")
    ada.learn_fact("home_town", "Zanzibar")
    memory.learn_fact("return_policy", "30 days", shared=True)

    with pytest.raises(InputError, match="with no subject"):
        ada.facts.share("home_town")
    for change in (ada.facts.forget, ada.facts.pin, ada.facts.share):
        with pytest.raises(InputError, match="the project's fact"):
            change("return_policy")
    assert [fact.key for fact in memory.scope(subject="ben").facts.list()] == ["return_policy"]


def test_an_export_keeps_what_is_pinned_and_shared(memory, tmp_path):
    memory.learn_fact("return_policy", "30 days")
    memory.facts.share("return_policy")
    memory.facts.pin("return_policy")
    memory.export(tmp_path / "export.jsonl")

    other = memory.scope(project="other")
    other.load(tmp_path / "export.jsonl")
    assert "30 days" in other.scope(subject="ada").recall("yes").text


def test_a_transaction_keeps_all_of_its_changes_or_none(memory):
    with pytest.raises(InputError), memory.transaction():
        memory.learn_fact("plan", "pro")
        memory.procedures.add("")
    assert memory.facts.list() == []
    with memory.transaction():
        memory.learn_fact("plan", "pro")
        memory.procedures.add("Upgrade a plan")
    assert (memory.facts.get("plan").value, len(memory.procedures.list())) == ("pro", 1)
