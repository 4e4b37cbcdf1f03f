"""What the hooks and the MCP server cost, in CPU time, against `python -c pass` in the same run.

    python benchmarks/hooks.py FOLDER [--conversations 15]
    python benchmarks/hooks.py [--procedures 1000] [--rounds 15]

FOLDER holds one project's Claude Code transcripts, which are learned and then asked again. Without
it the store holds invented procedures and fixes, and every kind of event is timed. An event costs
its hook's time and the server's. A start has no server, since clients run that hook first.
Exits 1 if a median is over its target. Needs Linux.
"""

import argparse
import compileall
import os
import sys
import tempfile
from itertools import islice, product
from pathlib import Path
from statistics import median
from typing import NamedTuple

import hooks_history
from hooks_processes import SERVED, TARGETS, Server, bare, hook, untagged

import wellworn

VERBS = "Deploy Restart Migrate Profile Archive Upgrade Monitor Document Benchmark Secure"
SYSTEMS = "billing search mail checkout inventory reporting login shipping pricing support"
PARTS = "service database queue cache dashboard gateway scheduler index worker client"
PROMPT = "could you restart the billing queue"
ERROR = "/usr/bin/python3: No module named pytest"
SETTINGS = 'exclude_repositories = ["*/paused"]\n'


class Case(NamedTuple):
    name: str
    client: str
    event: dict
    expected: str = ""
    folder: str = "shop"


def ran(event, output, tool="Bash", key="tool_response"):
    command = {"command": "python -m pytest -q"}
    return {"hook_event_name": event, "tool_name": tool, "tool_input": command, key: output}


def before(command, event="PreToolUse", tool="Bash"):
    return {"hook_event_name": event, "tool_name": tool, "tool_input": {"command": command}}


def asked(prompt, event="UserPromptSubmit"):
    return {"hook_event_name": event, "prompt": prompt}


PASSED = "tests/test_cart.py::test_error_is_shown PASSED\n12 passed in 0.31s"
FAILED = ran("PostToolUseFailure", f"Exit code 1\n{ERROR}", key="error")
GEMINI_FAILED = {"llmContent": f"Output: {ERROR}\nExit Code: 1\nProcess Group PGID: 7"}
USUAL = "cd web && uv run ops status --all 2>&1 | tail -n 20"
CASES = [
    Case("before a command", "claude-code", before(USUAL)),
    Case("before a command", "codex", before(USUAL)),
    Case("before a command", "gemini-cli", before(USUAL, "BeforeTool", "run_shell_command")),
    Case("before one in PowerShell", "claude-code", before("Get-Item 'a b'", tool="PowerShell")),
    Case("before one that is stopped", "claude-code", before("ops mail up"), "opsctl mail up"),
    Case("before one that a rule stops", "claude-code", before("ops mail purge"), "Ask me"),
    Case("a command that worked", "claude-code", ran("PostToolUse", {"stdout": PASSED})),
    Case("a command that worked", "codex", ran("PostToolUse", PASSED)),
    Case('"yes"', "claude-code", asked("yes")),
    Case('"yes"', "gemini-cli", asked("yes", "BeforeAgent")),
    Case("a prompt in a paused project", "claude-code", asked(PROMPT), folder="paused"),
    Case("a failure in a paused project", "claude-code", FAILED, folder="paused"),
    Case("a failed command", "claude-code", FAILED, "uv run"),
    Case("a failed command", "codex", ran("PostToolUse", ERROR), "uv run"),
    Case(
        "a failed command", "gemini-cli",
        ran("AfterTool", GEMINI_FAILED, "run_shell_command"), "uv run",
    ),
    Case("a start", "claude-code", {"hook_event_name": "SessionStart"}, "Ask me"),
    Case("a prompt", "claude-code", asked(PROMPT), "Restart the billing queue"),
]  # fmt: skip


