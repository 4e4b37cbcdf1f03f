"""Whatever a public function is given, it does the work or raises one of wellworn's errors."""

import asyncio
import inspect
import os
import shutil
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from uuid import UUID, uuid4

import pytest

import wellworn
from tests.surface.reach import BUILT_BY_USERS, Surface, parameters_of
from wellworn import (
    Episode,
    Guide,
    InputError,
    Memory,
    Step,
    StoreError,
    TaskContext,
    WellwornError,
)
from wellworn.api.memory import session_of
from wellworn.model.fix import Change, Fix
from wellworn.store import versions

CALLS = Surface(adapters=False).calls
HUGE = 2_000_000 if os.environ.get("THOROUGH") else 5_000
WRONG = {
    "None": None,
    "a number": 7,
    "a huge number": -(10**400),
    "NaN": float("nan"),
    "a bool": True,
    "empty text": "",
    "text": "0123abcd",
    "NUL": "abc\0def",
    "a lone surrogate": "abc\ud83ddef",
    "huge text": "x" * HUGE,
    "bytes": b"abc",
    "an empty list": [],
    "a list of others": [None, 7],
    "a list of bad text": ["abc\0\ud83d"],
    "a mapping": {7: None},
    "a mapping of bad text": {"abc\0\ud83d": "abc\0\ud83d"},
    "an unknown id": UUID(int=1),
    "an object": object(),
}
MESSAGES = [
    {"role": "user", "content": "Make tea"},
    {"role": "assistant", "tool_calls": [{"id": "1", "name": "boil", "arguments": "{}"}]},
    {"role": "tool", "tool_call_id": "1", "content": "Boiled"},
]
# wellworn calls these, with values that it made.
CALLED_BY_US = {"Reasoner.choose", "LLMReasoner.choose", "Reader.read", "LLMReader.read"}
# A plain value holds whatever it is given, so it is tried where it is handed over.
HANDED_OVER = {
    "Episode": lambda w, value: w.learn(value),
    "Start": lambda w, value: w.learn(Episode("Make tea", (Step("Boil"),), start=value)),
    "Step": lambda w, value: w.learn(Episode("Make tea", (value,))),
    "Procedure": lambda w, value: (w.memory.procedures.add_many([value]), value.to_wire()),
    "ProcedureStep": lambda w, value: w.memory.procedures.add("Make tea", [value]),
    "TaskContext": lambda w, value: w.memory.recall("make tea", context=value),
    "ToolCall": lambda w, value: w.task.working.remember_tool_call(value),
    "WorkingMemory": lambda w, value: value.to_wire(),
    "Memory": lambda w, value: (value.learn_fact("plan", "pro"), value.close()),
    "Guide": lambda w, value: (value.observe("a kettle"), value.save()),
    "Memory.scope": lambda w, value: value.learn_fact("plan", "pro"),
}


