"""Turns the things that differ from run to run into choices, and learns how each is picked."""

import math
from collections import Counter

from wellworn.graph.compile.alignment import Column
from wellworn.graph.model import Choice, language, scenes, templates
from wellworn.graph.model.plain import UniqueNames
from wellworn.graph.model.scenes import Thing
from wellworn.graph.tally import commonest, once_each, share
from wellworn.graph.traces import Slot, TraceMove

# If this share of the runs use one thing, it is that thing that is meant.
CONSTANT = 0.75
# How many unseen offers a word's record is weighed against.
DOUBT = 1.0
SMALLEST_WEIGHT = 0.2
MAX_WORDS = 60


def name_choices(columns: list[Column], names: UniqueNames) -> None:
    """Gives the things that play one part in their runs one name."""
    for column in sorted(columns, key=lambda column: -len(column.moves)):
        size, _ = commonest(len(move.slots) for move in column.members)
        for position in range(size):
            uses = [(m, m.slots[position]) for m in column.members if len(m.slots) == size]
            _name(uses, names)


def _name(uses: list[tuple[TraceMove, Slot]], names: UniqueNames) -> None:
    unnamed = [(m, slot) for m, slot in uses if _identity(slot) not in m.trace.chosen]
    given = [m.trace.chosen[_identity(slot)] for m, slot in uses if (m, slot) not in unnamed]
    _, agreement = commonest(_identity(slot) for _, slot in uses)
    if len({slot.said for _, slot in uses}) == 1 and not given:
        return  # whatever it was, the same words named it
    if not unnamed or (not given and agreement >= CONSTANT):
        return
    name = commonest(given)[0] if given else None
    if name is None or share(name in move.trace.values for move, _ in unnamed) > 0.5:
        head, agreement = commonest(slot.thing.head for _, slot in uses)
        name = names.take(head if agreement >= CONSTANT and head.isidentifier() else "choice")
    for move, slot in unnamed:
        if name not in move.trace.values:
            move.trace.chosen[_identity(slot)] = name
            move.trace.values[name] = slot.thing.name


def _identity(slot: Slot) -> str:
    return slot.thing.name.lower()


def slot_texts(move: TraceMove) -> dict[str, str]:
    """What stands at each of the move's slots: a choice's name in braces, or the move's words."""
    chosen = move.trace.chosen
    return {
        f"_{n}": f"{{{chosen[_identity(slot)]}}}"
        if _identity(slot) in chosen
        else templates.literal(slot.said)
        for n, slot in enumerate(move.slots)
    }


def worded(move: TraceMove) -> str:
    """The move's template, with its choices under their names."""
    text = move.template
    for slot, written in slot_texts(move).items():
        text = text.replace(f"{{{slot}}}", written)
    return text


def learn_choice(name: str, moves: list[TraceMove]) -> Choice | None:
    """How the thing is picked, from the moves that were the first to name it."""
    picks = [
        (move, slot.thing)
        for move in moves
        for n, slot in enumerate(move.slots)
        if move.trace.chosen.get(_identity(slot)) == name and f"{{_{n}}}" in move.new_names
    ]
    if not picks:
        return None
    kind = _kind(picks)
    offered = [
        other
        for move, _ in picks
        for other in scenes.things(move.scene)
        if set(language.words(templates.sketch(kind, move.trace.values.get))) <= set(other.words)
    ]
    picked = [thing for _, thing in picks]
    return Choice(
        name=name,
        kind=kind,
        prefer=_weights(
            [language.wording(t.name) for t in picked], [language.wording(t.name) for t in offered]
        )
        if not kind
        else {},
        context=_telling(
            [language.content(t.about) for t in picked],
            [language.content(t.about) for t in offered],
            bool(kind),
        ),
        near=_near(name, picks),
    )


def _kind(picks: list[tuple[TraceMove, Thing]]) -> str:
    """The words, or the value, that every pick has in its name."""
    for name in picks[0][0].trace.values:
        if all(
            name not in move.trace.chosen.values()
            and thing.is_called(str(move.trace.values.get(name)))
            for move, thing in picks
        ):
            return f"{{{name}}}"
    names = [language.wording(thing.name) for _, thing in picks]
    shared = [word for word in names[0] if all(word in other for other in names)]
    return " ".join(shared) if len(picks) > 2 or len({*map(tuple, names)}) > 1 else ""


def _weights(picked: list[list[str]], offered: list[list[str]]) -> dict[str, float]:
    """The log of how much likelier than the average a thing with each word is to be picked."""
    rate = len(picked) / max(len(offered), len(picked))
    taken, seen = once_each(picked), once_each(offered)
    weights = {
        word: round(math.log((taken[word] + DOUBT * rate) / (count + DOUBT) / rate), 1)
        for word, count in (seen | taken).items()
    }
    ranked = Counter({word: abs(weight) for word, weight in weights.items()}).most_common(MAX_WORDS)
    return {word: weights[word] for word, size in ranked if size >= SMALLEST_WEIGHT}


def _telling(
    picked: list[list[str]], offered: list[list[str]], are_alike: bool
) -> dict[str, float]:
    """The weights of the words that most picks have and, if `are_alike`, of those that none has."""
    taken, seen = once_each(picked), once_each(offered)
    return {
        word: weight
        for word, weight in _weights(picked, offered).items()
        if (taken[word] >= 0.6 * len(picked) and weight > 0)
        or (are_alike and not taken[word] and seen[word] >= len(picked))
    }


def _near(name: str, picks: list[tuple[TraceMove, Thing]]) -> str:
    """An earlier value that the pick's description holds: the pot that the chosen plant is in."""
    for other in picks[0][0].trace.values:
        holds = (language.contains(t.about, str(m.trace.values.get(other, ""))) for m, t in picks)
        if other != name and share(holds) >= CONSTANT:
            return f"{{{other}}}"
    return ""
