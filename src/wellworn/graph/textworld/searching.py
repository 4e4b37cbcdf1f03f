"""Learns how a world is searched: the verb that looks inside things, and which things."""

from collections import defaultdict

from wellworn.graph import english
from wellworn.graph.model import Reveal, language, scenes, templates
from wellworn.graph.tally import by_frequency, commonest, once_each, share
from wellworn.graph.traces import RunTrace, TraceMove, verb_of

SEARCHED = "it searches"
# A step that this share of the runs take in one place is part of the task.
PART_OF_TASK = 0.8
# A cue must be this much likelier for a thing that was looked into than for another.
TELLING = 0.3


def learn_reveal(traces: list[RunTrace]) -> Reveal | None:
    """How things are looked into, if the runs try one verb on things that play no further part."""
    common = once_each([(move.key, move.place) for move in trace.moves] for trace in traces)
    tries: dict[str, list[TraceMove]] = defaultdict(list)
    for move in (move for trace in traces for move in trace.moves):
        is_usual = common[move.key, move.place] >= PART_OF_TASK * len(traces)
        if (not is_usual or _object(move) == move.place or _is_shut_again(move)) and _is_wild_try(
            move
        ):
            tries[verb_of(move)].append(move)
    moves = max(
        (moves for moves in tries.values() if _is_search(moves, traces)), key=len, default=[]
    )
    if not moves:
        return None
    verb, _ = commonest(move.line.removesuffix(_object(move)) for move in moves)
    uses = [m for trace in traces for m in trace.moves if m.line.startswith(verb) and _object(m)]
    cue = _cue(uses, traces)
    uncued = [move for move in uses if not cue or cue not in _description(move)]
    for trace in traces:
        own = [move for move in moves if move.trace is trace]
        opened = set(map(_object, own))
        shut = [m for m in trace.moves if verb_of(m) in english.SHUTTING and _object(m) in opened]
        trace.drop([*own, *shut], SEARCHED)
    things = tuple(by_frequency(map(_object, uncued), 2))
    return Reveal(do=f"{templates.literal(verb)}{{thing}}", things=things, cue=cue)


def _object(move: TraceMove) -> str:
    """What follows the verb and its particle."""
    words = move.line.split()
    has_particle = words[1:2] and words[1] in language.PREPOSITIONS | {"up", "the"}
    return " ".join(words[1 + bool(has_particle) :])


def _is_wild_try(move: TraceMove) -> bool:
    """Whether the thing was merely in sight: not asked for, and not come back to."""
    name, trace = _object(move), move.trace
    if not name or not set(language.content(name)) <= set(language.content(move.scene)):
        return False
    later = [other for other in trace.moves if other.number > move.number]
    is_redone = sum((m.key, m.place) == (move.key, move.place) for m in trace.moves) > 2
    is_used = name != move.place and any(
        language.contains(other.line, name)
        and verb_of(other) not in (verb_of(move), *english.SHUTTING)
        for other in later
    )
    is_asked_for = name != move.place and language.contains(trace.episode.goal, name)
    return bool(later) and not (is_redone or is_used or is_asked_for)


def _is_shut_again(move: TraceMove) -> bool:
    later = (other for other in move.trace.moves if other.number > move.number)
    return any(
        verb_of(other) in english.SHUTTING and _object(other) == _object(move) for other in later
    )


def _is_search(moves: list[TraceMove], traces: list[RunTrace]) -> bool:
    verb = verb_of(moves[0])
    counts = {sum(verb_of(move) == verb for move in trace.moves) for trace in traces}
    finds = len({move.trace for move in moves if _turns_something_up(move)})
    is_fit = verb in english.SEARCHING or finds > 1
    return is_fit and len(counts) > 1 and len({(_object(m), m.place) for m in moves}) > 1


def _turns_something_up(move: TraceMove) -> bool:
    """Whether the next move uses a thing that this one brought to light."""
    following = next(other for other in move.trace.moves if other.number > move.number)
    return any(
        language.contains(following.line, thing.name)
        and not language.contains(f"{move.scene} {move.line}", thing.name)
        for thing in scenes.things(f"{move.reply}\n{move.view}")
    )


def _description(move: TraceMove) -> set[str]:
    """The words in which the thing was described before it was looked into."""
    name = _object(move)
    lines = [line for line, thing in scenes.subjects(move.scene).items() if thing.is_called(name)]
    # Of a list under a title, only the title says anything about each member.
    titles = [line.partition(":")[0] for line in lines]
    own = [
        line if language.contains(title, name) else title
        for line, title in zip(lines, titles, strict=True)
    ]
    return set(language.words(" ".join(own))) - set(language.words(move.line))


def _cue(uses: list[TraceMove], traces: list[RunTrace]) -> str:
    """The word that best sets the things that were looked into apart from the others."""
    opened = [sorted(words) for words in map(_description, uses) if words]
    sights = dict.fromkeys(move.scene for trace in traces[:20] for move in trace.moves)
    lines = [set(language.words(line)) for scene in sights for line in scenes.subjects(scene)]
    gains = {
        word: count / len(opened) - share(word in line for line in lines)
        for word, count in once_each(opened).items()
        if language.content(word)
    }
    best = max(gains, key=gains.__getitem__, default="")
    return best if gains.get(best, 0) >= TELLING else ""
