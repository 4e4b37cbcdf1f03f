"""Invented inputs of any size, for size.py. Each writer takes a path and a count."""

import json
import random
from datetime import UTC, datetime, timedelta
from itertools import count, product
from uuid import UUID

import yaml

from wellworn.formats import archive

STEMS = """cart invoice search login export report coupon review stock order refund address token
session price tax basket label queue cache image upload locale audit banner ledger route""".split()  # noqa: SIM905
PARTS = "total list view form rule job page item limit state date name key count sync".split()  # noqa: SIM905
NAMES = [f"{stem}_{part}" for stem, part in product(STEMS, PARTS)]
REQUESTS = (
    "Fix the {} when the {} is empty",
    "Add a {} to the {} page",
    "Refactor the {} so that the {} is loaded once",
    "Investigate why the {} fails after a change of the {}",
    "Update the docs of the {} and the {}",
)
CHECKS = ("uv run pytest -q tests/test_{}.py", "ruff check src/{}.py", "mypy src/{}.py")
SETBACKS = (
    ("ModuleNotFoundError: No module named '{}'", "uv add {}"),
    ('connection to server at "localhost", port 5433 failed: Connection refused', "make db-up"),
    ('psycopg.errors.UndefinedTable: relation "{}" does not exist', "uv run alembic upgrade head"),
    ("PermissionError: [Errno 13] Permission denied: 'bin/{}.sh'", "chmod +x bin/{}.sh"),
)
BEGINNING = datetime(2026, 1, 1, tzinfo=UTC)


class Work:
    """A coding agent's work on a shop: it searches, reads, edits, tests, stumbles and commits."""

    def __init__(self):
        self.chance = random.Random(0)
        self._clock = count()
        self._code = [self._line_of_code() for _ in range(20_000)]

    def id(self):
        return str(UUID(int=self.chance.getrandbits(128)))

    def time(self):
        return (BEGINNING + timedelta(seconds=7 * next(self._clock))).isoformat()

    def request(self):
        names = (name.replace("_", " ") for name in self.chance.sample(NAMES, 2))
        return self.chance.choice(REQUESTS).format(*names)

    def steps(self):
        """Those of one task, each as the tool, its input, its output and its exit code."""
        chance = self.chance
        for name in chance.sample(NAMES, chance.randint(1, 6)):
            file = f"/home/dev/shop/src/{name}.py"
            found = (f"src/{name}.py:{n}:{line}" for n, line in enumerate(self._lines(3, 40)))
            yield "Bash", {"command": f"grep -rn {name} src"}, "\n".join(found), 0
            shown = (f"{n:6}→{line}" for n, line in enumerate(self._lines(20, 400), 1))
            yield "Read", {"file_path": file}, "\n".join(shown), 0
            old, new = ("\n".join(self._lines(1, 25)) for _ in range(2))
            yield "Edit", {"file_path": file, "old_string": old, "new_string": new}, "Updated.", 0
            yield from self._check(name)
        if chance.random() < 0.5:
            command = f"git add -A && git commit -m '{self.request()}'"
            yield "Bash", {"command": command}, f"[main {self.id()[:7]}] 3 files changed", 0
            yield "Bash", {"command": f"git push origin {name}"}, "Everything up-to-date", 0
        if chance.random() < 0.1:  # a command that is never seen again
            yield "Bash", {"command": f"./bin/job-{self.id()[:6]} run"}, "done", 0

    def _check(self, name):
        chance = self.chance
        check = {"command": chance.choice(CHECKS).format(name)}
        log = "".join(
            f"tests/test_{name}.py::test_{other} PASSED [{chance.random():.0%}]\n"
            for other in chance.sample(NAMES, chance.randint(1, 60))
        )
        if chance.random() < 0.15:
            error, remedy = (text.format(name) for text in chance.choice(SETBACKS))
            yield "Bash", check, f"{log}E   {error}\n1 error in 0.41s", 1
            yield "Bash", {"command": remedy}, "ok", 0
        yield "Bash", check, f"{log}all passed in {chance.random():.2f}s", 0

    def _lines(self, fewest, most):
        return self.chance.choices(self._code, k=self.chance.randint(fewest, most))

    def _line_of_code(self):
        forms = ("def {}({}, {}):", "    {} = {}.get('{}', {n})", "    return {}({}) or {}", "")
        names = self.chance.sample(NAMES, 3)
        return self.chance.choice(forms).format(*names, n=self.chance.randint(0, 9999))


def _write_lines(path, records):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)


def _conversation(work, tasks):
    """Each request as a text, followed by its steps."""
    for _ in range(tasks):
        yield work.request()
        yield from work.steps()


def _one_task(work, tasks):
    yield work.request()
    yield from (turn for turn in _conversation(work, tasks) if not isinstance(turn, str))


