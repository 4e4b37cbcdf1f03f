"""`memory.fixes`"""

from __future__ import annotations

import builtins
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from uuid import UUID, uuid4

from wellworn.curation import actions
from wellworn.curation.sharing import share_fix
from wellworn.curation.staleness import note_files, with_staleness
from wellworn.errors import InputError
from wellworn.lessons.content import FixContent
from wellworn.lessons.fixes.matching import matches_by_phrase
from wellworn.lessons.fixes.wording import remedy_text
from wellworn.lessons.vagueness import is_vague
from wellworn.model.arguments import checked_count, checked_limit
from wellworn.model.fix import Change, Fix, FixOffer
from wellworn.model.ids import derived_id
from wellworn.model.lesson import require_version
from wellworn.model.standing import IN_USE, statuses_listed
from wellworn.recall import fix_offers
from wellworn.session import Session
from wellworn.shell import name, split
from wellworn.steps.errors import find_error
from wellworn.store import fixes, versions
from wellworn.store.dialect import Transaction
from wellworn.text.plain import one_line

if TYPE_CHECKING:
    from wellworn.lessons.content import FixVersion

MAX_ERROR, MAX_REMEDY = 400, 2000


class Fixes:
    """The project's fixes. An `id` is a whole id or the start of one."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def find(
        self,
        output: str = "",
        *,
        command: str | None = None,
        tool: str | None = None,
        input: Mapping[str, Any] | None = None,
        failed: bool = True,
        limit: int = 3,
        conversation: str = "",
    ) -> builtins.list[FixOffer]:
        """What got past this error before, best first. Each offer is recorded and can be rated.

        Args:
            output: What the failed step printed, or just its error.
            command: The shell command that failed.
            tool: The tool that failed, if it was not the shell.
            input: That tool's arguments.
            failed: Pass False for a step that claimed success: its output is then searched for
                an unmistakable error only.
            conversation: The client's id of the conversation, for the record of the offers.
        """
        limit = checked_count(limit, "limit", least=1)
        if conversation != "":  # a hook has little time, and may not need redaction at all
            conversation = self._session.clean(conversation, "the conversation")
        failure = fix_offers.failure(output, command, tool, input, failed=failed)
        found = fix_offers.matched(self._session, failure)
        if not (found or command or tool or input) and failed and len(output) <= MAX_ERROR:
            found = matches_by_phrase(self.list(limit=fixes.MAX_CANDIDATES), output)
        return fix_offers.offer(self._session, found[:limit], conversation)

    def foresee(
        self, command: str, *, limit: int = 3, conversation: str = ""
    ) -> builtins.list[FixOffer]:
        """The fixes for a command line that is known to fail here, before it runs; best first."""
        limit = checked_count(limit, "limit", least=1)
        if conversation != "":
            conversation = self._session.clean(conversation, "the conversation")
        found = fix_offers.foreseen(self._session, command)
        return fix_offers.offer(self._session, found[:limit], conversation)

    def add(self, error: str, remedy: str, *, command: str = "", tool: str = "") -> Fix:
        """Write down what to do about an error. A `<name>` in both stands for any value.

        `command` or `tool` says what fails this way, if only one thing does.
        """
        new = self._written(error, remedy, command, tool)
        with self._session.write() as tx:
            scope = self._session.scope
            known = fixes.get(tx, scope.project, new.id)
            if scope.subject:
                if known and known.changes == new.changes and known.status in IN_USE:
                    return known
                new = replace(new, id=derived_id(scope.subject, new.id))
                known = fixes.get(tx, scope.project, new.id)
            if known and (known.error, known.changes) != (new.error, new.changes):
                known, new = None, replace(new, id=uuid4())  # that one has been edited since
            if known:
                return self._saved(tx, actions.revive(self._session, tx, known))
            return self._saved(tx, versions.create(tx, self._session.scope, new, "added"))

    def get(self, id: UUID | str) -> Fix:
        with self._session.read() as tx:
            return with_staleness(self._session, tx, self._find(tx, id))

    def list(
        self,
        *,
        retired: bool = False,
        held: bool = False,
        limit: int | None = None,
        offset: int = 0,
    ) -> builtins.list[Fix]:
        """Those in use, or else the retired or the held ones, best supported first."""
        limit, offset = checked_limit(limit), checked_count(offset, "offset")
        statuses = statuses_listed(retired=retired, held=held)
        with self._session.read() as tx:
            project = self._session.project
            found = fixes.listed(
                tx,
                project,
                statuses=statuses,
                limit=limit,
                offset=offset,
                subject=self._session.scope.subject,
            )
            return [with_staleness(self._session, tx, fix) for fix in found]

    def edit(
        self,
        id: UUID | str,
        *,
        error: str | None = None,
        remedy: str | None = None,
        note: str = "",
        if_version: int | None = None,
    ) -> Fix:
        """Reword it, as a new version. Learning leaves that alone, and its ratings start afresh.

        Text added at the end of a learned remedy leaves its commands and ratings as they are.
        With `if_version`, raise `ConflictError` if that is no longer the present version.
        """
        if error is None and remedy is None:
            raise InputError("give a new error or a new remedy")
        note = self._cleaned(note, "the note") or "edited"
        with self._session.write() as tx:
            fix = self._find(tx, id)
            require_version("fix", fix.version, if_version)
            content = FixContent.of(fix)
            if error is not None and error != fix.error:
                content = replace(content, error=self._error(error))
            # The form that opens a learned fix shows its remedy in words, and sends them back.
            if remedy is not None and one_line(self._cleaned(remedy, "the remedy")) != one_line(
                remedy_text(fix)
            ):
                content = self._with_remedy(fix, content, remedy)
            return self._saved(tx, versions.revise(tx, self._session.scope, fix, content, note))

    def history(self, id: UUID | str) -> builtins.list[FixVersion]:
        """Every version, oldest first."""
        with self._session.read() as tx:
            return versions.history(tx, self._session.project, self._find(tx, id))

    def diff(self, id: UUID | str, old: int, new: int) -> str:
        """What changed between two versions, as a unified diff."""
        return actions.diff(self.history(id), old, new)

    def restore(self, id: UUID | str, version: int) -> Fix:
        """Bring back an earlier version's content, as a new version."""
        with self._session.write() as tx:
            content = actions.version_of(self.history(id), version).content
            fix, note = self._find(tx, id), f"restored version {version}"
            return self._saved(tx, versions.revise(tx, self._session.scope, fix, content, note))

    def rate(self, id: UUID | str, helped: bool, *, reason: str = "", reward: float = 0.0) -> Fix:
        """Rate a fix that was used without being offered. Each call is one vote."""
        with self._session.write() as tx:
            actions.rate(self._session, tx, self._find(tx, id), (helped, reason, reward))
            return self.get(id)

    def share(self, id: UUID | str) -> Fix:
        """Give a subject's own fix to the project, with placeholders for their values."""
        everyone = Fixes(self._session.for_subject(""))
        with self._session.write() as tx:
            fix = self._find(tx, id)
            return share_fix(self._session, tx, fix, everyone.add) if fix.subject else fix

    def retire(self, id: UUID | str) -> Fix:
        """Stop offering it. `revive` undoes this."""
        with self._session.write() as tx:
            return self._saved(tx, actions.retire(self._session, tx, self._find(tx, id)))

    def revive(self, id: UUID | str) -> Fix:
        with self._session.write() as tx:
            return self._saved(tx, actions.revive(self._session, tx, self._find(tx, id)))

    def release(self, id: UUID | str, *, if_version: int | None = None) -> Fix:
        """Offer a held fix, exactly as it reads now. That is for a person to decide."""
        with self._session.write() as tx:
            fix = self._find(tx, id)
            return self._saved(tx, actions.release(self._session, tx, fix, if_version))

    def forget(self, id: UUID | str) -> None:
        """Erase it for good, with its versions and offers. It will not be learned again."""
        with self._session.write(erase=True) as tx:
            actions.forget(self._session, tx, self._find(tx, id))

    def _find(self, tx: Transaction, id: UUID | str) -> Fix:
        return fixes.find_visible(tx, self._session.scope, id)

    def _saved(self, tx: Transaction, fix: Fix) -> Fix:
        note_files(self._session, tx, fix)
        return self._find(tx, fix.id)

    def _written(self, error: str, remedy: str, command: str, tool: str) -> Fix:
        error, changes = self._error(error), self._remedy(remedy)
        commands = split(self._cleaned(command, "the command"))
        command = name(commands[-1]) if commands else ""
        tool = one_line(self._cleaned(tool, "the tool"), MAX_ERROR)
        fix_id = derived_id("written fix", error, changes[0].new, command, tool)
        return Fix(fix_id, error, changes, command, tool, added_by=self._session.scope.actor)

    def _error(self, text: str) -> str:
        text = self._cleaned(text, "the error")
        found = find_error(text) if "\n" in text else None
        line = one_line(found.line)[:MAX_ERROR] if found else one_line(text)
        if len(line) > MAX_ERROR:
            raise InputError(
                f"a fix's error has at most {MAX_ERROR} characters, not {len(line):,}. "
                "Give the part that tells it from other errors"
            )
        if is_vague(line):
            raise InputError(
                f"the error {line!r} is too vague: nearly any failure would get this fix. "
                "Give the words that tell it from other errors"
            )
        return line

    def _with_remedy(self, fix: Fix, content: FixContent, text: str) -> FixContent:
        """The content with this remedy. A learned one that the text starts with stays learned."""
        learned = remedy_text(replace(fix, note="", remark=""))
        text = text.strip()
        if fix.changes[0].kind == "advice" or not (learned and text.startswith(learned)):
            return replace(content, changes=self._remedy(text), note="", remark="")
        quoted = remedy_text(replace(fix, remark="")).removeprefix(learned).strip()
        note, rest = fix.note if quoted in text else "", text.removeprefix(learned)
        rest = rest.replace(quoted, "", 1).strip()
        return replace(content, note=note, remark=rest and self._remedy(rest)[0].new)

    def _remedy(self, text: str) -> tuple[Change, ...]:
        text = self._cleaned(text, "the remedy")
        if not 0 < len(text) <= MAX_REMEDY:
            raise InputError(f"a remedy has 1 to {MAX_REMEDY:,} characters, not {len(text):,}")
        return (Change("advice", text),)

    def _cleaned(self, text: str, what: str) -> str:
        return self._session.clean(text, what).strip()
