"""Stores of any size for the speed benchmark, filled without running the model on every text."""

import random
from functools import cache
from itertools import islice
from unittest.mock import patch

import numpy as np

from wellworn import Memory
from wellworn.text.embedding.embedder import load
from wellworn.text.embedding.onnx import OnnxEncoder
from wellworn.text.words import STOP_WORDS, words

PROJECT = "speed"
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


@cache
def model():
    return load("default", download=True, notify=print)


def invented(sets, count):
    """Procedures spliced from the sets' goals and steps, each for a service of its own."""
    goals = [row["goal"].split()[:16] for rows, _ in sets for row in rows]
    steps = [step for rows, _ in sets for row in rows for step in row["steps"]]
    chance = random.Random(0)
    for _ in range(count):
        start, end = chance.sample(goals, 2)
        service = "".join(chance.choices(SYLLABLES, k=3))
        goal = " ".join([*start[: len(start) // 2 + 1], *end[len(end) // 2 :], "for", service])
        yield {"goal": goal, "steps": chance.sample(steps, 4)}


class CachedVectors:
    """Stands in for the model while a store is filled: the sum of its vectors for single words."""

    def __init__(self, sets):
        texts = (text for rows, _ in sets for row in rows for text in (row["goal"], *row["steps"]))
        known = sorted({word for text in texts for word in words(text)} - STOP_WORDS)
        table = model().embed(known)
        self._table = table - 0.8 * table.mean(axis=0)  # single words are all somewhat alike
        self._places = {word: place for place, word in enumerate(known)}

    def __call__(self, texts):
        return [self._vector(text) for text in texts]

    def _vector(self, text):
        places = [self._places[word] for word in words(text) if word in self._places]
        return np.sum(self._table[places or [0]], axis=0)


def fill(path, procedures, vectors):
    procedures = iter(procedures)
    with (
        patch.object(OnnxEncoder, "__call__", lambda _, texts: vectors(texts)),
        Memory(path, project=PROJECT, embedder="default") as memory,
    ):
        while batch := list(islice(procedures, 2_000)):
            memory.procedures.add_many(batch)