class World:
    """A small memory in the working folder, and a right argument for every parameter."""

    def __init__(self, memory):
        self.memory = memory

    @classmethod
    def fill(cls, memory):
        memory.refine_procedure("tea", ["Boil the water"], goal="Make tea")
        memory.refine_procedure("tea", ["Boil the water", "Steep"])
        memory.procedures.add("Brew tea", ["Pour"], name="brew")
        memory.fixes.add("out of paper", "Add paper.")
        memory.rules.add("Never scrap the kettle", "scrap kettle")
        memory.learn_fact("plan", "pro")
        memory.record_episode("The printer stopped", id="T-1")
        memory.tasks.open("Make tea")
        memory.export("export.jsonl")
        wellworn.save_graph(memory.graphs.get("tea"), "tea.yaml")
        Path("runs.jsonl").write_text('{"goal": "Make tea", "steps": [{"action": "Boil"}]}\n')
        Path("runbook.md").write_text("# Descale\n\n1. Add vinegar\n2. Boil\n")

    @cached_property
    def task(self):
        return self.memory.tasks.list()[0]

    @cached_property
    def graph(self):
        return self.memory.graphs.get("tea")

    def learn(self, episode):
        with suppress(InputError):
            wellworn.compile_graph([episode])
        self.memory.learn(episode)

    def held_procedure(self):
        held = wellworn.Procedure(goal=f"Scrap kettle {uuid4()}", status="held")
        return self.memory.procedures.add_many([held])[0].id

    def held_fix(self):
        session, fix = session_of(self.memory), Fix(uuid4(), "no water", (Change("run", "pump"),))
        with session.write() as tx:
            return versions.create(tx, session.scope, replace(fix, status="held"), "added").id

    def owner(self, kind):
        memory = self.memory
        owners = {
            "": lambda: wellworn,
            "Memory": lambda: memory,
            "AsyncMemory": memory.asynchronous,
            "AsyncFixes": lambda: memory.asynchronous().fixes,
            "Task": lambda: self.task,
            "WorkingMemory": lambda: self.task.working,
            "Graph": lambda: self.graph,
            "Guide": lambda: Guide(["Boil the water"]),
            "Procedure": lambda: memory.procedures.get("tea"),
            "ProcedureStep": lambda: wellworn.ProcedureStep(1, "Boil"),
            "Effectiveness": lambda: memory.procedures.get("tea").effectiveness,
            "ToolCall": lambda: wellworn.ToolCall(name="bash"),
        }
        return owners[kind]() if kind in owners else getattr(memory, kind.lower())

    def right(self, call, parameter):
        """By the call, else by its class, else by the parameter's name; text will do otherwise."""
        memory, runs = self.memory, lambda: [Episode("Make tea", (Step("Boil"),))]
        right = {
            "Fixes id": lambda: memory.fixes.list()[0].id,
            "Rules id": lambda: memory.rules.list()[0].id,
            "Fixes.diff old": lambda: 1,
            "Fixes.diff new": lambda: 1,
            "Fixes.release id": self.held_fix,
            "Procedures.release id": self.held_procedure,
            "Episodes id": lambda: "T-1",
            "Tasks id": lambda: self.task.id,
            "Procedure id": lambda: UUID(int=2),
            "Facts key": lambda: "plan",
            "Procedures.diff old": lambda: 1,
            "Procedures.diff new": lambda: 2,
            "Procedures.merge other": lambda: "brew",
            "Procedure.from_wire document": lambda: self.owner("Procedure").to_wire(),
            "Graph document": self.graph.to_document,
            "Graph node": lambda: self.graph.milestones[0].id,
            "ToolCall document": lambda: {"name": "bash"},
            "WorkingMemory document": dict,
            "WorkingMemory kind": lambda: "file",
            "Memory.export path": lambda: "export.jsonl",
            "Memory.load path": lambda: "export.jsonl",
            "Skills.load paths": lambda: "runbook.md",
            "Skills.export path": lambda: "skills",
            "Episode steps": lambda: (Step("Boil"),),
            "Procedure steps": list,
            "LLMReasoner model": lambda: "tiny",
            "offer_id": lambda: self.task.offer_ids[0],
            "episodes": runs,
            "paths": lambda: "runs.jsonl",
            "path": lambda: "tea.yaml",
            "items": lambda: [{"goal": "Make toast"}],
            "messages": lambda: MESSAGES,
            "saved": lambda: Guide(self.graph).save(),
            "work": lambda: lambda memory: memory.facts.list(),
            "outcome": lambda: "success",
            **dict.fromkeys(["graph", "before", "after", "ours", "theirs"], lambda: self.graph),
            **dict.fromkeys(["context", "query_context"], TaskContext),
            **dict.fromkeys(["helped", "success"], lambda: True),
            **dict.fromkeys(["version", "order", "reward_delta"], lambda: 1),
            **dict.fromkeys(["id", "keep", "name"], lambda: "tea"),
        }
        keys = (f"{call} {parameter}", f"{call.partition('.')[0]} {parameter}", parameter)
        return next((right[key]() for key in keys if key in right), "out of paper")

    def prepared(self, call):
        kind, _, name = call.rpartition(".")
        required = {p.name: self.right(call, p.name) for p in _parameters(call) if _is_needed(p)}
        function = getattr(self.owner(kind), name)

        def run(**changed):
            result = function(**required | ALSO.get(call, {}) | changed)
            result = asyncio.run(result) if inspect.iscoroutine(result) else result
            if call in ("Task.editing", "Memory.transaction"):
                with result:
                    pass
            HANDED_OVER.get(call, lambda *_: None)(self, result)

        return run


