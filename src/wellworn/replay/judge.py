"""Tells which failures were repeats, what they cost, and whether the advice was right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from wellworn.lessons.fixes.failure import Failure
from wellworn.model.codec import to_json
from wellworn.model.episode import Step
from wellworn.replay.asking import AdvisedStep
from wellworn.replay.failures import Recovery, Try, recovery_at
from wellworn.replay.moves import advises, are_alike
from wellworn.replay.report import Mistake, Repeats, ReplayReport
from wellworn.steps.errors import signature
from wellworn.steps.errors.lines import error_like_lines
from wellworn.steps.files import is_edit, is_shell, relative, relative_command
from wellworn.text.plain import one_line

MAX_STEPS_LOST = 5
"""A longer way back is taken for other work, and only the failed step counts."""
MAX_SECONDS = 300
"""Of one step. After a longer one the agent was probably waiting for a person."""
_SHOWN, _SHORT = 200, 80  # characters
_CD_HERE = re.compile(r"\bcd \.(?![\w./])")

Result = Literal["helped", "unconfirmed", "other_advice", "no_advice"]
Solved = list[tuple[str, frozenset[str]]]
"""The names of mistakes, each with a remedy that ended it."""


@dataclass(slots=True)
class _Tally:
    mistake: Mistake
    rank: tuple[int, ...] = ()
    conversations: set[int] = field(default_factory=set)


class Judge:
    """Adds one project's conversations to a report, in time order."""

    def __init__(self, report: ReplayReport) -> None:
        self._report = report
        self._remedies: dict[str, set[frozenset[str]]] = {}
        self._noise: set[str] = set()
        self._tallies: dict[str, _Tally] = {}

    def remember(self, solved: Solved) -> None:
        """Record what an ended conversation solved: meeting it again is a repeat."""
        for name, remedy in solved:
            self._remedies.setdefault(name, set()).add(remedy)

    def weigh(self, moments: Sequence[AdvisedStep], folder: str) -> Solved:
        """Adds a task to the report, and returns what was solved in it. `folder` is the root."""
        tries, solved = self._without_noise(moments), Solved()
        for index, moment in enumerate(moments):
            self._count_alarm(moment)
            if (failure := tries[index][1]) is None:
                continue
            self._report.failures += 1
            recovery = recovery_at(tries, index, failure)
            if recovery.remedy:
                solved += [(name, recovery.remedy) for name in recovery.names[:1] + recovery.kinds]
            name = self._known_as(recovery)
            result = self._result(moment, recovery, name)
            self._count_fix(moment, recovery, result)
            if name:
                lost = _steps_lost(moments, index, recovery)
                worked = [moments[at].step for at in (recovery.prepared, recovery.retry) if at]
                told = _as_mistake(moment, failure, worked, folder)
                for each in (self._report.repeats, self._repeats_of(name, told, result)):
                    _add(each, result, len(lost), _seconds(moments, lost))
                    each.foreseen += result == "helped" and _was_foreseen(moment, recovery)
        return solved

    def _without_noise(self, moments: Sequence[AdvisedStep]) -> list[Try]:
        """The steps with their failures, less error lines that passing commands print too."""
        for step, failure, *_ in moments:
            if failure is None and step.ok and is_shell(step):
                self._noise.update(error_like_lines(step.observation))
        tries = []
        for step, failure, *_ in moments:
            if failure:
                noise = {signature(line).exact for line in self._noise & _lines(failure.output)}
                errors = tuple(e for e in failure.errors if e.by_shell or e.exact not in noise)
                failure = failure._replace(errors=errors)
            tries.append((step, failure))
        return tries

    def _known_as(self, recovery: Recovery) -> str:
        """The name under which an earlier conversation solved it; empty if none did."""
        for name in recovery.names + recovery.kinds:
            remedies = self._remedies.get(name, ())
            if any(name in recovery.names or are_alike(each, recovery.remedy) for each in remedies):
                return name
        return ""

    def _result(self, moment: AdvisedStep, recovery: Recovery, name: str) -> Result:
        if moment.after is None:
            return "no_advice"
        fix = moment.after.fix
        if advises(fix, recovery.remedy):
            return "helped"
        has_worked = any(advises(fix, remedy) for remedy in self._remedies.get(name, ()))
        return (
            "unconfirmed" if has_worked and not advises(fix, recovery.in_vain) else "other_advice"
        )

    def _count_fix(self, moment: AdvisedStep, recovery: Recovery, result: Result) -> None:
        if moment.after is None:
            return
        fixes = self._report.fixes
        fixes.given += 1
        if result == "helped":
            fixes.right += 1
        elif result == "other_advice" and (
            recovery.retry or advises(moment.after.fix, recovery.in_vain)
        ):
            fixes.wrong += 1
        else:
            fixes.unknown += 1

    def _count_alarm(self, moment: AdvisedStep) -> None:
        alarms = self._report.alarms
        alarms.commands += is_shell(moment.step) and not moment.step.declined
        is_needless = moment.after is None  # it ran, and met no error that has a fix
        if moment.stopped:
            alarms.stops += 1
            alarms.needless_stops += is_needless
        elif moment.before:
            alarms.warnings += 1
            alarms.needless_warnings += is_needless

    def _repeats_of(self, name: str, told: Mistake, result: Result) -> Repeats:
        """The mistake's counters. Its example becomes the latest of its clearest occurrences."""
        if (tally := self._tallies.get(name)) is None:
            tally = self._tallies[name] = _Tally(replace(told))
            self._report.mistakes.append(tally.mistake)
        mistake, length = tally.mistake, len(told.failed + "".join(told.worked))
        rank = (result == "helped", bool(told.worked), bool(told.fix), -(length // _SHORT))
        if rank >= tally.rank:
            tally.rank, mistake.error, mistake.fix = rank, told.error, told.fix
            mistake.failed, mistake.worked = told.failed, told.worked
        tally.conversations.add(self._report.conversations)
        mistake.conversations = len(tally.conversations)
        return mistake.repeats


def _add(repeats: Repeats, result: Result, steps: int, seconds: int) -> None:
    repeats.count += 1
    repeats.steps += steps
    repeats.seconds += seconds
    setattr(repeats, result, getattr(repeats, result) + 1)


def _was_foreseen(moment: AdvisedStep, recovery: Recovery) -> bool:
    return moment.before is not None and advises(moment.before.fix, recovery.remedy)


def _lines(output: str) -> set[str]:
    return {line.strip() for line in output.splitlines()}


def _steps_lost(moments: Sequence[AdvisedStep], index: int, recovery: Recovery) -> range:
    """The failed step, and those up to the next try or failure unless other work came between."""
    end = recovery.retry or index + 1
    end = next((at for at in range(index + 1, end) if moments[at].failure), end)
    between = [moment.step for moment in moments[index + 1 : end]]
    is_direct = end - index <= MAX_STEPS_LOST and not any(s.prompt or is_edit(s) for s in between)
    return range(index, end if is_direct else index + 1)


def _seconds(moments: Sequence[AdvisedStep], lost: range) -> int:
    """The time lost. A step lasts until the next begins, unless the user spoke between."""
    pairs = pairwise(moment.step for moment in moments[lost.start : lost.stop + 1])
    spans = (
        after.time - step.time
        for step, after in pairs
        if step.time is not None and after.time is not None and not after.prompt
    )
    return round(sum(min(span, MAX_SECONDS) for span in spans if span > 0))


def _as_mistake(moment: AdvisedStep, failure: Failure, worked: list[Step], folder: str) -> Mistake:
    def shown(step: Step) -> str:
        line = step.command if is_shell(step) else f"{step.action} {to_json(step.input)}"
        if is_shell(step) and (added := step.input.keys() - {*moment.step.input, "description"}):
            line = f"{line}  # with {', '.join(sorted(added))}"
        line = _CD_HERE.sub("cd <project root>", relative_command(line or "", folder))
        return one_line(" ⏎ ".join(line.strip().replace("\\\n", " ").splitlines()), _SHOWN)

    error = failure.errors[0].line if failure.errors else "(it failed, and printed no error)"
    fix = moment.after.text if moment.after else ""
    return Mistake(
        one_line(relative(error, folder), _SHOWN), shown(moment.step), [*map(shown, worked)], fix
    )
