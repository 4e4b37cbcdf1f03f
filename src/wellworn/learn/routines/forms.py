"""A command's form: its words, with slots where the values of one occasion were."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count, pairwise

from wellworn.learn.checks import job_of
from wellworn.shell import Command, name
from wellworn.steps.files import base_name, relative, relative_command
from wellworn.text.paths import is_absolute
from wellworn.text.sets import wordset
from wellworn.text.slots import SLOT
from wellworn.text.values import Where, without_values
from wellworn.text.words import parts, spaced

Form = tuple[str, ...]

MAX_WORDS = 24
MAX_WORD, MAX_QUERY = 70, 160
_TAKES_A_QUERY = wordset("-c -e --command --eval --query")
_DISPLAY_OPTIONS = wordset("--jq --template --format --pretty")
"""These take a value, and only shape the output for the question of the moment."""
_SLOT_NAMES = {
    "-am": "message", "-m": "message", "-k": "pattern", "-run": "pattern", "-t": "name",
    "-o": "output", "-b": "branch", "--base": "base", "--head": "branch",
    "--branch": "branch", "--json": "fields",
}  # fmt: skip
LASTING_NAMES = re.compile(r"origin|upstream|(?:(?:origin|upstream)/)?(?:main|master|develop)|HEAD")
_TAKES_A_BRANCH = wordset("checkout fetch merge pull push rebase switch")
_TAKES_A_PACKAGE = re.compile(
    r"(?:p?npm|yarn|bun|cargo|pip|uv|poetry|bundle|composer|go) "
    r"(?:add|get|install|remove|tree|up|update|upgrade|why)"
)
_PERSONAL = re.compile(r"^(?:/(?:home|Users|root|private|tmp|var/folders|workspace)\b|[A-Za-z]:)")
_SETTING = re.compile(r"((?:([\w-]+)=){1,2})(.*)", re.DOTALL)
_ID_IN_PATH = re.compile(r"([a-z]+?)s?/(?:\d+|\$\{?\w+\}?|\$\(.*\))(?=[/?\"']|$)")


def form_of(command: Command, head: str, folder: str, *, guarded: bool) -> Form:
    """The command's form. If `guarded`, it keeps only the head and the names of options."""
    called = name(command)
    typed = _without_display_options(command.variables + command.written, called)
    typed += next((pair for pair in command.redirects if _keeps_output(*pair)), ())
    form: list[str] = []
    for word in typed[:MAX_WORDS]:
        before = form[-1] if form else ""
        if guarded:
            starts = head.split()[0] not in (each.rpartition("/")[2] for each in form)
            form.append(word if starts and word.isalnum() else _guarded(word, before, head))
        else:
            is_program = len(form) == len(command.variables)
            local = (relative_command if is_program else relative)(word, folder)
            form.append(_general(local, before, called))
    return told_apart(form, typed, head, has_list=guarded)


def _keeps_output(operator: str, target: str) -> bool:
    """Whether a redirect is part of the job, and not a way to get the output out of sight."""
    return operator in ("<", ">", ">>") and not re.match(
        r"/dev/|/tmp/|.*\.(?:log|out|txt)$", target
    )


def _without_display_options(words: Form, called: str) -> Form:
    dropped = _DISPLAY_OPTIONS | ({"-C"} if called.startswith("git ") else set())
    if called.startswith("gh "):
        dropped |= {"-q"}
    kept, skip = [], False
    for word in words:
        if not skip and word.partition("=")[0] not in dropped:
            kept.append(word)
        skip = not skip and word in dropped
    return tuple(kept)


def _guarded(word: str, before: str, head: str) -> str:
    if word in ("<", ">", ">>"):
        return word
    if word.rpartition("/")[2] in head.split():
        return word.rpartition("/")[2] if is_absolute(word) else word
    if option := re.fullmatch(r"(--?[a-zA-Z][a-z-]*|[A-Z_]+(?==))(=.*)?", word, re.S):
        return option[1] + ("=" + slot_for("", option[1]) if option[2] else "")
    return slot_for("", before, head)


