"""A hook's half of a conversation whose memory is on a server."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from wellworn.conversation import HookAdvisor
from wellworn.formats.clients.opencode_paths import is_file_or_session
from wellworn.formats.conversation.boilerplate import users_words
from wellworn.formats.instructions import instructions
from wellworn.model.episode import Step
from wellworn.model.fix import Fix, Sign
from wellworn.model.hook_reply import HookReply
from wellworn.model.injection import Conversation, Measure
from wellworn.model.procedure import Procedure
from wellworn.model.report import LearnReport
from wellworn.recall.project_instructions import ProjectInstructions
from wellworn.steps.errors.candidates import error_candidates
from wellworn.steps.errors.lines import error_lines
from wellworn.steps.exclusions import is_excluded
from wellworn.team.client.link import Link
from wellworn.team.wire.hooks import HookAnswer, HookEvent, Moment, Preferences
from wellworn.text.identifying import own_home

TIMEOUT_SECONDS = 2.5
"""The user is waiting, so there is one try, and two requests fit the hook's deadline."""
_MAX_OPENER = 500
_HOME = "(home folder)"


class RemoteHookAdvisor(HookAdvisor):
    def __init__(self, link: Link, conversation: Conversation, folder: Path) -> None:
        self._link, self._conversation, self._folder = link, conversation, folder
        self._outbox = link.outbox

    def close(self) -> None:
        """Nothing stays open."""

    def brief(self) -> HookReply | None:
        return self._vetted(self._event("brief"))

    def prepare_brief(self) -> None:
        """Nothing: only the server knows whether one is current."""

    def handoff(self, transcript: Path | None) -> HookReply | None:
        from wellworn.conversation.handoff import last_task_in

        checkout, cursor = self._link.checkout, self._outbox.cursor
        task = last_task_in(transcript, cursor(transcript), checkout) if transcript else None
        return _said(self._send(self._event("handoff", task=task and self._link.admitted(task))))

    def context_was_emptied(self) -> None:
        self._send(self._event("emptied"))

    def advice(self, prompt: str, *, opener: str) -> HookReply | None:
        if not (text := self._cleaned(users_words(prompt))):
            return None
        home = own_home()  # the opener may give our program's path, which must work as it is
        opener = opener.replace(home, _HOME) if home else opener
        opener = self._link.redactor.text(opener)[:_MAX_OPENER]
        said = self._vetted(self._event("prompt", text=text, opener=opener))
        return said and said._replace(text=said.text.replace(_HOME, home))

    def signs(self) -> list[Sign]:
        return self._send(self._event("signs")).signs

    def before_command(
        self, tool: str, command: str, measures: Collection[Measure]
    ) -> HookReply | None:
        if self._is_excluded(tool, {"command": command}):
            return None
        line = self._cleaned(command)
        # The server would correct what it was sent, and the part left out must run too.
        possible = [each for each in measures if each != "correction" or line == command]
        return self._vetted(self._event("command", tool=tool, command=line, measures=possible))

    def fix(
        self,
        tool: str,
        command: str,
        output: str,
        *,
        failed: bool,
        input: Mapping[str, Any] | None = None,
    ) -> HookReply | None:
        """As `HookAdvisor.fix`, but a tool's arguments stay on this machine."""
        if self._is_excluded(tool, input or {"command": command}):
            return None
        errors = (
            error_candidates(command, output, failed)
            if command
            else error_lines(output, failed=failed)
        )
        if not errors:
            return None  # nothing would answer it, so it need not leave
        command, output = self._cleaned(command), self._cleaned(output)
        return self._vetted(
            self._event("failure", tool=tool, command=command, text=output, failed=failed)
        )

    def end_turn(self, transcripts: Sequence[Path]) -> LearnReport:
        """Delivers what earlier turns could not, also of conversations that have ended since."""
        from wellworn.team.client.delivery import Delivery

        for path in transcripts:
            self._outbox.owe(path)
        may_write = self._link.token().access.allows("write")
        owed = self._outbox.owed()
        delivery = Delivery(self._link, by_folder=True)
        report = delivery.take([path for path in owed if may_write and is_file_or_session(path)])
        for path in owed:
            self._outbox.settle(path)
        return report

    def _is_excluded(self, tool: str, input: Mapping[str, Any]) -> bool:
        return is_excluded(Step(tool, dict(input)), str(self._folder), self._link.settings)

    def _cleaned(self, text: str) -> str:
        return self._link.redactor.text(self._link.excerpt(text))

    def _event(self, moment: Moment, **details: Any) -> HookEvent:
        own = self._link.settings
        preferences = Preferences(own.budget, own.hints, own.unverified, own.shadow)
        return HookEvent(moment, *self._conversation, preferences=preferences, **details)

    def _vetted(self, event: HookEvent) -> HookReply | None:
        """The server's reply, less the lessons that the instructions settle. Those never leave
        here.
        """
        texts = instructions(self._link.checkout.root, self._folder, self._conversation.client)
        answer = self._send(structs.replace(event, vet=any(texts)))
        lessons: list[Procedure | Fix] = [*answer.procedures, *answer.fixes]
        if lessons:
            rules = ProjectInstructions(*texts)
            allowed = [lesson.id for lesson in lessons if not rules.covers_or_forbids(lesson)]
            answer = self._send(structs.replace(event, allowed=allowed))
        return _said(answer)

    def _send(self, event: HookEvent) -> HookAnswer:
        client = self._link.client(timeout=TIMEOUT_SECONDS, retry=False)
        return client.call("POST", "/v1/hook-events", HookAnswer, event)


def _said(answer: HookAnswer) -> HookReply | None:
    said = HookReply(answer.text, answer.summary, answer.stops, answer.corrected)
    return said if said.text else None
