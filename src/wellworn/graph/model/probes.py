"""Two small classifiers over the default embedding model: is this an aside, is this trouble?

Each is a kernel regression: it weighs a text's nearness to example lines, and its words.
`benchmarks/narration_probes.py` fits them and writes `probes.npz`.
"""

import math
import re
from functools import cache
from pathlib import Path
from typing import Any, Literal

from wellworn.graph.model import language

Probe = Literal["aside", "trouble"]
FILE = Path(__file__).with_name("probes.npz")
SCALE = 400
"""Vectors are stored as bytes, multiplied by this."""
_SUBJECT = re.compile(r"(?i)^(?:(?:then|so|and|now|right|ok|okay|i|we|he|she),? )+")


def log_odds(probe: Probe, text: str, vector: Any) -> float:
    vectors, negated, weights, words = _fitted(probe)
    near = nearness(probe, vectors @ vector, negated == language.is_negated(text))
    return float(near @ weights) + sum(words.get(term, 0.0) for term in terms(probe, text))


def nearness(probe: Probe, cosines: Any, agree: Any) -> Any:
    """The kernel's values. For trouble, it counts whether two texts `agree` in being negated."""
    return math.e ** (2 * (cosines - 1)) * (0.5 + agree if probe == "trouble" else 1)


def bare(text: str) -> str:
    """A step from its verb on, as its actor would put it: "She rubs her eyes" is "rub my eyes"."""
    rest = _SUBJECT.sub("", text) or text
    if {"he", "she"}.isdisjoint(language.words(text.removesuffix(rest))):
        return rest
    rest = re.sub(r"^(\w+?)(?:(?<=sh|ch|ss)es|(?<!s)s)\b", r"\1", rest)
    return re.sub(r"\b(?:his|her)\b", "my", rest)


def terms(probe: Probe, text: str) -> list[str]:
    """Its stems, with "!" before a denied one and "^" before the first; "" is in every text."""
    found = [""]
    for clause in language.clauses(text):
        mark = ""
        for word in language.words(clause):
            found.append(mark + language.stem(word))
            if probe == "trouble" and language.is_negation(word):
                found.append(mark := "!")
    return list(dict.fromkeys([*found, *(f"^{first}" for first in found[1:2])]))


@cache
def _fitted(probe: Probe) -> tuple[Any, Any, Any, dict[str, float]]:
    import numpy as np  # heavy, and a guide without the model never needs it

    with np.load(FILE) as file:
        vectors, negated, weights, words, word_weights = (
            file[f"{probe}_{part}"]
            for part in ("vectors", "negated", "weights", "words", "word_weights")
        )
    lexicon = dict(zip(words.tolist(), word_weights.tolist(), strict=True))
    return vectors.astype(np.float32) / SCALE, negated, weights, lexicon
