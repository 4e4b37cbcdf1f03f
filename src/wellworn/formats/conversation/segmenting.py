"""Cuts a conversation into one episode a task.

A task opens with the agent's first call after a request, so talk alone makes no episode, and it
stays open until the next one opens, so late approvals and corrections still reach it.
"""

from collections.abc import Iterable
from dataclasses import replace

from wellworn.errors import FormatError
from wellworn.formats import limits
from wellworn.formats.conversation import boilerplate, intent
from wellworn.formats.conversation.buffer import TaskBuffer
from wellworn.formats.conversation.commands import with_command
from wellworn.formats.conversation.events import (
    AgentMessage,
    Call,
    ConversationInfo,
    Correction,
    Event,
    Gap,
    InjectedText,
    Interruption,
    Prompt,
    Result,
    Undone,
)
from wellworn.formats.conversation.task import EpisodeBuilder, Request, episode_of_protests
from wellworn.formats.records import Position
from wellworn.model.episode import Episode, Step
from wellworn.steps.objections.protests import forbids, is_protest
from wellworn.steps.tools import kind_of
from wellworn.text.frame import OPENING, STOPPED, WARNED, offers_in
from wellworn.text.plain import plain
from wellworn.text.smalltalk import is_acknowledgement

NO_GOAL = "Continue earlier work"
NO_POSITION = Position(0, 0)
"""The position of a request that is not in the transcript."""

_ANSWERS_IN_GOAL = 2  # answers that may join a request in its goal
_MAX_KEPT = 20  # messages or offers between two steps
_START = Position()


