"""Whatever a file holds, its reader gives a usable value or one of our own errors."""

import json
from pathlib import Path

import pytest

from tests.formats.skills.test_reading import RUNBOOK
from tests.formats.test_files import RUNS
from tests.formats.test_messages import OPENING, STYLES, TRAJECTORY
from tests.formats.test_narration import SRT, VTT
from tests.formats.test_narration import TEXT as TOLD
from tests.formats.test_timeline import PLAIN
from tests.formats.transcripts import CLIENTS, read
from tests.fuzz.fuzzing import changed_data, changed_text, fuzz, json_lines, saved
from tests.support import DATA, exported, fill
from wellworn import Memory, export_graph, load_graph, save_graph, settings
from wellworn.formats import procedure_text
from wellworn.formats.episodes import from_messages
from wellworn.formats.skills.section import entries_in, entry, with_section
from wellworn.formats.skills.writing import skill_text
from wellworn.lessons.content import Content
from wellworn.project import Project
from wellworn.redaction import Redactor

MESSAGES = OPENING + [message for style in STYLES.values() for message in style]
TRANSCRIPTS = [
    [json.loads(line) for line in path.read_bytes().splitlines()]
    for path in sorted(CLIENTS.rglob("*.jsonl"))
    if path.name != "hook-events.jsonl"
]
SHELL = {"action": "bash", "input": {"command": "pytest"}, "ok": False, "observation": "Error: x"}
WHOLE_RUNS = [
    [*RUNS, {"goal": "Fix it", "steps": [SHELL, "Install it", SHELL | {"ok": True}]}],
    MESSAGES,
    [{"reward": 1, "messages": MESSAGES}],
    [TRAJECTORY],
]
TIMELINES = [
    PLAIN,
    "Goal: Weigh\nrun;Time (min);step;outcome;input.g;a.b (ml)\nA;1m 5s;Pour;ok;1.250;2,5 ml\n",
    "timestamp\taction\n2026-03-31T23:59:30Z\tKnead\n01/02/2026 9:30 PM\tRest\n",
]
YAML_WORDS = ("&a ", "*a", "!!int ", "? ", ": ", "- ", "|\n", ">-\n", "---\n", " # note", "<<: ")
YAML_WORDS += ('"\\U99999999"', '"\\ud83d"', "%YAML 9.9\n", "2026-13-01", "0x_", "null", "=")
MARKDOWN_WORDS = ("\n# ", "\n## Steps\n", "\n### 2. ", "\n- [ ] ", "\n1. ", "\n```\n", "\n> ")
MARKDOWN_WORDS += ("\n## Warnings\n", "\n===\n", "\n    ", "<!--", "|a|b|\n|-|-|\n", *YAML_WORDS)


def learned(memory, path, data):
    found, _, cursor = read(path, data)
    read(path, data + data, cursor)
    for episode in found:
        assert episode.goal.strip()
        assert all(isinstance(s.observation, str) and s.action.strip() for s in episode.steps)
    memory.learn(found)
    return bool(found)


@pytest.mark.parametrize("seeds", [TRANSCRIPTS, WHOLE_RUNS], ids=["transcripts", "whole runs"])
def test_records(memory, tmp_path, seeds):
    fuzz(
        lambda chance: saved(json_lines(changed_data(chance.choice(seeds), chance)), chance),
        lambda data: learned(memory, tmp_path / "runs.jsonl", data),
        quick=60,
    )


def test_messages_in_memory():
    fuzz(lambda chance: changed_data(MESSAGES, chance), from_messages, quick=200)


def test_timelines(memory, tmp_path):
    words = ("1,250", "1.2.3", "12:30", "1e308", "#N/A", "yes", "5 °C", '"', "action", "time", "h")
    fuzz(
        lambda chance: saved(changed_text(chance.choice(TIMELINES), chance, words), chance),
        lambda data: learned(memory, tmp_path / "tea.csv", data),
        quick=150,
    )


