"""Whether a match is a clear fit, a possible one, or none.

A raw score says little: the same cosine is a hit in one store and noise in another. So a match is
judged by how far it stands above its rivals.
"""

import math
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from wellworn.recall.signals import Match, Query
from wellworn.text.words import terms

Fit = Literal["clear", "possible", "none"]

_NEAREST_RIVALS, _RIVALS = 5, 19
_ALIKE = 0.9  # a cosine above which two documents say the same, and so are no rivals


@dataclass(frozen=True, slots=True)
class Standard:
    """confidence = evidence - rivals * their mean score + length * ln(1 + terms asked)"""

    rivals: float
    length: float
    clear: float
    possible: float
    """The least confidence of a clear fit, and of a possible one."""
    background: float
    """What the best of some dozen unrelated documents scores; stands in for missing rivals."""
    reach: float
    """How far below the leader's score a fit may be."""


BY_MEANING = Standard(rivals=0.9, length=0.05, clear=0.42, possible=0.2, background=0.1, reach=0.1)
BY_WORDS = Standard(rivals=0.9, length=0.0, clear=0.08, possible=0.04, background=0.02, reach=0.05)


@dataclass(frozen=True, slots=True)
class Verdict:
    match: Match
    fit: Fit
    confidence: float
    rivals: float
    why: str


def judge(matches: list[Match], query: Query) -> list[Verdict]:
    """`matches` come best first."""
    if not matches:
        return []
    standard = BY_WORDS if query.vector is None else BY_MEANING
    rivals = _rivals(matches, standard)
    allowance = standard.length * math.log1p(len(set(terms(query.text))))
    verdicts = []
    for match in matches:
        confidence = match.evidence - standard.rivals * rivals + allowance
        fit, why = _fit(confidence, matches[0].score - match.score, standard)
        verdicts.append(Verdict(match, fit, confidence, rivals, why))
    return verdicts


def _fit(confidence: float, behind: float, standard: Standard) -> tuple[Fit, str]:
    if confidence < standard.possible:
        return "none", f"confidence below {standard.possible}"
    if behind > standard.reach:
        return "none", "far behind the best"
    if confidence < standard.clear:
        return "possible", f"confidence below {standard.clear}"
    return "clear", ""


def _rivals(matches: list[Match], standard: Standard) -> float:
    leader, *others = matches
    scores = [other.score for other in others if not _says_the_same(leader, other)][:_RIVALS]
    scores = [max(s, standard.background) for s in scores + [0.0] * (_RIVALS - len(scores))]
    return (fmean(scores[:_NEAREST_RIVALS]) + fmean(scores[_NEAREST_RIVALS - 1 :])) / 2


def _says_the_same(one: Match, other: Match) -> bool:
    if one.direction is not None and other.direction is not None:
        return float(one.direction.dot(other.direction)) > _ALIKE
    return overlap(one.entry.terms, other.entry.terms) > 0.7


def overlap(one: str, other: str) -> float:
    """The Jaccard index of two texts of terms."""
    ones, others = set(one.split()), set(other.split())
    return len(ones & others) / len(ones | others) if ones or others else 1.0
