"""The steps between a failure and a retry of the same job, and what is known of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wellworn.learn.differences import kept_differences
from wellworn.learn.fixes import causes, scripts
from wellworn.learn.fixes.attempts import Attempt, AttemptLog
from wellworn.learn.fixes.retries import FixObservation, observed_fix
from wellworn.shell import Command, arguments, name, purpose
from wellworn.steps import files
from wellworn.steps.errors import Signature
from wellworn.steps.harm import harm_of_command

_SWAPS_FILES = frozenset(["git stash", "git stash pop", "git checkout", "git restore", "git apply"])


@dataclass(frozen=True)
class Interval:
    run: AttemptLog
    failure: Attempt
    error: Signature
    failed: Command
    later: Attempt
    retry: Command

    @cached_property
    def span(self) -> Sequence[Attempt]:
        """From the failure to the retry, both included."""
        return self.run.attempts[self.failure.index : self.later.index + 1]

    @cached_property
    def before_retry(self) -> Sequence[Command]:
        """The commands that stand before the retry in its own line."""
        is_there = self.retry in self.later.commands and self.later is not self.failure
        return causes.leading_up_to(self.later, self.retry) if is_there else ()

    @cached_property
    def ran(self) -> list[Command]:
        """Every command after the failure's line and before the retry."""
        return [*(c for each in self.span[1:-1] for c in each.commands), *self.before_retry]

    @cached_property
    def is_script(self) -> bool:
        """Whether both ran a script of the episode's own."""
        return all(scripts.is_one_off(c, self.run.scratch) for c in (self.failed, self.retry))

    @cached_property
    def is_same_script(self) -> bool:
        mended = {files.base_name(p) for each in self.span for p in kept_differences(each.step)}
        known = name(self.retry) in {name(self.failed), *mended}
        return known and scripts.alike(self.failed, self.retry)

    @property
    def is_same(self) -> bool:
        return self.failed.words == self.retry.words or self.is_script

    @cached_property
    def covers(self) -> bool:
        """Whether the retry would meet the error if it were still there."""
        if self.is_script:
            return self.is_same_script
        before, after = (
            {word for word in arguments(command) if word[:1] != "-" and " " not in word}
            for command in (self.failed, self.retry)
        )
        same = name(self.failed) == name(self.retry)
        return same and (after >= before or not after or purpose(self.retry) == "check")

    @cached_property
    def mended(self) -> FixObservation | None:
        """How the retry itself differs, if that may have ended the error."""
        pair = self.failed, self.retry
        return observed_fix(*(scripts.launchers(*pair) if self.is_script else pair), self.error)

    @cached_property
    def edited_the_source(self) -> bool:
        return any(
            files.base_name(path) not in self.run.scratch and not files.is_configuration(path)
            for each in self.span[1:]
            if each.step.ok is not False or each is self.later
            for path in files.edited_files(each.step)
            if not path.startswith(("/tmp/", "/private/tmp/"))
        )

    @cached_property
    def may_have_edited(self) -> bool:
        """Whether an edit, a one-off script or a switch of branch may have changed a file."""
        return self.edited_the_source or any(
            scripts.is_one_off(command, self.run.scratch) or name(command) in _SWAPS_FILES
            for command in self.ran
        )

    def harm_of(self, line: str) -> str:
        """What harm the whole line can do. The part that is shown may leave that out."""
        return harm_of_command(line, folder=self.run.root)
