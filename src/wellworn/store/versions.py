"""The versions of each lesson, and the changes that make one."""

from dataclasses import replace
from functools import partial
from typing import Protocol, TypeVar, overload
from uuid import UUID, uuid4

from wellworn.lessons import holding, lifecycle
from wellworn.lessons.content import Content, FixContent, FixVersion, Version
from wellworn.lessons.typed_steps import with_commands
from wellworn.model.codec import to_json
from wellworn.model.fix import Fix
from wellworn.model.lesson import Lesson, LessonOrRule
from wellworn.model.procedure import Procedure
from wellworn.model.rule import Rule, RuleContent, RuleVersion
from wellworn.model.scope import GLOBAL, Scope
from wellworn.model.standing import Support
from wellworn.store import fixes, lessons, offers, procedures, rules, silent
from wellworn.store.bodies import read_body
from wellworn.store.dialect import Transaction

T = TypeVar("T")
AnyVersion = Version | FixVersion | RuleVersion


class _ContentOf(Protocol[T]):
    def applied_to(self, lesson: T, /) -> T: ...


def _kind(lesson: Procedure | Fix | Rule) -> str:
    return "rule" if isinstance(lesson, Rule) else lessons.kind_of(lesson)


def _rows_of(project: str, lesson: Procedure | Fix | Rule) -> tuple[str, list[object]]:
    """The SQL that selects its versions, from the table's name on, and the parameters."""
    kind = _kind(lesson)
    sql = f"{kind}_versions WHERE project = ? AND {kind}_id = ?"
    return sql, [lessons.home_of(project, lesson), str(lesson.id)]


def put(tx: Transaction, project: str, lesson: Procedure | Fix | Rule, version: AnyVersion) -> None:
    """Add a version, unless the lesson has one with this number."""
    row = [*_rows_of(project, lesson)[1], version.number, int(version.learned), to_json(version)]
    table = f"{_kind(lesson)}_versions"
    tx.run(f"INSERT INTO {table} VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", row)


def current_version(lesson: Procedure | Fix | Rule, note: str, author: str = "") -> AnyVersion:
    """A version record of the lesson's current content."""
    learned = lesson.origin == "learned"
    if isinstance(lesson, Rule):
        return RuleVersion(lesson.version, RuleContent.of(lesson), note, author, learned)
    if isinstance(lesson, Fix):
        return FixVersion(lesson.version, FixContent.of(lesson), note, author, learned)
    return Version(lesson.version, Content.of(lesson), note, author, learned)


@overload
def stored(tx: Transaction, project: str, lesson: Procedure) -> list[Version]: ...
@overload
def stored(tx: Transaction, project: str, lesson: Fix) -> list[FixVersion]: ...
@overload
def stored(tx: Transaction, project: str, lesson: Rule) -> list[RuleVersion]: ...
def stored(
    tx: Transaction, project: str, lesson: Procedure | Fix | Rule
) -> list[Version] | list[FixVersion] | list[RuleVersion]:
    """Oldest first."""
    sql, whose = _rows_of(project, lesson)
    rows = tx.rows(f"SELECT body FROM {sql} ORDER BY number", whose)
    if isinstance(lesson, Rule):
        return [read_body(RuleVersion, body, "a stored version") for (body,) in rows]
    if isinstance(lesson, Fix):
        return [read_body(FixVersion, body, "a stored version") for (body,) in rows]
    return [read_body(Version, body, "a stored version") for (body,) in rows]


@overload
def history(tx: Transaction, project: str, lesson: Procedure) -> list[Version]: ...
@overload
def history(tx: Transaction, project: str, lesson: Fix) -> list[FixVersion]: ...
def history(tx: Transaction, project: str, lesson: Procedure | Fix) -> object:
    """Oldest first, each with the outcomes of its offers in this project."""
    outcomes = offers.outcomes_by_version(tx, project, lesson.id)
    return [
        replace(each, helped=outcomes[each.number, True], failed=outcomes[each.number, False])
        for each in stored(tx, project, lesson)
    ]


def create(tx: Transaction, scope: Scope, lesson: Lesson, note: str) -> Lesson:
    """Store a lesson that somebody adds, with its first version."""
    if not isinstance(lesson, Fix):
        lesson = replace(lesson, steps=with_commands(lesson.steps))
    added = holding.after_adding(
        replace(lesson, added_by=scope.actor, subject=scope.subject),
        lessons.held(tx, scope.project),
    )
    save(tx, scope, added, note)
    return added


