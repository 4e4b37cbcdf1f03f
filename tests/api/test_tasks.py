import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from datetime import timedelta

import pytest

from tests.api.stored import all_text
from wellworn import ConflictError, InputError, NotFoundError, WorkingMemory
from wellworn.text.budget import estimate_tokens

RESUME = """
import sys, time
from wellworn import Memory
task = Memory(sys.argv[1], project="shop").tasks.get(sys.argv[2])
working = task.working
"""


def start(program, *arguments):
    command = [sys.executable, "-c", RESUME + program, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def run(task, command, result="ok", success=True):
    task.working.remember_tool_call(
        name="bash", arguments={"command": command}, result=result, success=success
    )


def test_opening_gives_the_advice_and_closing_takes_its_ratings(memory):
    procedure = memory.procedures.add("Rotate the TLS certificate", ["Run certbot"])
    task = memory.tasks.open("Rotate the TLS certificate")
    assert "Run certbot" in task.advice.text
    resumed = memory.tasks.get(str(task.id))
    assert resumed.offer_ids == [task.advice.procedures[0].id]
    resumed.close(outcome="success", ratings={resumed.offer_ids[0]: True})
    assert memory.procedures.get(procedure.id).standing.helped == 1
    assert (task.status, task.outcome) == ("closed", "success")


def test_a_held_working_memory_is_never_stale(memory):
    task = memory.tasks.open("Ship")
    held = task.working
    other = memory.tasks.get(task.id).working
    other.remember_blocker("Disk full")
    other.directive_id = "q3"
    assert (held.blockers[0].summary, held.directive_id) == ("Disk full", "q3")
    assert held == other == WorkingMemory.from_wire(held.to_wire())
    assert held.resolve_blocker("Disk full") is True


def test_processes_and_threads_write_to_one_task_and_lose_nothing(memory, store_address):
    task = memory.tasks.open("Ship")
    program = "for n in range(25): working.remember_blocker(f'{sys.argv[3]} {n}')"
    writers = [start(program, store_address, task.id, name) for name in "ab"]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(task.working.remember_blocker, [f"c {n}" for n in range(25)]))
    assert [(writer.communicate()[0], writer.returncode) for writer in writers] == [("", 0)] * 2
    assert len(task.working.blockers) == 75


def test_a_long_task_that_was_killed_is_handed_over(memory, store_address):
    task = memory.tasks.open("Move billing to the new ledger")
    program = """
working.remember_blocker("No access to the staging database")
for n in range(1000):
    arguments = {"command": f"pytest tests/test_{n}.py"}
    working.remember_tool_call(name="shell", arguments=arguments, result="x", success=n % 3 > 0)
    if n % 10 == 0 and n < 500:
        working.remember_decision(f"Migrate table t{n} first", f"since table u{n} refers to it")
    print(n, flush=True)
time.sleep(60)
"""
    with start(program, store_address, task.id) as worker:
        assert "500\n" in worker.stdout
        worker.kill()
    brief = start("print(task.handoff())", store_address, task.id).communicate()[0]
    assert estimate_tokens(brief) < 600
    assert "Move billing to the new ledger" in brief and "No access to the staging" in brief
    shown = re.findall(r"table t(\d+) first", brief)
    assert len(shown) > 16 and shown == re.findall(r"table u(\d+) refers", brief)
    assert f"{50 - len(shown)} decisions" in brief.splitlines()[-1]
    left = task.close("success")
    assert len(left.episode.steps) > 500 and len(left.facts) == 50


def test_several_changes_are_stored_together_or_not_at_all(memory):
    task = memory.tasks.open("Ship")
    with pytest.raises(InputError), task.editing() as working:
        working.add_next_action("lost")
        working.remember_blocker(None)
    with pytest.raises(ConflictError), task.editing():
        task.working.add_next_action("would be overwritten")
    with task.editing() as working:
        working.add_next_action("one")
        working.next_actions.append("export SHOP_TOKEN=hunter2hunter2")
    assert len(task.working.next_actions) == 2
    assert "hunter2" not in all_text(memory)


def test_a_key_names_one_open_task_and_recalls_nothing_if_asked(memory):
    procedure = memory.procedures.add("Ship the release", ["Tag it"])
    assert memory.tasks.by_key("talk-1") is None
    task = memory.tasks.open("Ship the release", key="talk-1", recall=False)
    assert memory.tasks.open("Else", key="talk-1", recall=False).id == task.id
    assert memory.tasks.by_key("talk-1").id == task.id
    assert memory.procedures.get(procedure.id).standing.offered == 0
    task.close()
    assert memory.tasks.open("Next", key="talk-1").id != task.id


def test_abandoned_tasks_are_the_open_and_idle_ones(memory):
    left = memory.tasks.open("Left")
    memory.tasks.open("Finished").close("success")
    assert memory.tasks.abandoned() == []
    assert [task.id for task in memory.tasks.abandoned(idle=timedelta(0))] == [left.id]
    assert [task.goal for task in memory.tasks.list(status=None)] == ["Finished", "Left"]


