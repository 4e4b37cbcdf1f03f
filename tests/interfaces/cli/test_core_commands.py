import json
import subprocess
import sys

import click
import pytest

from wellworn import __version__
from wellworn.interfaces.cli.demo import SAMPLES


@pytest.fixture
def added(run):
    return run("add", "Rotate the TLS certificate", "-s", "certbot renew", "--json")["id"][:8]


def test_help_loads_no_heavy_library():
    script = (
        "import sys; from wellworn.interfaces.cli.main import cli\n"
        "cli(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "Learn from transcripts" in done.stdout
    heavy = {"numpy", "onnxruntime", "tokenizers", "jinja2", "yaml", "mcp", "starlette", "sqlite3"}
    assert not heavy & set(done.stdout.splitlines()[-1].split())


def test_version(run):
    assert run("--version") == f"wellworn {__version__}\n"


def test_learn_says_what_it_read_learned_and_skipped(run, tmp_path):
    (tmp_path / "notes.txt").write_text("Nothing to see.")
    output = run("learn", SAMPLES, tmp_path / "notes.txt")
    assert "claude-code: 3" in output and "Learned" in output and "notes.txt" in output
    assert "nothing new" in run("learn", SAMPLES)
    assert "absent.jsonl" in run("learn", tmp_path / "absent.jsonl", status=1)


def test_recall_then_rate_by_a_short_id(run, added):
    offer = run("recall", "rotate the TLS certificate", "--json")["procedures"][0]["id"]
    run("rate", offer[:8], "helped")
    run("rate", added, "failed", "--reason", "no certbot")
    assert "helped 1, failed 1" in run("show", added)
    assert "certbot renew" in run("show", offer[:8])


def test_edit_history_and_restore(run, added, monkeypatch):
    monkeypatch.setattr(click, "edit", lambda text, **_: text.replace("certbot", "acme.sh"))
    assert run("edit", added, "--json")["version"] == 2
    assert "+step: acme.sh renew" in run("history", added, "--diff", 1, 2)
    assert run("restore", added, 1, "--json")["steps"][0]["action"] == "certbot renew"
    assert len(run("history", added, "--json")) == 3


def test_a_bad_edit_is_named_and_the_text_is_kept(run, added, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(click, "edit", lambda text, **_: text + "steps: [my long work\n")
    assert "not valid YAML" in run("edit", added, status=1)
    assert "my long work" in next(tmp_path.glob("wellworn-*.yaml")).read_text("utf-8")


def test_without_a_terminal_no_editor_is_guessed(run, added, monkeypatch):
    monkeypatch.delenv("VISUAL")
    monkeypatch.delenv("EDITOR", raising=False)
    assert "no terminal" in run("edit", added, status=2)


def test_retire_export_forget_import(run, added, tmp_path):
    run("retire", added)
    assert run("list", "--json") == [] and added in run("list", "--retired")
    run("retire", added, "--undo")
    run("export", tmp_path / "memory.jsonl")
    assert "1 procedure" in run("--project", "blog", "import", tmp_path / "memory.jsonl")
    assert "--yes" in run("forget", "--all", status=2)
    assert "Would forget 1 procedure" in run("forget", added, "--dry-run")
    run("forget", added)
    assert "no procedure" in run("show", added, status=1)
    assert added in run("--project", "blog", "list")


@pytest.mark.parametrize("command", [["backup"], ["export"], ["copy", "typo.db"]])
def test_a_mistyped_store_is_not_saved_as_an_empty_one(run, command, tmp_path):
    assert "no store at typo.db" in run("--store", "typo.db", *command, "out", status=1)
    assert list(tmp_path.iterdir()) == []


def test_terminal_escapes_are_not_printed(run):
    run("add", "Clear \x1b[2J the screen", "-s", "\x1b]0;title\x07reset")
    assert "Clear the screen" in run("list")


def test_a_wrong_call_exits_2_and_failed_work_1(run, tmp_path):
    assert "needs a goal" in run("add", " ", "-s", "step", status=2)
    assert "is a folder" in run("--store", tmp_path, "list", status=1)


@pytest.mark.parametrize("model", ["words", pytest.param("meaning", marks=pytest.mark.meaning)])
def test_the_demo_runs_the_loop_and_leaves_no_store(run, scratch_home, model):
    output = run("demo")
    assert "alembic upgrade head" in output and "docker compose up -d db" in output
    assert "(nothing)" in output and "helped 1 of 1" in output
    assert not list(scratch_home.rglob("*.db"))


def test_an_offer_stands_for_its_procedure(run, added):
    offer = run("recall", "rotate the TLS certificate", "--json")["procedures"][0]["id"][:8]
    assert len(run("history", offer, "--json")) == 1
    assert "certbot renew" in run("graph", "show", offer)
    assert run("retire", offer, "--json")["id"].startswith(added)


def test_a_name_that_fits_two_items_erases_neither(run):
    run("add", "Answer the ticket", "-s", "Reply", "--name", "T1")
    run("episode", "record", "A ticket came in", "--id", "T1")
    assert "give the whole id" in run("forget", "T1", status=2)
    assert len(run("list", "--json")) == len(run("episode", "list", "--json")) == 1


def test_a_slip_of_the_hand_gets_a_pointer(run):
    assert "Did you mean 'learn'?" in run("lern", status=2)
    assert "wellworn --store VALUE list" in run("list", "--store", "other.db", status=2)


def test_json_holds_nothing_that_steers_a_terminal(wellworn):
    printed = wellworn("learn", "a\x9b2J.jsonl", "--json").stdout
    assert printed.isascii() and json.loads(printed)["skipped"]
