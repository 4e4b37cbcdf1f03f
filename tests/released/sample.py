"""An invented memory that uses every feature and fills every table. Only ever add to it."""

import re
import zlib
from unittest import mock

from tests.formats import transcripts
from tests.runs import call, run
from wellworn import Graph, Memory, Start, Step
from wellworn.api import guiding
from wellworn.api.memory import session_of
from wellworn.conversation import HookAdvisor
from wellworn.model.access import Access
from wellworn.model.injection import Conversation
from wellworn.model.instant import Instant
from wellworn.team.server import receiving, tokens

PROJECT = "example.com/acme/shop"
NO_PYTEST = "/usr/bin/python3: No module named pytest"
LIVE_TOKEN, REVOKED_TOKEN = ("wwt_" + digit * 48 for digit in "01")
BREAD = {
    "goal": "Bake {loaves} loaves",
    "parameters": {"loaves": {"type": "number", "default": 2}},
    "objects": {"oven": {"properties": {"heat": "number"}}},
    "invariants": [{"check": "oven.heat", "below": 300}],
    "milestones": [
        {
            "id": "dough",
            "name": "The dough is ready",
            "states": [
                {
                    "id": "kneading",
                    "groups": [{"actions": [{"id": "knead", "do": "Knead the dough"}]}],
                    "exits": [
                        {"when": {"mentions": "springs back"}, "to": "baking"},
                        {"kind": "retry", "limit": 2},
                    ],
                }
            ],
        },
        {
            "id": "bread",
            "name": "The bread is baked",
            "requires": ["dough"],
            "states": [
                {"id": "baking", "groups": [{"actions": [{"id": "bake", "do": "Bake it"}]}]}
            ],
        },
    ],
}


def by_words(texts):
    """An embedder that needs no model: each word counts in one of 32 places."""
    vectors = [[0.01] * 32 for _ in texts]
    for vector, text in zip(vectors, texts, strict=True):
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(word.encode()) % 32] += 1
    return vectors


def checkout(folder):
    """The project's repository, in `folder`."""
    (folder / ".git").mkdir(parents=True)
    (folder / ".git" / "HEAD").write_text("ref: refs/heads/main\n")
    (folder / ".git" / "config").write_text('[remote "origin"]\nurl = git@example.com:acme/shop\n')
    (folder / "scripts").mkdir()
    (folder / "scripts" / "renew.sh").touch()
    return folder


def write_sample(address, folder):
    """Fill an empty store. The checkout and `transcript.jsonl` are left in `folder`."""
    with Memory(address, folder=checkout(folder), embedder=by_words) as memory:
        _learned(memory, folder / "transcript.jsonl")
        _written(memory)
        _offered(memory, folder)
        _private(memory)
        _tasks(memory)
        _served(memory)
        memory.scope(project="blog").procedures.add("Publish a post", ["hugo deploy"])


def _learned(memory, transcript):
    turns = (
        transcripts.user("Run the cart tests"),
        transcripts.run("pytest -q", NO_PYTEST, 1),
        transcripts.run("pip install pytest", "Successfully installed pytest"),
        transcripts.run("pytest -q", "4 passed"),
        transcripts.agent("All four pass."),
        transcripts.user("Add a CSV export to the invoices page"),
        transcripts.edit("shop/invoices.py"),
        transcripts.agent("Added."),
    )
    transcript.write_bytes(transcripts.lines(*turns))
    memory.learn(transcript)
    memory.learn([release(number) for number in (1, 2, 3)])
    memory.episodes.forget("release-3")


def release(number):
    steps = ("./release prepare", "./release sign", "./release publish")
    at = Instant.parse(f"2026-02-0{number}T09:00:00Z")
    return run("Ship a release", *steps, id=f"release-{number}", at=at)


