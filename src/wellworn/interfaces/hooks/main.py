"""The entry of `wellworn-hook`. A process is started for each event, so the start must be quick."""

import gc
import sys


def main() -> None:
    gc.disable()  # the process is too short to gain by it
    # Developers switch this off for their own code. Here it would triple the time of every event.
    sys.dont_write_bytecode = False
    from wellworn.interfaces.hooks.process import handle_event

    handle_event()
