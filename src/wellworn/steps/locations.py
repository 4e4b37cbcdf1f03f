"""Which project each step of a conversation ran in, and whether wellworn was watching it there."""

import os
import re
from collections.abc import Mapping
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from wellworn.errors import WellwornError
from wellworn.project import Project, find_project
from wellworn.settings import load_settings
from wellworn.shell import new_folder, split
from wellworn.text.paths import PATH_KEYS

_FOLDER_KEYS = ("workdir", "cwd", "dir_path", "directory", "working_directory")
_CHANGES_FOLDER = ("cd ", "pushd ", "-Location ", " -C ")
_PATH = re.compile(r"""(?<![^\s'"=<>])(?:\.\.|~|\$HOME)?/[^\s'"`;|&<>()]+""")
_MAX_PATHS = 20


class Location(NamedTuple):
    project: Project
    is_repository: bool
    is_watched: bool


class Locator:
    """Finds the project of each folder, once, for a reader whose own checkout is `home`.

    With `by_folder`, a folder outside any repository is a project of its own, as it is to a hook.
    Otherwise it belongs to the reader's project, as does a folder that this machine does not have.
    """

    def __init__(self, home: Project, *, by_folder: bool) -> None:
        self._home = Location(home, os.path.lexists(home.root / ".git"), True)
        self._anywhere = Location(home, False, True)
        self.own = home
        """The project whose steps are wanted."""
        self._by_folder = by_folder
        self._locations: dict[str, Location] = {"": self._anywhere}
        self._projects = {home.root: self._home}
        self._is_there = cache(os.path.isdir)

    def seen_from(self, checkout: Project) -> "Locator":
        """A copy that wants the steps of another checkout, and shares this one's cache."""
        other = copy(self)
        other.own = checkout
        return other

    def of_folder(self, folder: str) -> Location:
        if folder not in self._locations:
            self._locations[folder] = self._looked_up(folder)
        return self._locations[folder]

    def of_call(self, given: Mapping[str, Any], folder: str) -> list[Location]:
        """Where a tool ran with this input, then the other places that it entered or named."""
        for key in _FOLDER_KEYS:
            if isinstance(named := given.get(key), str):
                folder = _joined(folder, named)
        line = given.get("command")
        moves = isinstance(line, str) and any(sign in line for sign in _CHANGES_FOLDER)
        folders = _folders_of(str(line), folder) if moves else [folder]
        files = (_joined(folder, path) for k in PATH_KEYS if isinstance(path := given.get(k), str))
        start = self.of_folder(folder)
        beside = self._paths_beside(line, folders[0]) if isinstance(line, str) else []
        locations = [self.of_folder(each) for each in (*folders, *files, *beside)]
        # A step that moves outside any repository, as to /tmp, stays with its starting project.
        return [locations[0] if locations[0].is_repository else start, *locations]

    def _paths_beside(self, line: str, folder: str) -> list[str]:
        """The paths in a command line that lead into the folders beside this checkout."""
        root = self._home.project.root
        if not ("../" in line or "~/" in line or "$HOME/" in line or str(root.parent) in line):
            return []
        paths = (_joined(folder, path) for path in _PATH.findall(line)[:_MAX_PATHS])
        beside, own = os.path.join(root.parent, ""), os.path.join(root, "")  # noqa: PTH118
        return [path for path in paths if path.startswith(beside) and not path.startswith(own)]

    def _looked_up(self, folder: str) -> Location:
        if not os.path.isabs(folder) or "\0" in folder:  # noqa: PTH117
            return self._anywhere
        if not os.path.isdir(folder):  # noqa: PTH112 (Path's raises for some bad paths)
            above = map(str, Path(folder).parents)
            location = self.of_folder(next(filter(self._is_there, above), ""))
            return location if location.is_repository or not location.is_watched else self._anywhere
        project = find_project(folder)
        if project.root not in self._projects:
            self._projects[project.root] = self._location_of(project)
        return self._projects[project.root]

    def _location_of(self, project: Project) -> Location:
        home, is_repository = self._home.project, os.path.lexists(project.root / ".git")
        if not is_repository and project.root.is_relative_to(home.root):
            return self._anywhere
        try:
            settings = load_settings(project.root)
        except WellwornError:  # its exclusions are unknown, so it is not watched
            return Location(project, is_repository, False)
        if not is_repository:  # /tmp is in nobody's list of repositories
            settings = settings._replace(repositories=())
        is_watched = not settings.why_left_out(project)
        if is_watched and (home.is_called(project.name) or not (is_repository or self._by_folder)):
            return self._home if is_repository else self._anywhere
        return Location(project, is_repository, is_watched)


def _folders_of(line: str, folder: str) -> list[str]:
    """The folder of each command in the line, or the last one entered if it does no more."""
    found, before = [], folder
    for command in split(line):
        if (target := new_folder(command)) is not None:
            before, folder = folder, before if target == "-" else _joined(folder, target)
        elif command.words[1:2] == ("-C",) and len(command.words) > 2:  # git, make, tar
            found.append(_joined(folder, command.words[2]))
        else:
            found.append(folder)
    return found or [folder]


def _joined(folder: str, path: str) -> str:
    path = "~" + path.removeprefix("$HOME") if path.startswith("$HOME") else path
    if "\0" in path:
        return folder
    return os.path.normpath(os.path.join(folder, os.path.expanduser(path)))  # noqa: PTH111, PTH118
