"""Rewrites each move as a template: names for the goal's values, the captures and the things."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from wellworn.graph.compile.values.captures import values_before
from wellworn.graph.model import Capture, World, language, scenes, templates
from wellworn.graph.model.scenes import Thing
from wellworn.graph.model.world import HERE
from wellworn.graph.tally import share
from wellworn.graph.traces import ANY_THING, SEPARATOR, RunTrace, Slot, TraceMove, key_of

# A thing that is in this share of the descriptions of its place is part of the furniture.
FIXTURE = 0.9
# A value that fewer runs use than this is in an action by chance.
USED_BY = 0.15
SHORTEST_PART = 3
# Readings of the same words compete by how much of a name they cover, from 0 to 1, plus these.
NUMBERED_VALUE = 9  # "mug 2", where the goal says "mug"
WHOLE_VALUE = 2
ECHOED = 0.3
PART_OF_VALUE = 0.2
HANDLED = 0.15


def item_name(of: str) -> str:
    """The name of one member of a list."""
    return of.removesuffix("s") if of.endswith("s") else f"{of}_item"


@dataclass(frozen=True, slots=True)
class _Mention:
    start: int
    end: int
    name: str = ""
    member: str = ""
    """Which item it is, if the name stands for those of a list."""
    thing: Thing | None = None


def abstract(traces: list[RunTrace], captures: list[Capture], world: World | None) -> None:
    furniture = _Fixtures(traces, world.travel.ways if world.travel else ()) if world else None
    stated = _used_parameters(traces, is_told=world is None)
    for trace in traces:
        known: dict[str, Any] = {
            name: trace.values[name] for name in stated if name in trace.values
        }
        handled: list[Thing] = []
        named: set[str] = set()
        since = 0
        for move in trace.moves:
            values_before(move, captures, known, since)
            since = move.number
            if world and world.travel and world.travel.direct:
                known[HERE] = move.place
            move.context = dict(known)
            if known or furniture:
                mentions = _mentions(move, known, handled if furniture else None)
                _rewrite(move, mentions, furniture, named)
                handled += [s.thing for s in move.slots if s.thing not in handled]
            if move.step.input and not furniture:
                _rewrite_within_names(move, {**trace.values, **known})


def _rewrite_within_names(move: TraceMove, known: dict[str, Any]) -> None:
    """Puts value names into parts of a tool's arguments: `{app}_staging`, `v{version}`."""
    tool, separator, arguments = move.template.partition(SEPARATOR)
    for name, value in known.items():
        if isinstance(value, str) and len(value) >= SHORTEST_PART:
            part = rf"(?<![^\W_]|\{{)(v(?=\d))?{re.escape(value)}(?![^\W_]|\}})"
            arguments = re.sub(part, rf"\1{{{name}}}", arguments)
    if (template := tool + separator + arguments) != move.template:
        move.template, move.key = template, key_of(template)


def _used_parameters(traces: list[RunTrace], *, is_told: bool) -> list[str]:
    def is_used(trace: RunTrace, name: str) -> bool:
        value = trace.values.get(name, "")
        first = value[0] if isinstance(value, list) and value else str(value)
        return any(language.contains(move.line, first) for move in trace.moves)

    names = dict.fromkeys(name for trace in traces for name in trace.values)
    used = [name for name in names if share(is_used(trace, name) for trace in traces) >= USED_BY]

    def varies(name: str) -> bool:
        """Whether the steps follow the value, which they do not if a goal is just reworded."""
        values = {trace: str(trace.values.get(name)).lower() for trace in traces}
        followed = {value for trace, value in values.items() if is_used(trace, name)}
        return len(followed) > 1 or len({*values.values()}) == 1

    return [name for name in used if not is_told or varies(name)]


class _Fixtures:
    """Tells the things that are always in their place from those that vary between runs."""

    def __init__(self, traces: list[RunTrace], ways: tuple[str, ...]) -> None:
        self._sights: dict[str, dict[RunTrace, set[str]]] = defaultdict(dict)
        self._said = [" ".join(m.line.lower() for m in trace.moves) for trace in traces[:50]]
        self._interchangeable = self._unseen_rivals(traces)
        self._verdicts: dict[str, bool] = {}
        self.places = {*ways, *(move.place for trace in traces for move in trace.moves)}
        for trace in traces:
            for place, scene in dict.fromkeys((m.place, m.scene) for m in trace.moves if m.scene):
                names = self._sights[place].setdefault(trace, set())
                names.update(thing.name.lower() for thing in scenes.things(scene))

    def varies(self, thing: Thing, move: TraceMove) -> bool:
        """Whether the thing differs between runs. Judged once a name, so that keys agree."""
        if thing.name not in self._verdicts:
            self._verdicts[thing.name] = self._judge(thing, move)
        return self._verdicts[thing.name]

    def _judge(self, thing: Thing, move: TraceMove) -> bool:
        name = thing.name.lower()
        sort = [other for other in scenes.things(move.scene) if other.head == thing.head]
        if share(name in said for said in self._said) >= FIXTURE:
            return bool(thing.line) and len(sort) > 1 and thing.words != language.wording(name)
        if not thing.line:
            return name in self._interchangeable
        sights = [s for s in self._sights.values() if name in s.get(move.trace, ())]
        is_fixed = any(share(name in names for names in s.values()) >= FIXTURE for s in sights)
        return not is_fixed or len(sort) > 1

    def _unseen_rivals(self, traces: list[RunTrace]) -> set[str]:
        """Things that were never in sight, of which each run takes one with the same words."""
        takers: dict[str, set[str]] = defaultdict(set)
        for move in (move for trace in traces for move in trace.moves):
            for name in (thing.name.lower() for thing in _echoed(move)):
                if move.line.lower().endswith(name) and share(name in s for s in self._said) < 0.5:
                    takers[move.line.lower().removesuffix(name)].add(name)
        return {name for names in takers.values() if len(names) > 2 for name in names}


