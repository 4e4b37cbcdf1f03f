"""Small invented transcripts, in Claude Code's format."""

import json
from itertools import count
from pathlib import Path

from wellworn.formats.episodes import read_file

CLIENTS = Path(__file__).parent.parent / "data" / "clients"
_serial = count()


def record(kind, content, **more):
    number = next(_serial)
    return {
        "type": kind,
        "message": {"role": kind, "content": content},
        "uuid": f"record-{number}",
        "timestamp": f"2026-03-01T08:00:00.{number:06}Z",
        "sessionId": "first",
        "cwd": "/home/dev/shop",
    } | more


def user(text, **more):
    return [record("user", text, **more)]


def agent(text):
    return [record("assistant", [{"type": "text", "text": text}])]


def tool(name, arguments, output="", *, error=False):
    call_id = f"toolu_{next(_serial):020}"
    call = {"type": "tool_use", "id": call_id, "name": name, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": call_id, "content": output, "is_error": error}
    return [record("assistant", [call]), record("user", [result])]


def run(command, output="", code=0):
    report = f"Exit code {code}\n{output}" if code else output
    return tool("Bash", {"command": command}, report, error=bool(code))


def edit(path="shop/cart.py"):
    return tool("Edit", {"file_path": path, "old_string": "+", "new_string": "-"}, "Updated.")


def lines(*parts):
    return "".join(json.dumps(each) + "\n" for part in parts for each in part).encode()


def read(path, data=None, resume=None):
    """The episodes, the problems and the cursor."""
    if data is not None:
        path.write_bytes(data)
    problems = []
    reading = read_file(path, problems.append, resume=resume)
    return list(reading), problems, reading.cursor
