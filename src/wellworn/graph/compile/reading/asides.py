"""Weighs whether a step is life around the task.

Losing a real step costs far more than keeping an idle one, so the words have to speak clearly
against a step, and whatever ties it to the rest of the story speaks for it.
"""

from statistics import fmean

from wellworn.graph import english
from wellworn.graph.compile.reading.remedies import trouble_of
from wellworn.graph.compile.reading.steps import ReadStep
from wellworn.graph.model import language
from wellworn.graph.model.meaning import Meaning
from wellworn.shell import only_reads

# Log odds above which a step is incidental: by itself; if the other narrator does not tell of it,
# or a long account has nothing to do with it; if none of several others does; and if the same work
# was done without it.
SURE, LIKELY, EVEN, POSSIBLE = 2.0, 1.0, 0.0, -0.5
# The same for a step with a result, and for the only one between a failure and its second try.
CERTAIN = 3.0
# What is added for a step that nothing ties to the work, as the ties are seldom all 0.
UNTIED = 2.25
LONG_ACCOUNT = 30
MAX_COMPARED = 60
# Below these log odds of its own, nothing makes a step incidental.
PLAINLY_WORK = -1.5


def weigh_asides(run: list[ReadStep], doubted: list[ReadStep], goal: str, meaning: Meaning) -> None:
    """Sets the `aside` of the doubted steps."""
    odds = {t: meaning.aside(t.text) for t in doubted if not (t.step.input or t.failed)}
    work = [told for told in run if odds.get(told, -1) < 0]
    # A short account has no preamble, however homely its first step sounds.
    start = int(len(run) < LONG_ACCOUNT)
    for index, told in enumerate(run[start:], start):
        if odds.get(told, PLAINLY_WORK) > PLAINLY_WORK:
            near = sorted(work, key=lambda other: abs(other.number - told.number))
            others = [other for other in near if other.form != told.form][:MAX_COMPARED]
            ties = _ties_to_work(told, others, goal, meaning) + _ties_in_place(run, index, meaning)
            told.aside = odds[told] + UNTIED - ties
    for told in doubted:
        command = told.step.command
        if command and (only_reads(command) or (command.isalpha() and not told.step.observation)):
            told.aside = LIKELY


def _ties_to_work(told: ReadStep, work: list[ReadStep], goal: str, meaning: Meaning) -> float:
    """Log odds for keeping a step: its result, a warning, and what it shares with the work."""
    texts = [goal, *(other.text for other in work)]
    seen = [other.step.observation for other in work]
    known = set(language.content(" ".join([*texts, *seen]))) - english.VAGUE
    result = language.content(told.step.observation)
    nearest = sorted(meaning.likeness(told.text, text) for text in texts)[-2:]
    return (
        2 * (bool(result) + (not known.isdisjoint(result)))
        + 4 * (not english.REASONS.isdisjoint(language.words(told.step.note)))
        + 1.5 * (not known.isdisjoint(language.content(told.text)[1:]))
        + 2.5 * (not {"it", "them"}.isdisjoint(language.words(told.text)[1:3]))
        + 4 * (fmean(nearest) + meaning.likeness(told.text, goal))
    )


def _ties_in_place(run: list[ReadStep], index: int, meaning: Meaning) -> float:
    """Log odds for keeping a step from its place: at an end, after trouble, among like steps."""
    told = run[index]
    beside = [other for other in run[max(index - 1, 0) : index + 2] if other.form != told.form]
    likeness = (meaning.likeness(told.text, f"{o.text}. {o.step.observation}") for o in beside)
    is_after_trouble = index > 0 and (
        run[index - 1].failed or trouble_of(run[index - 1], meaning) > 1
    )
    return (
        1.5 * (index in (0, len(run) - 1)) + 2 * is_after_trouble + 2.5 * max(likeness, default=0)
    )
