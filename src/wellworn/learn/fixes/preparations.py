"""The commands that were run between a failure and its retry, as candidates for its remedy."""

import re
from collections.abc import Iterator
from itertools import takewhile

from wellworn.learn.fixes import attribution, scripts
from wellworn.learn.fixes.attempts import FIXER, Attempt, CausalLink, Remedy
from wellworn.learn.fixes.comparing import shortened_command
from wellworn.learn.fixes.interval import Interval
from wellworn.lessons.fixes.failure import named_values
from wellworn.model.fix import Change
from wellworn.shell import Command, arguments, job, name, written_files
from wellworn.steps.harm import harm_of_command
from wellworn.text.slots import substituted

MAX_COMMANDS = 4
"""The most steps that are candidates, and the most commands of each."""
_ACTIVATES = frozenset(["source", ".", "conda activate", "nvm use"])
_PREPARES = ("act", "write", "build", "format")
_PROBES = frozenset(["ping", "nc", "dig", "nslookup"])


def preparations(interval: Interval) -> list[Remedy]:
    """A remedy for each step that did something. The error or the agent may point to one."""
    steps = [(each, each.commands) for each in interval.span[1:-1] if each.passed]
    steps.append((interval.later, tuple(interval.before_retry)))
    done = {command.words for command in interval.failure.commands}
    acts = [
        (each, [c for c in commands if c.words not in done and _does_something(interval, c)])
        for each, commands in steps
    ]
    acts = [(each, commands) for each, commands in acts if commands]
    return [_remedy(interval, *act, is_alone=len(acts) == 1) for act in acts[:MAX_COMMANDS]]


def _does_something(interval: Interval, command: Command) -> bool:
    if name(command) in _ACTIVATES:
        return True
    if scripts.is_one_off(command, interval.run.scratch) or written_files(command):
        return False
    if _is_fixer(interval, command):
        return True
    failed = interval.failed
    is_again = name(command) == name(failed) and arguments(command)[:1] == arguments(failed)[:1]
    is_probe = command.program in _PROBES or command.words[1:] in (("-v",), ("-V",))
    return job(command) in _PREPARES and command.joiner != "|" and not (is_again or is_probe)


def _is_fixer(interval: Interval, command: Command) -> bool:
    is_about_layout = bool(re.search(r"(?i)fmt|format", interval.error.line))
    formats = job(command) == "format" and not any("check" in word for word in command.words)
    return attribution.is_fixer(interval.failed, command) or (is_about_layout and formats)


def _remedy(interval: Interval, step: Attempt, ran: list[Command], *, is_alone: bool) -> Remedy:
    steps = tuple(dict.fromkeys((step.index, interval.later.index)))
    fixers = [command for command in ran if _is_fixer(interval, command)]
    commands = fixers or [c for c in ran if c.program != "sleep"][:MAX_COMMANDS]
    if not commands:
        seconds = re.search(r"\d+", ran[0].text)
        return Remedy(
            (Change("wait", f"{seconds[0]} s" if seconds else ""),),
            ("wait",),
            "possible_cause",
            steps,
        )
    features = [FIXER] * bool(fixers) + [f for c in commands for f in _features(interval, c)]
    link: CausalLink = (
        "sole_cause"
        if fixers or _is_pointed_to(interval, step, commands, is_alone)
        else "possible_cause"
    )
    change = Change(
        "run", " && ".join(shortened_command(_without_pid(command)) for command in commands)
    )
    harm = interval.harm_of(" && ".join(_with_its_pipe(step, command) for command in commands))
    return Remedy((change,), tuple(features), link, steps, held=harm)


def _is_pointed_to(
    interval: Interval, step: Attempt, commands: list[Command], is_alone: bool
) -> bool:
    error, failed, output = interval.error, interval.failed, interval.failure.failure.output
    if error.is_code_bug:
        return False
    for command in commands:
        is_hinted = command.program == failed.program and command.text in output
        if is_hinted or attribution.error_points_to(error, failed, command):
            return True
    if step is interval.later and interval.mended and interval.mended.is_named:
        new = set(interval.retry.words) - set(failed.words)  # such as a branch that it makes
        return any(not new.isdisjoint(arguments(command)) for command in commands)
    if not is_alone or interval.may_have_edited or interval.is_script or not interval.is_same:
        return False
    notes = [each.step.note for each in interval.span[1:] if each.index <= step.index]
    return attribution.agent_points_to(error, [*notes, str(step.step.input.get("description", ""))])


def _features(interval: Interval, command: Command) -> Iterator[str]:
    """The command's name, and that with its first operand, less whatever the error names."""
    # That two missing packages were installed says nothing of a third: it may be a typo.
    is_fetched = interval.error.lacks_something and " " in name(command)
    values = {v: "<name>" for v in named_values(interval.error) if len(v) > 2 and not is_fetched}
    general = substituted(command.text, values)
    if general != command.text and harm_of_command(general):
        values = {}  # to remove one thing is another lesson than to remove the next
    operands = [substituted(w, values) for w in arguments(command) if w[:1] != "-"][:1]
    if not operands or (" " in name(command) and not interval.error.lacks_something):
        yield f"run {name(command)}"
    for operand in operands:
        folder = operand.rstrip("/").rpartition("/")[0]
        yield f"run {name(command)} {folder if '/' in folder else operand}"[:120]


def _with_its_pipe(step: Attempt, command: Command) -> str:
    following = step.commands[step.commands.index(command) + 1 :]
    return " | ".join(c.text for c in (command, *takewhile(lambda c: c.joiner == "|", following)))


def _without_pid(command: Command) -> str:
    """The command with `<pid>` for a process's number, which will be another's by now."""
    is_kill = name(command).lower() in ("kill", "taskkill", "stop-process")
    return re.sub(r"(?<= )\d{2,}\b", "<pid>", command.text) if is_kill else command.text
