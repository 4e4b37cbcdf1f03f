"""A conversation that went through the hooks is forgotten, and its words are nowhere."""

import html
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from starlette.testclient import TestClient

from tests.api.stored import all_text, rows_by_table
from tests.formats.transcripts import agent, edit, run, user
from tests.hooked import context
from tests.interfaces.hooks.test_unwatched import Conversation
from tests.interfaces.web.dashboard.test_pages import crawl
from tests.runs import run as episode
from wellworn import Memory, Procedure
from wellworn.api.memory import session_of
from wellworn.interfaces.cli.main import cli
from wellworn.interfaces.web.dashboard.app import create_app
from wellworn.interfaces.web.dashboard.visit import Host
from wellworn.maintenance.upgrades import steps
from wellworn.text.words import stem

WORDS = ("quokka", "zanzibar", "marzipan", "obsidian", "tangelo", "kumquat")
"""Of its request, a command, an error, the agent's notes, a rating and a later prompt."""
OWN = "Ask whoever is on call first"
REQUEST = "Fix the cart for {} and create a PR"
ERROR = "ModuleNotFoundError: No module named '{}'"


@pytest.fixture
def shop(store_address, tmp_path, monkeypatch):
    (folder := tmp_path / "shop").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("WELLWORN_STORE", store_address)
    monkeypatch.setenv("WELLWORN_PROJECT", "shop")
    with Memory() as memory:
        yield memory


def converse(folder, customer, branch, module, note="Done."):
    """One turn that meets an error and mends it, and then goes through the routine."""
    talk = Conversation(folder / f"{branch}.jsonl", Path.cwd())
    talk.write(
        user(REQUEST.format(customer)),
        edit(),
        run("pytest -q", ERROR.format(module), 1),
        agent(note),
        run(f"pip install {module}", "Successfully installed"),
        run("pytest -q", "3 passed"),
        run("ruff check .", "All checks passed!"),
        run(f"git push origin {branch}", "done"),
        run(f"gh pr create --fill --head {branch}", "created"),
        agent(note),
    )
    talk.stop()
    return talk


def places_of_words(memory, tmp_path, home):
    """By its name, each table, file, page and export that holds a word, or its stem."""
    client = TestClient(create_app(Host(lambda _, project: memory.scope(project=project))))
    lessons = [
        ("procedures", p.id) for r in (False, True) for p in memory.procedures.list(retired=r)
    ]
    lessons += [("fixes", fix.id) for r in (False, True) for fix in memory.fixes.list(retired=r)]
    start = ["/", *(f"/{kind}/{id}{tab}" for kind, id in lessons for tab in ("", "/versions"))]
    start += [f"/episodes/{each.uuid}" for each in memory.episodes.list()]
    pages = crawl(client, start, most=len(start) + 25)
    assert {page.status_code for page in pages} == {200}
    memory.export(export := tmp_path / "export.jsonl")
    found = [export, *tmp_path.glob("memory.db*"), *tmp_path.glob("memory.db*/*"), *home.rglob("*")]
    files = [path for path in found if path.is_file()]
    assert {"hooks.log", "conversations"} <= {part for path in files for part in path.parts}
    texts = {f"table {name}": repr(rows) for name, rows in rows_by_table(memory).items()}
    texts |= {f"page {page.url.path}": html.unescape(page.text) for page in pages}
    texts |= {f"file {path.name}": path.read_bytes().decode("latin-1") for path in files}
    texts["recall"] = memory.recall("Fix the cart and create a PR").text
    pattern = re.compile("|".join(map(stem, WORDS)))
    return {
        name: found for name, text in texts.items() if (found := {*pattern.findall(text.lower())})
    }


