"""Judges whether a report in words says that an action went as it should."""

import math
import re
from functools import cached_property
from typing import Literal

from wellworn.graph.guide.chart import Statechart
from wellworn.graph.model import Action, language
from wellworn.graph.model.meaning import LONGEST_TEXT, Meaning, cues
from wellworn.steps.errors import failed_check, find_error

Assessment = Literal["good", "bad", "unclear", "suspect", "contradicted"]
"""The executor is asked about the last three. With no answer, only "unclear" is let through."""

# Likeness at which a report says what was expected: by its meaning, and by its spelling alone.
ALIKE, WELL_ALIKE, SPELLED_ALIKE = 0.15, 0.5, 0.85
# Likeness at which it is the failure that was demonstrated, and its least lead over the success.
SAME_FAILURE, LEAD = 0.7, 0.15
# Log odds of trouble. Asking is cheap, and going on over a failure is not.
CALM, RELIEVED, WORRYING, ALARMING = -0.5, -1.5, 1.0, 2.0
# By what share a reported number may differ from the demonstrated one: unasked, and unconfirmed.
NEAR, FAR = 0.1, 0.33
_ANSWERS = {"yes": True, "y": True, "no": False, "n": False}


class ReportJudge:
    def __init__(self, chart: Statechart, meaning: Meaning) -> None:
        self._graph = chart.graph
        self._any_language = meaning

    @cached_property
    def _meaning(self) -> Meaning:
        return self._any_language.of([self._graph.goal, *(a.do for a in self._graph.actions())])

    def of_report(self, action: Action, report: str, ok: bool | None) -> Assessment:
        """How the action went, by its report. `ok=True` is believed unless the words deny it."""
        if ok is False:
            return "bad"
        good, bad = _expectations(action)
        if not (good or bad):
            is_watched = report and not action.effect() and (self._graph.asks or action.until)
            is_prose = not (action.parameters or action.until)
            is_alarming = is_watched and (_has_error(report) or (is_prose and self._alarms(report)))
            return "contradicted" if is_alarming else "good"
        finding = self._compare(action, report) if report.strip() else "unclear"
        if action.confirm and finding != "bad":
            return "suspect"
        if ok:
            return "contradicted" if finding in ("bad", "contradicted") else "good"
        return finding

    def of_answer(self, action: Action, answer: str) -> bool | None:
        """Whether an answer in words says that the action worked; None if it does not say."""
        if (said := yes_or_no(answer)) is not None or not answer.strip():
            return said
        finding = self._compare(action, answer)
        return None if finding in ("unclear", "suspect") else finding == "good"

    def _compare(self, action: Action, report: str) -> Assessment:
        good, bad = _expectations(action)
        if any(_repeats(report, text) for text in good):
            return "good"
        if any(_repeats(report, text) for text in bad):
            return "bad"
        if _is_new_error(report, good):
            return "contradicted"
        if action.parameters:
            return "unclear"  # a program does not put the same thing in other words
        meaning = self._meaning
        like_good, nearest = max(((meaning.likeness(report, g), g) for g in good), default=(0, ""))
        like_bad, failure = max(((meaning.likeness(report, b), b) for b in bad), default=(0, ""))
        trouble = meaning.trouble(report)
        is_that_failure = like_bad >= max(SAME_FAILURE, like_good + LEAD)
        if is_that_failure and trouble > 0 and cues(report) == cues(failure):
            return "bad"
        if cues(report) == cues(nearest) and {*language.words(report)} < {*language.words(nearest)}:
            return "unclear"  # it says less than was expected, and nothing else
        if self._alarms(report) and trouble > meaning.trouble(nearest):
            return "contradicted"
        # Where the step has been seen to fail, it takes more to believe that it did not.
        least = SPELLED_ALIKE if meaning.model is None else WELL_ALIKE if bad else ALIKE
        is_alike, is_calm = like_good >= max(like_bad, least), trouble <= CALM
        is_good = is_alike and is_calm and not _may_be_opposite(report, nearest, trouble)
        if is_good and _has_its_numbers(report, nearest, NEAR):
            return "good"
        is_worse = trouble > max(0, meaning.trouble(nearest) + WORRYING if nearest else 0)
        is_far_off = is_alike and not _has_its_numbers(report, nearest, FAR)
        return "suspect" if is_worse or is_far_off else "unclear"

    def _alarms(self, report: str) -> bool:
        has_word_of_trouble = cues(report)[0]
        return self._meaning.trouble(report) >= (WORRYING if has_word_of_trouble else ALARMING)


def yes_or_no(answer: str) -> bool | None:
    """True or False if the answer opens with a plain yes or no, which "No leaks" does not."""
    return _ANSWERS.get("".join(language.clauses(answer[:LONGEST_TEXT])[:1]).lower())


def _expectations(action: Action) -> tuple[list[str], list[str]]:
    """The wordings of the action's success, and those of its failure."""
    sight = action.until.sight() if action.until else None
    if sight is None:
        return [], []
    good = [sight.sees or "", *sight.also] if sight is action.until else []
    return good, list(action.until.signs_of_failure()) if action.until else []


def _repeats(report: str, expected: str) -> bool:
    """Whether it has the very words, with a value for each "…"."""
    parts = (re.escape(" ".join(language.words(part))) for part in expected.split("…", 3))
    pattern = r" ?[^ ]{1,80}(?: [^ ]{1,80}){0,2} ?".join(parts)
    said = " ".join(language.words(report[: 2 * LONGEST_TEXT]))
    return cues(report) == cues(expected) and bool(re.fullmatch(pattern, said))


def _may_be_opposite(report: str, expected: str, trouble: float) -> bool:
    """Whether it denies the same words, or swaps one. To the model, "full" is much like "empty"."""
    ours, theirs = (
        {*language.content(text), *{"on", "in"}.intersection(language.words(text)[-1:])}
        for text in (report, expected)
    )
    if cues(report) != cues(expected):
        # "No wax is left" does say that it is clear, if it sounds like very good news.
        return trouble > RELIEVED or cues(report)[0] or len(ours & theirs) > len(theirs) / 2
    is_about_the_same = bool(ours & theirs) or len(ours) == len(theirs) == 1
    return is_about_the_same and len(theirs - ours) == 1 and 1 <= len(ours - theirs) <= 2


def _has_its_numbers(report: str, expected: str, tolerance: float) -> bool:
    """Whether its numbers are about the expected ones. Likeness is blind to them."""
    ours, theirs = (
        [number for number in map(language.number, language.words(text)) if number is not None]
        for text in (report, expected)
    )
    is_open = ("…" in expected or not theirs) and 0 not in ours
    are_near = all(any(math.isclose(a, b, rel_tol=tolerance) for b in theirs) for a in ours)
    return is_open or are_near


def _has_error(report: str) -> bool:
    return bool(failed_check(report) or find_error(report, failed=False))


def _is_new_error(report: str, good: list[str]) -> bool:
    return _has_error(report) and not any(map(_has_error, good))
