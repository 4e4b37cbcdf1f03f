"""The three real clients after `wellworn setup`, each against a scripted model."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.end_to_end import orders_server
from tests.support import require
from wellworn import Memory

# Read now: the fixtures clear wellworn's variables before each test.
PROGRAMS = os.environ.get("WELLWORN_TEST_CLIENTS", "")
MOCK = "http://127.0.0.1:8099"

CODEX_CONFIG = f"""\
model_provider = "mock"
check_for_update_on_startup = false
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
COMMANDS = {
    "claude-code": "claude --permission-mode default --allowedTools Bash,mcp__orders {resume} -p",
    "codex": "codex exec -s danger-full-access --dangerously-bypass-hook-trust {resume}",
    "gemini-cli": "gemini --skip-trust -m gemini-2.5-pro --approval-mode yolo {resume} -p",
}
RESUME = {"claude-code": "--continue", "codex": "resume --last", "gemini-cli": "--resume latest"}
OFFLINE = {
    **dict.fromkeys(["ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"], MOCK),
    **dict.fromkeys(["ANTHROPIC_API_KEY", "GEMINI_API_KEY", "MOCK_KEY"], "dummy"),
    **dict.fromkeys(["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY"], "1"),
    "DISABLE_AUTOUPDATER": "1",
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

    def __init__(self, client, folder):
        self.client, self.home, self.repository = client, folder / "home", folder / "shop"
        for path in (self.home / ".codex", self.home / ".gemini", folder / "tmp", self.repository):
            path.mkdir(parents=True)
        (self.home / ".codex" / "config.toml").write_text(CODEX_CONFIG)
        (self.home / ".gemini" / "settings.json").write_text(json.dumps(GEMINI_SETTINGS, indent=2))
        for name, line in SCRIPTS.items():
            (self.repository / name).write_text(f"#!/bin/sh\n{line}\n")
            (self.repository / name).chmod(0o755)
        self.environment = {
            **OFFLINE,
            **dict.fromkeys(["TMPDIR", "CLAUDE_CODE_TMPDIR"], str(folder / "tmp")),
            "HOME": str(self.home),
            "HF_HOME": os.environ["HF_HOME"],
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

    def talk(self, prompt, commands, *, resume=False):
        """What the model was sent, one text for each of its turns."""
        start = COMMANDS[self.client].format(resume=RESUME[self.client] * resume).split()
        mock = [sys.executable, Path(__file__).with_name("mock_model.py"), self.client]
        result = json.loads(self.run(*isolated(), *mock, json.dumps(commands), *start, prompt))
        assert result["status"] == 0, result["printed"]
        self.wait_for_learning()
        return [json.dumps(request) for request in result["requests"]]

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


def isolated():
    return ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]


@pytest.fixture(params=list(COMMANDS))
def newcomer(request, tmp_path):
    require(PROGRAMS, 'needs the clients: WELLWORN_TEST_CLIENTS="$(.ci/install-clients)" make test')
    can_isolate = shutil.which("unshare") and not subprocess.call([*isolated(), "true"])
    require(can_isolate, "needs a network namespace of its own, from Linux's unshare")
    return Newcomer(request.param, tmp_path)


@pytest.mark.meaning
def test_the_second_conversation_gets_the_procedure_and_the_fix(newcomer, memory):
    memory.procedures.add("Have the model fetched", ["The newcomer has no proxy settings."])
    store = newcomer.home / "our memory.db"
    newcomer.wellworn("--store", store, "setup", newcomer.client, "--yes")

    first = newcomer.talk("Export the price list and test it", WORK)
    assert len(first) == 5
    assert not any("[wellworn:" in request for request in first)

    (newcomer.repository / ".rates").unlink()
    with_prompt, after_failure, *_ = newcomer.talk("export the price list again", WORK)
    assert "Procedure: Export the price list" in with_prompt
    assert TEST in with_prompt
    assert "Known fixes" not in with_prompt
    assert f"Run `{LOAD}`, then try again." in after_failure.partition("Known fixes")[2]

    [resumed] = newcomer.talk("continue", [], resume=True)
    assert "Goal: export the price list again" in resumed

    with Memory(store, folder=newcomer.repository) as learned:
        [fix] = learned.fixes.list()
    assert fix.standing.followed_and_worked == 1, "following advice counts as a rating"

    logged = json.loads(newcomer.wellworn("log", "--json"))
    assert [entry["occasion"] for entry in logged] == ["prompt", "failure", "handoff"]


@pytest.mark.parametrize("newcomer", ["claude-code"], indirect=True)
def test_a_failure_of_an_mcp_tool_gets_its_fix(newcomer):
    """Codex has no event for such a failure, and Gemini CLI drops what a hook says to one."""
    server = {"command": sys.executable, "args": [orders_server.__file__]}
    (newcomer.home / ".claude.json").write_text(json.dumps({"mcpServers": {"orders": server}}))
    newcomer.environment["WELLWORN_EMBEDDER"] = "none"
    newcomer.wellworn("setup", "claude-code", "--yes")
    remedy = ["--tool", "mcp__orders__get_order", "--add", "Ask for <order> in the morning."]
    newcomer.wellworn("fix", orders_server.ERROR, *remedy)
    _, after_failure = newcomer.talk("Where is it?", [["orders", "get_order", {"order": "A17"}]])
    assert "Ask for A17 in the morning." in after_failure
