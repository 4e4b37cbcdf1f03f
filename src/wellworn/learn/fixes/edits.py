"""Of all the lines that runs changed after one error, the few that they agree on."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import dedent
from typing import NamedTuple

from wellworn.learn.differences import names
from wellworn.model.fix import Change
from wellworn.text.words import parts

MAX_LINES = 4
AGREEMENT = 0.6
"""The share of the agreeing runs that must have a line for it to be shown."""
AGREEING_RUN = 0.3
LEAST_VOTES = 0.6
"""A line is a remedy if its run changed little else or spoke of it, or if several runs have it."""

# What a line does: the things that it calls, sets or tests.
_FEATURE = re.compile(
    r"""\b([A-Za-z_][\w-]{2,})(?:\(['"](\w{3,})['"]|["']? ?(?:\(|=(?!=)|\[|: \S))"""
    r"""|\b(?:if|unless) \(?(?:not |!)?[\w.]*?(\w+)\)? ?(?::|\{|$)"""
)
_EVERYWHERE = frozenset(["and", "def", "for", "int", "len", "list", "not", "return", "str", "type"])
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_OWN_VALUE = re.compile(r"(?<=\()[A-Z](?:[a-z]\w*)?(?=[),.])|(?<=['\"])\w[\w.]*(?=['\"](?!:))")


class Edit(NamedTuple):
    """One run's edit."""

    change: Change
    about: str
    """The error, and what the agent said."""


def features(lines: str) -> set[str]:
    return {verb or call or test for call, verb, test in _FEATURE.findall(lines)} - _EVERYWHERE


def agreed(edits: Sequence[Edit]) -> tuple[Change, list[int]]:
    """The change, and which of the edits made it."""
    weights = [_weights(edit) for edit in edits]
    votes: defaultdict[str, float] = defaultdict(float)
    for feature, weight in (item for each in weights for item in each.items()):
        votes[feature] += weight + (AGREEING_RUN if feature in votes else 0)
    if max(votes.values(), default=0) < LEAST_VOTES:
        return _removal(edits[0]), list(range(len(edits)))
    leading = max(sorted(votes), key=votes.__getitem__)
    agreeing = [i for i, each in enumerate(weights) if leading in each]
    counts = Counter(feature for i in agreeing for feature in weights[i])
    shared = {
        feature: votes[feature]
        for feature, count in counts.items()
        if count >= AGREEMENT * len(agreeing)
        and votes[feature] >= AGREEMENT * min(votes[leading], 1)
    }
    drafts = [_lines(edits[i].change.new, shared) for i in agreeing]
    common = Counter(word for draft in drafts for word in names(draft))

    def typical(draft: str) -> float:
        return sum(common[word] - AGREEMENT * len(drafts) for word in names(draft))

    def slotted(value: re.Match[str]) -> str:
        if sum(value[0] in re.findall(r"\w[\w.]*", d) for d in drafts) > AGREEMENT * len(drafts):
            return value[0]
        return "<Name>" if value.string[value.start() - 1] == "(" else "<value>"

    lines = _OWN_VALUE.sub(slotted, max(drafts, key=typical))
    return Change("edit", lines, "", edits[agreeing[0]].change.target), agreeing


def _weights(edit: Edit) -> dict[str, float]:
    """How likely each thing that the edit does is to be the remedy, going by this run alone."""
    lines = edit.change.new.splitlines()
    spoken, topic = names(edit.about), {"".join(parts(word)) for word in names(edit.about)}
    found: dict[str, float] = {}
    for line in lines:
        for feature in features(line):
            named = "".join(parts(feature)) in topic
            nearby = len({word for word in names(line) if len(word) > 3} & spoken)
            weight = 1 / len(lines) + 0.6 * named + 0.1 * min(nearby, 3)
            found[feature] = max(weight, found.get(feature, 0))
    return found


def _lines(added: str, votes: dict[str, float]) -> str:
    lines, chosen = added.splitlines(), dict[frozenset[str], int]()
    for i, line in enumerate(lines):
        if shown := features(line) & votes.keys():
            chosen.setdefault(frozenset(shown), i)  # one example of each
    best = sorted(chosen, key=lambda shown: -max(votes[feature] for feature in shown))[:MAX_LINES]
    kept = {chosen[shown] for shown in best}
    kept |= {i - 1 for i in kept if i and _opens(lines[i - 1], lines[i])}
    return _tidy([lines[i] for i in sorted(kept)])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _opens(line: str, following: str) -> bool:
    return line.endswith((":", "(", "{", "[")) and _indent(following) > _indent(line)


def _tidy(lines: list[str]) -> str:
    """Indented only under a line that is shown, with "…" where a bracket's contents are not."""
    shown: list[str] = []
    opened: list[int] = []
    for line in lines:
        while opened and _indent(line) <= opened[-1]:
            opened.pop()
        shown.append("    " * len(opened) + line.strip())
        if line.endswith((":", "(", "{", "[")):
            opened.append(_indent(line))
    text = dedent("\n".join(shown))
    text = re.sub(r"(?m)([(\[{])$((?:\n +.*)*)", _closed, text)
    return re.sub(r"(?m)^( *)(.*:)$(?!\n\1 )", r"\1\2 …", text)


def _closed(call: re.Match[str]) -> str:
    return f"{call[1]}{' '.join([*call[2].split(), '…'])}{_CLOSERS[call[1]]}"


def _removal(edit: Edit) -> Change:
    """An edit that adds nothing of note: what it took out, if the run said that it mattered."""
    spoken = names(edit.about)
    lines = [line for line in edit.change.old.splitlines() if features(line) & spoken]
    return Change("edit", "", "\n".join(lines[:1]), edit.change.target)
