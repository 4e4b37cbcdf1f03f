"""Notes which part of a transcript was written while wellworn was paused or switched off."""

import os
import time
from contextlib import suppress

from wellworn import unwatched
from wellworn.interfaces.clients.client import Client, Payload, text
from wellworn.interfaces.hooks.scratch import scratch_file

_PROMPT_SECONDS = 5.0  # a client stamps a prompt before it runs the hook


def note_watched(client: Client, payload: Payload) -> None:
    """Mark the transcripts as watched up to here, so that a later pause covers only the rest."""
    for transcript, size in _transcripts(client, payload):
        with suppress(OSError):  # without the mark, a pause only covers more
            unwatched.end(transcript, time.time(), size)
            _mark(transcript, size)


def note_unwatched(client: Client, payload: Payload, project: str = "") -> None:
    """What was written since the last event, in this project or in any, is not to be learned."""
    hook = client.hooks.get(text(payload, "hook_event_name"))
    if hook is None or hook.kind not in ("prompt", "end"):
        return
    for transcript, size in _transcripts(client, payload := client.normalised(payload)):
        start, since = _marked(transcript)
        conversation = text(payload, "session_id")
        span = unwatched.Pause(project, since, transcript=transcript, conversation=conversation)
        unwatched.begin(span._replace(start=start if start <= size else 0))
        if hook.kind == "end":  # an interrupted turn has none, and lasts until the next event
            unwatched.end(transcript, time.time(), size)
            _mark(transcript, size)


def _transcripts(client: Client, payload: Payload) -> list[tuple[str, int]]:
    """Each with its size. Before its first prompt a conversation has no file yet."""
    found = []
    for path in client.transcripts(payload):
        with suppress(ValueError, OSError):  # no path at all
            found.append((os.path.realpath(path), path.stat().st_size if path.is_file() else 0))
    return found


def _mark(transcript: str, size: int) -> None:
    scratch_file(transcript, "seen").write_text(f"{size} {time.time()}", encoding="utf-8")


def _marked(transcript: str) -> tuple[int, float]:
    try:
        size, at = scratch_file(transcript, "seen").read_text(encoding="utf-8").split()
        return int(size), float(at)
    except (OSError, ValueError):
        return 0, time.time() - _PROMPT_SECONDS
