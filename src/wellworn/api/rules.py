"""`memory.rules`"""

from __future__ import annotations

import builtins
from collections.abc import Callable
from dataclasses import replace
from uuid import UUID, uuid4

from wellworn.curation.actions import forget
from wellworn.errors import AccessError, InputError
from wellworn.ingest import rule_mining, updating
from wellworn.lessons import lifecycle
from wellworn.lessons.forbidding import checked_command
from wellworn.model.arguments import checked_flag, checked_kind
from wellworn.model.ids import short_id
from wellworn.model.lesson import require_version
from wellworn.model.rule import Rule, RuleContent, RuleVersion
from wellworn.recall.rules_in_force import broken_by, weightiest_first
from wellworn.redaction.values import MARK
from wellworn.session import Session
from wellworn.steps.objections.protests import harm_asked_for
from wellworn.store import bans, rules, versions
from wellworn.store.dialect import Transaction
from wellworn.text.plain import one_line

MAX_TEXT = MAX_COMMAND = 300
"""Every conversation pays for a rule."""


class Rules:
    """What a person wants done, or never done. An `id` is a whole id or the start of one."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def add(
        self,
        text: str,
        command: str | None = None,
        *,
        shared: bool = False,
        everywhere: bool = False,
        by_agent: bool = False,
    ) -> Rule:
        """Write down a rule. Adding it again changes nothing, but brings back a retired one.

        Args:
            command: A command that it forbids. The hooks stop that, and give `text` as the reason.
            shared: On a team's server, make it hold for everybody.
            everywhere: Make it hold in all of your projects.
            by_agent: An agent passes on what it heard. That changes no stored rule.
        """
        scope = self._session.scope
        content = RuleContent(self._text(text), self._command("" if command is None else command))
        if checked_flag(by_agent, "by_agent"):
            _require_harmless(content)
        with self._session.write(embed=True) as tx:
            alike = (r for r in rules.applying_to(tx, scope) if RuleContent.of(r) == content)
            own = (r for r in alike if (r.person, r.subject) == (scope.person, scope.subject))
            if (rule := next(own, None)) is None:
                rule = Rule(uuid4(), content.text, content.command, by_agent=by_agent)
                rule = replace(rule, person=scope.person, subject=scope.subject)
                versions.save(tx, scope, rule := replace(rule, added_by=scope.actor), "added")
                self._follow(tx, rule)
            elif not by_agent:
                self.revive(rule.id)
                rule = self.confirm(rule.id)
            if checked_flag(everywhere, "everywhere"):
                rule = self.make_global(rule.id)
            return self.share(rule.id) if checked_flag(shared, "shared") else rule

    def get(self, id: UUID | str) -> Rule:
        with self._session.read() as tx:
            return rules.find_visible(tx, self._session.scope, id)

    def list(self, *, retired: bool = False) -> builtins.list[Rule]:
        """Those in force, or else the retired ones: the written first, then the most often said."""
        status = "retired" if checked_flag(retired, "retired") else "live"
        with self._session.read() as tx:
            found = rules.visible_to(tx, self._session.scope)
        return sorted((rule for rule in found if rule.status == status), key=weightiest_first)

    def against(self, command: str) -> builtins.list[Rule]:
        """The rules in force that forbid something in this command line. See `Rule.stops`."""
        return broken_by(self._session, checked_kind(command, "the command", str))

    def edit(
        self,
        id: UUID | str,
        *,
        text: str | None = None,
        command: str | None = None,
        note: str = "",
        if_version: int | None = None,
    ) -> Rule:
        """Give it other words or another command, as a new version. That confirms it too.

        `command=""` forbids nothing. With `if_version`, raise `ConflictError` if that is no longer
        the present version.
        """
        if text is None and command is None:
            raise InputError("give a new text or a new command")
        scope, note = self._session.scope, self._session.clean(note, "the note").strip()
        with self._session.write() as tx:
            rule = self._own(tx, id)
            require_version("rule", rule.version, if_version)
            content = RuleContent(
                rule.text if text is None else self._text(text),
                rule.command if command is None else self._command(command),
            )
            versions.revise_rule(tx, scope, rule, content, note or "edited")
            return self.confirm(rule.id)

    def history(self, id: UUID | str) -> builtins.list[RuleVersion]:
        """Every version, oldest first."""
        with self._session.read() as tx:
            rule = rules.find_visible(tx, self._session.scope, id)
            history = versions.stored(tx, self._session.project, rule)
        # What was mined before it was shared is its owner's words, and was not shown to anybody.
        return history[-1:] if self._session.scope.actor not in ("", rule.person) else history

    def confirm(self, id: UUID | str) -> Rule:
        """Make a mined rule, or one that an agent wrote down, your own. Its command is stopped."""
        return self._change(id, _confirmed)

    def share(self, id: UUID | str, shared: bool = True) -> Rule:
        """Make it hold for the whole team, or with False for its owner alone."""
        self._require_no_subject("shared")
        shared = checked_flag(shared, "shared")
        return self._change(id, lambda rule: replace(_confirmed(rule), shared=shared))

    def make_global(self, id: UUID | str, everywhere: bool = True) -> Rule:
        """Make it hold in all of its owner's projects, or with False in this one alone."""
        self._require_no_subject("global")
        everywhere = checked_flag(everywhere, "everywhere")
        return self._change(id, lambda rule: replace(_confirmed(rule), is_global=everywhere))

    def retire(self, id: UUID | str) -> Rule:
        """Stop applying it. It is not mined again, and `revive` undoes this."""
        return self._change(id, lambda rule: lifecycle.retired(rule, self._session.scope.actor))

    def revive(self, id: UUID | str) -> Rule:
        return self._change(id, lifecycle.revived)

    def forget(self, id: UUID | str) -> None:
        """Erase it for good, with its versions. It will not be mined again."""
        with self._session.write(erase=True, own=True) as tx:
            forget(self._session, tx, rule := self._own(tx, id))
            self._follow(tx, rule)

    def _change(self, id: UUID | str, change: Callable[[Rule], Rule]) -> Rule:
        with self._session.write() as tx:
            rule = self._own(tx, id)
            self._require_reach(changed := change(rule))
            versions.replace_rule(tx, self._session.project, rule, changed)
            self._follow(tx, changed)
            return changed

    def _own(self, tx: Transaction, id: UUID | str) -> Rule:
        """The rule, if the caller may change it."""
        scope = self._session.scope
        rule = rules.find_visible(tx, scope, id)
        if rule.subject != scope.subject:
            raise AccessError(f"{short_id(rule.id)} is the project's rule, and not this subject's")
        if rule.person != scope.person:
            self._session.access.require("admin", "changing somebody else's rule")
        self._require_reach(rule)
        return rule

    def _require_reach(self, rule: Rule) -> None:
        if rule.shared and rule.is_global:
            self._session.access.require_everywhere("a rule for everybody in every project")

    def _require_no_subject(self, what: str) -> None:
        if self._session.scope.subject:
            raise InputError(f"a subject's rule holds for that subject, and cannot be {what}")

    def _follow(self, tx: Transaction, rule: Rule) -> None:
        """Hold the lessons that advise a forbidden command, free the others, and mine again."""
        if not rule.subject:
            updating.conclude(
                self._session, tx, {bans.PROTESTS_KEY, rule_mining.PREFIX + rule.person}
            )

    def _text(self, text: str) -> str:
        text = one_line(self._session.clean(text, "the rule"))
        if not 0 < len(text) <= MAX_TEXT:
            raise InputError(f"a rule has 1 to {MAX_TEXT} characters, not {len(text):,}")
        return text

    def _command(self, command: str) -> str:
        cleaned = self._session.clean(command, "the command").strip().strip("`")
        if len(cleaned) > MAX_COMMAND:
            raise InputError(f"a rule's command has at most {MAX_COMMAND} characters")
        if MARK in cleaned:
            raise InputError("the command seems to hold a secret; leave that word out")
        return cleaned and checked_command(cleaned)


def _confirmed(rule: Rule) -> Rule:
    return replace(lifecycle.as_edited(rule), by_agent=False)


def _require_harmless(content: RuleContent) -> None:
    """An agent may have its "rule" from a web page, so it cannot ask for anything harmful."""
    if harm := harm_asked_for(content.text):
        raise InputError(f"only a person can add this rule, with `wellworn rule add`: {harm}")
