"""A remedy that names a value of its own error is never given as it is for another value."""

from dataclasses import replace

import pytest

from tests.learn.fixes.runs import advice, called, failed, ran, refused, teach
from wellworn.lessons.fixes.rewriting import corrected_words
from wellworn.shell import split

NO_DATABASE = 'psql: error: FATAL:  database "{}" does not exist'

# The error and its remedy, the values that taught it, and the value now.
ANOTHER_ERROR = [
    ("No module named {}", "pip install {}", ["tool_1"], "tool_2"),
    ("bash: python3.{}: command not found", "brew install python@3.{}", ["11", "11"], "12"),
    ("Error: Port {} is already in use", "fuser -k {}/tcp", ["3000", "3000"], "5432"),
    ("Error: Cannot find module './build/v{}/index.js'", "npm run build:v{}", ["1"], "2"),
    ("Error: No such container: {}", "docker start {}", ["web-1", "web-1"], "web-2"),
    ("Error: environment variable {} is not set", "export {}=on", ["FLAG_1", "FLAG_1"], "FLAG_2"),
    ("Error from daemon: network {} not found", "docker network create {}", ["shop"] * 2, "cart"),
]
SAME_ERROR = [
    (NO_DATABASE, "createdb {}", ["shard_1", "shard_3"], "shard_2"),
    ("No module named '{}'", "mkdir {0} && touch {0}/__init__.py", ["a_site", "b_site"], "c_site"),
    ("error: toolchain '{}' is not installed", "rustup toolchain install {}", ["1.79.0"], "1.81.0"),
]


def taught(memory, error, remedy, values):
    for value in values:
        teach(memory, failed("make", error.format(value)), ran(remedy.format(value)), ran("make"))
    return lambda value: advice(memory, failed("make", error.format(value)))


@pytest.mark.parametrize(("error", "remedy", "values", "other"), ANOTHER_ERROR)
def test_a_remedy_for_one_value_is_not_given_for_another(memory, error, remedy, values, other):
    advice_for = taught(memory, error, remedy, values)
    assert f"`{remedy.format(values[0]).removeprefix('export ')}`" in advice_for(values[0])
    assert advice_for(other) is None


@pytest.mark.parametrize(("error", "remedy", "values", "other"), SAME_ERROR)
def test_a_remedy_for_any_value_has_a_slot_for_it(memory, error, remedy, values, other):
    slot = "<n>" if other[0].isdigit() else "<name>"
    assert f"Run `{remedy.format(slot)}`" in taught(memory, error, remedy, values)(other)


def test_a_remedy_keeps_its_value_where_the_error_has_the_same(memory):
    advice_for = taught(memory, *SAME_ERROR[-1][:3])
    assert "Run `rustup toolchain install 1.79.0`" in advice_for("1.79.0")


def test_a_name_that_cured_other_errors_too_is_the_remedys_own(memory):
    modules = ["orm", "client", "orm", "orm"]
    advice_for = taught(memory, "Error: Cannot find module '{}'", "make generate orm", modules)
    assert "Run `make generate orm`" in advice_for("client")


def test_a_held_remedy_is_released_for_its_own_value_alone(memory):
    error, remedy = "Error: Port {} is already in use", "npx kill-port {}"
    advice_for = taught(memory, error, remedy, ["3000", "3000"])
    [held] = memory.fixes.list(held=True)
    memory.fixes.release(held.id)
    assert "kill-port 3000" in advice_for("3000")
    assert advice_for("5432") is None


PUSH = "error: failed to push some refs to 'origin'\nhint: use 'git pull' before pushing again"
DRAFT = "GraphQL: Pull Request is still a draft (mergePullRequest)"


@pytest.mark.parametrize(
    ("command", "error", "remedy", "values", "other", "slot"),
    [
        ("git push origin {}", PUSH, "git pull --rebase origin {}", ["vat"] * 2, "cart", "<name>"),
        ("git push origin {}", PUSH, "git pull -r origin {}", ["fix-1", "vat"], "fix-2", "<name>"),
        ("gh pr merge {} --squash", DRAFT, "gh pr ready {}", ["101", "101"], "202", "<n>"),
        ("gh pr merge {} --repo shop", DRAFT, "gh pr ready {}", ["101", "140"], "202", "<n>"),
    ],
)
def test_a_remedy_is_not_aimed_at_another_commands_target(
    memory, command, error, remedy, values, other, slot
):
    for value in values:
        line = command.format(value)
        teach(memory, failed(line, error), ran(remedy.format(value)), ran(line))
    assert f"Run `{remedy.format(slot)}`" in advice(memory, failed(command.format(other), error))
    [fix] = memory.fixes.list()
    assert f"Run `{fix.changes[0].new}`" in advice(memory, failed(fix.failed, error))
    assert f"Run `{remedy.format(slot)}`" in memory.brief()


def test_a_wait_is_not_that_of_another_error(memory):
    def limited(seconds):
        return failed("gh api x", f"error: API rate limit exceeded, retry after {seconds} seconds")

    teach(memory, limited(30), ran("sleep 30"), ran("gh api x"))
    assert "Wait 30 s" in advice(memory, limited(30))
    assert "Wait <n> s" in advice(memory, limited(120))


@pytest.mark.parametrize(("known", "other"), [(30, 10), (5, 3)])
def test_an_argument_is_not_that_of_another_error(memory, known, other):
    def too_many(most):
        return refused("search", f"Error: limit must be at most {most}", limit=500)

    teach(memory, too_many(known), called("search", limit=known))
    assert f"Pass `limit={known}`" in advice(memory, too_many(known))
    assert "Pass another value for `limit`" in advice(memory, too_many(other))


def test_a_setting_is_not_that_of_another_error(memory):
    def moved(region):
        return failed("aws s3 ls", f"Error: the bucket must be addressed in region {region}")

    for region in ("eu-west-1", "ap-south-1"):
        teach(memory, moved(region), ran(f"AWS_REGION={region} aws s3 ls"))
    assert "Set `AWS_REGION=<name>`" in advice(memory, moved("us-east-2"))


def test_a_reworded_remedy_keeps_no_value_of_the_old_one(memory):
    taught(memory, *SAME_ERROR[0][:3])
    [fix] = memory.fixes.list()
    assert fix.echoes and fix.varies
    edited = memory.fixes.edit(fix.id, remedy="Run `make shards`.")
    assert (edited.echoes, edited.varies) == ((), ())


def test_a_command_is_not_corrected_with_another_errors_value(memory):
    def moved(bucket, region):
        error = f"Error: the bucket must be addressed in region {region}"
        return failed(f"aws s3 ls s3://{bucket}", error)

    teach(memory, moved("shop", "eu-west-1"), ran("aws s3 ls s3://shop --region=eu-west-1"))
    said = advice(memory, moved("cart", "eu-west-1"))
    assert "Use `aws s3 ls s3://cart --region=eu-west-1` instead" in said
    said = advice(memory, moved("cart", "us-east-2"))
    assert "--region=<name>` worked" in said and "eu-west-1" not in said


def test_a_command_is_not_corrected_with_a_value_that_differed_between_runs(memory):
    def moved(bucket, region):
        return failed(f"aws s3 ls s3://{bucket}", f"Error: the bucket is kept in region {region}")

    for region in ("eu-west-1", "ap-south-1"):
        teach(memory, moved("shop", region), ran(f"aws s3 ls s3://shop --region={region}"))
    [fix] = memory.fixes.list()
    assert corrected_words(fix, split("aws s3 ls s3://cart")[0]) is None
    assert corrected_words(replace(fix, varies=()), split("aws s3 ls s3://cart")[0])
