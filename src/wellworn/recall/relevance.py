"""Ranking facts, episodes and open tasks, and the gate for giving one unasked.

A procedure answers a whole request, and rivals others. A record needs only one passage that bears
on the request, and two can both be needed. `benchmarks/memories.py` scores the result.
"""

import math
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple
from uuid import UUID

import numpy as np

from wellworn.recall.catalog import Catalog
from wellworn.recall.gate import NO_TASK
from wellworn.recall.signals import Match, Query, rarities_in, scored, search
from wellworn.text import codes
from wellworn.text.embedding.vectors import Vectors, unpack
from wellworn.text.passages import passages
from wellworn.text.smalltalk import subject_of
from wellworn.text.words import features

CANDIDATES = 24
_TITLE_SHARE, _TELLING_TITLE_SHARE = 0.2, 0.75
"""The title's weight against the nearest passage. It is greater where the title is the nearer,
since a question can name a fact's key and cannot know its value.
"""
_COVER_WEIGHT, _COVER_POWER = 0.4, 3
"""The bonus for shared words. It rises steeply, since one or two in common are chance."""
_ALL = 0.999
_NEARBY = 30  # words that count as said together
_NAME_WEIGHT = 0.15  # for a rare name or code, which the model cannot read
_LONG_WEIGHT, _SHORT, _LONG = 0.07, 100, 500
"""The weight of BM25, which grows from documents of `_SHORT` features to those of `_LONG`."""
_RIVALS = slice(3, 10)  # the first few may all be answers
_BACKGROUND = 0.15  # what a usual rival scores; stands in for those that a small store lacks
_ON_THE_SUBJECT, _FOREIGN_COST, _PASSAGE_SHARE = 0.2, 0.5, 0.3
_LONG_TEXT_COST, _LONG_REQUEST_COST, _LARGE_STORE_COST = 0.18, 0.025, 0.02
"""Each raises the threshold, since more text matches by chance more often. The last two multiply
the log of the request's words and of the number of records.
"""
_USUAL_WORDS, _MAX_WORDS, _USUAL_SIZE = 4, 30, 50
_ALIKE_MEANING, _ALIKE_IN_TALK, _ALIKE_WORDS = 0.6, 0.85, 0.5
"""How near two episodes must be to tell of one thing. Passages of long talks must be nearer."""


class RecordThresholds(NamedTuple):
    least: float
    """The least score of a fit."""
    lead: float
    """How far it must stand above the rivals."""
    reach: float
    """How far below the best score it may be."""
    certain: float
    tie: float
    """Like episodes whose scores are as near as this are ordered by time."""


BY_MEANING = RecordThresholds(least=0.29, lead=0.05, reach=0.12, certain=0.65, tie=0.07)
BY_WORDS = RecordThresholds(least=0.4, lead=0.1, reach=0.3, certain=0.9, tie=0.1)


class Hit(NamedTuple):
    match: Match
    cover: float
    """The share of the request's words that it holds, by their rarity and how near they stand."""
    names: frozenset[int]
    """The request's names and codes that it holds."""
    score: float


def thresholds_for(query: Query) -> RecordThresholds:
    return BY_WORDS if query.vector is None else BY_MEANING


def is_certain(hit: Hit, query: Query) -> bool:
    """Whether it scores very high, or has all of the request's words."""
    return hit.score >= thresholds_for(query).certain or (query.length > 1 and hit.cover > _ALL)


def is_named(hit: Hit, query: Query) -> bool:
    """Whether this task has every word of the request that is more than talk.

    A question about how something stands is mostly talk, which keeps its score low.
    """
    shared = set(hit.match.shared)
    named = [{*map(codes.code, features(stem))} for stem in subject_of(query.text)]
    return bool(named) and all(not shared.isdisjoint(own) for own in named)


def ranked(
    catalog: Catalog, query: Query, limit: int = CANDIDATES, among: Collection[UUID] | None = None
) -> list[Hit]:
    """Best first. By words alone, only those that share a word."""
    (rarities, _), length = rarities_in(catalog, query), _length(catalog.mean_length)
    if among is None:
        # A long document has many passages, which crowd others out of the nearest.
        matches = search(catalog, query, max(limit, int(CANDIDATES * (1 + 3 * length))))
    else:
        matches = scored(catalog.entries(catalog.by_id(among)), catalog, query, rarities)
    weights = dict(zip(query.features, rarities, strict=True))
    stems = {code: weights[code] for code in query.words if code in weights}
    names = frozenset(code for code in stems if not query.is_common(query.words[code]))
    hits = []
    for match in matches:
        held = sum(map(weights.__getitem__, match.shared)) / (sum(rarities) or 1.0)
        cover, named = (held + _together(match, stems)) / 2, names.intersection(match.shared)
        if query.vector is None:
            score = 0.5 * cover + 0.15 * match.words
        else:
            share = _TELLING_TITLE_SHARE if match.title > match.line else _TITLE_SHARE
            score = share * match.title + (1 - share) * match.line
            score += _COVER_WEIGHT * cover**_COVER_POWER + _LONG_WEIGHT * length * match.words
            score += _NAME_WEIGHT * max((stems[name] for name in named), default=0.0)
        if match.shared or query.vector is not None:
            hits.append(Hit(match, cover, named, score))
    return sorted(hits, key=lambda hit: -hit.score)


