"""Finds where the remedy for a failed step would end: at a second try, or with another method.

In doubt it ends early: a step too many on the usual path does less harm than one too few.
"""

import math

from wellworn.graph import english
from wellworn.graph.compile.reading.steps import ReadStep, adds_nothing, gist, redoes, says_again
from wellworn.graph.model import language
from wellworn.graph.model.meaning import Meaning

# How many steps after a failure the second try can come, and the end of another method.
REACH, METHOD_REACH = 12, 5
# How many new steps are taken for another method, and for a repair, with nothing said of their end.
SHORT_METHOD, SHORT_REPAIR = 2, 4
# Likeness at which a step is a second try: in any case, and if it is said to be one.
SAME_STEP, SAID_AGAIN = 0.7, 0.4


def up_to_second_try(run: list[ReadStep], index: int, meaning: Meaning) -> list[ReadStep]:
    """The steps after this one, up to and with its second try; none if it has none."""
    told, later = run[index], run[index + 1 : index + 1 + REACH]
    # Much later, words come round again for other work; less so a command, a check or a third try.
    is_unbounded = told.step.input or told.remedy or gist(told.text) & english.CHECKING

    def fit(position: int) -> float:
        other = later[position]
        is_near = is_unbounded or _count_new(later[:position], run[:index]) <= SHORT_REPAIR
        if adds_nothing(told.step, other.step):
            return 2 if is_near or says_again(other.text) else 0
        if told.step.input or not is_near:
            return 0
        likeness = meaning.likeness(told.text, other.text)
        # Behind other results, a step that is merely like this one is the next of its kind.
        results = sum(bool(each.step.observation) for each in later[:position])
        if redoes(told.text, other.text) and results <= 1:
            return max(likeness, SAID_AGAIN)
        if says_again(other.text) and results <= 1:
            least = SAID_AGAIN if meaning.model else SAID_AGAIN / 2
            is_related = likeness >= least or gist(other.text) & gist(told.text)
            is_bare = other.step.observation and not results and _names_no_step(other, run)
            return max(likeness, SAID_AGAIN) if is_related or is_bare else 0
        return likeness if likeness >= SAME_STEP and not results else 0

    fits = [fit(n) * (1 + bool(other.step.observation)) for n, other in enumerate(later)]
    return later[: fits.index(max(fits)) + 1] if any(fits) else []


def _count_new(steps: list[ReadStep], earlier: list[ReadStep]) -> int:
    """How many of the steps are neither asides nor earlier ones that are done again."""
    known = {told.form for told in earlier}
    return sum(told.aside <= 0 and told.form not in known for told in steps)


def _names_no_step(again: ReadStep, run: list[ReadStep]) -> bool:
    """Whether it is as bare as "I run it once more", with no word of an earlier step."""
    own = gist(again.text)
    return len(own) < 2 and not any(own & gist(told.text) for told in run[: run.index(again)])


def other_method(run: list[ReadStep], index: int, meaning: Meaning) -> tuple[list[ReadStep], float]:
    """The steps after this one, up to the one that achieves what it was for; and that one's fit.

    It is mostly the first with a good result, and seldom the end of the task. A result further
    on is as often that of the next real step, so a long method has to end in the deed that failed,
    or in a step that the narrator announced, unless it follows a second try that failed too.
    """
    told, later = run[index], run[index + 1 : index + 1 + METHOD_REACH]
    first_result = next((other for other in later if other.step.observation), None)
    troubles = [trouble_of(other, meaning) for other in later]

    def fit(position: int) -> float:
        other = later[position]
        is_same_deed = language.content(other.text)[:1] == language.content(told.text)[:1]
        notes = " ".join(each.step.note for each in (told, *later[:position]))
        is_marked = is_same_deed or gist(notes) & gist(other.text)
        if position >= SHORT_METHOD and not (is_marked or told.remedy):
            return -math.inf
        return (
            2 * meaning.likeness(told.text, other.text)
            + 0.85 * (is_same_deed and not told.step.input)
            + 1.3 * (other is first_result)
            - 0.45 * (troubles[position] + position)
            - 2.5 * (sum(trouble < 0 for trouble in troubles[:position]) + (other is run[-1]))
        )

    end = max(range(len(later)), key=fit)
    return later[: end + 1], fit(end)


def trouble_of(told: ReadStep, meaning: Meaning) -> float:
    """The log odds that its result is bad, within limits; 0 if it has none."""
    return max(-3, min(meaning.trouble(told.step.observation), 3)) if told.step.observation else 0
