"""Only our own errors come out of the readers. FUZZ_ROUNDS=20000 makes it a long run."""

import contextlib
import copy
import gzip
import json
import os
import random

import pytest

from tests.formats.test_files import RUNS
from tests.formats.test_messages import OPENING, STYLES, TRAJECTORY
from tests.formats.transcripts import CLIENTS, lines, read
from wellworn.errors import WellwornError
from wellworn.formats.episodes import from_messages

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
MESSAGES = OPENING + [message for style in STYLES.values() for message in style]
SEEDS = {
    "episodes": RUNS,
    "messages": MESSAGES,
    "rewarded": [{"reward": 1, "messages": MESSAGES}],
    "trajectory": [TRAJECTORY],
} | {
    path.name[-18:]: [json.loads(line) for line in path.read_bytes().splitlines()]
    for path in sorted(CLIENTS.rglob("*.jsonl"))
    if path.name != "hook-events.jsonl"
}
ODD = [
    *(None, True, -1, 10**400, 1e308, float("nan"), "", " ", "\ud83d", "\x00", "{", "user"),
    *([], {}, [[]], [None], [{}], ["a", 1], {"type": []}, "0001-01-01T00:00:00+23:00"),
    *("<hook_context>", "Exit code " + "9" * 5000, "wellworn", json.loads("[" * 90 + "]" * 90)),
]


def mutated(value, chance, rate):
    if chance.random() < rate:
        return copy.deepcopy(chance.choice(ODD))
    if isinstance(value, dict):
        kept = (key for key in value if chance.random() > rate)
        return {key: mutated(value[key], chance, rate) for key in kept}
    if isinstance(value, list):
        return [mutated(item, chance, rate) for item in value]
    if isinstance(value, str) and chance.random() < rate:
        return value[: chance.randint(0, len(value))] + chance.choice(["", "\ud83d"])
    return value


def corrupted(data, chance):
    data = bytearray(gzip.compress(data, 1) if chance.random() < 0.3 else data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randint(0, len(data))
        data[at : at + chance.choice([0, 1, 50, 10**6])] = chance.randbytes(chance.randint(0, 3))
    return bytes(data)


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_records_give_episodes_or_problems(seed, path):
    chance, episodes = random.Random(seed), 0
    for _ in range(ROUNDS):
        rate = chance.choice([0.005, 0.03, 0.1])
        records = [mutated(record, chance, rate) for record in SEEDS[seed]]
        data = corrupted(lines(records), chance) if chance.random() < 0.3 else lines(records)
        found, _, cursor = read(path, data)
        read(path, data + lines(records), cursor)
        with contextlib.suppress(WellwornError):
            found += from_messages(records)
        for episode in found:
            assert episode.goal.strip()
            assert all(isinstance(s.observation, str) and s.action.strip() for s in episode.steps)
        episodes += len(found)
    assert episodes
