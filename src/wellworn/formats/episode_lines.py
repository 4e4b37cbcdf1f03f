"""Our own format: JSON Lines, one episode a line."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from wellworn.errors import FormatError
from wellworn.formats import limits
from wellworn.formats.conversation.commands import with_command
from wellworn.formats.fields import Record, mapping, mappings
from wellworn.formats.format import RunFormat
from wellworn.model.codec import from_data, to_data
from wellworn.model.episode import Episode, Step
from wellworn.model.ids import NIL
from wellworn.text.frame import offers_in, without_advice


def _recognises(record: Record) -> bool:
    if "goal" in record:
        return "steps" in record or record.keys() <= Episode.__dataclass_fields__.keys()
    return any("action" in step for step in mappings(record.get("steps")))


def episode_from(record: Record) -> Episode:
    """A null counts as a field left out, and unknown fields are ignored."""
    limits.measure(record, depth=-3)  # the limit is on a step's input, three levels down
    fields = _present(record)
    if type(fields.get("id")) is int:
        fields["id"] = str(fields["id"])
    if isinstance(outcome := fields.get("outcome"), str):
        fields["outcome"] = outcome.strip().lower() or "unknown"
        if fields["outcome"] not in ("success", "failure", "unknown"):
            raise FormatError(f'"outcome" is {outcome[:40]!r}: use success, failure or unknown')
    if isinstance(start := fields.get("start"), dict):
        fields["start"] = _present(start)
    offers: list[str] = []
    if isinstance(goal := fields.get("goal"), str):
        offers, fields["goal"] = offers_in(goal), without_advice(goal)
        if not fields["goal"].strip():
            raise FormatError('"goal" is empty')
    if isinstance(steps := fields.get("steps"), list):
        fields["steps"] = [_step(step, number, offers) for number, step in enumerate(steps, 1)]
    return from_data(Episode, fields, "not an episode")


def _present(record: Record) -> Record:
    return {key: value for key, value in record.items() if value is not None}


def _step(step: object, number: int, offers: list[str]) -> object:
    """`offers` holds the advice given before the step, and is left with that given in it."""
    if not isinstance(step, dict) or not isinstance(action := step.get("action"), str):
        raise FormatError(f'step {number} is not an object with an "action" in words')
    if not action.strip():
        raise FormatError(f'the "action" of step {number} is empty')
    fields = _present(step)
    if isinstance(fields.get("input"), dict):
        fields["input"] = with_command(action, fields["input"])
    if offers:
        fields.setdefault("offers", offers.copy())
        offers.clear()
    for key in ("note", "observation"):
        if isinstance(words := fields.get(key), str) and "[wellworn" in words:
            offers += offers_in(words)
            fields[key] = without_advice(words)
    return fields


def episode_line(episode: Episode) -> str:
    """The episode as one line that reads back equal, without the fields that say nothing."""
    fields = _less(to_data(episode), to_data(Episode("", ())))
    fields["steps"] = [_less(to_data(step), to_data(Step(""))) for step in episode.steps]
    if replace(episode, uuid=NIL).uuid == episode.uuid:
        fields.pop("uuid", None)
    return json.dumps(fields, ensure_ascii=False)


def _less(fields: Record, defaults: object) -> Record:
    return {key: value for key, value in fields.items() if value != mapping(defaults)[key]}


def write_episodes(path: Path, episodes: Iterable[Episode]) -> None:
    try:
        with path.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{episode_line(episode)}\n" for episode in episodes)
    except OSError as error:
        raise FormatError(f"{path}: cannot be written: {error.strerror}") from error


FORMAT = RunFormat("episodes", _recognises, lambda record: [episode_from(record)])
