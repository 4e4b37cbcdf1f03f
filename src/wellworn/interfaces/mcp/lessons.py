"""The tools for what is remembered: procedures, fixes, rules and facts.

Graphs are imported when they are called for, so that the tools are listed quickly.
"""

from typing import TYPE_CHECKING, Any, ClassVar

from wellworn.api import opening
from wellworn.api.memory import Memory
from wellworn.errors import InputError
from wellworn.interfaces.mcp.tool import Answer, Tool
from wellworn.model.advice import Advice, Offer
from wellworn.model.fix import Fix
from wellworn.model.ids import short_id
from wellworn.model.procedure import Procedure

if TYPE_CHECKING:
    from wellworn.graph.model import Graph

OPENER = 'wellworn_open(id="{id}")'
USE_RECALL = "Give the id from an `(offer …)` tag; wellworn_recall makes offers."


class Recall(Tool):
    """How a task or error was handled before. text: the task, or a failed command's output."""

    read_only: ClassVar[bool] = True

    text: str
    command: str = ""

    def call(self, memory: Memory) -> Answer:
        advice = opening.advice_for(memory, self.text, self.command, OPENER)
        return {"text": advice.text or "Nothing remembered fits.", "offers": offers_of(advice)}


class Open(Tool):
    """Read a hint or procedure in full, by offer id or name."""

    read_only: ClassVar[bool] = True
    if_not_found: ClassVar[str] = USE_RECALL

    id: str
    graph: bool = False

    def call(self, memory: Memory) -> Answer:
        offer = opening.open_offer(memory, self.id)
        answer: Answer = {"text": opening.in_full(offer), **_named(offer)}
        if self.graph:
            answer["graph"] = memory.graphs.get(offer.procedure.id).to_document()
        return answer


class Save(Tool):
    """Save steps that worked, for a goal or to fix an error. With id, refine it."""

    if_not_found: ClassVar[str] = "Leave id out to save a new procedure."

    goal: str = ""
    steps: list[str] | None = None
    warnings: list[str] | None = None
    name: str = ""
    error: str = ""
    id: str = ""
    graph: dict[str, Any] | None = None

    def call(self, memory: Memory) -> Answer:
        if self.error:
            return self._save_fix(memory)
        if self.steps and self.graph:
            raise InputError("give steps or a graph, not both: a graph's steps are read from it")
        with memory.transaction():
            saved = self._refine(memory) if self.id else self._add(memory)
            if saved.pinned:  # it is given as instructions, which no agent may write for itself
                raise InputError("that procedure is pinned; only the user can change it")
        return {
            "text": f"Saved as {short_id(saved.id)}, version {saved.version}.{_if_held(saved)}",
            "procedure": short_id(saved.id),
            "version": saved.version,
        }

    def _save_fix(self, memory: Memory) -> Answer:
        if not self.steps or self.id or self.graph:
            raise InputError("a fix takes error and steps, and neither id nor graph")
        fix = memory.fixes.add(self.error, "\n".join([*self.steps, *(self.warnings or [])]))
        return {"text": f"Saved the fix for {fix.error!r}.{_if_held(fix)}", "fix": short_id(fix.id)}

    def _add(self, memory: Memory) -> Procedure:
        if self.graph:
            saved = memory.graphs.add(_graph(self.graph), goal=self.goal, name=self.name)
            warnings = [*saved.warnings, *(self.warnings or [])]
            return memory.procedures.edit(saved.id, warnings=list(dict.fromkeys(warnings)))
        if not (self.goal and self.steps):
            raise InputError("give a goal and its steps, or the id of a procedure to refine")
        return memory.procedures.add(self.goal, self.steps, self.warnings or [], name=self.name)

    def _refine(self, memory: Memory) -> Procedure:
        known = opening.find(memory, self.id)
        if self.steps and known.graph:
            raise InputError(
                "its steps come from its graph: get that from wellworn_open with graph=true, "
                "change it, and pass it as graph"
            )
        given = {"goal": self.goal, "name": self.name, "steps": self.steps}
        changes: dict[str, Any] = {part: value for part, value in given.items() if value}
        if self.warnings is not None:
            changes["warnings"] = self.warnings
        if not (changes or self.graph):
            raise InputError("say what to replace: goal, name, steps, warnings or graph")
        saved = memory.procedures.edit(known.id, note="refined", **changes)
        if not self.graph:
            return saved
        # An agent is not shown the comments, so its graph cannot hold them.
        comments = {"comments": (known.graph or {}).get("comments", [])}
        return memory.graphs.set(known.id, _graph(comments | self.graph))


class Rate(Tool):
    """Say whether an offer helped."""

    if_not_found: ClassVar[str] = USE_RECALL

    offer: str
    helped: bool
    reason: str = ""

    def call(self, memory: Memory) -> Answer:
        memory.rate(self.offer, self.helped, reason=self.reason)
        return {"text": "Rated."}


class Rule(Tool):
    """Keep the user's standing instruction, in their words. command: one it forbids."""

    text: str
    command: str = ""

    def call(self, memory: Memory) -> Answer:
        rule = memory.rules.add(self.text, self.command, by_agent=True)
        if rule.status == "retired":
            raise InputError("the user has retired this rule, and only they can bring it back")
        stops = f" `{rule.command}` is stopped from now on." * rule.stops
        said = f"Kept as rule {short_id(rule.id)}.{stops} Only the user can change or retire it."
        return {"text": said, "rule": short_id(rule.id)}


class Fact(Tool):
    """Set or replace a lasting fact."""

    key: str
    value: str | bool | int | float

    def call(self, memory: Memory) -> Answer:
        fact = memory.learn_fact(self.key, self.value, source="an agent")
        return {"text": f"Noted {fact.key}.", "key": fact.key}


def _graph(document: dict[str, Any]) -> "Graph":
    from wellworn.graph.model import Graph

    return Graph.from_document(document)


def _if_held(lesson: Procedure | Fix) -> str:
    return " It is held, and is not offered until a person releases it." * (lesson.status == "held")


def offers_of(advice: Advice) -> list[dict[str, str]]:
    kinds = {"procedure": advice.procedures, "caution": advice.cautions, "hint": advice.hints}
    named = [{"kind": kind, **_named(offer)} for kind, made in kinds.items() for offer in made]
    return named + [{"kind": "fix", "offer": short_id(offer.id)} for offer in advice.fixes]


def _named(offer: Offer) -> dict[str, str]:
    return {"offer": short_id(offer.id), "procedure": short_id(offer.procedure.id)}
