"""What a value looks like: a placeholder for a secret, a piece of code, or random."""

import re

from wellworn.text.patterns import lazy

MARK = "[REDACTED]"

Span = tuple[int, int]

# Quoted, perhaps inside a JSON string; or bare, up to white space or what ends a shell word.
VALUE = r"""(?:
    \\"(?P<escaped>(?:[^"\\\n]|\\[^"\n]){0,4000}+)\\"
  | "(?P<double>(?:[^"\\\n]|\\.){0,4000}+)"
  | '(?P<single>[^'\n]{0,4000}+)'
  | `(?P<ticked>[^`\n]{0,4000}+)`
  | (?P<bare>["']?(?:[^\s"'`;&\\]|\\[^nrt"\s]|[;&](?![\s&;]|[\w.-]{1,40}+[= ]|$))++)
)"""

_PLACEHOLDER = lazy(
    r"""["']?(?:
        \\?\$[{(].* | \\?\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)(?:[/:$.,)}\]].*)?
      | %\w+% | %(?:\(\w+\))?[sqv] | \{\{.* | \{[\w.\[\]'"]*\}? | <[\w .|/-]*>?[,.)]* | <<.*
      | \[REDACTED\].* | [\W_]* | [xX]+ | (?i:your[-_ ][a-z_ -]+)
      | (?i:none|null|nil|true|false|undefined|yes|no|on|off|required|optional|redacted)[,.)}\]]*
    )""",
    re.VERBOSE | re.DOTALL,
)
_CODE = lazy(
    r"""[&*!@:]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+[(\[{<].*    # a call or an index
      | [&*!@]?[A-Za-z_]\w*+(?:(?:\??\.|::|->)[A-Za-z_]+\d?)++[,:!)}\]]*    # an attribute
      | [&*!@:]?[A-Za-z_]++[,:)}\]]++ | [(\[{].*
      | (?i:str|string|bytes|bool|boolean|int|number|any|text|await|new|lambda)""",
    re.VERBOSE,
)
_OPENER = lazy(r"[(\[{<]")
_PLAIN_WORDS = lazy(r"[A-Za-z_./ -]*[.,:!?)]*")
_DIGITS = lazy(r"\d+")
_CASE_CHANGES = lazy(r"[a-z][A-Z]")
_HASH = lazy(r"[0-9a-f-]+|[0-9A-F-]+")


def is_placeholder(value: str) -> bool:
    """Whether it only marks where a secret goes, like `$TOKEN`, `<password>` or `****`."""
    return _PLACEHOLDER.fullmatch(value) is not None


def is_code(value: str) -> bool:
    return _CODE.fullmatch(value) is not None and not is_random(_OPENER.split(value)[0], 16)


def is_words(value: str) -> bool:
    return _PLAIN_WORDS.fullmatch(value) is not None


def is_hash(value: str) -> bool:
    """Hexadecimal, as digests and UUIDs are."""
    return _HASH.fullmatch(value) is not None


def is_random(value: str, shortest: int) -> bool:
    """Whether it looks random: digits and letters, or cases, alternate more than in a name."""
    if len(value) < shortest or " " in value or value.isdigit():
        return False
    numbers = _DIGITS.findall(value)
    if len(numbers) > 1 or any(len(number) > 4 for number in numbers):
        return True
    return len(_CASE_CHANGES.findall(value)) * 5 > len(value)
