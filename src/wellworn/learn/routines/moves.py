"""An episode as its moves: the commands that did something, without the looking around."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from wellworn.learn.calls import call_form
from wellworn.learn.routines.forms import Form, form_of
from wellworn.learn.routines.heads import Role, head_of
from wellworn.learn.speech import LONG_PROMPT, description, label, request_summary
from wellworn.learn.step_errors import Verdict, correction_in, error_of, verdict_of
from wellworn.model.episode import Episode, Step
from wellworn.shell import Command, name, new_folder, purpose, split, written_files
from wellworn.steps.files import base_name, edited_files, is_edit, is_shell, relative
from wellworn.steps.objections import objections
from wellworn.steps.tools import kind_of

EDIT = "edit"
_SCRATCH_NAME = re.compile(r"repro|te?mp|scratch|sandbox|^test_|^my")
_SCRATCH_FOLDER = re.compile(r"/tmp\b|/private/|/var/folders|\$\(mktemp|\$\{?(?:TMP|tmp)")
SHORT_RUN = 8
"""A run of at most this many steps is taken to hold no experiments."""


@dataclass(frozen=True, slots=True)
class Move:
    head: str
    role: Role
    form: Form
    turn: int
    """Which of the episode's requests it answers."""
    tool: str
    verdict: Verdict = "unknown"
    label: str = ""
    error: str = ""
    correction: str = ""
    """What the user said just before, to put the agent right."""


@dataclass(slots=True)
class MoveLog:
    requests: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    """The whole text of each request."""
    moves: list[Move] = field(default_factory=list)


def read_run(episode: Episode, private: bool) -> MoveLog:
    """The episode's requests and moves. Of a private one, nothing that was said is read."""
    reader = _Reader(episode, private)
    objected = objections(episode)
    for i, step in enumerate(episode.steps):
        reader.read(replace(step, declined=True) if i in objected else step)
    return reader.run


class _Reader:
    def __init__(self, episode: Episode, private: bool) -> None:
        self.folder, self.private = episode.folder, private
        self.run, self.in_conversation = MoveLog(), bool(episode.conversation)
        self._ask("" if private else episode.goal)
        self.is_long = len(episode.steps) > SHORT_RUN
        self.written: set[str] = set()
        self.handled = _handled(episode) if not self.is_long else set()
        self.made: set[str] = set()
        self.correction = ""

    def read(self, step: Step) -> None:
        if step.prompt and not self.private:
            self._hear(step.prompt)
        if step.declined:
            return
        if is_shell(step):
            self._read_line(step, step.command or "")
        elif is_edit(step):
            self._edit(next(iter(edited_files(step)), "<file>"), step.action)
        elif step.action.strip() and (kind := kind_of(step.action)) in ("lookup", "act"):
            role = Role.LOOKUP if kind == "lookup" else Role.ACT
            self._add(step, [(step.action, role, (call_form(step),))])

    def _hear(self, prompt: str) -> None:
        if correction := correction_in(prompt):
            self.correction = correction
        elif request_summary(prompt):
            self._ask(prompt)
            self.correction = ""

    def _ask(self, prompt: str) -> None:
        is_long = self.in_conversation and len(prompt) > LONG_PROMPT
        self.run.requests.append("" if is_long else request_summary(prompt))
        self.run.prompts.append(prompt)

    def _edit(self, path: str, tool: str) -> None:
        self.written.add(base_name(path))
        form = ("" if self.private else relative(path, self.folder),)
        self.run.moves.append(Move(EDIT, Role.AID, form, len(self.run.requests) - 1, tool))

    def _read_line(self, step: Step, line: str) -> None:
        found: list[tuple[str, Role, Form]] = []
        known = None
        for command, inside in self._commands(line):
            if command.joiner == "|":
                if known is not None and (fed := self._fed(command)):
                    found[-1] = (*found[-1][:2], (*found[-1][2], fed))
                continue
            known = None
            if command.program == "mkdir":
                self.made.update(_new_folders(command))
            files = written_files(command)
            if files and (command.heredoc or purpose(command) == "write"):
                self._edit(files[0], step.action)
            elif (known := self._known(command)) is not None:
                head, role, form = known
                found.append((head, role, (*inside, *form) if role != Role.AID else form))
        self._add(step, found)

    def _commands(self, line: str) -> Iterator[tuple[Command, Form]]:
        """Each command that is not a fallback, with the `cd` that it needs."""
        inside: Form = ()
        for command in split(line):
            if (target := new_folder(command)) is not None:
                target = relative(target, self.folder).replace("\\", "/")
                if _SCRATCH_FOLDER.match(target) or (self.is_long and target in self.made):
                    return
                within = re.fullmatch(r"\w[\w./-]*", target) and not self.private
                inside = (f"cd {target} &&",) if within else ()
            elif command.words and command.joiner != "||":
                yield command, inside

    def _fed(self, command: Command) -> str:
        """The rest of a pipe, if it acts on what it is given and does not merely filter it."""
        known = self._known(command) if " " in name(command) else None
        return " ".join(["|", *known[2]]) if known and known[1] == Role.ACT else ""

    def _known(self, command: Command) -> tuple[str, Role, Form] | None:
        called = name(command)
        script = called.partition(" ")[0]
        if self.is_long and self._is_experiment(command, script):
            return None
        if _SCRATCH_FOLDER.match(relative(command.words[0], self.folder)) or called.startswith(
            "wellworn"
        ):
            return None
        if (known := head_of(command, guarded=self.private)) is None:
            return None
        if known[0].startswith(f"{called} ") and known[0].split()[-1] in self.handled:
            known = known[0].rpartition(" ")[0], known[1]
        return *known, form_of(command, known[0], self.folder, guarded=self.private)

    def _is_experiment(self, command: Command, script: str) -> bool:
        """Whether it runs a script that was only just written, or works in a folder just made."""
        if {script, f"{script}.py"} & self.written:
            return True
        roots = {re.split(r"[./]", word.rpartition("=")[2])[0] for word in command.words}
        return command.program not in ("git", "mkdir") and bool(roots & self.made)

    def _add(self, step: Step, found: list[tuple[str, Role, Form]]) -> None:
        if not found:
            return
        verdict = verdict_of(step)
        error = error_of(step) if verdict in ("failed", "wrong") and not self.private else ""
        said = description(step.input.get("description")) if step.command is not None else ""
        said = said or label(step.note)
        main = [head for head, role, _ in found if role != Role.AID]
        for head, role, form in found:
            alone = main == [head]
            # Of several commands on a line that failed, only one that the error names is blamed.
            blamed = alone or (bool(error) and head.split()[-1] in error)
            self.run.moves.append(
                Move(
                    head,
                    role,
                    form,
                    len(self.run.requests) - 1,
                    step.action,
                    verdict if blamed or verdict == "worked" else "unknown",
                    said if alone and not self.private else "",
                    error if blamed else "",
                    self.correction if head.split()[0] in self.correction else "",
                )
            )


def _handled(episode: Episode) -> set[str]:
    """The request's words that several programs are given. They are values, not subcommands."""
    given = {
        (word, command.program)
        for step in episode.steps
        for command in split(step.command or "")
        for word in command.words[1:]
    }
    programs = Counter(word for word, _ in given)
    return {word for word in episode.goal.split()[1:20] if programs[word] > 1}


def _new_folders(mkdir: Command) -> Iterator[str]:
    """The top-level folders that it makes. `-p` may pass through some that were there."""
    for word in mkdir.words[1:]:
        top, _, below = word.partition("/")
        if top[:1].isalpha() and (not below or _SCRATCH_NAME.search(top)):
            yield top
