"""A task while it is being read, and the episode that it becomes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from uuid import UUID

from wellworn.formats import limits
from wellworn.formats.conversation.events import Call, ConversationInfo, Correction, Prompt, Result
from wellworn.formats.conversation.outcome import UNKNOWN, judge
from wellworn.formats.records import Position
from wellworn.model.episode import Episode, Step
from wellworn.model.ids import derived_id
from wellworn.model.instant import Instant
from wellworn.steps.echoed_status import echoed_failure
from wellworn.steps.errors.candidates import hides_status
from wellworn.steps.objections.protests import is_protest
from wellworn.text.frame import offers_in

_UNIQUE_ID = 16  # a call's id of this length is random; "call_1" is in many conversations


@dataclass(slots=True)
class Request:
    """A prompt that becomes a task if the agent acts on it."""

    prompt: Prompt
    position: Position
    info: ConversationInfo
    follow_ups: list[str] = field(default_factory=list)
    origin: "Request | None" = None
    """The earlier request that holds the goal, if this one only continues it, as a notice does."""
    is_withdrawn: bool = False

    @property
    def asked(self) -> "Request":
        return self.origin or self


@dataclass(slots=True)
class EpisodeBuilder:
    request: Request
    first_call: str
    at: Instant | None
    steps: list[Step] = field(default_factory=list)
    replies: list[str] = field(default_factory=list)
    """What the user has said since the last step."""
    result: str = ""
    interrupted: bool = False
    is_continuation: bool = False
    """It continues an episode that reached the size limit."""
    size: int = 0
    _first_direct: tuple[str, int] | None = None
    _calls: dict[str, int] = field(default_factory=dict)
    _results: dict[int, Result] = field(default_factory=dict)
    _outputs: dict[int, list[str]] = field(default_factory=dict)

    @property
    def is_full(self) -> bool:
        return len(self.steps) >= limits.MAX_TASK_STEPS or self.size >= limits.MAX_TASK_CHARACTERS

    @property
    def is_long(self) -> bool:
        many = len(self.steps) >= limits.LONG_TASK_STEPS
        return many or self.size >= limits.LONG_TASK_CHARACTERS or self.is_continuation

    def add(self, call: Call, step: Step, size: int) -> None:
        if not (self._first_direct or call.is_scripted):
            self._first_direct = call.id, len(self.steps)
        self._calls[call.id] = len(self.steps)
        self.steps.append(step)
        self.size += size + len(step.note) + len(step.prompt)
        self.replies, self.result, self.interrupted = [], "", False

    def correct(self, correction: Correction) -> None:
        """Replace a step's command by the one that our hook ran instead, and note the offer."""
        if (index := self._calls.get(correction.call_id)) is not None:
            step = self.steps[index]
            self.steps[index] = replace(
                step,
                input={**step.input, "command": correction.command},
                offers=tuple(dict.fromkeys([*step.offers, *offers_in(correction.text)])),
            )

    def undo(self, calls: set[str]) -> None:
        """Mark these calls as undone. They stay, so that this reading replaces the stored one."""
        for index in [self._calls[call] for call in calls if call in self._calls]:
            step = self.steps[index]
            said = step.prompt if is_protest(step.prompt) else ""
            self.steps[index] = replace(
                step, prompt=said, declined=True, cancelled=True, undone=True
            )
        if self.steps[-1].undone:
            self.result, self.interrupted = "", False

    def holds(self, call_id: str) -> bool:
        return call_id in self._calls

    def complete(self, result: Result, text: str) -> None:
        if (index := self._calls.get(result.call_id)) is None:
            return
        if text and self.size <= 2 * limits.MAX_TASK_CHARACTERS:  # else a flood with no call
            self._outputs.setdefault(index, []).append(text)
            self.size += len(text)
        self._results[index] = result

    def episode(self, source: str) -> Episode:
        for index, result in self._results.items():
            step = self.steps[index]
            if not step.undone or result.declined:  # a refusal stands
                self.steps[index] = _ended(step, result, "".join(self._outputs.get(index, ())))
        kept = [step for step in self.steps if not step.undone]
        stopped = self.interrupted or not kept or kept[-1].declined
        outcome, basis = UNKNOWN if stopped else judge(kept, self.replies)
        prompt = self.request.prompt
        uuid = self._uuid(source, prompt.id, self.first_call, 0)
        # 0.1.0 took a fork's ids as they came, and saw no call inside a script.
        former = uuid
        if prompt.copy_id or (self._first_direct and self._first_direct[1]):
            first = self._first_direct or (self.first_call, 0)
            former = self._uuid(source, prompt.copy_id or prompt.id, *first)
        return Episode(
            goal=self.request.asked.prompt.text,
            steps=tuple(self.steps),
            id=prompt.id or self.first_call,
            outcome=outcome,
            basis=basis,
            at=self.at,
            result=self.result,
            reply="\n".join(self.replies),
            conversation=self.request.info.conversation,
            folder=self.request.info.folder,
            source=source,
            uuid=uuid,
            delegated=self.request.info.delegated,
            former_uuid=None if former == uuid else former,
        )

    def _uuid(self, source: str, prompt_id: str, call_id: str, index: int) -> UUID:
        """The episode's id: from its first prompt and call if unique, else from its content.

        The start is preferred, since the task may still grow. The conversation's name is left out
        if possible, since a resumed conversation repeats its tasks under a new name.
        """
        words, name = self.request.prompt.text, self.request.info.conversation
        opening = (source, words, call_id)
        if len(call_id) >= _UNIQUE_ID:
            first = json.dumps(self.steps[index].input, sort_keys=True)
            return derived_id("episode", *opening, first, prompt_id and (prompt_id, str(self.at)))
        if name and self.at:
            return derived_id("episode", *opening, name, self.at)
        return whole_run_id(source, name, words, self.steps)


def _ended(step: Step, result: Result, output: str) -> Step:
    ok, code, line = None if result.declined else result.ok, result.exit_code, step.command
    if line and ok is not False and not result.declined:
        if status := echoed_failure(line, output):
            ok, code = False, status
        elif result.is_late and not output and hides_status(line):
            ok = None  # only its output could tell, and nobody read that
    return replace(
        step,
        ok=ok,
        observation=output,
        exit_code=code,
        declined=result.declined,
        cancelled=result.cancelled,
    )


def episode_of_protests(protests: Sequence[Request], source: str) -> Episode:
    """An episode without steps, for what a person forbade before the agent had done anything."""
    first = protests[0]
    return Episode(
        goal=first.prompt.text,
        steps=(),
        id=first.prompt.id,
        at=first.prompt.at,
        reply="\n".join(each.prompt.text for each in protests[1:]),
        conversation=first.info.conversation,
        folder=first.info.folder,
        source=source,
        uuid=derived_id("episode", source, "protest", first.prompt.text, str(first.prompt.at)),
        delegated=first.info.delegated,
    )


def whole_run_id(source: str, name: str, goal: str, steps: Sequence[Step]) -> UUID:
    """An id from the run's whole content, for a run whose start is not unique."""
    content = [(step.action, step.input, step.observation) for step in steps]
    return derived_id("episode", source, name, goal, json.dumps(content, sort_keys=True))
