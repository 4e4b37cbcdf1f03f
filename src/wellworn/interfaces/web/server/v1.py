"""Version 1 of the JSON API. Its routes and fields may be added to, and never changed."""

from contextlib import suppress
from typing import Annotated, Any

from msgspec import Meta, structs

from wellworn.api import learning
from wellworn.api.memory import Memory, session_of
from wellworn.curation import ratings
from wellworn.errors import InputError, NotFoundError
from wellworn.formats.episode_lines import episode_from
from wellworn.formats.messages import CONVERSATIONS
from wellworn.interfaces.web.server import otlp, v1_records, v1_work
from wellworn.interfaces.web.server.operation import Operation, Query
from wellworn.model.advice import Advice
from wellworn.model.codec import from_data, to_builtins
from wellworn.model.fix import Fix
from wellworn.model.lesson import require_version
from wellworn.model.procedure import Kind, Procedure
from wellworn.model.report import NO_CALLS, LearnReport
from wellworn.model.rule import Rule
from wellworn.model.token import Token
from wellworn.team.server import hooks, receiving
from wellworn.team.wire import lessons as wire
from wellworn.team.wire.hooks import HookAnswer, HookEvent


class PageQuery(Query):
    retired: bool = False
    held: bool = False
    limit: wire.Page = 100
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0


class ProcedureQuery(PageQuery):
    kind: Kind | None = None


class RuleQuery(Query):
    retired: bool = False


def get_token(token: Token) -> Token:
    """The caller's own token: its name, role and projects."""
    return token


def recall(memory: Memory, body: wire.RecallRequest) -> Advice:
    """The advice for a task. Its `text` is empty when nothing fits."""
    return memory.recall(**to_builtins(body))


def recall_fixes(memory: Memory, body: wire.FixRequest) -> wire.FixAdvice:
    """What got past an error before, best first."""
    return wire.FixAdvice(memory.fixes.find(**structs.asdict(body)))


def foresee(memory: Memory, body: wire.CommandRequest) -> wire.FixAdvice:
    """The fixes for a command line that is known to fail, before it runs; best first."""
    return wire.FixAdvice(memory.fixes.foresee(**structs.asdict(body)))


def brief(memory: Memory, body: wire.BriefRequest) -> wire.Brief:
    """The rules, and the commonest mistakes and routines, for the start of a conversation."""
    return wire.Brief(memory.brief(**structs.asdict(body)))


def rules_against(memory: Memory, body: wire.RuleRequest) -> wire.RuleList:
    """The rules that forbid a command line."""
    return wire.RuleList(memory.rules.against(body.command))


def open_hint(memory: Memory, id: str) -> Procedure:
    """The whole procedure behind a hint, by the id of its offer."""
    return memory.open_hint(id)


def learn(memory: Memory, body: wire.EpisodeBatch) -> LearnReport:
    """Learn from runs. A run that is sent again is known by its content, and counts once."""
    return receiving.take_episodes(session_of(memory), body.episodes)


def learn_messages(memory: Memory, body: wire.Conversation) -> LearnReport:
    """Learn from a list of messages. Sent again, it counts once."""
    session = session_of(memory)
    return learning.learn_messages(session, body.messages, body.outcome, receiving.take_episodes)


def _episodes(data: Any) -> wire.EpisodeBatch:
    """Read as the lines of an episode file are."""
    if isinstance(data, dict) and isinstance(lines := data.get("episodes"), list):
        data["episodes"] = found = []
        for number, line in enumerate(lines[: wire.MAX_EPISODES + 1], 1):
            try:
                found += _runs_in(line) if isinstance(line, dict) else [line]
            except InputError as error:
                raise InputError(f"episode {number}: {error}") from error
    return from_data(wire.EpisodeBatch, data, "the body")


def _runs_in(line: dict[str, Any]) -> list[Any]:
    if "steps" in line or "messages" not in line:
        return [episode_from(line)]
    if not (runs := [*CONVERSATIONS.episodes(line)]):
        raise InputError(NO_CALLS)
    return runs


