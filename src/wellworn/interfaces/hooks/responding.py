"""From a client's event to calls of `HookAdvisor`, and from what that says to the client's answer.

Most events need nothing, so imports wait until they are needed.
"""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from wellworn.errors import WellwornError
from wellworn.interfaces.clients.client import OPENING_TOOL, Client, Payload, ToolResult, text
from wellworn.interfaces.hooks import journal, screening, watching
from wellworn.interfaces.hooks.opening import folder_of, renewed, sign_cache_of
from wellworn.interfaces.hooks.options import Options
from wellworn.project import Project, find_project
from wellworn.settings import PROJECT_FILE, Settings, load_settings, user_file

if TYPE_CHECKING:
    from wellworn.conversation import HookAdvisor
    from wellworn.model.hook_reply import HookReply
    from wellworn.model.injection import Measure
    from wellworn.store.sign_cache import SignCache

LOCK_WAIT_SECONDS = 2.0
_RECENT_LOG_BYTES = 20_000


def respond(
    client: Client, payload: Payload, options: Options, run: journal.Run
) -> dict[str, object]:
    event = _Event(client, payload := client.normalised(payload), options, run)
    handlers = {
        "start": event.start,
        "prompt": event.prompt,
        "before_tool": event.before_tool,
        "after_tool": event.after_tool,
        "end": event.end,
    }
    run.outcome = "nothing to say"
    try:
        handlers[client.hooks[run.event].kind]()
    except WellwornError as error:
        run.fail(error)
    finally:
        event.close()
    if event.said and not run.failed:
        run.outcome = "injected"
    context = "\n".join(said.text for said in event.said)
    if any(said.stops for said in event.said):
        run.outcome = "stopped a command"
        return client.stop(run.event, context, event.notice())
    if corrected := "".join(said.corrected for said in event.said):
        run.outcome = "corrected a command"
        return client.correction(payload, corrected, context, event.notice())
    if context and (task := event.delegated):
        return client.delegation(payload, f"{task}\n\n{context}", event.notice())
    return client.answer(run.event, context, event.notice())


