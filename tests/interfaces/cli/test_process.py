"""The command as a process: odd streams, interruptions and faults of our own."""

import json
import os
import signal
import subprocess
import sys

import pytest

from wellworn.interfaces.cli import main, terminal

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX shell and terminal")

GOAL = "直す → café"


@pytest.fixture
def command(memory, store_address):
    memory.procedures.add(GOAL, ["確認"], name="mend")
    return [sys.executable, "-m", "wellworn", "--store", store_address, "--project", "shop"]


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        ('"$@" fix <&-', 2, "pipe an output in"),
        ('"$@" list >&-', 0, ""),
        ('"$@" export | true', 0, ""),
        ('mkdir gone && cd gone && rmdir ../gone && "$@" list', 1, "has been deleted"),
    ],
)
def test_a_stream_or_folder_that_is_gone_gives_no_traceback(command, tmp_path, line, status, said):
    shell = ["sh", "-c", line, "sh", *command]
    done = subprocess.run(shell, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status
    assert said in done.stderr if said else not done.stderr


def on_a_terminal(command, typed=b"", **variables):
    ours, theirs = os.openpty()
    os.write(ours, typed)
    done = subprocess.run(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | variables
    )
    os.close(theirs)
    printed = os.read(ours, 100_000)
    os.close(ours)
    return done.returncode, printed


def test_a_terminal_that_is_not_utf_8_shows_what_it_can_and_json_loses_nothing(command):
    status, printed = on_a_terminal([*command, "list"], PYTHONIOENCODING="latin-1")
    assert status == 0 and "?? ? café" in printed.decode("latin-1")
    _, printed = on_a_terminal([*command, "list", "--json"], PYTHONIOENCODING="latin-1")
    assert json.loads(printed)[0]["goal"] == GOAL


@pytest.mark.parametrize("which", ["mend", "--all"])
def test_on_a_terminal_forget_asks_first(command, memory, which):
    assert on_a_terminal([*command, "forget", which], b"n\n")[0] == 1
    assert memory.procedures.list()
    assert on_a_terminal([*command, "forget", which], b"y\n")[0] == 0
    assert not memory.procedures.list()


def test_ctrl_c_ends_the_mcp_server_though_its_input_stays_open(command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "mcp"], **pipes, bufsize=0) as server:
        server.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert (server.wait(60), server.stderr.read()) == (-signal.SIGINT, b"")


def test_a_fault_of_our_own_is_one_line_without_its_message(monkeypatch, capsys):
    def broken(*_, **__):
        raise KeyError("hunter2")

    monkeypatch.setattr("wellworn.team.client.open_memory", broken)
    monkeypatch.setattr(sys, "argv", ["wellworn", "list"])
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    with pytest.raises(SystemExit, match="1"):
        main.main()
    [line] = capsys.readouterr().err.splitlines()
    assert "KeyError at app.py" in line and "hunter2" not in line


def test_endless_input_is_refused(run, monkeypatch):
    monkeypatch.setattr(terminal, "MAX_INPUT_CHARACTERS", 100)
    assert "at most" in run("fix", stdin="y\n" * 100, status=2)


def test_an_empty_store_option_does_not_mean_the_default_store(run):
    assert "--store needs" in run("--store", "", "forget", "--all", "--yes", status=2)