class Segmenter:
    """Turns events into episodes. With `is_chat`, the user's first answers join the goal."""

    def __init__(self, source: str, *, is_chat: bool = False) -> None:
        self._source = source
        self._is_chat = is_chat
        self._info = ConversationInfo()
        self._position = _START
        self._task: EpisodeBuilder | None = None
        self._buffer = TaskBuffer(source)
        self._is_continuing = False
        self._request: Request | None = None
        self._agent_text = ""  # the agent's last words since the last step or prompt
        self._stopped = False
        self._offers: list[str] = []
        self._early_offers: list[str] = []  # warnings and stops, given before a command ran
        self._our_calls: list[str] = []
        self._protests: list[Request] = []  # made before the first task

    @property
    def open_request(self) -> Request | None:
        """The open task's request. A reading resumed there gives that episode again."""
        return self._task.request if self._task else None

    def continue_request(self) -> None:
        """Make the next prompt continue the current request in a new episode."""
        self._is_continuing = True

    def feed(self, event: Event, position: Position = _START) -> Episode | None:
        """Take one event. Returns the oldest finished episode if the buffer is full."""
        self._position = position
        match event:
            case Call():
                self._call(event)
            case Result():
                self._result(event)
            case Correction() if self._task:
                self._task.correct(event)
            case AgentMessage():
                self._agent_says(boilerplate.without_injections(event.text).strip())
            case Prompt():
                self._user_says(replace(event, text=boilerplate.without_context(event.text)))
                self._note_offers(event.text)
            case InjectedText():
                self._note_offers(event.text)
            case Interruption():
                self._interrupt()
            case Gap():
                self._skip(event)
            case Undone():
                self._undo(event)
            case ConversationInfo() if event != self._info:
                self._info = ConversationInfo(
                    plain(event.conversation) or self._info.conversation,
                    plain(event.folder) or self._info.folder,
                    event.delegated or self._info.delegated,
                )
        return self._buffer.release() if self._buffer.is_overfull else None

    def finish(self) -> list[Episode]:
        self._close()
        return [self._buffer.release() for _ in range(len(self._buffer))]

    def _close(self) -> None:
        if self._task:
            self._buffer.add(self._task)
        elif self._protests:
            self._buffer.add(episode_of_protests(self._protests, self._source))

    def _skip(self, gap: Gap) -> None:
        """Drop the agent's words and the offers that led up to the gap."""
        if self._task and not gap.ends_task and self._task.result == self._agent_text:
            self._task.result = ""
        self._agent_text, self._offers = "", []
        if gap.ends_task:
            self._close()
            self._task, self._request, self._protests = None, None, []

    def _undo(self, undone: Undone) -> None:
        said = set(map(boilerplate.without_context, undone.prompts))
        for task in self._buffer.tasks():
            task.undo(undone.calls)
        if self._task:
            self._task.undo(undone.calls)
            self._task.replies = [x for x in self._task.replies if x not in said or is_protest(x)]
            self._task.request.is_withdrawn = all(step.undone for step in self._task.steps)
        if request := self._request:
            request.follow_ups = [text for text in request.follow_ups if text not in said]
            request.is_withdrawn = request.prompt.text in said

    def _note_offers(self, text: str) -> None:
        if "[wellworn" in text:
            self._offers = list(dict.fromkeys(self._offers + offers_in(text)))[-_MAX_KEPT:]
            if STOPPED in text or WARNED in text:
                self._early_offers = offers_in(text)[-_MAX_KEPT:]

    def _agent_says(self, text: str) -> None:
        self._agent_text = text or self._agent_text
        if text and self._task and not (self._request or self._task.replies):
            self._task.result = text

    def _interrupt(self) -> None:
        self._stopped = True
        if self._task and not (self._request or self._task.replies):
            self._task.interrupted = True

    def _user_says(self, prompt: Prompt) -> None:
        in_hand = self._request or self.open_request
        is_notice = prompt.is_notice or boilerplate.is_notice(prompt.text)
        is_continuing, self._is_continuing = self._is_continuing, False
        starts = bool(prompt.text) and not is_continuing and self._starts_task(prompt)
        if starts and (self._agent_text or self._stopped):
            self._offers = []  # they were for earlier work
        splits = prompt.at and self._is_long and prompt.starts_task is None
        if starts and not is_notice:
            self._request = Request(prompt, self._position, self._info)
        elif starts or is_continuing or splits:
            self._go_on(prompt, in_hand, is_notice=is_notice)
        elif prompt.text and not is_notice:
            self._follow_up(prompt, in_hand)
        if not prompt.text:
            return
        if self._request and not is_notice and (is_protest if self._task else forbids)(prompt.text):
            self._keep_protest(prompt, self._request)
        self._agent_text, self._stopped = "", False

    @property
    def _is_long(self) -> bool:
        return bool(self._task and not self._request and self._task.is_long)

    def _go_on(self, prompt: Prompt, in_hand: Request | None, *, is_notice: bool) -> None:
        """Make the next call open a new episode with the current goal."""
        asked = in_hand.asked if in_hand else Request(Prompt(NO_GOAL), NO_POSITION, self._info)
        said = list(self._request.follow_ups) if self._request else []
        if prompt.text and not is_notice:
            said.append(prompt.text)
            if self._task:
                _keep(self._task.replies, prompt.text)
        opening = prompt if is_notice else replace(asked.prompt, at=prompt.at)
        self._request = Request(opening, self._position, self._info, said, origin=asked)

    def _follow_up(self, prompt: Prompt, in_hand: Request | None) -> None:
        lacks_goal = in_hand and in_hand.origin and in_hand.origin.prompt.text == NO_GOAL
        is_free = in_hand and (in_hand.is_withdrawn or (lacks_goal and self._request))
        if in_hand and is_free and not is_acknowledgement(prompt.text):
            in_hand.origin = Request(prompt, self._position, self._info)
            in_hand.is_withdrawn = False
        elif self._request and not (self._task and intent.is_delivery(prompt.text)):
            _keep(self._request.follow_ups, prompt.text)
            if self._request.origin and self._task:
                _keep(self._task.replies, prompt.text)
        elif self._task:
            self._request = None  # "commit" means the work done, not the talk since
            _keep(self._task.replies, prompt.text)

    def _keep_protest(self, prompt: Prompt, request: Request) -> None:
        """Keep a protest even if the agent only answers in words, which opens no task."""
        if self._task:
            _keep(self._task.replies, prompt.text)
        else:
            self._protests.append(replace(request, prompt=prompt))
            del self._protests[:-_MAX_KEPT]

    def _starts_task(self, prompt: Prompt) -> bool:
        in_hand = self._request or self.open_request
        if in_hand is None:
            return not is_acknowledgement(prompt.text)
        if prompt.starts_task is not None:
            return prompt.starts_task
        awaited = self._stopped or intent.asks_the_user(self._agent_text)
        return not intent.continues(prompt.text, goal=in_hand.prompt.text, awaited=awaited)

    def _call(self, call: Call) -> None:
        size = limits.measure(call.input)
        arguments = self._arguments(call)
        if arguments is None:
            return
        if self._request or not self._task or self._task.is_full:
            # A protest that opens this task is its goal, and needs no episode of its own.
            goal = self._request and self._request.prompt.text
            self._protests = [each for each in self._protests if each.prompt.text != goal]
            self._close()
            self._task = self._open(call)
        task = self._task
        step = Step(
            call.action,
            arguments,
            note=self._agent_text,
            time=max(0, (call.at - task.at).total_seconds()) if call.at and task.at else None,
            prompt="\n".join(task.replies),
            offers=tuple(self._offers),
        )
        task.add(call, step, size)
        # A warning given before this step also counts for the next, in case this one fails.
        lasting = [offer for offer in self._early_offers if offer in self._offers]
        self._agent_text, self._stopped, self._offers, self._early_offers = "", False, lasting, []

    def _arguments(self, call: Call) -> dict[str, object] | None:
        """The call's arguments as a step's input; None for a to-do tool or a call of wellworn."""
        if not call.action.strip():
            raise FormatError("a tool call has no name")
        if (kind := kind_of(call.action)) == "tracking":
            return None
        arguments = with_command(call.action, call.input)
        ours = kind == "ours"
        if isinstance(line := arguments.get("command"), str) and line:
            arguments = {**arguments, "command": boilerplate.without_our_commands(line)}
            ours = ours or not arguments["command"]
        if ours:
            _keep(self._our_calls, call.id)
        return None if ours else arguments

    def _open(self, call: Call) -> EpisodeBuilder:
        request, self._request = self._request, None
        if request is None and self._task:  # a very long task goes on in a further episode
            before = self._task
            return EpisodeBuilder(
                before.request, call.id, call.at, replies=before.replies, is_continuation=True
            )
        if request is None:
            request = Request(Prompt(NO_GOAL), NO_POSITION, self._info)
        follow_ups = request.follow_ups
        if self._is_chat and not request.origin:
            details = [text for text in follow_ups if not is_acknowledgement(text)][
                :_ANSWERS_IN_GOAL
            ]
            request.prompt.text = "\n".join([request.prompt.text, *details])
            follow_ups = [text for text in follow_ups if text not in details]
        return EpisodeBuilder(request, call.id, request.prompt.at or call.at, replies=follow_ups)

    def _result(self, result: Result) -> None:
        if result.call_id in self._our_calls:
            self._our_calls.remove(result.call_id)
            self._note_offers(OPENING + result.text)
            return
        self._note_offers(result.text)
        self._stopped = self._stopped or (result.declined and STOPPED not in result.text)
        task = self._task
        if result.is_late and not (task and task.holds(result.call_id)):
            task = next((x for x in self._buffer.tasks() if x.holds(result.call_id)), None)
        if task:
            task.complete(result, boilerplate.without_injections(result.text))


def _keep(texts: list[str], text: str) -> None:
    if text not in texts[-1:]:
        texts.append(text)
        del texts[:-_MAX_KEPT]


def segment(events: Iterable[Event], source: str, *, is_chat: bool = False) -> list[Episode]:
    """The episodes in a whole conversation's events."""
    segmenter = Segmenter(source, is_chat=is_chat)
    return list(filter(None, [*map(segmenter.feed, events), *segmenter.finish()]))
