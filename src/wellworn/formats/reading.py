"""One pass over one file: detects its format, streams its episodes and reports what is wrong."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from wellworn.errors import FormatError, InputError
from wellworn.formats import limits, narration, timeline
from wellworn.formats.clients import opencode_store
from wellworn.formats.conversation.events import ConversationInfo, Event, Prompt
from wellworn.formats.conversation.segmenting import NO_POSITION, Segmenter
from wellworn.formats.conversation.task import Request
from wellworn.formats.conversation.tracking import BeforeCursorError, EventTracker
from wellworn.formats.fields import Record, mapping, mappings
from wellworn.formats.files import is_open_database
from wellworn.formats.folders import OnSkip
from wellworn.formats.format import Format, RunFormat, TranscriptFormat
from wellworn.formats.message_events import is_message
from wellworn.formats.records import READ_ERRORS, JsonFile, ParsedRecord, Position, open_json
from wellworn.formats.registry import FORMATS
from wellworn.formats.traces.span import TraceFormat
from wellworn.model.codec import from_json, to_json
from wellworn.model.episode import Episode
from wellworn.model.instant import Instant
from wellworn.model.report import NO_CALLS, Skipped
from wellworn.text.plain import counted
from wellworn.utf8 import HOLDS_NUL, LineError

_TABLE_HEAD_BYTES = 65_536
_OUR_ENDINGS = (".json", ".jsonl", ".csv", ".tsv", *narration.CAPTIONS)

EventFilter = Callable[[Event, Position], Iterable[tuple[Event, Position]]]
"""Maps an event of a transcript to the events to read in its place."""


@dataclass(frozen=True, slots=True)
class Cursor:
    """Where a later reading of a growing transcript resumes, with the state that it needs."""

    format: str
    position: Position
    fingerprint: int
    setting: ConversationInfo
    at: Instant | None
    origin: Position | None
    """The goal's position, if that is earlier. 0.1.0's cursors lack it, and so are ignored."""

    def __str__(self) -> str:
        return to_json(self)


class Reading:
    """Iterate over it for the episodes; `format` and `cursor` are set by then."""

    def __init__(
        self,
        path: Path,
        report: OnSkip,
        resume: str | None = None,
        event_filter: EventFilter | None = None,
        *,
        is_demonstration: bool = False,
    ) -> None:
        """With `is_demonstration`, a text file is narration even if it does not name its goal."""
        self._is_demonstration = is_demonstration
        self._filter: EventFilter = event_filter or (lambda event, position: [(event, position)])
        self.format: str | None = None
        self.cursor: str | None = None
        self._path = path
        self._report = report
        self._resume = parse_cursor(resume)
        self._bad_lines = 0

    def __iter__(self) -> Iterator[Episode]:
        self._bad_lines = 0
        # `report` is called out here, so that `_guarded` catches nothing that it raises.
        for found in self._guarded():
            if isinstance(found, Skipped):
                self._report(found)
            else:
                yield found

    def _guarded(self) -> Iterator[Episode | Skipped]:
        if is_open_database(self._path):
            yield self._skipped("not a text file", damaged=False)
            return
        try:
            with opencode_store.session_file(self._path) or open_json(self._path) as file:
                yield from self._read(file)
        except FormatError as error:
            yield self._skipped(str(error), error.line if isinstance(error, LineError) else None)

    def _read(self, file: JsonFile) -> Iterator[Episode | Skipped]:
        cursor = self._resume
        if cursor and file.fingerprint(cursor.position.offset) == cursor.fingerprint:
            for known in FORMATS:
                if known.name == cursor.format and isinstance(known, TranscriptFormat):
                    self.format = known.name
                    entries = _without_lists(file.entries(cursor.position))
                    with suppress(BeforeCursorError):
                        yield from self._transcript(known, file, entries, cursor)
                        return
        if file.is_binary:
            is_ours = _unpacked_name(self._path).suffix.lower() in _OUR_ENDINGS
            yield self._skipped(HOLDS_NUL if is_ours else "not a text file", damaged=False)
            return
        if not file.looks_like_json and _may_be_table(self._path, file):
            yield from self._timeline(file)
            return
        if self._is_narration(file):
            self.format, name = narration.NAME, _unpacked_name(self._path)
            yield narration.read_narration(file.whole(), name.stem, name.suffix.lower())
            return
        entries = _without_lists(file.entries(Position()))
        found, first = _detect(entries)
        self.format = found.name if found else None
        if found:
            yield from self._known(found, file, chain(first, entries))
        elif first:
            yield from self._unknown(file, first)

    def _known(
        self, kind: Format, file: JsonFile, entries: Iterable[ParsedRecord]
    ) -> Iterator[Episode | Skipped]:
        if isinstance(kind, TraceFormat):
            from wellworn.formats.traces.episodes import NO_CONTENT

            yield from self._or_skipped(NO_CONTENT, self._traces(kind, entries))
        elif isinstance(kind, RunFormat):
            yield from self._or_skipped(NO_CALLS, self._runs(kind, entries))
        elif kind.is_chat:
            yield from self._or_skipped(NO_CALLS, self._transcript(kind, file, entries, None))
        else:  # with a coding agent, a conversation without tools is nothing to remark on
            yield from self._transcript(kind, file, entries, None)

    def _or_skipped(
        self, reason: str, found: Iterator[Episode | Skipped]
    ) -> Iterator[Episode | Skipped]:
        if (first := next(found, None)) is None:
            self.format, first = None, self._skipped(reason, damaged=False)
        yield from chain([first], found)

    def _is_narration(self, file: JsonFile) -> bool:
        if (suffix := _unpacked_name(self._path).suffix.lower()) != ".txt":
            return suffix in narration.CAPTIONS
        head = file.head(_TABLE_HEAD_BYTES)
        is_json = file.looks_like_json and not re.match(rb"\W*\d+:\d\d", head)
        return not is_json and (self._is_demonstration or narration.has_goal(head))

    def _timeline(self, file: JsonFile) -> Iterator[Episode | Skipped]:
        if not timeline.is_timeline(file.head(_TABLE_HEAD_BYTES)):
            cause = "not a timeline: it needs a header with the columns time and action"
            yield self._skipped(cause, damaged=False)
            return
        self.format = timeline.NAME
        yield from timeline.read_timeline(file.whole(), _unpacked_name(self._path).stem)

    def _unknown(self, file: JsonFile, first: list[ParsedRecord]) -> Iterator[Skipped]:
        meant_as_json = file.looks_like_json and ".json" in self._path.name.lower()
        if meant_as_json and all(entry.fault for entry in first):
            yield self._skipped(first[0].fault, first[0].position.line)
        else:
            yield self._skipped("in no format that wellworn reads", damaged=False)

    def _runs(
        self, runs: RunFormat, entries: Iterable[ParsedRecord]
    ) -> Iterator[Episode | Skipped]:
        for entry in entries:
            try:
                yield from runs.episodes(_record(entry))
            except (InputError, RecursionError) as error:
                yield self._bad_line(entry, error)

    def _traces(
        self, kind: TraceFormat, entries: Iterable[ParsedRecord]
    ) -> Iterator[Episode | Skipped]:
        from wellworn.formats.traces.episodes import episodes_of  # slow to import
        from wellworn.formats.traces.trace import Trace, add_spans

        traces: dict[str, Trace] = {}
        for entry in entries:
            try:
                add_spans(kind.spans(_record(entry)), traces)
            except (InputError, RecursionError) as error:
                yield self._bad_line(entry, error)
        yield from episodes_of(traces.values(), kind.name)

    def _transcript(
        self,
        kind: TranscriptFormat,
        file: JsonFile,
        entries: Iterable[ParsedRecord],
        start: Cursor | None,
    ) -> Iterator[Episode | Skipped]:
        reader, segmenter = kind.reader(), Segmenter(kind.name, is_chat=kind.is_chat)
        tracker = EventTracker(is_resumed=bool(start), since=start.at if start else None)

        def fed(event: Event, position: Position) -> list[Episode]:
            return [
                done for each in self._filter(event, position) if (done := segmenter.feed(*each))
            ]

        if start:
            for event in _events_before(kind, file, start):
                fed(event, start.origin or start.position)
            if start.origin:
                segmenter.continue_request()
        try:
            for entry in entries:
                try:
                    for event in () if entry.unfinished else reader.events(_record(entry)):
                        if resolved := tracker.resolve(event, entry.position.line):
                            yield from fed(resolved, entry.position)
                except (InputError, RecursionError) as error:
                    yield self._bad_line(entry, error)
        except (FormatError, *READ_ERRORS):
            yield from segmenter.finish()  # what came before the damage is kept
            raise
        yield from segmenter.finish()
        if tracker.unread:
            cause = f"{counted(len(tracker.unread), 'tool call')} could not be read, the first here"
            yield self._skipped(cause, min(tracker.unread.values()), damaged=False)
        if (request := segmenter.open_request) and request.position.offset and reader.resumable:
            self.cursor = str(_cursor(kind.name, file, request))

    def _bad_line(self, entry: ParsedRecord, error: Exception) -> Skipped:
        self._bad_lines += 1
        if self._bad_lines > limits.MAX_BAD_LINES:
            raise FormatError(f"more than {limits.MAX_BAD_LINES:,} bad lines; the rest is not read")
        message = str(error) if isinstance(error, InputError) else "the JSON is nested too deeply"
        item = f"item {entry.item}: " if entry.item else ""
        return self._skipped(item + message, entry.position.line)

    def _skipped(self, reason: str, line: int | None = None, *, damaged: bool = True) -> Skipped:
        return Skipped(str(self._path), line, reason, damaged)


def _events_before(kind: TranscriptFormat, file: JsonFile, cursor: Cursor) -> Iterator[Event]:
    """The events from before the cursor that a resumed reading needs: setting and goal."""
    yield cursor.setting
    if cursor.origin and cursor.origin != NO_POSITION:
        for entry in islice(file.entries(cursor.origin), 1):
            events = kind.reader().events(mapping(entry.value))
            yield from (event for event in events if isinstance(event, Prompt))


def _cursor(name: str, file: JsonFile, request: Request) -> Cursor:
    mark, asked = file.fingerprint(request.position.offset), request.asked
    origin = asked.position if asked.position < request.position else None
    return Cursor(name, request.position, mark, request.info, request.prompt.at, origin)


def _unpacked_name(path: Path) -> Path:
    return Path(path.name.removesuffix(".gz").removesuffix(".zst"))


def _may_be_table(path: Path, file: JsonFile) -> bool:
    """Whether to try it as a timeline. The name counts too: a Markdown table is not one."""
    suffix = _unpacked_name(path).suffix.lower()
    if suffix in (".csv", ".tsv"):
        return True
    return suffix in ("", ".txt") and timeline.is_timeline(file.head(_TABLE_HEAD_BYTES))


def _without_lists(entries: Iterable[ParsedRecord]) -> Iterator[ParsedRecord]:
    """The records, with a list of messages as one conversation and any other list flattened."""
    for entry in entries:
        if not isinstance(entry.value, list):
            yield entry
        elif _is_conversation(entry.value):
            yield entry._replace(value={"messages": entry.value})
        else:
            for number, item in enumerate(entry.value, 1):
                value = {"messages": item} if _is_conversation(item) else item
                yield ParsedRecord(Position(0, entry.position.line), value, item=number)


def _is_conversation(value: object) -> bool:
    return any(map(is_message, mappings(value)))


def _detect(entries: Iterator[ParsedRecord]) -> tuple[Format | None, list[ParsedRecord]]:
    """The format, and the entries that were taken to find it."""
    first: list[ParsedRecord] = []
    for entry in islice(entries, limits.MAX_UNKNOWN_RECORDS):
        for known in FORMATS if isinstance(entry.value, dict) else ():
            if known.recognises(entry.value):
                return known, [*first, entry]
        # Keep only the position of an unknown record: it may be large, and no reader needs it.
        first.append(entry._replace(value={} if isinstance(entry.value, dict) else None))
    return None, first


def _record(entry: ParsedRecord) -> Record:
    if entry.fault:
        raise FormatError(entry.fault)
    if not isinstance(entry.value, dict):
        raise FormatError("not a JSON object")
    return entry.value


def parse_cursor(text: str | None) -> Cursor | None:
    """The cursor in the text; None if it is invalid, so the file is read from its start."""
    try:
        cursor = from_json(Cursor, text, "cursor") if text else None
    except InputError:
        return None
    return cursor if cursor and 0 < cursor.position.offset < 2**62 else None
