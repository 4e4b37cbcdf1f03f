"""Which runs are runs of one kind of task."""

from collections.abc import Sequence

from wellworn.learn.details import Seen
from wellworn.learn.methods.traces import Trace, changes_something
from wellworn.learn.phrases import opposed, overlap, sentences, topic
from wellworn.model.episode import Episode
from wellworn.text.words import terms

PREFIX = "method:"
SAME_WAY = 0.4
"""Two demonstrations whose steps share less of their words than this show two methods."""
MAX_KEY = 200


def home_key(episode: Episode, trace: Trace) -> str:
    """Tool calls are known by what they change, demonstrations by their goal."""
    if trace.narrated and not any(" " not in refusal.step for refusal in trace.refusals):
        return f"{PREFIX}do {' '.join(_subject(episode, trace))}"[:MAX_KEY]
    names = [act.name for act in trace.acts]
    if trace.outcome == "failure":
        names += [refusal.step for refusal in trace.refusals]
    if changes := sorted(set(filter(changes_something, names))):
        return (PREFIX + "+".join(changes))[:MAX_KEY]
    return f"{PREFIX}look {names[-1] if names else ''}"[:MAX_KEY]


def _subject(episode: Episode, trace: Trace) -> list[str]:
    done = topic(" ".join(act.name for act in trace.acts))
    if trace.private or not trace.request:
        return sorted(done)
    # A long goal is a template, filled in with the things that the steps then handle.
    wording = topic(" ".join(sentences(episode.goal)[1:])) - done
    if len(wording) > 3 and trace.is_title:
        return [*terms(trace.request)[:1], *sorted(wording)]
    return sorted(topic(trace.request))


def narrower_keys(key: str) -> dict[str, str]:
    """The keys of the methods that make one change fewer, each with the change that it lacks."""
    changes = key.removeprefix(PREFIX).split("+")
    if not 1 < len(changes) < 6 or len(key) == MAX_KEY:
        return {}
    return {PREFIX + "+".join(c for c in changes if c != left): left for left in changes}


def ways(runs: Sequence[Seen[Trace]]) -> list[list[Seen[Trace]]]:
    """The runs under one key, split where they show different methods; the oldest method first."""
    groups: list[list[Seen[Trace]]] = []
    for run in reversed(runs):
        group = next((group for group in groups if _same_way(group[-1].detail, run.detail)), None)
        if group is None:
            groups.append([run])
        else:
            group.insert(0, run)
    return groups


def _same_way(a: Trace, b: Trace) -> bool:
    if not a.narrated:
        return not (a.is_title and b.is_title and opposed(a.request, b.request))
    return overlap(topic(" ".join(sorted(a.names))), topic(" ".join(sorted(b.names)))) >= SAME_WAY
