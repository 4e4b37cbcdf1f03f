"""An episode: one run of a task, whoever did it."""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args
from uuid import UUID

from wellworn.errors import InputError
from wellworn.model.arguments import checked_choice, checked_kind
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.ids import NIL, derived_id
from wellworn.model.instant import Instant

Outcome = Literal["success", "failure", "unknown"]
Basis = Literal["observed", "stated"]


def checked_outcome(outcome: object) -> Outcome:
    known: tuple[Outcome, ...] = get_args(Outcome)
    return checked_choice(outcome, "an outcome", known)


@dataclass(frozen=True, slots=True)
class Start:
    """The world before the first step."""

    observation: str = ""
    state: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Step:
    action: str
    """A tool's name, or what a person did, in words."""
    input: dict[str, Any] = field(default_factory=dict)
    ok: bool | None = None
    """What the source says of whether the step worked. A pipe can hide a failure from it."""
    observation: str = ""
    note: str = ""
    """What the actor said about the step."""
    state: dict[str, Any] = field(default_factory=dict)
    """What was observed to be true afterwards, by "object.property"."""
    time: float | None = None
    """Seconds since the run began."""
    exit_code: int | None = None
    declined: bool = False
    """The step never ran to its end: a person, a hook or a policy refused it, or it was stopped."""
    prompt: str = ""
    """What the user said since the step before: an approval, an addition or a correction."""
    offers: tuple[str, ...] = ()
    """The ids, or their prefixes, of the advice that wellworn gave since the step before."""
    cancelled: bool = False
    """It was declined, but nobody refused it: it was cut short, or a call beside it failed."""
    hearsay: str = ""
    """A program, package or address that it runs, which the agent knew only from tool output."""
    undone: bool = False
    """The user rewound the conversation to before it. It then counts as cancelled."""

    @property
    def command(self) -> str | None:
        """The command line of a shell step."""
        command = self.input.get("command")
        return command if isinstance(command, str) else None


@dataclass(frozen=True, slots=True)
class Episode:
    goal: str
    steps: tuple[Step, ...]
    id: str = ""
    """The run's name in its source."""
    outcome: Outcome = "unknown"
    basis: Basis | None = None
    """Where the outcome comes from: exit codes, tests or a reward, or somebody's word."""
    at: Instant | None = None
    start: Start = field(default_factory=Start)
    result: str = ""
    """How it ended, in words: the agent's last message, or the text given with the outcome."""
    reply: str = ""
    """What the user said after the last step."""
    conversation: str = ""
    """The client's id of the conversation that held this task."""
    folder: str = ""
    """The working directory."""
    source: str = ""
    """The format that it was read from, such as "claude-code"."""
    uuid: UUID = NIL
    """The run's id in a store. It is the same when a copy is read, or the run has gone on."""
    explained: bool | None = None
    """For an outcome that was set afterwards, whether `result` gives the reason; else None."""
    delegated: bool = False
    """It is a subagent's run, so its prompts are another agent's words and no person's."""
    former_uuid: UUID | None = None
    """The `uuid` that 0.1.0 gave the run, if another. A store that has it keeps using it."""
    end_user: str = ""
    """Whom the source says that the agent served. Learning stores the episode as that subject's."""

    def __post_init__(self) -> None:
        is_a_sequence = isinstance(self.steps, tuple | list)
        if not is_a_sequence or not all(isinstance(step, Step) for step in self.steps):
            raise InputError("an episode's steps must be a tuple of `Step`")
        checked_kind(self.start, "an episode's start", Start)
        if self.uuid == NIL:
            object.__setattr__(self, "uuid", derived_id("episode", self._identity()))

    def _identity(self) -> str:
        # Two files may each have a "run-1", so a name alone does not identify a run.
        if self.id:
            steps = [(step.action, step.input) for step in self.steps[:1]]
            return json.dumps([self.id, self.goal, self.at, steps], sort_keys=True, default=str)
        whole = [(step.action, step.input, step.observation, step.state) for step in self.steps]
        return json.dumps([self.goal, self.at, self.result, whole], sort_keys=True, default=str)


def checked_episode(episode: object) -> Episode:
    """A type-checked copy of an episode, for one that a caller built by hand."""
    given = to_builtins(checked_kind(episode, "an episode", Episode))
    return from_data(Episode, given, "the episode")


def with_stated_outcome(episode: Episode, outcome: Outcome) -> Episode:
    return replace(episode, outcome=outcome, basis=None if outcome == "unknown" else "stated")
