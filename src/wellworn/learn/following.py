"""Whether an agent did what a procedure says, and how that went."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wellworn.learn.phrases import topic
from wellworn.learn.step_errors import verdict_of
from wellworn.lessons.typed_steps import called_tools, shell_commands
from wellworn.model.episode import Episode, Step
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.shell import Command, name, purpose, split
from wellworn.text.sets import dice
from wellworn.text.slots import SLOT

SAME_WORDS = 0.7
"""A step told in words was done if an action shares so much of its wording."""


@dataclass(frozen=True, slots=True)
class Following:
    """How it went when a procedure was followed."""

    worked: bool | None
    """None if the run gives no verdict on it."""
    echoes: tuple[Step, ...] = ()
    """The steps that only did as they were told, and so are no new evidence."""


def following(procedure: Procedure, episode: Episode, start: int) -> Following | None:
    """What became of a procedure offered before the step at `start`; None if it was not followed.

    It was followed if most of its steps were carried out. Naming it is not following it.
    """
    steps = [step for step in episode.steps[start:] if not step.declined]
    done = [(told, carrying_out(told, steps)) for told in procedure.steps]
    counted = [found for told, found in done if found or (_is_exact(told) and not told.optional)]
    if not any(map(_is_exact, procedure.steps)):
        counted = [found for told, found in done if found or not told.optional]
    tries = [found for found in counted if found]
    if any(_went_wrong(found) for found in tries[:1]):
        return Following(False)  # a first step that breaks leaves no chance to do the rest
    if 2 * len(tries) <= len(counted):
        return None
    worked = _worked(tries, episode)
    obeyed = (step for found in tries for step in found if step.ok is not False)
    return Following(worked, () if worked is False else tuple(obeyed))


def _is_exact(told: ProcedureStep) -> bool:
    return bool(told.tool_hint) or bool(told.command)


def carrying_out(told: ProcedureStep, steps: Sequence[Step]) -> list[Step]:
    """The steps that carried out this step of a procedure."""
    wanted = [command for command in shell_commands(told) if command.program != "cd"]
    return [step for step in steps if _carries_out(step, told, wanted)]


def _carries_out(step: Step, told: ProcedureStep, wanted: Sequence[Command]) -> bool:
    if step.command is None:
        if " " in step.action:
            return dice(topic(step.action), topic(told.action)) >= SAME_WORDS
        return step.action == told.tool_hint or step.action in called_tools(told)
    ran = [command for command in split(step.command) if command.words]
    if wanted:
        return any(_is_call_of(command, each) for command in ran for each in wanted)
    return any(_is_named_in(command, told.action) for command in ran)


def _is_call_of(command: Command, wanted: Command) -> bool:
    """Options may differ, and anything may stand for a slot."""
    if "<" not in name(wanted) and not name(command).startswith(name(wanted)):
        return False
    if wanted.program.rstrip("3") != command.program.rstrip("3"):
        return False
    fixed = [word for word in wanted.words[1:] if not word.startswith(("-", "<"))]
    patterns = (SLOT.sub(".+", re.escape(word)) for word in fixed)
    return all(any(re.fullmatch(p, word, re.S) for word in command.words) for p in patterns)


def _is_named_in(command: Command, action: str) -> bool:
    said = {word.strip(".,;:'\"()") for word in action.split()}
    called = name(command)
    if purpose(command) in ("read", "setup") and " " not in called:
        return False  # "find" and "test" are also plain English
    files = {word for word in said if re.search(r"\w[./]\w", word)}
    named = re.search(rf"(?<![\w-]){re.escape(called)}(?![\w:-])", action)
    return bool(named) and all(any(file in word for word in command.words) for file in files)


def _is_check(step: Step) -> bool:
    return any(purpose(command) == "check" for command in split(step.command or ""))


def _went_wrong(tries: Sequence[Step]) -> bool:
    """Whether the step itself failed. A check that finds a fault in the work has done its job."""
    verdicts = [verdict_of(step) for step in tries]
    if "worked" in verdicts:
        return False
    return verdicts[-1] == "wrong" or (verdicts[-1] == "failed" and not _is_check(tries[-1]))


def _worked(tries: Sequence[Sequence[Step]], episode: Episode) -> bool | None:
    if any(map(_went_wrong, tries)):
        return False
    if episode.steps[-1].declined:
        return None
    last = [found[-1] for found in tries]
    if episode.outcome == "failure":
        return None if all(map(_is_check, last)) else False
    if episode.outcome == "success":
        return True
    # A conversation seldom ends in a verdict, so there the exit statuses have to speak.
    passed = all(step.command is not None and verdict_of(step) == "worked" for step in last)
    return True if passed and episode.conversation else None
