"""The dashboard of one person's memory, on loopback."""

import secrets
from datetime import UTC, datetime

from wellworn.api.memory import Memory
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.web.dashboard.app import create_app
from wellworn.interfaces.web.dashboard.guard import LocalGuard
from wellworn.interfaces.web.dashboard.visit import HookFailure, Host
from wellworn.interfaces.web.listening import Listening

LOOPBACK = "127.0.0.1"


class LocalDashboard(Listening):
    def __init__(self, memory: Memory, port: int) -> None:
        token, root = secrets.token_urlsafe(24), f"/~{secrets.token_urlsafe(12)}"
        host = Host(lambda _, project: memory.scope(project=project), hook_failures)
        super().__init__(LocalGuard(create_app(host), token, root), LOOPBACK, port)
        self.address += f"{root}/?token={token}"


def hook_failures() -> list[HookFailure]:
    """Of each client's event, the latest failure in the hooks' log; newest first."""
    failures: dict[str, HookFailure] = {}
    for run in journal.runs():
        where = f"{run.client} {run.event}".strip()
        if run.failed:
            at = datetime.fromtimestamp(run.at, UTC)
            failures[where] = HookFailure(at, where, run.problem or "it ran out of time")
        elif where in failures:
            failures[where] = failures[where]._replace(recovered=True)
    return sorted(failures.values(), reverse=True)
