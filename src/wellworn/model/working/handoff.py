"""The handoff: a brief from which a fresh agent can carry on with a task."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wellworn.model.arguments import checked_count
from wellworn.model.working.items import Blocker, Decision, Finding
from wellworn.model.working.limits import SUMMARY, cut, cut_middle
from wellworn.model.working.memory import WorkingMemory
from wellworn.text.budget import estimate_tokens
from wellworn.text.plain import counted, one_line

DEFAULT_BUDGET = 550
"""Tokens; with the frame that a hook puts around it, a handoff stays under 600."""
SMALLEST_BUDGET = 80
"""Room for the start of a goal and of a blocker, and for the count of what was left out."""

# The estimate counts words, so long words could pass it; no tokenizer averages more than this.
_CHARACTERS_PER_TOKEN = 4
_DETAIL_LENGTH = 160
_LEFT_OUT_TOKENS = 8

# What one line of each section is called, and the section's heading, in the order shown.
_HEADINGS = {
    "goal": "Goal:",
    "request": "Latest request:",
    "state": "State:",
    "blocker": "Open blockers:",
    "decision": "Decisions:",
    "finding": "Findings:",
    "next action": "Next actions:",
    "open question": "Open questions:",
    "resource": "Key resources:",
    "recent call": "Last tool calls:",
}
_SINGLE_LINES = ("goal", "request", "state")
_COUNTED = ("blocker", "decision", "finding", "next action", "open question", "resource")

# Lower numbers get room first.
_ESSENTIAL, _FIRST, _IMPORTANT, _DECIDED, _USEFUL, _SPARE = range(6)


@dataclass(frozen=True, slots=True, eq=False)
class _Line:
    section: str
    text: str
    need: int
    turn: int = 0
    """Among lines that are needed equally, the sections take turns."""


def handoff(
    memory: WorkingMemory,
    goal: str,
    budget: int = DEFAULT_BUDGET,
    earlier: Sequence[Decision | Finding] = (),
    changed_files: Sequence[str] = (),
) -> str:
    """The handoff's text, in at most `budget` tokens. `earlier` holds the evicted statements."""
    budget = checked_count(budget, "a handoff's budget", least=SMALLEST_BUDGET)
    lines = [*_lines(memory, goal, earlier), *_resources(memory, changed_files)]
    essential = sum(line.need == _ESSENTIAL for line in lines)
    # The goal and the first blocker may take half of what the last line leaves, and are cut to it.
    room = budget - _cost(_left_out(lines))
    share = max(room // 4, min(room, SMALLEST_BUDGET) // essential)
    lines = [_truncated(line, share) if line.need == _ESSENTIAL else line for line in lines]
    chosen: set[_Line] = set()
    spare = budget
    for line in sorted(lines, key=lambda line: (line.need, line.turn)):
        # The last line shrinks as others are taken, so a line that nearly fits is still tried.
        if line.need != _ESSENTIAL and _cost(line.text) > spare + _LEFT_OUT_TOKENS:
            continue
        cost = _cost(_render(lines, chosen | {line}))
        if line.need == _ESSENTIAL or cost <= budget:
            chosen.add(line)
            spare = budget - cost
    return _render(lines, chosen)


def _cost(text: str) -> int:
    return max(estimate_tokens(text), -(-len(text) // _CHARACTERS_PER_TOKEN))


def _truncated(line: _Line, tokens: int) -> _Line:
    text = cut(line.text, tokens * _CHARACTERS_PER_TOKEN)
    while len(text) > 2 and _cost(f"{_HEADINGS[line.section]}\n- {text}\n") > tokens:
        text = cut(text, min(len(text) - 2, len(text) * 9 // 10))
    return _Line(line.section, text, line.need)


def _render(lines: list[_Line], chosen: set[_Line]) -> str:
    shown = [line for line in lines if line in chosen]
    parts = []
    for section, heading in _HEADINGS.items():
        if texts := [line.text for line in shown if line.section == section]:
            parts.append((" " if section in _SINGLE_LINES else "\n- ").join([heading, *texts]))
    parts.append(_left_out([line for line in lines if line not in chosen]))
    return "\n".join(filter(None, parts))


def _left_out(lines: list[_Line]) -> str:
    counts = Counter(line.section for line in lines)
    named = [counted(counts[section], section) for section in _COUNTED if counts[section]]
    return f"Left out: {', '.join(named)}." if named else ""


def _lines(
    memory: WorkingMemory, goal: str, earlier: Sequence[Decision | Finding]
) -> Iterator[_Line]:
    yield _Line("goal", one_line(goal), _ESSENTIAL)
    requests = [entry.summary for entry in memory.timeline if entry.kind == "user_goal"]
    if requests and requests[-1] != cut(goal, SUMMARY):
        yield _Line("request", one_line(requests[-1]), _FIRST)
    if memory.summary and memory.summary not in requests:
        yield _Line("state", one_line(memory.summary), _FIRST)
    yield from _blockers([blocker for blocker in memory.blockers if blocker.status == "open"])
    decisions, findings = statements(memory, earlier)
    for turn, decision in enumerate(decisions):
        # The latest decisions are the ones most likely still to hold.
        age = len(decisions) - 1 - turn
        yield _Line("decision", decision_text(decision), _DECIDED if age else _FIRST, age)
    for turn, finding in enumerate(sorted(findings, key=lambda f: f.confidence)[::-1]):
        yield _Line("finding", one_line(finding.claim), _USEFUL if turn else _IMPORTANT, turn)
    for turn, action in enumerate(memory.next_actions):
        yield _Line("next action", one_line(action), _DECIDED if turn else _FIRST, turn * 2)
    for turn, question in enumerate(memory.open_questions):
        yield _Line("open question", one_line(question), _USEFUL if turn else _IMPORTANT, turn)
    recent = [entry for entry in memory.timeline if entry.kind == "tool_insight"][-3:]
    for turn, entry in enumerate(recent):
        yield _Line("recent call", one_line(entry.summary), _SPARE, -turn)


def _resources(memory: WorkingMemory, changed_files: Sequence[str]) -> Iterator[_Line]:
    """What someone noted, then the files that the work has changed; of each, the latest first."""
    noted = [resource for resource in reversed(memory.resources) if resource.stated]
    texts = [": ".join(filter(None, [resource.label, resource.value])) for resource in noted]
    texts += [f"{path} (changed)" for path in dict.fromkeys(reversed(changed_files))]
    for turn, text in enumerate(texts):
        yield _Line("resource", one_line(text), _USEFUL if turn else _IMPORTANT, turn)


def _blockers(blockers: list[Blocker]) -> Iterator[_Line]:
    """The lines of the stated blockers, oldest first, then of the failed calls, latest first."""
    stated = [blocker for blocker in blockers if blocker.stated]
    failures = sorted((b for b in blockers if not b.stated), key=lambda b: b.updated_at)
    for turn, blocker in enumerate([*stated, *reversed(failures)]):
        detail = cut_middle(one_line(blocker.detail or ""), _DETAIL_LENGTH)
        text = one_line(blocker.summary) + (f" ({detail})" if detail else "")
        need = _DECIDED if blocker.stated else _USEFUL if turn == len(stated) else _SPARE
        yield _Line("blocker", text, need if turn else _ESSENTIAL, turn // 2)


def decision_text(decision: Decision) -> str:
    summary, reason = one_line(decision.summary), one_line(decision.rationale or "")
    if not reason:
        return summary
    joined = reason.lower().startswith(("because ", "so that "))
    return f"{summary} {reason}" if joined else f"{summary}: {reason}"


def statements(
    memory: WorkingMemory, earlier: Sequence[Decision | Finding]
) -> tuple[list[Decision], list[Finding]]:
    """All the decisions and stated findings of a task, each once and as it was last put."""
    everything: list[Decision | Finding] = [*earlier, *memory.decisions, *memory.findings]
    decisions = {d.summary: d for d in everything if isinstance(d, Decision)}
    findings = {f.claim: f for f in everything if isinstance(f, Finding) and f.stated}
    return list(decisions.values()), list(findings.values())
