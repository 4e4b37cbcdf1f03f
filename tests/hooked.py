"""For tests of hooks: the recorded events, and a way to run the hook on one."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from tests.support import DATA
from wellworn import settings
from wellworn.interfaces import clients
from wellworn.interfaces.hooks import journal

HOOK = shutil.which("wellworn-hook", path=Path(sys.executable).parent)
SAMPLES = DATA / "clients"
ERROR = "/usr/bin/python3: No module named pytest"


def recorded(client, folder="."):
    """A recorded conversation's events, with their paths pointing at the samples."""
    place = SAMPLES / client / folder
    events = [json.loads(line) for line in (place / "hook-events.jsonl").read_text().splitlines()]
    for event in events:
        for key in event.keys() & {"transcript_path", "agent_transcript_path"}:
            found = place.rglob(Path(event[key] or "none").name)
            event[key] = str(next(found, place / "missing.jsonl"))
    return events


def first(client, kind, holding=""):
    hooks = clients.load(client).hooks
    for event in recorded(client):
        hook = hooks.get(event["hook_event_name"])
        if hook and hook.kind == kind and holding in json.dumps(event):
            return event
    raise LookupError(kind)


def prompt(client, text, **more):
    return first(client, "prompt") | {"prompt": text} | more


def failure(client, **more):
    return first(client, "after_tool", ERROR) | more


def run_hook(*arguments, stdin):
    data = stdin if isinstance(stdin, bytes) else json.dumps(stdin, ensure_ascii=False).encode()
    done = subprocess.run([HOOK, *arguments], input=data, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout or "{}")


def context(answer):
    return answer.get("hookSpecificOutput", answer).get("additionalContext", "")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.05)
    return result


def learning_runs():
    return wait_until(lambda: [run for run in journal.runs() if run.event == journal.LEARNING])


def write_settings(text):
    settings.user_file().parent.mkdir(parents=True, exist_ok=True)
    settings.user_file().write_text(text)


def before(client, command, **more):
    """The event before a shell's command, in the working folder."""
    known = clients.load(client)
    [event] = (name for name, hook in known.hooks.items() if hook.kind == "before_tool")
    given = {"tool_name": known.shell_tools[0], "tool_input": {"command": command, "timeout": 9}}
    return {"hook_event_name": event, "session_id": "1", "cwd": str(Path.cwd()), **given, **more}


def reason(answer):
    """Why the command was stopped; empty if it was not."""
    own = answer.get("hookSpecificOutput", answer)
    decision = own.get("permissionDecision") or answer.get("decision")
    assert decision in (None, "deny")
    return (own.get("permissionDecisionReason") or answer["reason"]) if decision else ""


def correction(answer):
    return answer.get("hookSpecificOutput", {}).get("updatedInput")
