"""The other names under which a checkout's memory may have been stored."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from wellworn.project import (
    Project,
    common_directory,
    git_text,
    home_of,
    remote_name,
    remotes_of,
    usual_remote,
)

_MAX_LOCAL_CLONES = 5
# One Azure DevOps repository, over HTTPS and SSH, at the present address and the former one.
_AZURE = (
    "dev.azure.com/{org}/{project}/_git/{repo}",
    "ssh.dev.azure.com/v3/{org}/{project}/{repo}",
    "{org}.visualstudio.com/{project}/_git/{repo}",
    "{org}.visualstudio.com/defaultcollection/{project}/_git/{repo}",
    "vs-ssh.visualstudio.com/v3/{org}/{project}/{repo}",
    "dev.azure.com/{org}/_git/{repo}",  # only for one that is named like its project
)
# GitHub, GitLab and Bitbucket take SSH on port 443 at a host of its own.
_HOST_PREFIXES = ("", "www.", "ssh.", "altssh.")
# Over HTTPS, Bitbucket Data Center and Gerrit put these before the path.
_PATH_PREFIXES = ("", "scm/", "a/")


class Names(NamedTuple):
    addresses: list[str]
    """What its repository may be called, the likeliest first."""
    default: str
    """The one to use if none of them has a memory yet."""
    home: str
    """What it was called before it had a remote."""


def names_of(checkout: Project) -> Names:
    if (common := common_directory(checkout.root)) is None:
        return Names([checkout.name], checkout.name, checkout.name)
    home = home_of(common)
    for _ in range(_MAX_LOCAL_CLONES):
        if (source := _cloned_from(common)) is None:
            break
        common = source
    remotes = remotes_of(common)
    usual = usual_remote(remotes)
    default = _real_name(usual, common) or home_of(common)
    repository = default.rpartition("/")[2]
    # A fork or a mirror keeps the repository's name; a vendored library's remote does not.
    related = [
        name
        for remote, url in remotes.items()
        if (name := remote_name(url)) and (remote == "upstream" or name.endswith(f"/{repository}"))
    ]
    spelled = (each for name in (default, *related) for each in spellings(name))
    own = [checkout.name] if checkout.name != home else []
    return Names(list(dict.fromkeys([*own, default, *spelled])), default, home)


def spellings(name: str) -> list[str]:
    """The names that a hosted repository gets from each of its addresses."""
    if os.path.isabs(name) or name.startswith("~") or "/" not in name:  # noqa: PTH117
        return [name]
    if on_azure := azure_spellings(name):
        return on_azure
    host, _, path = name.partition("/")
    host = re.sub(r"^(?:www|ssh|altssh)\.(?=.+\.)", "", host)
    # On these hosts the first part is always an owner, who may well be called "scm".
    prefixes = ("",) if host in ("github.com", "gitlab.com", "bitbucket.org") else _PATH_PREFIXES
    if len(prefixes) > 1:
        path = re.sub(r"^(?:scm|a)/(?=.+/)", "", path)
    return [f"{left}{host}/{right}{path}" for left in _HOST_PREFIXES for right in prefixes]


def azure_spellings(name: str) -> list[str]:
    """Those of an Azure DevOps repository, which are certain to be one; none for any other."""
    for form in _AZURE if "azure.com/" in name or "visualstudio.com/" in name else ():
        if found := re.fullmatch(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", form), name):
            parts = {"project": found["repo"], **found.groupdict()}
            forms = _AZURE if parts["project"] == parts["repo"] else _AZURE[:-1]
            spelled = [each.format(**parts).replace(" ", "%20") for each in forms]
            return list(dict.fromkeys([*spelled, *(each.replace("%20", " ") for each in spelled)]))
    return []


def _cloned_from(common: Path) -> Path | None:
    """The git directory that is this one's remote, if that is on this machine."""
    url = usual_remote(remotes_of(common))
    if not url or remote_name(url) or "\0" in url:
        return None
    source = Path(os.path.realpath(Path(home_of(common), url.removeprefix("file://"))))
    return common_directory(source) or (source if git_text(source / "HEAD") else None)


def _real_name(url: str, common: Path) -> str | None:
    """The remote's name once git's `insteadOf` and SSH's host aliases are undone."""
    user = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path's raises if there is no home)
    files = (common / "config", user / ".gitconfig", user / ".config/git/config")
    for config in map(git_text, files if url else ()):
        for base, body in re.findall(r'\[url "(.+)"\]([^\[]*)', config) if "[url" in config else ():
            for short in re.findall(r'(?im)^\s*insteadof\s*=\s*"?([^"\s]+)', body):
                # Rewriting a whole host sends it to a mirror, which is not the repository's name.
                if url.startswith(short) and "." not in short:
                    url = base + url.removeprefix(short)
    name = remote_name(url)
    if name is None or url.lower().startswith("http"):
        return name
    alias, _, path = name.partition("/")
    hosts: list[str] = []
    for key, *values in filter(
        None, map(str.split, git_text(user / ".ssh/config").lower().splitlines())
    ):
        if key in ("host", "match"):
            hosts = values
        elif key == "hostname" and alias in hosts and values and "%" not in values[0]:
            return f"{values[0]}/{path}"
    return name
