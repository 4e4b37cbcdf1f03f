"""Hooks that a running MCP server answers, and every way in which it must not."""

import json
import os
import re
import signal
import socket
import stat
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.hooked import before, context, failure, first, prompt, reason, write_settings
from wellworn import Memory
from wellworn.api.admin import logged
from wellworn.api.memory import session_of
from wellworn.conversation import HookAdvisor
from wellworn.interfaces.hooks import answering, channel, journal
from wellworn.interfaces.hooks.answering import answering_hooks
from wellworn.interfaces.hooks.channel import Channel, Endpoint
from wellworn.interfaces.hooks.options import Options
from wellworn.project import find_project
from wellworn.settings import data_folder
from wellworn.store import briefs

ASKED = "rotate the TLS certificate"
# No test may depend on how busy the machine is.
HOOK = """
from wellworn.interfaces.hooks import channel, process
channel.SILENCE_SECONDS, process.DEADLINE_SECONDS = {silence}, 120
process.handle_event()
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (shop := tmp_path / "shop").mkdir()
    monkeypatch.chdir(shop)
    monkeypatch.setattr(answering, "_IDLE_SECONDS", 120)
    return shop


@pytest.fixture(params=["a Unix socket", "loopback"])
def transport(request, monkeypatch):
    if request.param == "loopback":
        monkeypatch.delattr(socket, "AF_UNIX", raising=False)  # as on Windows


@pytest.fixture
def server(memory):
    with answering_hooks(Options()):
        yield


def hook(event, *arguments, silence=60, flags=(), **environment):
    command = [sys.executable, *flags, "-c", HOOK.format(silence=silence), "claude-code"]
    return subprocess.run(
        [*command, *arguments], input=json.dumps({**event, "cwd": str(Path.cwd())}),
        env=os.environ | environment, capture_output=True, text=True, check=True,
    )  # fmt: skip


def ask(event=None, *arguments, **options):
    """What the agent is told, and whether a server gave it."""
    done = hook(event or prompt("claude-code", ASKED), *arguments, **options)
    answer = json.loads(done.stdout or "{}")
    said = re.sub(r"\(offer \w+\)", "", reason(answer) or context(answer))
    return said, journal.runs()[-1].answered_by == "the MCP server"


def endpoints():
    return sorted((data_folder() / "servers").glob("*.endpoint"))


def endpoint():
    [path] = endpoints()
    return Endpoint(*json.loads(path.read_text()))


@contextmanager
def real_server(*arguments):
    command = [sys.executable, "-m", "wellworn", *arguments, "mcp"]
    client = {"name": "test", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        assert b"serverInfo" in process.stdout.readline()
        yield process


def conversation(name):
    start = first("claude-code", "start")
    events = [
        start,
        prompt("claude-code", ASKED),
        prompt("claude-code", ASKED),
        failure("claude-code"),
        before("claude-code", "git push -f"),
        start | {"source": "compact"},
    ]
    return [ask(event | {"session_id": name}) for event in events]


def test_a_conversation_hears_the_same_with_the_server_and_without(memory, transport):
    memory.rules.add("Never force a push", "git push -f")
    alone = conversation("1")
    with session_of(memory).write() as tx:  # else the start would find its brief ready
        briefs.outdate(tx, None)
    with answering_hooks(Options()):
        served = conversation("2")
    assert [bool(said) for said, _ in alone] == [True, True, False, True, True, True]
    assert served == [(said, True) for said, _ in alone]
    assert not any(was_served for _, was_served in alone) and not endpoints()


@pytest.mark.meaning
def test_wellworn_mcp_answers_as_recall_does_and_the_hook_loads_nothing(memory):
    asked = "our https cert is about to expire, renew it"
    with real_server():
        done = hook(prompt("claude-code", asked), flags=["-X", "importtime"])
        address = endpoint().address
    said, recalled = context(json.loads(done.stdout)), memory.recall(asked).text
    assert "Rotate the TLS certificate" in said
    assert said.partition("(offer")[0] == recalled.partition("(offer")[0]
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "json" in imported and not {"numpy", "sqlite3", "dataclasses", "socket"} & imported
    assert not endpoints() and not Path(str(address)).exists()


def test_the_hook_loads_as_little_for_a_failure(memory):
    with real_server():
        done = hook(failure("claude-code"), flags=["-X", "importtime"])
    assert "Known fixes" in context(json.loads(done.stdout))
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "json" in imported and not {"sqlite3", "dataclasses"} & imported


def test_what_has_changed_is_seen_at_the_next_event(server, memory):
    assert "certbot" in ask()[0]
    [old] = memory.procedures.list()
    memory.procedures.forget(old.id)
    memory.procedures.add("Rotate the TLS certificate", ["Run `acme.sh --renew`"])
    said, was_served = ask()
    assert "acme.sh" in said and was_served
    write_settings("shadow = true")
    assert ask(prompt("claude-code", ASKED, session_id="2")) == ("", True)


def test_another_store_project_model_or_checkout_is_not_served(memory, tmp_path, monkeypatch):
    other = str(tmp_path / "other.db")
    for store, project in ((other, "shop"), (None, "blog")):
        with Memory(store, project) as elsewhere:
            elsewhere.procedures.add("Rotate the TLS certificate", ["Ask the host"])
    with real_server():
        for number, (arguments, environment) in enumerate(
            [
                (["--store", other], {}),
                (["--project", "blog"], {}),
                ([], {"WELLWORN_STORE": other}),
                ([], {"WELLWORN_PROJECT": "blog"}),
            ]
        ):
            event = prompt("claude-code", ASKED, session_id=str(number))
            said, was_served = ask(event, *arguments, **environment)
            assert "Ask the host" in said and not was_served
        for variable in ("WELLWORN_EMBEDDER", "HF_HOME"):
            assert not ask(**{variable: str(tmp_path)})[1]
        assert ask(None, "--store", os.environ["WELLWORN_STORE"], WELLWORN_STORE=other)[1]
        monkeypatch.chdir(tmp_path)
        assert not ask()[1]


def test_of_several_servers_the_right_one_answers(memory, tmp_path):
    with answering_hooks(Options(str(tmp_path / "other.db"))), answering_hooks(Options()):
        said, was_served = ask()
    assert "certbot" in said and was_served
    assert not (tmp_path / "other.db").exists()


def test_a_server_from_before_an_upgrade_is_not_used(server, monkeypatch):
    monkeypatch.setattr(channel, "PROGRAM", [*channel.PROGRAM[:-1], 0])
    said, was_served = ask()
    assert "certbot" in said and not was_served


def test_switched_off_it_does_not_listen(monkeypatch):
    monkeypatch.setenv("WELLWORN_OFF", "1")
    with answering_hooks(Options()):
        assert not endpoints()


def test_a_data_folder_that_cannot_be_written_does_not_stop_the_server(monkeypatch, tmp_path):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "a file"))
    with real_server() as process:
        assert process.poll() is None


@pytest.mark.skipif(sys.platform == "win32", reason="its data folder is private by inheritance")
@pytest.mark.parametrize("depth", [0, 120], ids=["a short path", "one too long for a socket"])
def test_only_the_user_can_read_the_endpoint_or_reach_the_socket(
    memory, monkeypatch, tmp_path, depth
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / ("d" * depth)))
    with ExitStack() as stack:
        stack.callback(os.umask, os.umask(0))
        stack.enter_context(answering_hooks(Options()))
        for path in (endpoints()[0], endpoints()[0].parent, Path(endpoint().address)):
            assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
        assert ask()[1]


def test_without_the_secret_nothing_is_said(transport, server):
    address = endpoint().address
    is_port = isinstance(address, int)
    for knock in (b'"a guess"\n', b"null\n", b"GET / HTTP/1.1\r\n", b"x" * 999):
        with socket.socket(socket.AF_INET if is_port else socket.AF_UNIX) as caller:
            caller.connect(("127.0.0.1", address) if is_port else address)
            caller.sendall(knock)
            assert caller.recv(1000) == b""
    assert ask()[1]


@contextmanager
def in_the_servers_place(behave):
    """Another program of ours, on the port that an endpoint names."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        path = Path(channel.endpoint_prefix(find_project()) + "1.endpoint")
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(Endpoint(listener.getsockname()[1], "knock", "answer")))

        def serve():
            with listener.accept()[0] as connection:
                behave(Channel(connection))

        (thread := threading.Thread(target=serve, daemon=True)).start()
        yield
        thread.join()


