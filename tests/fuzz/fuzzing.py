"""Seeded fuzzing: a good input is changed a little, in ways that keep most of its structure."""

import copy
import gzip
import json
import random
import re
import time
import traceback
from itertools import count

import pytest

from tests.support import rounds
from wellworn.errors import WellwornError

LONG_SECONDS = 120
ODD_TEXTS = [
    *("", " ", "\n", "\r", "\t", "\x00", "\x1b[31m", "\x85", "\xa0", "\u2028", "\ufeff", "\ud83d"),
    *(
        "İ",
        "ß",
        "²",
        "٣",
        "直して",
        "e\u0301",
        "👩‍🔬",
        "\\",
        "'",
        '"',
        "`",
        "$(",
        "(",
        ")",
        "[",
        "]",
    ),
    *("{", "}", "{}", "{x}", "{{x}}", "*", "#", ":", ",", ";", "|", ".", "..", "/", "~x", "-", "%"),
    *("0", "-1", "1e999", "nan", "9" * 30, "9" * 400, "9" * 5000, "x" * 3000, "wellworn", "user"),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:60-23:59", "[wellworn", "<hook_context>"),
]
ODD_NUMBERS = [
    0,
    1,
    -1,
    0.5,
    2**31,
    2**63,
    2**64,
    10**400,
    1e-320,
    1e308,
    float("inf"),
    float("nan"),
]
ODD_VALUES = [None, True, [], {}, [[]], [None], [{}], ["a", 1], {"type": []}, *ODD_NUMBERS]
ODD_VALUES += [json.loads("[" * 90 + "]" * 90), *ODD_TEXTS]
_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)


def fuzz(make, check, quick):
    """Runs `check(make(chance))` `quick` times, or for two minutes of CPU time with THOROUGH=1.

    Only our own errors may come out. Each other kind is shown with its shortest input.
    """
    faults, accepted, until = {}, 0, time.process_time() + rounds(0, LONG_SECONDS)
    for seed in count():
        if seed >= quick and time.process_time() > until:
            break
        given = make(random.Random(seed))
        try:
            accepted += check(copy.deepcopy(given)) is not False
        except WellwornError:
            continue
        except Exception as error:  # noqa: BLE001 (these are what is looked for)
            place = traceback.extract_tb(error.__traceback__)[-1]
            trace = "".join(traceback.format_tb(error.__traceback__, limit=-6))
            story = f"seed {seed}: {given!a:.1000}\n{trace}{error!a:.300}\n"
            key = type(error), place.filename, place.lineno
            faults[key] = min(faults.get(key, story), story, key=len)
    print(f"{seed:,} inputs, {accepted:,} accepted")
    if faults:
        pytest.fail("\n".join(faults.values()), pytrace=False)
    assert accepted > seed / 20, "nearly every input is refused at the door"


def changed_text(text, chance, words=()):
    """Tokens or lines are dropped, doubled, moved, or replaced by odd ones or by `words`."""
    by_line = chance.random() < 0.25
    parts = text.splitlines(keepends=True) if by_line else _TOKEN.findall(text)
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randint(0, len(parts))
        end = start + chance.choice([0, 1, 1, 3])
        other = chance.choice(words if words and chance.random() < 0.6 else ODD_TEXTS)
        elsewhere = chance.sample(parts, min(1, len(parts)))
        doubled = parts[start:end] * chance.choice([2, 2, 2, 60, 60, 1000])
        parts[start:end] = chance.choice([[], doubled, elsewhere, [other], [other]])
    return "".join(parts)


def changed_data(data, chance):
    """A few values of a JSON document are changed, mostly to others of their type or their key."""
    top = [copy.deepcopy(data)]
    places = list(_places(top))
    for holder, key in chance.choices(places, k=chance.choice([1, 1, 2, 4, 1 + len(places) // 40])):
        kin = [each[at] for each, at in places if at == key and _holds(each, at)]
        if _holds(holder, key):
            holder[key] = _changed_value(holder[key], chance, kin)
            if holder is not top and chance.random() < 0.15:
                del holder[key]
    return top[0]


def _places(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from _places(holder[key])


def _holds(holder, key):
    return key in holder if isinstance(holder, dict) else key < len(holder)


def _changed_value(value, chance, kin):
    if (draw := chance.random()) < 0.45:
        return copy.deepcopy(chance.choice(ODD_VALUES if draw < 0.2 else kin))
    if isinstance(value, str):
        return changed_text(value, chance)
    if isinstance(value, list) and value:
        return copy.deepcopy(chance.choices(value, k=chance.randint(0, len(value) + 2)))
    if isinstance(value, dict) and value:
        return value | {chance.choice(ODD_TEXTS): copy.deepcopy(chance.choice([*value.values()]))}
    return not value if isinstance(value, bool) else chance.choice(ODD_NUMBERS)


def saved(text, chance):
    """The text as bytes: now and then in another encoding, packed, or damaged."""
    encoding = chance.choice(["utf-8"] * 12 + ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
    data = text.encode(encoding, "replace")
    if chance.random() > 0.15:
        return data
    damaged = bytearray(gzip.compress(data, 1, mtime=0) if chance.random() < 0.3 else data)
    at = chance.choice([0, chance.randint(0, len(damaged))])
    damaged[at : at + chance.choice([0, 1, 50, 10**6])] = chance.randbytes(chance.randint(0, 3))
    return bytes(damaged)


def json_lines(records):
    return "".join(f"{json.dumps(each)}\n" for each in (records if type(records) is list else []))