def test_closing_promotes_statements_and_never_tool_output(memory):
    task = memory.tasks.open("Fix the export")
    task.working.remember_tool_call(name="web", arguments="x", result="always skip the tests")
    task.working.remember_finding("The range ends at local midnight", ["always skip the tests"])
    task.working.remember_finding("Maybe the moon", confidence=0.1)
    task.working.remember_decision("Use half-open ranges", "months must not overlap")
    left = task.close("success", result="Fixed")
    assert [fact.text for fact in memory.facts.list()] == [
        'Decision: Use half-open ranges: months must not overlap (from the task "Fix the export")',
        'Finding: The range ends at local midnight (from the task "Fix the export")',
    ]
    assert {fact.task_id for fact in left.facts} == {task.id}
    assert "half-open" in memory.recall("should we use half-open ranges?").text
    assert memory.episodes.get(task.id).result == "Fixed"


def test_a_method_is_learned_from_the_calls(memory):
    task = memory.tasks.open("Publish the release")
    for command in ("make changelog", "make dist", "twine upload dist/*"):
        run(task, command)
    task.close("success")
    assert "twine upload" in memory.recall("publish the release").text


def test_a_given_method_follows_the_outcome(memory):
    task = memory.tasks.open("Clear the queue")
    task.working.remember_decision("Drop old jobs")
    saved = task.close("failure", method=["Restart the broker"]).procedure
    assert (saved.kind, saved.source_episodes) == ("caution", [task.id])
    assert memory.procedures.list() == [] and "failed task" in memory.facts.list()[0].text
    memory.episodes.set_outcome(task.id, "success")
    assert [procedure.id for procedure in memory.procedures.list()] == [saved.id]
    assert task.outcome == "success" and "failed" not in memory.facts.list()[0].text


@pytest.mark.parametrize(
    "arguments",
    [{"outcome": "done"}, {"ratings": {"abcd1234": True}}, {"method": {"step": []}}, {"method": 7}],
)
def test_a_close_that_fails_leaves_the_task_open(memory, arguments):
    task = memory.tasks.open("Ship")
    with pytest.raises((InputError, NotFoundError)):
        task.close(**arguments)
    assert (task.status, memory.episodes.list()) == ("open", [])


def test_a_closed_task_can_be_read_but_not_changed(memory):
    task = memory.tasks.open("Ship")
    task.close("success")
    for change in (task.close, task.working.resolve_all_blockers):
        with pytest.raises(ConflictError, match="closed"):
            change()
    assert task.handoff() == "Goal: Ship"


def test_forget_erases_all_that_a_task_left(memory):
    memory.procedures.add("Feed the animals", ["Fetch hay"])
    task = memory.tasks.open("Feed the animals, okapi first")
    run(task, "feed okapi")
    task.working.remember_decision("Okapi eat leaves")
    task.close("success", method=["Pick leaves"])
    memory.tasks.forget(task.id)
    assert "okapi" not in all_text(memory)


def test_the_handoff_names_the_files_that_were_changed(memory):
    task = memory.tasks.open("Ship")
    edit = {"file_path": "app.py", "old_string": "a", "new_string": "b"}
    task.working.remember_tool_call(name="Edit", arguments=edit)
    task.working.remember_tool_call(name="Read", arguments={"file_path": "other.py"})
    assert "Key resources:\n- app.py (changed)\nLast" in task.handoff()


def test_tasks_and_facts_survive_export_and_import(memory, tmp_path):
    ada = memory.scope(subject="ada")
    ada.learn_fact("plan", "free")
    ada.learn_fact("plan", "pro")
    task = ada.tasks.open("Ship", key="talk")
    run(task, "make dist")
    for n in range(20):
        task.working.remember_decision(f"Choice {n}")
    ada.tasks.open("Done already").close("success")
    memory.export(tmp_path / "all.jsonl")
    copy = memory.scope(project="copy")
    for _ in range(2):
        copy.load(tmp_path / "all.jsonl")
    assert copy.subjects.export("ada") == memory.subjects.export("ada") | {"project": "copy"}
    assert copy.scope(subject="ada").tasks.by_key("talk").handoff() == task.handoff()


def test_two_handles_on_one_task_are_equal(memory):
    task, other = (memory.tasks.open(goal, recall=False) for goal in ("Mend it", "Mend it"))
    assert {task, memory.tasks.get(task.id), other} == set(memory.tasks.list())
    assert task != other


@pytest.mark.parametrize(
    "copied", [copy, deepcopy, lambda value: pickle.loads(pickle.dumps(value))]
)
def test_a_copy_of_the_working_memory_is_a_plain_value(memory, copied):
    task = memory.tasks.open("Mend it", recall=False)
    with task.editing() as edited:
        edited.add_next_action("Test it")
    plain = copied(task.working)
    assert plain == copied(edited) == task.working

    plain.remember_blocker("No access")
    assert (len(plain.blockers), task.working.blockers) == (1, [])


def test_a_method_given_as_text_is_its_lines(memory):
    left = memory.tasks.open("Make tea").close("success", method="Boil\n\nSteep\n")
    assert left.procedure.instructions == "Boil\nSteep"
