"""Which facts, episodes and tasks go into advice. They get no hints."""

from collections.abc import Callable, Collection, Sequence
from uuid import UUID

from wellworn.model.advice import Handoff
from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.recall.options import Options

Record = Fact | Episode | Handoff

MAX_GIVEN: dict[type, int] = {Fact: 5, Episode: 2, Handoff: 1}


def why_not_given(
    item: Record,
    given: Sequence[Record],
    sources: Collection[UUID],
    options: Options,
    *,
    certain: bool,
) -> str:
    """Why one that fits is not given, if it is not. `sources` are those of the offered lessons."""
    if options.is_left_out(item):
        return "the caller left it out"
    if len(given) >= MAX_GIVEN[type(item)]:
        return "better ones took the places"
    if not options.abstain:
        return ""
    if isinstance(item, Fact):
        return "it is pinned, and given anyway" if item.pinned else ""
    if isinstance(item, Episode):
        return _of_episode(item, given, sources, certain)
    return "" if certain else "an open task must fit beyond doubt"


def harm_in(item: Record, withheld: Callable[[], Collection[UUID]]) -> str:
    """Why a run must not be retold, or "". `withheld` reads the sources of the held lessons."""
    if not isinstance(item, Episode) or not item.steps:
        return ""
    if item.uuid in withheld():
        return "its lesson is held"
    from wellworn.steps.harm import harm_of_text

    return harm_of_text(item.result)


def _of_episode(
    episode: Episode, given: Sequence[Record], sources: Collection[UUID], certain: bool
) -> str:
    if episode.uuid in sources:
        return "its lesson is offered already"
    told = {(each.goal, each.result) for each in given if isinstance(each, Episode)}
    if (episode.goal, episode.result) in told:
        return "it repeats a better one"
    if episode.steps and not episode.result:
        return "it does not say how it ended"
    if episode.steps and not certain:
        return "a run that was only observed must fit beyond doubt"
    return ""
