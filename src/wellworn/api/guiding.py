"""A guided run in the store. It is kept as a task, so any process can take its next turn."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from wellworn.api import opening
from wellworn.api.guide import Guide
from wellworn.api.meaning import local_meaning
from wellworn.api.memory import Memory, session_of
from wellworn.api.procedures import Procedures
from wellworn.api.routine_graphs import recoveries
from wellworn.api.tasks import Tasks
from wellworn.errors import ConflictError, InputError, NotFoundError
from wellworn.graph.guide import Decision
from wellworn.graph.model import Graph, graph_of
from wellworn.graph.model.meaning import Meaning
from wellworn.graph.model.plain import StepRecovery
from wellworn.model.codec import from_data, to_data, to_json
from wellworn.model.episode import Episode
from wellworn.model.ids import short_id
from wellworn.model.instant import now
from wellworn.model.lesson import require_unheld
from wellworn.model.procedure import Procedure
from wellworn.model.task import TaskRecord
from wellworn.session import Session
from wellworn.store import tasks, versions
from wellworn.store.dialect import Transaction
from wellworn.text.frame import without_advice
from wellworn.text.plain import head_and_tail

MAX_OBSERVATION = 4_000
"""Characters. Of a longer one, the first and the last lines are read."""
MAX_RUN = 4_000_000
"""Characters of a saved run, which is written again at every turn."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """What the executor says at one turn; see `Guide.observe` and `Guide.did`."""

    observation: str = ""
    state: dict[str, Any] = field(default_factory=dict)
    ok: bool | None = None
    did: str = ""
    seconds: float | None = None
    """Since the run began. Default: by the clock on the wall."""


@dataclass(frozen=True, slots=True)
class GuidedTurn:
    run: UUID
    offer: UUID
    decision: Decision
    graph: Graph


@dataclass(frozen=True, slots=True)
class _StoredRun:
    procedure: UUID
    version: int
    """A run stays with the version that it began on."""
    offer: UUID
    guide: dict[str, Any]
    recoveries: list[StepRecovery] = field(default_factory=list)
    """A routine's fixes, as they were when the run began."""


@dataclass(slots=True)
class _Clock:
    seconds: float = 0

    def __call__(self) -> float:
        return self.seconds


def start(
    memory: Memory, wanted: str, goal: str, parameters: Mapping[str, Any], report: Report
) -> GuidedTurn:
    """Begin a run of a procedure, and take its first turn."""
    session = session_of(memory)
    with session.write(embed=True):
        offer = opening.open_offer(memory, wanted)
        procedure = offer.procedure
        if procedure.kind == "caution":
            raise InputError(f"{procedure.goal!r} is a way that failed, and is not to be followed")
        values = session.clean_value(dict(parameters))
        guide = Guide(procedure, session.clean(goal, "the goal"), parameters=values)
        fixes = recoveries(session, procedure)
        task = Tasks(session).open(guide.episode().goal or procedure.goal, recall=False)
        with session.write() as tx:
            record = tasks.get(tx, session.scope, task.id)
            record.offers = [offer.id]
            kept = _StoredRun(procedure.id, procedure.version, offer.id, guide.save(), fixes)
            record.run = to_data(kept)
            return _take_turn(session, tx, record, report, Meaning())


def advance(memory: Memory, run: str, report: Report) -> GuidedTurn:
    # The turn is rehearsed, so that the model has read the report before the store is locked.
    session = session_of(memory)
    meaning = local_meaning(download=False, choice=session.settings.embedder)
    with session.read() as tx:
        kept = from_data(_StoredRun, _open_run(session, tx, run).run, "the stored run")
        graph = _graph(session, tx, kept)
    _apply_report(graph, kept, session.clean_value(report), meaning, kept.guide["time"])
    with session.write(embed=True) as tx:
        return _take_turn(session, tx, _open_run(session, tx, run), report, meaning)


def _open_run(session: Session, tx: Transaction, run: str) -> TaskRecord:
    try:
        record = tasks.get(tx, session.scope, run)
    except NotFoundError as error:
        raise NotFoundError(f"no run has the id {run[:40]!r}") from error
    if record.status != "open":
        raise ConflictError(f"the run {short_id(record.id)} has ended")
    if record.run is None:
        raise InputError(f"{short_id(record.id)} is a task, and not a guided run")
    return record


def _apply_report(
    graph: Graph, kept: _StoredRun, report: Report, meaning: Meaning, seconds: float
) -> tuple[Guide, Decision]:
    class Reading(Guide):
        def _meaning(self) -> Meaning:
            return meaning

    clock = _Clock(kept.guide["time"])
    guide = Reading.resume(graph, kept.guide, clock=clock)
    clock.seconds = seconds if report.seconds is None else report.seconds
    if report.did:
        guide.did(report.did)
    observation = head_and_tail(without_advice(report.observation), MAX_OBSERVATION)
    return guide, guide.observe(observation, state=report.state, ok=report.ok)


def _take_turn(
    session: Session, tx: Transaction, record: TaskRecord, report: Report, meaning: Meaning
) -> GuidedTurn:
    kept = from_data(_StoredRun, record.run, "the stored run")
    graph, report = _graph(session, tx, kept), session.clean_value(report)
    record.updated_at = now()
    elapsed = (record.updated_at - record.opened_at).total_seconds()
    guide, decision = _apply_report(graph, kept, report, meaning, elapsed)
    record.run = to_data(replace(kept, guide=guide.save()))
    if len(to_json(record.run)) > MAX_RUN:
        raise InputError(f"the run has outgrown {MAX_RUN:,} characters; start another")
    tasks.put(tx, session.scope, record)
    # A run that is lost can still find its way. The steps are not kept: we dictated them.
    if decision.kind == "done":
        Tasks(session).get(record.id).close("success", result="Guided to its end.")
    return GuidedTurn(record.id, kept.offer, decision, graph)


def keep(memory: Memory, procedure: UUID, run: Episode) -> Episode:
    """Store a run that was guided elsewhere. It credits the procedure, and teaches nothing."""
    offer = opening.open_offer(memory, str(procedure))
    steps = (*(replace(step, offers=(str(offer.id),)) for step in run.steps[:1]), *run.steps[1:])
    memory.learn([kept := replace(run, steps=steps)])
    return kept


def _graph(session: Session, tx: Transaction, kept: _StoredRun) -> Graph:
    try:
        procedure = Procedures(session).get(kept.procedure)
    except NotFoundError as error:
        raise NotFoundError("the procedure of this run has been forgotten") from error
    require_unheld(procedure)
    if procedure.version != kept.version:
        procedure = _as_of(session, tx, procedure, kept.version)
    return graph_of(procedure, kept.recoveries)


def _as_of(session: Session, tx: Transaction, procedure: Procedure, number: int) -> Procedure:
    for version in versions.history(tx, session.project, procedure):
        if version.number == number:
            return version.content.applied_to(procedure)
    raise NotFoundError("the version that this run began on has been forgotten")
