"""What can happen in a conversation. Every reader turns its records into these."""

from dataclasses import dataclass
from typing import Any

from wellworn.model.instant import Instant
from wellworn.steps.objections.refusals import is_our_stop
from wellworn.text.frame import OPENING


@dataclass(slots=True)
class ConversationInfo:
    """The conversation and folder of the events that follow. An empty field is unchanged."""

    conversation: str = ""
    folder: str = ""
    delegated: bool = False
    """The conversation is a subagent's, whose prompts another agent writes."""


@dataclass(slots=True)
class Prompt:
    """The user speaks."""

    text: str
    at: Instant | None = None
    id: str = ""
    """Set only if it stays the same when the client copies the conversation, as `at` does."""
    starts_task: bool | None = None
    """None if the format does not say, so that the text decides."""
    is_notice: bool = False
    """A program wrote it, whatever its words suggest."""
    copy_id: str = ""
    """The id that a fork gave to its copy of the prompt."""


@dataclass(slots=True)
class AgentMessage:
    """The agent speaks."""

    text: str


@dataclass(slots=True)
class Call:
    id: str
    action: str
    input: dict[str, Any]
    at: Instant | None = None
    is_scripted: bool = False
    """It is known only from the text of a script."""


@dataclass(slots=True)
class UnreadableCall:
    """A tool was called, but the record does not tell how."""


@dataclass(slots=True)
class Result:
    """What came of a call. A later result of the same call adds to the earlier ones."""

    call_id: str
    text: str = ""
    ok: bool | None = None
    exit_code: int | None = None
    declined: bool = False
    cancelled: bool = False
    """It was declined by an interruption or by our own hook, and not by a person or a policy."""
    is_late: bool = False
    """The call went on in the background, so other tasks may have begun since."""


def ended_late(call_id: str, exit_code: int, text: str = "") -> Result:
    """The result of a command that ran in the background."""
    return Result(call_id, text, exit_code == 0, exit_code, is_late=True)


def cut_short(call_id: str, text: str = "") -> Result:
    """The result of a call that was interrupted, or cancelled along with another."""
    return Result(call_id, text, declined=True, cancelled=True)


def refused(call_id: str, answer: str) -> Result:
    """The result of a call that was not allowed. The words of the refusal are not kept."""
    ours = is_our_stop(answer)
    advice = answer[answer.index(OPENING) :] if OPENING in answer else ""  # for its offers
    return Result(call_id, advice, declined=True, cancelled=ours)


@dataclass(slots=True)
class Correction:
    """Our hook had this line run in place of the call's own. `text` is what it told the agent."""

    call_id: str
    command: str
    text: str


@dataclass(slots=True)
class InjectedText:
    """Text from a hook or the harness. Only the ids of our offers in it are kept."""

    text: str


@dataclass(slots=True)
class Interruption:
    """The user stopped the agent."""


@dataclass(slots=True)
class Gap:
    """Replaces an excluded or foreign call, or with `ends_task` such a prompt."""

    ends_task: bool = False


@dataclass(slots=True)
class Rewind:
    """The user took back the latest `turns`, or all from the prompt with the id `to`."""

    turns: int = 0
    to: str = ""


@dataclass(slots=True)
class Undone:
    """What a rewind took back."""

    calls: set[str]
    prompts: list[str]


_Said = Prompt | AgentMessage | InjectedText
_Done = Call | UnreadableCall | Result | Correction
Event = ConversationInfo | _Said | _Done | Interruption | Gap | Rewind | Undone
