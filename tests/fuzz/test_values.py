"""Documents that come from other programs: wire documents, graphs in use, and hooks' events."""

import json
import shutil

from tests.fuzz.fuzzing import ODD_VALUES, changed_data, changed_text, fuzz
from tests.hooked import SAMPLES, recorded
from tests.support import DATA
from wellworn import Graph, Guide, Procedure, WorkingMemory, load_graph
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.hooks.responding import respond


def wire(name):
    return json.loads((DATA / "wire" / name).read_text("utf-8"))


def test_wire_documents():
    seeds = [
        (Procedure, wire("procedural_memory.json")),
        (WorkingMemory, wire("session_working_memory.json")),
    ]

    def make(chance):
        kind, document = chance.choice(seeds)
        return kind, changed_data(document, chance)

    def check(given):
        kind, document = given
        value = kind.from_wire(document)
        written = value.to_wire()
        assert kind.from_wire(json.loads(json.dumps(written, allow_nan=False))).to_wire() == written
        if kind is WorkingMemory:
            value.relevant_sections("what is next?")
            value.promotion_candidates()

    fuzz(make, check, quick=400)


def test_conditions_and_values_of_a_graph():
    paths = [DATA / "bread.yaml", *sorted((DATA.parents[1] / "examples").glob("*/graph.yaml"))]
    documents = [load_graph(path).to_document() for path in paths]
    for document in documents:
        document.pop("provenance", None)

    def make(chance):
        document = chance.choice(documents)
        names = [
            f"{o}.{p}" for o, v in document["objects"].items() for p in v.get("properties", ())
        ]
        readings = [*ODD_VALUES, *[True, False, 0, 20.5, 99, 250, "96 °C"] * 10]
        turns = [
            (
                changed_text("It springs back, at 220 degrees", chance),
                {name: chance.choice(readings) for name in names if chance.random() < 0.5},
                chance.choice([None, True, False]),
            )
            for _ in range(12)
        ]
        return turns, changed_data(document, chance)

    def check(given):
        turns, document = given
        guide = Guide(graph := Graph.from_document(document))
        for observation, state, ok in turns:
            decision = guide.observe(observation, state=state, ok=ok)
            assert decision.kind in ("act", "verify", "done", "lost")
        Guide.resume(graph, json.loads(json.dumps(guide.save())))

    fuzz(make, check, quick=150)


def test_events_of_hooks(memory, store_address, tmp_path, monkeypatch):
    memory.procedures.add("Fix the failing discount test", ["Run `pytest`"])
    memory.fixes.add("No module named pytest", "Use `uv run pytest`")
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "clients"))
    monkeypatch.setattr(
        "wellworn.interfaces.hooks.background_learning.start_learning", lambda *_: None
    )
    events = [
        (name, json.loads(json.dumps(event).replace(f"{SAMPLES}/", "")))  # the same everywhere
        for name in clients.NAMES
        for folder in ("subagent-compaction", ".")
        if (SAMPLES / name / folder).is_dir()
        for event in recorded(name, folder)
        if event["hook_event_name"] in clients.load(name).hooks
    ]

    def make(chance):
        name, event = chance.choice(events)
        changed = changed_data(event, chance)
        kept = {"hook_event_name": event["hook_event_name"]}  # with another, nothing is done
        return name, changed | kept if isinstance(changed, dict) else kept

    def check(given):
        (name, event), run = given, journal.Run()
        run.event = event["hook_event_name"]
        answer = respond(clients.load(name), event, Options(store_address, "shop"), run)
        assert isinstance(answer, dict)
        return not run.failed

    fuzz(make, check, quick=200)
