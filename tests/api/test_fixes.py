import subprocess
import sys

import pytest

from tests.learn.fixes.runs import failed, ran, teach
from wellworn import Memory
from wellworn.api.memory import session_of
from wellworn.errors import InputError, NotFoundError
from wellworn.lessons.fixes.wording import fix_line
from wellworn.recall.fix_offers import in_prompt, recurring
from wellworn.store import offers

ERROR = "ModuleNotFoundError: No module named 'yaml'"


def learn(memory, remedy="uv sync"):
    teach(memory, failed("pytest", ERROR), ran(remedy, note="A module is missing."), ran("pytest"))


def texts(memory):
    return [offer.text for offer in memory.fixes.find(ERROR)]


def test_the_error_alone_is_enough_however_it_is_spelled(memory):
    learn(memory)
    for error in (ERROR, "No module named yaml", f"\x1b[31m{ERROR}\x1b[0m\r\n"):
        assert "uv sync" in memory.fixes.find(error)[0].text
    assert memory.fixes.find("modulenotfounderror")
    assert memory.fixes.find("") == memory.fixes.find("all good") == []


def test_a_written_fix_has_slots_and_may_be_part_of_a_line(memory):
    memory.fixes.add("No module named <module>", "Run `uv add <module>`.")
    memory.fixes.add("ECONNREFUSED", "Start the database.")
    assert "Run `uv add yaml`." in texts(memory)[0]
    assert "Start the" in memory.fixes.find("Error: connect ECONNREFUSED ::1:5432")[0].text


def test_a_written_fix_can_be_for_one_command(memory):
    memory.fixes.add("address already in use", "Stop the old server.", command="npm run dev")
    assert memory.fixes.find("Error: address already in use", command="npm run dev")
    assert not memory.fixes.find("Error: address already in use", command="pytest")


def test_writing_a_fix_twice_keeps_one(memory):
    assert memory.fixes.add(ERROR, "Sync.") == memory.fixes.add(ERROR, "Sync.")
    assert len(memory.fixes.list()) == 1


def test_an_offer_is_recorded_and_a_bad_rating_ranks_its_fix_lower(memory):
    for remedy in ("uv sync", "uv sync", "make deps"):
        learn(memory, remedy)
    first = memory.fixes.find(ERROR)[0]
    memory.rate(first.id, helped=False)
    assert memory.fixes.get(first.fix.id).standing.offered == 1
    assert "make deps" in texts(memory)[0]


def test_a_fix_that_was_followed_in_vain_ranks_lower(memory):
    for remedy in ("uv sync", "make deps"):
        learn(memory, remedy)
    first = memory.fixes.find(ERROR)[0]
    followed = ran(first.fix.commands[0], offers=(str(first.id)[:8],))
    teach(memory, failed("pytest", ERROR), followed, failed("pytest", ERROR))
    assert memory.fixes.get(first.fix.id).standing.followed_and_failed == 1
    assert memory.fixes.find(ERROR)[0].fix.id != first.fix.id


def test_an_edited_fix_keeps_its_text_and_gains_support(memory):
    learn(memory)
    memory.fixes.edit(memory.fixes.list()[0].id, remedy="Run `uv sync --all-extras`.")
    learn(memory)
    memory.relearn()
    (text,) = texts(memory)
    assert text.endswith("--all-extras`.\nWorked in 2 runs. Edited by hand.")


@pytest.mark.parametrize("end", ["retire", "forget"])
def test_a_retired_or_forgotten_fix_is_not_learned_again(memory, end):
    learn(memory)
    getattr(memory.fixes, end)(str(memory.fixes.list()[0].id)[:8])
    learn(memory)
    memory.relearn()
    assert texts(memory) == memory.fixes.list() == []


def test_retiring_can_be_undone(memory):
    fix = memory.fixes.retire(memory.fixes.add(ERROR, "Sync.").id)
    assert memory.fixes.list(retired=True) == [fix]
    memory.fixes.revive(fix.id)
    assert texts(memory)


def test_no_fix_crosses_to_another_project(memory):
    fix, blog = memory.fixes.add(ERROR, "Sync."), memory.scope(project="blog")
    assert texts(blog) == []
    with pytest.raises(NotFoundError):
        blog.fixes.get(fix.id)


def test_no_secret_is_stored(memory):
    secret = "hunter2hunter2"
    assert secret not in repr(memory.fixes.add("login refused", f"export SHOP_TOKEN={secret}"))
    teach(memory, failed("psql a", "psql: command not found"), ran("uv run psql a"))
    command = f"psql postgresql://app:{secret}@db/shop"
    (offer,) = memory.fixes.find(f"psql: command not found\n{secret}", command=command)
    with session_of(memory).read() as tx:
        assert secret not in repr(offers.get(tx, session_of(memory).scope, offer.id))


def test_a_fix_whose_script_has_gone_is_stale(store_address, tmp_path):
    (tmp_path / "setup.sh").touch()
    with Memory(store_address, folder=tmp_path) as memory:
        learn(memory, "./setup.sh")
        (tmp_path / "setup.sh").unlink()
        assert texts(memory)[0].endswith("It may no longer work.")


def test_an_error_inside_a_prompt_finds_its_fix(memory):
    learn(memory)
    session = session_of(memory)
    assert in_prompt(session, f"the tests die with {ERROR}")
    assert in_prompt(session, "why do I get `No module named yaml` here?")
    assert not in_prompt(session, "add a module named yaml")


def test_frequent_mistakes_come_as_lines(memory):
    for remedy in ("uv sync", "uv sync", "make deps"):
        learn(memory, remedy)
    assert [fix_line(fix) for fix in recurring(session_of(memory))] == [
        f"When `pytest` fails with `{ERROR}`: Run `uv sync`, then try again."
    ]


@pytest.mark.parametrize(
    "call",
    [
        lambda fixes: fixes.find(None),
        lambda fixes: fixes.find("x", input=[1]),
        lambda fixes: fixes.find("x", limit=0),
        lambda fixes: fixes.add("<any>", "Try again."),
        lambda fixes: fixes.add(ERROR, " "),
        lambda fixes: fixes.add(ERROR, "x" * 2001),
        lambda fixes: fixes.edit("abcd"),
    ],
)
def test_bad_input_is_refused(memory, call):
    with pytest.raises(InputError):
        call(memory.fixes)


def test_finding_a_fix_loads_nothing_heavy(memory, store_address):
    learn(memory)
    script = f"""
import sys, wellworn
assert wellworn.Memory({store_address!r}, "shop").fixes.find({ERROR!r})
assert not {{"numpy", "onnxruntime", "wellworn.learn.fixes"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_long_error_is_refused_unless_it_is_picked_out_of_an_output(memory):
    error = "error: the ledger is locked by " + "worker " * 70
    with pytest.raises(InputError, match="at most 400 characters, not 520"):
        memory.fixes.add(error, "Wait for it.")
    fix = memory.fixes.add(f"Compiling\n{error}", "Wait for it.")
    assert fix.error.startswith("the ledger is locked by worker")
    assert len(fix.error) <= 400
    with pytest.raises(InputError, match="at most 400"):
        memory.fixes.edit(fix.id, error=error)
