"""The rules' part of the brief."""

from typing import NamedTuple

from wellworn.lessons.rule_wording import rule_line
from wellworn.model.rule import Rule
from wellworn.recall.rules_in_force import in_force
from wellworn.session import Session
from wellworn.text.budget import estimate_tokens
from wellworn.text.frame import frame
from wellworn.text.plain import counted

MINED_CHARACTERS = 450
"""Mined rules fill the section up to this length. Written ones may take more."""
_GIVEN = "The user's rules:"
_MINED = "The user has had to say this before. Heed it when asked for such work:"


class RuleLines(NamedTuple):
    lines: list[str]
    rules: list[Rule]

    @property
    def binds(self) -> bool:
        """Whether it has a rule that a person stands behind."""
        return any(rule.confirmed for rule in self.rules)


def section(session: Session, budget: int) -> RuleLines:
    """The rules in force that fit `budget` tokens with the frame, under their headings."""
    live, told = in_force(session), list[Rule]()
    budget -= estimate_tokens(frame(_more(len(live)), binding=True))
    for rule in live:
        text = "\n".join(_lines([*told, rule]))
        has_room = rule.origin != "learned" or len(text) <= MINED_CHARACTERS
        if has_room and estimate_tokens(text) <= budget:
            told.append(rule)
    left_out = sum(rule.origin != "learned" and rule not in told for rule in live)
    return RuleLines(_lines(told, left_out), told)


def _more(left_out: int) -> str:
    return f"- {counted(left_out, 'more rule')}: run `wellworn rule list`"


def _lines(rules: list[Rule], left_out: int = 0) -> list[str]:
    given = [f"- {rule_line(rule)}" for rule in rules if rule.origin != "learned"]
    if given and left_out:
        given.append(_more(left_out))
    mined = [f"- {rule_line(rule)}" for rule in rules if rule.origin == "learned"]
    return [*[_GIVEN] * bool(given), *given, *[_MINED] * bool(mined), *mined]