def revise(
    tx: Transaction, scope: Scope, lesson: Lesson, content: _ContentOf[Lesson], note: str
) -> Lesson:
    """Store `content` as the lesson's next version, unless nothing changes."""
    changed = content.applied_to(lesson)
    if changed == lesson:
        return lesson
    lesson = own_version(tx, scope, lesson)
    changed = replace(content.applied_to(lesson), edited_by=scope.actor)
    if not isinstance(changed, Fix):
        steps = lesson.steps if changed.steps == lesson.steps else with_commands(changed.steps)
        changed = replace(changed, steps=steps)
    revised = lifecycle.after_edit(lesson, changed, partial(lessons.held, tx, scope.project))
    save(tx, scope, revised, note)
    if lifecycle.is_rewritten(lesson, revised):
        offers.reset_trust(tx, scope.project, revised.id, revised.version)
    return revised


def revise_rule(tx: Transaction, scope: Scope, rule: Rule, content: RuleContent, note: str) -> None:
    """As `revise`."""
    if (changed := content.applied_to(rule)) != rule:
        save(
            tx,
            scope,
            lifecycle.after_edit(rule, replace(changed, edited_by=scope.actor), list),
            note,
        )


def replace_rule(tx: Transaction, project: str, rule: Rule, changed: Rule) -> None:
    """Store a rule whose content is the same. If it became global or local, its versions move."""
    if changed.is_global != rule.is_global:
        history = stored(tx, project, rule)
        delete(tx, project, rule)
        for version in history:
            put(tx, project, changed, version)
    rules.put(tx, project, changed)


def own_version(tx: Transaction, scope: Scope, lesson: Lesson) -> Lesson:
    """The lesson that this scope edits: for a subject, a private copy, stored if it is new."""
    if lesson.subject or not scope.subject:
        return lesson
    own = replace(
        lifecycle.as_edited(lesson), id=uuid4(), subject=scope.subject, replaces=lesson.id
    )
    if isinstance(own, Fix):
        own = replace(own, support=Support(), source_episodes=())
    else:
        own = replace(own, support=Support(), source_episodes=[], cues=[], is_global=False)
    save(tx, scope, own, "copied from the shared one")
    silent.add_copy(tx, scope.project, lesson, own.id)
    return own


def save_learned(
    tx: Transaction, scope: Scope, known: LessonOrRule | None, new: LessonOrRule
) -> LessonOrRule:
    """Store a learned lesson, already checked for harm, over `known`; return the result."""
    if known is None:
        save(tx, scope, added := replace(new, added_by=scope.actor), "learned")
        return added
    updated = lifecycle.after_relearning(known, new)
    if updated.version != known.version:
        save(tx, scope, updated, "learned from further runs")
    elif updated != known:
        lessons.put(tx, scope.project, updated)
        # A fix's note follows the evidence, and the old one may quote an erased episode.
        if isinstance(updated, Fix) and FixContent.of(updated) != FixContent.of(known):
            for last in stored(tx, scope.project, updated)[-1:]:
                delete_one(tx, scope.project, updated, last.number)
                put(tx, scope.project, updated, replace(last, content=FixContent.of(updated)))
    return updated


def save(tx: Transaction, scope: Scope, lesson: Procedure | Fix | Rule, note: str) -> None:
    """Store the lesson as it is, and as a version."""
    lessons.put(tx, scope.project, lesson)
    put(tx, scope.project, lesson, current_version(lesson, note, scope.actor))


def delete(tx: Transaction, project: str, lesson: Procedure | Fix | Rule) -> None:
    """Delete a lesson with its versions. Its offers stay, in case it is learned again."""
    home = lessons.home_of(project, lesson)
    {"fix": fixes, "procedure": procedures, "rule": rules}[_kind(lesson)].delete(
        tx, home, lesson.id
    )
    silent.remove(tx, home, lesson.id)
    sql, whose = _rows_of(project, lesson)
    tx.run(f"DELETE FROM {sql}", whose)


def delete_one(tx: Transaction, project: str, lesson: Procedure | Fix | Rule, number: int) -> None:
    sql, whose = _rows_of(project, lesson)
    tx.run(f"DELETE FROM {sql} AND number = ?", [*whose, number])


def delete_earlier_learned(tx: Transaction, project: str, lesson: Procedure | Fix | Rule) -> None:
    """Delete the earlier learned versions, which may quote a forgotten episode."""
    sql, whose = _rows_of(project, lesson)
    tx.run(f"DELETE FROM {sql} AND learned = 1 AND number < ?", [*whose, lesson.version])


def of_named(tx: Transaction, scope: Scope) -> list[tuple[UUID, Version]]:
    """Every version of the named procedures that the scope sees, each with its procedure's id."""
    rows = tx.rows(
        """SELECT p.id, v.body FROM procedures AS p JOIN procedure_versions AS v
            ON v.project = p.project AND v.procedure_id = p.id
        WHERE p.project IN (?, ?) AND p.name <> '' AND p.subject IN ('', ?)""",
        [scope.project, GLOBAL, scope.subject],
    )
    return [(UUID(id), read_body(Version, body, "a stored version")) for id, body in rows]
