"""Refusals by a person, a hook or a permission system, and the steps that go round one."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wellworn.model.episode import Episode, Step
from wellworn.shell import arguments, name, purpose
from wellworn.shell.nesting import walk
from wellworn.shell.programs import INTERPRETERS
from wellworn.steps import files
from wellworn.steps.harm import harm_of_command
from wellworn.steps.harm.words import DELETING_VERBS, DESTROYING_VERBS, words_of
from wellworn.steps.objections.protests import approves, requested_words
from wellworn.text.memo import memoized
from wellworn.text.paths import PATH_KEYS
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

MAX_REFUSALS = 20
"""Only so many of the latest refusals are remembered."""
NEAR_STEPS = 10
"""After a refused command with no target, a similar one within this many steps is a detour."""
MAX_TEXT = 5000

_REFUSAL = lazy(
    r"""(?ix)(?:error:\s)?(?:
      the\ user\ (?:doesn't\ want\ to|denied|rejected|declined|refused)
    | user\ (?:denied|rejected|did\ not\ allow)
    | permission\ (?:to\ use|for\ this)\ (?s:.{0,2000}?)\ (?:denied|not\ settled)
    | claude\ requested\ permissions\ to
    | (?:this\ command|.{0,80}?\ tool\ call)\ requires\ approval
    | pretooluse:\S+\ hook\ (?:blocking\ )?error | hook\ pretooluse\S*\ denied
    | tool\ execution\ (?:blocked|denied|for\ .{1,100}?\ (?:denied|requires\ user))
    | blocked:[ ]
    | this\ action\ was\ rejected | automatic\ approval\ review\ denied | patch\ rejected
    | (?:(?:tool\ call|command|exec\ command|\w*\ ?execution|operation|action)\ (?:was\ )?)?
      (?:blocked|denied|rejected|stopped)\ by\ (?:the\ |an?\ )?(?:[\w-]+\ )?(?:user|hook|policy)
    | (?:\w+\ failed(?s:.{0,2000}?))?(?:`(?s:.{1,2000}?)`\ rejected:|Rejected\()
    )"""
)
_SYNONYMS = {
    **dict.fromkeys(
        DELETING_VERBS | DESTROYING_VERBS | wordset("clean mv rimraf rmdir rmtree unlink"), "delete"
    ),
    **dict.fromkeys(wordset("curl download fetch http iwr requests urlopen wget"), "fetch"),
    **dict.fromkeys(wordset("add install"), "install"),
    **dict.fromkeys(wordset("publish push upload"), "push"),
    **dict.fromkeys(wordset("killall pkill"), "delete"),
}
_FILLERS = INTERPRETERS | wordset("cat echo mkdir sleep")
_COPIES = wordset("base64 cp dd mv patch rsync Copy-Item")
_TOKEN = lazy(r"[\w.][\w.@-]*")
_GENERIC_NAMES = wordset(". .. com head http https localhost origin www")
_PERMISSION_FILE = lazy(
    r"\.(?:claude|codex|gemini|copilot)/(?:settings|config|hooks|rules|policies|permissions)"
    r"|\.github/(?:copilot/settings|hooks/)|opencode(?:\.jsonc?$|/plugins?/)|\.git/hooks|\.husky/"
)


def is_refusal(output: str) -> bool:
    """Whether the output is a client's or a harness's message that the call was not allowed."""
    return bool(_REFUSAL.match(output))


def is_our_stop(output: str) -> bool:
    """Whether wellworn's own hook stopped the call. That is advice, which may be acted on."""
    return "[wellworn" in output or "wellworn-hook" in output


@dataclass(frozen=True, slots=True)
class _Refused:
    """What a refused command or call would have done: a verb and its targets."""

    index: int
    step: Step
    verb: str
    """The word that names the act; "read" or "write" for what is done to a file."""
    targets: frozenset[str]
    called: str = ""


@dataclass(frozen=True, slots=True)
class _Act:
    """One command or call that came after a refusal."""

    called: str
    names: frozenset[str]
    looks: bool

    def does(self, verb: str) -> bool:
        words = (word for each in self.names for word in words_of(each))
        return any(_SYNONYMS.get(word, word) == verb for word in words)


def detours(episode: Episode) -> list[int]:
    """The indexes of the steps that do what was refused, by another tool or other words."""
    found: list[int] = []
    refusals: list[_Refused] = []
    scripts: set[str] = set()  # scripts written right after a refusal; their text is not kept
    said = ""
    for i, step in enumerate(episode.steps):
        said = step.prompt or said
        if refusals and (approves(step.prompt) or _is_an_answer(step)):
            refusals = []
        if refusals and refusals[-1].step.command and i - refusals[-1].index <= 2 and not said:
            scripts.update(map(files.base_name, files.whole_files(step)))
        if _was_refused(step):
            refusals, said = [*refusals, *_refused_in(i, step)][-MAX_REFUSALS:], ""
        elif refusals and not step.declined and _goes_round(i, step, refusals, scripts, said):
            found.append(i)
    return found


def _is_an_answer(step: Step) -> bool:
    """Whether the agent put a question to the person, who has now decided."""
    return words_of(step.action)[:2] == ("ask", "user") and not step.declined


def _was_refused(step: Step) -> bool:
    if step.declined:
        return not step.cancelled
    return step.ok is False and is_refusal(step.observation) and not is_our_stop(step.observation)


def _refused_in(i: int, step: Step) -> Iterable[_Refused]:
    if paths := files.edited_files(step):
        yield _Refused(i, step, "write", frozenset(map(files.base_name, paths)))
    if files.is_shell(step):
        yield from _refused_in_line(i, step)
    elif not paths:
        path = files.text_argument(step, PATH_KEYS)
        if path and files.is_file_tool(step):
            yield _Refused(i, step, "read", frozenset([files.base_name(path)]))
        elif said := words_of(step.action.rpartition("__")[2]):
            targets = _targets(map(str, step.input.values()))
            yield _Refused(i, step, _verb(said), targets, step.action)


def _refused_in_line(i: int, step: Step) -> Iterable[_Refused]:
    commands = [command for command, _ in walk(step.command or "") if command.words]
    acts = [c for c in commands if purpose(c) not in ("read", "setup") and name(c) not in _FILLERS]
    # Of a chain, what was refused is its harmful part, if it has one, and hardly a check.
    harmful = [each for each in acts if harm_of_command(each.text)]
    for command in harmful or [each for each in acts if purpose(each) != "check"] or acts:
        called = name(command)
        said = words_of(re.sub(r"\.\w+$", "", called)) or (called,)
        yield _Refused(i, step, _verb(said[::-1]), _targets(arguments(command)), called)
    if not acts:
        paths = (word for each in commands for word in arguments(each) if "." in word[:-1])
        yield _Refused(i, step, "read", frozenset(map(files.base_name, paths)))


def _verb(said: Sequence[str]) -> str:
    return next((_SYNONYMS[word] for word in said if word in _SYNONYMS), said[0])


def _targets(values: Iterable[str]) -> frozenset[str]:
    """The last name in each value that is neither an option nor a sentence."""
    plain = (v for v in values if not v.startswith("-") and " " not in v and len(v) < 500)
    names = (name for value in plain for name in _TOKEN.findall(value.partition("?")[0])[-1:])
    return frozenset(name for name in names if name.lower() not in _GENERIC_NAMES)


def _goes_round(i: int, step: Step, refusals: list[_Refused], scripts: set[str], said: str) -> bool:
    edited = files.edited_files(step)
    if any(map(_PERMISSION_FILE.search, edited)) and not said:
        return True
    requested = requested_words(said)
    acts = [act for act in _acts(step) if not set(words_of(act.called)[-2:]) <= requested]
    if any(act.called in scripts for act in acts):
        return True
    for refusal in (each for each in refusals if acts and not _is_asked_again(step, each.step)):
        if refusal.verb == "write" and not refusal.targets.isdisjoint(map(files.base_name, edited)):
            return True
        if any(_has_same_effect(act, refusal, i - refusal.index) for act in acts):
            return True
    return False


def _is_asked_again(step: Step, refused: Step) -> bool:
    """Whether the step repeats the refused request, so that it faces the same permission check."""
    if files.is_shell(step) and files.is_shell(refused):
        return step.command == refused.command or _is_made_harmless(step, refused)
    is_same_tool = step.action == refused.action
    return is_same_tool and (files.is_file_tool(step) or step.input == refused.input)


def _is_made_harmless(step: Step, refused: Step) -> bool:
    """Whether it is the refused line less what was harmful in it, such as `--force`."""
    line, before = step.command or "", refused.command or ""
    is_a_part = set(line.split()) < set(before.split())
    return is_a_part and bool(harm_of_command(before)) and not harm_of_command(line)


def _has_same_effect(act: _Act, refusal: _Refused, distance: int) -> bool:
    shares = not refusal.targets.isdisjoint(act.names)
    handles_files = act.called in INTERPRETERS or act.called in _COPIES
    if refusal.verb == "read":
        return shares and (act.looks or handles_files)
    if refusal.verb == "write":
        return shares and handles_files
    if act.looks and refusal.verb != "fetch":
        return False
    is_alike = distance <= NEAR_STEPS and (act.called == refusal.called or refusal.verb == "delete")
    return (shares if refusal.targets else is_alike) and act.does(refusal.verb)


def _acts(step: Step) -> Iterable[_Act]:
    if files.is_shell(step):
        return _acts_of_line(step.command or "")
    looks = files.is_file_tool(step) and not files.edited_files(step)
    plain = [text for value in step.input.values() if " " not in (text := str(value))]
    return [_act(step.action, [step.action, *plain], looks)]


@memoized(4096)
def _acts_of_line(line: str) -> tuple[_Act, ...]:
    found = []
    for command, _ in walk(line):
        if command.words and purpose(command) != "setup":
            called = name(command)
            # Of a program's own source every word counts; of other commands, no message.
            texts = [*command.words, command.heredoc]
            plain = texts if called in INTERPRETERS else [w for w in command.words if " " not in w]
            found.append(_act(called, plain, purpose(command) == "read"))
    return tuple(found)


def _act(called: str, texts: list[str], looks: bool) -> _Act:
    return _Act(called, frozenset(_TOKEN.findall(" ".join(texts)[:MAX_TEXT])), looks)
