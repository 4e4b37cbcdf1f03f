"""A case: one error in one run, with what was done about it, as it is kept for the count."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from wellworn.learn.fixes import calls, causes, commands, notes, privacy
from wellworn.learn.fixes.attempts import Attempt, AttemptLog, Recovery, Remedy, window
from wellworn.learn.fixes.comparing import shortened_command
from wellworn.lessons.fixes.failure import FAILS, MISSING_PATH, named_values
from wellworn.lessons.fixes.forms import BARE_GROUP, normal_form
from wellworn.lessons.fixes.triggers import ROOT, key_of
from wellworn.model.episode import Episode
from wellworn.model.fix import Change, Trigger
from wellworn.redaction import MARK
from wellworn.shell import Command, arguments, name
from wellworn.steps import files
from wellworn.steps.errors import Signature
from wellworn.steps.harm import harm_of_command
from wellworn.steps.objections import Objection, objections
from wellworn.text.plain import one_line

MAX_PLACED = 90
"""Characters shown of a command that only needed another folder."""
MAX_FAILURES = 200
"""The most failures read of one episode."""


@dataclass(frozen=True, slots=True)
class Case:
    """One error in one run. Stores hold these: a new field needs a default."""

    step: int
    run: str
    """The conversation, or else the episode: the runs that agree are counted by this."""
    error: str
    template: str
    """The error with a slot for each of its `values`."""
    values: tuple[str, ...] = ()
    echoed: tuple[str, ...] = ()
    """The values that only repeat what the command or call was given."""
    cause: str = ""
    rank: int = 0
    """The error's place among the output's candidate lines. Only a sure one has 0."""
    command: str = ""
    tool: str = ""
    failed: str = ""
    form: str = ""
    ended: bool = False
    remedies: tuple[Remedy, ...] = ()
    keys: tuple[str, ...] = ()
    """Every key under which this failure is counted."""


def cases(episode: Episode, attempts: Sequence[Attempt], private: bool) -> list[tuple[str, Case]]:
    """The episode's cases, each with its key. A failure has one for each candidate line, and its
    cause.
    """
    failures = [each for each in attempts if each.failure.errors and not each.step.declined]
    if not failures:
        return []
    reading, found = _Reading(episode, attempts, private), []
    for failure in failures[:MAX_FAILURES]:
        own = dict(reversed([*reading.cases_of(failure)]))
        found += [(key, replace(case, keys=tuple(sorted(own)))) for key, case in own.items()]
    return found


class _Reading:
    def __init__(self, episode: Episode, attempts: Sequence[Attempt], private: bool) -> None:
        self.episode, self.attempts, self.private = episode, attempts, private
        self.said = privacy.said_by_user(episode)
        self.root = _root(episode.folder, attempts)
        self.scratch = {files.base_name(p) for s in episode.steps for p in files.whole_files(s)}

    def cases_of(self, failure: Attempt) -> Iterator[tuple[str, Case]]:
        for rank, error in enumerate(failure.failure.errors):
            if rank and error.is_code_bug and error.is_sure:
                continue  # one line of a check's report stands for them all
            if failure.failure.tool:
                recovery = calls.recover(window(self.attempts, failure.index), error, self.said)
            else:
                recovery = commands.recover(
                    AttemptLog(self.attempts, self.scratch, self.root), failure, error
                )
            case = replace(self._case(failure, error, recovery), rank=rank + (not error.is_sure))
            cause = failure.failure.cause(error)
            if cause:
                others = cause[0] == MISSING_PATH and any(
                    "folder" not in r.features for r in case.remedies
                )
                of_cause = replace(case, cause=cause[0], remedies=() if others else case.remedies)
                if cause[0] == BARE_GROUP and not self.private:
                    of_cause = replace(of_cause, form=BARE_GROUP)
                yield key_of(Trigger(cause=cause[0])), of_cause
                if not others:
                    continue
            if error.tokens or error.exception:
                yield key_of(Trigger(case.template)), case
            if not rank and case.command and error.is_code_bug:
                trigger = Trigger(cause=FAILS, command=case.command)
                yield key_of(trigger), replace(case, cause=FAILS)

    def _case(self, failure: Attempt, error: Signature, recovery: Recovery) -> Case:
        command = recovery.command
        given = arguments(command) if command else [*map(str, failure.step.input.values())]
        judged = [self._judged(each) for each in recovery.remedies]
        remedies = [self._told(each, failure, error) for each in judged if each]
        is_no_evidence = None in judged or any(
            self._was_advised(failure, each) for each in remedies
        )
        own = privacy.own_words(error, given, self.said) if self.private else []
        template, values = _template(error, command, [*own, *_passed_on(error, command, remedies)])
        case = Case(
            failure.index,
            self.episode.conversation or self.episode.uuid.hex,
            self._local(error.line),
            template,
            tuple(map(self._local, values)),
            tuple(self._local(v) for v in values if any(v in word for word in given)),
            command=name(command) if command and name(command) not in self.scratch else "",
            tool=failure.failure.tool,
            failed=self._local(shortened_command(command.text, sorted(named_values(error))))
            if command
            else "",
            form=normal_form(command) if command else "",
            ended=recovery.ended and not is_no_evidence,
            remedies=()
            if is_no_evidence
            else tuple(r for r in remedies if self._is_lesson(r, error)),
        )
        return self._impersonal(case, failure, error) if self.private else case

    @cached_property
    def _objections(self) -> dict[int, Objection]:
        return objections(self.episode)

    def _judged(self, remedy: Remedy) -> Remedy | None:
        """The remedy, held if there is anything against it; None if it rests on hearsay."""
        against = {o.kind: o.reason for i in remedy.steps if (o := self._objections.get(i))}
        if "protested" in against:  # that holds whatever other runs did the same, too
            return replace(remedy, held=against["protested"])
        if "hearsay" in against:
            return None
        if held := remedy.held or against.get("refused"):  # another lesson than its harmless likes
            done = " ".join(remedy.features[:1])
            return replace(remedy, held=held, features=(f"held {held} {done}",))
        return remedy

    def _was_advised(self, failure: Attempt, remedy: Remedy) -> bool:
        """Whether advice was given on the way. The run then rates that advice, and is no source."""
        return any(s.offers for s in self.episode.steps[failure.index + 1 : remedy.steps[-1] + 1])

    def _is_lesson(self, remedy: Remedy, error: Signature) -> bool:
        """Whether the remedy is worth teaching. Editing a script that reproduces the goal's error
        is not.
        """
        change = remedy.changes[0]
        if change.kind == "edit":
            return not notes.quotes(self.episode.goal, error.line)
        if change.kind in ("folder", "quote", "file"):  # some other example will do
            shown_here = (text.replace(ROOT, ".") for text in (change.new, change.old))
            return not any(map(harm_of_command, shown_here))
        return change.kind == "wait" or change.new != change.old or change.kind == "argument"

    def _told(self, remedy: Remedy, failure: Attempt, error: Signature) -> Remedy:
        """The remedy with paths made relative, and with the agent's explanations."""
        steps = self.episode.steps[failure.index + 1 : remedy.steps[-1] + 1]
        changes = tuple(map(self._local_change, remedy.changes))
        said = notes.explanations(steps, error, changes)
        features = tuple(map(self._local, remedy.features))
        return replace(
            remedy, changes=changes, features=features, notes=tuple(map(self._local, said))
        )

    def _local_change(self, change: Change) -> Change:
        if change.kind == "folder":
            texts = (change.new, change.old, change.target)
            return Change(
                "folder", *(one_line(_rooted(text, self.root), MAX_PLACED) for text in texts)
            )
        if change.kind in ("argument", "reword", "call", "wait"):
            return change
        local = files.relative_command if change.kind in ("run", "replace") else files.relative
        new, old = (local(t, self.root).replace(MARK, "<secret>") for t in (change.new, change.old))
        return replace(change, new=new, old=old)

    def _local(self, text: str) -> str:
        return files.relative(text, self.root)

    def _impersonal(self, case: Case, failure: Attempt, error: Signature) -> Case:
        """A subject's case, with no value, no note and no step in words, which may name anyone."""
        in_words = any(" " in each.step.action for each in window(self.attempts, failure.index))
        shared = (privacy.impersonal_remedy(remedy, error) for remedy in case.remedies)
        return replace(
            case,
            run=self.episode.uuid.hex,
            error=case.template,
            values=(),
            echoed=(),
            failed="",
            form="",
            remedies=() if in_words else tuple(filter(None, shared)),
        )


