"""Finds which steps of different runs are one step, however each was worded."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from wellworn.graph.compile.reading.steps import ReadStep
from wellworn.graph.model.meaning import Meaning
from wellworn.graph.tally import VERBATIM, T, once_each, share

# The likeness that a match takes: where its place alone is no evidence, and out of turn.
PLAIN_MATCH, OUT_OF_TURN = 0.45, 0.6
SPELLED_MATCH = 0.33
# What it takes if one of the two may be an aside.
RELATED = 0.2
# What the same place is worth between narrators, and what a wrong place costs.
SAME_PLACE, WRONG_PLACE = 0.05, 0.25
# Below this mean likeness two runs are of different tasks.
SAME_TASK = 0.35
MAX_PAIRS, MAX_FORMS = 40_000, 3


@dataclass(slots=True, eq=False)
class _SharedStep:
    name: str
    tellings: list[ReadStep] = field(default_factory=list)


def match_runs(runs: list[list[ReadStep]], meaning: Meaning) -> bool:
    """Gives one step one name in all runs, and says whether they mostly word their steps alike."""
    lines = [[told for told in run if not told.remedy] for run in runs]
    matcher = _Matcher(lines, meaning)
    # A failure is easier to match than to match against, unless nothing else can be relied on.
    # The longest run may hold a remedy that has not been found yet.
    pairs = sorted(
        zip(lines, runs, strict=True),
        key=lambda pair: (_is_troubled(pair[0]), 0 if matcher.is_blind else _length(pair[0])),
    )
    for line, run in pairs[::-1] if matcher.is_blind and _is_troubled(pairs[-1][0]) else pairs:
        names = matcher.add(line)
        for told in run:
            told.name = names.get(told.name, told.name)
    return matcher.is_verbatim


def _is_troubled(line: list[ReadStep]) -> bool:
    return any(told.failed for told in line)


def _length(line: list[ReadStep]) -> int:
    return sum(told.aside <= 0 for told in line)


class _Matcher:
    def __init__(self, lines: list[list[ReadStep]], meaning: Meaning) -> None:
        self._meaning = meaning
        self._steps: list[_SharedStep] = []
        support = once_each([told.form for told in line] for line in lines)
        self.is_verbatim = share(support[t.form] > 1 for line in lines for t in line) >= VERBATIM
        self.is_blind = not (self.is_verbatim or meaning.model)
        """Only spelling ties the narrators together, so all are matched to the first alone."""
        self._runs_with: dict[str, set[int]] = {form: set() for form in support}
        for told in (told for line in lines for told in line):
            self._runs_with[told.form].add(told.run)

    def add(self, line: list[ReadStep]) -> dict[str, str]:
        """Matches a run's steps to the known ones, and returns the new name for each old one."""
        placed = self._by_form(line)
        placed |= self._by_meaning(line, placed)
        if self.is_blind and self._steps:
            return {told.name: step.name for told, step in placed.items()}
        position = 0
        for told in line:
            if told in placed:
                position = self._steps.index(placed[told]) + 1
            else:
                placed[told] = _SharedStep(told.name)
                self._steps.insert(position, placed[told])
                position += 1
            tellings = placed[told].tellings
            if len(tellings) < MAX_FORMS and all(told.form != other.form for other in tellings):
                tellings.append(told)
        return {told.name: step.name for told, step in placed.items()}

    def _by_form(self, line: list[ReadStep]) -> dict[ReadStep, _SharedStep]:
        """The known step for each one in the same words: the nth use is the nth such step."""
        steps: dict[str, list[_SharedStep]] = {}
        for step in self._steps:
            for told in step.tellings:
                steps.setdefault(told.form, []).append(step)
        placed, uses = {}, Counter[str]()
        for told in line:
            for step in steps.get(told.form, [])[uses[told.form] :][:1]:
                placed[told] = step
            uses[told.form] += 1
        return {told: step for step, told in {s: t for t, s in reversed(placed.items())}.items()}

    def _by_meaning(
        self, line: list[ReadStep], anchors: dict[ReadStep, _SharedStep]
    ) -> dict[ReadStep, _SharedStep]:
        taken = set(anchors.values())
        rest = _with_gaps(line, set(anchors))
        free = _with_gaps(self._steps, taken)
        if not 0 < len(rest) * len(free) <= MAX_PAIRS:
            return {}
        likeness = {(told, step): self._likeness(told, step) for told in rest for step in free}
        worth = {
            (told, step): self._worth(told, step, alike) - WRONG_PLACE * (rest[told] != free[step])
            for (told, step), alike in likeness.items()
        }
        placed = _in_order(list(rest), list(free), worth)
        for (told, step), alike in sorted(likeness.items(), key=lambda pair: -pair[1]):
            if alike >= OUT_OF_TURN and told not in placed and step not in placed.values():
                placed[told] = step
        fits = [*(likeness[pair] for pair in placed.items()), *[1.0] * len(anchors)]
        return placed if fits and (self.is_blind or fmean(fits) >= SAME_TASK) else {}

    def _worth(self, told: ReadStep, step: _SharedStep, likeness: float) -> float:
        """What pairing the two is worth. Their place counts too, but less for a possible aside."""
        if self.is_blind:
            return likeness * (likeness >= SPELLED_MATCH)
        doubts = sum(each.aside > 1 for each in (told, step.tellings[0]))
        is_unsure = max(told.aside, step.tellings[0].aside) > 0
        if likeness < (PLAIN_MATCH if self.is_verbatim or doubts == 2 else RELATED * is_unsure):
            return 0
        return (likeness + SAME_PLACE * len(step.tellings)) / (
            1 + (doubts == 1 and likeness < PLAIN_MATCH)
        )

    def _likeness(self, told: ReadStep, step: _SharedStep) -> float:
        """How alike the two are; below 0 if one run has both wordings, so that they are two."""
        if any(self._runs_with[told.form] & self._runs_with[o.form] for o in step.tellings):
            return -1
        return max(self._of_two(told, other) for other in step.tellings)

    def _of_two(self, one: ReadStep, other: ReadStep) -> float:
        if not (one.step.input or other.step.input):
            seen = one.step.observation, other.step.observation
            # A step that is worth a remark to one narrator often is to another.
            results = 0.5 + self._meaning.likeness(*seen) if all(seen) else 0
            return max(self._meaning.likeness(one.text, other.text), 0) + 0.2 * max(results, 0)
        if one.form.split()[:1] != other.form.split()[:1]:
            return -1  # another tool, or another program
        spelled = Meaning().likeness(one.form, other.form)
        return spelled if one.step.command else (1 + spelled) / 2


def _with_gaps(items: list[T], anchored: set[T]) -> dict[T, int]:
    """The items that are not anchored, each with the number of anchors before it."""
    found, gap = {}, 0
    for item in items:
        if item in anchored:
            gap += 1
        else:
            found[item] = gap
    return found


def _in_order(
    line: list[ReadStep], steps: list[_SharedStep], worth: dict[tuple[ReadStep, _SharedStep], float]
) -> dict[ReadStep, _SharedStep]:
    """The pairing that keeps both orders and is worth most."""
    best = [[0.0] * (len(steps) + 1) for _ in range(len(line) + 1)]
    for i in reversed(range(len(line))):
        for j in reversed(range(len(steps))):
            paired = best[i + 1][j + 1] + worth[line[i], steps[j]]
            best[i][j] = max(best[i + 1][j], best[i][j + 1], paired)
    placed, i, j = {}, 0, 0
    while i < len(line) and j < len(steps):
        if best[i][j] == best[i][j + 1]:
            j += 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            placed[line[i]] = steps[j]
            i, j = i + 1, j + 1
    return placed
