"""Drops what a person did on the side: moving about, fidgeting, and things that lead nowhere.

The test is whether forgetting the step could stop someone from reproducing the task. Losing a real
step costs far more than keeping an idle one, so a step stays unless something speaks against it.
"""

from collections import defaultdict
from itertools import pairwise

from wellworn.learn.graph import english, everyday
from wellworn.learn.graph.sensors import Sensors
from wellworn.learn.graph.tally import commonest, once_each, share
from wellworn.learn.graph.traces import Move, Trace, predicate
from wellworn.model.graph import language

# With more demonstrations than this, what they agree on is better evidence than their words.
FEW_TRACES = 2
# A shorter account is a list of steps, in which each one may well stand alone.
LONG_ACCOUNT = 20
# Where this share of the other steps leave a trace, one that leaves none is telling.
WELL_OBSERVED = 0.85
# A step that fewer runs take than this is no part of the task unless it has its place.
MINORITY = 0.4
MAJORITY = 0.8


def drop_idle(traces: list[Trace], sensors: Sensors) -> None:
    """Drops steps for what their words say."""
    for trace in traces:
        is_observed = any(move.reply or move.after or move.step.note for move in trace.moves)
        is_account = len(traces) <= FEW_TRACES and len(trace.moves) >= LONG_ACCOUNT
        if not (is_observed or is_account):
            continue
        idle = [move for move in trace.moves if not (move.step.input or _has_effect(move, sensors))]
        task = _task_words(trace, sensors)
        trace.drop(filter(_is_body_movement, idle), "it only moves the body")
        idle = [move for move in idle if move in trace.moves]
        trace.drop(
            (m for m in idle if _is_personal(m, task)), "it is about the person, not the task"
        )
        if is_account:
            idle = [move for move in idle if move in trace.moves]
            trace.drop(_isolated(trace, idle, task), "nothing else in the task refers to it")
            idle = [move for move in idle if move in trace.moves]
            trace.drop(_everyday(trace, idle, task), "it belongs to everyday life, not to the task")


def drop_interruptions(traces: list[Trace]) -> None:
    """Drops steps that turn up anywhere, so that the loops which they break into are whole."""
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for trace in traces:
        keys = ["", *(move.key for move in trace.moves), ""]
        for before, key, after in zip(keys, keys[1:], keys[2:], strict=False):
            places[key].append((before, after))
    support = once_each([move.key for move in trace.moves] for trace in traces)

    def is_stray(key: str) -> bool:
        around = [(before, after) for before, after in places[key] if key not in (before, after)]
        if not around or support[key] >= MAJORITY * len(traces):
            return False
        interrupts = share(before == after for before, after in around)
        has_place = max(commonest(side)[1] for side in zip(*around, strict=True)) > 0.7
        if support[key] < MINORITY * len(traces):
            return interrupts > 0 or not has_place
        return interrupts >= 0.3 and len({before for before, _ in around}) > 2

    strays = {key for key in places if is_stray(key)} if len(traces) > FEW_TRACES else set()
    for trace in traces:
        moves = [move for move in trace.moves if move.key in strays and not move.setback]
        trace.drop(moves, "it has no place of its own among the demonstrations")


def _has_effect(move: Move, sensors: Sensors) -> bool:
    """Whether it fails, or changes something other than where the person is."""
    return move.failed or any(
        english.BODILY.isdisjoint(language.words(name.replace("_", " ").replace(".", " ")))
        and not (sensors.is_dense and sensors.channels[name].is_number)
        for name in set(move.changes()).intersection(sensors.steady())
    )


def _is_body_movement(move: Move) -> bool:
    words = predicate(move.text)
    verb = language.stem(words[0]) if words else ""
    is_idle = verb in english.IDLE_VERBS or not english.POSTURES.get(verb, frozenset()).isdisjoint(
        words[1:2]
    )
    # "Lean in and inspect the joint" is an inspection.
    purposes = {language.stem(after) for word, after in pairwise(words) if word in ("and", "to")}
    return (is_idle or words == ["stretch"]) and purposes.isdisjoint(english.CHECKING)


def _object(move: Move) -> list[str]:
    """The stems of the first thing that the step acts on."""
    found: list[str] = []
    for word in predicate(move.text)[1:]:
        is_filler = word in language.FUNCTION_WORDS or language.stem(word) in english.VAGUE
        if word == "back" and language.contains(move.text, "my back"):
            is_filler = False
        if is_filler and found:
            break
        if not is_filler:
            found.append(language.stem(word))
    return found


def _task_words(trace: Trace, sensors: Sensors) -> set[str]:
    """What the task is about: its goal, its readings, and what is observed again and again."""
    readings = () if sensors.is_dense else sensors.channels
    named = " ".join([trace.episode.goal, *readings]).replace("_", " ").replace(".", " ")
    observed = once_each(language.content(reply) for reply in {m.reply for m in trace.moves})
    return {*language.content(named), *(word for word, count in observed.items() if count > 2)}


def _is_personal(move: Move, task: set[str]) -> bool:
    head = _object(move)[-1:]
    words = predicate(move.text)
    is_dressing = words[:1] in (["put"], ["puts"], ["take"]) and {"on", "off"} & {
        *words[1:2],
        words[-1],
    }
    is_care = is_dressing or not english.CARE.isdisjoint(map(language.stem, words))
    if not head or head[0] not in english.PERSONAL or head[0] in task or is_care:
        return False
    if head[0] not in everyday.ALSO_OF_THINGS:
        return True
    # "The face" is a part's; and one's own fingers, run along the workpiece, are a tool.
    is_own = not everyday.POSSESSIVES.isdisjoint(words)
    return (is_own or "the" not in words) and task.isdisjoint(language.content(move.text))


def _everyday(trace: Trace, idle: list[Move], task: set[str]) -> list[Move]:
    """The steps that read like life around the task, and touch nothing that the others do."""
    suspects = [move for move in idle if everyday.is_everyday(move.text)]
    work = [move for move in trace.moves if move not in suspects]
    handled = task.union(*(language.content(f"{move.text} {move.reply}") for move in work))
    return [
        move
        for move in suspects
        if handled.isdisjoint(everyday.things_in(move.text))
        and english.REASONS.isdisjoint(language.words(move.step.note))
        and english.CARE.isdisjoint(language.content(move.text))
    ]


def _isolated(trace: Trace, idle: list[Move], task: set[str]) -> list[Move]:
    """The steps on things that nothing else comes back to, if they also look like side work."""
    said = {m: set(language.content(f"{m.text} {m.reply} {m.step.note}")) for m in trace.moves}

    def is_alone(move: Move) -> bool:
        others = (words for other, words in said.items() if other.key != move.key)
        return set(_object(move)).isdisjoint(task.union(*others))

    def leaves_trace(move: Move) -> bool:
        return bool(move.reply or move.step.note or move not in idle)

    alone = [move for move in idle if is_alone(move)]
    is_well_observed = (
        share(leaves_trace(m) for m in trace.moves if m not in alone) >= WELL_OBSERVED
    )
    return [
        move
        for move in alone
        if english.REASONS.isdisjoint(language.words(move.step.note))
        and english.CARE.isdisjoint(language.content(move.text))
        and (_is_side_work(move, task) or (is_well_observed and not leaves_trace(move)))
    ]


def _is_side_work(move: Move, task: set[str]) -> bool:
    words = predicate(move.text)
    is_own = words[1:2] == ["my"] and words[-1] not in ("on", "off")
    is_own = is_own and task.isdisjoint(language.content(move.text))
    return is_own or any(language.contains(move.text, phrase) for phrase in english.ASIDE)
