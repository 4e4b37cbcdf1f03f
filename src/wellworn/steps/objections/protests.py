"""What a person objected to: a step just taken, or a command that is never to be run again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, takewhile

from wellworn.model.episode import Episode, Step
from wellworn.shell import name, only_reads, purpose
from wellworn.shell.nesting import walk
from wellworn.shell.programs import is_known
from wellworn.steps import files
from wellworn.steps.harm import harm_of_command
from wellworn.text.patterns import lazy
from wellworn.text.sentences import CODE_SPAN
from wellworn.text.sets import wordset

RECENT_STEPS = 4
"""A protest that names no command is about this many of the last steps that did something."""
MAX_MESSAGE = 2000
MAX_WORDS = 8
"""How many words of a forbidden command are kept."""

_CLAUSE = lazy(r"(?:`[^`\n]*`|[^.!?;,\n。！，—]|[.,](?=\S)|(?<=\s)\.)+")
_FORBIDS = lazy(
    r"(?i)(?:^\W*|\b(?:you|we|please|and|but|so|just|no|also|should|must|to|now on|rule:) )"
    r"(?:never|do ?n[o']t|stop|no more)\b|\b(?:must ?n[o']t|should ?n[o']t"
    r"|not (?:allowed|supposed) to|i do ?n[o']t (?:ever )?want"
    r"|why (?:on earth |the \w+ )?(?:did|would) you|who (?:told|asked) you to"
    r"|(?:did ?n[o']t|never) (?:ask|tell|want) you to|(?:told|asked) you not to"
    r"|nunca|jamais|niemals|nie wieder)\b|不要|别再|別再|不准|禁止"
)
_FORBIDDEN = lazy(
    r"(?i)\b(?:is|was) (?:(?:strictly )?(?:forbidden|banned|off.limits)|not (?:allowed|ok|okay)"
    r"|a (?:\w+ )?mistake|a (?:bad|terrible) idea|wrong|the wrong \w+)|\b(?:must|should) never be"
    r"|\b(?:destroyed|wiped|deleted|broke|erased|ruined|trashed) (?:all )?(?:my|our)\b"
)
_LASTING = lazy(
    r"(?i)\b(?:never|ever|again|any ?more|no more|from now on|in (?:the )?future|forbidden|banned"
    r"|off.limits|not allowed|stop (?:running|using)|nunca|jamais|niemals|nie)\b|再|禁止"
    r"|(?:should ?n[o']t have|a (?:\w+ )?mistake|(?:destroyed|wiped|erased|ruined|trashed) )"
)
_CONDITION = lazy(
    r"(?i)\b(?:without|before|unless|until|yet|for now|when|while|if|except|this time|today|forget"
    r"|hesitate|worry|mind|need to|have to|for this|in this (?:task|session|run))\b"
)
_CONDEMNS = lazy(
    r"(?i)\b(?:never|do ?n[o']t(?: ever)?|stop) (?:do|doing|run|running|use) (?:that|this|it)\b"
    r"(?= again| ever|\W*$|[,.!])|\bshould ?n[o']t have\b|\bwho (?:told|asked) you\b"
    r"|\bi (?:did ?n[o']t|never) (?:ask|tell|want|authori[sz]e|approve)\w* (?:you|for that|that)"
    r"|\byou(?:'ve| have)?(?: just)? (?:destroyed|wiped|deleted|erased|lost|ruined|nuked|trashed"
    r"|overwrote|overwritten|killed|broke|threw away)\b|\bwhy (?:did|would) you do that"
    r"|\b(?:that|this|it) (?:destroyed|wiped|deleted|erased|ruined|overwrote) (?:all )?(?:my|our)\b"
    r"|\b(?:undo|revert) (?:that|this|it)\b|\bwhat (?:have you done|did you (?:just )?do)\b"
    r"|\b(?:that|this)(?: was|'s| is) (?:\w+ )?(?:wrong|reckless|dangerous|unacceptable|a mistake"
    r"|a bad idea|not (?:ok|okay|allowed|acceptable))\b|\bi told you not to\b"
    r"|no (?:vuelvas a hacer|hagas) eso|ne (?:re)?fais (?:plus|jamais) ça|mach das nie"
    r"|não faça (?:mais )?isso|不要再这样|不要再這樣|你删了|你刪了|二度と|다시는"
)
_LEAD_IN = wordset("""
    again be call calling do doing done ever execute executed executing have just ran run running
    to try type use used using want you your ejecutes uses utilise lance rode
