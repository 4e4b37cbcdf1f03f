"""Why an item was put forward, or was not."""

from wellworn.model.advice import Candidate, Decision
from wellworn.recall.choice import Choice
from wellworn.recall.gate import Verdict
from wellworn.recall.signals import Match, Query

_MAX_WORDS = 5


def match_reasons(match: Match, query: Query) -> str:
    """Why it matches, in words: "its meaning is near (0.61) and it shares 'deploy'"."""
    shared = [word for term, word in query.words.items() if term in match.shared]
    reasons = []
    if query.vector is not None:
        reasons.append(f"its meaning is near ({max(match.title, match.whole):.2f})")
    if shared:
        reasons.append(f"it shares {', '.join(map(repr, shared[:_MAX_WORDS]))}")
    return " and ".join(reasons) or "it shares parts of words"


def why_chosen(choice: Choice, query: Query) -> str:
    reasons = [match_reasons(choice.verdict.match, query)]
    if choice.experience.helped_last:
        reasons.append("it helped with this prompt before")
    elif choice.experience.lift > 0:
        reasons.append("it served a similar prompt")
    if choice.why:
        reasons.append(f"not a clear fit: {choice.why}")
    return "; ".join(reasons)


def of_choice(choice: Choice, query: Query) -> Candidate:
    procedure = choice.procedure
    why = choice.why if choice.decision == "none" else why_chosen(choice, query)
    signals = _signals(choice.verdict) | {
        "use": choice.experience.lift,
        "trust": procedure.standing.trust,
    }
    return Candidate("procedure", procedure.id, procedure.goal, choice.decision, why, signals)


def of_record(
    kind: str, title: str, match: Match, score: float, query: Query, objection: str
) -> Candidate:
    decision: Decision = "none" if objection else "offer"
    signals = {"title": match.title, "whole": match.whole, "line": match.line}
    signals |= {"words": match.words, "score": score}
    return Candidate(
        kind, match.id, title, decision, objection or match_reasons(match, query), signals
    )


def _signals(verdict: Verdict) -> dict[str, float]:
    match = verdict.match
    return {
        "title": match.title,
        "whole": match.whole,
        "line": match.line,
        "words": match.words,
        "score": match.score,
        "rivals": verdict.rivals,
        "confidence": verdict.confidence,
        "promise": verdict.promise,
    }
