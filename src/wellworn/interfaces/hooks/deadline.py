"""How a hook's process ends: with status 0, by its deadline, and with a line in the log."""

import _thread  # `threading` takes a twentieth of an interpreter's start to import
import os
import sys
import time
from typing import TYPE_CHECKING, NoReturn

from wellworn.environment import switched_off
from wellworn.interfaces.hooks.journal import Run

if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # `signal` adds only enums, and a twentieth of a start

_leaving = _thread.allocate_lock()


def give_up_after(seconds: float, run: Run) -> None:
    """End the process then: a thread can during a native wait, a signal during a regex."""

    def give_up(*_: object) -> None:
        run.outcome, run.problem = "late", f"it gave up after {seconds:g} seconds"
        leave(run)

    def watch() -> None:
        time.sleep(seconds)
        give_up()

    _thread.start_new_thread(watch, ())
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, give_up)
        signal.setitimer(signal.ITIMER_REAL, seconds + 1)


def leave(run: Run, answer: bytes = b"") -> NoReturn:
    """Log the run, print the answer and exit, without the interpreter's slow tidying."""
    try:
        if _leaving.acquire(timeout=1):
            if not switched_off():
                run.write()
            while answer:
                answer = answer[os.write(1, answer) :]
    finally:
        os._exit(0)
