"""Writes the action that a column stands for: its words, its values, and where it is done."""

import re
from collections import Counter
from typing import Any

from wellworn.graph.compile.alignment import Column
from wellworn.graph.compile.knowledge import Knowledge
from wellworn.graph.compile.values.abstraction import item_name
from wellworn.graph.compile.values.choices import learn_choice, slot_texts, worded
from wellworn.graph.model import Action, Choice, language, scenes, templates
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.model.world import HERE
from wellworn.graph.tally import by_frequency, commonest, share
from wellworn.graph.textworld.searching import SEARCHED
from wellworn.graph.traces import SEPARATOR, TraceMove, spelled
from wellworn.text.plain import one_line

MAX_MOVES = 60
MAX_WORDINGS = 10
LONGEST_NOTE = 600
# The share of the runs that must agree on a place, or on a thing being new to them.
AGREEMENT = 0.7
# A thing is searched for if this share of the runs saw it, or searched, before they used it.
SIGHTED = 0.3


class ActionWriter:
    """Turns columns into actions. Give them in order: one may use what an earlier one chose."""

    def __init__(self, knowledge: Knowledge, ids: UniqueNames) -> None:
        self._knowledge = knowledge
        self._ids = ids
        self._given = {*knowledge.parameters, *(c.name for c in knowledge.captures), HERE}
        self._given.update(map(item_name, knowledge.lists))
        self._chosen: set[str] = set()

    def action(self, column: Column) -> Action:
        world = self._knowledge.world
        moves = column.members[:MAX_MOVES]
        moves = [move for move in moves if not move.failed] or moves
        wordings, choices = self._wordings(moves)
        example = next((move for move in moves if worded(move) == wordings[0]), moves[0])
        if not world:
            wordings = [self._knowledge.open_values.opened(example, column.members[:MAX_MOVES])]
        do, *arguments = wordings[0].split(SEPARATOR)
        self._chosen.update(choice.name for choice in choices)
        place = _place(moves) if world and world.travel else ""
        if place and not choices and not templates.names(place):
            do = do.replace(f"{{{HERE}}}", place)
        is_unreliable = len(column.moves) < len(self._knowledge.traces) or any(
            m.failed for m in column.members
        )
        return Action(
            id=self._ids.take(
                language.slug(
                    (arguments[0] if example.step.command else wordings[0]).replace("_", " ")
                )
            ),
            do=do,
            parameters=_arguments(example, arguments),
            otherwise=tuple(wordings[1:MAX_WORDINGS]) if world else (),
            note=_notes(column),
            place=place,
            find=_sought(moves, do, place)
            if world and (world.look or world.travel or world.reveal)
            else (),
            choose=tuple(choices),
            capture=self._knowledge.pool.used(column, is_view=False),
            verifies=self._knowledge.sensors.revealed_by(moves),
            optional=bool(world) and is_unreliable,
            support=len(column.moves),
        )

    def look(self, column: Column) -> Action:
        """The look after a step, where a condition rests on what it shows."""
        look = self._knowledge.world.look if self._knowledge.world else ""
        return Action(
            id=self._ids.take(language.slug(look)),
            do=templates.literal(look),
            capture=self._knowledge.pool.used(column, is_view=True),
            support=len(column.moves),
        )

    def _wordings(self, moves: list[TraceMove]) -> tuple[list[str], list[Choice]]:
        """The ways of saying it whose values can all be had, the most usual first."""
        counts = Counter(map(worded, moves))
        counts.update(worded(move) for move in moves if move.trace.leads)
        ranked = sorted(
            counts, key=lambda text: (-counts[text] * (1 + bool(templates.names(text))), len(text))
        )
        wanted = dict.fromkeys(
            name for name in templates.names(ranked[0]) if name not in self._given
        )
        choices = list(filter(None, (learn_choice(name, moves) for name in wanted)))
        known = self._given | self._chosen | {choice.name for choice in choices}
        later = by_frequency(worded(other) for move in moves for other in move.rounds[1:])
        general = [text for text in [*ranked, *later] if known.issuperset(templates.names(text))]
        # Where nothing tells what is in sight, what others found is all there is to try.
        world = self._knowledge.world
        can_see = world and (world.look or (world.travel and world.travel.describes))
        literal = (
            [templates.literal(move.line) for move in moves]
            if not (general and (can_see or not choices))
            else []
        )
        bare = [_bare(text) for text in general[:1] if world]
        first = general[0] if general else ""
        # A wording that leaves out the step's value could be taken for another thing altogether.
        needed = set(templates.names(first)) & self._given
        general.sort(key=lambda text: not needed.issubset(templates.names(text)))
        return list(dict.fromkeys([*general[:2], *bare, *general[2:], *literal])), choices


