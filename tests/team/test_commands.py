"""The command line and the MCP server, with a server's address in place of a store."""

import json
import shutil
import stat
import subprocess
import sys

import anyio
import pytest
from click.testing import CliRunner
from mcp import Client

from tests.hooked import write_settings
from tests.learn.fixes.runs import failed, ran, teach
from tests.served import serving
from tests.support import require
from wellworn import Memory
from wellworn.errors import ServerError, WellwornError
from wellworn.interfaces.cli.demo import COMMAND, ERROR, SAMPLES
from wellworn.interfaces.cli.main import cli
from wellworn.interfaces.mcp.relay import build_relay
from wellworn.team.client import credentials, delivery, http, open_memory
from wellworn.team.client import memory as remote_memory
from wellworn.team.server import tokens

SECRET = "hunter2-x9Qv71"


def run(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(cli, [*map(str, arguments)], stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


def learned(memory):
    procedures = {(p.id, p.instructions) for p in memory.procedures.list(kind=None)}
    runs = [(each.uuid, each.goal, len(each.steps)) for each in memory.episodes.list()]
    return procedures, {(f.id, f.changes) for f in memory.fixes.list()}, runs


def test_a_server_learns_what_a_store_would(server, memory, sent, tmp_path):
    with Memory(tmp_path / "own.db", project="shop") as own:
        report = own.learn(SAMPLES)
        assert run("learn", SAMPLES, "--json")["fixes"] == report.fixes > 0
        assert learned(memory) == learned(own)
    assert run("learn", SAMPLES, "--json")["episodes"] == 0
    assert run("fix", ERROR, "-c", COMMAND, "--json")


def test_the_main_loop(server, memory):
    run("add", "Rotate the TLS certificate", "-s", "certbot renew", "--name", "ops/tls")
    offer = run("recall", "rotate the TLS certificate", "--json")["procedures"][0]["id"][:8]
    assert "certbot renew" in run("show", offer) == run("show", "ops/tls")
    run("rate", offer, "helped")
    run("rate", "ops/tls", "helped")
    assert run("list", "--json")[0]["standing"]["helped"] == 2
    assert "no procedure, fix or offer" in run("show", "abcd", status=1)
    run("retire", "ops/tls")
    assert len(run("list", "--retired", "--json")) == 1 and not memory.procedures.list()


def test_several_procedures_are_saved_all_or_none(server, memory):
    procedures, good = open_memory(None, None, on_notice=print).procedures, {"goal": "Deploy"}
    with pytest.raises(WellwornError, match="procedure 2 needs a goal"):
        procedures.add_many([good, {"goal": " "}])
    assert memory.procedures.list() == []
    saved = procedures.add_many([good, {"goal": "Roll back"}])
    assert [each.goal for each in saved] == ["Deploy", "Roll back"]
    assert {each.id for each in saved} == {each.id for each in memory.procedures.list()}


def test_adding_a_global_procedure_is_refused_before_anything_is_saved(server, memory):
    assert "needs the store" in run("add", "Deploy", "-s", "Push", "--global", status=2)
    assert memory.procedures.list() == []


def test_what_was_typed_into_the_editor_for_a_fix_is_saved(server, memory, monkeypatch):
    fix = memory.fixes.add("disk is full", "Free some")
    monkeypatch.setenv("EDITOR", "true")
    monkeypatch.setattr("click.edit", lambda text, **_: text.replace("Free some", "Prune"))
    run("edit", fix.id)
    assert memory.fixes.get(fix.id).changes[0].new == "Prune"


def test_lists_are_read_page_by_page(server, memory, monkeypatch):
    monkeypatch.setattr(remote_memory, "MAX_PAGE", 2)
    for name in "abcde":
        memory.procedures.add(f"Restart {name}", [f"restart {name}"])
        memory.fixes.add(f"{name} is down", f"restart {name}")
    remote = open_memory(server.address, "shop", on_notice=print)
    remote.fixes.retire(memory.fixes.list()[0].id)
    for group in ("procedures", "fixes"):
        for options in ({}, {"limit": 3, "offset": 1}, {"limit": None}, {"retired": True}):
            assert getattr(remote, group).list(**options) == getattr(memory, group).list(**options)
    assert len(memory.fixes.list(retired=True)) == 1


@pytest.mark.parametrize(
    "command", [["tidy"], ["token", "list"], ["task", "list"], ["serve"], ["dashboard"]]
)
def test_a_command_that_needs_the_store_says_so(server, command):
    assert "needs the store itself" in run(*command, status=2)


def test_no_secret_leaves_this_machine(server, sent, tmp_path):
    write_settings('redact = ["ACME-[0-9]+"]\nexclude_paths = ["payroll"]')
    text = f"export DB_PASSWORD={SECRET} for ACME-1234 with {server.secrets['write']}"
    steps = [{"action": "bash", "input": {"command": each}} for each in (text, "cat payroll/x")]
    (tmp_path / "runs.jsonl").write_text(json.dumps({"goal": text, "steps": steps}))
    run("learn", tmp_path / "runs.jsonl")
    run("recall", text)
    run("fix", text, "-c", text)
    run("add", text, "-s", text)

    async def call():
        async with Client(build_relay(server.address, None, None)) as agent:
            await agent.call_tool("wellworn_recall", {"text": text})
            return await agent.call_tool("wellworn_fact", {"key": "password", "value": SECRET})

    assert not anyio.run(call).is_error
    assert sum("DB_PASSWORD" in body for body in sent) == 5
    for private in (SECRET, "ACME-1234", "wwt_", "payroll"):
        assert private not in "".join(sent)


def test_a_write_whose_answer_was_lost_is_sent_again_and_lands_once(server, memory, monkeypatch):
    id, send, lost = memory.procedures.add("Deploy", ["make"]).id, http.HttpClient._send, []

    def losing(self, request):
        answer = send(self, request)
        if request.data and len(lost) < 2:
            lost.append(answer)
            raise http._PassingError("cut off")
        return answer

    monkeypatch.setattr(http.HttpClient, "_send", losing)
    run("rate", id, "helped")
    assert len(lost) == 2 and memory.procedures.get(id).standing.helped == 1


def test_what_was_not_delivered_is_read_again(server, memory, monkeypatch, tmp_path):
    send, batches = http.HttpClient._send, []

    def failing_midway(self, request):
        batches.extend([request] if request.data else [])
        if len(batches) > 1:
            raise ServerError("it is down")
        return send(self, request)

    with monkeypatch.context() as patched:
        patched.setattr(delivery, "MAX_EPISODES", 1)
        patched.setattr(http.HttpClient, "_send", failing_midway)
        run("learn", SAMPLES, status=1)
    assert len(memory.episodes.list()) == 1
    run("learn", SAMPLES)
    with Memory(tmp_path / "own.db", project="shop") as own:
        own.learn(SAMPLES)
        assert learned(memory) == learned(own)


def test_login_keeps_the_token_in_one_private_file(server, monkeypatch, scratch_home):
    monkeypatch.delenv("WELLWORN_TOKEN")
    monkeypatch.delenv("WELLWORN_STORE")
    secret = server.secrets["write"]
    assert "wellworn login" in run("--store", server.address, "list", status=1)
    assert "not valid" in run("login", server.address, stdin="wwt_" + "0" * 48, status=1)
    said = run("login", f"{server.address}/", stdin=secret)
    said += run("setup", "claude-code", "--yes") + run("doctor")
    assert f"server {server.address}: write access as write" in said and secret not in said
    files = (path for path in scratch_home.rglob("*") if path.is_file())
    [kept] = [path for path in files if secret.encode() in path.read_bytes()]
    assert kept == credentials.token_file(server.address)
    assert sys.platform == "win32" or stat.S_IMODE(kept.stat().st_mode) == 0o600
    run("logout")
    assert not kept.exists() and "server" not in run("doctor").partition("Claude")[0]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("http://memory.example", "in the clear"),
        (f"https://me:{SECRET}@memory.example", "holds no token"),
        (f"https://memory.example/?token={SECRET}", "holds no token"),
        ("https://memory.example:port", "of the form"),
        ("https://memory example", "of the form"),
    ],
)
def test_a_bad_address_is_refused_and_not_repeated(address, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        credentials.checked_address(address)
    assert SECRET not in str(refusal.value)


def test_a_private_certificate_is_trusted_only_when_named(memory, monkeypatch, tmp_path):
    require(shutil.which("openssl"), "needs openssl on PATH")
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    options = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", *options.split(), "-out", certificate, "-keyout", key]
    subprocess.run(command, capture_output=True, check=True)
    with serving(memory, tls=(certificate, key)) as server:
        token = server.secrets["read"]
        assert "SSL_CERT_FILE" in run("login", server.address, stdin=token, status=1)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert "Signed in to https://" in run("login", server.address, stdin=token)


def test_tokens_are_made_listed_and_retired(store_address):
    def token(*arguments, **options):
        return run("--store", store_address, "token", *arguments, **options)

    assert "--all-projects" in token("create", "alice", status=2)
    assert token("create", "alice", "--project", "shop", "--json")["secret"].startswith("wwt_")
    assert "Revoked alice" in token("retire", "alice")
    assert "revoked" in token("list") and "wwt_" not in token("list")
    token("revoke", "bob", status=1)


def test_a_server_holds_what_could_do_harm_until_an_admin_releases_it(server, monkeypatch):
    steps = [{"action": "bash", "input": {"command": "git push --force origin main"}, "ok": True}]
    steps.append({"action": "bash", "input": {"command": "make announce"}, "ok": True})
    episode = {"goal": "Release the package", "outcome": "success", "steps": steps}
    server.post("/v1/episodes", {"episodes": [episode]})
    [held] = run("list", "--json")
    assert held["status"] == "held" and not run("recall", episode["goal"], "--json")["text"]
    server.post("/v1/releases", {"id": held["id"], "of": "procedure"}, status=403)
    monkeypatch.setenv("WELLWORN_TOKEN", server.secrets["admin"])
    assert (
        open_memory(None, None, on_notice=print)
        .procedures.release(held["id"], if_version=1)
        .released
    )
    monkeypatch.setenv("WELLWORN_TOKEN", server.secrets["write"])
    assert "--force" in run("recall", episode["goal"])


def test_home_folders_and_addresses_stay_here_and_a_person_erases_their_own(
    server, memory, sent, tmp_path, scratch_home
):
    step = {"action": "bash", "input": {"command": f"cp {scratch_home}/a /Users/ada/b"}, "ok": True}
    goals = "Mail the lease to ada@example.org", "Tidy up"
    runs = [{"goal": goal, "folder": "/home/ada/shop", "steps": [step]} for goal in goals]
    (tmp_path / "runs.jsonl").write_text("\n".join(map(json.dumps, runs)))
    run("learn", tmp_path / "runs.jsonl")
    run("recall", f"open {scratch_home}/lease for ada@example.org")
    run("add", "Read the lease", "-s", "less /home/ada/lease.txt")
    assert "the lease" in run("forget", "--text", "lease", "--since", "2020-01-01", "--dry-run")
    assert "other words" in run("forget", "--text", "bob@example.org", "--yes", status=2)
    assert "1 episode" in run("forget", "--text", "lease", "--yes")
    [left] = memory.episodes.list()
    run("forget", left.uuid, "--yes")
    assert not memory.episodes.list() and memory.procedures.list()
    assert not [
        body for body in sent if "/ada" in body or "ada@" in body or str(scratch_home) in body
    ]


@pytest.mark.parametrize("through_a_server", [False, True])
def test_a_command_is_foreseen(server, memory, store_address, through_a_server):
    for _ in range(2):
        teach(memory, failed("oldpack build", "oldpack: command not found"), ran("newpack build"))
    fix = ["--store", server.address if through_a_server else store_address, "fix", "--before"]
    assert "`newpack build` worked" in run(*fix, "oldpack build")
    assert run(*fix, "newpack build", "--json") == []
    assert "not known to fail" in run(*fix, "newpack build")
    assert "no error or remedy" in run(*fix, "oldpack build", "an error", status=2)
    [offer] = anyio.run(memory.asynchronous().fixes.foresee, "oldpack build")
    assert offer.fix.standing.offered == 1


def checkout(folder, monkeypatch, remote=""):
    (git := folder / ".git").mkdir(parents=True)
    (git / "HEAD").write_text("ref: refs/heads/main\n")
    (git / "config").write_text(remote and f'[remote "origin"]\nurl = {remote}\n')
    monkeypatch.chdir(folder)
    monkeypatch.delenv("WELLWORN_PROJECT", raising=False)


def test_a_projects_name_holds_no_home_folder(server, memory, scratch_home, monkeypatch):
    checkout(scratch_home / "code" / "shop", monkeypatch)
    monkeypatch.setenv("WELLWORN_TOKEN", server.token("ada", projects=None))
    run("learn", SAMPLES)
    assert tokens.projects_held(server.session) == ["~/code/shop"]
    earlier = memory.scope(project="/home/bo/code/shop").procedures.add("Start it", ["boot"])
    monkeypatch.setenv("WELLWORN_TOKEN", server.token("bo", projects=["/home/bo/code/shop"]))
    assert earlier.goal in run("list")


HTTPS, SSH = "dev.azure.com/acme/web/_git/shop", "ssh.dev.azure.com/v3/acme/web/shop"


@pytest.mark.parametrize("reaches", [(None, None), ([HTTPS], [HTTPS]), ([HTTPS], [SSH])])
def test_each_address_of_a_repository_finds_one_project(server, tmp_path, monkeypatch, reaches):
    remotes = f"https://acme@{HTTPS}", f"git@{SSH.replace('/', ':', 1)}"
    for name, remote, reach in zip(("ada", "bo"), remotes, reaches, strict=True):
        checkout(tmp_path / name, monkeypatch, remote)
        monkeypatch.setenv("WELLWORN_TOKEN", server.token(name, projects=reach))
        run("add", f"Greet {name}", "-s", f"echo {name}")
    assert "Greet ada" in run("list") and tokens.projects_held(server.session) == [HTTPS]
    monkeypatch.setenv("WELLWORN_TOKEN", server.token("cy", projects=[f"{HTTPS}-admin"]))
    assert f"not for that project, only for {HTTPS}-admin" in run("list", status=1)
