"""Secrets that are known by their own shape, wherever they stand."""

import re
import string
from collections.abc import Iterator

from wellworn.redaction.values import Span, is_hash, is_words
from wellworn.text.patterns import lazy

_SHAPES = {
    "OpenAI, Anthropic and the like": r"sk-(?=[\w-]{0,80}[A-Z\d])[\w-]{20,}",
    "Stripe": r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d+/=]{16,}",
    "GitHub": r"gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,}",
    "GitLab": r"gl(?:pat|ptt|rt|dt|cbt|oas)-[\w.-]{19,}[\w-]",
    "AWS key id": r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Z\d])",
    "Google": r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}",
    "Slack": r"x(?:ox[abcdeoprs]|app)-[\w-]{15,}",
    "JSON Web Token": r"eyJ[\w-]{8,4000}+\.[\w-]{2,}+(?:\.[\w-]*+){1,3}",
    "wellworn": r"wwt_[a-f\d]{48}\b",
    "npm": r"npm_[A-Za-z\d]{30,}",
    "PyPI": r"pypi-Ag[\w-]{30,}",
    "RubyGems": r"rubygems_[a-f\d]{40,}",
    "Hugging Face": r"hf_[A-Za-z\d]{30,}",
    "Docker Hub": r"dckr_[po]at_[\w-]{20,}",
    "SendGrid": r"SG\.[\w-]{16,80}+\.[\w-]{16,}",
    "Twilio": r"SK[a-f\d]{32}\b",
    "Mailgun": r"key-[a-f\d]{32}\b",
    "Mailchimp": r"[a-f\d]{32}-us\d\d?\b",
    "Shopify": r"shp(?:at|ca|pa|ss)_[A-Za-z\d]{30,}",
    "Square": r"sq0(?:atp|csp)-[\w-]{20,}",
    "DigitalOcean": r"do[opr]_v1_[a-f\d]{40,}",
    "Databricks": r"dapi[a-f\d]{32,}",
    "Vault": r"hv[sbr]\.[\w-]{20,}",
    "Doppler": r"dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}",
    "Grafana": r"gl(?:sa|c)_[\w+/=]{30,}",
    "Sentry": r"sntry[su]_[\w+/=]{30,}",
    "Linear": r"lin_(?:api|oauth)_[A-Za-z\d]{30,}",
    "Notion": r"(?:ntn|secret)_[A-Za-z\d]{40,}",
    "Atlassian": r"ATATT3[\w=-]{30,}",
    "Postman": r"PMAK-[a-f\d-]{40,}",
    "Supabase": r"sbp_[a-f\d]{40}|sb_secret_[\w-]{20,}",
    "Tailscale": r"tskey-[a-z]+-[\w-]{20,}",
    "model hosts": r"(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{30,}|(?:nvapi-|lsv2_|pcsk_)[\w-]{30,}",
    "age": r"AGE-SECRET-KEY-1[A-Z\d]{50,}",
    "Telegram": r"AA(?<=\d{8}:AA)[\w-]{30,}",
    "Discord": r"[MNO][\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{0,40}\d)[\w-]{27,}",
    "password hash": r"2[aby]\$(?<=\$...)\d\d\$[A-Za-z\d./]{53}",
    "Unix password hash": r"[156y]\$(?<=\$..)(?:[\w./=]{1,32}+\$){1,2}[A-Za-z\d./]{22,}",
    "private key in base 64": r"LS0tLS1CRUdJTiB(?:SU0Eg|FQyB|QUklW|PUEVOU1NI)[A-Za-z\d+/=]{30,}",
}
# A secret starts a word, or follows an escape such as \n or %3D.
_SHAPE = lazy(
    rf"(?:(?<![A-Za-z\d])|(?<=\\[nrt])|(?<=%[\dA-F]{{2}}))(?:{'|'.join(_SHAPES.values())})",
    re.ASCII,
)
_AWS_SECRET = lazy(r"(?<![\w/+])[A-Za-z\d/+]{40}(?![\w/+=])")
_AWS_PAIR_DISTANCE = 120
_LOWER_CASE_NAME = lazy(r"sk(?:-[a-z]{1,15}\d{0,3}|-\d{1,4})+")

# Every shape holds a long run of these characters. Such runs are found at the speed of a
# substring search, and the slow pattern sees nothing else.
_RUN_CHARACTERS = (string.ascii_letters + string.digits + "_-.+/=$").encode()
_RUNS = bytes(ord("x" if byte in _RUN_CHARACTERS else " ") for byte in range(256))
_SHORTEST_RUN = b"x" * 20

# The body ends at the footer or, when that was cut off, with the last line of base 64.
_PRIVATE_KEY = lazy(
    r"""-----BEGIN[ A-Z\d]{0,30}PRIVATE\ KEY(?:\ BLOCK)?-----
    (?: (?:[^-]|-(?!----)){0,20000}+-----END[ A-Z\d]{0,50}-----
      | (?:(?:\\[nr]|[^A-Za-z]){1,40}?(?:[A-Za-z\d+/=]{16,}+|(?:Proc-Type|DEK-Info):.*+))++ )""",
    re.VERBOSE,
)
_KEY_FOOTER = lazy(r"-----END[ A-Z\d]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_BREAK = r"(?:\s|[nr]\\)"
_DIGIT = r"(?:(?![nr]\\)[A-Za-z\d+/=])"
_KEY_BODY_BACKWARDS = lazy(rf"{_BREAK}*+{_DIGIT}*+(?:{_BREAK}++{_DIGIT}{{16,}}+)++")
_LONGEST_KEY = 8000


def find(text: str, narrow: bytes) -> Iterator[Span]:
    runs = narrow.translate(_RUNS) + b" "
    end = 0
    while (start := runs.find(_SHORTEST_RUN, end)) >= 0:
        end = runs.find(b" ", start)
        for match in _SHAPE.finditer(text, start, end):
            if not _LOWER_CASE_NAME.fullmatch(match[0]):
                yield match.span()
            if match[0].startswith(("AKIA", "ASIA")):
                yield from _aws_secret(text, match.end())
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)


def _aws_secret(text: str, key_id_end: int) -> Iterator[Span]:
    """The span of an AWS secret key, which has no prefix but is printed next to its key id."""
    match = _AWS_SECRET.search(text, key_id_end, key_id_end + _AWS_PAIR_DISTANCE)
    if match and not is_hash(match[0]) and not (is_words(match[0]) and match[0].islower()):
        yield match.span()


def _private_keys(text: str) -> Iterator[Span]:
    for match in _PRIVATE_KEY.finditer(text):
        yield match.span()
    previous = 0
    for footer in _KEY_FOOTER.finditer(text):  # what `tail` leaves of a key
        before = text[max(previous, footer.start() - _LONGEST_KEY) : footer.start()]
        if body := _KEY_BODY_BACKWARDS.match(before[::-1]):
            yield footer.start() - body.end(), footer.end()
        previous = footer.end()
