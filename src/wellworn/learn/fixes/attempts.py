"""The steps of an episode as attempts, each with the errors that it may have met."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wellworn.lessons.fixes.failure import Failure
from wellworn.model.episode import Step
from wellworn.model.fix import Change
from wellworn.shell import Command, only_reads
from wellworn.steps import files
from wellworn.steps.errors import Signature, failed_check
from wellworn.steps.verdict import reports_an_error

WINDOW = 8
"""How many steps after an error are searched for its remedy. Steps that only read are free."""
MAX_STEPS = 30

FIXER = "fixer"
"""The feature of a check's fixing form, as `ruff check --fix` is of `ruff check`."""

CausalLink = Literal["sole_cause", "possible_cause", "untried", "failed"]
"""How a remedy stands to its error in one run.

sole_cause: the error ended, and nothing else could have ended it. One such run is enough.
possible_cause: the error ended after it.
untried: it was done about the error, with no second try.
failed: the error came again.
"""


@dataclass(frozen=True, slots=True)
class Attempt:
    """A step, with its commands and its errors."""

    index: int
    step: Step
    failure: Failure
    """Its errors are empty when the step met none."""
    commands: tuple[Command, ...]
    only_looks: bool

    @property
    def passed(self) -> bool:
        step = self.step
        return not (step.declined or step.ok is False or self.failure.errors or self.ran_and_failed)

    @property
    def ran_and_failed(self) -> bool:
        """Whether checks ran, and some failed."""
        return bool(self.commands) and not self.only_looks and failed_check(self.step.observation)

    def meets(self, error: Signature) -> bool:
        return any(other.exact == error.exact for other in self.failure.errors)


class AttemptLog(NamedTuple):
    """An episode, as the search for its remedies needs it."""

    attempts: Sequence[Attempt]
    scratch: set[str]
    """The names of the files that it wrote whole."""
    root: str
    """The project's top folder."""


@dataclass(frozen=True, slots=True)
class Remedy:
    """Something that was done after an error. Stores hold these: a new field needs a default."""

    changes: tuple[Change, ...]
    features: tuple[str, ...]
    """What it does, in terms that are equal between runs. Runs vote on these."""
    link: CausalLink
    steps: tuple[int, ...]
    """Where it was done in the episode, and last where it was tried."""
    closeness: float = 1.0
    """From 0 to 1: how little else changed, and so how good an example it makes."""
    notes: tuple[str, ...] = ()
    held: str = ""
    """Why only a person may release it."""


class Recovery(NamedTuple):
    """What came of one error."""

    remedies: Sequence[Remedy] = ()
    ended: bool = False
    """The error was seen to go. With no remedy, an edit of the source or mere chance ended it."""
    command: Command | None = None
    """The one that failed."""


def attempt(index: int, step: Step) -> Attempt:
    output, failed = step.observation, step.ok is False
    if files.is_shell(step):
        line = step.command or ""
        failure = Failure.of("" if step.declined else output, line, failed=failed)
        return Attempt(index, step, failure, tuple(failure.commands), only_reads(line))
    if files.is_file_tool(step):
        return Attempt(index, step, Failure("", ()), (), not files.edited_files(step))
    failure = Failure.of(
        output if reports_an_error(step) else "", tool=step.action, input=step.input
    )
    return Attempt(index, step, failure, (), only_looks=False)


def window(attempts: Sequence[Attempt], start: int) -> Sequence[Attempt]:
    """The attempt at `start`, and those after it that may hold its remedy."""
    ahead = attempts[start : start + MAX_STEPS]
    acting = [i for i, each in enumerate(ahead) if not each.only_looks]
    return ahead[: acting[WINDOW] + 1] if len(acting) > WINDOW else ahead
