"""How well each candidate answers a request, by its words and by its meaning."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from wellworn.model.search import Entry
from wellworn.recall.catalog import Catalog
from wellworn.text.embedding.vectors import Vectors, unpack
from wellworn.text.words import features

CANDIDATES = 20
"""Fetched by words, and as many by vector. The gate compares the leader with these."""
WORDS_WEIGHT = 0.025
"""What one rare feature in common adds to a cosine. A shared word is two features."""
_SATURATION, _LENGTH_DAMPING = 1.2, 0.75  # BM25's usual k1 and b
_TITLE_WEIGHT = 2
_CUE_VOTE = (0.6, 0.25, 0.15)  # the shares of the nearest three ways of asking


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    vector: Vectors | None = None
    floor: float = 0.0
    """The cosine that the model gives unrelated texts, above the default model's."""


@dataclass(slots=True)
class Match:
    id: UUID
    entry: Entry
    words: float
    """BM25, in units of the rarest possible feature."""
    coverage: float
    """The share of the request's weight that the document holds."""
    title: float = 0.0
    whole: float = 0.0
    """Cosines with the title, or the cues if they are nearer, and with the whole text."""
    direction: Vectors | None = None
    score: float = 0.0
    """Orders the matches."""
    evidence: float = 0.0
    """What the gate judges. A near miss echoes a title, so this rests on the whole text."""


def search(
    catalog: Catalog, query: Query, limit: int = CANDIDATES, also: Iterable[UUID] = ()
) -> list[Match]:
    """Best first."""
    asked = list(dict.fromkeys(features(query.text)))
    counts = catalog.frequencies(asked)
    rarity = {term: _rarity(n, catalog.size) for term, n in zip(asked, counts, strict=True)}
    weights = {term: rarity[term] for term, count in zip(asked, counts, strict=True) if count}
    entries = catalog.candidates(weights, query.vector, max(limit, CANDIDATES), also)
    total = sum(rarity.values()) or 1.0
    matches = [_by_words(entry, weights, total, catalog.mean_length) for entry in entries]
    if matches and query.vector is not None:
        _add_meaning(matches, query.vector, query.floor)
    for match in matches:
        match.score = (match.title + match.whole) / 2 + WORDS_WEIGHT * match.words
        match.evidence = match.whole + WORDS_WEIGHT * match.words
    return sorted(matches, key=lambda match: -match.score)


def _rarity(count: int, size: int) -> float:
    return math.log((size + 1) / (min(count, size) + 0.5)) / math.log((size + 1) / 0.5)


def _by_words(entry: Entry, weights: dict[str, float], total: float, mean_length: float) -> Match:
    title, body, *cues = (line.split() for line in entry.terms.split("\n"))
    length = (len(title) + len(body)) / (mean_length or 1)
    damping = _SATURATION * (1 - _LENGTH_DAMPING + _LENGTH_DAMPING * length)
    held = [
        term for line in (title * _TITLE_WEIGHT, body, *cues) for term in line if term in weights
    ]
    words = covered = 0.0
    for term, count in Counter(held).items():
        words += weights[term] * count * (_SATURATION + 1) / (count + damping)
        covered += weights[term]
    return Match(entry.id, entry, words, covered / total)


def _add_meaning(matches: list[Match], vector: Vectors, floor: float) -> None:
    packed = [match.entry.vectors or b"" for match in matches]
    rows = unpack(b"".join(packed), len(vector))
    cosines = ((np.einsum("ij,j", rows, vector) - floor) / (1 - floor)).tolist()
    start = 0
    for match, data in zip(matches, packed, strict=True):
        end = start + len(data) // len(vector)
        match.title, match.whole, *cues = cosines[start:end]
        match.direction = rows[start + 1]
        if cues:
            nearest = (sorted([match.title, *cues], reverse=True) * 2)[: len(_CUE_VOTE)]
            vote = sum(share * cosine for share, cosine in zip(_CUE_VOTE, nearest, strict=True))
            match.title = max(match.title, vote)
            match.whole = max(match.whole, (match.whole + vote) / 2)
        start = end
