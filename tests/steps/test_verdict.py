import pytest

from wellworn import Step
from wellworn.steps.verdict import failed, verdict


@pytest.mark.parametrize(
    ("line", "ok", "output", "expected"),
    [
        ("make", True, "done", "worked"),
        ("make", None, "done", "unknown"),
        ("make", False, "", "failed"),
        ("pytest | tail", True, "2 failed, 1 passed", "failed"),
        ("./seed.sh | Select-Object -Last 3", True, "KeyError: 'URL'", "failed"),
        ("./seed.sh", None, "KeyError: 'URL'", "failed"),
        ("pytest -s", True, "error: as the test meant it\n3 passed", "worked"),
        ("cat log | tail", True, "KeyError: 'URL'\n2 failed", "worked"),
        ("sleep 9; gh run view --log | tail", True, "2 failed", "worked"),
        ("pytest", False, "bash: pytest: command not found", "wrong"),
        ("./seed.sh", True, "bash: line 3: psql: command not found", "wrong"),
        ("grep x a.py", False, "", "reported"),
        ("git merge topic", False, "CONFLICT (content): Merge conflict in a.py", "reported"),
        ("git rebase main", False, "error: could not apply 1a2b3c4... Add tax", "reported"),
        ("make migrate", False, "error: could not apply migration 0042", "failed"),
        ("gh pr view 1", False, "HTTP 401: Bad credentials", "failed"),
    ],
)
def test_a_command(line, ok, output, expected):
    step = Step("Bash", {"command": line}, ok, output)
    assert verdict(step) == expected
    assert failed(step) == (expected in ("failed", "wrong", "reported"))


@pytest.mark.parametrize(
    ("tool", "ok", "output", "expected"),
    [
        ("cancel_order", False, "too late", "failed"),
        ("cancel_order", True, '{"error": "too late"}', "failed"),
        ("cancel_order", True, '{"error": null, "id": 7}', "worked"),
        ("create_issue", True, "Created:\nKeyError: 'URL'", "worked"),
        ("Read", True, "Error: this is what the file says", "worked"),
    ],
)
def test_a_tool_call(tool, ok, output, expected):
    assert verdict(Step(tool, {"id": 7}, ok, output)) == expected
