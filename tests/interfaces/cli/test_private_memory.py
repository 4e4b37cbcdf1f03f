"""The commands task, fact, episode, refine and subject."""

import json
import shlex

import pytest


@pytest.fixture
def run(run):
    """Takes the command as one line."""
    return lambda line, **options: run(*shlex.split(line), **options)


def test_a_task_from_open_to_close(run):
    run("refine fix_export 'Check the range.'")
    opened = run("task open 'Fix export' --json")
    assert "Check the range." in opened["advice"]["text"]
    task = opened["id"][:8]
    for kind in ("state", "finding", "decision", "blocker", "next", "question", "resource"):
        run(f"task note {task} {kind} 'a {kind}'")
        assert f"a {kind}" in run(f"task handoff {task}")
    assert run(f"task show {task} 'what is blocking us?' --limit 1").endswith("a blocker\n")
    for text in ("a blocker", "a next", "a question"):
        run(f"task done {task} '{text}'")
        assert text not in run(f"task handoff {task}")
    assert "no open blocker" in run(f"task done {task} 'a blocker'", status=1)
    assert task in run("task list") and run("task list --abandoned --json") == []
    closed = run(f"task close {task} success --step 'Use UTC' --helped {opened['offer_ids'][0]}")
    assert closed == "Closed. Kept an episode, a method and 2 facts.\n"
    assert run(f"task show {task} --json")["working"]["summary"] == "a state"
    assert "is closed" in run(f"task note {task} next more", status=1)
    run(f"forget {task}")
    assert run("task list --all --json") == run("fact list --json") == []


def test_facts(run):
    run("fact set subscription_tier free")
    run("fact set subscription_tier pro")
    assert run("fact get subscription_tier") == "pro\n"
    assert [row.split()[-1] for row in run("fact history subscription_tier").splitlines()[1:]] == [
        "free",
        "pro",
    ]
    assert "pro" in run("fact find 'which subscription tier?'")
    run("fact forget subscription_tier")
    assert "no fact" in run("fact get subscription_tier", status=1)


def test_episodes(run):
    run("episode record 'The refund was sent twice' Undone --outcome success -s Reverse --id T1")
    run("episode outcome T1 failure --result Reopened")
    assert "Reopened" in run("episode find 'refund sent twice' --outcome failure")
    assert run("episode list --outcome success --json") == []
    assert "1. Reverse" in run("episode show T1")
    assert "since must be" in run("episode list --since yesterday", status=2)
    run("forget T1")
    run("episode show T1", status=1)


def test_refine(run):
    run("refine tone", status=1)
    run("refine tone 'Be brief.'")
    assert run("refine tone - --pin", stdin="Be kind.\n") == "tone is at version 2.\n"
    assert run("refine tone") == "Be kind.\n"


def test_subjects(run):
    run("--subject ada fact set plan pro")
    assert run("fact list --json") == [] and run("subject list") == "ada\n"
    assert json.loads(run("subject export ada"))["facts"][0]["value"] == "pro"
    assert "nothing is stored" in run("subject forget adda --yes", status=1)
    assert "--yes" in run("subject forget ada", status=2)
    assert run("subject forget ada --yes") == "Forgot 1 fact, 0 episodes, 0 tasks.\n"
