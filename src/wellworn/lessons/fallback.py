"""Decides when a procedure should go back to an earlier version that did better.

The question is asked again after every rating, so a fixed level of significance would be reached
by chance sooner or later. This is a sequential test with a Wang-Tsiatis boundary. The earlier
version's record is finite, so the evidence to be had is too, and the errors sum to under 5% however
long the new one is watched.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import log, sqrt

from wellworn.lessons.content import Version

_FEWEST_SUCCESSES, _FEWEST_FAILURES = 3, 3
_BOUNDARY, _SHAPE = 2.13, 0.25


def better_version(history: Sequence[Version]) -> Version | None:
    """The latest earlier version that beats the current one beyond chance, if there is one.

    Its counts take in every version with the same steps.
    """
    current, rivals = _pooled(history)
    if not rivals or current.failed < _FEWEST_FAILURES:
        return None
    boundary = sqrt(_BOUNDARY**2 + 2 * log(len(rivals)))  # each rival is another chance to err
    return next((old for old in rivals if _test_statistic(old, current) >= boundary), None)


def is_on_trial(history: Sequence[Version]) -> bool:
    """Whether a good earlier version leads, so that more outcomes may yet bring it back."""
    current, rivals = _pooled(history)
    return any(old.helped > old.failed and _rate(old) > _rate(current) for old in rivals)


def fallback_note(worse: Version, better: Version) -> str:
    return (
        f"Back to version {better.number}, which helped {_success_text(better)}; "
        f"version {worse.number} helped {_success_text(worse)}."
    )


def _pooled(history: Sequence[Version]) -> tuple[Version, list[Version]]:
    """The current version and earlier ones that helped, with outcomes summed over equal steps."""
    pools: list[Version] = []
    for version in reversed(history):
        if all(version.content.steps != each.content.steps for each in pools):
            same = [each for each in history if each.content.steps == version.content.steps]
            helped, failed = sum(each.helped for each in same), sum(each.failed for each in same)
            pools.append(replace(version, helped=helped, failed=failed))
    return pools[0], [each for each in pools[1:] if each.helped >= _FEWEST_SUCCESSES]


def _success_text(version: Version) -> str:
    return f"in {version.helped} of {_uses(version)} uses"


def _uses(version: Version) -> int:
    return version.helped + version.failed


def _rate(version: Version) -> float:
    return version.helped / (_uses(version) or 1)


def _test_statistic(old: Version, new: Version) -> float:
    """The old version's lead in standard errors, discounted while the new one has few uses."""
    if (lead := _rate(old) - _rate(new)) <= 0:
        return 0.0
    uses = _uses(old) + _uses(new)
    rate = (old.helped + new.helped) / uses
    pearson = lead / sqrt(rate * (1 - rate) * uses / _uses(old) / _uses(new))
    cells = [(each.helped, _uses(each) * rate) for each in (old, new)]
    cells += [(each.failed, _uses(each) * (1 - rate)) for each in (old, new)]
    likelihood = sqrt(max(2 * sum(seen * log(seen / due) for seen, due in cells if seen), 0.0))
    # With few uses each of the two overstates the lead at times, but seldom both.
    return min(pearson, likelihood) * float((_uses(new) / uses) ** _SHAPE)
