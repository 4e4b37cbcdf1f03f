"""Finds the failures that are only put in words, and how far each remedy goes.

A report that sounds like trouble may be just what was looked for ("the seal is split"), so it
takes a reaction as well: another try, or another way.
"""

import math

from wellworn.graph import english
from wellworn.graph.compile.reading import remedies
from wellworn.graph.compile.reading.steps import ReadStep, adds_nothing, gist, redoes, says_again
from wellworn.graph.model import language
from wellworn.graph.model.meaning import Meaning, cues

# Likeness at which two reports tell of the same result.
SAME_RESULT = 0.6
# The evidence that a failure takes, in log odds: with a second try; without; and more for another.
RETRIED, GIVEN_UP, FURTHER = 1.0, 4.0, 3.0
# Log odds of trouble that say nothing by themselves.
TOSS_UP = 0.5
# What it counts for that no other run took the steps which follow.
DETOUR = 3.0

Others = dict[str, list[ReadStep]]
"""The other runs' tellings of each step, by its name."""


def mark_retries(run: list[ReadStep], meaning: Meaning, others: Others | None = None) -> None:
    """Marks each failure that was tried again, and everything up to that try.

    With `others`, it looks again at the steps that this run alone did twice.
    """
    needed = GIVEN_UP if any(told.failed for told in run) else RETRIED
    candidates = []
    for index, told in enumerate(run):
        is_open = _may_have_failed(told) and not (told.failed or told.remedy)
        if not (is_open or (told.failed and others is None)):
            continue
        if tried := remedies.up_to_second_try(run, index, meaning):
            if others is not None and sum(each.name in others for each in (told, *tried)) != 1:
                continue
            if is_open and any(each.is_usual and each.form != told.form for each in tried):
                continue  # what every run does is no remedy
            evidence = math.inf if told.failed else _evidence_with_retry(told, tried, meaning)
            evidence -= FURTHER * _is_routine(run, told, tried)
            evidence = max(evidence, GIVEN_UP) if _is_unmoved(run, told) else evidence
            candidates.append((evidence + DETOUR * bool(others), index, index + len(tried)))
    spans: list[tuple[int, int]] = []
    for evidence, start, end in sorted(candidates, reverse=True):
        # A step that is redone on the way to another's second try did not fail itself.
        is_within = any(a < start < b or a < end <= b for a, b in spans)
        if evidence == math.inf or (evidence >= needed and not is_within):
            spans.append((start, end))
    spans.sort()
    for start, end in spans:
        told, again = run[start], run[end]
        told.name = again.name = again.name if again.name in (others or ()) else told.name
        told.failed = True
        again.failed |= again.step.ok is None and _is_same_trouble(told, again, meaning)
        _mark_remedy(run, start, end)
        is_unresolved = again.failed and all(end != other for other, _ in spans)
        if is_unresolved and (tried := remedies.up_to_second_try(run, end, meaning)):
            spans.append((end, end + len(tried)))


def mark_other_ways(
    run: list[ReadStep], meaning: Meaning, others: Others, *, is_aligned: bool
) -> None:
    """Marks each failure that was not tried again, and the method that took its place.

    With `is_aligned`, a step that is not among the `others` is one that they really did without.
    """
    methods = {}
    evidence: dict[ReadStep, float] = {}
    is_flagged = any(told.step.ok is False for told in run)
    for index, told in enumerate(run[:-1]):
        is_open = _may_have_failed(told) and not (told.failed or told.remedy or is_flagged)
        if not (is_open or told.failed) or (told.failed and run[index + 1].remedy):
            continue
        methods[told], fit = remedies.other_method(run, index, meaning)
        if is_open:
            evidence[told] = _evidence_of_giving_up(told, methods[told], fit, meaning)
        if is_open and is_aligned:
            is_detour = run[index + 1].name not in others and run[index + 1].aside <= 0
            is_odd = _stands_out(told, others.get(told.name, []), meaning)
            evidence[told] += DETOUR if is_detour and is_odd else -math.inf
    for told in sorted(methods, key=lambda told: -evidence.get(told, math.inf)):
        if told in evidence:
            # Most runs have one failure at most, so a further one takes more.
            needed = GIVEN_UP + FURTHER * any(other.failed for other in run)
            is_apart = not any(other.remedy for other in (told, *methods[told]))
            told.failed = is_apart and evidence[told] >= needed
        # Runs that got past this step show where the usual path goes on.
        is_shown = is_aligned and any(not other.failed for other in others.get(told.name, ()))
        for other in methods[told] if told.failed and not is_shown else ():
            if any(not each.remedy for each in others.get(other.name, ())):
                break
            other.remedy = True


