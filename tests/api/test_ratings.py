from uuid import uuid4

import pytest

from wellworn import InputError, NotFoundError

ASK = "rotate the TLS certificate"


@pytest.fixture
def procedure(memory):
    return memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])


def offer_of(memory):
    return memory.recall(ASK).procedures[0].id


def test_ratings_update_the_effectiveness(memory, procedure):
    memory.rate(offer_of(memory), helped=True, reward=0.5)
    memory.rate(str(offer_of(memory))[:8], helped=False, reward=-0.25)
    offer_of(memory)
    e = memory.procedures.get(procedure.id).effectiveness
    assert (e.times_retrieved, e.times_applied, e.success_when_applied) == (3, 2, 1)
    assert e.avg_reward_delta == 0.125


def test_an_offer_has_one_vote_and_the_last_word_counts(memory, procedure):
    offer = offer_of(memory)
    memory.rate(offer, helped=True)
    memory.rate(offer, helped=True)
    assert memory.procedures.get(procedure.id).standing.helped == 1
    memory.rate(offer, helped=False)
    standing = memory.procedures.get(procedure.id).standing
    assert (standing.helped, standing.failed) == (0, 1)


def test_bad_ratings_are_refused_and_count_nothing(memory, procedure):
    offer = offer_of(memory)
    with pytest.raises(NotFoundError, match="no offer"):
        memory.rate(uuid4(), helped=True)
    with pytest.raises(InputError, match="reward"):
        memory.rate(offer, helped=True, reward=float("nan"))
    with pytest.raises(InputError, match="helped"):
        memory.rate(offer, helped="no")
    assert memory.procedures.get(procedure.id).effectiveness.times_applied == 0


def test_a_method_that_keeps_failing_is_a_caution_until_it_is_rewritten(memory, procedure):
    for _ in range(3):
        memory.rate(offer_of(memory), helped=False, reason="certbot is not installed")
    advice = memory.recall(ASK)
    assert not advice.procedures and "certbot is not installed" in advice.text
    assert memory.procedures.list() == []
    assert [p.id for p in memory.procedures.list(kind="caution")] == [procedure.id]

    memory.rate(advice.cautions[0].id, helped=True)
    assert memory.procedures.get(procedure.id).kind == "caution"

    memory.procedures.edit(procedure.id, steps=["acme.sh --renew"])
    assert memory.recall(ASK).procedures[0].procedure.id == procedure.id
    assert [(v.helped, v.failed) for v in memory.procedures.history(procedure.id)] == [
        (0, 3),
        (0, 0),
    ]


def test_a_long_good_record_outlasts_a_few_failures_but_not_many(memory, procedure):
    kinds = [
        memory.procedures.rate(procedure.id, helped).kind for helped in [True] * 20 + [False] * 6
    ]
    assert (kinds[22], kinds[25]) == ("method", "caution")


def test_a_subjects_reason_stays_out_of_the_shared_caution(memory, procedure):
    alice = memory.scope(subject="alice")
    for _ in range(3):
        alice.rate(offer_of(alice), helped=False, reason="my account 4711 broke")
    text = memory.scope(subject="bob").recall(ASK).text
    assert "Rotate the TLS certificate" in text and "4711" not in text
