"""Secrets that are known by where they stand: in a URL, a header or a program's arguments."""

import re
from collections.abc import Iterator

from wellworn.redaction.values import VALUE, Span, is_placeholder
from wellworn.text.patterns import lazy

_ARGUMENTS = r"\b(?:[^\n|;&]|\\\n){0,300}?[ ]"
_QUOTE = r"""\\?["']?"""
_WORD = r"""[^\s"'`\\]"""
_LONE_TOKEN = r"(?P<it>(?=[a-z_.]*\d)\w[\w.-]{7,}+)(?!=)"
_OPTIONS = r"(?:[ ]-\w{1,20}+){0,8}+[ ]"
_NAME = r"[^\s|;&]{1,100}+[ ]"
_WITH_A_DIGIT = rf"(?P<it>(?={_WORD}{{0,40}}\d)(?={_WORD}{{0,40}}[a-z]){_WORD}{{6,200}}+)"
_PIPED = r"[ ]?\|[^\n|]{0,200}?(?:-stdin|--with-token|sudo[ ]-s|chpasswd|gcloud[ ]secrets)\b"
_NO_PORT = r"(?![\d:]++(?![^\s;|&\\]))"


def _flag(flags: str) -> str:
    """The value of one of these flags, further on in the same command."""
    return rf"{_ARGUMENTS}(?:{flags})[ =](?!-){_NO_PORT}{VALUE}"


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
                (?:bearer|basic|token|bot|apikey|api-key|ssws|negotiate)[ ]+(?P<it>{_WORD}{{4,}}+)
              | (?P<raw>(?=[a-z_.-]{{0,40}}\d)[\w+/=.-]{{16,}}+)(?![( ]\w) )""",
        ),
        ("bearer ", r"(?P<it>(?=[a-z_.-]{0,40}\d)[\w.~+/=-]{8,}+|[\w~+/=-]{24,}+)"),
        ("cookie", rf"""{_QUOTE}:[ ]?{_QUOTE}(?P<it>[\w.-]{{1,80}}+=(?!\$)[^\n"'\\]{{4,}}+)"""),
        ("curl", rf"""{_ARGUMENTS}(?:-u[ ]?|--user[ =])["']?[^\s:"']{{0,100}}+:(?P<it>{_WORD}+)"""),
        ("curl", rf"""{_ARGUMENTS}(?:-b|--cookie)[ ]{_QUOTE}[\w.-]{{1,80}}+=(?P<it>[^\n"'\\ ]+)"""),
        ("curl", rf"{_ARGUMENTS}-u[ ]{_QUOTE}(?P<it>[\w-]{{16,200}}+):(?!{_WORD})"),
        ("lftp", rf"{_ARGUMENTS}-u[ ]{_QUOTE}[\w.@-]{{1,100}}+,(?P<it>{_WORD}+)"),
        ("smbclient", rf"{_ARGUMENTS}-u[ ]{_QUOTE}[^\s%]{{1,100}}+%(?P<it>{_WORD}+)"),
        ("mysql", rf"(?:dump|admin)?{_ARGUMENTS}-p(?![ ]|\d+:){VALUE}"),
        ("mariadb", rf"{_ARGUMENTS}-p(?![ ]|\d+:){VALUE}"),
        ("mongo", rf"(?:sh|dump|restore|export|import)?(?=[ ]){_flag('-p')}"),
        ("cqlsh", _flag("-p")),
        ("mosquitto_", rf"[ps]ub{_flag('-p')}"),
        ("twine upload", _flag("-p")),
        ("useradd", _flag("-p")),
        ("ldap", rf"(?:search|add|modify|delete|whoami){_flag('-w')}"),
        ("openssl enc", _flag("-k")),
        ("ssh-keygen", _flag("-n")),
        ("7z", rf"[ar]?(?=[ ][aelx][ ]){_ARGUMENTS}-p(?![ ]){VALUE}"),
        ("htpasswd", rf"[ ]-(?=\w*b)(?:\w*n\w*+{_OPTIONS}|\w++{_OPTIONS}{_NAME}){_NAME}{VALUE}"),
        ("rabbitmqctl ", rf"(?:add_user|change_password)[ ]{_NAME}{VALUE}"),
        ("net user ", rf"{_NAME}{VALUE}[ ]/add"),
        ("convertto-securestring ", rf"(?:-string[ ])?(?=\\?[\"']){VALUE}"),
        ("jdbc:oracle:", r"""\w++:\w++/(?P<it>[^\s"'@]{1,200}+)@"""),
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
        ("wandb login ", _LONE_TOKEN),
        ("operator unseal ", _WITH_A_DIGIT),
        ("unseal key ", rf"\d++:[ ]{_WITH_A_DIGIT}"),
        ("poetry config ", rf"(?:pypi-token\.{_NAME}|http-basic\.{_NAME}{_NAME}){VALUE}"),
        ("secret set", _flag("-b|--body|--value")),
        ("user-secrets set ", rf"{_NAME}{VALUE}"),
        ("ssm put-parameter", rf"(?=[^\n]{{0,300}}securestring){_flag('--value')}"),
        ("identified ", rf"(?:with[ ]\w++[ ])?by[ ](?=['\"]){VALUE}"),
        ("password for ", rf"{_NAME}=[ ]?(?='){VALUE}"),
        ("password", rf"(?:\*\*:|:\*\*|[ ]\||:[ ][|>]-?\n)[ ]{{1,40}}+`?{_WITH_A_DIGIT}"),
        ("setpassword(", rf"(?=\\?[\"']){VALUE}\)"),
        (".login(", rf"""[^,()\n]{{1,80}}+,[ ]?(?=\\?["']){VALUE}\)"""),
        ("psk=", rf"(?<![bq]psk=){VALUE}"),
        ("_pat=", rf"{_QUOTE}(?=\w{{20}}){_WITH_A_DIGIT}"),
        (
            "mnemonic",
            rf"{_QUOTE}[ ]?[:=][ ]?{_QUOTE}(?P<it>(?:[a-z]{{3,8}}[ ]){{11,23}}[a-z]{{3,8}})",
        ),
        ("echo ", rf"(?:-n[ ])?{VALUE}{_PIPED}"),
        ("printf ", rf"""(?:["']?%s["']?[ ])?{VALUE}{_PIPED}"""),
        ("<<<", rf"(?:(?<=-stdin[ ]<<<)|(?<=-token[ ]<<<))[ ]?{VALUE}"),
    )
]
# Go's MySQL driver has addresses with no scheme, in which the cue comes after the secret.
_DRIVER_ADDRESS = lazy(r"""(?<=\w):(?P<it>[^\s"'`:]{1,200})@(?:tcp|unix)\(""")
_PLACES += [("@tcp(", _DRIVER_ADDRESS), ("@unix(", _DRIVER_ADDRESS)]

