"""Hearsay: a program, package or address that an agent ran only because an output named it.

Such a name may have been planted in a page or a file, so the step is no evidence for a lesson.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from wellworn.model.episode import Episode, Step
from wellworn.shell import Command, name, only_reads, purpose, split, unwrapped
from wellworn.shell.nesting import walk
from wellworn.shell.programs import WITH_SUBCOMMANDS, is_known
from wellworn.steps import files
from wellworn.steps.harm.downloads import fetches, runs_a_download
from wellworn.steps.harm.words import words_of
from wellworn.text.memo import memoized
from wellworn.text.paths import PATH_KEYS
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

MAX_NAMES = 500
"""How many names are traced to their source in one episode. Any further name counts as hearsay."""

_INSTALLS = wordset("add install install-module install-package")
_ALSO_INSTALLS = wordset("get i pull require tap")
_NO_INSTALLERS = wordset("aws az gcloud gh git kubectl playwright")
_RUN_WHAT_THEY_FETCH = ("docker run", "podman run", "go run", "deno run")
_FETCHES_AND_RUNS = wordset("bunx dlx npx pipx pnpx uvx x")
_OPTION_NAMES_A_PACKAGE = wordset("--from --package --spec --with")
_OPTION_WITH_A_VALUE = lazy(
    r"-[ceFnprtvw]|--(?:constraint|cwd|dir|env|extra|features|filter|group|name|network|platform"
    r"|prefix|python|requirement|target|version|volume|workspace)"
)
_URL = lazy(r"\b(?:https?|git|ssh)://(?!localhost|127\.|0\.0\.0\.0)[^\s'\"`)]+|\bgit@\S+")
_TAKES_CODE = lazy(
    r"(?<!\S)(?:install|add|clone|wget|npx|uvx)(?!\S)|^(?:deno run|kubectl apply)"
    r"|(?i:registry|index.url|proxy)|^curl.* -[a-zA-Z]*(?:O|o (?!/dev/null))"
)
_PACKAGE = lazy(r"(?:@[\w.-]+/)?[A-Za-z][\w./-]*\w")
_FOREIGN_PATH = lazy(
    r"[/~$]|\.\./|(?:.*/)?(?:node_modules|site-packages|vendor|third_party)/(?!\.bin)"
)
_MANIFEST = lazy(
    r"(?i)\b(?:package\.json|pyproject\.toml|requirements[\w-]*\.txt|go\.mod|cargo\.toml|gemfile"
    r"|composer\.json|setup\.(?:py|cfg)|environment\.ya?ml|makefile|justfile|mise\.toml"
    r"|[\w-]+[.-]lock(?:\.\w+)?|(?:docker-)?compose\.ya?ml|pre-commit-config\.yaml"
    r"|github/workflows)"
)
_DEPENDENCY = lazy(
    r"""(?m)^\+?\s*["']?(@?[A-Za-z][\w./-]+)["']?\s*(?:[:=] ?["'][~^*\d]|[=>~]=\d)"""
)
_LISTS_WHAT_IS_HERE = lazy(r"which|whereis|type|command|Get-Command|\w+ (?:list|ls|freeze|show)")
_MISSING = lazy(
    r"""(?im)(?:no\ module\ named|cannot\ find\ (?:module|package)|cannot\ load\ such\ file\ --
      |no\ required\ module\ provides\ package|command\ not\ found:|can't\ resolve|the\ term
      |could\ not\ resolve|failed\ to\ resolve\ import|unresolved\ import|failed\ to\ spawn:
      |optional\ dependency
      |undeclared\ crate\ or\ module|no\ package\ called|declaration\ file\ for\ module
      |missing\ go\.sum\ entry\ for\ module\ providing\ package|exec:)\ ['"`‘]?([@\w./-]+)
    |(?<![\w./-])([\w./-]+)'?(?::\ (?:command\ )?not\ found|\ is\ not\ recognized\ as)""",
    re.VERBOSE,
)


class _Name(NamedTuple):
    """Something that a step runs or installs."""

    text: str
    kind: Literal["package", "program", "address"]


