"""Schemathesis, against the server that the test starts."""

import subprocess
import sys

import pytest

from tests.support import POSTGRES, fill, rounds

CHECKS = [
    "not_a_server_error",
    *(f"{part}_conformance" for part in ("status_code", "content_type", "response_schema")),
]


@pytest.fixture
def engine():
    """PostgreSQL refuses more values than SQLite does."""
    return "postgresql" if POSTGRES else "sqlite"


def test_no_request_gets_a_server_error_or_an_answer_that_is_not_documented(server, tmp_path):
    fill(server.memory)
    # With any other project, every request would stop at the gate.
    (tmp_path / "schemathesis.toml").write_text(
        f'headers = {{ Authorization = "Bearer {server.secrets["admin"]}" }}\n'
        'parameters = { "query.project" = "shop" }\n'
    )
    options = {
        "--checks": ",".join(CHECKS),
        "--max-examples": str(rounds(3, 100)),
        "--phases": rounds("fuzzing", "coverage,fuzzing,stateful"),
        "--seed": "1",
        "--suppress-health-check": "all",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.address}/openapi.json"]
    command += [f"{name}={value}" for name, value in options.items()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert 'route="/v1/procedures",status="200"' in server.send("GET", "/metrics").text
