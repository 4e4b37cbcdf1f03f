"""Drops what a narrator did on the side: moving about, fidgeting, and things that lead nowhere.

The test is whether forgetting the step could stop someone from reproducing the task. Among many
demonstrations most such steps drop out anyway, for want of support. In one, the words must tell.
"""

import itertools

from wellworn.learn.graph import english
from wellworn.learn.graph.tally import once_each, share
from wellworn.learn.graph.traces import Move, Trace
from wellworn.model.graph import language

# With more demonstrations than this, what they agree on is better evidence than their words.
FEW_TRACES = 2
# A shorter account is a list of steps, in which each one may well stand alone.
LONG_ACCOUNT = 20
# A reading that changes at more than this share of the steps is noise, or drifts by itself.
RESTLESS = 0.3


def drop_incidental(traces: list[Trace]) -> None:
    for trace in traces:
        restless = _restless(trace)
        idle = [move for move in trace.moves if not _has_effect(move, restless)]
        is_told = len(traces) <= FEW_TRACES or any(m.reply or m.after for m in trace.moves)
        if is_told:
            trace.drop(filter(_is_body_movement, idle), "it only moves the body")
        if len(traces) <= FEW_TRACES and len(trace.episode.steps) >= LONG_ACCOUNT:
            idle = [move for move in idle if move in trace.moves]
            trace.drop(_personal(trace, idle), "it is about the person, not the task")
            idle = [move for move in idle if move in trace.moves]
            trace.drop(_isolated(trace, idle), "nothing else in the task refers to it")


def _restless(trace: Trace) -> set[str]:
    changes = once_each(move.changes() for move in trace.moves)
    return {name for name, count in changes.items() if count > max(3, RESTLESS * len(trace.moves))}


def _has_effect(move: Move, restless: set[str]) -> bool:
    """Whether it fails, or changes something other than where the person is."""
    changed = [name for name in move.changes() if name not in restless]
    return move.failed or any(not _is_of_the_body(name, move) for name in changed)


def _is_of_the_body(reading: str, move: Move) -> bool:
    words = language.words(reading.replace("_", " ").replace(".", " "))
    return not english.BODILY.isdisjoint(words) or isinstance(move.after[reading], float)


def _is_body_movement(move: Move) -> bool:
    words = [word for word in language.words(move.step.action) if word not in ("i", "then")]
    if not words or move.step.input:
        return False
    verb = language.stem(words[0])
    postures = next(
        (w for v, w in english.POSTURES.items() if language.stem(v) == verb), frozenset()
    )
    is_idle = verb in map(language.stem, english.BODY_VERBS) or bool(
        postures.intersection(words[1:2])
    )
    # "Lean in and inspect the joint" is an inspection.
    second = [after for word, after in itertools.pairwise(words) if word in ("and", "to")]
    return is_idle and english.CHECKING.isdisjoint(second)


def _nouns(text: str) -> set[str]:
    """What a step is about: its words without the verb and the small change."""
    return set(language.content(text)[1:]) - set(map(language.stem, english.VAGUE))


def _task_words(trace: Trace) -> set[str]:
    readings = (
        " ".join(trace.moves[-1].after if trace.moves else ()).replace("_", " ").replace(".", " ")
    )
    return set(language.content(f"{trace.episode.goal} {readings}"))


def _personal(trace: Trace, idle: list[Move]) -> list[Move]:
    personal = set(map(language.stem, english.PERSONAL)) - _task_words(trace)
    counts = once_each(_nouns(move.text) for move in trace.moves)
    central = _task_words(trace) | {word for word, count in counts.items() if count > 2} - personal
    found = []
    for move in idle:
        words = [word for word in language.content(move.text)[1:] if word in personal | central]
        if words and words[0] in personal and counts[words[0]] <= len(trace.moves) / 8:
            found.append(move)
    return found


def _isolated(trace: Trace, idle: list[Move]) -> list[Move]:
    """The steps whose things neither the goal nor any other kind of step comes back to."""
    if share(move.reply or move.step.note or move.step.state for move in trace.moves) < 0.15:
        return []
    task = _task_words(trace)
    said = {
        move: set(language.content(f"{move.text} {move.reply} {move.step.note}"))
        for move in trace.moves
    }
    found = []
    for move in idle:
        nouns = _nouns(move.text)
        others = [m for m in trace.moves if not nouns or _nouns(m.text) != nouns or m not in idle]
        others = [m for m in others if m is not move]
        shared = task.union(*(said[other] for other in others))
        is_remarked = bool(move.step.note) and bool((said[move] - nouns) & task)
        if (
            nouns.isdisjoint(shared)
            and not is_remarked
            and language.content(move.text)[:1] not in ([w] for w in task)
        ):
            found.append(move)
    return found
