"""Whether a match is a clear fit, a possible one, or none.

A raw score says little: the same cosine is a hit in one store and noise in another. So a match is
judged by how far it stands above its rivals. `benchmarks/recall_gate.py` refits the thresholds.
"""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple
from uuid import UUID

from wellworn.recall.signals import CANDIDATES, WORDS_WEIGHT, Match, Query
from wellworn.text.embedding.vectors import Vectors
from wellworn.text.sets import jaccard
from wellworn.text.words import stem, words

Fit = Literal["clear", "possible", "none"]

NO_TASK = "the request names no task"
_FEATURES_OF_A_WORD = 2  # its stem, and its first letters

_RIVALS = 10
_CROWDING = 0.5
"""Scales up a lead over rivals that score high, since there is less room above them."""
_BACKGROUND = 0.1  # what an unrelated document scores; stands in for the rivals of a small store
_ALIKE_MEANING, _ALIKE_WORDS = 0.9, 0.7  # documents as close as this say the same: no rivals
_TITLE_ONLY_COST = 0.25
"""A wrong match often resembles the title alone. So this share of the amount by which the title's
cosine exceeds the whole text's is subtracted.
"""
_CUE_DISCOUNT = 0.1  # cues are short, and short texts reach higher cosines than whole ones
_CUE_CHANCE = 0.04  # of many cues, one is near any request by chance
_ONE_WORD = 1.5  # in BM25; the cosine has counted a single shared word already
_LENGTH_ALLOWANCE = 0.04  # a long request says much else, which dilutes its cosines
_FEW_WORDS_WORTH = 0.7  # among few documents, an everyday word passes for a rare one
_BEYOND_A_WORD = 0.52  # one word in common seldom gives a higher cosine
_ON_ITS_OWN = 0.13  # what the rest of a request must reach without that word
_THIN, _SOLID, _THIN_COST = 20, 60, 0.9
"""A document with `_THIN` features or fewer besides its title matches by chance, and pays
`_THIN_COST` for a hint. One with `_SOLID` pays nothing.
"""


class Thresholds(NamedTuple):
    clear: float
    """The least confidence of a clear fit."""
    certain: float
    """Of one that is beyond doubt."""
    possible: float
    """The least promise of a possible fit."""
    reach: float
    """How far below the best score a fit may be."""


BY_MEANING = Thresholds(clear=0.26, certain=0.4, possible=0.38, reach=0.125)
BY_WORDS = Thresholds(clear=0.75, certain=1.3, possible=0.65, reach=0.05)


class Verdict(NamedTuple):
    match: Match
    rivals: float
    confidence: float
    promise: float
    fit: Fit
    certain: bool
    fits_but_trails: bool
    """Whether it would be a clear fit, were the best not so far ahead."""
    why: str
    """Why it is not a clear fit."""


def judge(matches: list[Match], query: Query, *, every: bool = False) -> list[Verdict]:
    """A verdict on each of the matches, best first. Those far behind count only if `every`."""
    if not matches:
        return []
    by_words = query.vector is None
    thresholds = BY_WORDS if by_words else BY_MEANING
    rivals = _rivals(matches, 0.0 if by_words else _BACKGROUND)
    asked, length = set(query.features), query.length
    verdicts = []
    for match in matches:
        behind = matches[0].score - match.score
        names = match.names() if len(match.shared) == len(asked) > 0 else [set()]
        named, covered = bool(asked) and asked in names, length > 1 and asked <= names[0]
        near = behind <= thresholds.reach or match.score > rivals + thresholds.reach
        if not (every or named or covered or near):
            continue
        if by_words:
            confidence = promise = _confidence_by_words(match, rivals)
        else:
            confidence = _confidence(match, rivals)
            promise = _promise(match, rivals, length, few=len(matches) < CANDIDATES)
        if named:  # the request has just the words of its title, or of a cue
            confidence, behind = max(confidence, thresholds.certain), 0.0
        elif covered:  # its title has them all, however common they are in this store
            confidence = max(confidence, thresholds.clear)
        fit, why = _fit(confidence, promise, behind, thresholds)
        fits_but_trails = fit == "none" and confidence >= thresholds.clear
        if (fit != "none" or fits_but_trails) and not named and _names_no_task(query, match):
            fit, why, fits_but_trails = "none", NO_TASK, False
        certain = confidence >= thresholds.certain
        verdicts.append(
            Verdict(match, rivals, confidence, promise, fit, certain, fits_but_trails, why)
        )
    return verdicts


