import os
import sys
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from wellworn.interfaces.mcp.server import build_server


class Agent:
    """The official client, for tests that are not async."""

    def __init__(self, portal, client):
        self._portal, self.client, self.used = portal, client, set()

    def ask(self, method, *arguments, **options):
        return self._portal.call(lambda: getattr(self.client, method)(*arguments, **options))

    def result(self, tool, /, **arguments):
        self.used.add(f"wellworn_{tool}")
        return self.ask("call_tool", f"wellworn_{tool}", arguments)

    def __call__(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert result.content[0].text == result.structured_content["text"]
        return result.structured_content

    def refusal(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text


@contextmanager
def connected(server):
    with start_blocking_portal() as portal:  # noqa: SIM117
        with portal.wrap_async_context_manager(Client(server)) as client:
            yield Agent(portal, client)


@pytest.fixture
def connect():
    return lambda memory_for: connected(build_server(memory_for))


@pytest.fixture
def agent(memory, connect):
    with connect(lambda context: memory) as agent:
        yield agent


@pytest.fixture
def command(store_address):
    return [sys.executable, "-m", "wellworn", "--store", store_address, "--project", "shop", "mcp"]


@pytest.fixture
def stdio_agent(command, tmp_path):
    started = StdioServerParameters(
        command=command[0], args=command[1:], env=dict(os.environ), cwd=tmp_path
    )
    with connected(started) as agent:
        yield agent
