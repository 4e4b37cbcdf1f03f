"""The project's own scripts and files on which a lesson depends."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from wellworn.lessons.fixes.commands import split_template
from wellworn.model.fix import Fix
from wellworn.shell import Command, name

if TYPE_CHECKING:
    from wellworn.model.procedure import Procedure

MAX_STEPS = 50
_TASK_FILES = {
    "make": "Makefile",
    "just": "justfile",
    "npm run": "package.json",
    "pnpm run": "package.json",
    "yarn run": "package.json",
    "bun run": "package.json",
}
_RELATIVE_FILE = re.compile(r"(?:\./)?((?:\w[\w.-]*/)*\w[\w.-]*)")


class Reference(NamedTuple):
    path: str
    """From the project's top folder."""
    task: str = ""
    """A target or script that the file must define."""

    def __str__(self) -> str:
        return f"`{self.task}` in `{self.path}`" if self.task else f"`{self.path}`"


def references(lesson: Procedure | Fix) -> list[Reference]:
    """The files and tasks that the lesson seems to name. The caller checks that they exist."""
    if isinstance(lesson, Fix):
        commands = [command for line in lesson.commands for command in split_template(line)]
    else:
        steps = (step for step in lesson.steps[:MAX_STEPS] if not step.optional)
        # Any word of a step that runs nothing may name a file.
        lines = (step.command or step.action.replace("`", " ") for step in steps)
        commands = [command for line in lines for command in split_template(line)]
    return list(dict.fromkeys(_references(commands)))


def _references(commands: Iterable[Command]) -> Iterator[Reference]:
    for command in commands:
        runner, _, task = name(command).rpartition(" ")
        if runner in _TASK_FILES:
            yield Reference(_TASK_FILES[runner], task)
        for word in command.words:
            file = _RELATIVE_FILE.fullmatch(word.rpartition("=")[2].rstrip(".,"))
            if file and (re.search(r"\.[a-z]\w*$", file[1]) or word.startswith("./")):
                yield Reference(file[1])
