"""How a call to a tool is written down."""

from collections.abc import Iterator, Sequence
from typing import Any

from wellworn.learn.phrases import capitalised
from wellworn.model.episode import Episode, Step
from wellworn.steps.files import is_edit
from wellworn.steps.tools import CHANGING_VERBS, verb_first
from wellworn.text.sets import wordset
from wellworn.text.words import stem

MAX_PARAMETERS = 5
MAX_DEPTH = 6
"""Of an argument or a result, so many levels are read and kept."""
_CREATING = wordset("add book create issue open post schedule search send")
_PREPOSITIONS = wordset("to from for by with of in on up out off")


def asks_for_something_else(request: str, tools: Sequence[str]) -> bool:
    """Whether the request opens with a verb for a change that none of these tools makes."""
    verb = stem(request.lower().partition(" ")[0])
    wanted = [verbs for verbs in CHANGING_VERBS if verb in map(stem, verbs)]
    made = {verb_first(tool)[0] for tool in tools}
    return bool(wanted) and not any(verbs & made for verbs in wanted)


def call_text(tool: str, parameters: list[str]) -> str:
    shown = parameters[:MAX_PARAMETERS] + ["…"] * (len(parameters) > MAX_PARAMETERS)
    return f"{tool}({', '.join(shown)})"


def call_form(step: Step) -> str:
    """The call with a slot for each argument: `get_order(<order_id>)`."""
    return call_text(step.action, [f"<{key}>" for key in step.input])


def tool_label(tool: str, *, any_one: bool = False) -> str:
    """The tool's name as a sentence: "Close the ticket", or with `any_one` "Close a ticket"."""
    verb, *rest = verb_first(tool)
    if rest and rest[0] not in _PREPOSITIONS and rest[0] != "all":
        singular = not rest[-1].endswith("s") and not _PREPOSITIONS.intersection(rest)
        some = "an" if rest[0][0] in "aeio" and not rest[0].startswith("one") else "a"
        rest.insert(0, some if singular and (any_one or verb in _CREATING) else "the")
        rest[:0] = ["for"] * (verb == "search" and singular)
    return capitalised(" ".join([verb, *rest]))


def is_shell_work(episode: Episode) -> bool:
    """Whether it is the work of a coding agent, where commands recur and whole tasks seldom do."""
    return bool(episode.folder and episode.conversation) or any(
        step.command is not None or is_edit(step) for step in episode.steps
    )


def scalars(value: Any, depth: int = MAX_DEPTH) -> Iterator[Any]:
    """The texts and numbers anywhere in an argument or a result."""
    if isinstance(value, dict | list | tuple):
        for item in (value.values() if isinstance(value, dict) else value) if depth else ():
            yield from scalars(item, depth - 1)
    elif not isinstance(value, bool) and value is not None:
        yield value