def rate(memory: Memory, body: wire.Rating) -> wire.Saved:
    """Say whether advice helped."""
    id, helped, reason, reward = body.id, body.helped, body.reason, body.reward
    is_detailed = bool(body.prompt or body.version)
    if body.of == "procedure" or (body.of == "offer" and is_detailed and _is_a_name(memory, id)):
        return _rate_procedure(memory, body)
    if is_detailed:
        raise InputError('only a rating with "of": "procedure" takes a prompt or a version')
    if body.of == "fix":
        return wire.Saved(memory.fixes.rate(id, helped, reason=reason, reward=reward).id)
    try:
        return wire.Saved(ratings.rate(session_of(memory), id, helped, reason, reward).item_id)
    except NotFoundError:
        if not _is_a_name(memory, id):
            raise
        return _rate_procedure(memory, body)


def _rate_procedure(memory: Memory, body: wire.Rating) -> wire.Saved:
    given = {name: value for name, value in structs.asdict(body).items() if name != "of"}
    return wire.Saved(memory.procedures.rate(**given).id)


def _is_a_name(memory: Memory, text: str) -> bool:
    with suppress(NotFoundError, InputError):
        return not str(memory.procedures.get(text).id).startswith(text.lower())
    return False


def list_procedures(memory: Memory, query: ProcedureQuery) -> wire.ProcedureList:
    """A page of the procedures, oldest first: of both kinds, unless `kind` names one."""
    found = memory.procedures.list(
        kind=query.kind,
        retired=query.retired,
        held=query.held,
        limit=query.limit,
        offset=query.offset,
    )
    return wire.ProcedureList(found)


def add_procedure(memory: Memory, body: wire.NewProcedure) -> wire.Saved:
    """Save a method or a caution."""
    return wire.Saved(memory.procedures.add(**to_builtins(body)).id)


def add_procedures(memory: Memory, body: wire.NewProcedures) -> wire.SavedList:
    """Save several methods or cautions: all of them, or none."""
    saved = memory.procedures.add_many(to_builtins(body.procedures))
    return wire.SavedList([procedure.id for procedure in saved])


def get_procedure(memory: Memory, id: str) -> Procedure:
    """A procedure, by its id, the start of that, or its name."""
    return memory.procedures.get(id)


def procedure_history(memory: Memory, id: str) -> wire.ProcedureHistory:
    """A procedure's versions, each with how often it helped and failed."""
    return wire.ProcedureHistory(memory.procedures.history(id))


def edit_procedure(memory: Memory, id: str, body: wire.ProcedureChange) -> wire.Saved:
    """Edit, pin, retire or revive a procedure. A global one needs an admin of all projects."""
    changes = to_builtins(body)
    retired, pinned = changes.pop("retired", None), changes.pop("pinned", None)
    with memory.transaction():
        procedure = memory.procedures.edit(id, **changes)
        if retired is not None:
            (memory.procedures.retire if retired else memory.procedures.revive)(procedure.id)
        if pinned is not None:
            procedure = memory.procedures.pin(procedure.id, pinned)
    return wire.Saved(procedure.id)


def list_fixes(memory: Memory, query: PageQuery) -> wire.FixList:
    """A page of the fixes, best supported first."""
    found = memory.fixes.list(
        retired=query.retired, held=query.held, limit=query.limit, offset=query.offset
    )
    return wire.FixList(found)


def add_fix(memory: Memory, body: wire.NewFix) -> wire.Saved:
    """Write down what to do about an error."""
    return wire.Saved(memory.fixes.add(**structs.asdict(body)).id)


def get_fix(memory: Memory, id: str) -> Fix:
    """A fix, by its id or the start of that."""
    return memory.fixes.get(id)


def edit_fix(memory: Memory, id: str, body: wire.FixChange) -> wire.Saved:
    """Reword, retire or revive a fix."""
    with memory.transaction():
        fix = memory.fixes.get(id)
        require_version("fix", fix.version, body.if_version)
        if (body.error, body.remedy) != (None, None):
            memory.fixes.edit(fix.id, error=body.error, remedy=body.remedy, note=body.note)
        if body.retired is not None:
            (memory.fixes.retire if body.retired else memory.fixes.revive)(fix.id)
    return wire.Saved(fix.id)


def list_rules(memory: Memory, query: RuleQuery) -> wire.RuleList:
    """The caller's own rules and the shared ones."""
    return wire.RuleList(memory.rules.list(retired=query.retired))


