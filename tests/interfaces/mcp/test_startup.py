"""What the server answers without the SDK is what the SDK would answer."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from wellworn.interfaces.mcp.startup import HANDSHAKE_VERSIONS, STATELESS_VERSION, Startup

CLIENT = {"name": "test", "version": "1"}
ENVELOPE = {
    "_meta": {
        "io.modelcontextprotocol/protocolVersion": STATELESS_VERSION,
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": CLIENT,
    }
}
LISTS = ["tools/list", "resources/list", "resources/templates/list"]
SDK_ALONE = """
from wellworn.interfaces.mcp.startup import Startup
Startup.reply_to = lambda *_: None
from wellworn.interfaces.cli.main import main
main()
"""


def hello(version="2025-06-18"):
    return "initialize", {"protocolVersion": version, "capabilities": {}, "clientInfo": CLIENT}


def request(method, params, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def talk(command, requests, errors=None):
    """The replies, each waited for."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
    with subprocess.Popen(command, **pipes, text=True) as server:
        replies = []
        for id, (method, params) in enumerate(requests):
            print(json.dumps(request(method, params, id)), file=server.stdin, flush=True)
            replies.append(json.loads(server.stdout.readline()))
            if method == "initialize":
                done = {"jsonrpc": "2.0", "method": "notifications/initialized"}
                print(json.dumps(done), file=server.stdin, flush=True)
        assert server.communicate()[0] == ""
    assert server.returncode == 0
    return replies


@pytest.mark.parametrize(
    ("first", "usual"),
    [
        (hello(HANDSHAKE_VERSIONS[0]), {}),
        (hello(HANDSHAKE_VERSIONS[-1]), {}),
        (("server/discover", ENVELOPE), ENVELOPE),
    ],
    ids=["oldest", "latest with a handshake", "stateless"],
)
def test_the_replies_are_the_sdks_before_and_after_it_takes_over(command, memory, first, usual):
    memory.procedures.add("Rotate the TLS certificate — sûrement", ["certbot renew"])
    lists = [(method, usual) for method in [*LISTS, "ping"]]
    call = ("tools/call", {"name": "wellworn_task", "arguments": {}, **usual})
    requests = [first, *lists, call, *lists, ("tools/list", {} if usual else ENVELOPE)]
    replies = talk(command, requests)
    assert replies == talk([sys.executable, "-c", SDK_ALONE, *command[3:]], requests)
    assert replies[5]["result"]["content"][0]["text"] == "No task is open."


def test_the_sdk_knows_the_versions_that_are_answered_for_it():
    assert set(HANDSHAKE_VERSIONS) <= set(HANDSHAKE_PROTOCOL_VERSIONS)


def test_it_lists_its_tools_without_sdk_model_or_store(command, store_address, tmp_path):
    with (tmp_path / "imports").open("w+") as errors:
        traced = [command[0], "-X", "importtime", *command[1:]]
        _, tools = talk(traced, [hello(), ("tools/list", {})], errors)
        errors.seek(0)
        imported = {line.rpartition("|")[2].strip() for line in errors}
    assert tools["result"]["tools"] and "click" in imported
    assert not {"mcp", "anyio", "numpy"} & imported
    assert not Path(store_address).exists()


def test_a_line_that_is_no_request_does_not_lose_the_next(command):
    lines = f"not JSON\n{json.dumps(request(*hello()))}\n"
    ended = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    assert json.loads(ended.stdout.splitlines()[-1])["result"]["serverInfo"]["name"] == "wellworn"
    assert "Traceback" not in ended.stderr


def test_a_broken_store_is_an_error_of_the_list(command, store_address):
    Path(store_address).write_bytes(b"not a database" * 100)
    _, listed = talk(command, [hello(), ("resources/list", {})])
    assert store_address in listed["error"]["message"]


@pytest.mark.parametrize(
    "odd",
    [
        {},
        request(*hello("2031-01-01")),
        request(*hello(), id=None),
        request("initialize", {"protocolVersion": "2025-06-18"}),
        request("initialize", []),
        request("tools/list", {}),
        request("resources/list", {"cursor": "100", **ENVELOPE}),
    ],
)
def test_whatever_is_unusual_is_left_to_the_sdk(odd):
    assert Startup(dict).reply_to(odd) is None