@pytest.mark.parametrize(("ending", "text"), [("txt", TOLD), ("vtt", VTT), ("srt", SRT)])
def test_narration(memory, tmp_path, ending, text):
    words = (" --> ", " -> ", "99:99:99,999", "Goal:", "<v ", "{\\i1}", "&#0;", "\n\n", ". ", "1. ")
    fuzz(
        lambda chance: saved(changed_text(text, chance, words), chance),
        lambda data: learned(memory, tmp_path / f"run.{ending}", data),
        quick=60,
    )


def test_graph_files(tmp_path):
    bread = load_graph(DATA / "bread.yaml")
    texts = {
        "g.yaml": (DATA / "bread.yaml").read_text("utf-8"),
        "g.json": export_graph(bread, "json"),
    }

    def make(chance):
        name = chance.choice([*texts, "g.yaml"])
        if chance.random() < 0.3:
            return name, json.dumps(changed_data(bread.to_document(), chance)).encode()
        return name, saved(changed_text(texts[name], chance, YAML_WORDS), chance)

    def check(given):
        (path := tmp_path / given[0]).write_bytes(given[1])
        graph = load_graph(path)
        assert export_graph(graph, "mermaid") and export_graph(graph, "dot")
        save_graph(graph, path)
        assert load_graph(path) == graph

    fuzz(make, check, quick=200)


def test_markdown(memory, tmp_path):
    written = memory.procedures.add("Bake", ["Mix", "Run `oven`"], warnings=["It is hot"])
    section = with_section(RUNBOOK, [entry(written)])
    pages = [("a.md", RUNBOOK), ("AGENTS.md", section), ("SKILL.md", skill_text(written, "bake"))]

    def make(chance):
        name, text = chance.choice(pages)
        return name, saved(changed_text(text, chance, MARKDOWN_WORDS), chance)

    def check(given):
        (path := tmp_path / given[0]).write_bytes(given[1])
        found = [each.procedure for each in memory.skills.load(path, dry_run=True)]
        assert all(skill_text(procedure, "a") for procedure in filter(None, found))
        entries_in(given[1].decode(errors="replace"))
        return any(found)

    fuzz(make, check, quick=100)


def test_a_procedure_as_text(memory):
    text = procedure_text.write(Content.of(memory.procedures.add("Bake", ["Mix", "Heat: 220"])))
    fuzz(
        lambda chance: changed_text(text, chance, YAML_WORDS),
        lambda edited: Content.parse(procedure_text.read(edited), "the text"),
        quick=100,
    )


def test_settings():
    text = 'budget = 300\nstore = "~/m.db"\nrepositories = ["~/work", "/a/*"]\n'
    text += "redact = ['A-\\d{8}']\n"
    words = (
        "[a]\n",
        "a.b",
        "{",
        "true",
        "1979-05-27",
        '"""',
        "\\u0000",
        "\\uD800",
        "(?",
        "{9999999999}",
    )
    settings.user_file().parent.mkdir(parents=True)

    def check(data):
        settings.user_file().write_bytes(data)
        found = settings.load_settings()
        assert isinstance(found.watches(Project("github.com/acme/shop", Path("/a/shop"))), bool)
        Redactor(found.redact)

    fuzz(lambda chance: saved(changed_text(text, chance, words), chance), check, quick=300)


def test_exports(memory, tmp_path):
    fill(memory)
    header = {"type": "wellworn-export", "value": {"format": 1}}
    *records, end = map(json.loads, exported(memory, tmp_path))
    wire = json.loads((DATA / "wire" / "procedural_memory.json").read_text("utf-8"))
    projects = iter(range(10**9))

    def make(chance):
        kind = chance.choice(sorted({record["type"] for record in records}))
        one = chance.choice([record for record in records if record["type"] == kind])
        some = [changed_data(one, chance) if record is one else record for record in records]
        whole = [changed_data(wire, chance)] if chance.random() < 0.15 else [header, *some, end]
        return saved(json_lines(whole), chance)

    def check(data):
        (path := tmp_path / "export.jsonl").write_bytes(data)
        with Memory(tmp_path / "other.db", project=f"p{next(projects)}") as other:
            other.load(path)
            other.recall("rotate the TLS certificate")
            other.export(path)

    fuzz(make, check, quick=40)
