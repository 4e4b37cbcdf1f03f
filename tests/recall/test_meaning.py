"""With the real model."""

import json
from pathlib import Path

import pytest

from wellworn.model.procedure import Procedure, ProcedureStep

pytestmark = pytest.mark.meaning

CODING = Path(__file__).parents[2] / "benchmarks/data/recall/coding/procedures.jsonl"
HOTFIX = "prod is broken, patch it without a full release"


def goals(offers):
    return [offer.procedure.goal for offer in offers]


def test_a_symptom_finds_its_procedure_until_that_keeps_failing(memory):
    steps = ["Branch from the release tag", "Cherry-pick the patch", "Deploy"]
    memory.procedures.add("Ship a hotfix", steps)
    assert not memory.recall("thanks") and not memory.recall("rename this variable")
    for _ in range(3):
        memory.rate(memory.recall(HOTFIX).procedures[0].id, False, reason="tags are gone")
    advice = memory.recall(HOTFIX)
    assert not advice.procedures and goals(advice.cautions) == ["Ship a hotfix"]
    assert "tags are gone" in advice.text


def test_a_shared_verb_is_no_fit_however_good_the_ratings(memory):
    memory.procedures.add("Rotate the TLS certificate", ["Run certbot renew", "Reload nginx"])
    for _ in range(10):
        memory.rate(memory.recall("rotate our TLS certs").procedures[0].id, helped=True)
    assert memory.recall("rotate this photo").text == ""


@pytest.mark.parametrize(
    ("asked", "fits"),
    [
        ("renew my library card", False),
        ("staging a house for sale", False),
        ("the certificate expired", True),
        ("ship to staging", True),
    ],
)
def test_one_shared_word_fits_only_if_the_rest_of_the_request_agrees(memory, asked, fits):
    memory.procedures.add("Renew the wildcard certificate", ["Run `certbot renew`"])
    memory.procedures.add("Deploy the staging site", ["Run `make deploy-staging`"])
    assert bool(memory.recall(asked).text) == fits


def test_one_recall_gives_each_kind_that_fits(memory):
    memory.learn_fact("subscription_tier", "pro")
    memory.record_episode("A login failed on an expired session token", "Issued a new token")
    memory.refine_procedure("troubleshoot_login", "Check token expiry first.")
    advice = memory.recall("user can't sign in")
    assert (len(advice.procedures), len(advice.episodes), advice.facts) == (1, 1, [])
    advice = memory.recall("which subscription does this customer have?")
    assert [fact.value for fact in advice.facts] == ["pro"]
    assert not advice.procedures and not advice.episodes


def test_among_many_a_typo_finds_and_a_weak_fit_is_a_hint_that_learns(memory):
    rows = [json.loads(line) for line in CODING.read_text("utf-8").splitlines()]
    memory.procedures.add_many({k: v for k, v in row.items() if k != "key"} for row in rows)
    assert goals(memory.recall("reslove the rebsae conflcits").procedures)[0].startswith("Rebase")

    prompt = "browser blocks calls from the partner site"
    advice = memory.recall(prompt)
    hint = advice.hints[0]
    assert not advice.procedures and "CORS" in hint.procedure.goal
    assert "wellworn show" in advice.text and hint.procedure.steps[0].action not in advice.text
    memory.rate(hint.id, helped=True)
    assert goals(memory.recall(prompt).procedures) == [hint.procedure.goal]

    prompt = "workflows reinstall everything on each run"
    hint = memory.recall(prompt).hints[0]
    memory.rate(hint.id, helped=False)
    assert hint.procedure.goal not in memory.recall(prompt).text


def test_the_requests_that_led_to_a_procedure_find_it(memory):
    steps = [ProcedureStep(1, "Run `mise run qa`")]
    memory.procedures.add_many([Procedure(goal="Run qa", steps=steps)])
    assert not memory.recall("the linter is complaining").procedures
    cues = ["lint fails", "fix the linter errors"]
    memory.procedures.add_many([Procedure(goal="Run the qa task", steps=steps, cues=cues)])
    assert goals(memory.recall("the linter is complaining").procedures) == ["Run the qa task"]


def test_chinese_goes_by_its_words_as_the_model_cannot_read_it(memory):
    memory.procedures.add("部署前先运行数据库迁移", ["make migrate"])
    assert memory.recall("运行数据库迁移").procedures
    assert not memory.recall("写一首关于秋天的诗")
