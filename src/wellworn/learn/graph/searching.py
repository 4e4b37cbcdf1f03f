"""Learns how a world is searched: the verb that looks inside things, and which things."""

from collections import defaultdict

from wellworn.learn.graph import english
from wellworn.learn.graph.tally import by_frequency, commonest, once_each
from wellworn.learn.graph.traces import Move, Trace, verb_of
from wellworn.model.graph import Reveal, language, scenes, templates

# A step that this share of the runs take is part of the task, whatever it looks like.
PART_OF_TASK = 0.8
SEARCHED = "it searches"


def learn_reveal(traces: list[Trace]) -> Reveal | None:
    """A verb that is tried on different things in each run, which then play no further part."""
    common = once_each([move.key for move in trace.moves] for trace in traces)
    stray: dict[str, list[Move]] = defaultdict(list)
    for move in (move for trace in traces for move in trace.moves):
        name = _object(move)
        is_sighted = name and set(language.content(name)) <= set(language.content(move.scene))
        if (
            is_sighted
            and common[move.key] < PART_OF_TASK * len(traces)
            and _is_left_alone(move)
            and not _is_stated(move)
        ):
            stray[verb_of(move)].append(move)
    searches = [moves for moves in stray.values() if _is_search(moves, traces)]
    if not searches:
        return None
    moves = max(searches, key=len)
    verb, _ = commonest(move.line.removesuffix(_object(move)) for move in moves)
    uses = [m for trace in traces for m in trace.moves if m.line.startswith(verb) and _object(m)]
    for trace in traces:
        trace.drop([move for move in moves if move.trace is trace], SEARCHED)
    return Reveal(
        do=f"{templates.literal(verb)}{{thing}}",
        things=tuple(by_frequency(map(_object, uses), 2)),
        cue=_cue(uses),
    )


def _object(move: Move) -> str:
    """What follows the verb and its particle."""
    words = move.line.split()
    has_particle = words[1:2] and words[1] in language.PREPOSITIONS | {"up", "the"}
    return " ".join(words[1 + bool(has_particle) :])


def _is_stated(move: Move) -> bool:
    """Whether the goal names the thing, or the run comes back to it: then it is no wild try."""
    is_redone = sum(other.key == move.key for other in move.trace.moves) > 2
    return is_redone or language.contains(move.trace.episode.goal, _object(move))


def _is_left_alone(move: Move) -> bool:
    name, later = _object(move), [m for m in move.trace.moves if m.number > move.number]
    return bool(later) and not any(
        language.contains(m.line, name) and verb_of(m) != verb_of(move) for m in later
    )


def _is_search(moves: list[Move], traces: list[Trace]) -> bool:
    verb = verb_of(moves[0])
    counts = {sum(verb_of(move) == verb for move in trace.moves) for trace in traces}
    numbers = {(move.trace, move.number) for move in moves}
    has_runs = sum((move.trace, move.number + 1) in numbers for move in moves) > 1
    is_looking = verb in english.SEARCHING
    return (
        len({_object(move) for move in moves}) > 1 and len(counts) > 1 and (has_runs or is_looking)
    )


def _cue(uses: list[Move]) -> str:
    """The word that best sets the things that were looked into apart from the others."""
    opened: list[set[str]] = []
    others: list[set[str]] = []
    for move in uses:
        firsts = {thing.line: thing for thing in reversed(scenes.things(move.scene))}
        for line, thing in firsts.items():
            is_opened = thing.is_called(_object(move))
            (opened if is_opened else others).append(
                set(language.words(line)) - set(language.words(move.line))
            )
    counts, rest = once_each(map(sorted, opened)), once_each(others)
    gains = {
        word: count / len(opened) - rest[word] / max(len(others), 1)
        for word, count in counts.items()
        if language.content(word)
    }
    best = max(gains, key=gains.__getitem__, default="")
    return best if gains.get(best, 0) >= 0.3 else ""
