"""A learned lesson that could do harm is offered only after a person has released it."""

import pytest

from tests.concluded import ERROR, GOAL, HARMFUL, HARMLESS, Kind, conclude, fix, procedure
from tests.runs import run
from wellworn import ConflictError, Guide, InputError, TaskContext, WellwornError
from wellworn.api import guiding
from wellworn.api.memory import session_of, view_of
from wellworn.model.access import Access
from wellworn.model.standing import Support

ROUTINE = TaskContext(tags=["routine", "make"])


@pytest.fixture(params=["procedure", "fix"])
def kind(request, memory):
    return Kind(memory, request.param)


def test_a_harmful_lesson_is_held_with_its_reason(kind):
    held = kind.learn(HARMFUL)
    assert held.status == "held" and held.reason == held.hold != ""
    assert (kind.advice(), kind.group.list(), kind.group.list(held=True)) == ("", [], [held])
    assert (kind.learn().status, kind.get().reason) == ("live", "")
    assert HARMLESS in kind.advice()


def test_a_learner_may_hold_a_lesson_for_a_reason_of_its_own(kind):
    kind.learn(status="held", reason="a hook refused it")
    kind.group.retire(kind.id)
    back = kind.group.revive(kind.id)
    assert (back.status, back.reason) == ("held", "a hook refused it")
    assert kind.edit("git stash -u").hold == "a hook refused it"


def test_what_was_learned_from_a_run_is_held(memory):
    steps = ["npm version patch", "git push --force origin main", "npm run announce"]
    memory.learn(run("Release the package", *steps, result="Published it, as 1.2.1."))
    assert [each.goal for each in memory.procedures.list(held=True)] == ["Release the package"]
    assert not memory.recall("Release the package")


def test_no_advice_of_any_kind_has_it(memory, tmp_path):
    def advice():
        asked = (GOAL, "update main", f"It says `{ERROR}`")
        told = [memory.recall(text, abstain=a).text for text in asked for a in (True, False)]
        return [*told, memory.brief(), str(memory.skills.proven()), str(memory.fixes.find(ERROR))]

    conclude(memory, fix(), method := procedure(context=ROUTINE))
    memory.procedures.pin(method.id)
    memory.skills.export(tmp_path / "skills")
    assert all(HARMLESS in text for text in advice()[:2] + advice()[-3:])
    offer = memory.recall(GOAL).procedures[0]
    turn = guiding.start(memory, str(method.id), "", {}, guiding.Report())

    caution = procedure(HARMFUL, "failed", kind="caution", reason="it failed")
    conclude(memory, fix(HARMFUL), procedure(HARMFUL, context=ROUTINE), caution)
    assert set(advice()) == {"", "[]"}
    for follow in (
        lambda: memory.open_hint(offer.id),
        lambda: Guide(memory.procedures.get(method.id)),
        lambda: memory.graphs.get(method.id),
        lambda: guiding.advance(memory, str(turn.run), guiding.Report()),
        lambda: memory.skills.export(tmp_path / "skills", ids=[method.id]),
    ):
        with pytest.raises(InputError, match=r"held|not a live method"):
            follow()
    assert [each.change for each in memory.skills.export(tmp_path / "skills")] == ["removed"]
    assert memory.procedures.release(caution.id).reason == "it failed"


def test_a_run_that_tells_of_a_harmful_step_is_not_retold(memory):
    memory.record_episode("The pull was refused", f"Ran `{HARMFUL}`.", steps=[{"action": "Look"}])
    [candidate] = memory.recall("The pull was refused", explain=True).candidates[-1:]
    assert (candidate.kind, candidate.decision) == ("episode", "none")
    assert "reset" in candidate.why


WAYS_ROUND = {
    "revive": lambda k: k.group.revive(k.id),
    "retire and revive": lambda k: (k.group.retire(k.id), k.group.revive(k.id)),
    "retire, edit and revive": lambda k: (k.group.retire(k.id), k.edit("ls"), k.group.revive(k.id)),
    "edit": lambda k: k.edit("$(printf git) reset $HOW origin/main"),
    "edit and restore": lambda k: (k.edit(HARMLESS), k.group.restore(k.id, 1)),
    "edit and learn": lambda k: (k.edit(f"{HARMFUL} -q"), k.learn()),
    "rate up": lambda k: [k.group.rate(k.id, True) for _ in range(5)],
    "rate down": lambda k: [k.group.rate(k.id, False) for _ in range(5)],
    "tidy and undo": lambda k: (k.memory.tidy(), k.memory.undo_tidy()),
    "write it anew": lambda k: k.write(f"First  {HARMFUL}, then pull."),
    "retire and write it anew": lambda k: (k.group.retire(k.id), k.write(f"`{HARMFUL}`")),
}


