"""The working memory that an agent would have kept, had it kept one, from what it did."""

from collections.abc import Sequence

from wellworn.model.episode import Episode, Step
from wellworn.model.working import ToolCall, WorkingMemory
from wellworn.shell import name, purpose, split
from wellworn.steps.files import (
    did_edit,
    edited_files,
    is_shell,
    relative,
    text_argument,
)
from wellworn.steps.verdict import failed
from wellworn.text.paths import PATH_KEYS


def replayed(episode: Episode) -> tuple[WorkingMemory, list[str]]:
    """The working memory, and the files that were changed."""
    working, changed, steps = WorkingMemory(), [], episode.steps
    blocking = _still_failing(steps)
    working.remember_user_goal(episode.goal)
    for i, step in enumerate(steps):
        working.remember_user_goal(step.prompt)
        working.remember_assistant_summary(step.note)
        if i in blocking or not (step.declined or failed(step)):
            working.remember_tool_call(_call(step, episode.folder))
        if did_edit(step):
            changed += [relative(path, episode.folder) for path in edited_files(step)]
    working.remember_assistant_summary(episode.result)
    working.remember_user_goal(episode.reply)
    return working, changed


def _still_failing(steps: Sequence[Step]) -> set[int]:
    """The last run of each program, if it failed. A look that found nothing blocks nothing."""
    last: dict[str, int] = {}
    for i, step in enumerate(steps):
        if is_shell(step) and not step.declined:
            commands = split(step.command or "")
            last |= {name(c): i for c in commands if purpose(c) in ("check", "other")}
    return {i for i in last.values() if failed(steps[i])}


def _call(step: Step, folder: str) -> ToolCall:
    paths = edited_files(step) or filter(None, [text_argument(step, PATH_KEYS)])
    if is_shell(step):
        tool, arguments = "shell", step.input
    else:
        tool, arguments = step.action, {**step.input, "path": [relative(p, folder) for p in paths]}
    return ToolCall(
        name=tool, arguments=arguments, result=step.observation, success=not failed(step)
    )
