import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.subjects import measure
from tests.api.stored import all_text
from wellworn import Episode, InputError, NotFoundError, Procedure, Step

CUSTOMERS = ["Ada Okafor", "Bram Visser", "Chen Yuxi", "Dara Quill"]  # invented


def refund(name, number):
    first, last = name.split()
    user, order = f"{first}_{last}_{number}17".lower(), f"QX{number}7K2"
    email = f"{first}.{last}@example.com".lower()
    profile = {"first_name": first, "last_name": last, "email": email, "order_id": order}
    steps = (
        Step("get_customer", {"user_id": user}, True, json.dumps(profile), note=f"Hello {first}"),
        Step("refund_order", {"order_id": order}, False, f"Error: {name} must confirm {order}"),
        Step("confirm_order", {"order_id": order}, True, "ok", prompt=f"No, I am {name}"),
        Step("refund_order", {"order_id": order}, True, "refunded"),
        Step("send_receipt", {"email": email, "text": f"Dear {name}"}, True, "sent"),
    )
    goal = f"I am {name} ({user}) and I want a refund of order {order}"
    return Episode(goal, steps, id=user, outcome="success")


@pytest.fixture
def ada(memory):
    ada = memory.scope(subject="ada-7")
    ada.learn_fact("home_town", "Timbuktu")
    ada.learn_fact("home_town", "Zanzibar")
    ada.learn(refund("Ada Okafor", 10))
    task = ada.tasks.open("Refund the order of Ada Okafor")
    task.working.remember_decision("Okafor gets store credit", "she asked for it")
    task.close("success")
    ada.tasks.open("Call Okafor back", key="talk").working.remember_tool_call(name="dial_okafor")
    return ada


def test_nothing_private_crosses(memory, ada):
    task, episode = ada.tasks.list()[0], ada.episodes.list()[0]
    for other in (memory, memory.scope(subject="bram"), ada.scope(project="blog")):
        assert other.facts.list() == other.episodes.list() == other.tasks.list(status=None) == []
        assert other.facts.find("home town") == other.episodes.find(episode.goal) == []
        assert other.facts.get("home_town") is other.tasks.by_key("talk") is None
        for question in ("home town", episode.goal, "who gets store credit?"):
            text = other.recall(question).text
            assert "Zanzibar" not in text and "Okafor" not in text
        for reach in (other.tasks.get, other.tasks.forget):
            with pytest.raises(NotFoundError):
                reach(task.id)
        with pytest.raises(NotFoundError):
            other.episodes.set_outcome(episode.uuid, "failure")
    assert "Zanzibar" in ada.recall("home town").text


def test_learned_lessons_are_shared_and_hold_no_customer(memory):
    runs = {name: [refund(name, number)] for number, name in enumerate(CUSTOMERS, 10)}
    counts, leaks = measure(memory, runs)
    assert counts["lessons"] and counts["answers"]
    assert leaks == []


def test_the_check_for_leaks_finds_one(memory):
    memory.procedures.add("I want a refund of an order", ["Ask Okafor"])
    _, leaks = measure(memory, {"ada": [refund("Ada Okafor", 10)]})
    assert {("okafor", "a lesson"), ("okafor", "advice to a newcomer")} <= set(leaks)


def test_a_subjects_method_that_is_shared_loses_their_values(memory):
    view = memory.scope(subject="u-1")
    view.learn_fact("home_town", "Zanzibar")
    task = view.tasks.open("Bram wants a refund")
    task.working.remember_tool_call(
        name="get_order", arguments={"order_id": "HKEGXZ"}, result='{"last_name": "Visser"}'
    )
    steps = ["Open HKEGXZ for Bram visser", "Post it to Zanzibar", "Mail bv@example.com in 30 days"]
    saved = view.procedures.share(task.close("success", method=steps).procedure.id)
    assert "refund" not in memory.procedures.get(saved.id).goal
    assert saved.instructions.splitlines() == [
        "Open <order_id> for <name> <last_name>",
        "Post it to <home_town>",
        "Mail <email> in 30 days",
    ]


def test_what_a_subject_shares_loses_their_values(memory, ada):
    ada.refine_procedure("greet", "Greet Okafor warmly.", note="Okafor liked it")
    ada.refine_procedure("greet", "Greet Okafor.", note="Okafor liked it")
    ada.procedures.share("greet")
    ada.procedures.share(ada.procedures.add("Ship to Zanzibar", ["Ask Okafor"]).id)
    shared = repr([memory.procedures.list(), memory.procedures.history("greet")])
    assert "Okafor" not in shared and "Zanzibar" not in shared


def test_ordinary_words_that_a_subject_began_a_sentence_with_stay(memory):
    view = memory.scope(subject="test-account")
    view.record_episode("Login was failing. Token had expired.")
    view.refine_procedure("troubleshoot_login", "Check the account's token.")
    saved = view.procedures.share("troubleshoot_login")
    assert (saved.goal, saved.instructions) == ("Troubleshoot login", "Check the account's token.")


def test_export_holds_one_subject_whole(memory, ada):
    memory.scope(subject="bram").learn_fact("home_town", "Delft")
    document = memory.subjects.export("ada-7")
    assert [fact["value"] for fact in document["facts"][:2]] == ["Timbuktu", "Zanzibar"]
    assert (len(document["episodes"]), len(document["tasks"])) == (2, 2)
    assert "Delft" not in json.dumps(document)
    assert (memory.subjects.list(), ada.subjects.list()) == (["ada-7", "bram"], ["ada-7"])
    with pytest.raises(NotFoundError):
        ada.subjects.export("bram")


def test_erase_leaves_no_trace_and_spares_the_others(memory, ada):
    memory.scope(subject="bram").learn(refund("Bram Visser", 11))
    assert memory.subjects.forget("ada-7") == {"facts": 2, "episodes": 2, "tasks": 2}
    stored = all_text(memory)
    assert [word for word in ("ada-7", "okafor", "timbuktu", "zanzibar") if word in stored] == []
    assert memory.subjects.list() == ["bram"] and memory.procedures.list()


def test_a_view_erases_its_own_lessons_and_not_the_projects(memory):
    ada = memory.scope(subject="ada")
    memory.refine_procedure("tone", "Be brief.")
    ada.refine_procedure("tone", "Be formal.")
    fix = memory.fixes.add("No module named yaml", "Run `uv sync`.")
    ada.procedures.forget("tone")
    for forget, id in ((ada.procedures.forget, "tone"), (ada.fixes.forget, fix.id)):
        with pytest.raises(InputError, match="the project's"):
            forget(id)
    assert (ada.instructions("tone"), memory.fixes.list()) == ("Be brief.", [fix])


def test_one_memory_serves_many_subjects_from_many_threads(memory):
    procedure = memory.procedures.add("Reset a password", ["Send the link"])

    def serve(number):
        view = memory.scope(subject=f"user-{number}")
        view.learn_fact("locker_code", f"code-{number}")
        task = view.tasks.open("Reset a password")
        task.close("success", ratings=dict.fromkeys(task.offer_ids, True))
        return [fact.value for fact in view.facts.find("locker code")]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(serve, range(24))) == [[f"code-{n}"] for n in range(24)]
    assert memory.procedures.get(procedure.id).standing.helped == 24


def test_a_procedure_given_as_a_value_shares_none_of_a_subjects_requests(memory):
    given = Procedure(goal="Reset a password", cues=["I am Ada, let me in"], reason="Ada said so")
    own = memory.scope(subject="ada").procedures
    own.share(own.add_many([given])[0].id)
    assert "Ada" not in repr(memory.procedures.list())
