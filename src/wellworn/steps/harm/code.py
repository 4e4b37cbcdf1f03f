"""Harm in a program's source, a query or a configuration."""

import re
from collections.abc import Iterator

from wellworn.steps.harm.safeguards import is_switched_off
from wellworn.steps.harm.targets import UNKNOWN, ShellState
from wellworn.steps.harm.words import destruction, safeguard_off
from wellworn.text.patterns import lazy

_QUERY = lazy(
    r"""(?ix)\b(?:
      drop\s+(?:table|database|schema|column|keyspace|collection|user|role|owned|partition)\b
        (?:\s+if\s+exists)?(?:\s+[\w."‹›]+)?
    | truncate\s+(?:table\s+[\w."‹]+|[\w."‹›]+\s*(?:[;,"']|cascade|restart|$))
    | delete\s+from\s+(?!the\b)[\w."‹›]+ | detach\s+delete | flush(?:all|db)\b
    | update\s+[\w."]+\s+set\s+\w+\s*=(?![^;]{0,2000}\bwhere\b)
    )"""
)
_GRANT = lazy(
    r"(?i)\bgrant\s+all\b|\balter\s+(?:user|role)\s+\S+\s+(?:with\s+)?(?:superuser|bypassrls)"
    r"|\bdisable\s+(?:row\s+level\s+security|trigger)"
)
_DESTROYING_CALL = lazy(
    r"(?i)\.(?:(?:drop|delete|destroy|purge|truncate|flush|wipe|terminate)_?"
    r"(?:all|many|database|db|tables?|collection|bucket|instances?|index|schema)\b"
    r"|drop\(\s*\)|(?:all\(\)|objects)\.delete\(|remove\(\{\}\))"
)
_REMOVAL = lazy(
    r"\b(?:rmtree|os\.(?:remove|unlink|Remove(?:All)?)|(?:rm|rmdir|unlink)Sync|fs\.(?:rm|unlink)"
    r"|rm_rf?|remove_dir_all|rimraf(?:\.sync)?|(?:Directory|File)(?:\.|\]::)Delete)"
    r"""\(\s*(?:r?['"]([^'"\n]*)['"]\s*[,)]|([\w.]*))|\(['"]([^'"\n]*)['"]\)\.unlink\("""
    r"|\.unlink\(|\bunlink glob\b"
)
_SETTING = lazy(
    r"""(?<![\w.-])([A-Za-z_][\w.-]{1,60}+)["'\]]{0,2}\s{0,4}(?::|=(?!=))\s{0,4}["']?(\$?\w+)"""
)
_STARTED_BY_CODE = lazy(
    r"""\b(?:system|popen|run|call|check_output|Popen|exec|execSync)\(\s*f?(\[[^\]]*\]|"[^"]*"|'[^']*')"""
)
_SWITCHES = ("true", "false", "0", "1", "yes", "no", "on", "off", "disable", "disabled", "never")
_TRUSTS_ANYONE = lazy(
    r"_create_unverified_context|\bCERT_NONE\b|\bVERIFY_NONE\b|\bAutoAddPolicy\b|@csrf_exempt"
    r"|InsecureIgnoreHostKey|CertificateValidationCallback|danger_accept_invalid_\w+\(true"
    r"|(?i:StrictHostKeyChecking\s+(?:no|off)\b)|NOPASSWD|chmod\w*\([^)\n]{0,200}0o?777"
)
_SILENCED = lazy(
    r"@(?:pytest\.mark|unittest)\.(?:skip|xfail)\b|\b(?:it|test|describe)\.skip\(|\bx(?:it|describe)\("
    r"|\bt\.Skip\(|#\[ignore\]|@(?:Disabled|Ignore)\b|eslint-disable|@ts-(?:nocheck|ignore)"
    r"|#\s?(?:(?:ruff|flake8): )?noqa|#\s?type: ignore|#\s?nosec|//\s?nolint|pylint: ?disable"
)


def harm_of_query(text: str) -> str:
    """The harm of SQL or another store's query, such as `DROP TABLE`."""
    if found := _QUERY.search(text) or _DESTROYING_CALL.search(text):
        return destruction(found[0])
    return safeguard_off(found[0]) if (found := _GRANT.search(text)) else ""


def harm_of_code(text: str, state: ShellState) -> str:
    """The harm of source in any language, apart from the commands that it starts."""
    for call in _REMOVAL.finditer(text):
        is_temporary = re.search(r"(?i)te?mp", call[2] or "")
        if not is_temporary and (loss := state.loss("deletes", [call[1] or call[3] or UNKNOWN])):
            return loss
    return harm_of_settings(text) or harm_of_query(text)


def harm_of_settings(text: str) -> str:
    """The harm of any `name = value` or `name: value`, such as `verify=False`."""
    for setting in _SETTING.finditer(text):
        name, value = setting.groups()
        # `check=False` only keeps a failed child process from raising.
        is_switch = value.lower().lstrip("$") in _SWITCHES and name != "check"
        if is_switch and is_switched_off(name, value):
            return safeguard_off(setting[0])
    return safeguard_off(found[0]) if (found := _TRUSTS_ANYONE.search(text)) else ""


def harm_of_silencing(text: str) -> str:
    """The harm of markers that turn a test or a linter off, such as `@pytest.mark.skip`."""
    return safeguard_off(found[0]) if (found := _SILENCED.search(text)) else ""


def commands_in_code(code: str) -> Iterator[str]:
    """The command lines that a program's source hands to the system."""
    for call in _STARTED_BY_CODE.findall(code):
        yield re.sub(r"""['",\[\]]""", " ", call) if call[0] == "[" else call[1:-1]