def _written(memory):
    procedures = memory.procedures
    tls = procedures.add(
        "Rotate the TLS certificate",
        [{"action": "Run `./scripts/renew.sh`", "tool_hint": "bash", "expected_result": "Renewed"}],
        situation="It expires within a month",
        name="tls",
        context={"language": "shell", "domain": "operations", "tags": ["nginx"]},
    )
    procedures.edit(tls.id, warnings=["Reload nginx — 忘れずに"], note="an outage")
    procedures.add("Restore the database from a dump", ["psql < dump.sql"], kind="caution")
    procedures.make_global(procedures.add("Read a stack trace", ["Start at the bottom"]).id)
    procedures.retire(procedures.add("Deploy by FTP", ["ftp put site.zip"]).id)
    procedures.forget(procedures.add("A mistake", ["Regret it"]).id)
    kept = procedures.add("Clear the page cache", ["varnishadm ban"])
    twin = procedures.add("Purge the CDN", ["cdn purge"], ["It takes a minute"])
    procedures.merge(kept.id, twin.id)
    memory.refine_procedure("tone", "Answer briefly.", goal="Answer a customer", pinned=True)
    memory.graphs.add(Graph.from_document(BREAD), name="bread")
    memory.fixes.add("port <port> is already allocated", "Stop whatever uses <port>.")
    rule = memory.rules.add("Never push to main", command="git push origin main")
    memory.rules.edit(rule.id, text="Never push to main: open a pull request", note="clearer")
    memory.rules.retire(memory.rules.add("Indent with tabs").id)


def _offered(memory, folder):
    offer = _offer_of(memory.recall("rotate the TLS certificate", conversation="monday"), "tls")
    memory.rate(offer.id, True, reward=0.5)
    [offer] = memory.fixes.find("port 8080 is already allocated")
    memory.rate(offer.id, False, reason="nothing was listening")
    companion = HookAdvisor(memory, Conversation("codex", "tuesday"), folder)
    companion.fix("Bash", "pytest -q", NO_PYTEST, failed=True)
    companion.context_was_emptied()
    companion.fix("Bash", "pytest -q", NO_PYTEST, failed=True)


def _offer_of(advice, name):
    return next(offer for offer in advice.procedures if offer.procedure.name == name)


def _private(memory):
    memory.learn_fact("warehouse", {"city": "Leeds", "bays": [1, 2]}, source="the lease")
    alice = memory.scope(subject="alice")
    alice.learn_fact("plan", "free")
    alice.learn_fact("plan", "pro")
    lookup = call("find_parcel", False, "404 Not Found", parcel=7)
    alice.episodes.record("The parcel never arrived", "Sent again", steps=[lookup], id="ticket-7")
    alice.episodes.set_outcome("ticket-7", "failure")
    pouring = Step("Pour the water", note="Slowly.", state={"cup.full": True}, time=4.5)
    start = Start("An empty cup", {"cup.full": False})
    memory.scope(subject="bob").learn(run("Make tea", pouring, id="tea", start=start))


def _tasks(memory):
    closed = memory.tasks.open("Speed up the checkout page", recall=False)
    closed.working.remember_decision("Cache the tax rates")
    closed.working.remember_finding("The tax service takes 900 ms", ["trace 12"])
    closed.close("success", result="It takes 200 ms now.", method=["Profile it", "Cache the rates"])
    task = memory.scope(subject="alice").tasks.open("Refund the parcel", key="chat-1", recall=False)
    with task.editing() as working:
        working.remember_resource("web", "The refund policy", "https://example.com/refunds")
        working.remember_blocker("Needs approval", "Over 50 euros")
        working.add_next_action("Ask a manager")
        working.add_open_question("Which card?")
        for number in range(1, 19):  # more than it has room for
            working.remember_decision(f"Offer voucher {number}")
    task.working.remember_tool_call(name="get_order", arguments={"order": 7}, result="Paid")
    guiding.start(memory, "bread", "", {"loaves": 3}, guiding.Report(seconds=0))


def _served(memory):
    session = session_of(memory)
    for name, secret in (("ci", LIVE_TOKEN), ("laptop", REVOKED_TOKEN)):
        with mock.patch("secrets.token_hex", return_value=secret.removeprefix("wwt_")):
            tokens.create(memory, name, "write", [PROJECT])
    tokens.revoke(memory, "laptop")
    caller = session.acting_as("ci", Access("write"), PROJECT)
    receiving.once(caller, "request-1", "learn", lambda: '{"episodes":1}')