def add_rule(memory: Memory, body: wire.NewRule) -> wire.Saved:
    """Write down a rule. It is the caller's own, unless it is `shared`."""
    return wire.Saved(memory.rules.add(**structs.asdict(body)).id)


def get_rule(memory: Memory, id: str) -> Rule:
    """A rule, by its id or the start of that."""
    return memory.rules.get(id)


def rule_history(memory: Memory, id: str) -> wire.RuleHistory:
    """A rule's versions; of somebody else's rule, the present one."""
    return wire.RuleHistory(memory.rules.history(id))


def edit_rule(memory: Memory, id: str, body: wire.RuleChange) -> wire.Saved:
    """Reword, confirm, share, retire or revive a rule. Somebody else's needs an admin."""
    rules = memory.rules
    with memory.transaction():
        require_version("rule", (rule := rules.get(id)).version, body.if_version)
        if (body.text, body.command) != (None, None):
            rules.edit(rule.id, text=body.text, command=body.command, note=body.note)
        if body.confirmed:
            rules.confirm(rule.id)
        if body.everywhere is not None:
            rules.make_global(rule.id, body.everywhere)
        if body.retired is not None:
            (rules.retire if body.retired else rules.revive)(rule.id)
        if body.shared is not None:
            rules.share(rule.id, body.shared)
    return wire.Saved(rule.id)


def release(memory: Memory, body: wire.Release) -> wire.Saved:
    """Let a held procedure or fix be offered, exactly as it reads now."""
    group = memory.fixes if body.of == "fix" else memory.procedures
    return wire.Saved(group.release(body.id, if_version=body.if_version).id)


def forget(memory: Memory, body: wire.Forgetting) -> wire.Forgotten:
    """Erase the caller's own prompts, episodes and tasks for good; an admin, a subject's too."""
    return wire.Forgotten(memory.forget(**structs.asdict(body)))


def answer_hook(memory: Memory, body: HookEvent) -> HookAnswer:
    """What to tell a coding agent at one moment of a conversation. `wellworn-hook` calls this."""
    return hooks.answer(session_of(memory), body)


OPERATIONS = [
    Operation("GET", "/v1/token", get_token),
    Operation("POST", "/v1/recall", recall),
    Operation("POST", "/v1/recall/fixes", recall_fixes),
    Operation("POST", "/v1/recall/command", foresee),
    Operation("POST", "/v1/recall/rules", rules_against),
    Operation("POST", "/v1/brief", brief),
    Operation("POST", "/v1/hints/{id}/open", open_hint),
    Operation("POST", "/v1/episodes", learn, "write", read_body=_episodes),
    Operation("POST", "/v1/messages", learn_messages, "write"),
    Operation("POST", "/v1/ratings", rate, "write", keyed=True),
    Operation("GET", "/v1/procedures", list_procedures),
    Operation("POST", "/v1/procedures", add_procedure, "write", keyed=True),
    Operation("POST", "/v1/batches/procedures", add_procedures, "write", keyed=True),
    # A procedure's name may hold a slash.
    Operation("GET", "/v1/procedures/{id:path}", get_procedure),
    Operation("PATCH", "/v1/procedures/{id:path}", edit_procedure, "write", keyed=True),
    Operation("GET", "/v1/history/procedures/{id:path}", procedure_history),
    Operation("GET", "/v1/fixes", list_fixes),
    Operation("POST", "/v1/fixes", add_fix, "write", keyed=True),
    Operation("GET", "/v1/fixes/{id}", get_fix),
    Operation("PATCH", "/v1/fixes/{id}", edit_fix, "write", keyed=True),
    Operation("GET", "/v1/rules", list_rules),
    Operation("POST", "/v1/rules", add_rule, "write", keyed=True),
    Operation("GET", "/v1/rules/{id}", get_rule),
    Operation("PATCH", "/v1/rules/{id}", edit_rule, "write", keyed=True),
    Operation("GET", "/v1/rules/{id}/versions", rule_history),
    Operation("POST", "/v1/releases", release, "admin", keyed=True),
    Operation("POST", "/v1/forget", forget),
    Operation("POST", "/v1/hook-events", answer_hook),
    otlp.OPERATION,
    *v1_records.OPERATIONS,
    *v1_work.OPERATIONS,
]
