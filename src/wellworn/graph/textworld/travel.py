"""Learns how a world of places is looked at and walked through."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise

from wellworn.graph.model import Travel, language, patterns, scenes, templates
from wellworn.graph.tally import by_frequency, commonest, once_each, share
from wellworn.graph.traces import RunTrace, TraceMove, verb_of

# A description has most of the words that the opening descriptions share.
SAME_FRAME = 0.6
LONGEST_PLACE_NAME = 4
LONGEST_COMMAND = 4
MAX_SIGNS = 5
# Many places are only passed through, so not every one has been seen described.
PLACES_KNOWN = 0.4
# Other places are empty or closed, and have nothing to list.
LISTING = 0.2


class SceneDetector:
    """Tells the description of a place from other replies."""

    def __init__(self, traces: list[RunTrace]) -> None:
        openings = [language.words(trace.episode.start.observation) for trace in traces]
        counts = once_each(openings)
        self._frame = {word for word, count in counts.items() if count >= 0.8 * len(traces)}
        self._lead, _ = commonest(tuple(words[:2]) for words in openings)

    def is_scene(self, text: str) -> bool:
        words = language.words(text)
        if len(scenes.things(text)) < 2:
            return False
        is_framed = len(self._frame.intersection(words)) >= SAME_FRAME * len(self._frame)
        return is_framed or (tuple(words[:2]) == self._lead and len(scenes.things(text)) > 2)


def learn_look(traces: list[RunTrace], describer: SceneDetector) -> str:
    """The action that describes the present place, wherever that is."""
    uses: dict[str, list[TraceMove]] = defaultdict(list)
    for trace in traces:
        for move in trace.moves:
            uses[move.key].append(move)
    looks = [
        moves
        for key, moves in uses.items()
        if len(language.words(key)) <= 2
        and not any(language.contains(moves[0].reply, word) for word in language.content(key)[1:])
        and share(describer.is_scene(m.reply) and not _changes_place(m, describer) for m in moves)
        > 0.8
    ]
    return max(looks, key=len)[0].line if looks else ""


def _changes_place(move: TraceMove, describer: SceneDetector) -> bool:
    """Whether the move's reply describes another place than the reply right before it did."""
    index = move.number - 1
    episode = move.trace.episode
    earlier = episode.steps[index - 1].observation if index else episode.start.observation
    return describer.is_scene(earlier) and scenes.heading(earlier) != scenes.heading(move.reply)


def learn_travel(traces: list[RunTrace], describer: SceneDetector, look: str) -> Travel | None:
    places = _places(traces, describer)
    prefix, named = (
        _named_prefix(traces, lambda uses: share(r in places for _, r in uses) >= PLACES_KNOWN),
        True,
    )
    if prefix is None:
        prefix, named = _direction_prefix(traces, describer, look), False
    if prefix is None:
        prefix, named = _named_prefix(traces, _shows_contents), True
    if prefix is None:
        return None
    move = f"{templates.literal(prefix)} {{way}}".strip()
    walks = [(m, way) for t in traces for m in t.moves if (way := _after(prefix, m))]
    if not named:
        leading = {way for m, way in walks if _leads_away(m, describer, look)}
        walks = [(m, way) for m, way in walks if way in leading and m.line != look]
    ways = tuple(by_frequency(way for _, way in walks))
    describes = share(len(scenes.things(m.reply)) > 1 for m, _ in walks) >= LISTING
    return Travel(
        move=move,
        unblock=_unblockers(traces, dict(walks)),
        ways=ways,
        named=named,
        describes=describes,
    )


def way_of(travel: Travel, move: TraceMove) -> str | None:
    way = _after(templates.sketch(travel.move, {"way": ""}.get), move)
    return way if way in travel.ways else None


def _after(prefix: str, move: TraceMove) -> str | None:
    lead, words = language.words(prefix), language.words(move.line)
    rest = words[len(lead) :]
    if lead and rest[:1] == ["the"]:
        return None
    return (
        " ".join(rest)
        if words[: len(lead)] == lead and 0 < len(rest) <= LONGEST_PLACE_NAME
        else None
    )


def _places(traces: list[RunTrace], describer: SceneDetector) -> set[str]:
    replies = [move.reply for trace in traces for move in trace.moves]
    openings = [trace.episode.start.observation for trace in traces]
    return set(map(scenes.heading, [*openings, *filter(describer.is_scene, replies)]))


