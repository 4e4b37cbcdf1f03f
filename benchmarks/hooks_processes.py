"""Running the hook and the MCP server, and reading their CPU time. Needs Linux."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

from wellworn.interfaces.hooks import journal

PROGRAMS = Path(sys.executable).parent
TARGETS = {"a start": 6, "a prompt": 8, "a failed command": 6, "listing the MCP tools": 25}
SERVED = ("a prompt", "a failed command", "listing the MCP tools")
"""The targets that hold with the MCP server running."""
INTERRUPTED = set()
"""Conversations in which a hook was late. It may have logged what it never said."""
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


def timed(command, stdin=b""):
    """CPU seconds, and what it printed."""
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdin.write(stdin)
    process.stdin.close()
    printed = process.stdout.read()
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, printed


def bare():
    return timed([sys.executable, "-c", "pass"])[0]


def hook(arguments, event, server=None):
    """The CPU seconds of the hook and of the server meanwhile, and what the agent is told."""
    for _ in range(10):  # on a busy machine a hook can run out of time
        before = server.cpu() if server else 0
        cpu, printed = timed([PROGRAMS / "wellworn-hook", *arguments], json.dumps(event).encode())
        run = [each for each in journal.runs(2000) if each.event != journal.LEARNING][-1]
        if run.outcome != "late":
            break
        print(f"{run.event} was late, and is run again", file=sys.stderr)
        INTERRUPTED.add(event["session_id"])
    if run.failed:
        sys.exit(f"{run.event} failed: {run.problem}")
    answer = json.loads(printed or "{}").get("hookSpecificOutput", {})
    said = answer.get("additionalContext") or answer.get("permissionDecisionReason", "")
    return cpu + (server.cpu() - before if server else 0), said


def end_turn(arguments, event):
    """Runs the hook of a turn's end, and waits for the learner that it starts."""
    began = time.time()
    hook(arguments, {**event, "hook_event_name": "Stop"})
    while not (runs := [r for r in journal.runs() if r.event == journal.LEARNING and r.at > began]):
        time.sleep(0.1)
    if runs[0].failed:
        sys.exit(f"learning failed: {runs[0].problem}")


def untagged(text):
    """Advice without what differs between two tellings."""
    return re.sub(r"\(offer \w+\)|(?:open it|read the rest) with .*", "", text)


class Server:
    """`wellworn mcp`, opened as a client opens it."""

    def __init__(self, folder, arguments=()):
        command = [PROGRAMS / "wellworn", *arguments, "mcp"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = subprocess.Popen(command, cwd=folder, text=True, **pipes)
        self._ask("initialize", HELLO)
        if not self._ask("tools/list", {})["tools"]:
            sys.exit("the MCP server lists no tools")
        self.listing = self.cpu()
        self._ask("resources/list", {})

    def _ask(self, method, params):
        request = {"jsonrpc": "2.0", "id": method, "method": method, "params": params}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())["result"]

    def cpu(self):
        """All its threads' seconds, once it has come to rest."""
        clock, last = (~self._process.pid << 3) | 2, None  # as clock_getcpuclockid(3) gives it
        while (now := time.clock_gettime(clock)) != last:
            last = now
            time.sleep(0.02)
        return now

    def end(self):
        self._process.stdin.close()
        self._process.stdout.close()
        self._process.wait()
