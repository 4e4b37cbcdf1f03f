"""Claude Code's transcripts, and those of its subagents."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from wellworn.formats.conversation.boilerplate import users_words
from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    ConversationInfo,
    Correction,
    Event,
    InjectedText,
    Interruption,
    Prompt,
    Result,
    Rewind,
    cut_short,
    ended_late,
    refused,
)
from wellworn.formats.conversation.tracking import SeenIds
from wellworn.formats.fields import (
    Record,
    content_text,
    instant,
    json_object,
    mapping,
    mappings,
    output_text,
    text,
)
from wellworn.formats.format import TranscriptFormat
from wellworn.formats.notices import task_notifications
from wellworn.steps.objections.refusals import is_refusal
from wellworn.text.frame import CORRECTED

_SHELLS = ("Bash", "PowerShell")
_EXIT_CODE = re.compile(r"(?:Error: )?Exit code (-?\d{1,10})\n?")
_CANCELLED = ("Sibling tool call errored", "Cancelled: parallel tool call")
_NOT_REFUSALS = ("cancelled", "interrupted")
_VERSIONS_WITHOUT_STATUS = ("0.", "1.", "2.0.")
_USER_SAID = "the user said:"
_INTERRUPTED = "[Request interrupted by user"
_COMMAND_PART = re.compile(r"<command-(name|args)>([^<]*+(?:<(?!/?command-)[^<]*+)*+)")
_PLAN = "Implement the following plan:"
_HEADING = re.compile(r"^#+ +(?:(?:Implementation )?Plan: *)?(.+)", re.MULTILINE)
_NOTIFIED_CODE = re.compile(r"exit code (-?\d{1,10})\)?$")
_POLLED = re.compile(
    r"<task_id>(.{1,100}?)</task_id>\s*<task_type>local_bash</task_type>\s*"
    r"<status>(?:completed|failed)</status>\s*<exit_code>(-?\d{1,10})</exit_code>\s*(?:<output>\n)?"
)
_IN_BACKGROUND = re.compile(r"Command running in background(?: with ID: (\w+))?")
_GIVES_A_ROLE = ("You are a ", "You are an ", "You are the ")
_BEFORE_READING = "?"
_MAX_CALLS = 10_000
_MAX_EARLY = 20


def _kind(record: Record) -> str:
    """The record's type, ignoring case, width and stray dots, so that no prompt is lost."""
    if (kind := record.get("type")) in ("assistant", "user", "progress"):
        return str(kind)
    return unicodedata.normalize("NFKC", text(kind)).lower().strip(" .")


def _recognises(record: Record) -> bool:
    kind = _kind(record)
    if kind in ("user", "assistant"):
        return isinstance(record.get("message"), dict)
    if kind == "summary":
        return "leafUuid" in record
    return kind == "file-history-snapshot" or (bool(kind) and "sessionId" in record)


def _lacks_a_status(error: str, version: str) -> bool:
    """Whether a shell's error is a hook's refusal in its own words: what ran has an exit code."""
    is_clients_own = error.startswith(("<tool_use_error>", "Command timed out"))
    if not version or version.startswith(_VERSIONS_WITHOUT_STATUS) or is_clients_own:
        return False
    return not (_EXIT_CODE.match(error) or _INTERRUPTED in error[:100])


