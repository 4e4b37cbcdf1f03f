import random
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.runs import UNRELATED, actions, call, edit, only, run, sh, told, with_step
from wellworn import Memory
from wellworn.model.instant import Instant, now

CHECKS = "pnpm run format && pnpm run lint && pnpm run test"
MISSING = "bash: pytest: command not found"


def test_one_success_gives_a_method_that_is_seen_once_and_recalled(memory):
    steps = ["ls", sh("pytest", False, MISSING), "cat README.md", edit(), "uv run pytest"]
    memory.learn(run("Can you fix the failing date test?", *steps))

    procedure = only(memory)
    assert procedure.goal == "Fix the failing date test"
    assert actions(procedure) == ["Edit `src/app.py`", "Run the tests: `uv run pytest`"]
    assert procedure.warnings == ["`pytest` does not work here: pytest: command not found"]
    assert procedure.support.describe() == "seen once"
    assert procedure.context.language == "python"
    assert memory.recall("the date test is failing").procedures[0].procedure.id == procedure.id


def test_commands_that_recur_under_unrelated_goals_make_one_routine(memory):
    memory.learn([run(goal, "git status", edit(), CHECKS) for goal in UNRELATED[:5]])

    routine = only(memory)
    assert routine.goal == "Format, lint and test the code"
    assert routine.situation == "After changing code."
    assert actions(routine) == [
        "Format the code: `pnpm run format`",
        "Run the linter: `pnpm run lint`",
        "Run the tests: `pnpm run test`",
    ]
    assert routine.support.describe() == "held in 5 of 5 runs"
    assert len(routine.source_episodes) == 5
    assert not any(goal in told(routine) for goal in UNRELATED)


def test_a_method_keeps_its_id_as_it_becomes_a_routine(memory):
    memory.learn(run(UNRELATED[0], edit(), CHECKS))
    first = only(memory)
    memory.learn([run(UNRELATED[1], edit(), CHECKS), run(UNRELATED[2], edit(), "pnpm run lint")])

    assert only(memory).id == first.id
    assert memory.procedures.history(first.id)[0].content.goal == UNRELATED[0]


def test_values_become_named_slots_and_constants_stay(memory):
    memory.learn(
        run(goal, sh(f"glab api projects/7/jobs/{job}/trace --paginate | tail", note=note))
        for goal, job, note in [
            ("why is the pipeline red?", 90211, "Fetch the job log"),
            ("pipeline broke again", 90877, "Fetch the job log for lint"),
            ("look at the red pipeline", 91002, "Fetch job log"),
        ]
    )
    assert actions(only(memory)) == [
        "Fetch the job log: `glab api projects/<project_id>/jobs/<job_id>/trace --paginate`"
    ]


def test_a_whole_task_keeps_its_order_and_marks_what_some_runs_skipped(memory):
    def release(version, *extra):
        steps = ["cargo test", *extra, f"cargo set-version {version}", "cargo publish"]
        return run(f"Release version {version} of the crate", "ls", *steps)

    docs = "./scripts/docs.sh"
    memory.learn([release("1.2.0", docs), release("1.3.0"), release("1.4.0", docs)])
    memory.learn(release("2.0.0"))

    procedure = only(memory)
    assert procedure.goal == "Release version <version> of the crate"
    assert [(step.action, step.optional) for step in procedure.steps] == [
        ("Run the tests: `cargo test`", False),
        ("Run `./scripts/docs.sh`", True),
        ("Run `cargo set-version <version>`", False),
        ("Run `cargo publish`", False),
    ]


def test_a_short_task_seen_once_keeps_every_step_that_did_something(memory):
    steps = [
        "source .venv/bin/activate",
        "pg_dump shop > backups/shop.dump",
        "kubectl apply -f db.yaml",
        "kubectl apply -f web.yaml",
        "kubectl rollout restart deployment/web",
        "kubectl rollout status deployment/web",
    ]
    memory.learn(run("Move the shop to the new cluster", "ls", *steps))
    [learned] = memory.procedures.list() + memory.procedures.list(held=True)
    assert [step.command for step in learned.steps] == steps


def test_a_word_of_the_request_that_the_commands_take_is_a_parameter(memory):
    memory.learn(run(f"Onboard user {x}", f"useradd -m {x}", f"passwd {x}") for x in ("bo", "cy"))
    assert only(memory).goal == "Onboard user <name>"
    assert actions(only(memory)) == ["Run `useradd -m <value>`", "Run `passwd <value>`"]


def test_a_new_task_is_learned_beside_the_routines_that_it_uses(memory):
    memory.learn([run(goal, edit(), "pytest") for goal in UNRELATED[:4]])
    steps = [edit("models.py"), "alembic revision --autogenerate", "alembic upgrade head", "pytest"]
    memory.learn(run("Add a currency column", *steps))

    [method] = with_step(memory, "alembic")
    assert method.goal == "Add a currency column"
    assert len(method.steps) == 4
    assert len(memory.procedures.list()) == 2


