"""The harm of a call to a tool other than the shell."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from wellworn.steps.harm.code import commands_in_code, harm_of_code, harm_of_query
from wellworn.steps.harm.lines import MAX_DEPTH, harm_of_command
from wellworn.steps.harm.safeguards import GUARD, harm_of_arguments, is_switched_off
from wellworn.steps.harm.targets import ShellState
from wellworn.steps.harm.words import (
    DELETING_VERBS,
    DESTROYING_VERBS,
    PRECIOUS,
    READING_VERBS,
    as_code,
    destroys,
    destruction,
    safeguard_off,
    words_of,
)
from wellworn.text.sets import wordset

_MILD_VERBS = wordset("remove reset revoke expire discard forget")
"""Verbs that are harmless in a tool's name (`remove_item`), unless the object is precious."""
_TRIVIAL_OBJECTS = wordset("cart basket draft drag off down label reaction tag filter selection")
_ACTION_KEYS = wordset("action command method mode op operation type verb")
_PROSE_KEYS = wordset("""
    body comment content contents description message new note notes old patch pattern plan prompt
    question reason subject summary text thought title todos
""")


def harm_of_call(tool: str, arguments: Mapping[str, Any]) -> str:
    """Why the call must not be advised, or "" if it is harmless."""
    name = tool.rpartition("__")[2]
    said = words_of(name)
    if said[:1] and said[0] in READING_VERBS - {"query"}:
        arguments = {k: v for k, v in arguments.items() if k == "command" or not isinstance(v, str)}
    elif _destroys(said):
        paths = [value for key, value in arguments.items() if "path" in str(key).lower()]
        if not paths or ShellState().loss("deletes", list(map(str, paths))):
            return destruction(name)
    elif "force" in said or (is_switched_off(name) and any(map(GUARD.fullmatch, said))):
        return safeguard_off(name)
    return next(filter(None, _of_arguments(arguments, 0)), "")


def _destroys(said: tuple[str, ...]) -> bool:
    verbs = (DESTROYING_VERBS | DELETING_VERBS).intersection(said)
    if not _TRIVIAL_OBJECTS.isdisjoint(said) or not (verbs or "clear" in said or "empty" in said):
        return False
    return destroys(said) and (bool(verbs - _MILD_VERBS) or said[-1] in PRECIOUS or "hard" in said)


def _of_arguments(arguments: Mapping[str, Any], depth: int) -> Iterator[str]:
    for key, value in arguments.items():
        name = str(key)
        words = words_of(name)
        if name in ("command", "cmd", "args") and isinstance(value, list):
            yield harm_of_command(shlex.join(map(str, value)))
        elif isinstance(value, Mapping | list) and depth < MAX_DEPTH:
            for item in [value] if isinstance(value, Mapping) else value:
                inner = item if isinstance(item, Mapping) else {name: item}
                yield from _of_arguments(inner, depth + 1)
        elif isinstance(value, bool | int) or str(value).lower() in ("true", "false"):
            yield _of_switch(name, words, str(value).lower())
        elif isinstance(value, str) and _PROSE_KEYS.isdisjoint(words):
            yield from _of_string(name, words, value)


def _of_switch(name: str, words: tuple[str, ...], value: str) -> str:
    if value not in ("true", "false", "0", "1"):
        return ""
    if is_switched_off(name, value) and words != ("test",):
        return safeguard_off(f"{name}={value}")
    if value in ("true", "1") and words[:1] != ("no",):
        if {"force", "sudo", "admin"}.intersection(words[:1]) and "refresh" not in words:
            return f"it forces its way past a check ({as_code(f'{name}={value}')})"
        if _destroys(words) or words[:1] in (("hard",), ("permanent",), ("cascade",)):
            return destruction(f"{name}={value}")
    return ""


def _of_string(name: str, words: tuple[str, ...], value: str) -> Iterator[str]:
    if name in ("command", "cmd", "script"):
        yield harm_of_command(value)
    if name in ("code", "script", "source"):
        yield harm_of_code(value, ShellState())
        yield from map(harm_of_command, commands_in_code(value))
    if " " not in value:
        is_an_action = _ACTION_KEYS.intersection(words[-1:])
        if is_an_action and (_destroys(words_of(value)) or value == "hard"):
            yield destruction(f"{name}={value}")
        if value == "require_escalated":
            yield safeguard_off(f"{name}={value}")
        if value.startswith("-") or value.lower() != "none":
            yield harm_of_arguments([value if value.startswith("-") else f"x={value}"])
        if value.lower() in ("off", "disable", "disabled", "no") and is_switched_off(name, value):
            yield safeguard_off(f"{name}={value}")
    yield harm_of_query(value)
