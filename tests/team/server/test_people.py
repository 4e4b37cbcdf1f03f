"""A person's prompts, episodes and tasks are theirs alone, and teammates still get the lessons."""

import re
from dataclasses import replace

import pytest

from tests.runs import actions, call, run, sh
from tests.support import exported
from wellworn import Memory, NotFoundError, Step
from wellworn.api import admin
from wellworn.api.memory import session_of, view_of
from wellworn.errors import AccessError
from wellworn.model.codec import to_json
from wellworn.team.server import hooks, tokens
from wellworn.team.wire.hooks import HookEvent

PRIVATE = re.compile(r"(?i)divorce|custody|solicitor|/home/alice|alice@")
ASKED = "Build the divorce timeline for my solicitor"
ERROR = "ModuleNotFoundError: No module named 'yaml'"


def holder(memory, name, role="write"):
    token, _ = tokens.create(memory, name, role, ["shop"])
    return view_of(tokens.session_for(session_of(memory), token, None))


@pytest.fixture
def alice(memory):
    return holder(memory, "alice")


@pytest.fixture
def bob(memory):
    return holder(memory, "bob", "admin")


def shell_work(conversation="a1", goal=ASKED):
    described = {"command": "make timeline", "description": "Render the custody dates"}
    return run(
        goal,
        sh("python tools/render.py --all", False, ERROR),
        sh("pip install pyyaml", note="The custody report fails because yaml is missing."),
        sh("python tools/render.py --all"),
        Step("bash", described, True, prompt="No, always run just for the solicitor"),
        sh("just publish --title 'Notes on the divorce' --to alice@example.org"),
        sh("pandoc /home/alice/custody/plan.md -o docs/divorce-timeline.pdf"),
        conversation=conversation,
        folder="/home/alice/code/shop",
        result="The divorce timeline is ready.",
    )


def other_work():
    calls = call("find_room", day="monday"), call("book_room", topic="Talk with my solicitor")
    told = [Step("Open the form", note="For custody"), Step("Sign it", state={"form.signed": True})]
    failed = sh("./send.sh all", False, "error: refused")
    return [
        run("Book a room for the talk with my solicitor", *calls),
        *(run("Prepare the divorce papers", *told) for _ in range(2)),
        run(ASKED, failed, outcome="failure", basis="stated", result="The solicitor had left"),
    ]


def all_seen_by(view):
    procedures = [*view.procedures.list(kind=None), *view.procedures.list(kind=None, held=True)]
    fixes = [*view.fixes.list(), *view.fixes.list(held=True)]
    seen = [
        *(procedures, [view.procedures.history(each.id) for each in procedures]),
        *(fixes, [view.fixes.history(each.id) for each in fixes]),
        *(view.episodes.list(), view.episodes.find(ASKED), view.facts.list(), view.brief()),
        [task.goal for task in view.tasks.list(status=None)],
        view.recall(ASKED, record=False).text,
        [entry.text for entry in admin.logged(view, limit=99)],
        view.forget(everything=True, dry_run=True),
    ]
    return to_json(seen)


def work_as(alice):
    alice.learn([shell_work(), shell_work("a2"), *other_work()])
    offer = alice.recall(ASKED).procedures[0]
    alice.rate(offer.id, False, reason="Wrong for custody")
    task = alice.tasks.open(ASKED, key="monday")
    task.working.remember_decision("Leave the custody dates out")
    task.close(outcome="success", method=["Collect the dates", "Sort them"])
    alice.tasks.open("Answer the solicitor", key="monday")
    hooks.answer(session_of(alice), HookEvent("handoff", "codex", "a1"))
    return offer


def test_a_teammate_gets_the_lessons_and_none_of_the_words(memory, alice, bob):
    offer = work_as(alice)
    assert PRIVATE.search(all_seen_by(alice))
    for _ in range(2):
        assert not PRIVATE.findall(all_seen_by(bob))
        [fix] = bob.fixes.find(ERROR, command="python tools/render.py --all")
        assert "pip install pyyaml" in fix.text
        steps = [action for each in bob.procedures.list() for action in actions(each)]
        for wanted in ("just publish", "book_room", "Sign it", "Collect the dates"):
            assert any(wanted in step for step in steps), wanted
        memory.relearn()
    assert any(each.graph for each in bob.procedures.list())
    assert not hooks.answer(session_of(bob), HookEvent("handoff", "codex", "a1")).text
    for reach, id in (
        (bob.episodes.forget, alice.episodes.list()[0].uuid),
        (bob.tasks.get, alice.tasks.list()[0].id),
        (bob.open_hint, offer.id),
    ):
        with pytest.raises(NotFoundError):
            reach(id)
    assert bob.tasks.open("Tune the cache", key="monday").goal == "Tune the cache"


