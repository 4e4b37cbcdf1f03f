"""How well each candidate answers a request, by its words and by its meaning."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import compress
from operator import attrgetter, mul
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from wellworn.model.search import Entry
from wellworn.recall.catalog import Catalog
from wellworn.text import codes
from wellworn.text.embedding.calibration import Chance
from wellworn.text.embedding.vectors import Vectors, unpack
from wellworn.text.smalltalk import is_small_talk
from wellworn.text.words import PREFIX_MARK, features, stem, words

CANDIDATES = 12
"""The leader, its rivals and one to spare."""
WORDS_WEIGHT = 0.03
"""What one rare feature in common adds to a cosine. A shared word is two features."""
_SATURATION, _LENGTH_DAMPING = 1.2, 0.5  # BM25's k1 and b
_FEWEST_DOCUMENTS = 30  # a smaller store cannot tell a common word from a rare one
_CUE_VOTE = (0.6, 0.25, 0.15)  # the shares of the nearest three ways of asking


class Query:
    def __init__(
        self,
        text: str,
        embed: Callable[[], Vectors | None] | None = None,
        chance: Chance | None = None,
        is_common: Callable[[str], bool] = str.isalpha,
    ) -> None:
        self.text, self.embed, self.chance = text, embed, chance
        self.is_common = is_common
        """Whether the model can be trusted with a word, as it cannot with a name or a code."""
        self.words = {codes.code(stem(word)): word for word in words(text)}
        """As they were typed, by the code of their stem."""
        found = set(features(text))
        self.features = sorted(set(map(codes.code, found)))
        self.length = sum(not feature.endswith(PREFIX_MARK) for feature in found)
        """How many different words it has."""
        self.is_small_talk = is_small_talk(text)

    @property
    def vector(self) -> Vectors | None:
        """None in a search by words alone. The first to ask waits for the model."""
        return self.embed() if self.embed else None


@dataclass(slots=True)
class Match:
    entry: Entry
    shared: list[int]
    """The request's features that it has too."""
    words: float
    """BM25, in units of the rarest possible feature."""
    likeness: float
    """About the cosine of the two bags of features."""
    score: float
    """Orders the matches."""
    vector: Vectors | None = None
    """Of its whole text; None in a search by words alone."""
    chance: Chance | None = None
    title: float = 0.0
    whole: float = 0.0
    line: float = 0.0
    """Cosines with its title or cues, with its whole text, and with the nearest of its lines."""
    cues: float = 0.0
    """The vote of its nearest cues."""
    passage: Vectors | None = None
    """Of its passage that is nearest to the request, once that has been needed."""
    _id: UUID | None = None

    @property
    def id(self) -> UUID:
        self._id = self._id or UUID(self.entry.id)  # most are never asked for theirs
        return self._id

    def features(self) -> frozenset[int]:
        return codes.every(self.entry.terms)

    def names(self) -> list[set[int]]:
        """The features of its title, and of each cue."""
        title, _, *cues = codes.unpacked(self.entry.terms)
        return [title, *cues]

    def cosine(self, other: "Match") -> float | None:
        """Of the two whole texts; None in a search by words alone."""
        if self.vector is None or other.vector is None:
            return None
        cosine = float(self.vector.dot(other.vector))
        return self.chance.rescaled(cosine) if self.chance else cosine


def rarities_in(catalog: Catalog, query: Query) -> tuple[list[float], list[int]]:
    """For each of the request's features: its rarity, up to 1, and how many documents hold it."""
    counts = catalog.frequencies(query.features)
    size = max(catalog.size, _FEWEST_DOCUMENTS, *counts) + 1
    return [math.log(size / (count + 0.5), 2 * size) for count in counts], counts


def search(
    catalog: Catalog, query: Query, limit: int = CANDIDATES, also: Collection[UUID] = ()
) -> list[Match]:
    """The catalog's candidates for the query, and the items `also`, scored and best first."""
    rarities, counts = rarities_in(catalog, query)
    weights = {t: r for t, r, count in zip(query.features, rarities, counts, strict=True) if count}
    entries = _candidates(catalog, query, weights, max(limit, CANDIDATES), also)
    return scored(entries, catalog, query, rarities)


def scored(
    entries: list[Entry], catalog: Catalog, query: Query, rarities: list[float]
) -> list[Match]:
    """A match for each entry, best first."""
    if not entries:
        return []
    norm, mean_length = math.hypot(*rarities) or 1.0, catalog.mean_length or 1.0
    matches = _by_words(entries, query.features, rarities, norm, mean_length)
    if (vector := query.vector) is not None:
        _add_meaning(matches, vector, query.chance)
    return sorted(matches, key=attrgetter("score"), reverse=True)


def _candidates(
    catalog: Catalog, query: Query, weights: dict[int, float], limit: int, also: Collection[UUID]
) -> list[Entry]:
    places = catalog.by_id(also) if also else set()
    if query.embed:  # while the model is still running
        places |= catalog.by_words(weights, limit // 2)
    if (vector := query.vector) is None:
        return catalog.entries(places | catalog.by_words(weights, limit))
    return catalog.entries(places | catalog.by_vector(vector, limit))


def _by_words(
    entries: list[Entry], asked: list[int], rarities: list[float], norm: float, mean_length: float
) -> list[Match]:
    matches = []
    for entry, counts in zip(entries, _counts(entries, asked).tolist(), strict=True):
        damping = _SATURATION * (1 - _LENGTH_DAMPING + _LENGTH_DAMPING * entry.length / mean_length)
        bm25 = common = 0.0
        for count, weight in compress(zip(counts, rarities, strict=True), counts):
            bm25 += weight * count * (_SATURATION + 1) / (count + damping)
            common += weight * weight
        likeness = common / norm / math.sqrt(entry.length or 1)
        matches.append(
            Match(entry, [*compress(asked, counts)], bm25, likeness, WORDS_WEIGHT * bm25)
        )
    return matches


def _counts(entries: list[Entry], asked: list[int]) -> NDArray[np.intp]:
    """How often each entry holds each of the sorted codes."""
    if not asked:
        return np.zeros((len(entries), 0), np.intp)
    terms = np.frombuffer(b"".join([entry.terms for entry in entries]), codes.DTYPE)
    wanted = np.array(asked, codes.DTYPE)
    columns = wanted.searchsorted(terms)
    cells = np.arange(0, len(entries) * len(asked), len(asked))
    cells = columns + cells.repeat([len(entry.terms) // terms.itemsize for entry in entries])
    held = cells[wanted.take(columns, mode="clip") == terms]
    return np.bincount(held, minlength=len(entries) * len(asked)).reshape(len(entries), -1)


def _add_meaning(matches: list[Match], vector: Vectors, chance: Chance | None) -> None:
    rows = unpack(b"".join([match.entry.vectors for match in matches]), len(vector))
    cosines = np.vecdot(rows, vector).tolist()
    if chance:
        cosines = [*map(chance.rescaled, cosines)]
    start = 0
    for match in matches:
        end = start + len(match.entry.vectors) // len(vector)
        match.vector, match.chance = rows[start + 1], chance
        match.title, match.whole, *others = cosines[start:end]
        if cues := others[: match.entry.cues]:
            nearest = (sorted([match.title, *cues], reverse=True) * 2)[: len(_CUE_VOTE)]
            match.cues = sum(map(mul, _CUE_VOTE, nearest))
            match.title = max(match.title, match.cues)
            match.whole = max(match.whole, (match.whole + match.cues) / 2)
        match.line = max(others) if others else match.whole
        match.score += 0.4 * match.title + 0.4 * match.whole + 0.2 * match.line
        start = end
