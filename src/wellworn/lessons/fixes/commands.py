"""Command templates: commands with slots, such as `pytest <file>`, as lessons store them."""

import re

from wellworn.shell import Command, purpose, split
from wellworn.text.slots import SLOT, bound

_ESCAPED_SLOT = re.compile(r"‹(\w+)›")


def split_template(template: str) -> list[Command]:
    """Split a template into commands, without taking a slot's brackets for redirects."""
    commands = split(SLOT.sub(lambda slot: f"‹{slot[0][1:-1]}›", template))

    def restored(words: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(_ESCAPED_SLOT.sub(r"<\1>", word) for word in words)

    return [
        c._replace(words=restored(c.words), written=restored(c.written))
        for c in commands
        if c.words
    ]


def matches_template(template: str, command: Command) -> bool:
    """Whether the command has every word of the template's last command, with slots filled."""
    wanted = split_template(template.removeprefix("… | "))[-1:]
    if not wanted or (purpose(command) == "read" and command.program != wanted[0].program):
        return False
    typed = [word.removeprefix("./") for word in command.words]
    return all(
        any(bound(word.removeprefix("./"), each) is not None for each in typed)
        for word in wanted[0].words
        if "…" not in word
    )