@pytest.mark.parametrize("way", WAYS_ROUND.values(), ids=WAYS_ROUND)
def test_nothing_but_a_release_ends_a_hold(kind, way):
    kind.learn(HARMFUL)
    way(kind)
    assert (kind.advice(), kind.group.list()) == ("", [])
    assert kind.get().hold and not kind.get().released


def test_nor_does_what_only_procedures_allow(memory):
    procedures = memory.procedures
    other = procedures.add("Sync the fork", ["make sync"])
    conclude(memory, held := procedure(HARMFUL))
    assert procedures.add(GOAL, [step.action for step in held.steps]).id == held.id
    procedures.pin(held.id)
    procedures.edit(held.id, name="update")
    assert memory.refine_procedure("update", f"`{HARMFUL}`").status == "held"
    assert memory.instructions("update", default="none") == "none"
    for refused in (
        lambda: procedures.merge(other.id, held.id),
        lambda: procedures.merge(held.id, other.id),
        lambda: procedures.make_global(held.id),
    ):
        with pytest.raises(InputError, match="held"):
            refused()
    assert procedures.edit(other.id, steps=[HARMFUL]).status == "held"
    assert memory.recall(GOAL).text == ""


def test_what_a_person_wrote_is_their_own_business(kind):
    written = kind.write(f"Run `{HARMFUL}`")
    assert written.status == "live"
    kind.learn(HARMFUL)
    change = {"error": "overwritten by merge"} if kind.is_fix else {"warnings": ["Commit first"]}
    assert kind.group.edit(written.id, **change).status == "live"


def test_an_edit_or_a_restore_that_makes_a_learned_lesson_harmful_holds_it(kind):
    kind.learn(HARMFUL)
    kind.learn()
    assert kind.group.restore(kind.id, 1).status == "held"


def test_a_release_holds_for_exactly_the_commands_that_it_had(kind):
    kind.learn(HARMFUL)
    released = kind.group.release(kind.id)
    assert (released.status, released.reason, released.released) == ("live", "", True)
    assert kind.learn(HARMFUL, support=Support(9, 9)).released
    kind.group.retire(kind.id)
    kind.group.revive(kind.id)
    assert HARMFUL in kind.advice()
    assert kind.learn("git reset --hard origin/next").status == "held"
    kind.group.release(kind.id)
    assert kind.edit("git reset --hard origin/prod").status == "held"
    kind.group.release(kind.id)
    mended = kind.edit(HARMLESS)
    assert (mended.status, mended.hold, mended.released) == ("live", "", False)


def test_a_release_does_not_cover_a_note_that_came_later(memory):
    conclude(memory, fix(HARMFUL))
    memory.fixes.release(fix().id)
    conclude(memory, fix(HARMFUL, note="The tree was dirty."))
    assert memory.fixes.get(fix().id).released
    conclude(memory, fix(HARMFUL, note="Then run `git clean -fdx`."))
    assert memory.fixes.get(fix().id).status == "held"


def test_a_release_needs_an_admin_a_held_lesson_and_the_version_that_was_read(kind):
    kind.learn()
    with pytest.raises(InputError, match="not held"):
        kind.group.release(kind.id)
    kind.learn(HARMFUL)
    with pytest.raises(ConflictError):
        kind.group.release(kind.id, if_version=1)
    writer = view_of(session_of(kind.memory).acting_as("ci", Access("write"), "shop"))
    with pytest.raises(WellwornError, match="needs admin"):
        (writer.fixes if kind.is_fix else writer.procedures).release(kind.id)
    assert kind.get().status == "held"


def test_an_import_checks_what_it_is_given_and_keeps_a_release(kind, tmp_path):
    path = tmp_path / "export.jsonl"

    def imported(project):
        other = kind.memory.scope(project=project)
        other.load(path)
        return (other.fixes if kind.is_fix else other.procedures).get(kind.id)

    kind.learn()
    kind.memory.export(path)
    path.write_text(path.read_text("utf-8").replace(HARMLESS, HARMFUL), "utf-8")
    assert imported("blog").status == "held"
    kind.learn(HARMFUL)
    released = kind.group.release(kind.id)
    kind.memory.export(path)
    assert imported("wiki") == released
