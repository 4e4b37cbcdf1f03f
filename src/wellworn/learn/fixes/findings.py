"""From the cases of one error to the remedies that they agree on, and what each one fits."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import compress
from typing import NamedTuple

from wellworn.learn.fixes.attempts import FIXER, Remedy
from wellworn.learn.fixes.cases import Case
from wellworn.learn.fixes.history import History
from wellworn.learn.fixes.scopes import covers, scopes
from wellworn.lessons.fixes.failure import FAILS, MISSING_PATH
from wellworn.lessons.fixes.forms import QUOTED, UNQUOTED
from wellworn.lessons.fixes.triggers import same_message
from wellworn.model.fix import Sign, Trigger
from wellworn.model.sighting import Sighting
from wellworn.steps.errors import signature

LEAST_SHARE = 0.4
"""Of the runs that met an error, the share that a remedy must account for."""
LESSER_LINE_SHARE = 0.6
"""The same for a line that was never the likeliest error of its output."""
CHANCE = 0.02
"""A step that is likelier than this to have followed the error by chance is no remedy."""
_VOTES = {"sole_cause": 1.0, "possible_cause": 0.6, "untried": 0.5, "failed": 0.0}
_AGAINST_IF_OPEN, _AGAINST_IF_OTHER = 0.15, 0.3
"""What a run counts against a remedy if it left the error, or ended it by another remedy."""
_AGAINST_IF_GUESSED = 0.5
"""What a run counts against a change of folder if it never reached the path: a wrong guess."""
_STEPS_BETWEEN = 3


class Cure(NamedTuple):
    """A case, with one remedy that was tried for it."""

    seen: Sighting[Case]
    remedy: Remedy


@dataclass(frozen=True)
class FixEvidence:
    """The cases for and against one remedy of one error."""

    key: str
    feature: str
    cures: Sequence[Cure]
    """Newest first, as are the other lists."""
    lapses: Sequence[Cure]
    """Where it was tried and the error stayed."""
    triggers: Sequence[Trigger]
    met: Sequence[Sighting[Case]]
    """Every case that the triggers cover."""
    alike: Sequence[Sighting[Case]]
    """Every case with this message, whatever its values."""


def runs(cases: Sequence[Sighting[Case]]) -> set[str]:
    return {each.detail.run for each in cases}


def findings(key: str, cases: Sequence[Sighting[Case]], history: History) -> Iterator[FixEvidence]:
    """The lessons that the cases under one key support."""
    for alike in _by_message(cases):
        open_cures = [Cure(each, remedy) for each in alike for remedy in each.detail.remedies]
        rejected: set[str] = set()
        against = _against(alike)
        leading = _ranked(open_cures, rejected)
        while leading:
            rejected.add(feature := leading.pop(0))
            tried = [cure for cure in open_cures if feature in cure.remedy.features]
            if found := _finding(key, feature, tried, alike, against, history):
                yield found
                explained = {id(cure.seen) for cure in found.cures}
                open_cures = [cure for cure in open_cures if id(cure.seen) not in explained]
                leading = _ranked(open_cures, rejected)


def _by_message(cases: Sequence[Sighting[Case]]) -> list[list[Sighting[Case]]]:
    groups: list[list[Sighting[Case]]] = []
    for each in reversed(cases):  # oldest first, so that a new case moves no other
        case = each.detail
        home = next((group for group in groups if _is_one_error(group[-1].detail, case)), None)
        if home is None:
            groups.append([each])
        else:
            home.insert(0, each)
    return groups


def _is_one_error(known: Case, case: Case) -> bool:
    if known.tool != case.tool:
        return False
    same = bool(case.cause) or known.template == case.template
    return same or same_message(signature(known.template), signature(case.template))


def _ranked(cures: Sequence[Cure], rejected: set[str]) -> list[str]:
    """The features by their votes, of which each run has one. Earlier features win a tie."""
    votes: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for seen, remedy in sorted(cures, key=lambda cure: cure.seen.at):
        for feature in (each for each in remedy.features if each not in rejected):
            known = votes[feature].get(seen.detail.run, 0)
            votes[feature][seen.detail.run] = max(known, _VOTES[remedy.link])
    totals = {feature: sum(by_run.values()) for feature, by_run in votes.items()}
    return sorted(filter(totals.get, totals), key=lambda feature: -totals[feature])


def _finding(
    key: str,
    feature: str,
    tried: list[Cure],
    alike: Sequence[Sighting[Case]],
    against: Callable[[Trigger], Mapping[str, float]],
    history: History,
) -> FixEvidence | None:
    """The evidence for one feature, under the widest triggers that hold; None if it is too weak."""
    cures = [cure for cure in tried if cure.remedy.link != "failed"]
    cured = [cure.seen for cure in cures]
    if not _is_enough(feature, tried, alike, history):
        return None
    lapses = [
        c for c in tried if c.remedy.link == "failed" and c.seen.detail.run not in runs(cured)
    ]
    for triggers in scopes([(cure.seen.detail, cure.remedy) for cure in cures]):
        least = LEAST_SHARE if any(not each.detail.rank for each in cured) else LESSER_LINE_SHARE
        held = [t for t in triggers if _share(t, cures, lapses, against(t)) >= least]
        if held:
            met = [each for each in alike if any(covers(t, each.detail) for t in held)]
            return FixEvidence(key, feature, cures, lapses, held, met, alike)
    return None


def _is_enough(
    feature: str, tried: Sequence[Cure], alike: Sequence[Sighting[Case]], history: History
) -> bool:
    """Whether the runs that show this feature are more than a coincidence."""
    cures = [cure for cure in tried if cure.remedy.link != "failed"]
    cases = [cure.seen.detail for cure in cures]
    agreeing = len({case.run for case in cases})
    if cases[0].cause == FAILS:  # the command alone says it only if its errors vary
        return feature == FIXER or (agreeing > 2 and len({case.template for case in cases}) > 1)
    if cases[0].cause.startswith(UNQUOTED):  # what works here shows that quotes are the cure
        quoted = Sign(word=cases[0].cause.replace(UNQUOTED, QUOTED))
        return agreeing > 1 or any(history.worked(quoted))
    if not cases[0].cause and history.printed(cases[0].error) >= agreeing:
        return False  # it is printed when all is well, too
    # A lesser line of the output, such as a runner's last word, may be that of any failure.
    if any(
        r.link == "sole_cause" and (not s.detail.rank or agreeing > 1 or feature == FIXER)
        for s, r in cures
    ):
        return True
    if any(cure.remedy.held and not cure.seen.detail.rank for cure in cures):
        return True  # nobody is advised by it, and a person may want to know
    if agreeing < 2:
        return False
    if not feature.startswith(("run ", "+", "set ")):
        return True
    job = " ".join(feature.removeprefix("run ").removeprefix("set ").lstrip("+").split()[:3])
    follows_anything = 1 - (1 - history.rate(job, besides=len(tried))) ** _STEPS_BETWEEN
    return _at_least(agreeing, len(runs(alike)), follows_anything) < CHANCE


def _at_least(times: int, trials: int, chance: float) -> float:
    """The probability of so many hits or more."""
    return sum(
        math.comb(trials, hits) * chance**hits * (1 - chance) ** (trials - hits)
        for hits in range(times, trials + 1)
    )


def _share(
    trigger: Trigger, cures: Sequence[Cure], lapses: Sequence[Cure], against: Mapping[str, float]
) -> float:
    """Of the runs whose failures the trigger covers, the share that the remedy accounts for."""
    held = {cure.seen.detail.run for cure in cures if covers(trigger, cure.seen.detail)}
    lapsed = {cure.seen.detail.run for cure in lapses}
    rest = [1.0 if run in lapsed else weight for run, weight in against.items() if run not in held]
    return len(held) / (len(held) + sum(rest)) if held else 0.0


def _against(alike: Sequence[Sighting[Case]]) -> Callable[[Trigger], Mapping[str, float]]:
    """For a trigger, what each run that it covers counts against a remedy that the run lacks."""
    cases = [each.detail for each in alike]
    weighed = [(case.run, _weight(case)) for case in cases]

    @cache  # many triggers cover the same cases
    def of_cases(covered: tuple[bool, ...]) -> dict[str, float]:
        weights: dict[str, float] = {}
        for run, weight in compress(weighed, covered):
            weights[run] = max(weights.get(run, 0), weight)
        return weights

    return cache(lambda trigger: of_cases(tuple(map(partial(covers, trigger), cases))))


def _weight(case: Case) -> float:
    other = any(remedy.link != "failed" for remedy in case.remedies)
    weight = _AGAINST_IF_OTHER if other else 1.0 if case.ended else _AGAINST_IF_OPEN
    return max(weight, _AGAINST_IF_GUESSED * (case.cause == MISSING_PATH))
