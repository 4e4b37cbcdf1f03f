"""A conversation's working memory, and the handoff from it.

The transcript is the record, so the working memory is replayed from its last task when it is
wanted. It can then neither lag behind nor outlive what is forgotten.
"""

from collections import deque
from dataclasses import replace
from pathlib import Path

from wellworn.api.companion.listener import Listener, Said
from wellworn.model.episode import Episode
from wellworn.model.ids import derived_id
from wellworn.store import cursors, episodes, forgotten
from wellworn.text.frame import frame

_HEADING = "Where this conversation's task stood:"
_STEPS_REPLAYED = 300  # a working memory has long since dropped what came before these


def task_handoff(listener: Listener, transcript: Path | None) -> Said | None:
    episode = _last_in(listener, transcript) if transcript else None
    episode = episode or last_stored_episode(listener)
    if episode is None or not episode.steps:
        return None
    text = frame(f"{_HEADING}\n{_written(episode)}")
    if listener.has_seen(this_text := derived_id("handoff", text)):
        return None
    said = Said(text, "recalled where the task stood")
    return listener.tell("handoff", said, {episode.uuid: "source", this_text: "whole"})


def last_stored_episode(listener: Listener) -> Episode | None:
    session, where = listener.session, "conversation = ? AND conversation <> ''"
    with session.read() as tx:
        found = episodes.select(
            tx, session.scope, f"{where} ORDER BY at DESC LIMIT 1", [listener.conversation.id]
        )
    return next(iter(found), None)


def _last_in(listener: Listener, transcript: Path) -> Episode | None:
    from wellworn.api.learning import admitted
    from wellworn.formats.episodes import read_file

    session = listener.session
    with session.read() as tx:
        resume = cursors.get(tx, session.scope, transcript)
    # A bad line is reported when the turn is learned.
    reading = read_file(transcript, lambda problem: None, resume=resume)
    for episode in deque((each for each in reading if each.steps), maxlen=1):
        with session.read() as tx:
            if forgotten.holds(tx, session.project, episode.uuid):
                return None
        return admitted(session, replace(episode, steps=episode.steps[-_STEPS_REPLAYED:]))
    return None


def _written(episode: Episode) -> str:
    from wellworn.api.companion.replay import replayed
    from wellworn.model.working.handoff import handoff

    working, changed = replayed(replace(episode, steps=episode.steps[-_STEPS_REPLAYED:]))
    return handoff(working, episode.goal, changed_files=changed)
