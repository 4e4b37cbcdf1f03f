import pytest

from tests.runs import UNRELATED, edit, run, sh, with_step
from wellworn.errors import InputError
from wellworn.recall.brief import draft_brief
from wellworn.text.budget import estimate_tokens
from wellworn.text.frame import without_advice

MISSING = sh("pytest", False, "bash: pytest: command not found")
WORK = [edit(), "ruff check .", MISSING, "uv run pytest"]


@pytest.fixture
def seasoned(memory):
    memory.learn([run(goal, *WORK) for goal in UNRELATED[:4]])
    memory.learn([run("commit this", "git add -A && git commit -m x") for _ in range(4)])
    memory.learn(run("Seed the database", "./bin/seed"))
    return memory


def test_it_is_empty_until_something_recurs(memory):
    memory.learn(run(UNRELATED[0], *WORK))
    assert memory.brief() == ""


def test_it_holds_the_projects_own_routines_and_mistakes(seasoned):
    text = seasoned.brief()
    assert "- Lint and test the code: `ruff check .`, `uv run pytest` (offer " in text
    assert "command not found" in text.partition("Mistakes")[2]
    assert "git commit" not in text
    assert "seed" not in text
    assert without_advice(text) == ""


@pytest.mark.parametrize("budget", [1, 80, 120])
def test_it_fits_its_budget(seasoned, budget):
    assert estimate_tokens(seasoned.brief(budget=budget)) <= budget


def test_a_bad_budget_is_refused(memory):
    with pytest.raises(InputError, match="budget"):
        memory.brief(budget=0)


def test_lessons_can_be_left_out(seasoned):
    assert draft_brief(seasoned._session, leave_out=lambda lesson: True) == ("", [])


def test_following_it_is_a_rating_and_no_new_source(seasoned):
    seasoned.brief(conversation="c1")
    seasoned.learn(run("Add a sitemap", edit(), "ruff check .", "uv run pytest", conversation="c1"))

    [routine] = with_step(seasoned, "ruff")
    assert (routine.support.runs, routine.standing.followed_and_worked) == (4, 1)


def test_a_mistake_is_told_without_one_runs_value(memory):
    rejected = "error: failed to push some refs to 'origin'"
    for branch in ("ana/cart", "ana/tax", "ana/login"):
        steps = sh("git push", False, rejected), f"git pull --rebase origin {branch}", "git push"
        memory.learn(run("Share the work", *steps))
    assert "Run `git pull --rebase origin ana/<name>`, then try again." in memory.brief()


def test_a_command_that_a_rule_forbids_is_not_named_as_in_use(memory):
    usual = ["gh pr view 12 --json state", "gh pr checks 12", "gh issue list"]
    memory.learn(run(goal, edit(), *usual, conversation=goal) for goal in UNRELATED[:3])
    assert "`gh pr` checks, view" in memory.brief()
    memory.rules.add("Leave the checks alone", command="gh pr checks")
    assert "checks" not in memory.brief().partition("Also in use")[2]