def claude_code(path, tasks, turns=_conversation):
    work = Work()

    def record(kind, content):
        setting = {"sessionId": "long", "cwd": "/home/dev/shop", "timestamp": work.time()}
        return {"type": kind, "uuid": work.id(), **setting, "message": {"content": content}}

    def records():
        for turn in turns(work, tasks):
            if isinstance(turn, str):
                yield record("user", turn)
                continue
            (tool, given, output, code), id = turn, work.id()
            yield record(
                "assistant", [{"type": "tool_use", "id": id, "name": tool, "input": given}]
            )
            said = f"Exit code {code}\n{output}" if code else output
            result = {"type": "tool_result", "tool_use_id": id, "content": said, "is_error": code}
            yield record("user", [result]) | {"toolUseResult": {"stdout": output}}

    _write_lines(path, records())


def claude_code_with_one_task(path, tasks):
    claude_code(path, tasks, _one_task)


def codex(path, tasks):
    work = Work()

    def record(kind, payload_type, **payload):
        return {"type": kind, "timestamp": work.time(), "payload": {"type": payload_type} | payload}

    def records():
        for turn in _conversation(work, tasks):
            if isinstance(turn, str):
                yield record("event_msg", "user_message", message=turn)
                continue
            (tool, given, output, code), id = turn, work.id()
            call = {"call_id": id, "name": tool, "arguments": json.dumps(given)}
            yield record("response_item", "function_call", **call)
            said = f"Exit code: {code}\nOutput:\n{output}"
            yield record("response_item", "function_call_output", call_id=id, output=said)

    _write_lines(path, records())


def gemini_cli(path, tasks):
    work = Work()

    def record(turn):
        if isinstance(turn, str):
            return {"type": "user", "id": work.id(), "content": turn}
        tool, given, output, code = turn
        result = [{"functionResponse": {"response": {"output": output}}}]
        status = "error" if code else "success"
        call = {"id": work.id(), "name": tool, "args": given, "status": status, "result": result}
        return {"type": "gemini", "id": work.id(), "content": "", "toolCalls": [call]}

    header = {"sessionId": "long", "startTime": work.time()}
    _write_lines(path, [header, *map(record, _conversation(work, tasks))])


def _messages(work, tasks):
    for turn in _conversation(work, tasks):
        if isinstance(turn, str):
            yield {"role": "user", "content": turn}
            continue
        (tool, given, output, code), id = turn, work.id()
        function = {"name": tool, "arguments": json.dumps(given)}
        yield {"role": "assistant", "tool_calls": [{"id": id, "function": function}]}
        report = json.dumps({"returncode": code, "output": output})
        yield {"role": "tool", "tool_call_id": id, "content": report}


def messages(path, tasks):
    _write_lines(path, _messages(Work(), tasks))


def mini_swe_agent(path, tasks):
    run = {"trajectory_format": "mini-swe-agent-1.1", "messages": list(_messages(Work(), tasks))}
    _write_lines(path, [run])


def _episode(work, tasks):
    steps = [
        {"action": tool, "input": given, "observation": output, "ok": not code}
        for _ in range(tasks)
        for tool, given, output, code in work.steps()
    ]
    return {"goal": work.request(), "at": work.time(), "outcome": "success", "steps": steps}


def episodes(path, tasks):
    work = Work()
    _write_lines(path, (_episode(work, 1) for _ in range(tasks)))


def one_episode(path, tasks):
    _write_lines(path, [_episode(Work(), tasks)])


def timeline(path, rows):
    lines = (f"{n},Sort the {NAMES[n % len(NAMES)]},It is sorted,yes,{n}.5\n" for n in range(rows))
    path.write_text("time,action,observation,ok,shelf.weight\n" + "".join(lines), "utf-8")


def _graph(states):
    def state(n):
        action = {"id": f"a{n}", "do": f"Sort shelf {n}"}
        way = {"when": {"mentions": "sorted"}, "to": f"s{n + 1}" if n + 1 < states else "done"}
        exits = [way, {"kind": "retry", "limit": 2}]
        return {"id": f"s{n}", "groups": [{"actions": [action]}], "exits": exits}

    milestones = [{"id": f"m{n}", "states": [state(n)]} for n in range(states)]
    return {"goal": "Sort the shelves", "milestones": milestones}


def graph_yaml(path, states):
    path.write_text(yaml.safe_dump(_graph(states)), "utf-8")


def graph_json(path, states):
    path.write_text(json.dumps(_graph(states), indent=1), "utf-8")


def runbook(path, topics):
    topic = "## Restart worker {0}\n\n1. Stop it\n2. Run `make start-{0}`\n\nWarning: at night\n\n"
    path.write_text("# Workers\n\n" + "".join(map(topic.format, range(topics))), "utf-8")


def settings(path, patterns):
    listed = "".join(f'  "secrets/{n}/*.pem",\n' for n in range(patterns))
    path.write_text(f"exclude_paths = [\n{listed}]\n", "utf-8")


def export(path, facts):
    records = (
        archive.ExportRecord("fact", {"key": f"plan-{n}", "value": "pro"}) for n in range(facts)
    )
    archive.write(path, "shop", records)
