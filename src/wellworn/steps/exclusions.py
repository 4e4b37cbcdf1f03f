"""The steps that the settings keep out of memory: `exclude_tools` and `exclude_paths`."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from wellworn.model.episode import Episode, Step
from wellworn.settings import Settings
from wellworn.shell import split

_WORD = re.compile(r"""[^\s"'`=,;|&<>()\[\]{}]+""")
_LINE_NUMBER = re.compile(r":\d.*|[:.]$")
_LONGEST_PATH = 1_000


def without_excluded(episode: Episode, settings: Settings) -> Episode:
    """The episode without its excluded steps. Their prompts and offers move to the next step."""
    if not (settings.exclude_tools or settings.exclude_paths):
        return episode
    kept: list[Step] = []
    prompts: list[str] = []
    offers: list[str] = []
    for step in episode.steps:
        prompts += filter(None, [step.prompt])
        offers += step.offers
        if not is_excluded(step, episode.folder, settings):
            step = replace(step, prompt="\n".join(prompts), offers=tuple(offers))
            kept.append(_without_excluded_lines(step, episode.folder, settings.exclude_paths))
            prompts, offers = [], []
    return replace(episode, steps=tuple(kept))


def is_excluded(step: Step, folder: str, settings: Settings) -> bool:
    tool = step.action.lower()
    return any(fnmatchcase(tool, pattern.lower()) for pattern in settings.exclude_tools) or any(
        _names_one(text, folder, settings.exclude_paths, shell=text == step.command)
        for text in _texts(step.input)
    )


def _without_excluded_lines(step: Step, folder: str, patterns: tuple[str, ...]) -> Step:
    """The step without output lines such as `secrets/key.txt:3: …`, which a search prints."""
    lines = step.observation.split("\n")
    kept = (line for line in lines if not _names_one(line.partition(":")[0], folder, patterns))
    return replace(step, observation="\n".join(kept))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts([*value, *value.values()])
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts(item)


def _names_one(text: str, folder: str, patterns: tuple[str, ...], *, shell: bool = False) -> bool:
    """Whether the text names a path that one of the patterns excludes."""
    if not patterns or not text:
        return False
    # A bare name counts as an argument, and not as a word in a sentence.
    arguments = (word for command in split(text) for word in command.words) if shell else ()
    inside = (word for word in _WORD.findall(text) if re.search(r"[/\\.]\w|/$", word))
    words = {word for word in (text, *arguments, *inside) if len(word) <= _LONGEST_PATH}
    paths = [_resolved(_LINE_NUMBER.sub("", word), folder) for word in words]
    return any(fnmatchcase(f"{path}/", _glob(pattern)) for pattern in patterns for path in paths)


def _glob(pattern: str) -> str:
    """The pattern for `fnmatch`: `secrets` gives `*/secrets/*`, and `/etc` gives `/etc/*`."""
    path = _plain(pattern).removeprefix("./").removeprefix("**/").removesuffix("/**").rstrip("/")
    return f"{path}/*" if path.startswith("/") else f"*/{path}/*"


def _resolved(word: str, folder: str) -> str:
    return posixpath.normpath(posixpath.join("/", _plain(folder), _plain(word)))


def _plain(path: str) -> str:
    path = re.sub(r"^(?:~|\$HOME)(?=/|$)", lambda _: Path.home().as_posix(), path)
    return re.sub(r"^(?=[a-z]:/)", "/", path.replace("\\", "/").lower())
