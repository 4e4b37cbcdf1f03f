"""All that a guide remembers of one run.

Saving a run writes exactly this, and later releases must resume it: keep each field's name, give
every new field a default, and key mappings by text, as JSON does.
"""

from dataclasses import dataclass, field
from typing import Any, Literal
from uuid import uuid4

from wellworn.graph.model import Condition
from wellworn.graph.model.world import HERE
from wellworn.model.codec import to_json
from wellworn.model.episode import Start, Step
from wellworn.model.instant import Instant, now

RUN_FORMAT = 1

Ending = Literal["", "done", "lost", "aborted"]
Purpose = Literal["action", "verify", "look", "move", "unblock", "reveal", "other"]


@dataclass(slots=True, kw_only=True)
class PendingAction:
    """Something that the executor was told to do, and has not reported on yet."""

    purpose: Purpose
    text: str
    reason: str = ""
    name: str = ""
    node: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    arguments: dict[str, Any] = field(default_factory=dict)
    """Those of the parameters that the text does not hold."""
    awaiting: Condition | None = None
    subject: str = ""
    """The way that a move takes, the thing that is looked into, or the value that is asked for."""
    answer: str = ""
    """What is being said to a question that the action brought back."""
    answers: int = 0
    since: float = 0
    open_exits: list[int] = field(default_factory=list)
    """The exits that held already when it began, and so cannot be what ends it."""
    is_reported: bool = False
    """The executor has said that this is what it did."""

    @property
    def spoken(self) -> str:
        """What the executor is to do now, with a tool's arguments."""
        listed = ", ".join(f"{name}={to_json(value)}" for name, value in self.arguments.items())
        return self.answer or (f"{self.text}({listed})" if listed else self.text)


@dataclass(slots=True, kw_only=True)
class ActionProgress:
    """The work on one action."""

    tries: int = 0
    wording: int = 0
    refused: list[str] = field(default_factory=list)
    is_unsettled: bool = False
    """It was carried out, and its effect has yet to be judged."""
    doubt: Literal["", "unclear", "contradicted"] = ""
    """Why the executor is being asked whether it worked."""
    is_asked_twice: bool = False
    is_prepared: bool = False
    searched: list[str] = field(default_factory=list)
    may_open: bool = False
    """It was refused, and something that it names is closed."""
    detour: str = ""
    """Where to try it again, after it was refused in its usual place."""
    rejected: list[str] = field(default_factory=list)
    """Things that were picked for it and turned down."""


@dataclass(slots=True, kw_only=True)
class StateVisit:
    """One stay in a state. A retry starts a new round of the same visit."""

    state: str = ""
    since: float = 0
    failure: str = ""
    """Why the last action failed; empty if it did not."""
    attempts: dict[str, ActionProgress] = field(default_factory=dict)
    items: dict[str, int] = field(default_factory=dict)
    """How many items each for-each group has finished, by the group's position."""
    replies: dict[str, str] = field(default_factory=dict)
    first_replies: dict[str, str] = field(default_factory=dict)
    verifications: int = 0
    verdicts: dict[str, bool] = field(default_factory=dict)
    """What the executor said of the conditions that it was asked to verify."""


@dataclass(slots=True, kw_only=True)
class Surroundings:
    """What the run has found out about a world of places."""

    place: str = ""
    scenes: dict[str, str] = field(default_factory=dict)
    is_fresh: bool = False
    """Nothing was done since the present place was last described."""
    links: dict[str, dict[str, str]] = field(default_factory=dict)
    """Place, way, and where it leads: empty while that is unknown."""
    blocked: dict[str, int] = field(default_factory=dict)
    """How many times each way out of a place was refused."""
    unblocking: str = ""
    opened: list[str] = field(default_factory=list)
    picked: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True, kw_only=True)
class GuideRun:
    format: int = RUN_FORMAT
    id: str = field(default_factory=lambda: str(uuid4()))
    at: Instant = field(default_factory=now)
    goal: str
    time: float = 0
    """Seconds since the run began."""
    values: dict[str, Any] = field(default_factory=dict)
    readings: dict[str, Any] = field(default_factory=dict)
    has_readings: bool = False
    observation: str = ""
    true_since: dict[str, float] = field(default_factory=dict)
    asked: list[str] = field(default_factory=list)
    """Unknown values that a verification has asked for already."""
    seen: dict[str, bool] = field(default_factory=dict)
    """What was last found of each `sees`."""
    interrupted: list[str] = field(default_factory=list)
    """The states that were left to restore a condition, and will be taken up again."""
    visit: StateVisit = field(default_factory=StateVisit)
    advice: PendingAction | None = None
    done: list[str] = field(default_factory=list)
    """The actions that are over, of this state and of those ahead."""
    spent: list[str] = field(default_factory=list)
    """The irreversible actions that were carried out."""
    wordings: dict[str, int] = field(default_factory=dict)
    """The wording of each action that last worked."""
    taken: dict[str, int] = field(default_factory=dict)
    """How often each exit was taken, and each state slipped from."""
    surroundings: Surroundings = field(default_factory=Surroundings)
    ending: Ending = ""
    why: str = ""
    start: Start | None = None
    steps: list[Step] = field(default_factory=list)

    def value(self, name: str) -> Any:
        """A parameter, a capture, the present place or a reading; None while unknown."""
        if name in self.values:
            return self.values[name]
        return self.surroundings.place or None if name == HERE else self.readings.get(name)
