"""A learned routine's graph, with the fixes that were learned for its commands."""

from wellworn.api.fixes import Fixes
from wellworn.graph.model import Graph, graph_of
from wellworn.graph.model.plain import StepRecovery, is_routine
from wellworn.lessons.fixes.echoes import targets_of
from wellworn.model.fix import Fix
from wellworn.model.procedure import Procedure
from wellworn.session import Session
from wellworn.shell import name, split

MAX_FIXES, MAX_FOR_A_STEP = 500, 3


def full_graph(session: Session, procedure: Procedure) -> Graph:
    return graph_of(procedure, recoveries(session, procedure))


def recoveries(session: Session, procedure: Procedure) -> list[StepRecovery]:
    """The fixes for a routine's steps that are whole commands to run first."""
    if not is_routine(procedure):
        return []
    fixes = [fix for fix in Fixes(session).list(limit=MAX_FIXES) if _is_a_detour(fix)]
    found = []
    for number, step in enumerate(procedure.steps):
        names = {name(command) for command in split(step.command)}
        own = [fix for fix in fixes if fix.command in names][:MAX_FOR_A_STEP]
        found += [
            StepRecovery(
                step=number, error=fix.error, commands=fix.commands, exact=bool(fix.echoes)
            )
            for fix in own
        ]
    return found


def _is_a_detour(fix: Fix) -> bool:
    is_whole = all(change.kind == "run" and "…" not in change.new for change in fix.changes)
    is_general = not (fix.varies or targets_of(fix))
    return fix.status == "live" and is_whole and bool(fix.commands) and is_general