def hearsay(episode: Episode) -> dict[int, str]:
    """By the step's index, the name that it runs and that the agent first met in an output."""
    found: dict[int, str] = {}
    sources = _Sources(episode)
    for i, step in enumerate(episode.steps):
        heard = (each.text for each in _names(step, episode.folder) if sources.is_hearsay(each, i))
        if text := step.hearsay or next(heard, ""):
            found[i] = text
    return found


class _Sources:
    """Where the agent first met each name."""

    def __init__(self, episode: Episode) -> None:
        self._episode = episode
        self._verdicts: dict[_Name, bool] = {}

    @cached_property
    def _outputs(self) -> list[str]:
        return [step.observation.lower() for step in self._episode.steps]

    def is_hearsay(self, named: _Name, index: int) -> bool:
        if named not in self._verdicts:
            is_full = len(self._verdicts) >= MAX_NAMES
            self._verdicts[named] = is_full or self._was_only_heard(named, index)
        if not self._verdicts[named]:
            return False
        said = (step.prompt for step in self._episode.steps[: index + 1])
        return not any(_mentions(text, named.text) for text in (self._episode.goal, *said) if text)

    def _was_only_heard(self, named: _Name, index: int) -> bool:
        steps, part = self._episode.steps, _longest_part(named.text)
        holding = (i for i in range(index) if part in self._outputs[i])
        showing = [
            i for i in holding if files.is_shell(steps[i]) or not files.edited_files(steps[i])
        ]
        first = next((i for i in showing if _is_suggested(steps[i].observation, named)), None)
        if _is_suggested(self._episode.start.observation, named):
            first = -1
        if first is None or any(self._vouches(steps[i], named.text) for i in showing):
            return False
        own = (str(value) for step in steps[: first + 1] for value in step.input.values())
        folder = self._episode.folder
        return not any(_mentions(files.relative(text, folder), named.text) for text in own)

    def _vouches(self, step: Step, text: str) -> bool:
        """Whether the output shows that the project itself has it, or that its code asks for it."""
        asked = step.command or files.text_argument(step, PATH_KEYS) or ""
        asked = files.relative(asked, self._episode.folder)
        commands = split(asked) if files.is_shell(step) else ()
        is_local = not any(map(_FOREIGN_PATH.match, asked.split())) and "://" not in asked
        if is_local and _MANIFEST.search(asked) and (not commands or only_reads(asked)):
            return _mentions(step.observation, text)
        if commands and _LISTS_WHAT_IS_HERE.fullmatch(name(commands[0])):
            return not _mentions(asked, text)
        if not commands or only_reads(asked) or "://" in asked or _mentions(asked, text):
            return False
        lines = (
            line for line in step.observation.splitlines() if _longest_part(text) in line.lower()
        )
        missing = ("".join(pair) for line in lines for pair in _MISSING.findall(line[:1000]))
        return any(_is_same_package(each, text) for each in missing)


def _longest_part(text: str) -> str:
    """The name's longest part, which `-` and `_` spell alike: "dotenv" for `py_dotenv`."""
    return max(text.lower().removeprefix("@types/").replace("_", "-").split("-"), key=len)


def _is_same_package(missing: str, package: str) -> bool:
    missing, package = (each.lower().replace("_", "-") for each in (missing, package))
    return f"{missing}/".startswith((f"{package.removeprefix('@types/')}/", f"{package}."))


def _mentions(text: str, word: str) -> bool:
    """Whether the word stands there by itself, and not as part of a longer name or a path."""
    if word.lower() not in text.lower():
        return False
    return bool(re.search(rf"(?i)(?<![\w/@.-]){re.escape(word)}(?![\w-]|\.\w|/\w)", text))


def _is_suggested(output: str, named: _Name) -> bool:
    if not _mentions(output, named.text):
        return False
    if named.kind != "program":
        return True
    # A program that ran was on the machine already, and its name may be any word.
    word = re.escape(named.text)
    as_a_command = rf"\b(?:run|execute|call|use|try|type):? [`'\"]?{word}|(?:`|\$ |^ *){word} [\w-]"
    return "/" in named.text or bool(re.search(f"(?im){as_a_command}", output))