def _named_prefix(
    traces: list[RunTrace], are_places: Callable[[list[tuple[TraceMove, str]]], bool]
) -> str | None:
    """The words before a place's name in the action that goes there, if any."""
    rests: dict[str, list[tuple[TraceMove, str]]] = defaultdict(list)
    for move in (move for trace in traces for move in trace.moves):
        words = language.words(move.line)
        for cut in range(1, min(len(words), LONGEST_COMMAND + 1)):
            rests[" ".join(words[:cut])].append((move, " ".join(words[cut:])))
    found = {
        prefix: uses
        for prefix, uses in rests.items()
        if len({rest for _, rest in uses}) > 1 and are_places(uses)
    }
    walking = [prefix for prefix, uses in found.items() if _is_walk(uses, found)]
    return max(walking, key=lambda prefix: (len(found[prefix]), len(prefix)), default=None)


def _shows_contents(uses: list[tuple[TraceMove, str]]) -> bool:
    """Whether the replies say what is at each thing, as in a world where things are the places."""
    verb = language.words(uses[0][0].line)[0]
    about = [
        move.reply
        for move, rest in uses
        if scenes.heading(move.reply) == rest and not language.contains(move.reply, f"you {verb}")
    ]
    is_listing = share(len(scenes.things(reply)) > 1 for reply in about) >= LISTING
    is_roaming = len(uses) >= 2 * len({move.trace for move, _ in uses})
    return len(about) > len(uses) / 2 and is_listing and is_roaming


def _is_walk(
    uses: list[tuple[TraceMove, str]], rivals: dict[str, list[tuple[TraceMove, str]]]
) -> bool:
    """Whether the moves differ from run to run, and are no mere prelude to another move there."""
    routes: dict[RunTrace, list[str]] = defaultdict(list)
    for move, rest in uses:
        routes[move.trace].append(rest)
    heading = {
        (m.trace, m.number, rest)
        for others in rivals.values()
        if others is not uses
        for m, rest in others
    }
    is_prelude = share((m.trace, m.number + 1, rest) in heading for m, rest in uses) > 0.6
    is_fixed = len(routes) > 1 and len({len(route) for route in routes.values()}) == 1
    has_runs = any(len(route) > 1 for route in routes.values())
    return not is_prelude and not (
        is_fixed and has_runs and len({*map(tuple, routes.values())}) == 1
    )


def _leads_away(move: TraceMove, describer: SceneDetector, look: str) -> bool:
    """Whether the place described next is another than the one described last."""
    episode = move.trace.episode
    following = episode.steps[move.number : move.number + 1]
    shown = move.reply
    if not describer.is_scene(shown):
        shown = following[0].observation if following and following[0].action == look else ""
    earlier = [
        episode.start.observation,
        *(s.observation for s in episode.steps[: move.number - 1]),
    ]
    last = next((text for text in reversed(earlier) if describer.is_scene(text)), "")
    return (
        bool(last) and describer.is_scene(shown) and scenes.heading(shown) != scenes.heading(last)
    )


def _direction_prefix(traces: list[RunTrace], describer: SceneDetector, look: str) -> str | None:
    leading = [
        m for t in traces for m in t.moves if m.line != look and _leads_away(m, describer, look)
    ]
    if len({move.key for move in leading}) < 2:
        return None
    verb, _ = commonest(map(verb_of, leading))
    lines = [language.words(move.line) for move in leading if verb_of(move) == verb]
    if len({*map(tuple, lines)}) == 1:
        return ""  # the direction is the whole command
    size = 1
    while all(len(line) > size + 1 and line[size] == lines[0][size] for line in lines):
        size += 1
    return " ".join(lines[0][:size])


def _unblockers(traces: list[RunTrace], walks: dict[TraceMove, str]) -> tuple[str, ...]:
    """The actions that name a way just before it is taken."""
    found: dict[str, set[str]] = defaultdict(set)
    for trace in traces:
        for earlier, move in pairwise(trace.moves):
            words, run = language.words(earlier.line), language.words(walks.get(move, ""))
            start = language.find_run(words, run)
            if start is not None and earlier not in walks:
                template = " ".join([*words[:start], "{way}", *words[start + len(run) :]])
                found[template].add(walks[move])
    return tuple(template for template, ways in found.items() if len(ways) > 1)


def learn_signs(departures: list[tuple[str, str]], ways: set[str]) -> tuple[str, ...]:
    """Patterns that list the ways out, from descriptions and the way that was then taken."""
    counts: Counter[str] = Counter()
    for scene, way in departures:
        for sentence in language.sentences(scene)[1:]:
            words = language.words(sentence)
            if start := language.find_run(words, language.words(way)):
                counts[" ".join([*words[max(0, start - 3) : start], "{}"])] += 1

    signs: list[str] = []
    unexplained = set(departures)
    for sign, count in counts.most_common(MAX_SIGNS):
        listed = {(scene, way) for scene, _ in departures for way in patterns.listed(sign, scene)}
        if count > 1 and share(way in ways for _, way in listed) >= 0.5 and listed & unexplained:
            signs.append(sign)
            unexplained -= listed
    return tuple(signs)
