"""Lines the traces up, so that each column holds the moves that are one step of the task."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

from wellworn.graph.model import language, templates
from wellworn.graph.tally import commonest, once_each
from wellworn.graph.traces import ANY_THING, RunTrace, TraceMove, verb_of
from wellworn.text.sets import jaccard

# Beyond these the profile stops growing, which keeps the cost of each trace bounded.
MAX_COLUMNS = 2000
MAX_FORMS = 8
# Among many runs, a step that fewer than this share of them take is not worth a column.
RARE = 0.04
# A step that this share of the runs word alike is that step, and no variant of another.
SETTLED = 0.6
# A step is in a loop if this share of the runs repeat it; for the rest, once was enough.
LOOPED = 0.3
STEADY = 0.7
# A step that this share of the runs come back to is two steps with the same words.
TWICE = 0.4


@dataclass(slots=True, eq=False)
class Column:
    moves: dict[RunTrace, TraceMove] = field(default_factory=dict)
    forms: list[str] = field(default_factory=list)

    def add(self, move: TraceMove) -> None:
        self.moves[move.trace] = move
        if move.key not in self.forms and len(self.forms) < MAX_FORMS:
            self.forms.append(move.key)

    @property
    def members(self) -> list[TraceMove]:
        return list(self.moves.values())

    @property
    def is_repeated(self) -> bool:
        """Whether the step is part of a loop, and not just done twice by someone's mistake."""
        repeated = sum(len(move.rounds) > 1 for move in self.moves.values())
        fewest = 1 if len(self.moves) < 3 else 2
        return repeated >= max(fewest, LOOPED * len(self.moves))

    @property
    def is_led(self) -> bool:
        """Whether the leading run takes the step, or has left it untold."""
        return any(trace.leads or move.fills_gap for trace, move in self.moves.items())

    @property
    def first(self) -> TraceMove:
        return next(iter(self.moves.values()))


def align(runs: list[list[TraceMove]], *, is_loose: bool) -> list[Column]:
    """The runs' moves in columns. With `is_loose`, one verb with other words may be one step."""
    runs = [run for run in runs if run]
    if not runs:
        return []
    profile = _Profile(runs, is_loose)
    for run in sorted(runs, key=profile.oddness):
        profile.add(run)
    return _merge_variants(profile.columns, is_loose, len(runs))


class _Profile:
    def __init__(self, runs: list[list[TraceMove]], is_loose: bool) -> None:
        self.columns: list[Column] = []
        self._is_loose = is_loose
        self._count = len(runs)
        self._support = once_each([move.key for move in run] for run in runs)
        twice = once_each(
            [k for k, n in Counter(m.key for m in run).items() if n > 1] for run in runs
        )
        self._single = {key for key, n in self._support.items() if twice[key] < TWICE * n}
        counts: dict[str, list[int]] = defaultdict(list)
        for run in runs:
            for verb, count in Counter(map(verb_of, run)).items():
                counts[verb].append(count)
        # The verbs that the runs use equally often: their nth uses are likely one step.
        self._steady = {verb for verb, own in counts.items() if commonest(own)[1] >= STEADY}

    def oddness(self, run: list[TraceMove]) -> float:
        """A sort key that puts typical runs first, so that they set the pattern for the rest."""
        return sum(
            0.5 - self._support[key] / self._count for key in dict.fromkeys(m.key for m in run)
        )

    def add(self, run: list[TraceMove]) -> None:
        run = [
            move for move in run if self._support[move.key] >= RARE * self._count or self._is_loose
        ]
        placed = self._by_key(run) if not self._is_loose else {}
        rest = [move for move in run if move not in placed]
        if any(self._is_loose or move.key not in self._single for move in rest):
            placed = {**self._in_order(run), **placed}
        self._place_strays(run, placed)
        position = 0
        for move in run:
            if move in placed:
                placed[move].add(move)
                position = self.columns.index(placed[move]) + 1
            elif self._is_extra(move, run):
                next(other for other in run if other.key == move.key).merged.append(move)
            elif len(self.columns) < MAX_COLUMNS:
                self.columns.insert(position, Column({move.trace: move}, [move.key]))
                position += 1

    def _is_extra(self, move: TraceMove, run: list[TraceMove]) -> bool:
        """Whether the move repeats a step that most runs do once."""
        if self._is_loose or move.key not in self._single:
            return False
        return next(other for other in run if other.key == move.key) is not move

    def _by_key(self, run: list[TraceMove]) -> dict[TraceMove, Column]:
        columns = {c.forms[0]: c for c in self.columns if c.forms[0] in self._single}
        firsts = {move.key: move for move in reversed(run)}
        return {move: columns[key] for key, move in firsts.items() if key in columns}

    def _place_strays(self, run: list[TraceMove], placed: dict[TraceMove, Column]) -> None:
        """Adds to `placed` the moves that were done out of turn, each in its usual column."""
        used = set(placed.values())
        for move in run:
            if move not in placed and move.key in self._single and ANY_THING not in move.key:
                column = next(
                    (c for c in self.columns if move.key in c.forms and c not in used), None
                )
                if column and not self._is_extra(move, run):
                    placed[move] = column
                    used.add(column)

    def _in_order(self, run: list[TraceMove]) -> dict[TraceMove, Column]:
        """The pairing of moves with columns, both in their order, that fits best."""
        fits = {key: [self._fit(key, c) for c in self.columns] for key in {m.key for m in run}}
        best = [[0.0] * (len(self.columns) + 1)]
        for move in reversed(run):
            below, row, fit = best[-1], [0.0] * (len(self.columns) + 1), fits[move.key]
            for n in reversed(range(len(self.columns))):
                row[n] = max(below[n], row[n + 1], below[n + 1] + fit[n])
            best.append(row)
        placed, n = {}, 0
        for index, move in enumerate(run):
            row, below, fit = best[len(run) - index], best[len(run) - index - 1], fits[move.key]
            for at in range(n, len(self.columns)):
                if fit[at] and row[at] == below[at + 1] + fit[at]:
                    placed[move], n = self.columns[at], at + 1
                    break
                if row[at] > row[at + 1]:
                    break
        return {
            move: column
            for move, column in placed.items()
            if self._is_loose or move.key not in self._single
        }

    def _fit(self, key: str, column: Column) -> float:
        weight = 1 + len(column.moves) / self._count
        if key in column.forms:
            return weight
        if not self._is_loose:
            return 0
        return weight * max(self._likeness(key, form) for form in column.forms)

    def _likeness(self, key: str, form: str) -> float:
        fit, verb = _compare(key, form)
        is_settled = max(self._support[key], self._support[form]) >= SETTLED * self._count
        if fit < 0:
            is_open = not is_settled or ANY_THING in key or ANY_THING in form
            return -fit * 0.3 if language.stem(verb) in self._steady and is_open else 0
        return fit * 0.8