class _Reader:
    resumable = True

    def __init__(self) -> None:
        self._seen = SeenIds()
        self._tools: dict[str, str] = {}  # by call
        self._early: dict[str, tuple[Record, Record]] = {}  # results written before their call
        self._info = ConversationInfo()
        self._in_main_chain = False
        self._background: dict[str, str] = {}  # by the id of its task, the call that started it
        self._ended = SeenIds()  # such calls whose output has been read
        self._asked_after: dict[str, str] = {}  # by the record before it, the id of a prompt
        self._is_linked = False

    def events(self, record: Record) -> Iterator[Event]:
        kind = _kind(record)
        if kind not in ("user", "assistant", "attachment"):
            self._seen.first_time(text(record.get("uuid")))  # a prompt may follow it
            return
        # A subagent's work is read from its own file, never from the copy in its parent's.
        self._in_main_chain = self._in_main_chain or not record.get("isSidechain")
        if self._in_main_chain and record.get("isSidechain"):
            return
        if not self._seen.first_time(text(record.get("uuid"))):
            return
        content = mapping(record.get("message")).get("content")
        if kind == "attachment":
            yield from self._attachment(mapping(record.get("attachment")))
        elif kind == "assistant":
            self._is_linked = self._is_linked or bool(record.get("parentUuid"))
            yield from self._assistant(record, content)
        else:
            yield from self._user(record, content)

    def _assistant(self, record: Record, content: object) -> Iterator[Event]:
        if not record.get("isApiErrorMessage") and (said := content_text(content)):
            yield AgentMessage(said)
        for block in mappings(content):
            if block.get("type") == "tool_use":
                call_id, name = text(block.get("id")), text(block.get("name"))
                _remember(self._tools, call_id, name, _MAX_CALLS)
                if (info := _info_of(record)) != self._info:
                    self._info = info
                    yield info
                at = instant(record.get("timestamp"))
                yield Call(call_id, name, mapping(block.get("input")), at)
                if call_id in self._early:
                    yield from self._result(*self._early.pop(call_id))

    def _user(self, record: Record, content: object) -> Iterator[Event]:
        results = [block for block in mappings(content) if block.get("type") == "tool_result"]
        for block in results:
            yield from self._result(block, record)
        if not (words := content_text(content).strip()):
            return
        if record.get("isMeta") or record.get("isCompactSummary"):
            yield InjectedText(words)
        elif words.startswith(_INTERRUPTED):
            yield Interruption()
        else:
            goal, starts_task = _request(words)
            at, own = instant(record.get("timestamp")), text(record.get("uuid"))
            original = text(mapping(record.get("forkedFrom")).get("messageUuid"))
            prompt = Prompt(goal, at, original or own, False if results else starts_task)
            prompt.is_notice, prompt.copy_id = _is_machine_made(record, words), original and own
            yield from self._notified(words)
            if not (results or prompt.is_notice) and users_words(goal):
                yield from self._branch(record, prompt.id)
            self._info = _info_of(record)
            yield self._info
            yield prompt

    def _branch(self, record: Record, name: str) -> Iterator[Event]:
        """A `Rewind` if the prompt shares its parent record with an earlier prompt."""
        parent = text(record.get("parentUuid"))
        if "parentUuid" not in record:
            return
        if parent or self._is_linked:
            if replaced := self._asked_after.get(parent):
                yield Rewind(to=replaced)
            elif self._asked_after and parent not in self._seen:
                yield Rewind(to=_BEFORE_READING)
        _remember(self._asked_after, parent, name, _MAX_CALLS)

    def _notified(self, words: str) -> Iterator[Event]:
        for told in task_notifications(words):
            call_id = told.get("tool-use-id") or self._background.get(told.get("task-id", ""))
            summary = told.get("summary", "")
            if not call_id or call_id in self._ended or not summary.startswith("Background com"):
                continue
            if code := _NOTIFIED_CODE.search(summary):
                yield ended_late(call_id, int(code[1]))
            elif told.get("status") == "failed":
                yield Result(call_id, ok=False, is_late=True)

    def _polled(self, output: str) -> Iterator[Event]:
        found = _POLLED.search(output, 0, 500)
        if found and (call_id := self._background.pop(found[1], None)):
            self._ended.first_time(call_id)
            printed = output[found.end() :].rstrip().removesuffix("</output>")
            yield ended_late(call_id, int(found[2]), printed)

    def _result(self, block: Record, record: Record) -> Iterator[Event]:
        details, denial = mapping(record.get("toolUseResult")), text(record.get("toolDenialKind"))
        call_id, failed = text(block.get("tool_use_id")), bool(block.get("is_error"))
        if call_id not in self._tools:
            _remember(self._early, call_id, (block, record), _MAX_EARLY)
        output = output_text(block.get("content"))
        is_shell = self._tools.get(call_id) in _SHELLS
        never_ran = failed and is_shell and _lacks_a_status(output, text(record.get("version")))
        is_denied = denial not in _NOT_REFUSALS if denial else never_ran
        if failed:
            output = output.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        if failed and output.startswith((*_CANCELLED, _INTERRUPTED)):
            yield cut_short(call_id)
        elif failed and (is_refusal(output) or is_denied):
            yield refused(call_id, output)
            yield Prompt(output.partition(_USER_SAID)[2], starts_task=False)
        elif details.get("interrupted") or (failed and _INTERRUPTED in output[:100]):
            yield cut_short(call_id, output)
        elif not is_shell:
            yield Result(call_id, output, not failed)
            if self._background:
                yield from self._polled(output)
        elif (begun := _IN_BACKGROUND.match(output)) or details.get("backgroundTaskId"):
            task_id = text(details.get("backgroundTaskId") or (begun and begun[1]))
            self._background[task_id] = call_id
            yield Result(call_id)
        elif failed and (status := _EXIT_CODE.match(output)):
            yield Result(call_id, output[status.end() :], False, int(status[1]))
        else:
            yield Result(call_id, output, not failed, None if failed else 0)

    def _attachment(self, attachment: Record) -> Iterator[Event]:
        if attachment.get("type") in ("hook_additional_context", "hook_success"):
            yield InjectedText(content_text(attachment.get("content")))
            if CORRECTED in (printed := text(attachment.get("stdout"))):
                # The call keeps the line that the agent sent, which would seem to have worked.
                answer = mapping(json_object(printed).get("hookSpecificOutput"))
                if line := text(mapping(answer.get("updatedInput")).get("command")):
                    told = text(answer.get("additionalContext"))
                    yield Correction(text(attachment.get("toolUseID")), line, told)
        elif attachment.get("type") == "queued_command":  # sent while the agent was at work
            words = content_text(attachment.get("prompt"))
            yield from self._notified(words.strip())
            yield Prompt(words, starts_task=False, is_notice=_is_machine_made(attachment, words))


