"""Lists of messages: bare, one a line, in a run's record, or in memory."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, is_dataclass, replace

from wellworn.errors import InputError
from wellworn.formats.conversation.events import ConversationInfo, Event, InjectedText, Prompt
from wellworn.formats.conversation.segmenting import segment
from wellworn.formats.conversation.task import whole_run_id
from wellworn.formats.fields import Record, content_text, mapping, mappings
from wellworn.formats.format import RunFormat, TranscriptFormat
from wellworn.formats.message_events import is_message, message_events
from wellworn.model.episode import Episode, Outcome

_NAME = "messages"
_LIST_KEYS = ("messages", "traj", "trajectory", "conversation", "history", "input", "items")
_NAME_KEYS = ("id", "run_id", "conversation_id", "instance_id", "task_id", "trial")
_FULL_REWARD = 1 - 1e-6


def _messages_in(record: Record) -> list[Record]:
    lists = (mappings(record.get(key)) for key in _LIST_KEYS)
    return next((found for found in lists if any(map(is_message, found))), [])


def _episodes(record: Record) -> list[Episode]:
    """A run's episodes. Only messages, name and verdict are read: the rest may hold answers."""
    if not (messages := _messages_in(record)):
        raise InputError('there is no list of messages here, such as "messages": [{"role": …}]')
    names = (record.get(key) for key in _NAME_KEYS)
    name = "#".join(str(part) for part in names if isinstance(part, str | int))
    outcome = _verdict(record)
    events: list[Event] = [ConversationInfo(name), InjectedText(content_text(record.get("system")))]
    episodes = segment(
        [*events, *_events(messages, one_task=outcome is not None)], _NAME, is_chat=True
    )
    if outcome is None:
        return episodes
    return [
        replace(
            episode,
            id=name,
            outcome=outcome,
            basis=None if outcome == "unknown" else "observed",
            uuid=whole_run_id(_NAME, name, episode.goal, episode.steps),
        )
        for episode in episodes
    ]


def _verdict(record: Record) -> Outcome | None:
    for key in ("reward", "success", "resolved"):
        if isinstance(reward := record.get(key), int | float):
            return "success" if reward >= _FULL_REWARD else "failure" if reward <= 0 else "unknown"
    stated = record.get("outcome")
    return "success" if stated == "success" else "failure" if stated == "failure" else None


def _events(messages: list[Record], *, one_task: bool) -> Iterator[Event]:
    for message in messages:
        for event in message_events(message):
            if one_task and isinstance(event, Prompt):
                event.starts_task = False
            yield event


def from_messages(messages: Iterable[object]) -> list[Episode]:
    """The episodes in a list of messages, which are dicts or an SDK's objects."""
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise InputError(f"messages must be a list, not {type(messages).__name__}")
    try:
        records = json.loads(json.dumps(list(messages), default=_plain), parse_constant=str)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"the messages cannot be read as JSON: {error}") from error
    for number, record in enumerate(records, 1):
        if not {"role", "type", "parts"} & mapping(record).keys():
            raise InputError(f'message {number} has no "role", and is in no known form')
    return segment(_events(records, one_task=False), _NAME, is_chat=True)


def _plain(value: object) -> object:
    if callable(dump := getattr(value, "model_dump", None)):
        return dump()
    if isinstance(value, Mapping):
        return dict(value)
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    return str(value)


class _Reader:
    resumable = True

    def events(self, record: Record) -> Iterator[Event]:
        return message_events(record)


CONVERSATIONS = RunFormat(_NAME, lambda record: bool(_messages_in(record)), _episodes)
MESSAGES = TranscriptFormat(_NAME, is_message, _Reader, is_chat=True)
