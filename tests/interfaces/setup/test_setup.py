import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.hooked import HOOK, SAMPLES, context, prompt
from tests.support import DATA
from wellworn import Memory
from wellworn.interfaces import clients
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.setup import changes, entries
from wellworn.interfaces.setup.backups import backup_folder
from wellworn.interfaces.setup.documents import SettingsFile

FILES = {
    ".claude/settings.json": "claude-code",
    ".claude.json": "claude-code",
    ".codex/hooks.json": "codex",
    ".codex/config.toml": "codex",
    ".gemini/settings.json": "gemini-cli",
    ".copilot/settings.json": "copilot-cli",
    ".copilot/mcp-config.json": "copilot-cli",
    ".config/opencode/opencode.json": "opencode",
}
JSON, TOML = ((DATA / "settings" / f"commented.{kind}").read_bytes() for kind in ("jsonc", "toml"))
CONTENTS = {
    ".json": {
        **{f"{p.parts[-3]}/{p.name}": p.read_bytes() for p in SAMPLES.glob("*/settings/*.json")},
        "comments": JSON,
        "Windows": b"\xef\xbb\xbf" + JSON.replace(b"\n", b"\r\n"),
        "empty": b"",
        "empty tables": b'{"hooks": { }, "mcpServers": {\n}}',
    },
    ".toml": {
        "sample": (SAMPLES / "codex" / "settings" / "config.toml").read_bytes(),
        "comments": TOML,
        "Windows": b"\xef\xbb\xbf" + TOML.replace(b"\n", b"\r\n"),
        "no last line end": b'model = "big"',
        "inline": b'mcp_servers = { wiki = { command = "wiki-mcp" } }\n',
        "dotted": b'mcp_servers.wiki.command = "wiki-mcp"\nmodel = "big"\n',
    },
}
every_client = pytest.mark.parametrize("client", clients.NAMES)