def test_runs_with_no_verdict_count_only_when_they_recur(memory):
    def rotate(goal):
        steps = [sh("certbot renew", None), sh("systemctl reload nginx", None)]
        return run(goal, *steps, outcome="unknown")

    memory.learn(rotate("Rotate the TLS certificate"))
    assert memory.procedures.list() == []
    memory.learn(rotate("rotate our TLS certificates"))
    assert only(memory).support.describe() == "seen in 2 runs, unverified"


def test_an_option_that_agents_have_a_word_for_is_a_variant(memory):
    plain = [run(goal, edit(), "pytest -q") for goal in UNRELATED[:7]]
    slow = sh("pytest -q --runslow -m integration", note="Run the integration tests")
    memory.learn(plain + [run(goal, edit(), slow) for goal in UNRELATED[7:10]])

    assert actions(only(memory)) == [
        "Run the tests: `pytest -q`",
        "Or run the integration tests: `pytest -q --runslow -m integration`",
    ]


def test_tools_other_than_the_shell_are_steps_too(memory):
    memory.learn(
        run(goal, call("mcp__tracker__get_ticket", id=n), edit(), "make test")
        for n, goal in enumerate(["work on ticket 101", "pick up ticket 102", "do ticket 103"])
    )
    assert with_step(memory, "Call `mcp__tracker__get_ticket(<id>)`")


@pytest.mark.parametrize("folder", ["/home/ana/shop/.worktrees/7", "C:\\Users\\ana\\shop"])
def test_no_working_folder_is_kept(memory, folder):
    steps = [
        edit(f"{folder}/api/schema.json"),
        f"cd '{folder}/api' && '{folder}/tools/gen.sh' --out '{folder}/client'",
        f"git -C '{folder}' commit -m 'Regenerate'",
    ]
    memory.learn(run("Regenerate the client", *steps, folder=folder))

    text = told(only(memory))
    assert "cd api && 'tools/gen.sh' --out 'client'" in text
    assert "ana" not in text


def test_a_correction_becomes_a_warning_and_the_step_is_dropped(memory):
    steps = ["npm install", sh("pnpm install", prompt="no, use pnpm"), "pnpm run build"]
    memory.learn(run("Set up the project", *steps, outcome="unknown"))

    procedure = only(memory)
    assert procedure.warnings == ['The user said: "no, use pnpm"']
    assert not with_step(memory, "`npm install")


def test_a_failed_run_is_a_caution_until_the_command_works(memory):
    refused = sh("helm upgrade shop ./chart", False, "Error: another operation is in progress")
    memory.learn(run("Deploy the chart", "helm lint", refused, outcome="failure"))
    assert memory.procedures.list() == []
    assert "another operation is in progress" in only(memory, "caution").reason

    memory.learn(run("Deploy the chart", "helm lint", "helm upgrade shop ./chart"))
    assert memory.procedures.list(kind="caution") == []
    assert [each.goal for each in with_step(memory, "helm upgrade")] == ["Deploy the chart"]


def test_a_failing_test_of_the_work_in_hand_is_no_caution(memory):
    failing = sh("pytest", False, "FAILED tests/test_a.py::test_b\n1 failed")
    memory.learn(run("Add a CSV export", edit(), failing, outcome="failure"))
    assert memory.procedures.list(kind=None) == []


def test_the_step_that_a_failed_run_skipped_is_named(memory):
    good = ["./bin/backup", "./bin/upgrade-db"]
    memory.learn([run("Upgrade the database", *good), run("Upgrade the database now", *good)])
    memory.learn(run("Upgrade the database", "./bin/upgrade-db", outcome="failure"))
    assert only(memory).warnings == ["A run that skipped `backup` failed"]


def test_a_failure_behind_a_pipe_verifies_nothing(memory):
    hidden = sh("make test 2>&1 | tail -5", True, "make: *** No rule to make target 'test'.  Stop.")
    memory.learn([run(goal, edit(), hidden, outcome="unknown") for goal in UNRELATED[:3]])
    assert memory.procedures.list() == []


def test_a_subjects_commands_keep_only_their_names_and_options(memory):
    steps = [
        sh("uv run billing refund --customer maria --note 'sore knee' A-7731", note="Pay Maria")
    ]
    memory.scope(subject="maria").learn(run("I am Maria, refund my yoga class", *steps))

    assert actions(only(memory)) == [
        "Run `uv run billing <value> --customer <customer> --note <note> <value2>`"
    ]
    assert not {"maria", "yoga", "knee", "7731"} & set(told(only(memory)).lower().split())