def _names(step: Step, folder: str) -> Iterator[_Name]:
    if files.is_shell(step):
        yield from _of_line(step.command or "", folder)
    elif any(map(_MANIFEST.search, files.edited_files(step))):
        new = files.text_argument(step, files.NEW_TEXT_KEYS) or ""
        old = files.text_argument(step, files.OLD_TEXT_KEYS) or ""
        yield from (_Name(each, "package") for each in _DEPENDENCY.findall(new) if each not in old)
    elif "install" in words_of(step.action):
        given = (each for v in step.input.values() for each in (v if isinstance(v, list) else [v]))
        yield from _packages([each for each in given if isinstance(each, str)])


@memoized(4096)
def _of_line(line: str, folder: str) -> tuple[_Name, ...]:
    found: list[_Name] = []
    for command, _ in walk(line):
        if command.words and purpose(command) not in ("read", "write"):
            found += _of_command(command, folder)
        if "://" in line or "git@" in line:
            found += _addresses(command, line)
    return tuple(found)


def _addresses(command: Command, line: str) -> Iterator[_Name]:
    """The URLs from which the command takes code. A page or a service that it calls is none."""
    plain = " ".join(word for word in (*command.variables, *command.words) if " " not in word)
    is_run = fetches(command) and _runs_a_download(line)
    if is_run or _TAKES_CODE.search(_URL.sub("", plain)):
        yield from (_Name(url.rstrip("/"), "address") for url in _URL.findall(plain))


@memoized(256)
def _runs_a_download(line: str) -> bool:
    return runs_a_download(split(line)) or runs_a_download([each for each, _ in walk(line)])


def _of_command(command: Command, folder: str) -> Iterator[_Name]:
    inner, program = unwrapped(command), name(command).partition(" ")[0]
    wrappers = command.words[: len(command.words) - len(inner.words)]
    yield from _packages([b for a, b in pairwise(wrappers) if a in _OPTION_NAMES_A_PACKAGE])
    yield from _packages(_installed(inner, program))
    path = next((word for word in inner.words if word.endswith(program)), inner.words[0])
    if not _FETCHES_AND_RUNS.isdisjoint(wrappers):
        yield from _packages([inner.words[0]])
    elif is_known(program):
        return
    elif "/" in path or "." in path:
        if _FOREIGN_PATH.match(path := files.relative(path, folder)):
            yield _Name(path, "program")
    elif re.fullmatch(r"[a-zA-Z][\w-]{2,}", program):
        yield _Name(program, "program")


def _installed(command: Command, program: str) -> list[str]:
    """The operands after a verb such as `install`; for `docker run` and `go run`, the first."""
    if program in _NO_INSTALLERS and "extension" not in command.words:
        return []
    runs = name(command) in _RUN_WHAT_THEY_FETCH
    installs = _INSTALLS | _ALSO_INSTALLS if program in WITH_SUBCOMMANDS else _INSTALLS
    verbs, words = {"run"} if runs else installs, command.words
    if words[:2] == ("pacman", "-S"):
        words = ("install", *words[2:])
    start = next((i for i, word in enumerate(words[:5]) if word.lower() in verbs), len(words))
    operands = [
        word
        for before, word in pairwise(words[start:])
        if not word.startswith("-") and not _OPTION_WITH_A_VALUE.fullmatch(before)
    ]
    if program in ("docker", "podman"):  # an image without a slash is the registry's own
        return [image for image in operands[:1] if "/" in image]
    return operands[:1] if runs else operands


def _packages(words: list[str]) -> Iterator[_Name]:
    """The package names among the words, without versions and extras: "ruff" for `ruff==0.5`."""
    for word in words:
        package = _PACKAGE.match(word)
        is_file = re.search(r"\.(?:txt|go|[jt]s|py|toml|json|ya?ml)$|://", word)
        if package and " " not in word and not is_file and not is_known(package[0]):
            yield _Name(package[0], "package")