@lru_cache(maxsize=4_096)
def _general(word: str, before: str, called: str) -> str:
    """The word, or a slot if it is one occasion's. Of `key=value`, only the value changes."""
    if setting := _SETTING.fullmatch(word.lstrip("\"'")):
        keys, key, value = setting.groups()
        is_small = value.isdigit() and len(value) < 3
        general = value if is_small else _general_value(value, key, called)
        return word if general == value else f"{keys}{general}"
    return _general_value(word, before, called)


def _general_value(word: str, before: str, called: str) -> str:
    bare = word.strip("\"'")
    if called.startswith("git ") and (slot := _git_slot(bare, before, called.split()[1])):
        return slot
    if before in ("--base", "--head", "--branch") and not LASTING_NAMES.fullmatch(bare):
        return slot_for(bare, before)
    if _PERSONAL.match(bare):
        return base_name(bare) if not before else slot_for(bare, before)
    if bare.isdigit():
        return _number(word, before, called)
    word = _ID_IN_PATH.sub(lambda found: f"{found[0].partition('/')[0]}/<{found[1]}_id>", word)
    is_query = before in _TAKES_A_QUERY and len(word) <= MAX_QUERY
    too_long = not is_query and (len(word) > MAX_WORD or _is_prose(bare, before, called))
    if too_long or "\n" in word or "$(" in word or bare.endswith("…"):
        return slot_for(bare, before)
    return without_values(word, Where.COMMAND)


def _git_slot(word: str, before: str, verb: str) -> str:
    """A slot for a branch or a commit's files, which are new every time; else ""."""
    if without_values(word, Where.COMMAND) in ("<version>", "v<version>") and "-" not in word:
        return ""
    if before in ("", "git") or word.startswith("-") or LASTING_NAMES.fullmatch(word):
        return ""
    if verb == "add" and word != ".":
        return "<files>"
    if verb in ("cherry-pick", "revert"):
        return "<commit>"
    if verb in _TAKES_A_BRANCH and before != "-m":
        return "origin/<branch>" if word.startswith("origin/") else "<branch>"
    return ""


def _is_prose(value: str, before: str, called: str) -> bool:
    return len(value.split()) > 3 or (before in ("-m", "-am") and called.startswith("git "))


def _number(word: str, before: str, called: str) -> str:
    if before.startswith("-"):
        return word if len(word) < 5 else slot_for(word, before)
    head = called.split()
    return f"<{head[1]}_id>" if len(head) > 2 else word if len(word) < 3 else "<number>"


def slot_for(value: str, before: str, head: str = "") -> str:
    """A name for what stands here, from the option before it or else from how the value looks."""
    if before in _SLOT_NAMES and (before != "-m" or not head or head.startswith("git ")):
        return f"<{_SLOT_NAMES[before]}>"
    if _TAKES_A_PACKAGE.fullmatch(head) and not before.startswith("-"):
        return "<package>"
    if value == "." or (re.search(r"[/\\]|\.\w{1,4}$", value) and not re.search(r"[ \[]", value)):
        return "<url>" if "://" in value else "<path>"
    if re.fullmatch(r"--?[a-z][\w-]{2,}|[A-Za-z_]{3,}", before) and before not in head.split():
        return f"<{'_'.join(parts(spaced(before)))}>"
    return "<tests>" if "test" in head and not before.startswith("-") else "<value>"


def told_apart(form: Sequence[str], typed: Sequence[str], head: str, *, has_list: bool) -> Form:
    """The form with a slot of its own for each value that was typed: `<path> <path2>`.

    A list keeps one slot for all its items. Checks and git take lists.
    """
    has_list = has_list or bool(job_of(head)) or head.startswith("git ")
    names: dict[tuple[str, str], str] = {}
    kept = []
    for value, (before, word) in zip(typed, pairwise(["", *form]), strict=False):
        if not (slot := SLOT.search(word)):
            kept.append(word)
        elif word != before or not has_list:
            numbered = (word.replace(slot[0], f"{slot[0][:-1]}{n}>") for n in count(2))
            free = next(each for each in chain([word], numbered) if each not in names.values())
            kept.append(names.setdefault((word, value), free))
    return tuple(kept)
