"""How a task ended, by its checks and the user's words. The agent's own claims do not count."""

import re
from collections.abc import Sequence

from wellworn import shell
from wellworn.formats.conversation.intent import feedback_in
from wellworn.model.episode import Basis, Outcome, Step
from wellworn.steps.errors import failed_check
from wellworn.steps.files import did_edit, edited_files, is_shell
from wellworn.steps.verdict import failed

Judgement = tuple[Outcome, Basis | None]

UNKNOWN: Judgement = ("unknown", None)

_NEEDS_NO_CHECK = re.compile(r"(?i)\.(?:md|rst|txt|log)$|^(?:/private)?/tmp/[^/]*$")


def judge(steps: Sequence[Step], replies: Sequence[str]) -> Judgement:
    """The task's outcome and its basis. `replies` is what the user said after the last step."""
    verdicts = [found for found in map(feedback_in, replies) if found]
    if verdicts and verdicts[-1] == "complains":
        return "failure", "stated"
    edited = next((i for i in reversed(range(len(steps))) if _needs_a_check(steps[i])), None)
    observed = _observed(steps, edited)
    if observed == "success":
        return "success", "observed"
    if observed == "failure":
        # Thanks for a report that the tests fail does not make them pass.
        return UNKNOWN if verdicts else ("failure", "observed")
    later = steps[edited + 1 :] if edited is not None else ()
    said = [
        found for step in later if step.prompt and (found := feedback_in(step.prompt))
    ] + verdicts
    return ("success", "stated") if said and said[-1] == "approves" else UNKNOWN


def _needs_a_check(step: Step) -> bool:
    """Whether it changed more than notes and scratch files."""
    return did_edit(step) and not all(map(_NEEDS_NO_CHECK.search, edited_files(step) or [""]))


def _observed(steps: Sequence[Step], edited: int | None) -> Outcome:
    acts = [
        step
        for step in steps[edited or 0 :]
        if is_shell(step) and step.ok is not None and not shell.only_reads(step.command or "")
    ]
    if not acts:
        return "unknown"
    if edited is None and failed(acts[-1]):
        # With nothing changed, failing tests may be just what the user wanted to hear about.
        was_the_end = acts[-1] is steps[-1] and not failed_check(acts[-1].observation)
        return "failure" if was_the_end else "unknown"
    if checks := [(step, names) for step in acts if (names := _checks(step))]:
        return _of_checks(checks, changed=edited is not None)
    if edited is None:
        return "success"
    failed_before = {step.command for step in steps[:edited] if step.ok is False}
    reruns = [step for step in acts if step.command in failed_before]
    return ("failure" if failed(reruns[-1]) else "success") if reruns else "unknown"


def _checks(step: Step) -> set[str]:
    """The names of the checks that the step runs. Formatters are left out: they always pass."""
    checks = (each for each in shell.split(step.command or "") if shell.purpose(each) == "check")
    return {shell.name(each) for each in checks if shell.job(each) != "format"}


def _of_checks(checks: list[tuple[Step, set[str]]], *, changed: bool) -> Outcome:
    if failed(checks[-1][0]):
        return "failure" if changed else "unknown"
    latest = {name: step for step, names in checks for name in names}
    # A check that could not start, and was replaced by another, says nothing of the work.
    left_failing = any(failed_check(step.observation) for step in latest.values())
    return "unknown" if left_failing else "success"
