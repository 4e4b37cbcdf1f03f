"""The rules that hold for a caller."""

from wellworn.lessons.forbidding import forbids
from wellworn.model.rule import Rule
from wellworn.session import Session
from wellworn.store import rules


def broken_by(session: Session, line: str) -> list[Rule]:
    """The rules in force that forbid something in the command line."""
    if not (forbidding := [rule for rule in in_force(session) if rule.command]):
        return []
    return [rule for rule in forbidding if forbids(rule, line)]


def in_force(session: Session) -> list[Rule]:
    """The live rules that hold for the caller, the weightiest first."""
    with session.read() as tx:
        found = rules.applying_to(tx, session.scope)
    return sorted((rule for rule in found if rule.status == "live"), key=weightiest_first)


def weightiest_first(rule: Rule) -> tuple[object, ...]:
    """A key for sorting: what a person confirmed, what an agent noted, then the mined."""
    is_mined = rule.origin == "learned"
    return not rule.confirmed, is_mined, (-rule.weight, rule.text) if is_mined else ()
