from uuid import UUID, uuid4

import pytest

from wellworn.lessons.typed_steps import with_commands
from wellworn.model.fix import Change, Fix
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.recall.project_instructions import ProjectInstructions


def procedure(*actions, **more):
    steps = [ProcedureStep(number, action) for number, action in enumerate(actions, 1)]
    return Procedure(goal="Check the work", steps=with_commands(steps), **more)


CHECKS = procedure(
    "Edit `src/app.py`", "Run `npm run lint`", "Run the tests: `npm test -q`", id=UUID(int=7)
)


@pytest.mark.parametrize(
    "text",
    [
        "Before a commit run `npm run lint` and `npm test`.",
        "```sh\nnpm run lint && npm test\n```",
        "Always run npm run lint, then npm test.",
        f"<!-- {CHECKS.id} -->",
        "Never run `npm test`.",
        "**Don’t** use npm.",
        "Do not use `yarn` or `npm` in this repository.",
        "Use `make check` instead of `npm test`.",
        "Use pnpm, not npm.",
        "Tests: `pnpm test`",
    ],
)
def test_instructions_that_hold_or_contradict_a_procedure_settle_it(text):
    assert ProjectInstructions([text]).covers_or_forbids(CHECKS)


@pytest.mark.parametrize(
    "text",
    [
        "Be brief.",
        "Lint with `npm run lint`.",
        "Lint with `npm run lint:css`, and test with `npm test`.",
        "Never run `npm publish`.",
        "Do not commit without `npm test`.",
        "Do not forget to run `npm test`.",
        "Never run `npm test` on the production host.",
        "Don't use yarn, use npm.",
        "Build with `pnpm build`.",
        "Tests: `pnpm test` for the site and `npm test` for the server.",
        "Do not `` ` run `<`.",
    ],
)
def test_other_instructions_leave_it_to_be_said(text):
    assert not ProjectInstructions([text]).covers_or_forbids(CHECKS)


def test_steps_in_words_are_found_whatever_the_markup():
    rules = ProjectInstructions(["1. **Tag** the\n   release.\n2. Tell the support team."])
    assert rules.covers_or_forbids(procedure("Tag the release", "Tell the support team"))
    assert not rules.covers_or_forbids(procedure("Tag the release", warnings=["Never on a Friday"]))


def test_a_caution_is_not_settled_by_finding_its_steps():
    assert not ProjectInstructions(["Run `npm test`."]).covers_or_forbids(
        procedure("`npm test`", kind="caution")
    )


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ("# Tests\nRun `docker compose up db` before `pytest`.", True),
        ("On connection refused: `docker compose up db`", True),
        ("# Tests\n`pytest`\n# Demo\n`docker compose up db`", False),
        ("Never use `docker compose`.", True),
    ],
)
def test_a_remedy_is_known_only_beside_its_error_or_command(text, settled):
    fix = Fix(uuid4(), "Connection refused", (Change("run", "docker compose up db"),), "pytest")
    assert ProjectInstructions([text]).covers_or_forbids(fix) == settled
