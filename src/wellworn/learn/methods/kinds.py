"""Which runs are runs of one kind of task."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from wellworn.learn.methods.observations import MethodObservation, changes_something
from wellworn.learn.phrases import alike, opposed, topic
from wellworn.learn.speech import statements
from wellworn.model.episode import Episode
from wellworn.model.sighting import Sighting
from wellworn.steps.tools import hands_over, is_authentication
from wellworn.text.sets import dice
from wellworn.text.words import words

PREFIX = "method:"
SAME_WAY = 0.4
"""Two demonstrations whose steps share less of their words than this show two methods."""
COMPARED = 5
"""How many of a method's first runs a new run is compared with."""
TEMPLATE_TERMS = 4
"""Goals with this many terms in common are one template, however it was filled in."""
RUNS_OF_AN_ENTRY = 2
MAX_KEY = 200

Topic = Callable[[str], frozenset[str]]


class Variant(NamedTuple):
    """The runs that show one way of doing a task."""

    name: str
    """Sets it apart from the others under its key."""
    runs: list[Sighting[MethodObservation]]
    entry: str = ""
    """What it starts from, if that is what sets it apart."""


def home_key(episode: Episode, trace: MethodObservation, topic: Topic = topic) -> str:
    """The key of the run's method: what its tool calls change, or a demonstration's goal."""
    if trace.narrated and not any(" " not in refusal.step for refusal in trace.refusals):
        return f"{PREFIX}do {' '.join(_subject(episode, trace, topic))}"[:MAX_KEY]
    names = [act.name for act in trace.acts]
    if trace.outcome == "failure" and (stuck := trace.stuck_at):
        names = [stuck.step] if changes_something(stuck.step) else [*names, stuck.step]
    if changes := sorted(set(filter(changes_something, names))):
        # A hand-over after the work is done is for the next request.
        changes = [change for change in changes if not hands_over(change)] or changes
        return (PREFIX + "+".join(changes))[:MAX_KEY]
    return f"{PREFIX}look {min(names, key=is_authentication, default='')}"[:MAX_KEY]


def _subject(episode: Episode, trace: MethodObservation, topic: Topic) -> list[str]:
    if not trace.request:
        return sorted(topic(" ".join(act.name for act in trace.acts)))
    # A long goal is a template. Its sentences open alike, whatever they are filled in with.
    openings = [" ".join(words(sentence)[:2]) for sentence in statements(episode.goal)[1:]]
    if len(openings) > 1 and trace.is_title:
        return [*words(trace.request)[:1], *openings]
    if openings and trace.is_title and len(topic(trace.request)) > TEMPLATE_TERMS:
        return [*words(trace.request)[:3], *openings]
    return sorted(topic(trace.request))


def narrower_keys(key: str) -> dict[str, str]:
    """The keys of the methods that make one change fewer, each with the change that it lacks."""
    changes = key.removeprefix(PREFIX).split("+")
    if not 1 < len(changes) < 6 or len(key) == MAX_KEY:
        return {}
    return {PREFIX + "+".join(c for c in changes if c != left): left for left in changes}


def variants(runs: Sequence[Sighting[MethodObservation]]) -> list[Variant]:
    """The runs under one key, split where they show different methods."""
    groups: list[list[Sighting[MethodObservation]]] = []
    for run in reversed(runs):
        group = next((group for group in groups if _belongs(run.detail, group)), None)
        if group is None:
            groups.append([run])
        else:
            group.insert(0, run)
    return [way for i, group in enumerate(groups) for way in _by_entry(str(i), group)]


def _by_entry(name: str, runs: list[Sighting[MethodObservation]]) -> list[Variant]:
    """The runs split by what they start from, such as an id or an address, if that varies."""
    counts = Counter(run.detail.entry for run in reversed(runs))
    entries = [entry for entry, count in counts.items() if entry and count >= RUNS_OF_AN_ENTRY]
    if len(entries) < 2 or len(runs) < 2 * RUNS_OF_AN_ENTRY + 1:
        return [Variant(name, runs)]
    usual = max(entries, key=counts.__getitem__)
    split: dict[str, list[Sighting[MethodObservation]]] = {entry: [] for entry in entries}
    for run in runs:
        split.get(run.detail.entry, split[usual]).append(run)
    # The oldest keeps the name that the method had before it was split.
    return [Variant(f"{name} {e}" if i else name, split[e], e) for i, e in enumerate(entries)]


def _belongs(trace: MethodObservation, group: Sequence[Sighting[MethodObservation]]) -> bool:
    return any(_same_way(run.detail, trace) for run in group[-COMPARED:])


def _same_way(a: MethodObservation, b: MethodObservation) -> bool:
    if not a.narrated:
        if a.is_title and b.is_title and opposed(a.request, b.request):
            return False
        if not (a.is_title and b.is_title and a.request) or alike(a.request, b.request):
            return True
        # Unlike requests are one task only if the tools say what it is: `run_query` does not.
        return bool(topic(f"{a.request} {b.request}") & topic(" ".join(a.names & b.names)))
    ours, theirs = (topic(" ".join(sorted(each.names))) for each in (a, b))
    # Goals may differ in the things that their steps handle, and in nothing else.
    asked, other = topic(a.request), topic(b.request)
    differ = asked - other - ours and other - asked - theirs
    one_template = len(asked & other) >= TEMPLATE_TERMS and not opposed(a.request, b.request)
    return dice(ours, theirs) >= SAME_WAY and (one_template or not differ)
