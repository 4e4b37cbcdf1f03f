"""The control group: the commands that have lately worked in a project, and what they printed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

from wellworn.learn.fixes.attempts import Attempt
from wellworn.lessons.fixes.forms import BARE_GROUP, has_bare_group, has_sign, normal_form
from wellworn.lessons.fixes.triggers import key_of
from wellworn.model.fix import Sign, Trigger
from wellworn.model.instant import Instant
from wellworn.model.sighting import Sighting
from wellworn.steps.errors import signature
from wellworn.steps.errors.candidates import hides_status
from wellworn.steps.errors.lines import error_like_lines

CONTROL_EPISODES = 300
"""How many of the latest episodes are read, so that the cost does not grow with the store."""
MAX_COMMANDS, MAX_LINES = 400, 40
"""Of one episode."""


@dataclass(frozen=True, slots=True)
class Successes:
    """The commands that worked in one episode. Stores hold these: a new field needs a default."""

    commands: str
    """The form of each simple command that worked, one a line, after the number of its step."""
    lines: dict[str, str]
    """What looked like an error in a step that surely passed: each line, and its signature."""
    steps: int


def successes(attempts: Sequence[Attempt]) -> Successes | None:
    worked = [each for each in attempts if each.commands and _got_through(each)]
    forms = {normal_form(c): each.index for each in worked for c in each.commands if c.words}
    if grouping := [each.index for each in worked if has_bare_group(each.failure.command)]:
        forms[BARE_GROUP] = grouping[-1]
    sure = (each for each in worked if each.passed and not hides_status(each.step.command or ""))
    printed = [line for each in sure for line in error_like_lines(each.step.observation)][
        :MAX_LINES
    ]
    lines = {line: signature(line).exact for line in printed}
    commands = "".join(f"{step} {text}\n" for text, step in [*forms.items()][-MAX_COMMANDS:])
    return Successes(commands, lines, len(worked)) if worked else None


def _got_through(attempt: Attempt) -> bool:
    """Whether it ran as typed. A command that was sent to the background has not told yet."""
    return attempt.step.ok is not None and (attempt.passed or attempt.ran_and_failed)


class History:
    """The episodes' successes, latest first. `read` is called when they are first needed."""

    def __init__(self, read: Callable[[], list[Sighting[Successes]]]) -> None:
        self._read = read

    @cached_property
    def _seen(self) -> list[Sighting[Successes]]:
        return self._read()

    @cached_property
    def checksums(self) -> list[int]:
        """One for each episode's successes, by which `since` knows them again."""
        texts = (
            f"{each.episode.int} {each.detail.lines} {each.detail.commands}" for each in self._seen
        )
        return [crc32(text.encode()) for text in texts]

    def since(self, checksums: Collection[int]) -> "History":
        """The part that is not among these."""
        pairs = zip(self._seen, self.checksums, strict=True)
        return History(lambda: [each for each, checksum in pairs if checksum not in checksums])

    @cached_property
    def _printed(self) -> Counter[str]:
        return Counter(exact for each in self._seen for exact in each.detail.lines.values())

    def printed(self, error: str) -> int:
        """In how many episodes a step printed this line and passed."""
        return self._printed[signature(error).exact]

    def printed_keys(self) -> set[str]:
        """The keys of the errors that steps printed while they passed."""
        return {key_of(Trigger(line)) for each in self._seen for line in each.detail.lines}

    def worked(self, sign: Sign) -> Iterator[tuple[Instant, int]]:
        """When a command with this sign worked, latest first: its episode's start and its step."""
        rare = sign.word or f" {sign.start}"
        for each in self._seen:
            text, end = each.detail.commands, len(each.detail.commands)
            while (at := text.rfind(rare, 0, end)) >= 0:
                end = text.rfind("\n", 0, at) + 1
                step, _, command = text[end : text.index("\n", at)].partition(" ")
                if has_sign(sign, command):
                    yield each.at, int(step)

    def rate(self, job: str, besides: int) -> float:
        """The chance that any one step runs this command, leaving `besides` such steps out."""
        times = sum(each.detail.commands.count(f" {job}") for each in self._seen) - besides
        steps = sum(each.detail.steps for each in self._seen) - besides
        return min(max(times, 0) / max(steps, 1), 1.0)
