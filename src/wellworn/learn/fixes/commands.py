"""What got a shell command past its error."""

import re
from collections.abc import Sequence

from wellworn.learn.fixes import files, scripts
from wellworn.learn.fixes.attempts import Attempt, Recovery
from wellworn.learn.fixes.differences import kept_differences
from wellworn.learn.fixes.replacements import replacement
from wellworn.learn.fixes.retries import check_kind, same_job
from wellworn.model.failure import is_missing_file, is_unrunnable
from wellworn.model.fix import Change
from wellworn.text.shell import Command, head_length, name, purpose, written_files
from wellworn.text.signatures import Signature, failed_check
from wellworn.text.signatures.slots import ARGUMENTS

MAX_PREPARATIONS = 3
MAX_COMMAND = 160
"""A longer command is a one-off, not something to run again."""

_PREPARING_CHECK = re.compile(r"build|compile|fmt|format|--fix|--write")
_VERSION_CONTROL = re.compile(r"git (?!submodule|lfs|config|fetch)|gh |patch$")


def recover(span: Sequence[Attempt], error: Signature, scratch: set[str]) -> Recovery | None:
    """What followed the failure that opens `span`. `scratch` names the episode's own scripts."""
    for failed in span[0].failure.suspects(error):
        if (recovery := _Search(span, error, failed, scratch).recovery()) is not None:
            return recovery
    return None


def _arguments(command: Command) -> tuple[str, ...]:
    return command.written[head_length(command) :]