@pytest.mark.parametrize(("how", "others"), [("id", 2), ("page", 0), ("conversation", 1)])
def test_no_word_of_a_forgotten_conversation_is_left(how, others, shop, tmp_path, scratch_home):
    for name in ("totals", "rounding")[:others]:
        converse(tmp_path, name, name, f"lib{name}")
    note = "The obsidian package is missing, so I install it."
    talk = converse(tmp_path, "Quokka", "zanzibar", "marzipan", note)
    [private] = [each for each in shop.episodes.list() if each.conversation == talk.name]
    advice = context(talk.send("UserPromptSubmit", prompt=REQUEST.format("Quokka and Kumquat")))
    shop.rate(re.findall(r"offer (\w{8})", advice)[0], False, reason="not for tangelo")
    failed = {"tool_name": "Bash", "tool_input": {"command": "pytest -q"}}
    error = f"Exit code 1\n{ERROR.format('marzipan')}"
    assert "pip install marzipan" in context(talk.send("PostToolUseFailure", **failed, error=error))
    learned = [p for p in shop.procedures.list() if private.uuid in p.source_episodes]
    taught = [fix for fix in shop.fixes.list() if private.uuid in fix.source_episodes]
    assert learned and taught
    for procedure in learned:
        shop.procedures.edit(procedure.id, steps=[*procedure.steps, OWN])
    for fix in taught:
        shop.fixes.edit(fix.id, remedy=f"{OWN}: `{fix.commands[0]}`")
    before = places_of_words(shop, tmp_path, scratch_home)
    assert set().union(*before.values()) == set(map(stem, WORDS))
    tables = ("offers", "documents", "procedures", "fixes", "fix_versions")
    tables += () if others else ("procedure_versions",)  # several runs leave only slots there
    assert {f"table {name}" for name in tables} <= before.keys()

    announced = shop.episodes.would_forget(private.uuid)
    assert {"episode", "offer", "version"} <= {each.kind for each in announced}
    assert shop.episodes.get(private.uuid) == private
    if how == "id":
        done = CliRunner().invoke(cli, ["forget", str(private.uuid), "--json"])
        assert [each["title"] for each in json.loads(done.output)] == [e.title for e in announced]
    elif how == "page":
        client = TestClient(create_app(Host(lambda _, project: shop.scope(project=project))))
        page = client.get(address := f"/episodes/{private.uuid}/forget").text
        assert "Versions of lessons" in page and "Offers, with their prompts" in page
        client.post(address)
    else:
        shop.forget(conversation=talk.name)

    talk.stop()  # the hooks read the transcript again
    assert places_of_words(shop, tmp_path, scratch_home) == {}
    assert len(shop.episodes.list()) == others
    for procedure in learned:
        left = shop.procedures.get(procedure.id)
        assert left.steps[-1].action == OWN and "gh pr create" in left.instructions
    assert all(OWN in shop.fixes.get(fix.id).changes[0].new for fix in taught)


def test_an_edited_procedure_loses_each_sources_words_and_keeps_the_editors(memory):
    runs = [
        episode(f"Seed the database for {name}", f"./bin/seed --tenant {name}", "make check")
        for name in WORDS[:3]
    ]
    memory.learn(runs)
    [learned] = memory.procedures.list()
    note = "Warn the database owners"
    memory.procedures.edit(learned.id, steps=[*learned.steps, note])
    for name, each in zip(WORDS, runs, strict=False):
        memory.episodes.forget(each.uuid)
        assert name not in all_text(memory)
    left = memory.procedures.get(learned.id)
    assert [step.action for step in left.steps][-1] == note and "./bin/seed" in left.instructions
    assert [version.learned for version in memory.procedures.history(learned.id)] == [False]


def test_only_the_forgotten_tasks_offers_go_while_its_conversation_lasts(memory):
    added = memory.procedures.add("Rotate the TLS certificate", ["certbot renew"])
    runs = [episode(f"Rotate the TLS certificate of {name}", "ls") for name in WORDS[:2]]
    for each in runs:
        assert memory.recall(each.goal, conversation="one").procedures
        memory.learn(replace(each, conversation="one"))
    memory.rate(memory.recall(runs[0].goal).procedures[0].id, True)
    memory.episodes.forget(runs[0].uuid)
    assert WORDS[0] not in all_text(memory)
    assert WORDS[1] in repr(rows_by_table(memory)["offers"])
    assert memory.procedures.get(added.id).standing.helped == 1


