"""Home folders and e-mail addresses, which say who somebody is and teach nothing."""

import re
from pathlib import Path

from wellworn.text.patterns import lazy

EMAIL = "[email]"  # in angle brackets, a shell would read it as two redirects

_NAME = r"[^\s/\\'\"`:;,|&<>()\[\]{}*?$]+"
_STARTS = r"(?:(?<![\w.~/\\-])|(?<=:-)|(?<=file://)|(?<=\s-[A-Za-z])|(?<=\\n))"
_ON_WINDOWS = r"(?:[A-Za-z]:|/(?:mnt/|cygdrive/)?[A-Za-z])[/\\]+(?i:Users)[/\\]+"
_HOME = lazy(
    rf"{_STARTS}(?:{_ON_WINDOWS}(?:{_NAME}(?: [A-Z]\w*){{1,2}}(?=[/\\])|{_NAME})"
    rf"|(?:/(?:var|usr|export))?/home/(?!linuxbrew\b){_NAME}|/Users/(?!Shared\b){_NAME})"
)
# How clients name the folder that holds a project's transcripts and scratch files.
_FLATTENED_HOME = lazy(r"(?<=[/\\])(?:[A-Z]-)?-(?:home|Users)-[^\W_]+(?=-)")
ADDRESS = lazy(r"(?<![\w.+%-])(?:([\w.+%-]+)(?:@|%40)([\w-]++(?:\.++[\w-]++)+))+(?=(:[\w/~.])?)")
"""Whatever has the shape of an e-mail address."""


def own_home() -> str:
    """This user's home folder, or "" if it is not known or is the root of all."""
    try:
        home = str(Path.home())
    except RuntimeError:
        return ""
    return home if Path(home).name else ""


def anonymous(text: str, home: str = "") -> str:
    """The text with `~` for each home folder and a mark for each e-mail address.

    `home` is one more such folder, for a machine that keeps them in an unusual place.
    """
    if home and home in text:
        text = re.sub(rf"{_STARTS}{re.escape(home)}(?![\w-]|\.\w)", "~", text)
    if "home" in text or "users" in text.lower():
        text = _FLATTENED_HOME.sub("-home", _HOME.sub("~", text))
    return without_addresses(text, EMAIL)


def without_addresses(text: str, mark: str) -> str:
    """The text with the mark for each e-mail address, and all else that has an `@` left whole.

    Such are a remote's account (git@host.com:path), a version (pkg@1.2) and a scale (logo@2x.png).
    """

    def marked(found: re.Match[str]) -> str:
        account, domain, path = found.groups()
        first, *rest = domain.split(".")
        is_scale = first.endswith("x") and first[:-1].isdigit()
        is_named = any(len(label) > 1 and label.isalpha() for label in rest)
        return mark if is_named and not (path or is_scale or account == "git") else found[0]

    return ADDRESS.sub(marked, text) if "@" in text or "%40" in text else text
