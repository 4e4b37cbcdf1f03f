"""How well each candidate answers a request, by its words and by its meaning."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from operator import attrgetter, mul
from uuid import UUID

from wellworn.model.search import Entry
from wellworn.recall.catalog import Catalog
from wellworn.text.embedding.vectors import Vectors
from wellworn.text.words import features

CANDIDATES = 12
"""The leader, its rivals and one to spare."""
WORDS_WEIGHT = 0.03
"""What one rare feature in common adds to a cosine. A shared word is two features."""
_SATURATION, _LENGTH_DAMPING = 1.2, 0.5  # BM25's k1 and b
_FEWEST_DOCUMENTS = 30  # a smaller store cannot tell a common word from a rare one
_CUE_VOTE = (0.6, 0.25, 0.15)  # the shares of the nearest three ways of asking


class Query:
    def __init__(self, text: str, vector: Vectors | None = None, floor: float = 0.0) -> None:
        """`floor` is the cosine that the model gives unrelated texts, above the default model's."""
        self.text, self.vector, self.floor = text, vector, floor
        self.features = list(dict.fromkeys(features(text)))


@dataclass(slots=True)
class Match:
    entry: Entry
    words: float
    """BM25, in units of the rarest possible feature."""
    likeness: float
    """About the cosine of the two bags of features."""
    score: float
    """Orders the matches."""
    title: float = 0.0
    whole: float = 0.0
    line: float = 0.0
    """Cosines with its title or cues, with its whole text, and with the nearest of its lines."""
    cues: float = 0.0
    """The vote of its nearest cues."""

    @property
    def id(self) -> UUID:
        return self.entry.id

    def cosine(self, other: "Match") -> float | None:
        """Of the two whole texts; None in a search by words alone."""
        if self.entry.vectors is None or other.entry.vectors is None:
            return None
        return float(self.entry.vectors[1].dot(other.entry.vectors[1]))


def search(
    catalog: Catalog, query: Query, limit: int = CANDIDATES, also: Collection[UUID] = ()
) -> list[Match]:
    """Best first."""
    counts = catalog.frequencies(query.features)
    size = max(catalog.size, _FEWEST_DOCUMENTS, *counts) + 1
    rarities = [math.log(size / (count + 0.5), 2 * size) for count in counts]
    weights = {t: r for t, r, count in zip(query.features, rarities, counts, strict=True) if count}
    entries = catalog.candidates(weights, query.vector, max(limit, CANDIDATES), also)
    norm, mean_length = math.hypot(*rarities) or 1.0, catalog.mean_length or 1.0
    matches = [_by_words(entry, weights, norm, mean_length) for entry in entries]
    if query.vector is not None:
        for match in matches:
            _add_meaning(match, query.vector, query.floor)
    return sorted(matches, key=attrgetter("score"), reverse=True)


def _by_words(entry: Entry, weights: dict[str, float], norm: float, mean_length: float) -> Match:
    damping = _SATURATION * (1 - _LENGTH_DAMPING + _LENGTH_DAMPING * entry.length / mean_length)
    words = shared = 0.0
    for term in filter(entry.counts.__contains__, weights):
        count, weight = entry.counts[term], weights[term]
        words += weight * count * (_SATURATION + 1) / (count + damping)
        shared += weight * weight
    return Match(entry, words, shared / norm / math.sqrt(entry.length or 1), WORDS_WEIGHT * words)


def _add_meaning(match: Match, vector: Vectors, floor: float) -> None:
    if match.entry.vectors is None:
        return
    cosines = match.entry.vectors.dot(vector).tolist()
    if floor:
        cosines = [(cosine - floor) / (1 - floor) for cosine in cosines]
    match.title, match.whole, *others = cosines
    if cues := others[: len(match.entry.names) - 1]:
        nearest = (sorted([match.title, *cues], reverse=True) * 2)[: len(_CUE_VOTE)]
        match.cues = sum(map(mul, _CUE_VOTE, nearest))
        match.title = max(match.title, match.cues)
        match.whole = max(match.whole, (match.whole + match.cues) / 2)
    match.line = max(others) if others else match.whole
    match.score += 0.4 * match.title + 0.4 * match.whole + 0.2 * match.line