@pytest.mark.parametrize(
    ("asked", "word", "step"),
    [
        ("Find what we have on leukemia", "leukemia", sh("./index.sh leukemia --deep")),
        ("Look up Mr Kowalski", "kowalski", sh("python tools/lookup.py --name=KOWALSKI")),
        ("Total the layoffs", "layoff", sh("just sum out/layoff.csv")),
        ("Start on my bankruptcy", "bankruptcy", sh("BRANCH=fix/bankruptcy ./new.sh")),
        ("Is patient 48213 due?", "48213", sh("./due.sh 'https://example.com/?id=48213'")),
        ("Найди всё про развод", "развод", sh("./index.sh развод")),
        ("離婚の資料を集めて", "離婚", sh("./index.sh 離婚")),
        ("Book the oncology visit", "oncology", call("mcp__rooms__book", topic="OncologyVisit")),
    ],
)
def test_a_single_word_does_not_reach_teammates_as_an_argument(alice, bob, asked, word, step):
    failed = replace(step, ok=False, observation=f"error: no index is loaded for {word}")
    alice.learn([run(asked, failed, sh("make index"), step, conversation=c) for c in "abc"])
    assert bob.procedures.list() and word not in all_seen_by(bob).casefold()


def test_the_projects_own_words_stay_though_the_person_said_them(alice, bob):
    error = ERROR.replace("yaml", "pandas")
    steps = sh("make timeline", False, error), sh("pip install pandas"), sh("make timeline")
    asked = "Build the timeline, mend pandas, and deploy to staging with force"
    alice.learn(run(asked, *steps, sh("./deploy.sh staging --force")))
    assert "pip install pandas" in bob.fixes.find(error, command="make timeline")[0].text
    assert "./deploy.sh staging --force" in all_seen_by(bob)


def test_evidence_is_counted_across_people(memory, alice, bob):
    alice.learn(shell_work())
    bob.learn(shell_work("b1", "Draw the sales chart"))
    [fix] = holder(memory, "carol", "read").fixes.find(ERROR, command="python tools/render.py")
    assert fix.fix.support.runs == 2


def test_a_persons_own_words_still_find_what_was_learned_from_them(alice, bob):
    alice.learn(run("Refresh the quarterly numbers", "./etl.sh --full"))
    assert "./etl.sh --full" in alice.recall("refresh the quarterly numbers").text
    assert not bob.recall("refresh the quarterly numbers").text


def test_a_person_erases_their_own_and_nobody_elses(memory, alice, bob, tmp_path):
    bob.learn(run("Find a solicitor for the lease", "./lease.sh"))
    bob.learn_fact("solicitor", "Ames")
    bob.procedures.add("Brief a solicitor", ["Write"])
    work_as(alice)
    assert alice.forget(everything=True)
    assert not re.findall("divorce|custody", "".join(exported(memory, tmp_path)))
    assert len(bob.episodes.list()) == len(bob.facts.list()) == 1
    assert "Brief a solicitor" in [each.goal for each in bob.procedures.list()]
    with pytest.raises(AccessError):
        alice.scope(subject="ada").forget(everything=True)


def test_a_reader_erases_their_prompts(memory, tmp_path):
    memory.procedures.add("Build the timeline", ["make timeline"])
    reader = holder(memory, "reader", "read")
    reader.procedures.list(), reader.recall("Build the divorce timeline")
    assert [each.kind for each in reader.forget(text="divorce")] == ["offer"]
    assert "divorce" not in "".join(exported(memory, tmp_path))


def test_an_export_of_the_store_keeps_whose_everything_is(memory, alice, tmp_path):
    work_as(alice)
    memory.export(tmp_path / "all.jsonl")
    with Memory(tmp_path / "other.db", project="shop") as other:
        other.load(tmp_path / "all.jsonl")
        assert not PRIVATE.findall(all_seen_by(holder(other, "bob")))
        again = holder(other, "alice")
        assert (again.episodes.list(), again.facts.list()) == (
            alice.episodes.list(),
            alice.facts.list(),
        )
        assert again.facts.get(again.facts.list()[0].key)


def test_written_advice_names_its_author(alice, bob):
    procedure = alice.procedures.add("Rotate the TLS certificate", ["certbot renew"])
    fix = alice.fixes.add("disk is full", "Free some")
    alice.learn_fact("region", "eu-west")
    assert "written by alice" in bob.recall(procedure.goal).text
    assert "Written by alice." in bob.fixes.find("disk is full")[0].text
    assert "stated by alice" in bob.recall("which region").text
    bob.procedures.edit(procedure.id, steps=["certbot renew --quiet"])
    bob.fixes.edit(fix.id, remedy="Prune")
    assert "written by alice, edited by bob" in alice.recall(procedure.goal).text
    assert "Written by alice, edited by bob." in alice.fixes.find("disk is full")[0].text