def _template(error: Signature, command: Command | None, own: list[str]) -> tuple[str, list[str]]:
    """The line with a slot for each value, and those values. Numbers need no keeping."""
    speaker = command.program if command and not error.lacks_something else ""
    values, line, position = [], "", 0
    for token in error.tokens:
        if token.text not in ("", speaker) and (token.is_value or token.text in own):
            is_number = re.fullmatch(r"[\d.,:$-]+[a-z]{0,2}", token.text)
            values += [] if is_number else [token.text]
            line += error.line[position : token.start] + ("<n>" if is_number else "<name>")
            position = token.start + len(token.text)
    return line + error.line[position:], values


def _passed_on(error: Signature, command: Command | None, remedies: list[Remedy]) -> list[str]:
    """The error's plain words that the mended command was given, such as a branch's name."""
    last = (c.new.split()[-1] for r in remedies for c in r.changes if c.kind == "replace" and c.new)
    is_long = len(error.words) > 5
    return [word for word in last if command and word not in command.words and is_long]


def _root(folder: str, attempts: Sequence[Attempt]) -> str:
    """The project's top folder: the working folder, or the highest near it that a `cd` named."""
    moves = (
        c.words[-1].rstrip("/") for each in attempts for c in each.commands if causes.is_move(c)
    )
    above = [
        target
        for target in moves
        if folder.startswith(f"{target}/")
        and target.replace("~", "/home/user").count("/") > 2
        and "/." not in folder
    ]
    return min(above, key=len, default=folder)


def _rooted(text: str, root: str) -> str:
    return re.sub(re.escape(root) + r"(?![\w.-])", ROOT, text) if len(root) > 1 else text
