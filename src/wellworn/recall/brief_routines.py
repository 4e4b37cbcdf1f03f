"""For the brief: a project's own routines, and the other commands in use."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from wellworn.curation import staleness
from wellworn.lessons.protests import with_bans_applied
from wellworn.lessons.routines import COMMON, PREFIX, ROUTINE, Usage, routine_id
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.session import Session
from wellworn.store import forgotten, procedures, upkeep
from wellworn.store.bans import banned_commands
from wellworn.store.sightings import StoredEvidence
from wellworn.text.budget import estimate_tokens

MIN_RUNS = 3
"""Every conversation pays for the brief, so it holds only what keeps coming back."""
_CANDIDATES, _NAMES = 60, 45
_HALF_LIFE = timedelta(days=60)
_LIST_TOKENS = 120
_LABEL = "Also in use: "


def routines(session: Session) -> list[Procedure]:
    """The project's own routines, the most used of late first. Commonplace ones are left out."""
    with session.read() as tx:
        ids = upkeep.most_run(tx, session.project, MIN_RUNS, _CANDIDATES)
        found = procedures.get_many(tx, session.project, ids)
        own = (
            found[id] for id in ids if {ROUTINE, COMMON} & {*found[id].context.tags} == {ROUTINE}
        )
        current = [staleness.with_staleness(session, tx, each) for each in own]
    sound = [each for each in current if each.kind == "method" and each.status == "live"]
    times = {each.id: each.support.last_seen or each.updated_at for each in sound}
    latest = max(times.values(), default=None)
    return sorted(sound, key=lambda each: -_faded(each.support.runs, times[each.id], latest))


def commands_in_use(session: Session, leave_out: Callable[[Procedure], bool]) -> list[str]:
    """The names of the commands that recur, the most used of late first."""
    project = session.project
    with session.read() as tx:
        used = StoredEvidence(tx, project).commonest_summaries(PREFIX, Usage, 2 * _CANDIDATES)
        ids = {u.head: {*map(routine_id, (u.head, *u.family))} for u in used if u.name}
        every = set().union(*ids.values())
        # What a person took out of use, or rewrote, must not come back by its name.
        barred = forgotten.among(tx, project, every) | {
            each.id
            for each in procedures.get_many(tx, project, every).values()
            if (each.kind, each.origin) != ("method", "learned")
            or staleness.with_staleness(session, tx, each).status != "live"
        }
        bans = banned_commands(tx, project) if ids else ()
    latest = max((each.last_seen for each in used), default=None)
    used.sort(key=lambda each: -_faded(each.occasions, each.last_seen, latest))
    fit = [each for each in used if each.name and barred.isdisjoint(ids[each.head])]
    advised = (with_bans_applied(_as_advice(each), bans) for each in fit[:_NAMES])
    return [each.goal for each in advised if not (each.hold or leave_out(each))]


def _as_advice(usage: Usage) -> Procedure:
    """The command as a procedure, so that bans and the harm check apply to naming it."""
    step = ProcedureStep(1, f"Run `{usage.name}`", kind="run", command=usage.name)
    id, sources = routine_id(usage.head), list(usage.episodes[:2])  # it goes only if these do
    return Procedure(id=id, goal=usage.name, steps=[step], source_episodes=sources)


def listed(names: Sequence[str], told: str, tokens: int) -> str:
    """One line with the first of the names that are not in `told`; "" if there are not two.

    Names that differ in their last word only share the rest: `gh pr` view, checks.
    """
    groups: dict[str, list[str]] = {}
    costs: dict[str, int] = {}
    room = min(tokens, _LIST_TOKENS) - estimate_tokens(_LABEL) + 1  # the last group has no ";"
    for name in dict.fromkeys(name for name in names if name not in told):
        if room < 2:  # a comma and a word
            break
        start = name.rpartition(" ")[0] or f"{name} "
        group = [*groups.get(start, ()), name]
        cost = estimate_tokens(_written(start, group)) + 1
        if (more := cost - costs.get(start, 0)) <= room:
            groups[start], costs[start], room = group, cost, room - more
    if sum(map(len, groups.values())) < 2:
        return ""
    return _LABEL + "; ".join(_written(*each) for each in groups.items())


def _faded(count: int, last: datetime, latest: datetime | None) -> float:
    """The count, halved for each `_HALF_LIFE` since its last use."""
    return float(count * 0.5 ** (((latest or last) - last) / _HALF_LIFE))


def _written(start: str, group: Sequence[str]) -> str:
    if len(group) == 1:
        return f"`{group[0]}`"
    return f"`{start}` {', '.join(name.split()[-1] for name in group)}"