def _notes(column: Column) -> str:
    """The narrators' notes on the step, joined. Those on a failure go with its exit."""
    moves = (part for move in column.members[:MAX_MOVES] for part in move.everything())
    notes = dict.fromkeys(one_line(move.step.note) for move in moves if not move.failed)
    return one_line(" ".join(notes), max([LONGEST_NOTE, *map(len, notes)]))


def _bare(template: str) -> str:
    """The command with each phrase that holds a value cut down to that value."""
    verb, _, rest = template.partition(" ")
    parts = re.split(rf"((?:^| )(?:up|{'|'.join(sorted(language.PREPOSITIONS))}) )", rest)
    cut = [
        f"{{{names[0]}}}" if len(names := templates.names(part)) == 1 else part for part in parts
    ]
    return f"{verb} {''.join(cut)}".strip()


def _arguments(example: TraceMove, written: list[str]) -> dict[str, Any]:
    """The action's arguments, as templates. One that never varies keeps its type."""
    return {
        name: value
        if not isinstance(value, str) and text == templates.literal(spelled(value))
        else text
        for (name, value), text in zip(example.step.input.items(), written, strict=False)
    }


def _place(moves: list[TraceMove]) -> str:
    """Where the step is done; empty if that is wherever the step before was."""
    is_first = share(move is move.trace.moves[0] for move in moves if move.trace.moves) > 0.5
    if not is_first and share(move.has_travelled or move.new_names for move in moves) < 0.25:
        return ""
    place, agreement = commonest(move.place for move in moves)
    names = [name for name in {**moves[0].context, **moves[0].trace.values} if name != HERE]
    fits = {name: share(_is_place(move, name) for move in moves) for name in names}
    best = max(fits, key=fits.__getitem__, default="")
    # A value that only happened to be the usual place is no evidence, unless one run is all.
    if best and fits[best] >= AGREEMENT and (fits[best] > agreement or len(moves) == 1):
        return f"{{{best}}}"
    return templates.literal(place) if agreement >= AGREEMENT else ""


def _is_place(move: TraceMove, name: str) -> bool:
    value = move.context.get(name, move.trace.values.get(name))
    return isinstance(value, str) and scenes.is_place(move.place, value)


def _sought(moves: list[TraceMove], do: str, place: str) -> tuple[str, ...]:
    """The things that the step is the first to name, and that have to be found."""
    sightings: dict[str, list[bool]] = {}
    for move in moves:
        texts = slot_texts(move)
        has_searched = any(
            m.number == move.number - 1 and why == SEARCHED for m, why in move.trace.dropped
        )
        for written in move.new_names:
            name = written.strip("{}")
            if name in move.known and name != HERE:
                is_seen = scenes.shows(move.scene, move.known[name]) or has_searched
                sightings.setdefault(written, []).append(is_seen)
            elif name in texts and not templates.names(texts[name]):
                sightings.setdefault(texts[name], []).append(
                    scenes.shows(move.scene, texts[name]) or has_searched
                )
    return tuple(
        text
        for text, seen in sightings.items()
        if len(seen) >= len(moves) / 2 and share(seen) >= SIGHTED and text in do
    )
