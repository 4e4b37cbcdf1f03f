"""States while they are being wired together, before they are frozen into a graph."""

from __future__ import annotations

from dataclasses import dataclass, field

from msgspec.structs import replace

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.building.checks import sight_name
from wellworn.graph.model import (
    DONE,
    Action,
    ActionGroup,
    Condition,
    Exit,
    ForEach,
    State,
    templates,
)
from wellworn.graph.model.conditions import any_of, opposite


@dataclass(slots=True, eq=False)
class ExitDraft:
    exit: Exit
    target: StateDraft | None = None
    """None while it leads to whatever comes next, which in the end is "done"."""
    seen: Condition | None = None
    """The last thing that a run which goes this way was seen to bring about."""
    said: str = ""
    """A name for the state that it has just reached."""


@dataclass(slots=True, eq=False)
class StateDraft:
    id: str
    name: str
    actions: list[tuple[Action, Column]] = field(default_factory=list)
    for_each: ForEach | None = None
    links: list[ExitDraft] = field(default_factory=list)
    effects: list[Condition] = field(default_factory=list)
    """What readings show once it is over."""
    result: str = ""
    """What is true once it is over, in words."""
    seen: Condition | None = None
    """What was last seen before it."""
    conditions: tuple[Condition, ...] = ()
    recognizable: bool = True
    is_wait: bool = False
    """It may go on for long, round after round."""
    is_main: bool = True
    """Every run passes through it."""

    def achieve(self, effect: Condition, *, is_wait: bool) -> None:
        self.effects, self.is_wait = list(effect.all_of or [effect]), is_wait
        self.result = " and ".join(map(_in_words, self.effects))

    def check(self) -> Condition | None:
        """The check in words of its last action, if it has one."""
        until = self.actions[-1][0].until if self.actions else None
        return until if until and until.sight() else None

    def link(self, way: Exit, target: StateDraft | None = None) -> ExitDraft:
        """Adds and returns an exit, with what a run has just seen when it takes it."""
        check = self.check()
        if way.kind == "advance":
            link = ExitDraft(way, target, check or self.seen, self.result)
        else:
            # Another method is taken up after the last failure, and a recovery after the first.
            signs = check.signs_of_failure()[:: -1 if way.kind == "switch" else 1] if check else ()
            link = ExitDraft(way, target, opposite(check) if check else None, sight_name(signs[:1]))
        self.links.append(link)
        return link

    def _last_seen(self) -> list[Condition]:
        """What was seen before the state, as a condition, unless its own check reopens that."""
        own = {part.sees for a, _ in self.actions if a.until for part in a.until.walk()} - {None}
        if self.seen is None or any(part.sees in own for part in self.seen.walk()):
            return []
        return [_brief(self.seen)]

    def frozen(self, objects: tuple[str, ...]) -> State:
        actions = tuple(action for action, _ in self.actions)
        return State(
            id=self.id,
            name=self.name,
            objects=objects,
            conditions=(*self.conditions, *self._last_seen()),
            recognizable=self.recognizable,
            groups=(ActionGroup(for_each=self.for_each, actions=actions),) if actions else (),
            exits=tuple(map(_exit, self.links)),
            support=max((action.support for action in actions), default=0),
        )


def _brief(condition: Condition) -> Condition:
    """A check without its other wordings, which only the judging of a report needs."""
    if condition.sees is not None:
        return Condition(sees=condition.sees)
    if condition.negated:
        return Condition(negated=_brief(condition.negated))
    return any_of(map(_brief, condition.any_of)) or condition


def _in_words(effect: Condition) -> str:
    subject = (effect.check or "").replace(".", " ").replace("_", " ")
    if isinstance(effect.equals, bool):
        thing, _, trait = subject.partition(" ")
        verb, rest = trait.split(" ", 1) if trait.startswith(("has ", "is ")) else ("is", trait)
        denial = "" if effect.equals else "no " if verb == "has" else "not "
        return f"{thing} {verb} {denial}{rest}"
    if effect.equals is not None:
        return f"{subject} is {templates.show(effect.equals)}"
    level = effect.at_most if effect.at_least is None else effect.at_least
    return f"{subject} reaches {templates.show(level)}" if level is not None else ""


def _exit(link: ExitDraft) -> Exit:
    if link.exit.kind == "abort":
        return link.exit
    return replace(link.exit, to=link.target.id if link.target else DONE)