def test_what_has_taken_a_dead_servers_port_is_not_told_the_prompt(memory):
    heard = []

    def behave(line):
        heard.append(line.receive())
        settings = answering.load_settings()
        line.send(["not the secret", channel.identity(Options(), find_project(), settings)])
        heard.append(line.connection.recv(1000))

    with in_the_servers_place(behave):
        said, was_served = ask()
    assert "certbot" in said and not was_served
    assert heard == ["knock", b""]


def test_damaged_endpoints_are_passed_over(server):
    [good] = endpoints()
    for number, written in enumerate(["", "[", "[1]", "7", '[null, "a", "b"]']):
        (damaged := good.with_suffix(f".{number}.endpoint")).write_text(written)
        os.utime(damaged, (0, 0))
    assert ask()[1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_suspended_server_and_a_killed_one_leave_the_work_to_the_hook(memory):
    with real_server() as process:
        address = endpoint().address
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        try:
            suspended = ask(silence=0.1)
        finally:
            process.kill()
    killed = ask(prompt("claude-code", ASKED, session_id="2"))
    assert suspended == killed and "certbot" in killed[0] and not killed[1]
    assert not endpoints() and not Path(address).exists()


def test_a_server_that_fails_midway_leaves_the_work_to_the_hook(server, monkeypatch):
    monkeypatch.setattr(HookAdvisor, "advice", None)
    said, was_served = ask()
    assert "certbot" in said and not was_served


def test_what_a_server_finds_after_the_hook_gave_up_is_not_logged(memory, transport, monkeypatch):
    """Else the log would hold advice that nobody got, and it would not be given again."""
    advice, waiting, resumed, ended = HookAdvisor.advice, *(threading.Event() for _ in range(3))

    def stalled(*arguments, **options):
        waiting.set()
        resumed.wait()
        try:
            return advice(*arguments, **options)
        finally:
            ended.set()

    monkeypatch.setattr(HookAdvisor, "advice", stalled)
    command = [sys.executable, "-c", HOOK.format(silence=60), "claude-code"]
    with answering_hooks(Options()), subprocess.Popen(command, stdin=subprocess.PIPE) as asking:
        asking.stdin.write(json.dumps(prompt("claude-code", ASKED, cwd=str(Path.cwd()))).encode())
        asking.stdin.flush()
        assert waiting.wait(120)
        asking.kill()
        asking.wait()
        resumed.set()
        assert ended.wait(120)
        assert logged(memory, limit=9) == []
        assert "certbot" in ask()[0]


def test_a_server_that_falls_silent_midway_leaves_the_work_to_the_hook(server, monkeypatch):
    ended = threading.Event()
    monkeypatch.setattr(answering, "_BEAT_SECONDS", 120)
    monkeypatch.setattr(HookAdvisor, "advice", lambda *_, **__: ended.wait())
    said, was_served = ask(silence=0.5)
    ended.set()
    assert "certbot" in said and not was_served


def test_a_server_that_is_working_says_so_and_is_waited_for(server, monkeypatch):
    advice, send, beaten = HookAdvisor.advice, Channel.send, threading.Event()

    def noted(line, message):
        send(line, message)
        if message == channel.WORKING:
            beaten.set()

    monkeypatch.setattr(Channel, "send", noted)
    monkeypatch.setattr(HookAdvisor, "advice", lambda *a, **k: beaten.wait(60) and advice(*a, **k))
    said, was_served = ask()
    assert "certbot" in said and was_served


def test_a_broken_store_is_reported_as_the_hook_would(server, memory, store_address):
    memory.close()
    Path(store_address).write_text("not a database, " * 100)
    assert ask() == ("", True)
    assert journal.runs()[-1].failed and "not a wellworn store" in journal.runs()[-1].problem