@pytest.mark.parametrize("stored", ["Zo\u00eb M\u00fcller", "Zoe\u0308 Mu\u0308ller"])
@pytest.mark.parametrize("typed", ["ZO\u00cb", "zoe\u0308"])
def test_text_is_found_however_its_accents_are_written(memory, stored, typed):
    memory.record_episode(f"Refund {stored}", "Done")
    kept = memory.record_episode("Refund Zoe Miller", "Done")
    memory.learn_fact("owner", stored)
    assert {each.kind for each in memory.forget(text=typed)} == {"episode", "fact"}
    assert memory.episodes.list() == [kept]


def test_forgetting_reaches_a_procedure_that_was_made_global(shop, tmp_path, scratch_home):
    converse(tmp_path, "Quokka", "zanzibar", "marzipan")
    [private], [learned] = shop.episodes.list(), shop.procedures.list()
    shared = shop.procedures.make_global(learned.id)
    elsewhere = Conversation(tmp_path / "elsewhere.jsonl", Path.cwd())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WELLWORN_PROJECT", "blog")
        prompt = re.sub("(?i)quokka", "them", shared.goal)
        assert "marzipan" in context(elsewhere.send("UserPromptSubmit", prompt=prompt))
    assert shared.id in {each.id for each in shop.episodes.would_forget(private.uuid)}
    shop.episodes.forget(private.uuid)
    assert places_of_words(shop, tmp_path, scratch_home) == {}
    assert "gh pr create" in shop.scope(project="blog").procedures.get(shared.id).instructions


def made_global(memory, id):
    return memory.procedures.make_global(id)


def edited_and_made_global(memory, id):
    return made_global(memory, memory.procedures.edit(id, warnings=["Check the database"]).id)


def made_global_and_local(memory, id):
    shared = memory.procedures.edit(made_global(memory, id).id, goal="Load a tenant")
    return memory.procedures.make_local(shared.id)


def made_a_subjects_own(memory, id):
    return memory.scope(subject="ann").procedures.pin(id)


@pytest.mark.parametrize(
    "copied", [made_global, edited_and_made_global, made_global_and_local, made_a_subjects_own]
)
def test_a_copy_loses_the_words_of_each_source_in_turn(memory, copied):
    memory.learn(
        episode(f"Seed the database for {name}", "./bin/seed --tenant tangelo", "make check")
        for name in WORDS[:3]
    )
    [learned] = memory.procedures.list()
    copy, view = copied(memory, learned.id), memory.scope(subject="ann")
    assert copy.id != learned.id and not copy.source_episodes
    for each in memory.episodes.list():
        assert "tangelo" in view.procedures.get(copy.id).instructions
        memory.episodes.forget(each.uuid)
        assert stem(each.goal.split()[-1]) not in all_text(memory)
    assert "tangelo" not in all_text(memory)
    left = view.procedures.get(copy.id)
    assert "make check" in left.instructions and left.warnings == copy.warnings


def test_a_written_procedure_that_names_an_episode_keeps_its_words(memory):
    memory.learn([episode("Seed the quokka tenant", "./bin/seed quokka")])
    [source], written = memory.episodes.list(), Procedure(goal="Seed the quokka tenant")
    written.add_source_episode(source.uuid)
    memory.procedures.add_many([written])
    memory.episodes.forget(source.uuid)
    assert memory.procedures.get(written.id).goal == written.goal


def test_the_upgrade_finds_the_sources_of_an_earlier_global_copy(memory):
    memory.learn(episode("Seed the quokka tenant", "./bin/seed", "make check") for _ in range(3))
    memory.procedures.make_global(memory.procedures.list()[0].id)
    with session_of(memory).write() as tx:
        tx.run("DELETE FROM silent_lessons")  # which 0.1.0 did not have
        steps._link_global_copies(session_of(memory), tx)
    memory.forget(text="quokka")
    assert "quokka" not in all_text(memory)