class _Search:
    def __init__(
        self, span: Sequence[Attempt], error: Signature, failed: Command, scratch: set[str]
    ) -> None:
        self.span, self.error, self.failed, self.scratch = span, error, failed, scratch
        changed = (path for each in span for path in kept_differences(each.step))
        self.versions = set(map(files.base_name, changed)) if self._is_one_off(failed) else set()

    def recovery(self) -> Recovery | None:
        for end, later in enumerate(self.span[1:], 1):
            retry = next(filter(self._is_retry, later.commands), None)
            if retry is None and (successor := self._by_successor(end)):
                return successor
            if retry is None or later.step.declined:
                continue
            changes = self._changes(end, retry)
            if later.meets(self.error):
                tried = tuple(change for change in changes if change.kind != "edit")
                return self._found(tried, end, worked=False) if tried else None
            if changes and self._got_past(later, changes):
                return self._found(changes, end)
            checked = purpose(retry) == "check" and later.passed
            if not changes and (retry.words == self.failed.words or checked):
                return None
        return None

    def _by_successor(self, end: int) -> Recovery | None:
        """A script was dropped for a new one, but only after what it lacked was provided."""
        later = self.span[end]
        script = next(filter(self._is_one_off, later.commands), None)
        if script and self._is_one_off(self.failed) and later.passed and not self.error.of_the_work:
            between = filter(self._prepares, self._commands_between(end, script))
            if changes := self._run([*filter(self._points_at_error, between)]):
                return self._found(tuple(changes), end)
        return None

    def _found(self, changes: tuple[Change, ...], end: int, worked: bool = True) -> Recovery:
        span, one_off = self.span[: end + 1], self._is_one_off(self.failed)
        return Recovery(self.error, changes, span, worked, self.failed, one_off)

    def _is_one_off(self, command: Command) -> bool:
        return name(command) in self.scratch or scripts.inline(command) is not None

    def _is_retry(self, command: Command) -> bool:
        if not command.words:
            return False
        if self._is_one_off(self.failed) or self._is_one_off(command):
            same_script = name(command) in (name(self.failed), *self.versions)
            return same_script and scripts.alike(self.failed, command)
        return same_job(self.failed, command, self.error)

    def _got_past(self, later: Attempt, changes: tuple[Change, ...]) -> bool:
        """The retry may fail on the next thing, but another command must at least have run."""
        if later.passed:
            return True
        if self.error.of_the_work:  # only another runner, under which the tests then ran
            return later.ran_and_failed and changes[-1].kind == "replace"
        following = later.failure.errors[:1]
        if any(e.exception in ("SyntaxError", "IndentationError") for e in following):
            return False  # it did not get as far as before
        if all(change.kind != "replace" for change in changes):
            return bool(following) or later.ran_and_failed
        if any(error.family == self.error.family for error in following):
            return False
        if later.ran_and_failed or any(error.of_the_work for error in following):
            return True
        # Tests fail in more ways than we know, but a runner that did not start says so.
        started = not any(
            is_unrunnable(e) or e.lacks_something or not e.exception for e in following
        )
        return bool(check_kind(self.failed) and following) and started

    def _changes(self, end: int, retry: Command) -> tuple[Change, ...]:
        between = self._commands_between(end, retry)
        one_off = self._is_one_off(self.failed)
        inline = scripts.inline(self.failed) is not None or (
            one_off and name(retry) != name(self.failed)
        )
        replaced = None if inline else replacement(self.failed, retry, self.error)
        if replaced and self._was_asked_for(retry):
            return ()
        variables = self._variables(between, retry)
        preparations = [command for command in between if self._prepares(command)]
        pointed = [command for command in preparations if self._points_at_error(command)]
        edited = self._edited_source(end, between)
        other_target = replaced is None and not inline and not self._covers(retry)
        other_target = other_target and purpose(retry) != "check"
        if self.error.of_the_work:
            same_arguments = _arguments(retry) == _arguments(self.failed)
            if edited or one_off or not same_arguments or failed_check(self.error.line):
                return ()
        elif other_target and not (pointed or variables):
            return ()
        edit = scripts.edit(self.span[: end + 1], self.failed, retry, self.error, one_off)
        if edit and (is_missing_file(self.error) or self._changed_the_work(end)):
            return tuple(self._run(pointed))
        if (edit or (one_off and edited)) and not any(
            v.new.partition("=")[0] in self._notes(end) for v in variables
        ):
            variables = []  # set out of habit
        if pointed or replaced or variables:
            preparations = pointed
        elif edited or edit:
            preparations = [c for c in preparations if "install" in c.words]
        direct = [*self._run(preparations), *variables, *filter(None, [replaced])]
        return tuple(direct or filter(None, [edit]))

    def _notes(self, end: int) -> str:
        return " ".join(attempt.step.note for attempt in self.span[1 : end + 1])

    def _changed_the_work(self, end: int) -> bool:
        edited = (path for a in self.span[1 : end + 1] for path in files.edited_files(a.step))
        return any(
            files.base_name(path) not in self.scratch and not files.is_configuration(path)
            for path in edited
        )

    def _covers(self, retry: Command) -> bool:
        """Whether the retry runs all that the failed command ran."""
        before, after = (
            {word for word in c.words[head_length(c) :] if word[:1] != "-" and " " not in word}
            for c in (self.failed, retry)
        )
        return after == before or (not after and name(retry) == name(self.failed))

    def _commands_between(self, end: int, retry: Command) -> list[Command]:
        """Those that ran without fault after the failure and before the retry, and were new."""
        worked = [a for a in self.span[1:end] if a.passed and not a.step.declined]
        last = self.span[end].commands
        ran = [*(c for attempt in worked for c in attempt.commands), *last[: last.index(retry)]]
        first = self.span[0].commands
        had = {command.text for command in first[: first.index(self.failed)]}
        return [command for command in ran if command.text not in had]

    def _variables(self, between: list[Command], retry: Command) -> list[Change]:
        exported = [w for c in between if c.program == "export" for w in c.written[1:] if "=" in w]
        new = dict.fromkeys([*exported, *retry.variables])
        before = self.failed.variables
        settings = [setting for setting in new if setting not in before]
        return [Change("set", " ".join(settings))] if settings else []

    def _prepares(self, command: Command) -> bool:
        """Whether the command may have readied something that the failed one needs."""
        called, kind = name(command), purpose(command)
        if not command.words or len(command.text) > MAX_COMMAND or command.heredoc:
            return False
        if kind == "read" or written_files(command) or self._is_one_off(command):
            return False
        if self._is_retry(command) or command.program in ("export", "set", "apply_patch"):
            return False
        if self._was_asked_for(command):
            return False
        if _VERSION_CONTROL.match(called):
            return self.failed.program in ("git", "gh")
        if called == "cd":
            return not command.words[-1].startswith(("/", "~", "-")) and len(command.words) > 1
        if kind == "write":
            return self._points_at_error(command)
        return kind != "check" or bool(_PREPARING_CHECK.search(command.text))

    def _was_asked_for(self, command: Command) -> bool:
        """What an output tells its reader to run is never taught: it will say so again itself."""
        return " " in command.text and command.text in self.span[0].step.observation

    def _points_at_error(self, command: Command) -> bool:
        """Whether its arguments name what the error names."""
        arguments = set(re.split(r"[\s/=@]", " ".join(command.words[1:]).lower().replace("-", "_")))
        values = (files.base_name(value).lower().replace("-", "_") for value in self.error.values)
        return any(len(value) > 2 and value in arguments for value in values)

    def _edited_source(self, end: int, between: list[Command]) -> bool:
        """Whether the work itself may have changed: then it is the likelier cause."""
        edited = (path for a in self.span[1 : end + 1] for path in files.edited_files(a.step))
        return any(not path.endswith((".log", ".out")) for path in edited) or any(
            self._is_one_off(c) or (_VERSION_CONTROL.match(name(c)) and purpose(c) != "read")
            for c in between
            if self.failed.program not in ("git", "gh")
        )

    def _run(self, preparations: list[Command]) -> list[Change]:
        own = " ".join(_arguments(self.failed))
        texts = list(dict.fromkeys(command.text for command in preparations))[-MAX_PREPARATIONS:]
        if own and own not in self.error.values:
            texts = [re.sub(rf" {re.escape(own)}$", f" {ARGUMENTS}", text) for text in texts]
        waits = [text.removeprefix("sleep ") for text in texts if text.startswith("sleep ")]
        if waits and len(waits) == len(texts):
            return [Change("wait", f"{waits[-1]} s" if waits[-1].isdigit() else waits[-1])]
        return [Change("run", " && ".join(texts))] if texts else []
