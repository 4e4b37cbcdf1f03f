"""Reading a working memory: the lines that answer a question, and what is worth keeping."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from wellworn.model.float32 import exact_float32, to_float32
from wellworn.model.working.items import CandidateSource, Contents, Finding, PromotionCandidate
from wellworn.text.words import terms

# A question can ask for a kind of line without sharing a word with any: "what is in the way?"
_ASKS_FOR = {
    "summary": r"summar\w+|status|state|progress|stand|so far|where (?:are|were) we",
    "resource": r"resources?|files?|links?",
    "finding": r"find|findings?|found|learn\w*|discover\w*|know|cause",
    "decision": r"decid\w+|decisions?|cho[os]+en?|choices?|pick\w*|why|reasons?",
    "blocker": r"block\w*|stuck|stopping|wrong|problems?|waiting|in the way|holding",
    "goal": r"goals?|aim|objective|purpose|asked|trying to",
    "action": r"next|to ?do|left|remain\w*|plan",
    "question": r"questions?|unclear|unknown|unsure|unanswered",
}


@dataclass(frozen=True, slots=True)
class _Row:
    kind: str
    text: str
    fields: tuple[str | None, ...]
    hit: float
    """Its rank among rows that answer the question equally well."""
    miss: float
    """Its rank among rows that do not answer it."""


def sections(memory: Contents, query: str) -> list[str]:
    """All rows as text, those sharing more and rarer words with the query first, then newest."""
    rows = list(_rows(memory))
    query = _folded(query).strip()
    asked = {kind for kind, words in _ASKS_FOR.items() if re.search(rf"\b(?:{words})\b", query)}
    wanted = set(terms(query))
    shared = [_shared(row, query, wanted, asked) for row in rows]
    spread = Counter(clue for clues in shared for clue in clues)

    def rank(place: int) -> tuple[float, float]:
        fit = math.fsum(math.log(1 + len(rows) / spread[clue]) for clue in shared[place])
        return -fit, -(rows[place].hit if fit else rows[place].miss)

    return [rows[place].text for place in sorted(range(len(rows)), key=rank)]


def _shared(row: _Row, query: str, wanted: set[str], asked: set[str]) -> set[str]:
    """The query's words that the row has, with a mark each for the whole query and for its kind."""
    text = _folded(" ".join(filter(None, row.fields)))
    clues = wanted.intersection(terms(text))
    if query in text:
        clues.add("<whole>")
    if row.kind in asked:
        clues.add(f"<{row.kind}>")
    return clues


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _rows(memory: Contents) -> Iterator[_Row]:
    if memory.summary is not None:
        yield _Row("summary", f"Working summary: {memory.summary}", (memory.summary,), 4, 1.5)
    for r in reversed(memory.resources):
        text = f"Resource [{r.source}]: {r.label} => {r.value}"
        yield _Row("resource", text, (r.label, r.value, r.source), 3, 0.8)
    for f in reversed(memory.findings):
        fields, sure = (f.claim, *f.evidence, f.source, _confidence(f)), _confidence_bonus(f)
        text = f"Finding: {f.claim} ({_finding_details(f)})"
        yield _Row("finding", text, fields, 3.4 + sure, 0.95 + sure / 10)
    for d in reversed(memory.decisions):
        text = f"Decision: {d.summary}{_in_brackets(d.rationale)}"
        yield _Row("decision", text, (d.summary, d.rationale, *d.tags), 3.8, 1)
    for b in reversed(memory.blockers):
        text = f"Blocker [{_camel(b.status)}]: {b.summary}{_in_brackets(b.detail)}"
        ranks = (3.6, 0.9) if b.status == "open" else (2.4, 0.5)
        yield _Row("blocker", text, (b.summary, b.detail, b.status), *ranks)
    for e in reversed(memory.timeline):
        kind = "goal" if e.kind == "user_goal" else "timeline"
        text = f"Timeline: {e.summary}{_in_brackets(e.detail)}"
        yield _Row(kind, text, (e.summary, e.detail, _camel(e.kind)), 2.8, 0.7)
    if actions := memory.next_actions:
        yield _Row("action", f"Next actions: {'; '.join(actions)}", tuple(actions), 2, 2)
    if questions := memory.open_questions:
        yield _Row("question", f"Open questions: {'; '.join(questions)}", tuple(questions), 2, 2)


def candidates(memory: Contents) -> list[PromotionCandidate]:
    return sorted(_candidates(memory), key=lambda candidate: -candidate.score)


def _candidates(memory: Contents) -> Iterator[PromotionCandidate]:
    for f in memory.findings:
        tags = ["finding", f.source, *(["tool_backed"] if f.tool_call_id is not None else [])]
        grounds = _finding_details(f) if f.evidence else None
        yield _candidate("finding", 3.3 + _confidence_bonus(f), f.claim, grounds, tags)
    for d in memory.decisions:
        yield _candidate("decision", 4, d.summary, d.rationale, list(d.tags) or ["decision"])
    for b in memory.blockers:
        if b.status == "open":
            yield _candidate("blocker", 3.6, b.summary, b.detail, ["blocker"])
    for r in memory.resources:
        kind = _camel(r.kind)
        detail = f"kind={kind}; source={r.source}"
        yield _candidate("resource", 3, f"{r.label}: {r.value}", detail, [r.source, kind.lower()])
    for e in memory.timeline:
        if e.kind in ("assistant_summary", "narration", "handoff"):
            yield _candidate("timeline", 2.4, e.summary, e.detail, [_camel(e.kind).lower()])
    for action in memory.next_actions:
        yield _candidate("next_action", 1.8, action, None, ["next_action"])


def _candidate(
    source: CandidateSource, score: float, summary: str, detail: str | None, tags: list[str]
) -> PromotionCandidate:
    return PromotionCandidate(
        source=source, summary=summary, detail=detail, tags=tags, score=to_float32(score)
    )


def _confidence_bonus(finding: Finding) -> float:
    """A rank offset: a doubtful finding falls below a resource, a sure one below a blocker."""
    return (finding.confidence - 0.75) * 0.6


def _confidence(finding: Finding) -> str:
    return f"{exact_float32(finding.confidence):.2f}"


def _finding_details(finding: Finding) -> str:
    evidence = f"; evidence={' | '.join(finding.evidence)}" if finding.evidence else ""
    return f"source={finding.source}; confidence={_confidence(finding)}{evidence}"


def _in_brackets(text: str | None) -> str:
    return "" if text is None else f" ({text})"


def _camel(name: str) -> str:
    return name.title().replace("_", "")
