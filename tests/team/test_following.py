"""On a server too, a memory follows a checkout that gains a remote, as far as the token may."""

import os
import shutil
from pathlib import Path

import pytest

from tests.runs import run as episode
from tests.team.test_commands import checkout, run
from wellworn.team.client import open_memory
from wellworn.team.client.link import Link
from wellworn.team.server import tokens
from wellworn.team.wire.lessons import PATH_HEADER

PATH, SHOP = "~/code/läden", "example.com/acme/shop"


@pytest.fixture
def folder(server, scratch_home, monkeypatch):
    checkout(folder := scratch_home / PATH[2:], monkeypatch)
    return folder


@pytest.fixture
def sign_in(server, monkeypatch):
    return lambda *token: monkeypatch.setenv("WELLWORN_TOKEN", server.token(*token))


def gain_a_remote(folder):
    (folder / ".git/config").write_text('[remote "origin"]\nurl = git@example.com:acme/shop.git\n')


@pytest.mark.parametrize("reach", [None, [PATH, SHOP]])
def test_it_moves_and_stays_its_authors(server, memory, folder, sign_in, monkeypatch, reach):
    sign_in("ada", "write", reach)
    run("add", "Greet the shop", "-s", "echo hello")
    remote = open_memory(None, None, on_notice=print)
    remote.learn([episode("Seed the quokka tenant", "./bin/seed")])
    gain_a_remote(folder)
    assert "Greet the shop" in run("list")
    assert tokens.projects_held(server.session) == [SHOP]
    assert "quokka" in run("forget", "--text", "quokka", "--dry-run")
    shutil.copytree(folder, clone := folder.with_name("clone"))
    monkeypatch.chdir(clone)
    sign_in("bo", "read", [SHOP])
    assert "Greet the shop" in run("list")
    assert not open_memory(None, None, on_notice=print).forget(text="quokka", dry_run=True)


@pytest.mark.parametrize(
    ("role", "reach", "is_read"),
    [
        ("admin", [SHOP], False),
        ("admin", [PATH], True),
        ("read", [PATH, SHOP], True),
        ("admin", None, False),  # nothing says that the path is this person's
    ],
)
def test_a_token_moves_and_reads_no_more_than_it_may(
    server, memory, folder, sign_in, role, reach, is_read
):
    memory.scope(project=PATH).procedures.add("Greet the shop", ["echo hello"])
    gain_a_remote(folder)
    sign_in("ada", role, reach)
    assert ("Greet the shop" in run("list")) == is_read
    assert Link.of(server.address, None, folder).token().name == "ada"
    assert tokens.projects_held(server.session) == [PATH]


@pytest.mark.parametrize(
    "adding",
    [
        lambda memory: memory.procedures.add_many([{"goal": "Feed the cat", "steps": ["feed"]}]),
        lambda memory: memory.fixes.add("the cat is not fed yet", "feed it"),
        lambda memory: (
            Link.of(os.environ["WELLWORN_STORE"], None, Path())
            .for_subject("cy")
            .call("POST", "/v1/facts", dict, {"key": "pet", "value": "cat"})
        ),
        lambda memory: memory.learn([episode("Feed the cat", "feed")]),
        lambda memory: memory.rules.add("Never feed the cat twice"),
    ],
)
def test_a_path_that_another_person_has_used_stays(server, folder, sign_in, adding):
    sign_in("bo", "write", None)
    adding(open_memory(None, None, on_notice=print))
    sign_in("ada", "admin", None)
    run("add", "Greet the shop", "-s", "echo hello")
    gain_a_remote(folder)
    run("list")
    assert tokens.projects_held(server.session) == [PATH]


def test_a_hook_a_named_project_and_a_remotes_name_move_nothing(server, folder, monkeypatch):
    monkeypatch.setenv("WELLWORN_TOKEN", secret := server.token("ada", projects=None))
    run("add", "Greet the shop", "-s", "echo hello")
    run("--project", "blog", "add", "Greet the blog", "-s", "echo hello")
    gain_a_remote(folder)
    event = {"moment": "prompt", "client": "codex", "conversation": "c", "text": "Greet the shop"}
    told = Link.of(server.address, None, folder).call("POST", "/v1/hook-events", dict, event)
    assert "echo hello" in told["text"]
    assert "Greet" not in run("--project", SHOP, "list")
    assert not open_memory(None, "wiki", on_notice=print).procedures.list()
    for former in ("blog", "*", "/%00"):
        headers = {PATH_HEADER: former}
        answer = server.send("GET", f"/v1/procedures?project={SHOP}", secret, headers)
        assert answer.json() == {"procedures": []}
    assert tokens.projects_held(server.session) == ["blog", PATH]


def test_a_transcript_that_is_owed_under_the_path_is_owed_still(server, folder):
    Link.of(server.address, None, folder).outbox.owe(transcript := folder / "talk.jsonl")
    gain_a_remote(folder)
    outbox = Link.of(server.address, None, folder).outbox
    assert outbox.owed() == [transcript]
    outbox.settle(transcript)
    assert outbox.owed() == []
