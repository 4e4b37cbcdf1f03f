"""A conversation's working memory, and the handoff from it.

The transcript is the record, so the working memory is replayed from its last task when it is
wanted. It can then neither lag behind nor outlive what is forgotten.
"""

from collections import deque
from dataclasses import replace
from pathlib import Path

from wellworn.conversation.log import InjectionLog
from wellworn.conversation.working import replayed
from wellworn.formats.episodes import read_file
from wellworn.ingest.admission import redact_and_trim
from wellworn.ingest.transcript_filter import TranscriptFilter
from wellworn.model.episode import Episode
from wellworn.model.hook_reply import HookReply
from wellworn.model.ids import derived_id
from wellworn.model.working.handoff import handoff
from wellworn.project import Project
from wellworn.store import cursors, episodes, forgotten
from wellworn.text.frame import frame

_HEADING = "Where this conversation's task stood:"
_STEPS_REPLAYED = 300  # a working memory has long since dropped what came before these


def task_handoff(log: InjectionLog, transcript: Path | None) -> HookReply | None:
    if transcript is None:
        return handoff_of(log, None)
    with log.session.read() as tx:
        resume = cursors.get(tx, log.session.scope, transcript)
    return handoff_of(log, last_task_in(transcript, resume, log.session.checkout))


def handoff_of(log: InjectionLog, task: Episode | None) -> HookReply | None:
    """The logged handoff of a task that was just read, or else of the last that was stored."""
    if (episode := task and _admitted(log, task)) is None:
        with log.session.read() as tx:
            episode = episodes.latest_in_conversation(tx, log.session.scope, log.conversation.id)
    if episode is None or not episode.steps:
        return None
    text = frame(f"{_HEADING}\n{_written(episode)}")
    if log.has_seen(this_text := derived_id("handoff", text)):
        return None
    said = HookReply(text, "recalled where the task stood")
    return log.tell("handoff", said, {episode.uuid: "source", this_text: "whole"})


def last_task_in(transcript: Path, resume: str | None, checkout: Project) -> Episode | None:
    # A bad line is reported when the turn is learned.
    keep = TranscriptFilter.of(transcript, checkout)
    reading = read_file(transcript, lambda problem: None, resume=resume, event_filter=keep)
    for episode in deque((each for each in reading if each.steps), maxlen=1):
        return replace(episode, steps=episode.steps[-_STEPS_REPLAYED:])
    return None


def _admitted(log: InjectionLog, task: Episode) -> Episode | None:
    session = log.session
    with session.read() as tx:
        is_forgotten = forgotten.contains(tx, session.project, task.uuid)
    return None if is_forgotten else redact_and_trim(session, task)


def _written(episode: Episode) -> str:
    working, changed = replayed(replace(episode, steps=episode.steps[-_STEPS_REPLAYED:]))
    return handoff(working, episode.goal, changed_files=changed)