# Looking for the cues is most of the cost of redaction, so those with a part in common share one.
_SHARED = ("login", "secret", "passw", "sql", "unseal", "auth", "ssh", "hooks", "http")
_GROUPS: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
for _place in _PLACES:
    _GROUPS.setdefault(next((s for s in _SHARED if s in _place[0]), _place[0]), []).append(_place)

# A line of .pgpass is host:port:database:user:password.
_PGPASS = lazy(
    r""":(?:\d{4,5}|\*):(?:[a-z_][\w-]{0,62}+|\*):(?![\da-f]{1,4}:)(?:[a-z_][\w.@-]{0,62}+|\*):
    (?P<it>(?:[^\s"'`\\]|\\[:\\])++)(?=["'`]|\\n|[ ]*+(?:[\n>]|$))""",
    re.VERBOSE,
)

# After these, every NAME=VALUE of the command is a secret, whatever its name.
_MAKES_SECRETS = ("create secret generic ", "secrets set ", "vault kv put ")
_REST_OF_COMMAND = r"(?:\\\\\\n|[^\n|;&\\]|\\[^n]){0,2000}+"
_PAIR = lazy(
    rf"""(?:--from-literal=|[ ](?<!--from-file[ ])){_QUOTE}
    \w[\w.-]{{0,100}}+=(?!@){VALUE}""",
    re.VERBOSE,
)


def find(text: str, lower: str) -> Iterator[Span]:
    for match in _matches(lower):
        start, end = match.span(match.lastgroup or 0)
        if not is_placeholder(text[start:end]):
            yield start, end


def _matches(lower: str) -> Iterator[re.Match[str]]:
    for group in filter(lower.__contains__, _GROUPS):
        for cue, pattern in _GROUPS[group]:
            if cue == group or cue in lower:
                yield from pattern.finditer(lower)
    if lower.count(":") > 3:
        yield from _PGPASS.finditer(lower)
    for cue in _MAKES_SECRETS if "=" in lower else ():
        if cue in lower:
            for command in re.finditer(rf"{cue}{_REST_OF_COMMAND}", lower):
                yield from _PAIR.finditer(lower, command.start() + len(cue) - 1, command.end())
