"""A fix from the findings that tell of one remedy: its clearest example, and its counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from uuid import UUID

from wellworn.learn.fixes import edits, notes
from wellworn.learn.fixes.findings import Cure, FixEvidence, runs
from wellworn.learn.fixes.history import History
from wellworn.learn.fixes.signs import MAX_SIGNS, signs
from wellworn.lessons.fixes.echoes import echoed, holds
from wellworn.lessons.fixes.failure import FAILS
from wellworn.model.fix import Change, Fix
from wellworn.model.standing import Status, Support
from wellworn.steps.errors import signature

MAX_SOURCES = MAX_SIGNATURES = 20
STALE_AFTER = 2
"""A fix is stale once it has failed in this many runs in a row."""


def grouped(findings: Iterable[FixEvidence]) -> list[list[FixEvidence]]:
    """The evidence grouped by remedy, where several lines of one output tell of it; best first."""
    groups: list[list[FixEvidence]] = []
    for finding in sorted(findings, key=_precedence):
        home = next((group for group in groups if any(_overlap(f, finding) for f in group)), None)
        if home is None:
            groups.append([finding])
        else:
            home.append(finding)
    return groups


def _precedence(finding: FixEvidence) -> tuple[bool, bool, float, str, str]:
    cases = [cure.seen.detail for cure in finding.cures]
    rank = sum(case.rank for case in cases) / len(cases)
    cause = cases[0].cause
    weight = len(runs([cure.seen for cure in finding.cures])) / (1 + min(rank, 1) / 2)
    return cause == FAILS, not cause, -weight, finding.key, finding.feature


def _overlap(one: FixEvidence, other: FixEvidence) -> bool:
    def cures(finding: FixEvidence, feature: str) -> set[tuple[UUID, int]]:
        found = (seen for seen, remedy in finding.cures if feature in remedy.features)
        return {(each.episode, each.detail.step) for each in found}

    shared = cures(one, other.feature) & cures(other, other.feature)
    return 2 * len(shared) >= min(len(one.cures), len(other.cures)) and bool(shared)


def fix_of(fix_id: UUID, group: Sequence[FixEvidence], history: History) -> Fix | None:
    """The fix; None if the runs edited a script in ways that have nothing in common."""
    cures = _once(cure for finding in group for cure in finding.cures)
    example = _clearest(group[0].cures)
    changes = example.remedy.changes
    if changes[-1].kind == "edit":
        if not (agreed := _agreed_edit(cures)):
            return None
        changes, cures = agreed
        example = cures[0]
    held = runs([cure.seen for cure in cures])
    lapses = [c for c in _once(c for f in group for c in f.lapses) if c.seen.detail.run not in held]
    recent = runs([cure.seen for cure in takewhile(lambda c: c.seen.at > cures[0].seen.at, lapses)])
    status: Status = "stale" if len(recent) >= STALE_AFTER else "live"
    case, reason = example.seen.detail, next(filter(None, (c.remedy.held for c in cures)), "")
    verified = runs([cure.seen for cure in cures if cure.remedy.link != "untried"])
    tried = len(verified or held) + len(runs([cure.seen for cure in lapses]))
    errors = (signature(cure.seen.detail.error).exact for cure in cures)
    echoes = _echoes(example, cures)
    return Fix(
        id=fix_id,
        error=case.error,
        changes=changes,
        command=case.command,
        tool=case.tool,
        note=_note(example, cures, changes),
        seen_with=tuple(dict.fromkeys(errors))[:MAX_SIGNATURES],
        failed=case.failed,
        varies=_own_values(example, cures, echoes),
        echoes=echoes,
        triggers=tuple(dict.fromkeys(t for finding in group for t in finding.triggers)),
        signs=tuple(
            {(s.start, s.word): s for f in group[::-1] for s in signs(f, history)}.values()
        )[:MAX_SIGNS],
        met=len(runs([each for finding in group for each in finding.met])),
        origin="learned",
        status="held" if reason else status,
        reason=reason,
        support=Support(tried, len(verified), cures[0].seen.at),
        source_episodes=tuple(dict.fromkeys(cure.seen.episode for cure in cures))[:MAX_SOURCES],
        created_at=cures[-1].seen.at,
    )


def _echoes(example: Cure, cures: Sequence[Cure]) -> tuple[str, ...]:
    """Not a value that also cured a failure which lacked it: that is the remedy's own."""
    case = example.seen.detail
    return tuple(
        value
        for value in echoed(case.error, case.failed, example.remedy.changes[-1])
        if all(
            holds(f"{seen.detail.error} {seen.detail.failed}", value)
            for seen, remedy in cures
            if holds(remedy.changes[-1].new, value)
        )
    )


