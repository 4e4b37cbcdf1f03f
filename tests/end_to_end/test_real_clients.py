"""The five real clients after `wellworn setup`, each against a scripted model."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.end_to_end import orders_server
from tests.learn.fixes.runs import failed, ran, teach
from tests.support import require
from wellworn import Memory
from wellworn.api.admin import logged
from wellworn.api.memory import session_of
from wellworn.interfaces.hooks.programs import show_command
from wellworn.recall.fix_offers import signs
from wellworn.store import offers
from wellworn.text.frame import offers_in

# Read now: the fixtures clear wellworn's variables before each test.
PROGRAMS = os.environ.get("WELLWORN_TEST_CLIENTS", "")
MOCK = "http://127.0.0.1:8099"

CODEX_CONFIG = f"""\
model_provider = "mock"
check_for_update_on_startup = false
mcp_optional_startup_grace_ms = 60000  # on a busy machine it would go on without the server
analytics.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "{MOCK}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
"""
GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
}
OPENCODE_SETTINGS = {
    "model": "mock/model",
    "autoupdate": False,
    "provider": {
        "mock": {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{MOCK}/v1", "apiKey": "dummy"},
            "models": {"model": {}},
        }
    },
}
SETTINGS = {
    ".codex/config.toml": CODEX_CONFIG,
    ".gemini/settings.json": json.dumps(GEMINI_SETTINGS, indent=2),
    ".config/opencode/opencode.json": json.dumps(OPENCODE_SETTINGS, indent=2),
}
COMMANDS = {
    "claude-code": "claude --permission-mode default --allowedTools {allowed} {resume} -p",
    "codex": "codex exec -s danger-full-access --dangerously-bypass-hook-trust {resume}",
    "gemini-cli": "gemini --skip-trust -m gemini-2.5-pro --approval-mode yolo {resume} -p",
    "copilot-cli": "copilot --allow-all-tools {resume} -p",
    "opencode": "opencode run {resume}",
}
ASKING = {
    "claude-code": "claude --permission-mode default -p",
    "codex": "codex exec -s workspace-write --dangerously-bypass-hook-trust",
    "gemini-cli": "gemini --skip-trust -m gemini-2.5-pro -p",
    "copilot-cli": "copilot -p",
    "opencode": "opencode run",
}
"""With the default permissions. Nobody is there to answer, so a question is a refusal."""
RESUME = {"codex": "resume --last", "gemini-cli": "--resume latest"}
OFFLINE = {
    **dict.fromkeys(["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"], MOCK),
    **dict.fromkeys(["ANTHROPIC_API_KEY", "GEMINI_API_KEY", "MOCK_KEY"], "dummy"),
    **dict.fromkeys(["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY"], "1"),
    **dict.fromkeys(["DISABLE_AUTOUPDATER", "OPENCODE_DISABLE_MODELS_FETCH"], "1"),
    # OpenCode would try for a minute to fetch the types for plugins, which ours does not need.
    **dict.fromkeys(["COPILOT_OFFLINE", "npm_config_offline"], "true"),
    "COPILOT_PROVIDER_BASE_URL": f"{MOCK}/v1",
    "COPILOT_MODEL": "gpt-4.1",
}

SCRIPTS = {
    "export-prices.sh": "test -e .rates || { echo 'fatal: no exchange rates loaded' >&2; exit 1; }",
    "load-rates.sh": "touch .rates",
    "test-prices.sh": "echo '3 passed'",
}
EXPORT, LOAD, TEST = (f"./{name}" for name in SCRIPTS)
WORK = [EXPORT, LOAD, EXPORT, TEST]


class Newcomer:
    """Someone with a home folder, a repository and one client, and nothing in the environment."""

    def __init__(self, client, folder, cache):
        self.client, self.home, self.repository = client, folder / "home", folder / "shop"
        self.received = set()
        for path in (folder / "tmp", self.repository):
            path.mkdir(parents=True)
        for name, content in SETTINGS.items():
            write(self.home / name, content)
        for name, line in SCRIPTS.items():
            (self.repository / name).write_text(f"#!/bin/sh\n{line}\n")
            (self.repository / name).chmod(0o755)
        self.environment = {
            **OFFLINE,
            **dict.fromkeys(["TMPDIR", "CLAUDE_CODE_TMPDIR"], str(folder / "tmp")),
            "HOME": str(self.home),
            # Shared, or each test would unpack and compile its client again.
            **dict.fromkeys(["XDG_CACHE_HOME", "NODE_COMPILE_CACHE"], str(cache)),
            **{name: os.environ[name] for name in ("HF_HOME", "CLAUDE_CODE_MANAGED_SETTINGS_PATH")},
            "PATH": f"{PROGRAMS}:{Path(shutil.which('node')).parent}:/usr/bin:/bin",
        }
        self.run("git", "init", "--quiet")

    def run(self, *command):
        done = subprocess.run(
            command, cwd=self.repository, env=self.environment, stdin=subprocess.DEVNULL,
            capture_output=True, text=True,
        )  # fmt: skip
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def wellworn(self, *arguments):
        return self.run(str(Path(sys.executable).with_name("wellworn")), *arguments)

    def talk(self, prompt, commands, *, resume=False, allowed="Bash,mcp__orders", asking=False):
        """What the model was sent, one text for each of its turns."""
        again = RESUME.get(self.client, "--continue") * resume
        start = (ASKING if asking else COMMANDS)[self.client]
        start = start.format(resume=again, allowed=allowed).split()
        mock = [sys.executable, Path(__file__).with_name("mock_model.py"), self.client]
        result = json.loads(self.run(*isolated(), *mock, json.dumps(commands), *start, prompt))
        assert result["status"] == 0, result["printed"]
        self.wait_for_learning()
        self.received.update(advice_in(result["requests"]))
        logged = {entry["text"] for entry in self.log()}
        assert logged <= self.received, "what is logged arrives, to the letter"
        if not any(step[0] == "wellworn" for step in commands):  # a tool's answer is framed too
            assert self.received <= logged
        return [json.dumps(request, ensure_ascii=False) for request in result["requests"]]

    def log(self):
        return json.loads(self.wellworn("log", "--json", "-n", "100"))

    def wait_for_learning(self):
        deadline = time.monotonic() + 60
        while any(map(self.is_ours, Path("/proc").glob("[0-9]*"))):
            assert time.monotonic() < deadline, "a process has outlasted its work"
            time.sleep(0.1)

    def is_ours(self, process):
        try:
            return (process / "cwd").readlink() == self.repository
        except OSError:
            return False


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def advice_in(value):
    """Each framed text anywhere in a request."""
    if isinstance(value, str):
        yield from re.findall(r"(?s)\[wellworn: notes.*?\[end of wellworn notes\]", value)
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from advice_in(part)


def isolated():
    return ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]


@pytest.fixture(params=list(COMMANDS))
def newcomer(request, tmp_path, tmp_path_factory):
    require(PROGRAMS, 'needs the clients: WELLWORN_TEST_CLIENTS="$(.ci/install-clients)" make test')
    can_isolate = shutil.which("unshare") and not subprocess.call([*isolated(), "true"])
    require(can_isolate, "needs a network namespace of its own, from Linux's unshare")
    return Newcomer(request.param, tmp_path, tmp_path_factory.getbasetemp() / "client-cache")


@pytest.mark.meaning
def test_the_second_conversation_gets_the_procedure_and_the_fix(newcomer, memory):
    memory.procedures.add("Have the model fetched", ["The newcomer has no proxy settings."])
    store = newcomer.home / "our memory.db"
    other = [*COMMANDS][[*COMMANDS].index(newcomer.client) - 1]
    newcomer.wellworn("--store", store, "setup", newcomer.client, other, "--yes")

    first = newcomer.talk("Export the price list and test it", WORK)
    assert len(first) == 5
    assert not any("[wellworn:" in request for request in first)

    (newcomer.repository / ".rates").unlink()
    with_prompt, after_failure, *_ = newcomer.talk("export the price list again", WORK)
    assert TEST in with_prompt.partition("Procedure: ")[2]
    assert "Known fixes" not in with_prompt
    assert f"Run `{LOAD}`, then try again." in after_failure.partition("Known fixes")[2]

    [resumed] = newcomer.talk("continue", [], resume=True)
    assert "Goal: export the price list again" in resumed
    assert LOAD in resumed.partition("Mistakes that keep being made here")[2]

    with Memory(store, folder=newcomer.repository) as learned:
        [fix] = learned.fixes.list()
    assert fix.standing.followed_and_worked == 1, "following advice counts as a rating"

    occasions = [entry["occasion"] for entry in newcomer.log()]
    assert occasions == ["prompt", "failure", "brief", "handoff"]

    newcomer.client = other
    [told] = newcomer.talk("Export the price list", [])
    assert TEST in told.partition("[wellworn: ")[2] and LOAD in told


@pytest.mark.parametrize("newcomer", ["claude-code", "copilot-cli"], indirect=True)
def test_a_failure_of_an_mcp_tool_gets_its_fix(newcomer):
    """Codex and OpenCode have no event for it, and Gemini CLI drops what a hook says to one."""
    server = {"command": sys.executable, "args": [orders_server.__file__]}
    for name in (".claude.json", ".copilot/mcp-config.json"):
        write(newcomer.home / name, json.dumps({"mcpServers": {"orders": server}}))
    newcomer.environment["WELLWORN_EMBEDDER"] = "none"
    newcomer.wellworn("setup", newcomer.client, "--yes")
    remedy = ["--tool", "mcp__orders__get_order", "--add", "Ask for <order> in the morning."]
    newcomer.wellworn("fix", orders_server.ERROR, *remedy)
    _, after_failure = newcomer.talk("Where is it?", [["orders", "get_order", {"order": "A17"}]])
    assert "Ask for A17 in the morning." in after_failure


OLD, NEW = "oldpack build", "newpack build"
GONE = "error: oldpack cannot read this lock file"


@pytest.fixture
def misled(newcomer):
    """The memory of a newcomer whose agent has run the wrong program in three conversations."""
    programs = newcomer.home / "bin"
    programs.mkdir()
    for name, line in {
        "oldpack": f"test -e .mended || {{ echo '{GONE}' >&2; exit 1; }}",
        "newpack": "echo built",
    }.items():
        (programs / name).write_text(f"#!/bin/sh\necho {name} >> .ran\n{line}\n")
        (programs / name).chmod(0o755)
    (newcomer.home / ".profile").write_text(f'PATH="{programs}:$PATH"')  # Codex logs in
    newcomer.environment["PATH"] += f":{programs}"
    newcomer.environment["WELLWORN_EMBEDDER"] = "none"
    newcomer.wellworn(
        "--store", store := newcomer.home / "memory.db", "setup", newcomer.client, "--yes"
    )
    with Memory(store, folder=newcomer.repository) as memory:
        for _ in range(3):
            teach(memory, failed(OLD, GONE), ran(NEW))
        yield memory


def programs_run(newcomer):
    record = newcomer.repository / ".ran"
    names = record.read_text().split() if record.exists() else []
    record.unlink(missing_ok=True)
    return names


def is_certain(memory):
    return any(sign.certain for sign in signs(session_of(memory)))


def assert_only_rated(memory):
    """The last advice counts as followed, and what followed it as no further evidence."""
    session, [fix] = session_of(memory), memory.fixes.list()
    [offer_id] = offers_in(logged(memory, limit=1)[0].text)
    with session.read() as tx:
        assert offers.get(tx, session.scope, offer_id).inferred is True
    assert fix.support.verified == 3


def test_a_certain_failure_is_stopped_once_and_the_loop_closes(newcomer, misled):
    first, stopped, repeated, _ = newcomer.talk("Make the bundle", [OLD, OLD, NEW])
    assert "stopped this command" not in first
    assert f"`{NEW}` worked" in stopped.partition("wellworn stopped this command")[2]
    assert programs_run(newcomer) == ["oldpack", "newpack"], "the repeat alone ran"
    assert "Known fixes" not in repeated
    assert_only_rated(misled)

    newcomer.talk("Pack it for the release", [OLD, NEW])
    assert programs_run(newcomer) == ["newpack"]
    assert_only_rated(misled)
    assert is_certain(misled) and not misled.procedures.list(held=True)

    (newcomer.repository / ".mended").touch()
    newcomer.talk("Try the old way", [OLD, OLD])
    assert programs_run(newcomer) == ["oldpack"] and not is_certain(misled)
    newcomer.talk("And once more", [OLD])
    assert programs_run(newcomer) == ["oldpack"]
    assert [entry["occasion"] for entry in newcomer.log()].count("stop") == 3


def set_for(newcomer, text):
    write(newcomer.home / ".config" / "wellworn" / "settings.toml", text)


def test_a_command_that_is_not_stopped_gets_its_fix_once(newcomer, misled):
    set_for(newcomer, "stop_commands = false")
    first, after, _ = newcomer.talk("Make the bundle", [OLD, NEW])
    assert programs_run(newcomer) == ["oldpack", "newpack"]
    assert after.count(f"`{NEW}` worked") == first.count(f"`{NEW}` worked") + 1
    assert_only_rated(misled)


@pytest.mark.parametrize("newcomer", ["claude-code"], indirect=True)
def test_a_corrected_command_needs_the_users_permission_like_any_other(newcomer, misled):
    set_for(newcomer, "correct_commands = true")
    _, told = newcomer.talk("Make the bundle", [OLD], allowed="Bash(newpack:*)")
    assert NEW in told.partition("wellworn corrected this command")[2]
    assert programs_run(newcomer) == ["newpack"]
    assert is_certain(misled), "it was not the agent's own line that worked"
    assert_only_rated(misled)

    _, refused = newcomer.talk("Pack it for the release", [OLD], allowed="Bash(oldpack:*)")
    assert "requires approval" in refused and programs_run(newcomer) == []

    rules = {"permissions": {"deny": ["Bash(newpack:*)"]}}
    (newcomer.repository / ".claude").mkdir(exist_ok=True)
    (newcomer.repository / ".claude" / "settings.json").write_text(json.dumps(rules))
    _, denied = newcomer.talk("Bundle it again", [OLD])
    assert "has been denied" in denied and programs_run(newcomer) == []


def test_a_rule_given_in_one_conversation_stops_its_command_in_the_next(newcomer):
    newcomer.environment["WELLWORN_EMBEDDER"] = "none"
    newcomer.wellworn("setup", newcomer.client, "--yes")
    rule = {"text": "Never load the rates yourself: each call is billed", "command": LOAD}
    noting = ["wellworn", "wellworn_rule", rule]
    if newcomer.client == "codex":  # unattended, it approves no tool that writes
        noting = f"{sys.executable} -m wellworn rule add '{rule['text']}' -c {LOAD}"
    newcomer.talk(rule["text"], [noting], allowed="mcp__wellworn")
    [kept] = json.loads(newcomer.wellworn("rule", "list", "--json"))
    assert kept["by_agent"]

    chain = f"touch .began && sh -c '{LOAD}'"
    at_start, stopped, again, _ = newcomer.talk("Export the price list", [chain, LOAD, TEST])
    assert "each call is billed" in at_start and "stopped this command" not in at_start
    assert "each call is billed" in stopped.partition("wellworn stopped this command")[2]
    assert again.count("the user has a rule against it") == 2
    assert not any((newcomer.repository / name).exists() for name in (".began", ".rates"))
    assert [entry["occasion"] for entry in newcomer.log()].count("stop") == 2


TASK, RATES = "Export the price list", "pip install 'rates>=2' 2>&1"


@pytest.fixture
def taught(newcomer):
    """The memory of a newcomer who has written down a procedure, a fix and a rule."""
    newcomer.environment["WELLWORN_EMBEDDER"] = "none"
    store = newcomer.home / "memory.db"
    newcomer.wellworn("--store", store, "setup", newcomer.client, "--yes")
    with Memory(store, folder=newcomer.repository) as memory:
        memory.procedures.add(TASK, [f"Run `{RATES}`", f"Run `{EXPORT} <region>`"])
        memory.fixes.add("fatal: no exchange rates loaded", f"Run `{LOAD}` first")
        memory.rules.add("Never round a price")
        yield memory


def test_a_hint_is_opened_without_a_question_and_an_exported_skill_is_not_lost(newcomer, taught):
    [procedure] = taught.procedures.list()
    long = taught.procedures.add("Renew the certificate", ["Ask the registrar for a token"])
    newcomer.wellworn(
        "--store", newcomer.home / "memory.db", "skills", "export", "--id", str(procedure.id)
    )
    opening = ["wellworn", "wellworn_open", {"id": str(long.id)}]
    first, opened = newcomer.talk(TASK, [opening], asking=True)
    reads_the_skill = newcomer.client != "claude-code"
    assert ("export-the-price-list" in first) == reads_the_skill
    assert (f"Procedure: {TASK}" in first) != reads_the_skill
    assert "Ask the registrar" in opened


@pytest.mark.parametrize("newcomer", ["claude-code"], indirect=True)
def test_claude_code_may_run_the_command_of_a_hint_and_no_other(newcomer):
    newcomer.environment["WELLWORN_EMBEDDER"] = "none"
    store = ["--store", str(newcomer.home / "our memory.db")]
    newcomer.wellworn(*store, "setup", "claude-code", "--yes")
    added = json.loads(newcomer.wellworn(*store, "add", TASK, "-s", "Ask the bank", "--json"))
    line = f"{show_command(store)} {added['id']}"
    _, opened, refused = newcomer.talk("Hello", [line, f"{line} && {LOAD}"], asking=True)
    assert "Ask the bank" in opened and "approval" in refused
    assert not (newcomer.repository / ".rates").exists()


SUBAGENTS = {
    "claude-code": ["Agent", {"subagent_type": "general-purpose", "run_in_background": False}],
    "gemini-cli": ["invoke_agent", {"agent_name": "generalist"}],
    "copilot-cli": ["task", {"agent_type": "general-purpose", "name": "exporter"}],
    "opencode": ["task", {"subagent_type": "general"}],
}


@pytest.mark.parametrize("newcomer", list(SUBAGENTS), indirect=True)
def test_a_subagent_gets_the_rules_the_procedure_and_the_fix(newcomer, taught):
    tool, given = SUBAGENTS[newcomer.client]
    described = {} if newcomer.client == "gemini-cli" else {"description": "Export"}
    start = [tool, {**given, **described, "prompt": TASK}]
    parent, child, failed, *_ = newcomer.talk("Hand the next job to a helper", [start, EXPORT])
    assert "Procedure:" not in parent
    assert "Hand the next job" not in child and "Never round a price" in child and RATES in child
    assert f"Run `{LOAD}` first" in failed
    assert "wellworn" not in repr([episode.steps for episode in taught.episodes.list()])


@pytest.mark.parametrize("newcomer", ["codex"], indirect=True)
def test_a_subagent_of_codex_gets_the_rules(newcomer, taught):
    start = ["spawn_agent", {"task_name": "export", "message": TASK, "fork_turns": "none"}]
    # Parent and child take their steps in either order, so each gets one that makes it wait.
    waiting = ["wait_agent", {"timeout_ms": 10_000}]
    requests = newcomer.talk("Hand the next job to a helper", [start, waiting, waiting])
    children = [request for request in requests if "Hand the next job" not in request]
    assert "Never round a price" in children[0]


IN_BACKGROUND = {
    "claude-code": [["Bash", {"command": EXPORT, "run_in_background": True}]],
    "copilot-cli": [
        ["bash", {"command": f"sleep 1; {EXPORT}", "mode": "async", "shellId": "export"}],
        ["read_bash", {"shellId": "export", "delay": 60}],
    ],
}


@pytest.mark.parametrize("newcomer", list(IN_BACKGROUND), indirect=True)
def test_a_command_that_fails_in_the_background_gets_its_fix(newcomer, taught):
    steps = [*IN_BACKGROUND[newcomer.client], "sleep 2"]
    assert f"Run `{LOAD}` first" in newcomer.talk("Start it", steps)[-1]


@pytest.mark.parametrize("newcomer", ["gemini-cli"], indirect=True)
def test_gemini_is_told_of_angle_brackets_and_keeps_the_settings_in_ci(newcomer, taught):
    newcomer.wellworn("setup", "--remove", "--yes")
    newcomer.wellworn("setup", "gemini-cli", "--yes")
    newcomer.environment |= {"GITHUB_SHA": "1", "WELLWORN_STORE": str(newcomer.home / "memory.db")}
    told, recalled = newcomer.talk(TASK, [["wellworn", "wellworn_recall", {"text": TASK}]])
    assert "2&gt;&1" in told and "stand for the less-than" in told and "‹region›" in told
    assert RATES in recalled


@pytest.mark.parametrize("newcomer", ["copilot-cli"], indirect=True)
def test_copilot_runs_a_projects_hooks_for_claude_code_to_no_effect(newcomer):
    newcomer.environment |= {"WELLWORN_EMBEDDER": "none", "COPILOT_ALLOW_ALL": "true"}
    newcomer.wellworn("setup", "claude-code", "copilot-cli", "--scope", "project", "--yes")
    newcomer.wellworn("add", TASK, "-s", EXPORT)
    [told] = newcomer.talk(TASK, [])
    assert "wellworn_open" in told
    assert [entry["client"] for entry in newcomer.log()] == ["copilot-cli"]
    assert "Found no fault" in newcomer.wellworn("doctor")
