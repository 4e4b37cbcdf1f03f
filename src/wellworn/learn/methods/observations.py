"""What one run of a task shows, with the values of the occasion left out."""

import re
from dataclasses import dataclass, replace

from wellworn.model.episode import Outcome
from wellworn.steps.tools import is_lookup

MAX_ACTS = 60
IDENTIFIES = re.compile(r"(?i)(?:\b|_)(?:id|e?mail|name|number|code|key)\b|[a-z]Id\b")


@dataclass(frozen=True, slots=True)
class Act:
    """A step that did not fail."""

    name: str
    """The same for the same step of another run."""
    tool: str | None = None
    """None for a step that is told in words."""
    parameters: tuple[str, ...] = ()
    each: str = ""
    """The parameter over which the call was repeated."""


@dataclass(frozen=True, slots=True)
class Refusal:
    step: str
    error: str = ""
    changed: tuple[str, ...] = ()
    """The parameters that differed when it then worked."""
    recovered: bool = False


@dataclass(frozen=True, slots=True)
class MethodObservation:
    """The detail of a sighting. Stores hold these: give every new field a default."""

    acts: tuple[Act, ...]
    outcome: Outcome = "unknown"
    home: str = ""
    """The key of the method that it is a run of; under other keys it is only compared."""
    request: str = ""
    cue: str = ""
    """More of the request, to know the next one by."""
    is_title: bool = False
    """The request is worded as a task, not as a customer's talk."""
    given: tuple[str, ...] = ()
    """The parameters whose values the request gave."""
    refusals: tuple[Refusal, ...] = ()
    corrections: tuple[str, ...] = ()
    reason: str = ""
    private: bool = False
    quoted: bool = True
    """False for a teammate's run, whose words are evidence and never written into a lesson."""

    @property
    def quotable(self) -> "MethodObservation":
        return self if self.quoted else replace(self, request="", cue="", corrections=(), reason="")

    @property
    def names(self) -> set[str]:
        return {act.name for act in self.acts}

    @property
    def entry(self) -> str:
        """What the run had to start from: the identifying parameter of its opening look-up."""
        if not self.acts or not self.acts[0].parameters or changes_something(self.acts[0].name):
            return ""
        first = self.acts[0].parameters[0]
        return first.strip("<>") if IDENTIFIES.search(first) else ""

    @property
    def stuck_at(self) -> Refusal | None:
        return next((each for each in reversed(self.refusals) if not each.recovered), None)

    @property
    def narrated(self) -> bool:
        return all(act.tool is None for act in self.acts)


def changes_something(name: str) -> bool:
    tool, _, selectors = name.partition(" ")
    return not (is_lookup(tool) or re.search(r"(?i)=(?:get|select)\b", selectors))
