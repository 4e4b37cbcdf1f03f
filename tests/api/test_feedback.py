"""Ratings inferred from what the agent did next."""

from dataclasses import replace

import pytest

from tests.runs import edit, only, run, sh

ASK = "deploy the shop to staging"
STEPS = ["./bin/build-assets", "./bin/deploy staging"]


@pytest.fixture
def written(memory):
    return memory.procedures.add("Deploy the shop to staging", [f"Run `{s}`" for s in STEPS])


def advised(memory, *steps, ask=ASK, **more):
    """A run that opens with the advice for `ask` in its transcript."""
    offers = tuple(str(offer.id)[:8] for offer in memory.recall(ask).procedures)
    assert offers
    episode = run(ask, *steps, **more)
    return replace(episode, steps=(replace(episode.steps[0], offers=offers), *episode.steps[1:]))


def inferred(memory, procedure):
    standing = memory.procedures.get(procedure.id).standing
    assert standing.helped == standing.failed == 0
    return standing.followed_and_worked, standing.followed_and_failed


def test_steps_that_are_run_and_succeed_are_credited_once(memory, written):
    episode = advised(memory, *STEPS)
    memory.learn(episode)
    memory.learn(replace(episode, steps=(*episode.steps, sh("ls"))))
    memory.relearn()
    assert inferred(memory, written) == (1, 0)


def test_an_offer_is_found_by_its_conversation_when_the_transcript_lacks_it(memory, written):
    memory.recall(ASK, conversation="c1")
    memory.learn(run(ASK, *STEPS, outcome="unknown", conversation="other"))
    assert inferred(memory, written) == (0, 0)
    memory.learn(run(ASK, *STEPS, outcome="unknown", conversation="c1"))
    assert inferred(memory, written) == (1, 0)


def test_of_three_offers_only_the_one_followed_moves(memory):
    ways = [
        memory.procedures.add("Deploy the shop to staging", ["git pull", step])
        for step in ("make ship", "helm upgrade shop", "fly deploy")
    ]
    episode = advised(memory, "git pull", "helm upgrade shop ./chart")
    assert len(episode.steps[0].offers) == 3
    memory.learn(episode)
    assert [inferred(memory, way) for way in ways] == [(0, 0), (1, 0), (0, 0)]


def test_quoting_is_not_following(memory, written):
    memory.learn(advised(memory, f"echo 'using {written.id}: {STEPS[0]}; {STEPS[1]}'"))
    assert inferred(memory, written) == (0, 0)


def test_no_verdict_or_an_interruption_is_no_rating(memory, written):
    memory.learn(advised(memory, *STEPS, outcome="unknown"))
    stopped = sh("curl https://shop.test", False, declined=True)
    memory.learn(advised(memory, *STEPS, stopped, outcome="unknown", conversation="c1"))
    assert inferred(memory, written) == (0, 0)


def test_a_step_that_breaks_counts_against_it(memory, written):
    gone = sh(STEPS[0], False, "bash: ./bin/build-assets: No such file or directory")
    memory.learn(advised(memory, gone, "make ship"))
    assert inferred(memory, written) == (0, 1)


def test_a_check_that_finds_a_fault_in_the_work_does_not(memory):
    checks = memory.procedures.add("Run the test suite", ["`make test`"])
    red = sh("make test", False, "FAILED test_cart\n1 failed")
    memory.learn(advised(memory, edit(), red, ask="run the test suite", outcome="failure"))
    assert inferred(memory, checks) == (0, 0)


def test_an_outcome_set_later_moves_the_rating(memory, written):
    episode = advised(memory, *STEPS)
    memory.learn(episode)
    memory.episodes.set_outcome(episode.uuid, "failure")
    assert inferred(memory, written) == (0, 1)


def test_a_stated_rating_outranks_the_inferred_one(memory, written):
    episode = advised(memory, *STEPS)
    memory.rate(episode.steps[0].offers[0], helped=False)
    memory.learn(episode)
    standing = memory.procedures.get(written.id).standing
    assert (standing.failed, standing.followed_and_worked) == (1, 0)


def test_a_run_that_followed_advice_is_no_second_source(memory):
    memory.learn(run(ASK, *STEPS))
    for _ in range(3):
        memory.learn(advised(memory, *STEPS))
    memory.relearn()

    assert only(memory).support.runs == 1
    assert inferred(memory, only(memory)) == (3, 0)


def test_following_a_written_procedure_learns_no_copy_of_it(memory, written):
    memory.learn([advised(memory, *STEPS), advised(memory, *STEPS)])
    assert only(memory).id == written.id


def test_advice_from_another_store_is_passed_over(memory):
    memory.learn(run(ASK, sh(STEPS[0], offers=("0badf00d", "?"))))
    assert only(memory).support.runs == 1


def test_a_fix_that_is_followed_while_the_error_returns_loses_trust(memory):
    error = "ModuleNotFoundError: No module named 'yaml'"
    failing, install = sh("python report.py", False, error), sh("pip install pyyaml")
    memory.learn(run("Make the report", failing, install, "python report.py"))

    [offer] = memory.fixes.find(command="python report.py", output=error)
    followed = replace(install, offers=(str(offer.id),))
    memory.learn(run("Make the report again", failing, followed, failing, outcome="failure"))

    standing = memory.fixes.get(offer.fix.id).standing
    assert (standing.followed_and_failed, standing.trust < 0.5) == (1, True)