class _Event:
    def __init__(self, client: Client, payload: Payload, options: Options, run: journal.Run):
        self._client, self._payload, self._options, self._run = client, payload, options, run
        self._checkout = find_project(folder_of(client, payload))
        self.said: list[HookReply] = []
        self.delegated = ""  # the prompt of a subagent that is about to start

    def start(self) -> None:
        source = text(self._payload, "source") or "startup"
        if self._is_paused():
            return
        if self._client.takes_context_at_start:
            self._open(source)
        else:
            from wellworn.interfaces.hooks.postponed import postpone

            postpone(self._payload, source)

    def prompt(self) -> None:
        if self._is_paused():
            return
        if ran := self._client.failed_in_background(self._payload):
            self._answer_failure(self._client.shell_tools[0], ran)
            return
        from wellworn.text.smalltalk import is_small_talk

        self._catch_up()
        if text(self._payload, "agent_id") and "SubagentStart" not in self._client.hooks:
            self._brief()
        if not is_small_talk(prompt := text(self._payload, "prompt")):
            self._say(self._advisor.advice(prompt, opener=self._opener()))

    def before_tool(self) -> None:
        tool, line = text(self._payload, "tool_name"), text(self._payload, "tool_input", "command")
        if tool in self._client.delegating_tools:
            self._delegate()
        if tool not in self._client.shell_tools or not line:
            return
        # Taken before the settings are read, so that a change meanwhile voids the note.
        stamps = screening.stamps_of(map(str, (user_file(), self._checkout.root / PROJECT_FILE)))
        is_paused = self._is_paused()
        cache, arguments = self._sign_cache, [self._client.name, *self._options.arguments()]
        screening.leave_note(arguments, self._payload, "" if is_paused else cache.path, stamps)
        if is_paused:
            return
        try:
            signs = self._signs()
            if not (screening.may_have_sign(line, signs) and (to := self._where(line))):
                return
            if to == self._checkout:
                self._say(self._advisor.before_command(tool, line, self._measures()))
            elif screening.may_break_a_rule(line, signs):  # a `cd` is no way round one
                self._say(self._advisor.before_command(tool, line, ()))
        except WellwornError:
            cache.suspend()
            raise

    def after_tool(self) -> None:
        tool = text(self._payload, "tool_name")
        is_shell = tool in self._client.shell_tools
        if not (is_shell or self._client.hooks[self._run.event].every_tool) or _is_ours(tool):
            return
        ran = self._client.tool_result(self._payload)
        if ran is None or not (ran.failed or _hides_an_error(ran)) or self._is_paused():
            return
        self._answer_failure(tool, ran)

    def _answer_failure(self, tool: str, ran: ToolResult) -> None:
        is_shell = tool in self._client.shell_tools
        if (checkout := self._where(ran.command if is_shell else "")) is None:
            return
        if checkout != self._checkout:  # its memory and its settings answer, and keep the log
            self._checkout, self._payload = checkout, {**self._payload, "cwd": str(checkout.root)}
            del self._settings
        self._catch_up()
        given = self._payload.get("tool_input")
        arguments = given if isinstance(given, dict) and not is_shell else None
        self._say(
            self._advisor.fix(tool, ran.command, ran.output, failed=ran.failed, input=arguments)
        )

    def end(self) -> None:
        if not self._is_paused() and self._client.transcripts(self._payload):
            from wellworn.interfaces.hooks.background_learning import start_learning

            start_learning(self._client.name, self._payload, self._options)
            self._run.outcome = "started learning"

    def notice(self) -> str:
        """One line for the user. A hook that fails unseen would do so for days."""
        if self._client.hooks[self._run.event].kind == "start" and self._is_in_trouble():
            return "wellworn is not working; `wellworn doctor` says why"
        intervened = any(said.stops or said.corrected for said in self.said)  # never in silence
        if not (intervened or (self.said and self._settings.notices)):
            return ""
        return f"wellworn {'; '.join(said.summary for said in self.said)} (see `wellworn log`)"

    def close(self) -> None:
        """Close the store. The process exits abruptly, so SQLite's log would else only grow."""
        if opened := vars(self).get("_advisor"):
            opened.close()

    def _is_in_trouble(self) -> bool:
        if self._run.failed or self._run.outcome == "paused":
            return self._run.failed
        learned = [r for r in journal.runs(_RECENT_LOG_BYTES) if r.event == journal.LEARNING]
        return bool(learned) and learned[-1].failed

    def _open(self, source: str) -> None:
        self._brief(emptied=source in ("compact", "clear"))
        if source in ("compact", "resume"):
            from wellworn.formats.clients.opencode_paths import is_file_or_session

            path = Path(text(self._payload, "transcript_path"))
            self._say(self._advisor.handoff(path if is_file_or_session(path) else None))
        self._signs()  # while the store is open, so that the first command need not open it

    def _brief(self, *, emptied: bool = False) -> None:
        from wellworn.interfaces.hooks.ready import ready_brief

        event = self._client, self._payload, self._options, (self._checkout, self._settings)
        if (ready := ready_brief(*event, LOCK_WAIT_SECONDS, emptied=emptied)) is not None:
            self.said += ready
            self._run.answered_by = "a ready brief"
            return
        if emptied:
            self._advisor.context_was_emptied()
        self._say(self._advisor.brief())

    def _delegate(self) -> None:
        """Advise a subagent on its prompt. It has no id yet, so it goes by the starting call's."""
        self.delegated = text(self._payload, "tool_input", "prompt")
        call = text(self._payload, "tool_use_id") or str(self._run.at)
        self._payload = {**self._payload, "agent_id": call, "prompt": self.delegated}
        self.prompt()

    def _catch_up(self) -> None:
        """Say what the client gave no chance to say at the start, or after a compaction."""
        if self._client.compaction_mark and not text(self._payload, "agent_id"):
            from wellworn.interfaces.hooks.postponed import take_due

            if source := take_due(self._payload, self._client.compaction_mark):
                self._open(source)

    def _measures(self) -> list[Measure]:
        """What both the client and the settings allow before a command."""
        allowed: dict[Measure, bool] = {
            "warning": self._client.takes_context_before_command,
            "stop": self._settings.stop_commands,
            "correction": self._settings.correct_commands and self._client.takes_corrections,
        }
        return [measure for measure, is_allowed in allowed.items() if is_allowed]

    def _signs(self) -> list[set[int]]:
        known = self._sign_cache.read()
        return renewed(self._sign_cache, self._advisor) if known is None else known

    def _say(self, said: HookReply | None) -> None:
        self.said += filter(None, [said])

    def _is_paused(self) -> bool:
        named = self._options.project or self._settings.project
        if paused := not self._settings.watches(self._checkout, named):
            self._run.outcome = "paused"
            only_here = "" if named or load_settings().paused else self._checkout.name
            watching.note_unwatched(self._client, self._payload, only_here)
        elif self._client.hooks[self._run.event].kind in ("start", "prompt", "end"):
            watching.note_watched(self._client, self._payload)
        return paused

    def _where(self, line: str) -> Project | None:
        """The checkout that the event's tool ran in; None if it touched one that is not watched."""
        from wellworn.steps.locations import Locator

        given = self._payload.get("tool_input")
        given = {**(given if isinstance(given, dict) else {}), "command": line}
        folder = str(Path(text(self._payload, "cwd")).absolute())
        places = Locator(self._checkout, by_folder=False).of_call(given, folder)
        if not all(place.is_watched for place in places):
            self._run.outcome = "paused"
            return None
        return places[0].project

    def _opener(self) -> str:
        """How to open a hint: the tool works in a sandbox too, the command with no server."""
        if self._client.shell_is_confined:
            return f'the tool {OPENING_TOOL}(id="{{id}}")'
        from wellworn.interfaces.hooks.programs import show_command

        return f"the tool {OPENING_TOOL} or `{show_command(self._options.arguments())} {{id}}`"

    @cached_property
    def _settings(self) -> Settings:
        return load_settings(self._checkout.root)

    @cached_property
    def _sign_cache(self) -> SignCache:
        return sign_cache_of(self._options, self._settings, self._checkout)

    @cached_property
    def _advisor(self) -> HookAdvisor:
        from wellworn.interfaces.hooks.asking import quickest_advisor

        place = self._checkout, self._settings
        return quickest_advisor(
            self._client, self._payload, self._options, self._run, place, LOCK_WAIT_SECONDS
        )


def _is_ours(tool: str) -> bool:
    """Whether it is a wellworn tool, whose errors say by themselves how to mend the call."""
    return tool.rpartition("__")[2].startswith("wellworn_")


def _hides_an_error(ran: ToolResult) -> bool:
    """Whether a command that claims success printed an error. This needs no store."""
    from wellworn.steps.errors.lines import may_hide_an_error

    if not may_hide_an_error(ran.output):
        return False
    from wellworn.steps.errors.candidates import error_candidates

    return bool(error_candidates(ran.command, ran.output, False))  # else it is quoting the error
