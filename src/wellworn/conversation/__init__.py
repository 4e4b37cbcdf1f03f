"""What each moment of a coding agent's conversation means to the memory, whatever the client.

A hook makes one call in a new process, so each method imports only what it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wellworn.api.memory import Memory, session_of
from wellworn.conversation.log import InjectionLog
from wellworn.model.hook_reply import HookReply
from wellworn.model.injection import Conversation, Measure
from wellworn.session import Session as Session

if TYPE_CHECKING:
    from wellworn.model.fix import Sign
    from wellworn.model.report import LearnReport


class HookAdvisor:
    """Answers the events of one conversation. Each reply has been logged, and is not repeated.

    In shadow mode it logs the same and returns None.
    """

    def __init__(self, memory: Memory, conversation: Conversation, folder: Path) -> None:
        self._session = session = session_of(memory)
        self._log = InjectionLog(session, conversation, folder)

    def close(self) -> None:
        self._session.store.close()

    def speak_only_while(self, is_awaited: Callable[[], bool]) -> None:
        """Log nothing once this is false: a hook in another process may have given up."""
        self._log.is_awaited = is_awaited

    def brief(self) -> HookReply | None:
        from wellworn.conversation.start import project_brief

        return project_brief(self._log)

    def prepare_brief(self) -> None:
        """Leave the brief ready in the store, for this client's next start."""
        from wellworn.conversation.start import prepare_brief

        prepare_brief(self._log)

    def handoff(self, transcript: Path | None) -> HookReply | None:
        """Where the conversation's last task stands."""
        from wellworn.conversation.handoff import task_handoff

        return task_handoff(self._log, transcript)

    def context_was_emptied(self) -> None:
        """Note that the agent has lost what it was told, so that it may be told again."""
        self._log.forget_what_was_said()

    def advice(self, prompt: str, *, opener: str) -> HookReply | None:
        """`opener` tells the agent how to open a hint, whose id goes in the place of `{id}`."""
        from wellworn.conversation.prompts import advice

        return advice(self._log, prompt, opener)

    def signs(self) -> list[Sign]:
        """Every sign by which `before_command` may know a command."""
        from wellworn.conversation.commands import signs

        return signs(self._session)

    def sign_cues(self) -> list[list[str]]:
        """For each sign, the words that a command must have to fit it."""
        from wellworn.lessons.fixes.forms import cues_of_sign

        return [sorted(cues_of_sign(sign)) for sign in self.signs()]

    def before_command(
        self, tool: str, command: str, measures: Collection[Measure]
    ) -> HookReply | None:
        """For a shell's command that is about to run: a rule's stop, or one of the `measures`."""
        from wellworn.conversation.commands import before_command

        return before_command(self._log, tool, command, measures)

    def fix(
        self,
        tool: str,
        command: str,
        output: str,
        *,
        failed: bool,
        input: Mapping[str, Any] | None = None,
    ) -> HookReply | None:
        """For a shell's `command`, or else for another tool's `input`.

        With `failed` false the call claimed success, and only a plain error is answered.
        """
        from wellworn.conversation.failures import known_fixes

        return known_fixes(self._log, tool, command, output, failed=failed, input=input)

    def end_turn(self, transcripts: Sequence[Path]) -> LearnReport:
        """Learn what is new in the transcripts. This can take seconds: keep nobody waiting."""
        from wellworn.api.learning import learn_turn
        from wellworn.maintenance.retention import trim_log

        report = learn_turn(self._session, transcripts)
        trim_log(self._session)
        return report
