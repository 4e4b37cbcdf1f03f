"""Secrets that are known by their name: `DB_PASSWORD=…`, `"api_key": "…"`, `--token …`."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache

from wellworn.redaction.values import (
    VALUE,
    Span,
    is_code,
    is_hash,
    is_placeholder,
    is_random,
    is_words,
)
from wellworn.text.patterns import lazy


class _Kind(Enum):
    PASSWORD = "anything can be one"
    CREDENTIAL = "the name leaves no doubt, as in API_KEY"
    DOUBTFUL = "also an ordinary word, so the value must look random"
    KEY = "more often than not the key of a table or a cache"


_STEMS = ("pass", "pw", "secret", "token", "key", "auth", "credential")
_HEADERS = {"authorization", "proxy-authorization", "cookie", "set-cookie"}
_LONGEST_NAME = 80
_NAME_START = lazy(rf"[\w.-]{{0,{_LONGEST_NAME}}}", re.ASCII)
_BINDING = lazy(
    rf"""(?P<rest>[\w-]{{0,40}}+)
    (?P<sign>
        \\?["']?\]?(?::[ ]?&?(?:str|[sS]tring)[ ](?==))?[ \t]{{0,40}}+(?::=|=>|=(?![=~])|:(?![:/]))
            [ \t]{{0,40}}+
      | \\?"[ ]value=(?=\\?") | [ ](?:\|\||\?\?)[ ](?=\\?["'])
      | \\?["'],[ ]?(?=\\?["']) | >(?=[^<>\s]{{1,200}}</)
      | ["']?,?(?:\s|\\n){{1,40}}+"?value"?:[ ]
      | [ ](?:is|was|to):?[ ] | [ \t]{{1,8}}+(?![-=:])
    ){VALUE}""",
    re.VERBOSE | re.ASCII,
)
_WORDS = lazy(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_VARIANT = r"(?: (?:prod|production|dev|test|staging|live|old|new|base|value|b|hex|confirmation))*"
_KINDS = [
    (kind, lazy(rf"(?:{pattern}){_VARIANT}$"))
    for kind, pattern in (
        (
            _Kind.PASSWORD,
            r"pass ?(?:wor[dt]|wd|phrase|code)|(?:db|smtp|user|admin|sql|redis) ?pass",
        ),
        (_Kind.PASSWORD, r"(?:db|sql|user|admin|root) pwd?|sshpass|storepass|keypass|requirepass"),
        (_Kind.PASSWORD, r"masterauth"),
        (_Kind.KEY, r"(?:page|next|continuation|sync|cancel|cancellation|eos|bos|pad) token"),
        (_Kind.CREDENTIAL, r"secret(?: string)?|[a-z] ?token|authkey"),
        (_Kind.CREDENTIAL, r"(?:api|access|secret|private|account|master|signing) ?key(?: data)?"),
        (
            _Kind.CREDENTIAL,
            r"(?:encryption|licen[sc]e|auth|app|client|subscription|preshared) key(?: data)?",
        ),
        (_Kind.DOUBTFUL, r"\b(?:token|pass|pwd?|auth|credentials?|secrets|api keys|passwords)"),
        (_Kind.KEY, r"\bkey"),
    )
]
_ORDINARY_KEY = lazy(r"(?i)cache|public|pub_?key|primary|foreign|sort|partition|idempot")
_TOPIC = lazy(r"(?i)reset|forgot|change|recover|rotate|how|where")  # not its value
_MORE_WORDS = lazy(r" [A-Za-z(`'\"]")
_SECRET_WORD = lazy(r"(?i)pass|pwd|secret|token|key")
_PATH = lazy(r"(?:~|\.{1,2})/.*|(?:/[a-z_.][\w.-]*){2,}/?|https?://[^@]*")
_USAGE = lazy(r"[A-Z_]+|string|str|value|text|--?[a-z][a-z-]*")  # as in: --token TOKEN
_FROM_CODE = lazy(r"(?:os|process|settings|self|config)\.\w")
_LONG_TOKEN = lazy(r"(?=\D*\d|[A-Za-z]{24}|[^+]*\+)[\w+/=.~-]{12,}")
_JUDGED = 250
_RANDOM_TOKEN = 8
_RANDOM_KEY = 20


@lru_cache(maxsize=4096)
def _kind(name: str) -> _Kind | None:
    words = " ".join(_WORDS.findall(name)).lower()
    kind = next((kind for kind, pattern in _KINDS if pattern.search(words)), None)
    if kind is _Kind.DOUBTFUL and name.isupper() and name.endswith(("_PASS", "_PWD", "TOKEN")):
        return _Kind.PASSWORD
    return None if kind is _Kind.KEY and _ORDINARY_KEY.search(name) else kind


def is_password(name: str) -> bool:
    return _kind(name[-_LONGEST_NAME:]) is _Kind.PASSWORD


def says_secret(name: str) -> bool:
    """Whether a word of a command, such as `get-secret-value` or `STRIPE_KEY`, names a secret."""
    kind = _kind(name[-_LONGEST_NAME:])
    if kind is _Kind.KEY:
        return name.upper().endswith("_KEY")
    return kind is not None and not name.lower().endswith("auth") and name.lower() != "pwd"


def holds_secret(name: str, value: str) -> bool:
    """Whether a value that is known to be data, and not code or prose, is a secret."""
    if name.lower() in _HEADERS:
        return not is_placeholder(value.rpartition(" ")[2]) and not is_words(value)
    kind = _kind(name[-_LONGEST_NAME:])
    if kind is None or is_placeholder(value):
        return False
    is_sentence = " " in value and is_words(value)
    if kind is _Kind.PASSWORD:
        return not (is_sentence and _TOPIC.search(name))
    if is_sentence or _PATH.fullmatch(value):
        return False
    if kind is _Kind.CREDENTIAL:
        return not (value.isdigit() and len(value) < _RANDOM_TOKEN)
    if kind is _Kind.DOUBTFUL:
        return is_random(value, _RANDOM_TOKEN) or bool(_LONG_TOKEN.fullmatch(value))
    if name.isupper():
        return is_random(value, _RANDOM_KEY)
    return is_random(value, _RANDOM_KEY) and value.isalnum() and not is_hash(value)


def _is_wordy(value: str) -> bool:
    return " " in value or is_words(value)


def find(text: str, lower: str) -> Iterator[Span]:
    for stem in _STEMS:
        at = lower.find(stem)
        while at >= 0:
            resume = at + len(stem)
            # Judged by its start, or a long word full of names would be read once for each.
            match = _BINDING.match(text, resume, resume + _JUDGED)
            if match and (span := _secret(text, at, match)):
                if (whole := _BINDING.match(text, resume)) and whole.end() != match.end():
                    span = (span[0], whole.end(whole.lastgroup or 0))
                yield span
                resume = span[1]
            at = lower.find(stem, resume)


def _secret(text: str, stem: int, match: re.Match[str]) -> Span | None:
    before = _NAME_START.match(text[max(0, stem - _LONGEST_NAME) : stem][::-1])
    start = stem - (before.end() if before else 0)
    name = text[start : match.end("rest")]
    if name.lower() == "key" and text[max(0, start - 4) : start].lower() == "api ":
        name = "api key"
    elif name in ("Pwd", "pwd") and text[start - 1 : start] == ";":  # in a connection string
        name = "password"
    if (kind := _kind(name)) is None or (name == "PASS" and "=" not in match["sign"]):
        return None
    group = match.lastgroup or "bare"
    value, sign = match[group], match["sign"]
    if is_placeholder(value):
        return None
    if sign == ">":
        value = value.partition("</")[0]
    elif group == "bare" and (is_code(value) and not _is_argument(name, sign)):
        return None
    elif group == "bare":
        value = _less_punctuation(value)
    if holds_secret(name, value) and _is_assignment(name, kind, value, match):
        return match.start(group), match.start(group) + len(value)
    return None


def _is_argument(name: str, sign: str) -> bool:
    """A flag or an environment variable, whose value is never code."""
    return name.startswith("--") or (sign == "=" and name.isupper())


def _less_punctuation(value: str) -> str:
    return value.rstrip(",.)}]") or value


def _is_assignment(name: str, kind: _Kind, value: str, match: re.Match[str]) -> bool:
    """Whether the text assigns this value to the name, and it is not just the next word."""
    sign, quoted = match["sign"], match.lastgroup != "bare"
    if _is_argument(name, sign):
        return not (_FROM_CODE.match(value) or (sign != "=" and _USAGE.fullmatch(value)))
    if sign.strip() in ("", "is", "was", "to", "is:") or sign.rstrip().endswith(","):
        if kind is not _Kind.PASSWORD:
            # No sentence has API_TOKEN or X-Api-Key before a random word but to give it that value.
            is_identifier = kind is _Kind.CREDENTIAL and not name.replace(" ", "").isalpha()
            shortest = _RANDOM_TOKEN if is_identifier else 2 * _RANDOM_TOKEN
            return is_random(value, shortest) and not _is_hash_in_prose(name, value)
        if quoted and "," not in sign and match.lastgroup != "ticked":
            return " " not in value and not is_code(value)
        return len(value) > 5 and not _is_wordy(value.rstrip("\\n")) and value[0].isalnum()
    if not is_words(value):
        return True
    if match.lastgroup == "ticked" and " " in value:  # the prose between two pieces of code
        return False
    if quoted or sign == ">":
        return True
    is_variable = _SECRET_WORD.search(value) and "-" not in value and "= " in f"{sign} "
    is_prose = sign != "=" and _MORE_WORDS.match(match.string, match.end())
    return not (is_variable or is_prose)


def _is_hash_in_prose(name: str, value: str) -> bool:
    return is_hash(value) and name.isalpha()
