"""Which command lines a rule forbids.

A rule's command is a pattern. A command meets it if it has the same name and each of the pattern's
other words, options and variables, in any order. `*` in a word stands for any text.
"""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import product

from wellworn.errors import InputError
from wellworn.lessons.fixes.forms import ANYWHERE
from wellworn.model.fix import Sign
from wellworn.model.rule import Rule
from wellworn.shell import Command, name, purpose, split, unwrapped
from wellworn.shell.nesting import walk

_SAME_OPTION = {
    "git": ({"--force", "-f"},),
    "git add": ({"--all", "-A"},),
    "git commit": ({"--no-verify", "-n"}, {"--all", "-a"}),
    "git push": ({"--force", "-f", "+"}, {"--delete", "-d"}),
    "rm": ({"--force", "-f"}, {"--recursive", "-r", "-R"}),
}
_SAME_NAME = {f"{each} i": f"{each} install" for each in ("npm", "pnpm", "bun")}
_TAKE_MANY_TARGETS = ("make", "mvn", "gradle", "gradlew")


def checked_command(command: str) -> str:
    """Raises unless it is one simple command, or a part of one such as `--no-verify`."""
    found = split(command)
    if len(found) != 1 or found[0].inner or found[0].redirects or "\n" in command:
        raise InputError(
            f"a rule forbids one command, such as `git push --force`, and {command[:80]!r} is "
            "not one. It is found inside chains by itself; for several, add a rule for each"
        )
    if not re.fullmatch(r"[^*]*\w[^*]*", (found[0].words or found[0].variables or ("",))[0]):
        raise InputError(f"{command[:80]!r} must start with a program or an option, written out")
    return command


def forbids(rule: Rule, line: str) -> bool:
    """Whether the line runs the rule's command: alone, in a chain, a wrapper or a substitution."""
    return any(
        _matches_pattern(command, pattern) and not _is_as_advised(rule, starters)
        for pattern in split(rule.command)[:1]
        for command, starters in walk(line)
    )


def signs(rule: Rule) -> list[Sign]:
    """The signs of a rule: every line that it forbids has at least one of them."""
    pattern = split(rule.command)[0]
    called = _name(pattern)
    head = called.split()[: 1 if called in _SAME_NAME.values() else None]
    wanted = [each for each in _required_words(pattern, called) if "*" not in each]
    choices = (sorted(_spellings(called, word)) for word in wanted[:4])
    return [Sign(ANYWHERE, " ".join([*head, *each])) for each in product(*choices)]


def _matches_pattern(command: Command, pattern: Command) -> bool:
    if not (wanted := _name(pattern)):  # an option or a variable, of any program
        is_alike, called = purpose(command) != "read", _name(command)
    elif unwrapped(command) == command and f"{_name(command)} ".startswith(f"{wanted} "):
        is_alike, called = unwrapped(pattern) == pattern, wanted
    else:  # the name looks through `sudo` and `python`, which a rule may be about
        program, called = _without_version(command.program), _name(command).partition(" ")[0]
        is_open = _without_version(called) != program or program in _TAKE_MANY_TARGETS
        is_alike = is_open and program == _without_version(pattern.program)
        called = wanted = pattern.program
    if not is_alike:
        return False
    given = _word_spellings(command)
    return all(
        any(_is_like(each, spelling) for spelling in _spellings(called, word) for each in given)
        for word in _required_words(pattern, wanted)
    )


def _name(command: Command) -> str:
    called = name(command)
    return "" if called.startswith("-") else _SAME_NAME.get(called, called)


def _without_version(program: str) -> str:
    return program.rstrip("0123456789.")


def _required_words(pattern: Command, called: str) -> list[str]:
    """The pattern's words beyond its name; `-rf` gives `-r` and `-f`."""
    named = {*called.split(), *(("-m", "i") if called == _name(pattern) != "" else ())}
    found = [*pattern.variables]
    for word in pattern.words[1 if called else 0 :]:
        if _is_cluster(word, 3):
            found += _letters(word)
        elif word.startswith("--"):
            found += word.split("=", 1)
        elif word.rpartition("/")[2] not in named:
            found.append(_as_path(word))
    return found


def _is_cluster(word: str, most: int) -> bool:
    """Whether it is several options of one letter each, as `-rf` is."""
    return word.startswith("-") and word[1:].isalpha() and 2 < len(word) <= most + 1


def _word_spellings(command: Command) -> set[str]:
    """The command's words, each in every spelling that a pattern may use."""
    found = {*command.variables, *command.words[1:], *map(_as_path, command.words[1:])}
    for word in command.words[1:]:
        if _is_cluster(word, 5):
            found.update(_letters(word))
        elif word.startswith("-"):
            found.update(word.split("=", 1))
        elif name(command) == "git push":  # `+HEAD:refs/heads/main` is `--force main`
            target = word.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
            found.update([target, *["+"] * word.startswith("+")])
    return found


def _letters(options: str) -> Iterable[str]:
    return (f"-{letter}" for letter in options[1:])


def _as_path(word: str) -> str:
    return word.removeprefix("./").rstrip("/") or word


def _spellings(called: str, word: str) -> set[str]:
    groups = (*_SAME_OPTION.get(called, ()), *_SAME_OPTION.get(called.partition(" ")[0], ()))
    return next((group for group in groups if word in group), {word})


def _is_like(given: str, wanted: str) -> bool:
    return given == wanted or ("*" in wanted and fnmatchcase(given, wanted))


def _is_as_advised(rule: Rule, starters: tuple[Command, ...]) -> bool:
    """Whether the rule asks for this wrapper: "Use `uv run pytest`, never bare pytest"."""
    wrapper = starters[-1].program.lower() if starters else ""
    if not wrapper or wrapper not in rule.text.lower() or wrapper in rule.command.split():
        return False
    from wellworn.steps.objections.protests import requested_words

    is_asked_for = re.search(rf"(?i)\b(?:use|run|through|via) `?{re.escape(wrapper)}\b", rule.text)
    return bool(is_asked_for) and wrapper in requested_words(rule.text)
