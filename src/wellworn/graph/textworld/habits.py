"""Learns the habits of a world that is driven by commands, and takes them out of the traces.

Walking, looking, searching and answering depend on where a run happens to start. They go into the
graph's `world`, from which the guide plans them anew.
"""

from collections import defaultdict
from itertools import pairwise, takewhile
from statistics import median

from msgspec.structs import replace

from wellworn.graph import english
from wellworn.graph.model import Question, Travel, World, language, scenes, templates
from wellworn.graph.tally import by_frequency, share
from wellworn.graph.textworld import replies
from wellworn.graph.textworld.searching import learn_reveal
from wellworn.graph.textworld.travel import (
    SceneDetector,
    learn_look,
    learn_signs,
    learn_travel,
    way_of,
)
from wellworn.graph.traces import RunTrace, TraceMove, verb_of

LONGEST_COMMAND = 10
# The habits of a world are plain after this many runs.
MAX_TRACES = 50
QUESTION_WORDS = 5


def is_driven_by_commands(traces: list[RunTrace]) -> bool:
    """Whether the steps are short commands that a program answers: no narrator, tool or sensor."""
    steps = [move.step for trace in traces for move in trace.moves]
    return (
        share(step.observation for step in steps) >= 0.9
        and share(step.note or step.input or step.state for step in steps) < 0.1
        and median(len(language.words(step.action)) for step in steps) <= LONGEST_COMMAND
        and share(step.action[:1].isupper() and not step.action.isupper() for step in steps) < 0.5
    )


def learn_world(traces: list[RunTrace]) -> World:
    sample = traces[:MAX_TRACES]
    questions = _learn_questions(sample)
    for trace in traces:
        _drop_answers(trace, questions)
    refusals = _learn_refusals(sample)
    for move in (move for trace in traces for move in trace.moves):
        if move.step.ok is None and replies.refusal(move.reply, move.line, refusals):
            move.failed = True
    describer = SceneDetector(sample)
    look = learn_look(sample, describer)
    travel = learn_travel(sample, describer, look)
    walks = [_follow(trace, look, travel) for trace in traces]
    if travel:
        travel = _mapped(travel, [leg for walk in walks[:MAX_TRACES] for leg in walk])
    reveal = learn_reveal(traces)
    return World(
        look=look, travel=travel, reveal=reveal, refusals=refusals, questions=questions, menus=True
    )


def _learn_questions(traces: list[RunTrace]) -> tuple[Question, ...]:
    """Questions that different actions bring back, and that always get the same answer."""
    asked: dict[str, list[tuple[TraceMove, TraceMove]]] = defaultdict(list)
    for trace in traces:
        for move, following in pairwise(trace.moves):
            if "?" in move.reply and not replies.menu(move.reply):
                asked[_opening_of_question(move)].append((move, following))
    return tuple(
        Question(asks=asks, answer=templates.literal(pairs[0][1].line))
        for asks, pairs in asked.items()
        if len(asks.split()) > 1 and len(pairs) > 1 and len({b.key for _, b in pairs}) == 1
    )


def _opening_of_question(move: TraceMove) -> str:
    """The first words of what the reply asks, up to where it names what the action did."""
    question = " ".join(language.sentences(move.reply.rpartition("?")[0])[-1:])
    own = {word for word in language.words(move.line) if language.content(word)}
    words = takewhile(lambda word: word not in own, language.words(question)[:QUESTION_WORDS])
    return " ".join(words)


def _drop_answers(trace: RunTrace, questions: tuple[Question, ...]) -> None:
    answers = []
    for move, following in reversed([*pairwise(trace.moves)]):
        is_asked = any(language.contains(move.reply, question.asks) for question in questions)
        if is_asked or following.line.strip() in replies.menu(move.reply):
            move.reply = following.reply
            answers.append(following)
    trace.drop(answers, "it answers a question")