# What a call needs besides its required arguments, and what it takes under `**`.
ALSO = {
    "Rules.edit": {"text": "Descale it first"},
    "Memory": {"store": "other.db", "download": False},
    "LLMReasoner": {"api_key": "made-up"},
    "LLMReader": {"api_key": "made-up"},
    "Memory.learn": {"sources": "runs.jsonl"},
    "AsyncMemory.learn": {"sources": "runs.jsonl"},
    "Memory.forget": {"text": "printer"},
    "Fixes.edit": {"remedy": "Add more."},
    "Fixes.find": {"output": "out of paper"},
    "Skills.export": {"ids": ["tea"]},
    "Procedures.edit": {
        "goal": "Make tea",
        "steps": ["Boil"],
        "warnings": [],
        "situation": "",
        "name": "tea",
        "context": {},
        "kind": "method",
        "graph": None,
    },
    "WorkingMemory.remember_tool_call": {"name": "bash", "arguments": "", "result": "", "id": "1"},
}


def _parameters(call):
    return [p for p in parameters_of(CALLS[call]) if p.kind is not p.VAR_KEYWORD]


def _is_needed(parameter):
    return parameter.default is parameter.empty


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("filled")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("HOME", str(folder))
        patch.setenv("XDG_CONFIG_HOME", str(folder))
        with Memory("memory.db", project="shop", embedder="none") as memory:
            World.fill(memory)
    return folder


@pytest.fixture
def fresh(filled, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    @contextmanager
    def world():
        shutil.copytree(filled, tmp_path, dirs_exist_ok=True)
        with Memory("memory.db", project="shop") as memory:
            yield World(memory)

    return world


@pytest.mark.parametrize("call", sorted(CALLS.keys() - CALLED_BY_US))
def test_only_our_errors_come_out(call, fresh):
    with fresh() as world:
        world.prepared(call)()  # the right arguments work
    names = dict.fromkeys([*(p.name for p in _parameters(call)), *ALSO.get(call, ())])
    waiting = [(name, wrong) for name in names for wrong in WRONG]
    escaped = []
    while waiting:
        with fresh() as world:
            run = world.prepared(call)
            while waiting:
                name, wrong = waiting.pop()
                try:
                    run(**{name: WRONG[wrong]})
                except WellwornError as error:
                    if len(str(error)) > 500 or (isinstance(error, StoreError) and name != "store"):
                        escaped.append(f"{call} {name}={wrong}: unclear {error!r:.150}")
                except Exception as error:  # noqa: BLE001
                    escaped.append(f"{call} {name}={wrong}: {error!r:.150}")
                else:
                    if call.endswith(("forget", "close", "merge", "make_global")):
                        break  # it has used up what the next call needs
    assert not escaped, "\n".join(["", *escaped])


ON_THE_STORE = ("Memory", "Async", "Task", "Procedures", "Fixes", "Facts", "Episodes", "Graphs")
ON_THE_STORE += ("Rules",)
NEED_NO_STORE = ("close", "scope", "asynchronous")


@pytest.mark.parametrize(
    "call",
    [
        call
        for call in CALLS
        if call.startswith((*ON_THE_STORE, "Skills", "Subjects"))
        and call not in BUILT_BY_USERS
        and call.removeprefix("Async").removeprefix("Memory.") not in NEED_NO_STORE
    ],
)
def test_a_closed_memory_says_so(call, fresh):
    with fresh() as world:
        run = world.prepared(call)
    with pytest.raises(StoreError, match="closed"):
        run()
