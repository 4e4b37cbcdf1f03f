"""Builds states from stages, and joins them with exits."""

from collections import defaultdict
from statistics import median

from msgspec.structs import replace

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.building.checks import check_of, state_name
from wellworn.graph.compile.building.drafts import ExitDraft, StateDraft
from wellworn.graph.compile.building.milestones import headline, sentence
from wellworn.graph.compile.building.wording import ActionWriter
from wellworn.graph.compile.flow.endings import LoopEnd
from wellworn.graph.compile.flow.stages import FAILED, SPARE_TRIES, FailurePlan, Stage
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.compile.sensing.channels import rounded
from wellworn.graph.compile.values.abstraction import item_name
from wellworn.graph.model import Action, Condition, Exit, ForEach, language
from wellworn.graph.model.conditions import any_of, opposite
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.tally import commonest, quantile
from wellworn.graph.traces import RunTrace

GuardedStages = list[tuple[Condition | None, list[Stage]]]

# A world can be several times slower than any that was demonstrated, and the task still possible.
PATIENCE = 10
FEWEST_ROUNDS = 50
# Without a condition to wait for, patience only wastes steps.
BLIND_PATIENCE = 2


class Wiring:
    """Lays states down in order. `_open` holds the exits that lead to whatever comes next."""

    def __init__(self, knowledge: Knowledge, ids: UniqueNames) -> None:
        self._knowledge = knowledge
        self._ids = ids
        self._writer = ActionWriter(knowledge, ids)
        self._open: list[ExitDraft] = []
        self._plain: StateDraft | None = None
        self._alternative: StateDraft | None = None
        self._depth = 0
        self._firsts: dict[Stage, StateDraft] = {}
        self.drafts: list[StateDraft] = []

    def cut(self) -> None:
        """Makes the next action begin a new state."""
        self._plain = None

    def add(self, stage: Stage, *, is_last: bool = False) -> None:
        alternative, self._alternative = self._alternative, None
        if stage.is_returned_to:
            self.cut()
        position = len(self.drafts)
        if stage.trouble:
            self._add_attempt(stage, stage.trouble)
        elif stage.each:
            draft = self._begin(self._actions(stage.columns))
            draft.for_each = ForEach(name=item_name(stage.each), of=stage.each)
            self._open = [draft.link(Exit())]
        elif self._is_loop(stage, is_last):
            self._add_loop(stage, alternative, is_last)
        else:
            self._add_step(stage.columns[0])
        if stage.is_returned_to:
            self._firsts[stage] = self.drafts[position]

    def _is_loop(self, stage: Stage, is_last: bool) -> bool:
        """Whether the stage needs a looping state. One counted step does not."""
        is_open_ended = is_last and self._knowledge.world is not None
        return bool(stage.ending or (stage.rounds and (len(stage.columns) > 1 or is_open_ended)))

    def add_fork(self, branches: GuardedStages) -> None:
        if len(self._open) == 1 and self._open == self.drafts[-1].links:
            decider = self.drafts[-1]  # it has one plain exit, which the branches take over
            decider.links.clear()
        else:
            decider = self._begin([], "Choose the way")
        ends: list[ExitDraft] = []
        for guard, stages in branches:
            ends += self._add_side(decider.link(Exit(when=guard)), stages)
        if branches[-1][0] is not None:
            ends.append(decider.link(Exit()))
        self._open = ends

    def _add_side(self, entry: ExitDraft, stages: list[Stage]) -> list[ExitDraft]:
        """Lays down stages that only some runs pass through, and returns their loose ends."""
        self._open, self._depth = [entry], self._depth + 1
        self.cut()
        for stage in stages:
            self.add(stage)
        self.cut()
        self._depth -= 1
        return self._open

    def _begin(self, actions: list[tuple[Action, Column]], name: str = "") -> StateDraft:
        said = next((link.said for link in self._open if link.said), "")
        name = name or sentence(said) or self._ready_for(actions[0][0])
        draft = StateDraft(
            self._ids.take(f"at-{language.slug(name, 4)}"), name, actions, is_main=not self._depth
        )
        if all(link.seen for link in self._open):
            draft.seen = any_of(link.seen for link in self._open if link.seen)
        for link in self._open:
            link.target = draft
        self._open, self._plain = [], None
        self.drafts.append(draft)
        return draft

    def _ready_for(self, action: Action) -> str:
        name = headline(action.phrase() if "command" in action.parameters else action.do)
        return name if self._knowledge.world else f"Ready for: {name}"

    def _checked(self, action: Action, column: Column, *, always: bool = False) -> Action:
        """The action with what was seen after it, unless sensors watch the task."""
        if action.until or action.times > 1 or (self._knowledge.sensors.is_dense and not always):
            return action
        return replace(action, until=check_of(column, self._knowledge))

    def _actions(
        self, columns: list[Column], *, is_loop: bool = False
    ) -> list[tuple[Action, Column]]:
        found = []
        for column in columns:
            action = self._writer.action(column)
            if not (is_loop and len(columns) == 1):
                action = replace(action, times=self._times(column))
            found.append((action, column))
            if self._knowledge.pool.used(column, is_view=True):
                found.append((self._writer.look(column), Column()))
        return found

    def _times(self, column: Column) -> int:
        counts = [len(move.repeats) + 1 for move in column.members]
        usual, agreement = commonest(counts)
        if agreement >= 0.5:
            return usual
        # In a world of commands a repeated step is mostly a wait, and too long does less harm.
        return int(quantile(counts, 0.75) if self._knowledge.world else median(counts))

    def _with_effect(self, action: Action, column: Column) -> Action:
        moves = [
            m for m in column.members if not m.failed or (m.setback and m.setback.kind != "switch")
        ]
        effect = self._knowledge.sensors.effect(moves, is_gradual=False) if moves else None
        if effect is None:
            return action
        is_wait = column.is_repeated or self._knowledge.sensors.is_wait(column.first)
        timeout = _timeout([column]) if is_wait or effect.tolerance else None
        limit = FEWEST_ROUNDS if is_wait else None
        return replace(action, until=effect, times=1, limit=limit, timeout=timeout)

    def _add_step(self, column: Column) -> None:
        (action, _), *look = self._actions([column])
        action = self._checked(self._with_effect(action, column), column)
        if self._plain and not action.effect():
            draft = self._plain
            draft.actions += [(action, column), *look]
            draft.links.clear()
        else:
            draft = self._begin([(action, column), *look])
        draft.result = state_name(column, action.until)
        if effect := action.effect():
            draft.achieve(effect, is_wait=bool(action.limit))
        self._open = [draft.link(Exit())]
        self._plain = None if action.until else draft

    def _add_loop(self, stage: Stage, alternative: StateDraft | None, is_last: bool) -> None:
        ending, most = stage.ending, max(stage.rounds)
        actions = self._actions(stage.columns, is_loop=True)
        if ending and self._add_watched_loop(actions, ending, most):
            return
        if ending and ending.needs_look:
            actions.append((self._writer.look(Column()), Column()))
        timeout = _timeout(stage.columns) if ending else None
        draft = self._begin([(replace(a, timeout=timeout), column) for a, column in actions])
        draft.is_wait = True
        if ending and set(ending.condition.names()) & set(self._knowledge.sensors.channels):
            draft.achieve(ending.condition, is_wait=True)
        ends = [draft.link(Exit(when=ending.condition))] if ending else []
        if ending and ending.is_sure:
            limit = max(PATIENCE * most, FEWEST_ROUNDS)
        elif self._knowledge.world and (ending or is_last):
            limit = BLIND_PATIENCE * most
        else:
            limit = int(median(stage.rounds)) - 1
        if limit:
            draft.link(Exit(kind="retry", limit=limit, timeout=timeout), draft)
        if alternative and (ending or is_last):
            draft.link(
                Exit(kind="switch", limit=1, note="The wait is getting nowhere."), alternative
            )
        if not (ending and ending.is_sure):
            ends.append(draft.link(Exit()))
        self._open = ends

    def _add_watched_loop(
        self, actions: list[tuple[Action, Column]], ending: LoopEnd, most: int
    ) -> bool:
        """Adds a loop that a person ends on seeing something. False if it is no such loop."""
        *lead, (last, column) = actions
        is_told = not (ending.condition.names() or column.first.step.input)
        last = self._checked(replace(last, times=1), column, always=True) if is_told else last
        if last.until is None:
            return False
        draft = self._begin([*lead, (last, column)])
        draft.is_wait, draft.result = True, state_name(column, last.until)
        draft.link(Exit(kind="retry", when=FAILED, limit=PATIENCE * most), draft)
        self._open = [draft.link(Exit())]
        return True

    def _add_attempt(self, stage: Stage, trouble: FailurePlan) -> None:
        *lead, (last, column) = self._actions(stage.columns)
        effect = (
            self._with_effect(last, column).until if not lead and not trouble.alternative else None
        )
        last = self._checked(replace(last, until=effect), column, always=True)
        last = replace(last, confirm=_is_guess(last, column, trouble))
        draft = self._begin([*lead, (last, column)])
        draft.result, sign = state_name(column, last.until), trouble.sign
        if effect:
            draft.achieve(effect, is_wait=False)
        again = self._firsts[trouble.back_to] if trouble.back_to else draft
        if trouble.alternative:
            # The method's last check decides on the switch, so no earlier one may end the run.
            for part in self.drafts[self.drafts.index(again) : -1]:
                part.actions = [(_as_a_try(action), column) for action, column in part.actions]
        note = "" if trouble.alternative else trouble.remark
        ends: list[ExitDraft] = []
        if trouble.retries and trouble.recovery:
            entry = draft.link(Exit(kind="recover", when=sign, limit=trouble.retries, note=note))
            for link in self._add_side(entry, trouble.recovery):
                link.target = again
                link.exit = link.exit if link.exit.when else Exit(kind="retry")
        elif trouble.retries:
            draft.link(Exit(kind="retry", when=sign, limit=trouble.retries, note=note), again)
        if trouble.alternative:
            entry = draft.link(Exit(kind="switch", when=sign, note=trouble.remark))
            ends = self._add_alternative(entry, trouble)
            self._alternative = entry.target
        elif last.optional:
            ends = [draft.link(Exit(when=sign))]
        else:
            draft.link(Exit(kind="abort", when=sign, note="The retries are used up."))
        if not draft.result and ends:
            draft.result = ends[0].said  # both methods are for the same thing
        self._open = [draft.link(Exit()), *ends]
        for end in ends:
            end.seen = None if last.until and end.seen == opposite(last.until) else end.seen

    def _add_alternative(self, entry: ExitDraft, trouble: FailurePlan) -> list[ExitDraft]:
        """Lays down the other method, with its check in a state of its own; returns its ends."""
        stages = trouble.alternative
        at = next(
            (n for n, s in enumerate(stages) if trouble.checks & {*s.columns[-1].members}), -1
        )
        if self._knowledge.world or at < 0 or stages[at].rounds or stages[at].trouble:
            return self._add_side(entry, stages)
        self._open = self._add_side(entry, stages[:at])
        *lead, (last, column) = self._actions(stages[at].columns)
        last = self._checked(last, column, always=not self._knowledge.sensors.is_dense)
        draft = self._begin([*lead, (last, column)])
        draft.is_main, draft.result = False, state_name(column, last.until)
        draft.link(Exit(kind="retry", when=trouble.sign, limit=SPARE_TRIES), entry.target)
        draft.link(Exit(kind="abort", when=trouble.sign, note="Neither method works."))
        return self._add_side(draft.link(Exit()), stages[at + 1 :])


def _as_a_try(action: Action) -> Action:
    is_checked_in_words = action.until and not action.effect()
    return replace(action, optional=True, limit=1) if is_checked_in_words else action


def _is_guess(action: Action, column: Column, trouble: FailurePlan) -> bool:
    """Whether steps are skipped only because one report read badly, and no run did without them."""
    failures = [f for move in column.members if move.setback for f in move.setback.failures]
    is_unflagged = len(failures) == 1 and failures[0].step.ok is None
    is_unshown = action.until and (action.until.negated or len(column.members) == 1)
    return bool(trouble.alternative and is_unflagged and is_unshown)


def _timeout(columns: list[Column]) -> float | None:
    """The seconds that a wait may take; None unless the demonstrations were timed."""
    totals: dict[RunTrace, float] = defaultdict(float)
    for move in (move for column in columns for move in column.members):
        totals[move.trace] += sum(part.duration or 0 for part in move.everything())
    longest = max(totals.values())
    return rounded(PATIENCE * longest) if longest > 0 else None
