"""Our own format: JSON Lines, one episode a line."""

import json
from dataclasses import replace
from typing import Any, get_type_hints

from wellworn.errors import FormatError, InputError
from wellworn.formats import limits
from wellworn.formats.conversation.commands import with_command
from wellworn.formats.fields import (
    Record,
    arguments,
    as_rfc3339,
    integer,
    mapping,
    mappings,
    output_text,
)
from wellworn.formats.format import RunFormat
from wellworn.model.codec import from_data, to_data
from wellworn.model.episode import Episode, Step
from wellworn.model.ids import NIL
from wellworn.text.frame import offers_in, without_advice

_OUTCOMES: dict[object, str] = {
    **dict.fromkeys(["success", "succeeded", "successful", "passed", True], "success"),
    **dict.fromkeys(["failure", "failed", "fail", False], "failure"),
    **dict.fromkeys(["unknown", ""], "unknown"),
}


def _types(kind: type, names: str) -> dict[str, Any]:
    return {name: hint for name, hint in get_type_hints(kind).items() if name in names.split()}


# Optional fields whose names other programs' logs may use for something else.
_EPISODE_EXTRAS = _types(
    Episode, "basis result reply conversation folder source uuid delegated former_uuid end_user"
)
_STEP_EXTRAS = _types(Step, "exit_code declined prompt offers cancelled hearsay undone")


def _recognises(record: Record) -> bool:
    if "goal" in record:
        return "steps" in record or record.keys() <= Episode.__dataclass_fields__.keys()
    return any("action" in step for step in mappings(record.get("steps")))


def episode_from(record: Record) -> Episode:
    """Build an episode from a record. Nulls and unknown fields are ignored."""
    limits.measure(record, depth=-3)  # the limit is on a step's input, three levels down
    fields = _present(record)
    for key in ("id", "conversation"):
        if type(fields.get(key)) in (int, float):
            fields[key] = str(fields[key])
    fields = _without_foreign(fields, _EPISODE_EXTRAS)
    fields["outcome"] = _outcome(fields.get("outcome", ""))
    if isinstance(at := fields.get("at"), str):
        fields["at"] = as_rfc3339(at) or None
    if isinstance(start := fields.get("start"), str):
        fields["start"] = {"observation": start}
    elif isinstance(start, dict):
        fields["start"] = _with_text_observation(_present(start))
    offers: list[str] = []
    if isinstance(goal := fields.get("goal"), str):
        offers, fields["goal"] = offers_in(goal), without_advice(goal)
        if not fields["goal"].strip():
            raise FormatError('"goal" is empty')
    if isinstance(steps := fields.get("steps"), list):
        limits.check_steps(len(steps))
        fields["steps"] = [_step(step, number, offers) for number, step in enumerate(steps, 1)]
    return from_data(Episode, fields, "not an episode")


def _present(record: Record) -> Record:
    return {key: value for key, value in record.items() if value is not None}


def _without_foreign(fields: Record, extras: dict[str, Any]) -> Record:
    """Drop optional fields of the wrong type: another program uses that name for its own."""
    return {k: v for k, v in fields.items() if k not in extras or _is_a(extras[k], v)}


def _is_a(kind: Any, value: object) -> bool:
    try:
        from_data(kind, value, "")
    except InputError:
        return False
    return True


def _outcome(given: object) -> str:
    word = given.strip().lower() if isinstance(given, str) else given
    if not isinstance(word, str | bool) or word not in _OUTCOMES:
        raise FormatError(f'"outcome" is {given!r:.42}: use success, failure or unknown')
    return _OUTCOMES[word]


def _with_text_observation(fields: Record) -> Record:
    """The fields with `observation` as text: a tool's result is often logged as JSON."""
    if "observation" in fields:
        fields["observation"] = output_text(fields["observation"])
    return fields


def _step(step: object, number: int, offers: list[str]) -> object:
    """The step in its normal form. `offers` carries advice ids from each step to the next."""
    if isinstance(step, str):
        step = {"action": step}
    if not isinstance(step, dict) or not isinstance(action := step.get("action"), str):
        raise FormatError(f'step {number} is not an object with an "action" in words')
    if not action.strip():
        raise FormatError(f'the "action" of step {number} is empty')
    if "exit_code" in step:
        step = step | {"exit_code": integer(step["exit_code"])}
    fields = _with_text_observation(_without_foreign(_present(step), _STEP_EXTRAS))
    if "input" in fields:
        fields["input"] = with_command(action, arguments(fields["input"]))
    if type(fields.get("ok")) in (int, float) and fields["ok"] in (0, 1):
        fields["ok"] = bool(fields["ok"])
    if offers:
        fields.setdefault("offers", offers.copy())
        offers.clear()
    for key in ("note", "observation"):
        if isinstance(words := fields.get(key), str) and "[wellworn" in words:
            offers += offers_in(words)
            fields[key] = without_advice(words)
    return fields


def episode_line(episode: Episode) -> str:
    """The episode as one JSON line that reads back equal, without default values."""
    fields = _without_defaults(to_data(episode), to_data(Episode("", ())))
    fields["steps"] = [
        _without_defaults(to_data(step), to_data(Step(""))) for step in episode.steps
    ]
    if replace(episode, uuid=NIL).uuid == episode.uuid:
        fields.pop("uuid", None)
    return json.dumps(fields, ensure_ascii=False)


def _without_defaults(fields: Record, defaults: object) -> Record:
    return {key: value for key, value in fields.items() if value != mapping(defaults)[key]}


FORMAT = RunFormat("episodes", _recognises, lambda record: [episode_from(record)])
