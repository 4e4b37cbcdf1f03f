"""What is written through a subject's view stays with that subject until it is shared."""

import pytest

from tests.api.stored import all_text
from wellworn import Memory, NotFoundError
from wellworn.api.memory import session_of
from wellworn.browsing import lists
from wellworn.store import listings

RESTART, DOWN = "Restart the database", "the database is down"
STEPS = ["Run `pg_ctl -p 5432 restart`", "Mail ops@example.org"]


@pytest.fixture
def ada(memory):
    return memory.scope(subject="ada")


@pytest.fixture
def shared(memory):
    procedure = memory.procedures.add(RESTART, STEPS, name="restart")
    return procedure, memory.fixes.add(DOWN, "Restart it on port 5432")


def everything(view):
    session = session_of(view)
    return repr(
        [
            *(view.procedures.list(kind=None), view.fixes.list(), view.fixes.find(DOWN)),
            *(view.recall(text).text for text in (RESTART, "where is my parcel", "wrap a gift")),
            view.instructions("style", default=""),
            lists.page(session, lists.PROCEDURES, listings.procedures(session.scope, "method")),
            lists.page(session, lists.FIXES, listings.fixes(session.scope)),
        ]
    )


WRITES = {
    "refine": lambda v, p, f: v.refine_procedure("style", "Call me Maria", pinned=True),
    "refine a shared one": lambda v, p, f: v.refine_procedure("restart", "Ask Maria first"),
    "add": lambda v, p, f: v.procedures.add("Wrap a gift", ["Sign it Maria"]),
    "add again": lambda v, p, f: v.procedures.add(RESTART, STEPS, ["Maria hates that"]),
    "edit": lambda v, p, f: v.procedures.edit(p.id, warnings=["Maria hates that"]),
    "add a fix": lambda v, p, f: v.fixes.add(DOWN, "Tell Maria"),
    "edit a fix": lambda v, p, f: v.fixes.edit(f.id, remedy="Tell Maria"),
    "close a task": lambda v, p, f: (
        v.tasks.open("Wrap a gift").close("success", method=["Sign it Maria"]).procedure
    ),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_it_is_theirs_alone_and_goes_with_them(memory, ada, shared, write, tmp_path):
    written = write(ada, *shared)
    assert "Maria" in everything(ada) and memory.subjects.list() == ["ada"]
    for other in (memory, memory.scope(subject="ben")):
        assert "Maria" not in everything(other)
        for group in (other.procedures, other.fixes):
            with pytest.raises(NotFoundError):
                group.get(written.id)
    assert "Maria" in repr(memory.subjects.export("ada"))
    for view, name in ((memory, "all"), (ada, "hers")):
        view.export(tmp_path / name)
        with Memory(tmp_path / f"{name}.db", project="shop") as copy:
            copy.scope(subject=view.subject).load(tmp_path / name)
            assert "Maria" in everything(copy.scope(subject="ada"))
            assert "Maria" not in everything(copy)
    memory.subjects.forget("ada")
    assert "maria" not in all_text(memory)
    assert ada.procedures.get("restart").version == ada.fixes.get(shared[1].id).version == 1


def test_their_version_stands_in_for_the_shared_one(memory, ada, shared):
    procedure, fix = shared
    for step in ("Ask Maria", "Ask Maria twice"):
        own = ada.procedures.edit(procedure.id, steps=[step])
        ada.fixes.edit(fix.id, remedy=step)
    assert [each.id for each in ada.procedures.list()] == [own.id]
    assert [offer.procedure.id for offer in ada.recall(RESTART).procedures] == [own.id]
    assert ["twice" in offer.text for offer in ada.fixes.find(DOWN)] == [True]
    assert {each.kind for each in ada.forget(text="Maria")} >= {"procedure", "fix"}
    assert ada.procedures.get("restart").id == procedure.id


def test_pinning_for_one_subject_pins_for_no_other(memory, ada, shared):
    ada.procedures.pin("restart")
    assert ada.recall("where is my parcel").text and not memory.recall("where is my parcel").text


def test_opening_and_saving_shared_text_changes_nothing(memory, ada, shared):
    procedure, fix = shared
    before = all_text(memory)
    ada.procedures.edit(procedure.id, goal=RESTART, steps=STEPS, name="restart")
    ada.procedures.add_many([ada.procedures.get("restart"), {"goal": RESTART, "steps": STEPS}])
    ada.refine_procedure("restart", STEPS)
    ada.fixes.edit(fix.id, error=DOWN, remedy="Restart it on port 5432")
    ada.fixes.add(DOWN, "Restart it on port 5432")
    assert all_text(memory) == before


def test_sharing_masks_what_the_subject_added_and_nothing_else(memory, ada, shared):
    ada.learn_fact("home_town", "Zanzibar")
    ada.procedures.edit("restart", warnings=["Not while Zanzibar is awake"])
    given = ada.procedures.share("restart")
    assert (given.id, given.instructions) == (shared[0].id, shared[0].instructions)
    assert given.warnings == ["Not while <home_town> is awake"]
    fix = ada.fixes.share(ada.fixes.add("no route to Zanzibar", "Send 88231 by sea").id)
    assert (fix.error, fix.changes[0].new) == ("no route to <home_town>", "Send <id> by sea")
    memory.subjects.forget("ada")
    assert "zanzibar" not in all_text(memory) and memory.fixes.get(fix.id)