@lru_cache(maxsize=65536)
def _compare(key: str, form: str) -> tuple[float, str]:
    """The likeness of two keys, and their verb. Below 0 if each has a word of its own."""
    one, other = language.words(key), language.words(form)
    if one[:1] != other[:1] or not one:
        return 0, ""
    names = [set(templates.names(text)) - {"_"} for text in (key, form)]
    if names[0] - names[1] and names[1] - names[0]:
        return 0, ""
    first, second = (set(language.content(text)) for text in (key, form))
    likeness = max(jaccard(one, other), 0.2)
    is_within = first <= second or second <= first
    return likeness if is_within and not _swaps_roles(one, other) else -likeness, one[0]


def _swaps_roles(one: list[str], other: list[str]) -> bool:
    """Whether object and target both differ, as in "lid on jar" and "jar with lid on top"."""
    first, second = (_arguments(words) for words in (one, other))
    return min(len(first), len(second)) > 1 and all(first[n].isdisjoint(second[n]) for n in (0, -1))


def _arguments(words: list[str]) -> list[set[str]]:
    runs = groupby(words[1:], key=language.PREPOSITIONS.__contains__)
    return [set(run) for is_preposition, run in runs if not is_preposition]


def _merge_variants(columns: list[Column], is_loose: bool, count: int) -> list[Column]:
    """Joins nearby columns that no run has both of, and that say the same in other words."""
    kept: list[Column] = []
    for column in columns:
        rivals = [other for other in kept[-4:] if other.moves.keys().isdisjoint(column.moves)]
        twin = next((o for o in reversed(rivals) if _is_variant(o, column, is_loose)), None)
        if twin is None or len(twin.moves) + len(column.moves) > count:
            kept.append(column)
        else:
            for move in column.members:
                twin.add(move)
    return kept


def _is_variant(one: Column, other: Column, is_loose: bool) -> bool:
    first, second = one.first, other.first
    if first.key == second.key:
        return True
    # Other narration has been matched by the reading.
    if not (is_loose and first.known and first.known.keys() == second.known.keys()):
        return False
    ours, theirs = (set(language.content(move.key)[1:]) for move in (first, second))
    ends = {tuple(language.words(move.key)[-1:]) for move in (first, second)}
    return len(ours & theirs) > 1 and (ours <= theirs or theirs <= ours) and len(ends) == 1
