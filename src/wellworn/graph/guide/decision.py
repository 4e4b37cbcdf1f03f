"""What the guide answers, and who chooses where the graph leaves more than one way open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from wellworn.graph.model import Condition

DecisionKind = Literal["act", "verify", "done", "lost"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    kind: DecisionKind
    action: str = ""
    """What to do, with its values filled in. Empty for "done" and "lost"."""
    name: str = ""
    """The action as the graph words it, the same in every run: what a program dispatches on."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The action's arguments, and the value of each `{name}` in it."""
    milestone: str = ""
    state: str = ""
    node: str = ""
    """The id of the action that this decision does or leads up to."""
    awaiting: Condition | None = None
    """What the action is to bring about, or the verification to settle."""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Option:
    id: str
    """The id of one of the graph's states or actions."""
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Dilemma:
    goal: str
    question: str
    observation: str
    readings: Mapping[str, Any]
    options: tuple[Option, ...]
    """Two or more. The guide's own preference is first."""


class Reasoner(Protocol):
    def choose(self, dilemma: Dilemma) -> Option:
        """One of the dilemma's options. Any other answer counts as the first option."""


class DefaultReasoner:
    """Always agrees with the guide, so that a run can be repeated exactly."""

    def choose(self, dilemma: Dilemma) -> Option:
        return dilemma.options[0]
