"""The settings that keep steps, and old episodes, out of the store."""

from datetime import timedelta

import pytest

from tests.hooked import write_settings
from tests.runs import call, edit, run, sh
from wellworn import Memory
from wellworn.model.instant import Instant, now
from wellworn.settings import Settings
from wellworn.steps.exclusions import is_excluded, without_excluded

SETTINGS = Settings(
    exclude_tools=("mcp__crm__*",), exclude_paths=("secrets/", "*.pem", "~/.ssh", "/srv/hr")
)


@pytest.mark.parametrize(
    ("step", "excluded"),
    [
        (call("mcp__crm__find", name="Ada"), True),
        (call("mcp__wiki__find", name="Ada"), False),
        (edit("/home/dev/shop/secrets/a.txt"), True),
        (edit("C:\\shop\\Secrets\\a.txt"), True),
        (edit("src/no_secrets/a.py"), False),
        (call("apply_patch", changes={"secrets/a": {}}), True),
        (sh("openssl x509 --in=certs/site.pem"), True),
        (sh("cat ~/.ssh/config"), True),
        (sh("cat $HOME/.ssh/config"), True),
        (sh("cat ../../../srv/hr/pay.csv"), True),
        (sh("cat srv/hr/pay.csv"), False),
        (sh("cd secrets && ls"), True),
        (sh("git commit -m 'Keep secrets out of the log'"), False),
        (sh("pytest -q"), False),
    ],
)
def test_which_steps_are_excluded(step, excluded):
    assert is_excluded(step, "/home/dev/shop", SETTINGS) == excluded


def test_a_search_loses_the_lines_of_excluded_files():
    episode = run("Find it", sh("grep -r rate .", output="secrets/pay:1:rate\napp.py:2:rate"))
    assert without_excluded(episode, SETTINGS).steps[0].observation == "app.py:2:rate"


def test_an_excluded_step_is_not_stored_but_what_the_user_said_before_it_is(store_address):
    write_settings('exclude_paths = ["secrets"]')
    with Memory(store_address, "shop") as memory:
        memory.learn([run("Deploy", sh("cat secrets/plan", prompt="Use staging"), "make deploy")])
        [step] = memory.episodes.list()[0].steps
    assert (step.command, step.prompt) == ("make deploy", "Use staging")


def test_old_episodes_expire_with_what_rests_on_them_alone(memory, store_address):
    def runs(goal, command, age):
        at = Instant.of(now() - timedelta(days=age))
        return [run(goal, f"{command} prepare", f"{command} finish", at=at) for _ in range(2)]

    old, new = runs("Publish the docs", "./docs", 40), runs("Ship a release", "./ship", 20)
    memory.learn(old + new)
    memory.procedures.add("Water the plants", ["Fill the can"])
    assert len(memory.procedures.list()) == 3
    write_settings("keep_days = 30")
    with Memory(store_address, "shop") as later:
        assert later.learn(runs("Seed the database", "./seed", 50)).episodes == 0
    assert {episode.goal for episode in memory.episodes.list()} == {"Ship a release"}
    assert {p.goal for p in memory.procedures.list()} == {"Ship a release", "Water the plants"}