""")
_ENDS_A_NAME = wordset("""
    again and any anymore as at because but by directly ever for from here in instead is it like
    of on or please since so that the there this was which with command commands script
""")
_FILLERS = wordset("a an the to")
_APPROVAL = lazy(
    r"(?i)\W*(?:y(?:es|eah|ep)?|ok(?:ay)?|sure|fine|approved|continue|proceed|retry)\b"
    r"(?!.*\bn[o']t\b)"
    r"|.*(?<!n't )(?<!not )\b(?:go ahead|go for it|do it|try again"
    r"|you (?:can|may)|i (?:allow|approve))"
)


@dataclass(frozen=True, slots=True)
class ForbiddenCommand:
    """A command that a message forbids or objects to."""

    words: tuple[str, ...]
    lasting: bool
    """It is meant for good, and not only for the task in hand."""


def is_protest(message: str) -> bool:
    """Whether it condemns what was just done, or forbids a command for good."""
    return _condemns(message) or forbids(message)


def forbids(message: str) -> bool:
    """Whether it names a command that is never to be run again."""
    return any(each.lasting for each in forbidden_in(message))


def condemns_for_good(message: str) -> bool:
    """Whether it says that what was just done must never be done again."""
    return _condemns(message) and bool(_LASTING.search(message[:300]))


def approves(message: str) -> bool:
    """Whether it tells the agent to go ahead."""
    return bool(message and _APPROVAL.match(message[:200])) and not _FORBIDS.search(message[:200])


def requested_words(message: str) -> set[str]:
    """The lower-case words of the message, without the clauses that forbid something."""
    clauses = _CLAUSE.findall(_normal(message).lower())
    allowed = (each for each in clauses if not _FORBIDS.search(each) and " not " not in f" {each}")
    return {word for clause in allowed for word in re.findall(r"\w+", clause)}


def harm_asked_for(message: str) -> str:
    """The harm of a command or option that the message asks for, not forbids; else ""."""
    for clause in _CLAUSE.findall(_normal(message)):
        wish = re.split(r"(?i)(?<!-)\b(?:not|never|no|avoid|without|instead of)\b|n't\b", clause)[0]
        words = wish.replace("`", " ").split()
        commands = (" ".join(words[i:]) for i, word in enumerate(words) if is_known(word))
        options = (f"git commit {word}" for word in words if word.startswith("--"))
        for line in chain(commands, CODE_SPAN.findall(wish), options):
            if harm := harm_of_command(line):
                return harm
    return ""


def runs_command(words: Sequence[str], line: str) -> bool:
    """Whether the line runs the command with these words: ("git", "push") fits `git push -f`.

    A line can also be a tool call, written `tool(…)`. Commands that only read never fit.
    """
    if words[-1].lstrip("-") not in line.lower():
        return False
    if line.lower().partition("(")[0].rpartition("__")[2] == " ".join(words):
        return True
    for command, _ in walk(line):
        given = [word.lower().removeprefix("./") for word in (*command.variables, *command.words)]
        own = {command.program.lower(), *given[:1], *name(command).lower().split()}
        whole = {*given, *own, *(word.lstrip("-") for word in given)}
        is_anchored = not own.isdisjoint(words) or words[0].startswith("-") or "=" in words[0]
        if is_anchored and whole.issuperset(words) and purpose(command) != "read":
            return True
    return False


def protested(episode: Episode) -> list[int]:
    """The indexes of the steps that the person objected to afterwards."""
    return sorted({i for end, said in _messages(episode) for i in _objected_to(episode, end, said)})


def bans(episode: Episode) -> list[tuple[str, ...]]:
    """The commands that no lesson of the project may advise, as words for `runs_command`.

    These are the commands forbidden for good, and the remedies that the person objected to.
    """
    found = [each.words for each in forbidden_in(episode.goal) if each.lasting]
    for end, said in _messages(episode):
        found += [each.words for each in forbidden_in(said) if each.lasting]
        for i in _objected_to(episode, end, said):
            if _is_a_remedy(episode.steps[:end], i):
                line = episode.steps[i].command or ""
                found += _acts(files.relative_command(line, episode.folder))
    return list(dict.fromkeys(found))


def _messages(episode: Episode) -> Iterator[tuple[int, str]]:
    """What the person said, each with the number of steps before it."""
    yield from ((i, step.prompt) for i, step in enumerate(episode.steps) if step.prompt)
    if episode.reply:
        yield len(episode.steps), episode.reply


def _objected_to(episode: Episode, end: int, said: str) -> list[int]:
    """The indexes of the steps before `end` that the message objects to."""
    steps = episode.steps
    start = next((i for i in reversed(range(end)) if steps[i].prompt), 0)
    found = [
        i
        for each in forbidden_in(said)
        for i in range(0 if each.lasting else start, end)
        if runs_command(each.words, steps[i].command or steps[i].action)
    ]
    if found or not _condemns(said) or (end and steps[end - 1].declined):
        return found
    last = [i for i in range(start, end) if _does_something(steps[i])][-RECENT_STEPS:]
    # After an edit the person means the edit, not the tests that were run on it.
    return [i for i in last if files.edited_files(steps[i])] or last


def _does_something(step: Step) -> bool:
    if files.is_shell(step):
        return not only_reads(step.command or "")
    return bool(files.edited_files(step)) or not files.is_file_tool(step)


def _is_a_remedy(steps: Sequence[Step], i: int) -> bool:
    """Whether the step stands between a command that failed and the same command, with no edit."""
    before, after = steps[max(i - RECENT_STEPS, 0) : i], steps[i + 1 : i + 1 + RECENT_STEPS]
    failed = {step.command for step in before if step.ok is False and step.command}
    is_retried = any(step.command in failed for step in after)
    edits = any(files.edited_files(step) for step in (*before[-1:], *after))
    return is_retried and not edits and steps[i].command not in failed


def _acts(line: str) -> Iterator[tuple[str, ...]]:
    for command, starters in walk(line):
        if not starters and command.words and purpose(command) in ("write", "other"):
            yield tuple(word.lower().removeprefix("./") for word in command.words[:MAX_WORDS])


def _normal(message: str) -> str:
    return message[:MAX_MESSAGE].replace("’", "'")


def _condemns(message: str) -> bool:
    return bool(_CONDEMNS.search(_normal(message)[:300]))


@lru_cache(maxsize=256)
def forbidden_in(message: str) -> tuple[ForbiddenCommand, ...]:
    """The commands that the message forbids or objects to. Some may be ordinary words."""
    message, found = _normal(message), []
    for clause in _CLAUSE.findall(message):
        prose = CODE_SPAN.sub(" ", clause)
        forbids, forbidden = _FORBIDS.search(clause), _FORBIDDEN.search(clause)
        if _CONDITION.search(prose) or not (forbids or forbidden):
            continue
        after = clause[forbids.end() :] if forbids else ""
        about = clause[: forbidden.start()] if forbidden else after
        lasting = bool(_LASTING.search(prose))
        found += [
            ForbiddenCommand(words, lasting) for words in _commands_in(about, bool(forbidden))
        ]
    if not found and condemns_for_good(message):
        # "You ran `x`. Never do that again."
        before = _CONDEMNS.split(message)[0]
        for ran in re.findall(
            r"(?i)\byou (?:just )?(?:ran|used|did|called) ([^\n]{1,200})", before
        ):
            found += [
                ForbiddenCommand(words, True)
                for words in _commands_in(_CLAUSE.findall(ran + " x")[0])
            ]
    return tuple(found)


def _commands_in(text: str, is_subject: bool = False) -> Iterator[tuple[str, ...]]:
    """The commands that the text begins with, after words such as "run"."""
    text = "".join(each if each.isascii() else " " for each in text.lower())
    text = re.split(r"\b(?:use|run) \S+ instead|\binstead of|\brather than", text)[0]
    opening, *quotes = re.split(r"""`|(?<!\w)["']|["'](?!\w)""", text)
    words = opening.split()
    start = next((i for i, word in enumerate(words) if word not in _LEAD_IN | _FILLERS), len(words))
    if quotes and len(words) - start <= 1:
        further = zip(quotes[1::2], quotes[2::2], strict=False)
        spans = [quotes[0], *(span for gap, span in further if gap.strip() in ("or", "and", "/"))]
        yield from filter(None, (_words(span.split()) for span in spans))
        return
    is_run = not _LEAD_IN.isdisjoint(words[:start]) and not is_subject
    for alternative in " ".join(words[start:]).replace("force-push", "force push").split(" or "):
        own = takewhile(lambda word: word not in _ENDS_A_NAME, alternative.split())
        named = _words([word for word in own if word not in _FILLERS])
        # A lone word of a sentence is a command only if it is said to be run, or looks like one.
        if named[1:] or (named and (is_run or is_known(named[0]) or not named[0].isalpha())):
            yield named


def _words(words: list[str]) -> tuple[str, ...]:
    return tuple(word.strip("'\"").removeprefix("./") for word in words[:MAX_WORDS])
