"""How well each candidate answers a request, by its words and by its meaning."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from uuid import UUID

import numpy as np

from wellworn.model.search import Entry
from wellworn.recall.catalog import Catalog
from wellworn.text.embedding.vectors import Vectors, unpack
from wellworn.text.words import features

CANDIDATES = 16
"""Fetched by words, and as many by vector."""
WORDS_WEIGHT = 0.03
"""What one rare feature in common adds to a cosine. A shared word is two features."""
_SATURATION, _LENGTH_DAMPING = 1.2, 0.5  # BM25's k1 and b
_FEWEST_DOCUMENTS = 30  # a smaller store cannot tell a common word from a rare one
_CUE_VOTE = (0.6, 0.25, 0.15)  # the shares of the nearest three ways of asking


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    vector: Vectors | None = None
    floor: float = 0.0
    """The cosine that the model gives unrelated texts, above the default model's."""


@dataclass(slots=True)
class Match:
    entry: Entry
    words: float
    """BM25, in units of the rarest possible feature."""
    likeness: float
    """About the cosine of the two bags of features."""
    substance: int
    """How many features it has beside those of its title."""
    title: float = 0.0
    whole: float = 0.0
    line: float = 0.0
    """Cosines with its title or cues, with its whole text, and with the nearest of its lines."""
    cues: float = 0.0
    """The vote of its nearest cues."""
    direction: Vectors | None = None
    """The vector of its whole text."""

    @property
    def id(self) -> UUID:
        return self.entry.id

    @property
    def score(self) -> float:
        """Orders the matches."""
        return 0.4 * self.title + 0.4 * self.whole + 0.2 * self.line + WORDS_WEIGHT * self.words


def search(
    catalog: Catalog, query: Query, limit: int = CANDIDATES, also: Iterable[UUID] = ()
) -> list[Match]:
    """Best first."""
    asked = list(dict.fromkeys(features(query.text)))
    counts = catalog.frequencies(asked)
    rarities = [_rarity(count, catalog.size) for count in counts]
    weights = {term: r for term, r, count in zip(asked, rarities, counts, strict=True) if count}
    entries = catalog.candidates(weights, query.vector, max(limit, CANDIDATES), also)
    norm = math.hypot(*rarities) or 1.0
    matches = [_by_words(entry, weights, norm, catalog.mean_length) for entry in entries]
    if matches and query.vector is not None:
        _add_meaning(matches, query.vector, query.floor)
    return sorted(matches, key=lambda match: -match.score)


def _rarity(count: int, size: int) -> float:
    size = max(size, count, _FEWEST_DOCUMENTS)
    return math.log((size + 1) / (count + 0.5)) / math.log((size + 1) / 0.5)


def _by_words(entry: Entry, weights: dict[str, float], norm: float, mean_length: float) -> Match:
    title, body, *cues = (line.split() for line in entry.terms.split("\n"))
    length = len(title) + len(body)
    damping = _SATURATION * (1 - _LENGTH_DAMPING + _LENGTH_DAMPING * length / (mean_length or 1))
    held = Counter([term for line in (title, body, *cues) for term in line if term in weights])
    words = sum(weights[term] * n * (_SATURATION + 1) / (n + damping) for term, n in held.items())
    likeness = sum(weights[term] ** 2 for term in held) / norm / math.sqrt(length or 1)
    return Match(entry, words, likeness, len(body) + sum(map(len, cues)))


def _add_meaning(matches: list[Match], vector: Vectors, floor: float) -> None:
    views = _cosines([match.entry.vectors or b"" for match in matches], vector, floor)
    details = _cosines([match.entry.details or b"" for match in matches], vector, floor)
    for match, (rows, cosines), (_, lines) in zip(matches, views, details, strict=True):
        match.title, match.whole, *cues = cosines
        match.direction = rows[1]
        if cues:
            nearest = (sorted([match.title, *cues], reverse=True) * 2)[: len(_CUE_VOTE)]
            vote = sum(share * cosine for share, cosine in zip(_CUE_VOTE, nearest, strict=True))
            match.cues, match.title = vote, max(match.title, vote)
            match.whole = max(match.whole, (match.whole + vote) / 2)
        match.line = max(lines + cues, default=match.whole)


def _cosines(
    packed: list[bytes], vector: Vectors, floor: float
) -> Iterator[tuple[Vectors, list[float]]]:
    """The rows of each pack and their cosines with the vector, worked out all at once."""
    rows = unpack(b"".join(packed), len(vector))
    cosines = ((np.einsum("ij,j", rows, vector) - floor) / (1 - floor)).tolist()
    end = 0
    for data in packed:
        start, end = end, end + len(data) // len(vector)
        yield rows[start:end], cosines[start:end]