def _mentions(
    move: TraceMove, known: dict[str, Any], handled: list[Thing] | None
) -> list[_Mention]:
    """The spans of the move's words that name a value or a thing; no two overlap."""
    words = language.words(move.line)
    found: list[tuple[float, _Mention]] = []
    for name, value in known.items():
        for item in value if isinstance(value, list) else [value]:
            run = language.words(str(item))
            called = (item_name(name), item) if isinstance(value, list) else (name, "")
            for start in _starts(words, run):
                found.append((WHOLE_VALUE + len(run), _Mention(start, start + len(run), *called)))
            if handled is not None and len(run) > 1:
                found += [
                    (fit + PART_OF_VALUE, _Mention(a, b, *called))
                    for fit, a, b in _parts(words, run)
                    if b - a > 1 or _is_short_for(words[a], str(item), move)
                ]
    if handled is not None:
        found += _sightings(move, words, known, handled)
    taken: list[_Mention] = []
    for _, mention in sorted(found, key=lambda entry: -entry[0]):
        if all(mention.end <= other.start or other.end <= mention.start for other in taken):
            taken.append(mention)
    return sorted(taken, key=lambda mention: mention.start)


def _is_short_for(word: str, value: str, move: TraceMove) -> bool:
    """Whether one word of a value stands for it all, as the reply or the value's form shows."""
    head = language.words(language.clauses(value)[0])[-1:]
    return [word] == head or language.contains(move.reply, value)


def _starts(words: list[str], run: list[str]) -> list[int]:
    starts = [n for n in range(len(words)) if run and words[n : n + len(run)] == run]
    is_article = len(run) == 1 and run[0] in language.FUNCTION_WORDS
    return [n for n in starts if not is_article or n == len(words) - 1]


def _parts(words: list[str], name: list[str]) -> list[tuple[float, int, int]]:
    """Runs of words after the verb that all belong to a name, and how much of it each covers."""
    found, start = [], 1
    for end in range(1, len(words) + 1):
        if end == len(words) or words[end] not in name:
            run = words[start:end]
            if language.content(" ".join(language.wording(" ".join(run)))):
                found.append((len(set(run)) / len(set(name)) + len(set(run)) / 100, start, end))
            start = end + 1
    return found


def _sightings(
    move: TraceMove, words: list[str], known: dict[str, Any], handled: list[Thing]
) -> list[tuple[float, _Mention]]:
    stated = [
        item for value in known.values() for item in (value if isinstance(value, list) else [value])
    ]
    found = []
    for thing in dict.fromkeys([*reversed(handled), *scenes.things(move.scene), *_echoed(move)]):
        if thing.name.lower() == known.get(HERE):
            continue  # it goes by that name, whichever value of the goal it answers to
        is_numbered = any(
            language.wording(thing.name) == language.words(str(v)) != thing.words for v in stated
        )
        if not is_numbered and any(_overlaps(thing.name, str(value)) for value in stated):
            continue
        for fit, start, end in _parts(words, thing.words):
            is_echoed = language.contains(move.reply, thing.name)
            # "the tin cup" is not the glass one.
            is_other = start > 1 and words[start - 1] != "up" and language.content(words[start - 1])
            if fit >= 1 or is_echoed or (thing.head in words[start:end] and not is_other):
                bonus = HANDLED * (thing in handled) + ECHOED * is_echoed
                bonus += NUMBERED_VALUE * (is_numbered and fit >= 1)
                found.append((fit + bonus, _Mention(start, end, thing=thing)))
    return found


def _echoed(move: TraceMove) -> list[Thing]:
    """Things that were not in sight, but that the action and its reply both name."""
    named = [
        thing for thing in scenes.things(move.reply) if language.contains(move.line, thing.name)
    ]
    return [
        Thing(thing.name, "", "") for thing in named if not scenes.shows(move.scene, thing.name)
    ]


def _overlaps(name: str, value: str) -> bool:
    """Whether a thing is the value under a longer name, or under the start of its name."""
    own = language.words(name)
    return language.contains(name, value) or language.words(value)[: len(own)] == own


def _rewrite(
    move: TraceMove, mentions: list[_Mention], furniture: _Fixtures | None, named: set[str]
) -> None:
    located = language.located_words(move.line)
    if len(located) != len(language.words(move.line)):
        return  # lower-casing changed the words, as it does in a few alphabets
    template, key, done = [], [], 0
    for mention in mentions:
        start, end = located[mention.start].start(), located[mention.end - 1].end()
        said, thing = move.line[start:end], mention.thing
        if SEPARATOR in said or (thing and furniture and thing.name.lower() in furniture.places):
            continue
        between = templates.literal(move.line[done:start])
        if thing and furniture:
            slot = Slot(thing, furniture.varies(thing, move), said)
            written, keyed = f"{{_{len(move.slots)}}}", ANY_THING if slot.varies else thing.name
            move.slots.append(slot)
        else:
            written = keyed = f"{{{mention.name}}}"
            move.known[mention.name] = said
        identity = thing.name.lower() if thing else f"{written} {mention.member}"
        if identity not in named:
            named.add(identity)
            move.new_names.append(written)
        template += [between, written]
        key += [between, keyed]
        done = end
    rest = templates.literal(move.line[done:])
    move.template, move.key = "".join([*template, rest]), key_of("".join([*key, rest]))
