"""Secrets that are known by where they stand: in a URL, a header or a program's arguments."""

import re
from collections.abc import Iterator

from wellworn.text.patterns import lazy
from wellworn.text.redaction.values import VALUE, Span, is_stand_in

_ARGUMENTS = r"\b(?:[^\n|;&]|\\\n){0,300}?[ ]"
_QUOTE = r"""\\?["']?"""
_WORD = r"""[^\s"'`\\]"""
_LONE_TOKEN = r"(?P<it>(?=[a-z_.]*\d)\w[\w.-]{7,}+)(?!=)"

# A cue, which is cheap to look for, and what follows it. Both are matched in lower case.
_PLACES = [
    (cue, lazy(re.escape(cue) + rest, re.VERBOSE))
    for cue, rest in (
        (
            "://",
            r"""[^\s:/"'`]{0,100}+:(?!\d+[/?,])(?P<it>[^\s"'`]{1,200})@(?!sha256)(?=[\w\[$<{])""",
        ),
        ("://", r"(?P<it>(?=[a-z_-]{0,40}\d)[\w-]{20,200}+)@"),
        ("hooks.slack.com/", r"\w+/(?P<it>[\w/]{20,})"),
        ("/api/webhooks/", r"\d+/(?P<it>[\w-]{20,})"),
        ("/bot", r"\d{6,12}:(?P<it>[\w-]{30,})"),
        ("sig", r"(?:(?<=[?&;]sig)|(?<=[?&;-]sig)nature)=(?P<it>[\w%+/=-]{16,})"),
        (
            "authorization",
            rf"""{_QUOTE}\]?[ ]?[:=,][ ]?{_QUOTE}(?:
                (?:bearer|basic|token|bot|apikey|api-key)[ ]+(?P<it>{_WORD}{{4,}}+)
              | (?P<raw>(?=[a-z_.-]{{0,40}}\d)[\w+/=.-]{{16,}}+)(?![( ]\w) )""",
        ),
        ("bearer ", r"(?P<it>(?=[a-z_.-]{0,40}\d)[\w.~+/=-]{8,}+|[\w~+/=-]{24,}+)"),
        ("cookie", rf"""{_QUOTE}:[ ]?{_QUOTE}(?P<it>[\w.-]{{1,80}}+=(?!\$)[^\n"'\\]{{4,}}+)"""),
        ("curl", rf"""{_ARGUMENTS}(?:-u[ ]?|--user[ =])["']?[^\s:"']{{0,100}}+:(?P<it>{_WORD}+)"""),
        ("mysql", rf"(?:dump|admin)?{_ARGUMENTS}-p(?![ ]|\d+:){VALUE}"),
        ("mariadb", rf"{_ARGUMENTS}-p(?![ ]|\d+:){VALUE}"),
        ("mongo", rf"(?:sh|dump|restore){_ARGUMENTS}-p[ ](?!-){VALUE}"),
        ("sshpass", rf"[ ]+-p[ ]?{VALUE}"),
        (" login ", rf"(?:[^\n|;&]{{0,200}}?[ ])?-p[ ](?!-){VALUE}"),
        (" login ", r"\S{1,100}+[ ]password[ ](?P<it>\S++)(?![ ]\w)"),
        ("redis-cli", rf"{_ARGUMENTS}-a[ ]{VALUE}"),
        ("redis-cli", rf"{_ARGUMENTS}auth[ ](?:default[ ])?{VALUE}"),
        ("sqlcmd", rf"{_ARGUMENTS}-p[ ]?(?!-){VALUE}"),
        ("sqlplus", rf"""{_ARGUMENTS}\w++/(?P<it>[^\s"'@]++)"""),
        ("zip ", rf"(?:-\w+[ ])?-p[ ](?!\S*\.zip){VALUE}[ ]\S*\.zip"),
        ("http", rf"s?(?=[ ]){_ARGUMENTS}(?:-a|--auth)[ =]{_QUOTE}[\w.@-]++:(?P<it>{_WORD}+)"),
        ("auth", rf"""[ ]?=[ ]?\w*\([^,()\n]{{1,80}}+,[ ]?(?=\\?["']){VALUE}\)"""),
        ("cargo login ", _LONE_TOKEN),
        ("vault login ", _LONE_TOKEN),
        ("secret set ", rf"\w+{_ARGUMENTS}(?:-b|--body)[ =]{VALUE}"),
        ("identified by ", rf"(?=['\"]){VALUE}"),
        ("echo ", rf"(?:-n[ ])?{VALUE}[ ]?\|[^\n|]{{0,200}}?(?:-stdin|--with-token|sudo[ ]-s)\b"),
    )
]
# Go's MySQL driver has addresses with no scheme, in which the cue comes after the secret.
_DRIVER_ADDRESS = lazy(r"""(?<=\w):(?P<it>[^\s"'`:]{1,200})@(?:tcp|unix)\(""")


def find(text: str, lower: str) -> Iterator[Span]:
    for cue, pattern in (*_PLACES, ("@tcp(", _DRIVER_ADDRESS), ("@unix(", _DRIVER_ADDRESS)):
        if cue in lower:
            for match in pattern.finditer(lower):
                start, end = match.span(match.lastgroup or 0)
                if not is_stand_in(text[start:end]):
                    yield start, end
