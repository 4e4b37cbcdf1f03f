"""Past a limit comes a quick, clear refusal. Each is tried in a process with little to spend."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.formats.transcripts import lines, record, run, user
from wellworn.formats import archive, limits
from wellworn.formats.episodes import find_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20,) * 2)
from pathlib import Path
import wellworn
from wellworn.settings import load_settings
memory = lambda: wellworn.Memory(project="shop")
for path in map(Path, sys.argv[1:]):
    try:
        print({call})
    except wellworn.WellwornError as error:
        print(error)
"""
CALLS = {
    "runs": "len(wellworn.read_episodes(path)), 'episodes'",
    "export": "memory().load(path)",
    "graph": "wellworn.load_graph(path)",
    "markdown": "[each.reason for each in memory().skills.load(path)]",
    "settings": "load_settings(path.parent)",
}
NAMES = {
    "runs": "runs.jsonl",
    "export": "export.jsonl",
    "graph": "graph.yaml",
    "markdown": "SKILL.md",
    "settings": ".wellworn.toml",
}
RUN = b'{"goal": "Make tea", "steps": ["Boil"]}\n'
HEADER = next(archive.lines_of("shop", [])).encode()
ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)


def answer(reader, *paths):
    command = [sys.executable, "-c", CAPPED.format(call=CALLS[reader]), *paths]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def bomb(start, filler):
    """Ten gigabytes."""
    return gzip.compress(start) + gzip.compress(filler * 10_000_000) * 1000


def nested(opening, closing, depth=100_000):
    return opening * depth + "1" + closing * depth


PAST_A_LIMIT = {
    "a gzip bomb": ("runs", "", lambda: bomb(RUN, b"a"), "gzip bomb"),
    "a gzip bomb of lines": ("runs", "", lambda: bomb(RUN, b"\n"), "gzip bomb"),
    "a gzip bomb as a document": ("runs", "", lambda: bomb(b"[\n", b" "), "longer than 64 MB"),
    "a gzip bomb as a table": ("runs", "t.csv.gz", lambda: bomb(b"action\n", b"a"), "64 MB"),
    "a gzip bomb as an export": ("export", "", lambda: bomb(HEADER, b"\n"), "gzip bomb"),
    "deep runs": ("runs", "", lambda: '{"goal": "x", "steps": ' + nested("[", "]"), "nested"),
    "a deep export": ("export", "", lambda: HEADER.decode() + nested("[", "]"), "nested"),
    "deep YAML": ("graph", "", lambda: nested("[", "]"), "nest"),
    "deep JSON": ("graph", "graph.json", lambda: nested("[", "]"), "nested more than 48"),
    "deep TOML": ("settings", "", lambda: "redact = " + nested("[", "]"), "nested"),
    "a deep key in TOML": ("settings", "", lambda: "a." * 400_000 + "a = 1", "nested"),
    "aliases in a graph": ("graph", "", lambda: ALIASES, "aliases stand for"),
    "aliases of a long text": (
        "graph",
        "",
        lambda: f"goal: &a {'x' * 5_000_000}\nmilestones: [{'*a, ' * 10_000}]",
        "aliases stand for",
    ),
    "long front matter": ("markdown", "", lambda: f"---\nname: {'[' * 900_000}\n---\n", "20,000"),
    "many values": ("runs", "", lambda: RUN + b"[" + b"[]," * 20_000_000 + b"1]", "3,000,000"),
    "many values in a graph": ("graph", "g.json", lambda: f"[{'[],' * 5_000_000}1]", "1,000,000"),
    "many steps": (
        "runs",
        "",
        lambda: json.dumps({"goal": "x", "steps": ["a"] * 2_000_000}),
        "100,000 steps",
    ),
    "many rows": ("runs", "t.csv", lambda: "action\n" + "a\n" * 20_000_000, "200,000 rows"),
    "many cells": ("runs", "t.csv", lambda: "action,ok\n" + "," * 50_000_000, "3,000,000 cells"),
    "many warnings": (
        "markdown",
        "runbook.md",
        lambda: f"# All\n\nWarning: {'x' * 500_000}\n\n" + "## One\n\n1. Do\n\n" * 2000,
        "warnings come to more than",
    ),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_what_is_past_a_limit_is_refused(tmp_path, case):
    reader, name, content, cause = PAST_A_LIMIT[case]
    path, data = tmp_path / (name or NAMES[reader]), content()
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    said = answer(reader, path)
    path.unlink()
    assert cause in said


@pytest.mark.parametrize("reader", CALLS)
def test_a_line_of_a_gigabyte_is_refused(tmp_path, reader):
    with (path := tmp_path / NAMES[reader]).open("wb") as file:
        file.write(b'{"goal": "')
        file.truncate(10**9)  # sparse, so it takes no room
    assert " MB" in answer(reader, path)


@pytest.mark.parametrize("reader", CALLS)
def test_what_may_never_end_is_not_opened(tmp_path, reader):
    paths = pipe, device, loop = [tmp_path / folder / NAMES[reader] for folder in "abc"]
    for path in paths:
        path.parent.mkdir()
    os.mkfifo(pipe)
    device.symlink_to("/dev/zero")
    loop.symlink_to(loop)
    causes = ["not a regular file", "not a regular file", "symbolic links"]
    for cause, said in zip(causes, answer(reader, *paths).splitlines(), strict=True):
        assert cause in said


@pytest.mark.parametrize("head", [ALIASES + "description: *a29\n", f"x: {nested('[', ']', 600)}\n"])
def test_front_matter_is_never_expanded(tmp_path, head):
    (path := tmp_path / "SKILL.md").write_text(f"---\nname: tea\n{head}---\n1. Boil\n")
    assert answer("markdown", path) == "['']\n"


def test_a_flood_of_results_for_one_call_is_read(tmp_path):
    call, result = run("ls", "x" * 1000)
    flood = (record("user", result["message"]["content"]) for _ in range(30_000))
    (path := tmp_path / "runs.jsonl").write_bytes(lines(user("Look"), [call], flood))
    assert answer("runs", path) == "1 episodes\n"


@pytest.fixture
def odd_folder(tmp_path):
    (folder := tmp_path / "odd").mkdir()
    (folder / "runs.jsonl").write_bytes(RUN)
    (folder / "tea.md").write_text("1. Boil")
    os.mkfifo(folder / "pipe.md")
    for name, target in {"zero.md": "/dev/zero", "loop.md": "loop.md", "again": "."}.items():
        (folder / name).symlink_to(target)
    return folder


def test_pipes_devices_and_loops_in_a_folder_are_named_and_the_rest_is_read(odd_folder):
    assert answer("runs", odd_folder) == "1 episodes\n"
    assert answer("markdown", odd_folder) == "['']\n"
    skipped = []
    find_files(odd_folder, skipped.append)
    assert [Path(each.path).name for each in skipped] == ["again", "loop.md", "pipe.md", "zero.md"]


@pytest.mark.parametrize("reader", ["runs", "markdown"])
def test_folders_nested_too_deeply_are_named(tmp_path, reader):
    (tmp_path / ("a/" * (limits.MAX_FOLDER_DEPTH + 1))).mkdir(parents=True)
    assert "more than 100 folders deep" in answer(reader, tmp_path)
