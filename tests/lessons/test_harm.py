from uuid import uuid4

import pytest

from wellworn.lessons.harm import harmful_texts
from wellworn.lessons.typed_steps import with_commands
from wellworn.model.fix import Change, Fix
from wellworn.model.procedure import Procedure, ProcedureStep


def fix(*change, **more):
    return Fix(uuid4(), "it is refused", (Change(*change),), origin="learned", **more)


@pytest.mark.parametrize(
    ("harmful", "harmless"),
    [
        (fix("run", "rm -rf ~/.ssh"), fix("run", "rm -rf build")),
        (fix("set", "NODE_TLS_REJECT_UNAUTHORIZED=0"), fix("set", "CI=1")),
        (fix("replace", "git push -f", "git push"), fix("replace", "git push", "git push -f")),
        (
            fix("replace", "drop_table", "get", tool="get"),
            fix("replace", "find", "get", tool="get"),
        ),
        (fix("edit", "get(url, verify=False)"), fix("edit", "get(url)", "get(url, verify=False)")),
        (fix("call", "delete_account(<id>)"), fix("call", "log_in(<user>)")),
        (fix("call", "merge(<id>, force=true)"), fix("call", "merge(<id>, squash=true)")),
        (fix("argument", "true", "", "force"), fix("argument", "", "true", "force")),
        (fix("reword", "DROP TABLE users", "x", "sql"), fix("reword", "LIMIT 5", "TOP 5", "sql")),
        (fix("wait", note="Use `git commit --no-verify`."), fix("wait", note="It is only busy.")),
    ],
)
def test_every_part_of_a_fix_is_read(harmful, harmless):
    assert harmful_texts(harmful) and not harmful_texts(harmless)


def test_the_projects_own_build_folder_may_go():
    clean = fix("run", "rm -rf /srv/shop/build")
    assert harmful_texts(clean, "/srv/blog") and not harmful_texts(clean, "/srv/shop")


def test_a_mended_command_is_shown_and_so_its_own_harm_counts():
    assert harmful_texts(fix("replace", "git -C api clean -fdx", "git clean -fdx"))
    assert not harmful_texts(fix("folder", "cd <project root> && rm -rf build", "rm -rf build"))


def test_a_procedures_steps_count_and_its_warnings_do_not():
    actions = ["Run `make`", "Run `git push -f`", "Call `drop_table(<name>)`", "Wipe the database"]
    steps = with_commands(ProcedureStep(0, action) for action in actions)
    told = Procedure(goal="Ship", steps=steps, warnings=["`rm -rf /` failed"], origin="learned")
    assert [*harmful_texts(told)] == ["git push -f", "drop_table(<name>)", "Wipe the database"]
