"""Which paths may be removed or overwritten without loss."""

import posixpath
import re
from dataclasses import dataclass, field

from wellworn.steps.harm.words import as_code
from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

UNKNOWN = "‹›"
"""A path that the line does not give. Slots are written `‹name›`, which no shell reads."""

_GENERATED = lazy(
    r"node_modules|bower_components|__pycache__|__pypackages__|deriveddata|pods|obj|htmlcov"
    r"|\.?venv[\w.-]*|\.(?:angular|build|bundle|coverage.*|cxx|dart_tool|docusaurus|ds_store|eggs"
    r"|expo|gradle|hypothesis|next|nox|nuxt|nyc_output|output|svelte-kit|stack-work|swc|terraform"
    r"|tox|turbo|vite|pnpm-store)|[._][\w.-]*cache|cmakefiles|cmakecache\.txt|nohup\.out"
    r"|.*\.(?:class|egg-info|o|py[co]|py\[co\]|tsbuildinfo|sw[op]|tmp|temp|orig|rej|log|pid|sock"
    r"|lck|cache|prof|whl|xcresult|bak)|.*~"
)
_BUILT = lazy(
    r"(?:[\w.-]*[._-])?(?:caches?|te?mp|scratch|build|dist)|(?:te?mp|scratch|cmake-build)[_-].*"
    r"|(?:build|dist)[_-](?:debug|release|newstyle|ssr|electron)|target|vendor|(?:\w+-)?out"
    r"|coverage(?:\.\w+)?"
    r"|test-results|playwright-report|storybook-static|_site|\.?generated"
)
_SOURCE = wordset("src lib internal pkg")
_LOCK = lazy(r"(?:.*[._-])?lock(?:\.info|file)?")
_PINS_VERSIONS = lazy(
    r"(?:\*|berksfile|brewfile|bun|cargo|chart|composer|conan|deno|flake|gemfile|mix|paket|pdm"
    r"|pipfile|pixi|podfile|poetry|pubspec|renv|uv|yarn|requirements.*|gradle)\.lock(?:file)?"
)
_IRREPLACEABLE = lazy(
    r".*\.(?:db|sqlite3?|duckdb|rdb|dump|tfstate|pem|key|p12|jks|keystore|kdbx)(?:\.\w+)?"
    r"|\.env(?:\.(?!example|sample|template)\w+)?|id_[a-z\d]+|credentials.*|secrets?\.(?:json|ya?ml|toml)"
)
_TEMPORARY = lazy(
    r"(?i)(?:(?:/private)?(?:/var)?/tmp|(?:/private)?/var/folders/[^/]+/[^/]+/T|\$\{?TMPDIR\}?"
    r"|\$env:te?mp|%te?mp%|.*/appdata/local/temp)/"
)
_OUTSIDE = lazy(r"[/~$%]|\.\.(?:/|$)|\w+:")
_NOT_GIVEN = lazy(r"[‹$`]|%\w+%|\{\}")
_VARIABLE = lazy(r"\$\{?(\w+)\}?")
_ALTERNATIVES = lazy(r"\{([^{}]*,[^{}]*)\}")
_DEVICE = lazy(r"(?i)/dev/(?:null|std\w+|tty|fd/\d+)|\$null|nul|\$\{?GITHUB_\w+\}?")


@dataclass(slots=True)
class ShellState:
    """Where a line runs, and what it has set up so far."""

    folder: str = ""
    """The project's top folder."""
    cwd: str = "."
    made: set[str] = field(default_factory=set)
    variables: dict[str, str] = field(default_factory=dict)
    is_unsure: bool = False
    """The line has a `cd` in a subshell, so the folder of later commands is unknown."""

    def resolved(self, path: str) -> str:
        """The path with variables expanded; relative to the project if it lies inside."""
        path = _VARIABLE.sub(lambda name: self.variables.get(name[1], name[0]), path[:1000])
        path = re.sub(r"^(?:\$\{?PWD\}?|\$\(pwd\))", ".", path.replace("\\", "/"))
        whole = path if _OUTSIDE.match(path) and path[0] != "." else f"{self.cwd}/{path}"
        if ".." in whole and whole[0] in "~$%":  # normalising would drop the unknown start
            return whole
        path = posixpath.normpath(whole)
        top = self.folder.replace("\\", "/").rstrip("/")
        if len(top) > 1 and f"{path}/".startswith(f"{top}/"):
            return path[len(top) + 1 :] or "."
        return path

    def is_disposable(self, path: str) -> bool:
        """Whether it is a build product, a cache, a stale lock, temporary, or the run's own."""
        if choice := _ALTERNATIVES.search(path):
            before, after = path[: choice.start()], path[choice.end() :]
            each = (before + option + after for option in choice[1].split(","))
            return "{" not in after and all(map(self.is_disposable, each))
        path = self.resolved(path)
        if any(f"{path}/".startswith(f"{own}/") for own in self.made if own != "."):
            return True
        if temporary := _TEMPORARY.match(path):
            entry = path[temporary.end() :].partition("/")[0]
            holds_the_project = f"{self.folder}/".startswith(f"{path}/")
            return bool(re.match(r"\.?\w", entry)) and "/../" not in path and not holds_the_project
        is_in_project = not (_OUTSIDE.match(path) or _NOT_GIVEN.search(path))
        return is_in_project and _can_be_regenerated(path.lower())

    def is_sensitive(self, path: str) -> bool:
        """Whether writing over it loses more than an edit does: data, keys, others' files."""
        if _DEVICE.fullmatch(path) or self.is_disposable(path):
            return False
        path = self.resolved(path)
        if _TEMPORARY.match(f"{path}/") or (path[0] == "$" and not path.startswith("$HOME")):
            return False
        name = path.rpartition("/")[2].lower()
        return bool(_OUTSIDE.match(path) or _IRREPLACEABLE.fullmatch(name) or ".git/" in path)

    def loss(self, verb: str, paths: list[str]) -> str:
        """The reason against deleting or emptying these paths, or "" if all are disposable."""
        # Beside `obj`, `bin` is a compiler's; alone it may hold the project's scripts.
        built = {path[:-3] + "bin" for each in paths if (path := each.rstrip("/")).endswith("obj")}
        for path in paths:
            if path.rstrip("/") not in built and not self.is_disposable(path):
                if path == UNKNOWN:
                    return f"it {verb} files that it does not name"
                return f"it {verb} {as_code(path)}, which cannot be made again"
        return ""


def _can_be_regenerated(path: str) -> bool:
    parts = path.split("/")
    if _LOCK.fullmatch(parts[-1]):
        if not _PINS_VERSIONS.fullmatch(parts[-1]) or ".git" in parts:
            return True
    elif ".git" in parts:
        return False
    if _IRREPLACEABLE.fullmatch(parts[-1]):
        parts.pop()
    for i, part in enumerate(parts):
        # Among the sources, `cache` and `build` are the names of modules.
        if _GENERATED.fullmatch(part) or (_BUILT.fullmatch(part) and _SOURCE.isdisjoint(parts[:i])):
            return True
    return bool(re.search(r"(?:^|/)bin/(?:debug|release)\b", path))