def _own_values(example: Cure, cures: Sequence[Cure], echoes: Sequence[str]) -> tuple[str, ...]:
    others = [
        c.remedy.changes[-1].new for c in cures if c.seen.detail.run != example.seen.detail.run
    ]
    last = example.remedy.changes[-1]
    values = (word for word in last.new.split()[1:] if "/" in word and last.kind == "run")
    paths = (word for word in values if others and not any(word in each for each in others))
    names = (value for value in echoes if not all(holds(each, value) for each in others))
    return tuple(dict.fromkeys([*paths, *names]))


def _note(example: Cure, cures: Sequence[Cure], changes: Sequence[Change]) -> str:
    """The agent's explanation from the example, or for an edit from any of its runs."""
    speakers = cures if changes[-1].kind == "edit" else [example]
    about = notes.subject(example.seen.detail.error, changes)
    return notes.most_telling(
        [c.remedy.notes for c in speakers], [c.remedy.notes for c in cures], about
    )


def _once(cures: Iterable[Cure]) -> list[Cure]:
    """One cure for each failure, newest first."""
    distinct = {(c.seen.episode, c.seen.detail.step): c for c in reversed([*cures])}
    return sorted(distinct.values(), key=lambda c: (c.seen.at, c.seen.episode), reverse=True)


def _clearest(cures: Sequence[Cure]) -> Cure:
    """The best example: it does what most others did, with the least else, in the fewest words."""
    votes = Counter(f for run in _features_by_run(cures).values() for f in run)
    most = max(votes.values())

    def clarity(cure: Cure) -> float:
        remedy = cure.remedy
        typical = sum(max(votes[feature] / most - 0.35, -0.15) for feature in set(remedy.features))
        explained = 0.3 * bool(remedy.notes)
        length = sum(len(change.new) + len(change.old) for change in remedy.changes)
        proven = {"sole_cause": 1.0, "possible_cause": 0.6}.get(remedy.link, 0)
        return typical + explained + proven + 2.5 * remedy.closeness - length / 600

    return max(reversed(cures), key=clarity)


def _features_by_run(cures: Sequence[Cure]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for seen, remedy in cures:
        found.setdefault(seen.detail.run, set()).update(remedy.features)
    return found


def _agreed_edit(cures: Sequence[Cure]) -> tuple[tuple[Change, ...], list[Cure]] | None:
    edited = [
        *{c.seen.detail.run: c for c in cures if c.remedy.changes[-1].kind == "edit"}.values()
    ]
    change, agreeing = edits.agreed(
        [edits.Edit(r.changes[-1], " ".join([s.detail.error, *r.notes])) for s, r in edited]
    )
    kept = [edited[i] for i in agreeing]
    # One run's edit could be for anything, unless it said why or the edit is all but certain.
    is_small = len(kept[0].remedy.changes[-1].new.splitlines()) <= edits.MAX_LINES
    is_certain = change.new and (len(kept) > 1 or change.target or is_small)
    if is_certain or any(cure.remedy.notes for cure in kept):
        return (change,), kept
    return None