def write(name, content):
    (path := Path.home() / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def settings_files():
    own = backup_folder().parent
    found = (path for path in Path.home().rglob("*") if own not in path.parents)
    return {path: path.read_bytes() for path in found if path.is_file()}


def holds(whole, part):
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    return whole[: len(part)] == part if isinstance(part, list) else whole == part


def hook_command(client, root=None):
    known = clients.load(client)
    document = SettingsFile.read(known.hooks_file(root))
    [command] = {e.command for event in known.hooks for e in entries.hooks_in(document, event)}
    return command


@pytest.mark.parametrize(
    ("file", "sample"),
    [(file, name) for file in FILES for name in sorted(CONTENTS[Path(file).suffix])],
)
def test_setup_keeps_the_rest_and_removal_restores_every_byte(wellworn, file, sample):
    path = write(file, CONTENTS[Path(file).suffix][sample])
    before, data = settings_files(), SettingsFile.read(path).data
    wellworn("setup", FILES[file], "--yes")
    set_up, document, client = settings_files(), SettingsFile.read(path), clients.load(FILES[file])
    assert holds(document.data, data)
    if path == client.hooks_file(None):
        assert {len(entries.hooks_in(document, event)) for event in client.hooks} == {1}
    if path == client.servers(None).path:
        assert entries.server_in(document, client.servers(None).keys)
    assert "Already set up" in wellworn("setup", FILES[file], "--yes")
    assert settings_files() == set_up
    wellworn("setup", "--remove", "--yes")
    assert settings_files() == before


@pytest.mark.parametrize("scope", ["user", "project"])
def test_removal_takes_away_the_files_that_setup_made(wellworn, repository, scope):
    before = settings_files()
    wellworn("setup", *clients.NAMES, "--scope", scope, "--yes")
    assert len(settings_files()) == len(before) + {"user": 10, "project": 9}[scope]
    wellworn("setup", "--remove", "--scope", scope, "--yes")
    assert settings_files() == before
    assert [path.name for path in repository.iterdir()] == [".git"]


@pytest.mark.parametrize(
    ("file", "content", "old", "new"),
    [
        (".gemini/settings.json", JSON, b'"dark"', b'"light"'),
        (".codex/config.toml", TOML, b"'big'", b"'small'"),
        (".claude/settings.json", JSON.replace(b"[ ]", b"[]"), b'"dark"', b'"light"'),
        (".copilot/settings.json", JSON.replace(b"[ ]", b"[]"), b'"dark"', b'"light"'),
    ],
    ids=["json", "toml", "permissions", "no groups"],
)
@pytest.mark.parametrize("set_up_again", [False, True])
def test_removal_keeps_what_the_user_changed_since(wellworn, file, content, old, new, set_up_again):
    path = write(file, content)
    wellworn("setup", FILES[file], "--yes")
    path.write_bytes(path.read_bytes().replace(old, new))
    if set_up_again:
        wellworn("--project", "other", "setup", FILES[file], "--yes")
    wellworn("setup", "--remove", "--yes")
    assert path.read_bytes() == content.replace(old, new)


def test_removal_works_without_the_backups(wellworn):
    path = write(".codex/config.toml", TOML)
    wellworn("setup", "codex", "--yes")
    shutil.rmtree(backup_folder())
    wellworn("setup", "--remove", "--yes")
    assert path.read_bytes() == TOML
    assert b"wellworn" not in path.with_name("hooks.json").read_bytes()


def test_the_user_and_a_project_can_be_removed_in_either_order(wellworn):
    path = write(".claude.json", b'{"numStartups": 3}')
    for arguments in (["user"], ["project"], ["user", "--remove"]):
        wellworn("setup", "claude-code", "--yes", "--scope", *arguments)
    assert list(json.loads(path.read_text())) == ["numStartups", "projects"]
    wellworn("setup", "--remove", "--yes", "--scope", "project")
    assert path.read_bytes() == b'{"numStartups": 3}'


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes")
def test_a_linked_file_stays_a_link_keeps_its_mode_and_is_backed_up(wellworn, scratch_home):
    (target := write("dotfiles/gemini.json", JSON)).chmod(0o640)
    (link := scratch_home / ".gemini" / "settings.json").parent.mkdir()
    link.symlink_to(target)
    wellworn("setup", "--yes")
    assert link.is_symlink() and b"wellworn-hook" in target.read_bytes()
    assert target.stat().st_mode & 0o777 == 0o640
    assert JSON in [path.read_bytes() for path in backup_folder().iterdir()]


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (".gemini/settings.json", b'{\n  "a": 1\n  "b": 2}', "line 3"),
        (".gemini/settings.json", b"[]", "should hold an object"),
        (".gemini/settings.json", b'{"hooks": null}', "hooks should be a table"),
        (".gemini/settings.json", b'{"hooks": {"AfterTool": {}}}', "AfterTool should be a list"),
        (".gemini/settings.json", "{}".encode("utf-16"), "UTF-8"),
        (".gemini/settings.json", b"[" * 5000, "nested too deeply"),
        (".codex/config.toml", b"model = \n", "line 1"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_parsed_stops_setup_before_any_change(wellworn, file, content, cause):
    path = write(file, content)
    before = settings_files()
    said = wellworn("setup", *clients.NAMES, "--yes", status=1)
    assert str(path) in said and cause in said
    assert settings_files() == before


def test_the_change_is_shown_and_not_made_without_a_yes(wellworn):
    write(".gemini/settings.json", b'{\n  "apiKey": "not for the screen"\n}')
    before = settings_files()
    assert "wellworn-hook gemini-cli" in wellworn("setup", status=2)
    in_full = wellworn("setup", "--dry-run")
    assert '"timeout": 10000' in in_full and "screen" not in in_full
    assert settings_files() == before
    assert not backup_folder().exists()


def test_what_a_running_client_wrote_in_the_meantime_is_kept():
    path = write(".claude.json", b'{"numStartups": 3}')
    change = changes.plan_change(changes.targets(clients.load("claude-code"), None)[1], Options())
    path.write_text('{"numStartups": 4}')
    changes.apply(change)
    assert holds(json.loads(path.read_text()), {"numStartups": 4, "mcpServers": {"wellworn": {}}})


@every_client
def test_the_store_and_project_reach_the_hook_and_the_server(wellworn, repository, client):
    wellworn("setup", client, "--yes")
    wellworn("--store", "our memory.db", "--project", "it's ours", "setup", client, "--yes")
    assert "Already set up" in wellworn("setup", client)
    with Memory("our memory.db", "it's ours") as memory:
        memory.procedures.add("Rotate the TLS certificate", ["Run `certbot renew`"])
    event = json.dumps(prompt(client, "rotate the TLS certificate"))
    answer = subprocess.check_output(
        hook_command(client), shell=True, input=event, text=True, cwd=".."
    )
    assert "certbot" in context(json.loads(answer))
    path, table = clients.load(client).servers(None)
    arguments = ["--store", str(repository / "our memory.db"), "--project", "it's ours", "mcp"]
    assert entries.server_in(SettingsFile.read(path), table).words[1:] == arguments


def test_a_password_is_not_written_to_a_clients_files(wellworn):
    address = "postgresql://app:hunter2secret@db.invalid/shop"
    said = wellworn("--store", address, "setup", "codex", "--yes", status=2)
    assert "settings.toml" in said and "hunter2secret" not in said


@pytest.mark.skipif(sys.platform == "win32", reason="links")
def test_the_hook_runs_from_a_path_with_a_space_after_an_upgrade(wellworn, tmp_path, monkeypatch):
    for folder in ("my bin", "1.0", "1.1"):
        (tmp_path / folder).mkdir()
    link = tmp_path / "my bin" / "wellworn-hook"
    link.symlink_to(shutil.copy(HOOK, tmp_path / "1.0"))
    monkeypatch.setattr(sys, "argv", [str(link.with_name("wellworn"))])
    wellworn("setup", "codex", "--yes")
    shutil.rmtree(tmp_path / "1.0")
    link.unlink()
    assert "program is missing" in wellworn("doctor", status=1)
    link.symlink_to(shutil.copy(HOOK, tmp_path / "1.1"))
    subprocess.run(hook_command("codex"), shell=True, input=b"{}", check=True)


def test_it_finds_the_clients_and_prints_entries_for_those_without_hooks(wellworn, scratch_home):
    assert "found no coding client" in wellworn("setup", "--yes", status=1)
    for folder in (".codex", ".cursor"):
        (scratch_home / folder).mkdir()
    said = wellworn("setup", "--yes")
    assert "/hooks" in said and "Cursor: paste" in said and "Claude" not in said
    assert not any((scratch_home / ".cursor").iterdir())


@pytest.mark.parametrize(
    ("name", "table"),
    [("vscode", "servers"), ("claude-desktop", "mcpServers")],
)
def test_an_entry_to_paste_is_json_in_that_clients_form(wellworn, name, table):
    said = wellworn("setup", name)
    entry = json.loads(said[said.index("{") :])[table]["wellworn"]
    assert entry["args"][-1] == "mcp"


def test_it_offers_to_learn_from_earlier_conversations(wellworn, repository):
    sample = next((SAMPLES / "claude-code").glob("c977*.jsonl")).read_text()
    moved = sample.replace("/home/dev/shop", repository.as_posix())
    write(".claude/projects/shop/monday.jsonl", moved.encode())
    assert "would learn from the 1 earlier conversation" in wellworn("setup", "--yes")
    assert "2 new or changed episodes" in wellworn("setup", "--learn")


def test_only_what_opens_a_hint_is_allowed_and_the_users_own_rules_stay(wellworn):
    path = write(".claude/settings.json", b'{"permissions": {"allow": ["Bash(ls:*)"]}}')
    assert "allowed without a question" in wellworn("setup", "claude-code", "--yes")
    wellworn("--project", "other", "setup", "claude-code", "--yes")
    own, tool, command = json.loads(path.read_text())["permissions"]["allow"]
    assert (own, tool) == ("Bash(ls:*)", "mcp__wellworn__wellworn_open")
    assert command.endswith("/wellworn --project other show:*)")


def test_an_earlier_entry_gains_the_variables_and_keeps_the_users_own(wellworn):
    old = (
        b'[mcp_servers.wellworn]\ncommand = "/old/wellworn"\nargs = ["mcp"]\nenv_vars = ["MINE"]\n'
    )
    path = write(".codex/config.toml", old)
    wellworn("setup", "codex", "--yes")
    names = SettingsFile.read(path).get(["mcp_servers", "wellworn", "env_vars"])
    assert {"MINE", "PGPASSWORD", "HTTPS_PROXY", "HF_HUB_OFFLINE"} <= set(names)


def test_a_change_to_an_entrys_options_is_shown(wellworn):
    wellworn("setup", "codex", "--yes")
    path = Path.home() / ".codex/config.toml"
    path.write_text(path.read_text().partition("env_vars")[0])
    assert "+env_vars" in wellworn("setup", "codex", "--yes")


def test_a_plugin_of_an_earlier_release_is_renewed_and_the_users_own_is_left(wellworn):
    wellworn("setup", "opencode", "--yes")
    written = (path := clients.load("opencode").hooks_file(None)).read_text()
    path.write_text(written.partition("import ")[0])
    wellworn("setup", "opencode", "--yes")
    assert path.read_text() == written
    path.write_text(own := "export const Mine = async () => ({});")
    assert "written by hand" in wellworn("setup", "opencode", "--yes")
    wellworn("setup", "--remove", "--yes")
    assert path.read_text() == own


def test_copilots_hook_refuses_no_command_once_wellworn_is_gone(wellworn):
    wellworn("setup", "copilot-cli", "--yes")
    gone = hook_command("copilot-cli").replace(HOOK, "/gone/wellworn-hook")
    assert subprocess.run(gone, shell=True, capture_output=True).returncode == 0