def test_the_order_of_learning_does_not_matter(tmp_path):
    chance = random.Random(4)
    pool = ["make lint", "make test", "git add -A && git commit -m x", "git push", "./bin/deploy"]
    pool += ["npm ci", "./bin/seed", "gh pr checks 1201", edit()]
    runs = [
        run(
            chance.choice(UNRELATED),
            *sorted(chance.sample(pool, chance.randint(1, 4)), key=pool.index),
            outcome=chance.choice(["success", "success", "unknown", "failure"]),
        )
        for _ in range(25)
    ]

    def learned(name, batches):
        with Memory(tmp_path / name, project="shop") as memory:
            for batch in batches:
                memory.learn(batch)
            found = memory.procedures.list(kind=None)
            return {p.id: (told(p), p.support, p.status, p.source_episodes) for p in found}

    at_once = learned("a.db", [runs])
    assert len(at_once) > 2
    assert learned("b.db", runs) == at_once
    assert learned("c.db", runs[::-1]) == at_once


def test_many_tasks_of_one_conversation_make_a_routine(memory):
    tasks = [run(goal, edit(), "just check", outcome="unknown") for goal in UNRELATED[:3]]
    memory.learn([replace(task, conversation="c1") for task in tasks])
    assert only(memory).support.runs == 3


@pytest.mark.parametrize("folder", ["/home/dev/hotfix", "/tmp/a/hotfix"])
def test_a_script_at_the_top_of_the_working_folder_can_still_be_run(memory, folder):
    failed = sh(f"{folder}/export.sh", False, "error: the rates are not loaded")
    steps = failed, f"{folder}/load-rates.sh", f"{folder}/export.sh"
    memory.learn(run("Export the prices", *steps, folder=folder))

    assert actions(only(memory)) == ["Run `./load-rates.sh`", "Run `./export.sh`"]
    assert [fix.commands for fix in memory.fixes.list()] == [("./load-rates.sh",)]


def talk(number, goal, *steps):
    return run(goal, *steps, conversation=f"c{number}", folder="/work/shop")


def test_a_days_debugging_is_no_procedure(memory):
    probes = [f"./bin/probe-{n} --host 192.168.1.{n}" for n in "123456"]
    memory.learn(talk(1, "Probe why uploads hang", *probes, edit(), *probes[:3]))
    memory.learn(talk(1, goal, "docker compose restart api") for goal in UNRELATED[:4])
    assert memory.procedures.list() == []


def test_what_any_agent_knows_is_no_routine_unless_people_ask_for_it(memory):
    usual = ["gh pr view 1201 --json state", "docker ps", "git merge origin/main"]
    memory.learn(talk(n, goal, edit(), *usual) for n, goal in enumerate(UNRELATED[:4]))
    assert memory.procedures.list() == []

    memory.learn(talk(n, "merge main", "git merge origin/main") for n in range(4, 8))
    assert actions(only(memory)) == ["Run `git merge origin/main`"]
    assert "git merge" not in memory.brief()
    assert "Also in use: `docker ps`; `gh pr view`" in memory.brief()


def test_commands_that_never_met_are_not_steps_of_one_routine(memory):
    others = ["make test-unit", "make test-api"] * 5
    memory.learn(
        run(goal, edit(), "make lint", other) for goal, other in zip(UNRELATED, others, strict=True)
    )
    commands = [[step.command for step in each.steps] for each in memory.procedures.list()]
    assert not any({"make test-unit", "make test-api"} <= set(each) for each in commands)
    assert sorted(line for each in commands for line in each) == [
        "make lint",
        "make test-api",
        "make test-unit",
    ]


def grown(memory, change):
    memory.learn(run(goal, "ruff check .") for goal in UNRELATED[:3])
    change(before := only(memory))
    memory.learn(run(goal, "ruff check .", "uv run pytest -q") for goal in UNRELATED[3:])
    return before


def test_a_routine_keeps_its_id_and_ratings_when_it_takes_in_a_command(memory):
    before = grown(memory, lambda routine: memory.procedures.rate(routine.id, True))
    assert (only(memory).id, only(memory).standing.helped) == (before.id, 1)
    assert len(only(memory).steps) == 2


@pytest.mark.parametrize("action", ["retire", "forget"])
def test_a_routine_that_was_taken_away_does_not_come_back_by_growing(memory, action):
    grown(memory, lambda routine: getattr(memory.procedures, action)(routine.id))
    assert (memory.procedures.list(), memory.brief()) == ([], "")


def test_a_run_dated_in_the_future_keeps_nothing_alive(memory):
    gone = sh("make lint", False, "make: *** No rule to make target 'lint'.  Stop.")
    ahead = Instant.of(now() + timedelta(days=900))
    memory.learn(
        [*(run(goal, "make lint") for goal in UNRELATED[:3]), run("Up", "make lint", at=ahead)]
    )
    memory.learn(run(goal, gone, outcome="unknown") for goal in UNRELATED[3:6])
    assert only(memory).status == "stale"
    assert only(memory).support.last_seen < now()