def _names_no_task(query: Query, match: Match) -> bool:
    """Whether it is small talk. "I want to change my plan" is not, to the title "Change a plan"."""
    if not query.is_small_talk:
        return False
    title = match.names()[0]
    return len(title) <= _FEATURES_OF_A_WORD or not title.issubset(query.features)


def with_task_leaders(whole: list[Verdict], parts: list[list[Verdict]]) -> list[Verdict]:
    """The verdicts on a request, with the best clear fit for each of its tasks put first."""
    if not parts:
        return whole
    leaders = (next((v for v in part if v.fit == "clear"), None) for part in parts)
    verdicts: dict[UUID, Verdict] = {}
    for verdict in (*filter(None, leaders), *whole):
        verdicts.setdefault(verdict.match.id, verdict)
    return list(verdicts.values())


def without_one_word_matches(
    verdict: Verdict, query: Query, meaning_of: Callable[[str], Vectors | None]
) -> Verdict:
    """No fit, if one shared word makes it clear and the rest of the request is about other things.

    "Renew my library card" is near "Renew the certificate"; "my library card" is not.
    """
    match = verdict.match
    shared = [query.words[code] for code in match.shared if code in query.words]
    is_doubtful = len(shared) == 1 < query.length and max(match.title, match.whole) < _BEYOND_A_WORD
    if verdict.fit != "clear" or match.vector is None or not is_doubtful:
        return verdict
    rest = " ".join(word for word in words(query.text) if stem(word) != stem(shared[0]))
    if (vector := meaning_of(rest)) is None:
        return verdict
    cosine = float(match.vector.dot(vector))
    if (match.chance.rescaled(cosine) if match.chance else cosine) >= _ON_ITS_OWN:
        return verdict
    return verdict._replace(fit="none", why=f"it only shares the word {shared[0]!r}")


def _confidence(match: Match, rivals: float) -> float:
    """How far the match stands above its rivals. It decides a clear fit."""
    evidence = max(
        match.whole - _TITLE_ONLY_COST * (match.title - match.whole), match.cues - _CUE_DISCOUNT
    )
    evidence += WORDS_WEIGHT * max(match.words - _ONE_WORD, 0.0)
    return (evidence - rivals) / (1 - _CROWDING * min(rivals, 1.0))


def _promise(match: Match, rivals: float, length: int, *, few: bool) -> float:
    """The score that decides a hint. It mostly follows the procedure's nearest step."""
    thinness = min(max((_SOLID - match.entry.substance) / (_SOLID - _THIN), 0.0), 1.0)
    return (
        (match.title + match.whole + 2 * match.line) / 4
        + WORDS_WEIGHT * match.words * (_FEW_WORDS_WORTH if few else 1.0)
        + _LENGTH_ALLOWANCE * math.log1p(length)
        - _THIN_COST * thinness * rivals
        - _CUE_CHANCE * math.log1p(match.entry.cues)
    )


def _confidence_by_words(match: Match, rivals: float) -> float:
    # Roots, because BM25 grows with the request while each further word proves less.
    return math.sqrt(match.words) - math.sqrt(rivals / WORDS_WEIGHT + 0.5) + match.likeness


def _fit(
    confidence: float, promise: float, behind: float, thresholds: Thresholds
) -> tuple[Fit, str]:
    """The fit, and why it is not a clear one."""
    short = f"its confidence of {confidence:.2f} is under {thresholds.clear}"
    if confidence < thresholds.clear and promise < thresholds.possible:
        return "none", f"{short}, and its promise of {promise:.2f} under {thresholds.possible}"
    if behind > thresholds.reach:
        return "none", f"its score is {behind:.2f} behind the best"
    return ("possible", short) if confidence < thresholds.clear else ("clear", "")


def _rivals(matches: list[Match], background: float) -> float:
    """The mean score of the runners-up, not counting near copies of the best."""
    leader, *others = matches
    scores: list[float] = []
    for other in others:
        if len(scores) < _RIVALS and not _says_the_same(leader, other):
            scores.append(max(other.score, background))
    return (sum(scores) + background * (_RIVALS - len(scores))) / _RIVALS


def _says_the_same(one: Match, other: Match) -> bool:
    if (cosine := one.cosine(other)) is not None:
        return cosine > _ALIKE_MEANING
    return jaccard(one.features(), other.features()) > _ALIKE_WORDS