def _may_have_failed(told: ReadStep) -> bool:
    """Whether the step has an unflagged result, and is no bare wait or creeping reading."""
    step, words = told.step, language.content(told.text)
    is_wait = len(words) < 3 and not english.WAITING.isdisjoint(words[:1])
    is_creeping = any(isinstance(value, float) for value in step.state.values())
    return step.ok is None and bool(step.observation) and not (is_creeping or is_wait)


def _is_same_trouble(told: ReadStep, again: ReadStep, meaning: Meaning) -> bool:
    first, second = told.step.observation, again.step.observation
    if not (first and second):
        return False
    is_alike = meaning.likeness(first, second) >= SAME_RESULT and cues(first) == cues(second)
    return first == second or (is_alike and meaning.trouble(second) + cues(second)[0] > 0)


def _is_still_so(first: str, second: str) -> bool:
    is_lasting = not {"still", "remain", "remains"}.isdisjoint(language.words(second))
    return is_lasting and bool(gist(first) & gist(second) - gist("still"))


def _is_routine(run: list[ReadStep], told: ReadStep, tried: list[ReadStep]) -> bool:
    """Whether it comes back after other work, as it did before with no remark: a spin, a rinse."""
    earlier = (other for other in run[: run.index(told)] if other.text == told.text)
    is_plain_repeat = len(tried) > 1 and tried[-1].text == told.text
    return is_plain_repeat and any(not other.step.observation for other in earlier)


def _is_unmoved(run: list[ReadStep], told: ReadStep) -> bool:
    """Whether a step gave this result try after try, until something new was done before it."""
    tries = [n for n, other in enumerate(run) if other.form == told.form]
    seen = {run[n].step.observation for n in tries[:-1]}
    if len(tries) < 3 or seen != {told.step.observation} or run[tries[-1]].step.observation in seen:
        return False
    known = {other.form for other in run[: tries[-2]]}
    return any(other.form not in known for other in run[tries[-2] : tries[-1]])


def _stands_out(told: ReadStep, tellings: list[ReadStep], meaning: Meaning) -> bool:
    """Whether its result is unlike that of every other run, and sounds worse."""
    own = told.step.observation
    return all(
        meaning.likeness(own, seen) < SAME_RESULT and meaning.trouble(own) > meaning.trouble(seen)
        for seen in (other.step.observation for other in tellings if not other.failed)
        if seen
    )


def _evidence_with_retry(told: ReadStep, tried: list[ReadStep], meaning: Meaning) -> float:
    first, second = told.step.observation, tried[-1].step.observation
    trouble = meaning.trouble(first)
    relief = trouble - meaning.trouble(second) if second else 0
    is_same = adds_nothing(told.step, tried[-1].step)
    is_said = says_again(tried[-1].text) or redoes(told.text, tried[-1].text)
    reaction = _reaction(told, tried, meaning)
    if first == second and trouble + reaction <= RETRIED:
        return -math.inf  # it is simply done twice
    wording = 1.5 if is_said else 0 if is_same else RETRIED - GIVEN_UP
    return trouble + max(relief, 0) / 2 + wording + 2 * _is_still_so(first, second) + reaction


def _evidence_of_giving_up(
    told: ReadStep, method: list[ReadStep], fit: float, meaning: Meaning
) -> float:
    """Log odds that the step failed: its result sounds bad, denies, or takes many words."""
    result, trouble = told.step.observation, remedies.trouble_of(told, meaning)
    reaction = _reaction(told, method, meaning)
    if trouble <= (0 if reaction else TOSS_UP):
        return trouble
    return (
        0.9 * trouble
        + 2 * any(cues(result)[1:]) * bool(meaning.model)  # without it, that was the trouble
        + 0.6 * min(len(language.words(result)), 9)
        + 0.65 * fit
        + reaction
        - 1.5 * (told.number == 1)
        - (2.2 if meaning.model else 4.5)
    )


def _reaction(told: ReadStep, following: list[ReadStep], meaning: Meaning) -> float:
    """Log odds of a failure from the narrator's next words."""
    said = [told.step.note, *(f"{other.text} {other.step.note}" for other in following[:2])]
    is_announced = not english.INSTEAD.isdisjoint(language.words(" ".join(said)))
    is_annoyed = bool(told.step.note) and meaning.trouble(told.step.note) > 0
    return 3 * is_announced + 1.5 * is_annoyed


def _mark_remedy(run: list[ReadStep], start: int, end: int) -> None:
    """Marks the steps up to the second try as the remedy, and names those that are redone."""
    earlier = run[max(0, start - remedies.REACH) : start][::-1]
    for told in run[start + 1 : end]:
        twin = next((other for other in earlier if adds_nothing(other.step, told.step)), told)
        told.name = twin.name
    for told in run[start + 1 : end + 1]:
        told.remedy = True
