"""One span, whoever recorded it, and the messages in its input or output."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wellworn.errors import InputError
from wellworn.formats.decoding import decode
from wellworn.formats.fields import Record, instant, mapping, text
from wellworn.formats.message_events import is_message
from wellworn.model.instant import Instant
from wellworn.text.patterns import lazy

_MESSAGE_KEYS = ("messages", "input", "output", "generations", "choices", "message")
_TEXT_KEYS = ("input", "question", "query", "prompt", "task", "output", "answer", "content")
_MAX_DEPTH = 8
_MESSAGES = lazy(
    r'(?s)\s*(?:\[\s*)*\{\s*"(?:.{0,500}?")?(?:role|messages|parts|kwargs|content)"\s*:'
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Span:
    trace: str
    id: str = ""
    at: Instant | None = None
    input: object = None
    output: object = None
    instructions: str = ""
    tool: str = ""
    """The name of the tool that it ran, if it ran one."""
    call_id: str = ""
    error: str | None = None
    """None unless it failed."""
    is_root: bool = False
    is_pending: bool = False
    """The tool did not run here: it waits for a person, or for another program."""
    refused: tuple[str, ...] = ()
    """The ids of calls that a person did not allow."""
    conversation: str = ""
    user: str = ""
    outcome: str = ""


def parsed(value: object) -> object:
    """The data in a text of JSON, as attributes and exports hold it; any other value as it is."""
    if not isinstance(value, str) or not value.lstrip().startswith(("{", "[", '"')):
        return value
    try:
        return decode(value.encode(errors="replace"))
    except InputError:
        return value


def is_truncated(value: object) -> bool:
    """Whether it is the JSON of messages, cut off by an exporter's length limit."""
    return isinstance(value, str) and bool(_MESSAGES.match(value))


def id_text(value: object) -> str:
    """An id as text. Some programs write a number."""
    return str(value) if type(value) is int else text(value)


def utc_time(value: object) -> Instant | None:
    """The time in the value; UTC if it has no zone, as Langfuse and LangSmith often write it."""
    written = text(value).replace(" ", "T")
    return instant(written) or instant(f"{written}Z")


def messages_in(value: object, depth: int = 0) -> list[Record]:
    """The chat messages in a span's input or output, however they are nested."""
    if depth > _MAX_DEPTH:
        return []
    if isinstance(value, list):
        if len(value) == 2 and value[0] in ("user", "human", "system", "assistant", "ai"):
            return [{"role": value[0], "content": value[1]}]
        return [found for each in value for found in messages_in(each, depth + 1)]
    record = mapping(value)
    kinds = (record.get("type"), mapping(record.get("kwargs")).get("type"))
    if is_message(record) or "system" in kinds:
        return [record]
    held = (messages_in(record[key], depth + 1) for key in _MESSAGE_KEYS if key in record)
    return next(filter(None, held), [])


def text_in(value: object) -> str:
    """The request or the answer of a span that has no messages."""
    return text(value) or next(
        filter(None, (text(mapping(value).get(key)) for key in _TEXT_KEYS)), ""
    )


@dataclass(frozen=True, slots=True)
class TraceFormat:
    """A format whose records hold spans. The spans of one run may lie anywhere in the file."""

    name: str
    recognises: Callable[[Record], bool]
    spans: Callable[[Record], Iterable[Span]]
