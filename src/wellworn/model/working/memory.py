"""The working memory itself: a plain value, compatible with gestura's `SessionWorkingMemory`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from wellworn.errors import InputError
from wellworn.model.arguments import (
    checked_count,
    checked_kind,
    checked_list,
    checked_names,
    invalid_argument,
)
from wellworn.model.codec import from_data, to_data
from wellworn.model.float32 import to_float32
from wellworn.model.instant import now
from wellworn.model.working import calls, items, limits, reading
from wellworn.model.working.calls import ToolCall
from wellworn.model.working.items import (
    Blocker,
    Decision,
    Entry,
    Finding,
    Resource,
    new_id,
    new_item_fields,
)
from wellworn.model.working.limits import cut, cut_output
from wellworn.model.working.scan import scan, split_detail, split_rationale
from wellworn.redaction import Redactor
from wellworn.text.frame import without_advice

_STATED_CONFIDENCE = 0.76


JournalEntry = ToolCall | Decision | Finding


@dataclass(slots=True)
class Recorder:
    """The one way for text to enter a working memory: checked, redacted, and only then cut."""

    redactor: Redactor = field(default_factory=Redactor)
    journal: list[JournalEntry] | None = None
    """For a stored task: every call, and every statement that was evicted."""

    def add_to_journal(self, passing: Iterable[JournalEntry]) -> None:
        if self.journal is not None:
            self.journal.extend(passing)

    def safe(self, text: object, what: str) -> str:
        return self.redactor.text(without_advice(checked_kind(text, what, str)))

    def text(self, text: object, what: str, limit: int) -> str:
        return cut(self.safe(text, what), limit)

    def output(self, text: object, what: str, limit: int) -> str:
        return cut_output(self.safe(text, what), limit)

    def optional(self, text: object, what: str, limit: int) -> str | None:
        return None if text is None else self.text(text, what, limit)

    def texts(self, texts: object, what: str, limit: int, count: int) -> list[str]:
        """The first `count` that are not empty. A single text counts as a list of one."""
        given = [texts] if isinstance(texts, str) else checked_list(texts or [], what)
        taken = (self.output(text, f"each item of {what}", limit) for text in given)
        return [text for text in taken if text][:count]


@dataclass(kw_only=True)
class WorkingMemory(items.Contents):
    """Text is redacted and shortened as it is recorded. Lists run oldest first, and have caps."""

    _recorder = Recorder()  # no field, so that the value can be copied and pickled

    @classmethod
    def from_wire(cls, document: Mapping[str, Any]) -> WorkingMemory:
        """Read the JSON of `SessionWorkingMemory` as it is: nothing is cut or dropped."""
        return from_data(cls, document, "not a SessionWorkingMemory document")

    def to_wire(self) -> dict[str, Any]:
        return _without_empties(to_data(self))

    def remember_resource(
        self,
        kind: str,
        label: str,
        value: str = "",
        source: str = "stated",
        tool_call_id: str | None = None,
    ) -> None:
        """Note something that the task uses. The same kind, label and call replace it.

        `kind` is file, web, command, message, task, knowledge, tool_call or other.
        """
        recorder = self._recorder
        self._put_resource(
            _resource_kind(kind),
            recorder.text(label, "label", limits.NAME),
            recorder.output(value, "value", limits.RESOURCE_VALUE),
            recorder.text(source, "source", limits.NAME),
            recorder.optional(tool_call_id, "tool_call_id", limits.NAME),
        )

    def remember_finding(
        self,
        claim: str,
        evidence: Iterable[str] | None = (),
        source: str = "stated",
        tool_call_id: str | None = None,
        confidence: float = _STATED_CONFIDENCE,
    ) -> None:
        """Note something found to be true. The same claim or call strengthens the earlier one.

        `confidence` is from 0 to 1.
        """
        recorder = self._recorder
        new = Finding(
            **new_item_fields(),
            claim=recorder.text(claim, "claim", limits.CLAIM),
            evidence=recorder.texts(evidence, "evidence", limits.EVIDENCE, limits.EVIDENCE_ITEMS),
            source=recorder.text(source, "source", limits.NAME),
            confidence=min(max(0.0, to_float32(confidence, "confidence")), 1.0),
            tool_call_id=recorder.optional(tool_call_id, "tool_call_id", limits.NAME),
        )
        if not new.claim:
            return
        for old in self.findings:
            if old.claim == new.claim or _same(old.tool_call_id, new.tool_call_id):
                old.evidence = new.evidence or old.evidence
                if new.confidence >= old.confidence:
                    old.source, old.confidence = new.source, new.confidence
                old.tool_call_id = old.tool_call_id or new.tool_call_id
                old.updated_at = now()
                return
        self.findings.append(new)
        recorder.add_to_journal(item for item in limits.trim_findings(self.findings) if item.stated)

    def remember_decision(
        self, summary: str, rationale: str | None = None, tags: Iterable[str] | None = ()
    ) -> None:
        """Note a choice and its reason. The same summary replaces the reason and the tags."""
        self.remember_linked_decision(summary, rationale, tags)

    def remember_linked_decision(
        self,
        summary: str,
        rationale: str | None = None,
        tags: Iterable[str] | None = (),
        reference_id: str | None = None,
    ) -> None:
        """Note a choice that is on record elsewhere. The same reference updates it too."""
        recorder = self._recorder
        new = Decision(
            **new_item_fields(),
            reference_id=recorder.optional(reference_id, "reference_id", limits.NAME),
            summary=recorder.text(summary, "summary", limits.SUMMARY),
            rationale=recorder.optional(rationale, "rationale", limits.DETAIL),
            tags=recorder.texts(tags, "tags", limits.NAME, limits.TAGS),
        )
        for old in self.decisions:
            if old.summary == new.summary or _same(old.reference_id, new.reference_id):
                old.rationale, old.tags, old.updated_at = new.rationale, new.tags, now()
                old.reference_id = new.reference_id or old.reference_id
                return
        if new.summary:
            self.decisions.append(new)
            recorder.add_to_journal(limits.trim_decisions(self.decisions))

    def remember_blocker(self, summary: str, detail: str | None = None) -> None:
        """Note what stands in the way. It is kept for as long as it is open."""
        summary = self._recorder.text(summary, "summary", limits.SUMMARY)
        if detail is not None:
            detail = limits.cut_middle(self._recorder.safe(detail, "detail"), limits.DETAIL)
        old = next((blocker for blocker in self.blockers if blocker.summary == summary), None)
        if not old and sum(b.status == "open" for b in self.blockers) >= limits.STATED_BLOCKERS:
            raise InputError(f"{limits.STATED_BLOCKERS:,} blockers are open: resolve some first")
        if summary:
            self._open_blocker(old.id if old else new_id(), summary, detail)

    def resolve_blocker(self, summary: str) -> bool:
        """Resolve the blocker with this summary or id, and say whether one was open."""
        names = (summary, self._recorder.text(summary, "summary", limits.SUMMARY))
        found = [b for b in self.blockers if b.summary in names or b.id == summary]
        still_open = [blocker for blocker in found if blocker.status == "open"]
        self._resolve((still_open or found)[:1])
        return bool(still_open)

    def resolve_all_blockers(self) -> None:
        self._resolve(self.blockers)

    def add_next_action(self, action: str) -> None:
        _add_once(self.next_actions, self._recorder.text(action, "action", limits.LIST_ITEM))

    def complete_next_action(self, action: str) -> bool:
        """Move an action from the list to the timeline, and say whether it was on the list."""
        done = _take(self.next_actions, self._recorder.text(action, "action", limits.LIST_ITEM))
        if done:
            self._add_entry("narration", f"Done: {done}")
        return bool(done)

    def add_open_question(self, question: str) -> None:
        _add_once(self.open_questions, self._recorder.text(question, "question", limits.LIST_ITEM))

    def resolve_open_question(self, question: str, answer: str | None = None) -> bool:
        """Take a question off the list, and say whether it was on it. An answer is a finding."""
        answer = self._recorder.optional(answer, "answer", limits.CLAIM)
        asked = _take(
            self.open_questions, self._recorder.text(question, "question", limits.LIST_ITEM)
        )
        if asked and answer:
            self.remember_finding(f"{asked} {answer}", source="answer")
        return bool(asked)

    def remember_user_goal(self, content: str) -> None:
        """Note what the user asked for. The first goal and the latest are never dropped."""
        if goal := self._recorder.text(content, "content", limits.SUMMARY):
            self.summary = goal
            self._add_entry("user_goal", goal)

    def remember_assistant_summary(self, content: str, thinking: str | None = None) -> None:
        """Note where things stand, and whatever the text lists under headings that are known.

        Those are such as "Findings", "Decisions", "Blockers", "Unblocked", "Next steps" and
        "Open questions". Any other heading ends a section.
        """
        content = self._recorder.safe(content, "content")
        detail = self._recorder.optional(thinking, "thinking", limits.NOTE)
        if not content.strip():
            return
        self.summary = limits.cut(content, limits.NOTE)
        self._add_entry("assistant_summary", self.summary, detail)
        for section, item in scan(content):
            left, right = split_detail(item)
            match section:
                case "finding":
                    self.remember_finding(left, [right or ""], "assistant_summary")
                case "decision":
                    self.remember_decision(*split_rationale(item), ["assistant_signaled"])
                case "blocker":
                    self.remember_blocker(left, right)
                case "resolved":
                    self.resolve_blocker(left)
                case "action":
                    self.add_next_action(item)
                case "question":
                    self.add_open_question(item)

    def remember_tool_result(self, tool_call_id: str, content: str) -> None:
        """Note a tool's output without its call."""
        label = f"Tool result {checked_kind(tool_call_id, 'tool_call_id', str)}"
        self.remember_resource("tool_call", label, content, "tool_result", tool_call_id)

    def remember_tool_call(
        self, call: ToolCall | Mapping[str, Any] | None = None, **fields: Any
    ) -> None:
        """Note a call, given as a `ToolCall`, as its JSON, or as its fields by keyword.

        A failure opens a blocker, which a later success at the same command or file resolves.
        """
        if call is not None and fields:
            raise InputError("give a tool call as one value or as keywords, not both")
        checked_names(fields, "a tool call", ToolCall)
        call = calls.checked_call(fields if call is None else call, self._recorder.redactor)
        shorten = limits.cut_output if call.success else limits.cut_middle
        label, call_id = cut(calls.label(call), limits.NAME), cut(call.id, limits.NAME)
        value = shorten(call.result, limits.RESOURCE_VALUE)
        self._put_resource("tool_call", label, value, "tool_call", call_id)
        self._add_entry("tool_insight", label, shorten(call.result, limits.NOTE), call_id)
        if call.success:
            self._resolve([b for b in self.blockers if calls.resolves(call, b, self.resources)])
        else:
            self._open_blocker(calls.failure_id(call), *calls.failure_texts(call))
        if confidence := calls.finding_confidence(call):
            self.remember_finding(label, calls.evidence(call), call.name, call_id, confidence)
        self._recorder.add_to_journal([call])

    def relevant_sections(self, query: str = "", limit: int = 8) -> list[str]:
        """The lines that best answer a question in ordinary words; the rest follow, to `limit`."""
        query, limit = self._recorder.safe(query, "query"), checked_count(limit, "limit")
        return reading.sections(self, query)[:limit]

    def promotion_candidates(self, limit: int = 8) -> list[items.PromotionCandidate]:
        """What would be most worth keeping after the task, best first."""
        return reading.candidates(self)[: checked_count(limit, "limit")]

    def _put_resource(
        self, kind: items.ResourceKind, label: str, value: str, source: str, call_id: str | None
    ) -> None:
        for old in self.resources:
            if (old.kind, old.label, old.tool_call_id) == (kind, label, call_id):
                old.value, old.source, old.updated_at = value, source, now()
                return
        new = Resource(**new_item_fields(), kind=kind, label=label, value=value, source=source)
        self.resources.append(replace(new, tool_call_id=call_id))
        limits.trim_resources(self.resources)

    def _open_blocker(self, id: str, summary: str, detail: str | None) -> None:
        for old in self.blockers:
            if old.id == id:
                old.status, old.detail, old.updated_at = "open", detail, now()
                return
        self.blockers.append(
            Blocker(**new_item_fields(id), summary=summary, detail=detail, status="open")
        )
        limits.trim_blockers(self.blockers)

    def _resolve(self, blockers: list[Blocker]) -> None:
        for blocker in blockers:
            blocker.status, blocker.updated_at = "resolved", now()
        if blockers:
            limits.trim_blockers(self.blockers)

    def _add_entry(
        self,
        kind: items.EntryKind,
        summary: str,
        detail: str | None = None,
        call_id: str | None = None,
    ) -> None:
        entry = Entry(id=new_id(), kind=kind, summary=summary, detail=detail, created_at=now())
        self.timeline.append(replace(entry, tool_call_id=call_id))
        limits.trim_timeline(self.timeline)


def _without_empties(document: dict[str, Any]) -> dict[str, Any]:
    return {
        key: [_without_empties(item) if isinstance(item, dict) else item for item in value]
        if isinstance(value, list)
        else value
        for key, value in document.items()
        if value is not None and value != []
    }


def _resource_kind(kind: object) -> items.ResourceKind:
    known: tuple[items.ResourceKind, ...] = get_args(items.ResourceKind)
    for name in known:
        if str(kind).lower() in (name, name.replace("_", "")):
            return name
    raise invalid_argument("kind", f"one of {', '.join(known)}", kind)


def _same(old: str | None, new: str | None) -> bool:
    return new is not None and old == new


def _add_once(texts: list[str], text: str) -> None:
    if text and text not in texts:
        texts.append(text)
        del texts[: -limits.LIST_ITEMS]


def _take(texts: list[str], text: str) -> str | None:
    alike = (item for item in texts if item.casefold() == text.casefold())
    found = text if text in texts else next(alike, None)
    if found is not None:
        texts.remove(found)
    return found