def _length(features: float) -> float:
    """From 0 for a short text to 1 for a long one."""
    return min(max((features - _SHORT) / (_LONG - _SHORT), 0.0), 1.0)


def _together(match: Match, stems: Mapping[int, float]) -> float:
    """The greatest share of the stems that the document has in one place."""
    held = [code for code in match.shared if code in stems]
    found = sum(map(stems.__getitem__, held))
    if len(held) > 1 and match.entry.length > 2 * _NEARBY:
        said = np.array(codes.stems(match.entry.terms))
        places = [np.flatnonzero(said == code) for code in held]
        starts = np.concatenate(places)
        near = [own.searchsorted(starts + _NEARBY) > own.searchsorted(starts) for own in places]
        found = float((np.array([stems[code] for code in held]) @ np.array(near)).max(initial=0))
    return found / (sum(stems.values()) or 1.0)


def is_crowded(hits: list[Hit], query: Query) -> bool:
    """Whether so many tie with the best that the newest of them may not be among the hits."""
    last = hits[CANDIDATES // 2 :][:1]
    return bool(last) and _ties(hits[0], last[0], query)


def newest_first(
    hits: list[Hit], times: Callable[[], Mapping[UUID, str]], query: Query, limit: int
) -> list[Hit]:
    """The first `limit`, where each gives way to newer ones that tell of the same thing."""
    waiting, placed = hits, list[Hit]()
    while waiting and len(placed) < limit:
        best = waiting[0]
        alike = [best, *(hit for hit in waiting[1:] if _ties(best, hit, query))]
        if len(alike) > 1:
            alike.sort(key=lambda hit: times().get(hit.match.id, ""), reverse=True)
        placed += alike
        taken = {hit.match.id for hit in alike}
        waiting = [hit for hit in waiting if hit.match.id not in taken]
    return placed[:limit]


def _ties(best: Hit, other: Hit, query: Query) -> bool:
    if best.score - other.score > thresholds_for(query).tie or not best.names <= other.names:
        return False
    if (vector := query.vector) is None:
        ours, theirs = best.match.features(), other.match.features()
        return len(ours & theirs) >= _ALIKE_WORDS * max(len(ours), len(theirs))
    # Long talks are all alike as wholes, so the passages that were found are compared.
    cosine = float(_nearest(best.match, vector).dot(_nearest(other.match, vector)))
    least = _ALIKE_MEANING + (_ALIKE_IN_TALK - _ALIKE_MEANING) * _length(best.match.entry.length)
    return (query.chance.rescaled(cosine) if query.chance else cosine) >= least


def _nearest(match: Match, vector: Vectors) -> Vectors:
    if match.passage is None:
        rows = _passage_vectors(match, vector)
        match.passage = rows[int((rows @ vector).argmax())]
    return match.passage


def _passage_vectors(match: Match, vector: Vectors) -> Vectors:
    rows = unpack(match.entry.vectors, len(vector))
    return rows[2:] if len(rows) > 2 else rows[1:]


def rejections(hits: list[Hit], query: Query, size: int) -> dict[UUID, str]:
    """For each hit, why it is not to be given unasked; "" if it fits.

    They come best first, from among `size` records.
    """
    thresholds, by_words = thresholds_for(query), query.vector is None
    # Many records can be right at once, if they are right beyond doubt.
    others = [hit.score for hit in hits[_RIVALS] if not is_certain(hit, query)]
    count = _RIVALS.stop - _RIVALS.start
    rivals = (sum(others) + (0.0 if by_words else _BACKGROUND) * (count - len(others))) / count
    words = min(max(query.length, 1), _MAX_WORDS)
    usual = thresholds.least + _LONG_REQUEST_COST * math.log(words / _USUAL_WORDS)
    if not by_words:
        usual += _LARGE_STORE_COST * math.log(max(size / _USUAL_SIZE, 1))
        # A request that is far from all the rest is on another subject, and its one hit is chance.
        usual += _FOREIGN_COST * (_BACKGROUND - min(rivals, _ON_THE_SUBJECT))

    def why(hit: Hit) -> str:
        # A title or a word alone is more often near by chance than a whole passage is.
        fit = hit.score if by_words else hit.score + _PASSAGE_SHARE * (hit.match.line - hit.score)
        if fit < (least := usual + _LONG_TEXT_COST * _length(hit.match.entry.length)):
            return f"its fit of {fit:.3f} is under {least:.3f}"
        if hit.score < rivals + thresholds.lead:
            return f"its score of {hit.score:.2f} is too near its rivals' {rivals:.2f}"
        if (behind := hits[0].score - hit.score) > thresholds.reach and not is_certain(hit, query):
            return f"its score is {behind:.2f} behind the best"
        if query.is_small_talk and not set() < set(query.features) <= hit.match.names()[0]:
            return NO_TASK
        return ""

    return {hit.match.id: why(hit) for hit in hits}


def passage_of(text: str, hit: Hit, query: Query) -> str:
    """The passage of the hit's text that bears most on the request."""
    pieces, asked = passages(text), set(query.features)
    shares = [len(asked & {*map(codes.code, features(p))}) / (len(asked) or 1) for p in pieces]
    scores = _COVER_WEIGHT * np.array(shares) ** 2
    vector = query.vector
    if vector is not None and len(rows := _passage_vectors(hit.match, vector)) == len(pieces):
        scores += rows @ vector
    return pieces[int(scores.argmax())]