def fill(folder, count):
    """Returns what `recall` answers to the prompt."""
    names = product(range(1, count + 1), VERBS.split(), SYSTEMS.split(), PARTS.split())
    with wellworn.Memory(folder=folder) as memory:
        memory.procedures.add_many(
            {
                "goal": f"{verb} the {system} {part}" + f" in region {region}" * (region > 1),
                "steps": [f"Run `ops {step} {system}-{part}`" for step in ("plan", verb.lower())],
            }
            for region, verb, system, part in islice(names, count)
        )
        for system, part in product(SYSTEMS.split(), PARTS.split()):
            memory.fixes.add(f"fatal: the {system} {part} is locked", f"Run `ops unlock {system}`")
        memory.fixes.add("No module named pytest", "Use `uv run pytest`")
        for system in SYSTEMS.split():
            memory.rules.add(f"Ask me before purging {system}", f"ops {system} purge")
        memory.learn([mistake(system, n) for system, n in product(SYSTEMS.split(), range(3))])
        return memory.recall(PROMPT).text


def mistake(system, number):
    """Three such runs leave a sign."""
    steps = (
        wellworn.Step("bash", {"command": f"ops {system} up"}, False, f"error: {system} has moved"),
        wellworn.Step("bash", {"command": f"opsctl {system} up"}, True),
    )
    return wellworn.Episode(f"Bring up {system}", steps, id=f"{system}-{number}")


def run(case, home, conversation, recalled, server):
    event = {**case.event, "cwd": str(home / case.folder), "session_id": conversation}
    cpu, said = hook([case.client], event, server)
    if bool(said) != bool(case.expected) or case.expected not in said:
        sys.exit(f"{case.name} ({case.client}) got the wrong answer: {said!r}")
    if case.name == "a prompt" and untagged(said) != untagged(recalled):
        sys.exit(f"the hook said\n{said}\nand recall\n{recalled}")
    return cpu


def measure(cases, home, rounds, recalled, server=None):
    """Prints the table, and returns whether a target was missed."""
    units, times = [], [[] for _ in cases]
    for round_, (i, case) in product(range(rounds), enumerate(cases)):
        units.append(bare())
        times[i].append(run(case, home, f"{bool(server)}-{round_}-{i}", recalled, server))
    unit, missed = median(units), False
    print(
        f"\n{'With' if server else 'Without'} the MCP server; python -c pass: {unit * 1e3:.1f} ms"
    )
    print(f"{'event':<31}{'client':<13}{'CPU ms':>7}{'ratio':>7}{'target':>8}")
    for case, own in zip(cases, map(median, times), strict=True):
        target = TARGETS.get(case.name, "") if bool(server) == (case.name in SERVED) else ""
        print(f"{case.name:<31}{case.client:<13}{own * 1000:7.0f}{own / unit:7.1f}{target:8}")
        missed |= bool(target) and own / unit > target
    return missed


def measure_invented(home, procedures, rounds):
    (home / "shop" / "AGENTS.md").write_text("Format with `ruff format`. Never run `git push -f`.")
    recalled = fill(home / "shop", procedures)
    missed = measure(CASES, home, rounds, recalled)
    server = Server(home / "shop")
    served = [case for case in CASES if case.name in SERVED]
    missed |= measure(served, home, rounds, recalled, server)
    server.end()
    return missed


def prepare(home):
    for name in [name for name in os.environ if name.startswith("WELLWORN_")]:
        del os.environ[name]
    os.environ.update(XDG_DATA_HOME=str(home), XDG_CONFIG_HOME=str(home))
    for folder in ("wellworn", "shop", "paused"):
        (home / folder).mkdir()
    (home / "wellworn" / "settings.toml").write_text(SETTINGS)
    compileall.compile_dir(Path(wellworn.__file__).parent, quiet=1)  # as installing does


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--procedures", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--conversations", type=int, default=15)
    parser.add_argument("--learned", type=Path, help="a store of FOLDER, as project `measured`")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(home := Path(scratch))
        if given.folder:
            sys.exit(hooks_history.measure(given.folder, home, given.conversations, given.learned))
        sys.exit(measure_invented(home, given.procedures, given.rounds))


if __name__ == "__main__":
    main()
