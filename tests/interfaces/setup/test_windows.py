"""What wellworn does on Windows, as far as another system can show it."""

import json
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from tests.hooked import HOOK, context, prompt
from tests.support import require
from wellworn import Memory, environment
from wellworn.interfaces import clients
from wellworn.interfaces.clients import claude_code
from wellworn.interfaces.hooks import background_learning, programs
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.setup import changes, entries
from wellworn.interfaces.setup.documents import SettingsFile, write_atomically

POWERSHELL = os.environ.get("TEST_POWERSHELL") or shutil.which("pwsh")
PROJECT = "Zoë’s $hop, it's @home"


@pytest.fixture(params=["Jane Doe", "José"])
def installed(request, tmp_path, monkeypatch):
    """wellworn, in the folder of a user of this name."""
    (folder := tmp_path / request.param).mkdir()
    for name in ("wellworn", "wellworn-hook"):
        shutil.copy(HOOK.removesuffix("wellworn-hook") + name, folder / f"{name}.exe")
    windows = SimpleNamespace(
        platform="win32", argv=[folder / "wellworn"], executable=sys.executable
    )
    for module in (programs, claude_code):
        monkeypatch.setattr(module, "sys", windows)


def in_powershell(line):
    require(POWERSHELL, "needs PowerShell: TEST_POWERSHELL=$(.ci/powershell) make test")
    return [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", line]


@pytest.mark.parametrize(
    ("client", "scope"),
    [
        *((name, "user") for name in ("claude-code", "codex", "gemini-cli", "copilot-cli")),
        ("claude-code", "project"),
    ],
)
def test_the_hook_starts_and_setup_knows_it_again(installed, wellworn, repository, client, scope):
    with Memory(store := repository / "our memory.db", PROJECT) as memory:
        memory.procedures.add("Renew the café's certificate", ["Run `certbot renew`"])
    wellworn("--store", store, "--project", PROJECT, "setup", client, "--scope", scope, "--yes")
    root, event = (
        repository if scope == "project" else None,
        prompt(client, "renew the café's certificate"),
    )
    document = SettingsFile.read(file := clients.load(client).hooks_file(root))
    [entry] = entries.hooks_in(document, event["hook_event_name"])
    handler = document.get(entry.keys)
    has_no_shell = (client, scope) == ("claude-code", "user")
    command = (
        [handler["command"], *handler["args"]]
        if has_no_shell
        else in_powershell(handler["command"])
    )
    printed = subprocess.run(
        command, input=json.dumps(event, ensure_ascii=False).encode(), capture_output=True,
        env=os.environ | {"PATH": os.defpath},
    )  # fmt: skip
    assert "café's certificate" in context(json.loads(printed.stdout))
    assert changes.options_in_use(root) == Options(str(store), PROJECT)
    assert "Already set up" in wellworn("setup", client, "--scope", scope)
    assert "missing" not in wellworn("doctor", status=int(client == "codex"))
    file.write_text(file.read_text() + "\n")
    wellworn("setup", "--remove", "--scope", scope, "--yes")
    assert not file.exists()


def test_the_command_of_a_hint_runs(installed):
    with Memory(project=PROJECT) as memory:
        added = memory.procedures.add("Renew the certificate", ["Run `certbot renew`"])
    line = f"{programs.show_command(['--project', PROJECT])} {added.id}"
    shown = subprocess.check_output(in_powershell(line), env=os.environ | {"PATH": os.defpath})
    assert b"certbot renew" in shown


def test_the_learner_gets_a_console_without_a_window(monkeypatch):
    flags = {
        "DETACHED_PROCESS": 0x8,
        "CREATE_NEW_PROCESS_GROUP": 0x200,
        "CREATE_NO_WINDOW": 1 << 27,
    }
    for name, value in {**flags, "Popen": (start := Mock())}.items():
        monkeypatch.setattr(subprocess, name, value, raising=False)
    background_learning.start_learning("codex", {}, Options())
    assert start.call_args.kwargs["creationflags"] == 0x8000200


def test_a_file_that_a_client_is_reading_is_replaced_once_it_lets_go(tmp_path, monkeypatch):
    refusals, replace = [PermissionError()] * 2, os.replace

    def when_free(draft, target):
        if refusals:
            raise refusals.pop()
        replace(draft, target)

    monkeypatch.setattr(environment, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "replace", when_free)
    write_atomically(file := tmp_path / "settings.json", b"{}")
    assert file.read_bytes() == b"{}"
