import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.runs import run, sh
from wellworn.learn.methods.learner import MethodLearner
from wellworn.learn.routines.agreement import agreed_form
from wellworn.learn.routines.forms import form_of
from wellworn.learn.routines.heads import Role, head_of
from wellworn.learn.routines.learner import RoutineLearner
from wellworn.model.sighting import Sighting
from wellworn.shell import split


def head(line):
    return head_of(split(line)[0], guarded=False)


def form(line):
    return form_of(split(line)[0], head(line)[0], "/work/shop", guarded=False)


@pytest.mark.parametrize(
    "line",
    [
        "ls -la",
        "grep -rn token src",
        "git status",
        "git log --oneline -5",
        "git diff",
        "git stash",
        "git rebase --abort",
        "cargo build --help",
        "python -c 'print(1)'",
        "sleep 5",
    ],
)
def test_looking_around_and_undoing_have_no_head(line):
    assert head(line) is None


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("uv run pytest -x tests/test_a.py", ("pytest", Role.CHECK)),
        ("python manage.py test shop", ("manage.py test", Role.CHECK)),
        ("biome ci .", ("biome ci", Role.CHECK)),
        ("./deploy-latest.sh", ("deploy-latest.sh", Role.ACT)),
        ("ruff format .", ("ruff format", Role.CHECK)),
        ("alembic upgrade head", ("alembic upgrade", Role.ACT)),
        ("shopctl set --cache=off", ("shopctl set --cache=off", Role.ACT)),
        ("kubectl logs web-7f9c", ("kubectl logs", Role.LOOKUP)),
        ("git diff origin/main...HEAD", ("git diff <base>..", Role.LOOKUP)),
        ("git push -u origin topic", ("git push", Role.RECORD)),
        ("curl -X PUT https://x.test/users/7/roles", ("curl PUT users/*/roles", Role.ACT)),
        ("export RUST_LOG=debug", ("export RUST_LOG", Role.AID)),
    ],
)
def test_heads(line, expected):
    assert head(line) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["git commit -m 'Fix it'"], "git commit -m <message>"),
        (["git push origin ana/topic"], "git push origin <branch>"),
        (["git log v2.1.0..HEAD"], "git log <tag>..HEAD"),
        (["gh issue view 4411 --jq .title"], "gh issue view <issue_id>"),
        (["notify --to ana@x.test --on 2025-03-01"], "notify --to <email> --on <date>"),
        ([r"& 'C:\Users\ana\bin\gen.exe' all"], "gen.exe all"),
        (["gh pr create --base a --head b"], "gh pr create --base <base> --head <branch>"),
        (["report 2025-03-01 2025-04-01"], "report <date> <date2>"),
        (["report 2025-03-01 --also 2025-03-01"], "report <date> --also <date>"),
        (["./conv.sh a.csv b.csv", "./conv.sh c.csv d.csv -v"], "./conv.sh <path> <path2>"),
        (["./pack.sh a.csv b.csv", "./pack.sh c.csv d.csv e.csv"], "./pack.sh <path>"),
        (["pytest a.py b.py", "pytest c.py d.py"], "pytest <path>"),
        (["restore /home/ana/dump.sql"], "restore <path>"),
        (["pytest a/b.py -q", "pytest c/d.py -q -x", "pytest e.py -q"], "pytest <path> -q"),
        (["scale --zone=eu", "scale --zone=us", "scale --zone=ap"], "scale --zone=<zone>"),
        (["scale --zone eu", "scale --zone us"], "scale --zone <zone>"),
        (["ping-db --host 192.168.4.20"], "ping-db --host <host>"),
        (["notes add --file /tmp/day.md"] * 2, "notes add --file <path>"),
        (["sync -f a=1 -v", "sync -F a=2", "sync -F a=3"], "sync -F a=<value>"),
        (
            ["vault set --name ash -g shop", "vault set -n elm -g shop"],
            "vault set -n <value> -g shop",
        ),
        (["python3 tools/gen.py", "python tools/gen.py"], "python3 tools/gen.py"),
    ],
)
def test_the_form_that_runs_agree_on(lines, expected):
    assert " ".join(agreed_form([[form(line)] for line in lines], head(lines[0])[0])) == expected


class Remembered:
    def __init__(self, sightings):
        self.by_key = sightings

    def sightings(self, key, kind, limit):
        found = self.by_key.get(key, [])[::-1][:limit]
        return [Sighting(each.uuid, each.at, msgspec.convert(seen, kind)) for each, seen in found]

    def commonest_summaries(self, prefix, kind, limit, but=()):
        return []

    def episodes(self, ids):
        return []

    def sources(self, ids):
        return {}

    def counts(self, keys):
        return {key: len(self.by_key[key]) for key in keys if key in self.by_key}


WORDS = "git gh api curl cd make uv run -m -X -- .. a..b / a/1 = X=1 && | > '' $( ) x test mkdir"
LINES = st.lists(st.sampled_from([*WORDS.split(), "部署", "\n"]), max_size=6).map(" ".join)
STEPS = st.lists(st.builds(sh, LINES, st.sampled_from([True, False, None])), max_size=5)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(LINES, STEPS, st.booleans(), st.booleans()), min_size=1, max_size=3))
def test_any_command_line_gives_well_formed_lessons(runs):
    for learner in (RoutineLearner(), MethodLearner()):
        seen = {}
        for goal, steps, good, private in runs:
            episode = run(goal, *steps, *steps[:1], outcome="success" if good else "failure")
            for key, detail in learner.observe(episode, private):
                seen.setdefault(key, []).append((episode, detail))
        for lessons in learner.conclude(list(seen), Remembered(seen)).values():
            for procedure in lessons.procedures:
                assert procedure.goal.strip()
                assert procedure.steps and all(step.action.strip() for step in procedure.steps)


def test_a_word_of_very_many_settings_is_one_value():
    assert form("make " + "a=" * 900) == ("make", "a=a=<value>")
