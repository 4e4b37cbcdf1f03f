"""For a client that cannot be told anything at the start, and does not announce a compaction."""

import os
from pathlib import Path

from wellworn.interfaces.clients.client import Payload, text
from wellworn.interfaces.hooks.scratch import scratch_file


def postpone(payload: Payload, source: str) -> None:
    """Note how the conversation started, for the next event that can be answered."""
    note = _note(payload)
    note.write_text(f"{_read(note)[0]} {source if source.isalpha() else ''}", encoding="utf-8")


def take_due(payload: Payload, compaction_mark: bytes) -> str:
    """The start that has not been answered yet, or "compact", or nothing."""
    note, transcript = _note(payload), Path(text(payload, "transcript_path"))
    searched, due = _read(note)
    if os.path.isfile(transcript):  # noqa: PTH113 (Path's raises for some bad paths)
        with transcript.open("rb") as file:
            file.seek(searched)
            for line in file:
                searched += len(line) if line.endswith(b"\n") else 0
                # A record that sets the whole history anew repeats the marks of old compactions.
                if compaction_mark in line and not line.startswith(b'{"$'):
                    due = "compact"
    note.write_text(f"{searched} ", encoding="utf-8")
    return due


def _note(payload: Payload) -> Path:
    return scratch_file(text(payload, "session_id"), "due")


def _read(note: Path) -> tuple[int, str]:
    """How far the transcript has been searched, and what is due."""
    try:
        searched, due = note.read_text(encoding="utf-8").split(" ")
        return int(searched), due
    except (FileNotFoundError, ValueError):
        return 0, ""
