"""What needs an extra that is not installed names it."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
# Without `onnx`, NumPy runs the model: see text/embedding/test_runtimes.py.
EXTRAS = sorted(PROJECT["project"]["optional-dependencies"].keys() - {"test", "lint", "onnx"})
OPTIONAL = [
    "agents",
    "langchain",
    "openai",
    "prometheus_client",
    "psycopg",
    "psycopg_pool",
    "pydantic_ai",
]
COMMAND = "from wellworn.interfaces.cli.main import main; sys.argv[1:] = {}; main()"
USES = {
    "langchain": "import wellworn.adapters.langchain",
    "llm": "from wellworn import *; LLMReasoner('any')",
    "openai-agents": "import wellworn.adapters.openai_agents",
    "postgres": COMMAND.format(["--store", "postgresql:///memory", "list"]),
    "pydantic-ai": "import wellworn.adapters.pydantic_ai",
    "server": COMMAND.format(["serve"]),
}


@pytest.mark.parametrize("extra", EXTRAS)
def test_the_error_names_the_extra(extra, tmp_path):
    program = f"import sys; sys.modules.update(dict.fromkeys({OPTIONAL})); {USES[extra]}"
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert f"needs the '{extra}' extra" in done.stderr.splitlines()[-1]
    assert "main()" not in program or "Traceback" not in done.stderr
