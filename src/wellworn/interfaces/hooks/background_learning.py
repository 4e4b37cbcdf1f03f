"""Learning after a turn, in a process of its own that ends with the work.

For one transcript at most one such process works and one waits. The one that waits will read
all that there is by then, so any further one leaves at once.
"""

import json
import os
import sys
import time
from contextlib import closing
from typing import NoReturn

from wellworn.formats.clients.opencode_paths import is_file_or_session
from wellworn.interfaces import clients
from wellworn.interfaces.clients.client import Payload, text
from wellworn.interfaces.hooks import scratch
from wellworn.interfaces.hooks.deadline import give_up_after, leave
from wellworn.interfaces.hooks.journal import LEARNING, Run
from wellworn.interfaces.hooks.opening import open_advisor, renew_signs
from wellworn.interfaces.hooks.options import Options

DEADLINE_SECONDS = 600.0
LOCK_WAIT_SECONDS = 30.0
_JOB = "_WELLWORN_LEARNING_JOB"  # not an argument, which every user of the machine could read
_PASSED_ON = ("session_id", "cwd", "transcript_path", "agent_transcript_path")
_POLL_SECONDS = 0.05


def start_learning(client: str, payload: Payload, options: Options) -> None:
    import subprocess

    job = [client, {key: text(payload, key) for key in _PASSED_ON}, options]
    # Windows has no sessions. With no console at all, a virtual environment's Python opens one.
    apart = ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP")
    subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env={**os.environ, _JOB: json.dumps(job)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in apart),
    )


def _main() -> NoReturn:
    run = Run()
    run.event = LEARNING
    give_up_after(DEADLINE_SECONDS, run)
    try:
        run.client, payload, options = json.loads(os.environ[_JOB])
        _learn(payload, Options(*options), run)
    except Exception as error:  # noqa: BLE001 (the outer edge: nobody else would hear of it)
        run.fail(error)
    leave(run)


def _learn(payload: Payload, options: Options, run: Run) -> None:
    client = clients.load(run.client)
    if not _take_turn(json.dumps([payload, options])):
        os._exit(0)
    # A conversation that ended before its first prompt has no transcript.
    transcripts = list(filter(is_file_or_session, client.transcripts(payload)))
    with closing(open_advisor(client, payload, options, run, LOCK_WAIT_SECONDS)) as advisor:
        report = advisor.end_turn(transcripts)
        renew_signs(client, payload, options, advisor)
        advisor.prepare_brief()
    run.outcome = "learned" if report.episodes else "nothing new"
    if report.skipped:
        run.note(str(report.skipped[0]))
        if not report.files:
            run.outcome = "failed"
    scratch.sweep()


def _take_turn(name: str) -> bool:
    """Wait for the lock; False at once if another process waits already. An exit frees it."""
    waiting, working = (_opened(name, role) for role in ("waiting", "working"))
    if not _lock(waiting):
        return False
    while not _lock(working):
        time.sleep(_POLL_SECONDS)
    os.close(waiting)
    return True


def _opened(name: str, role: str) -> int:
    path = scratch.scratch_file(name, role)
    path.touch()
    return os.open(path, os.O_RDWR)


def _lock(file: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


if __name__ == "__main__":
    _main()