def _remember(latest: dict[str, Any], key: str, value: object, most: int) -> None:
    latest[key] = value
    if len(latest) > 2 * most:
        for oldest in list(latest)[:most]:
            del latest[oldest]


def _info_of(record: Record) -> ConversationInfo:
    is_delegated = record.get("isSidechain") is True
    return ConversationInfo(text(record.get("sessionId")), text(record.get("cwd")), is_delegated)


def _is_machine_made(record: Record, words: str) -> bool:
    """Whether it is another agent's message, or a program's prompt that gives the model a role."""
    if record.get("isSidechain"):  # a subagent's brief is its goal
        return False
    is_headless = text(record.get("entrypoint")).startswith("sdk")
    sender = mapping(record.get("origin")).get("kind")
    return sender not in (None, "human") or (is_headless and words.startswith(_GIVES_A_ROLE))


def _request(words: str) -> tuple[str, bool | None]:
    """The goal in a message, and whether it surely starts a task."""
    if words.startswith("<command-name>"):  # one of the client's own, such as /exit
        return "", None
    if words.startswith("<command-message>"):
        parts = dict(_COMMAND_PART.findall(words))
        command = f"{parts.get('name', '')} {parts.get('args', '')}".strip()
        return command, "commit" not in parts.get("name", "")
    if words.startswith(_PLAN):
        plan = words.removeprefix(_PLAN).strip()
        heading = _HEADING.search(plan)
        return heading[1] if heading else plan, True
    return words, None


FORMAT = TranscriptFormat("claude-code", _recognises, _Reader)
