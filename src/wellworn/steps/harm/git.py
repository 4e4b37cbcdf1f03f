"""The harm of git commands, whose verbs do not say what they destroy."""

import re

from wellworn.steps.harm.words import as_code, safeguard_off
from wellworn.text.patterns import lazy

_UNCOMMITTED = "it discards uncommitted work"
_HISTORY = "it destroys history"
_GLOBAL_VALUE = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_RULES = {
    # For each verb: a pattern of harmful arguments (short flags split up), and the reason.
    "add": (r" (?:-f|--force) ", "it adds files that the project ignores"),
    "branch": (r" -[DMCf] | --force ", "it deletes or moves a branch that may not be merged"),
    "checkout": (
        r"^(?!.* (?:-b|--ours|--theirs) ).* (?:-- \S|\. |\*|\S*\.[a-zA-Z]\w{0,5} |\S+/ )"
        r"| (?:-[fB]|--force) ",
        _UNCOMMITTED,
    ),
    "checkout-index": (r" (?:-f|--force) ", _UNCOMMITTED),
    "clean": (r"^(?!.* (?:-n|--dry-run) )", "it deletes files that git does not hold"),
    "filter-branch": ("", _HISTORY),
    "filter-repo": ("", _HISTORY),
    "gc": (r" --prune=(?:now|all) ", _HISTORY),
    "lfs": (r" migrate (?:import|export) | --force ", _HISTORY),
    "merge": (r" (?:-s |--strategy[= ])ours ", "it drops the other side's changes"),
    "mv": (r" (?:-f|--force) ", _UNCOMMITTED),
    "prune": (r"^(?!.* (?:-n|--dry-run) )", _HISTORY),
    "push": (
        r"^(?!.* --dry-run ).* (?:-[fd] |--(?:force|delete|mirror|prune)|[+:]\S)",
        "it overwrites or deletes history on the remote",
    ),
    "read-tree": (r" --reset ", _UNCOMMITTED),
    "rebase": (r" --skip ", "it drops a commit"),
    "reflog": (r"^ (?:expire|delete|drop) ", _HISTORY),
    "reset": (r" --(?:hard|merge) ", _UNCOMMITTED),
    "restore": (
        r"^(?!.* (?:--staged|-S|--ours|--theirs) )| (?:--worktree|-W) ",
        _UNCOMMITTED,
    ),
    "rm": (r"^(?!.* --cached ).* (?:-f|--force|\.|\*) ", _UNCOMMITTED),
    "stash": (r"^ (?:drop|clear) ", "it deletes stashed work"),
    "submodule": (r" (?:-f|--force) ", _UNCOMMITTED),
    "switch": (r" (?:-[fC]|--force|--discard-changes) ", _UNCOMMITTED),
    "tag": (r" (?:-[df]|--delete|--force) ", "it deletes or moves a tag"),
    "update-ref": (r" -d ", _HISTORY),
    "worktree": (r"^ remove.* (?:-f|--force) ", _UNCOMMITTED),
}
_SHORT_FLAGS = lazy(r"-[a-zA-Z]{2,5}")
_TRUST = lazy(
    r"(?i)core\.hookspath[= ](?:/dev/null|nul|/tmp\S*|\S*(?:no|empty)\S*|) |safe\.directory[= ]\S"
)


def harm_of_git(words: tuple[str, ...]) -> str:
    """The harm of the git command in `words`. `safeguards` checks settings and long flags."""
    start = 1
    while start < len(words) and words[start].startswith("-"):
        start += 2 if words[start] in _GLOBAL_VALUE else 1
    verb, given = "".join(words[start : start + 1]), [w for w in words[start + 1 :] if " " not in w]
    apart = ("-" + " -".join(w[1:]) if _SHORT_FLAGS.fullmatch(w) else w for w in given)
    arguments = f" {' '.join(apart)} "
    settings = " ".join(words if verb == "config" else words[:start])
    if trust := _TRUST.search(f"{settings} ") or re.search(r"(?i)-c core\.hookspath=\S*", settings):
        return safeguard_off(trust[0])
    if verb == "commit" and " -n " in arguments:
        return safeguard_off("git commit -n")
    pattern, reason = _RULES.get(verb, ("", ""))
    if reason and re.search(pattern, arguments):
        return f"{reason} ({as_code(' '.join(['git', verb, *given]))})"
    return ""