def _learn_refusals(traces: list[RunTrace]) -> tuple[str, ...]:
    """The usual words of refusal, less those in this world's ordinary replies, plus its own."""
    moves = [move for trace in traces for move in trace.moves]
    by_verb: dict[str, list[TraceMove]] = defaultdict(list)
    for move in moves:
        by_verb[verb_of(move)].append(move)

    def is_ordinary(cue: str) -> bool:
        if cue in english.INABILITY:
            return False
        hits = [move for move in moves if replies.refusal(move.reply, move.line, [cue])]
        return any(move.step.ok for move in hits) or any(
            len(by_verb[verb]) > 2 and share(move in hits for move in by_verb[verb]) > 0.35
            for verb in {verb_of(move) for move in hits}
        )

    cues = [cue for cue in sorted(english.REFUSALS) if not is_ordinary(cue)]
    unexplained = [m for m in moves if m.failed and not replies.refusal(m.reply, m.line, cues)]
    openings = (" ".join(language.words(move.reply)[:3]) for move in unexplained)
    worked = {" ".join(language.words(move.reply)[:3]) for move in moves if not move.failed}
    return (*cues, *(own for own in by_frequency(openings, 2) if own and own not in worked))


Leg = tuple[str, str, str, str]
"""A place, its description, the way taken from it, and the place that this led to."""


def _follow(trace: RunTrace, look: str, travel: Travel | None) -> list[Leg]:
    """Notes where each move was made and what was in sight, and drops the walking and looking."""
    start = trace.episode.start.observation
    place = scenes.heading(start) if travel else ""
    seen, legs = {place: start}, []
    kept: list[TraceMove] = []
    walking: list[TraceMove] = []
    has_walked = False
    for move in trace.moves:
        way = way_of(travel, move) if travel else None
        if travel and way and not move.failed:
            target = way if travel.named else _next_place(move, travel, look)
            legs.append((place, seen.get(place, ""), way, target))
            place = target
            if travel.describes:
                seen[place] = move.reply
        if way or (travel and _is_unblocking(travel, move)):
            walking.append(move)
            has_walked = True
        elif look and move.line == look:
            seen[place] = move.reply
            if kept and not has_walked:
                kept[-1].view = move.reply
        else:
            move.place, move.scene = place, seen.get(place, "")
            move.has_travelled, has_walked = has_walked, False
            if move.scene and len(scenes.things(move.reply)) > 2:
                seen[place] = f"{move.scene}\n{move.reply}"
            kept.append(move)
    if travel and travel.named and walking and walking[-1] is trace.moves[-1]:
        arrival = walking.pop()  # coming to this place is the last thing that the task asks
        arrival.place, arrival.has_travelled = place, True
    trace.drop(walking, "it finds the way from one place to another")
    trace.drop([move for move in trace.moves if look and move.line == look], "it only looks")
    return legs


def _next_place(move: TraceMove, travel: Travel, look: str) -> str:
    following = move.trace.episode.steps[move.number : move.number + 1]
    if travel.describes:
        return scenes.heading(move.reply)
    return next((scenes.heading(s.observation) for s in following if s.action == look), "")


def _is_unblocking(travel: Travel, move: TraceMove) -> bool:
    said = language.words(move.line)
    return any(
        said == language.words(templates.sketch(template, {"way": way}.get))
        for template in travel.unblock
        for way in travel.ways
        if way.split()[-1] in said
    )


def _mapped(travel: Travel, legs: list[Leg]) -> Travel:
    """The travel with how ways out are listed, and the links that were the same in every run."""
    departures = [(scene, way) for _, scene, way, _ in legs if scene]
    is_listed = share(language.contains(scene, way) for scene, way in departures)
    if travel.named and departures and is_listed < 0.7:
        return replace(travel, direct=True)
    targets: dict[tuple[str, str], set[str]] = defaultdict(set)
    for place, _, way, target in legs:
        if place and target:
            targets[place, way].add(target)
            if travel.named:
                targets[target, place].add(place)
    links: dict[str, dict[str, str]] = {}
    if all(len(found) == 1 for found in targets.values()):
        for (place, way), (target,) in targets.items():
            links.setdefault(place, {})[way] = target
    return replace(
        travel,
        signs=learn_signs(departures, {*travel.ways, *(leg[0] for leg in legs)}),
        links=links,
    )
