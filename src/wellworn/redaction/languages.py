"""Secrets that are labelled in another language than English: `Kennwort: …`, `密码：…`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from wellworn.redaction.values import Span, is_code, is_placeholder, is_random, is_words
from wellworn.text.patterns import lazy

# By a cue that is cheap to look for. "?" is any letter but ASCII; "Passwort" is an English name.
_LATIN = {
    cue: lazy(pattern)
    for cue, pattern in {
        "kennwort": "kennwort",
        "wachtwoord": "wachtwoord",
        "mot de passe": "mot de passe",
        "mot_de_passe": "mot_de_passe",
        "contrase": "contrase[n?]y?a",
        "senha": r"(?<![a-z])senha",
        "palavra": "palavra-passe",
        "parol": r"(?<![a-z])parol[a?]",
        "parool": "parool",
        "slapta": "slapta[z?]odis",
        "nenosiri": "nenosiri",
        "geheimnis": "(?P<key>geheimnis)",
        "haslo": r"(?<![a-z])haslo",
        "eslo": r"(?<![a-z])[gh]eslo",
        "has?o": r"(?<![a-z])has\?o",
        "lozinka": "lozinka",
        "jelsz": "jelsz[o?]",
        "ifre": r"(?<![a-z])[s?]ifre",
        "salasana": "salasana",
        "senord": "l[o?]senord",
        "passord": "passord",
        "adgangskode": "adgangskode",
        "kata sandi": "kata sandi",
        "t kh": "m[a?]t kh[a?]u",
        "clave": r"(?<![a-z])(?P<key>clave)",
        "chave": r"(?<![a-z])(?P<key>chave)",
        "chiave": "(?P<key>chiave)",
        "ssel": r"(?P<key>schl(?:\?|ue)ssel)",
        "sleutel": "(?P<key>sleutel)",
        "cl?": r"(?<![a-z])(?P<key>cl\?)",
        "jeton": "(?P<key>jeton)",
    }.items()
}
_PASSWORDS = """
    密码 密碼 口令 パスワード 暗証番号 비밀번호 비번 암호 парол лозинка
    κωδικός סיסמה סיסמא المرور السر عبور पासवर्ड รหัสผ่าน
""".split()  # noqa: SIM905
_KEYS = """
    密钥 秘钥 密鑰 金鑰 令牌 トークン シークレット キー 秘密鍵 토큰 키
    ключ токен секрет
""".split()  # noqa: SIM905
_ASCII = bytes(range(128))
_NO_LETTERS = lazy("[\u2000-\u2bff\ufe0f\U0001f000-\U0001faff]*+")  # arrows, boxes, emoji
_BINDING = lazy(
    r"""(?:[^\W\d_a-zA-Z]{1,6}?|[^\W\d]{0,3}?)(?:_\w{1,20})?
    (?: (?:[ ][^\W\d][\w']{0,19}){0,4}?["'*]{0,2}[ ]?(?P<sign>[:：=＝])[*]{0,2}[ \t\u3000]*+
      | (?:[ ][^\W\d]{1,20}){0,4}?
        [ ](?:ist|lautet|es|est|é|è|is|to|je|är|er|on|là|adalah|это|[—–-])[ ]
      | [是为為は은는][ ]? | [ ] | (?<![\x00-\x7f]) )
    (?: ["'`«„“「](?P<quoted>[^\n"'`»“”」]{1,200})["'`»“”」]
      | (?P<bare>[!#-&(-_a-~]{4,200}+) )""",
    re.VERBOSE,
)
_GOES_ON = lazy(r"[^\W\d]|[ ]\w")


def find(text: str, lower: str) -> Iterator[Span]:
    for end, is_password in _labels(text, lower):
        if not (match := _BINDING.match(text, end)):
            continue
        group = "quoted" if match["quoted"] else "bare"
        value = match["quoted"] or match["bare"].rstrip(",.;)}]")
        if " " in value or is_placeholder(value) or (group == "bare" and is_code(value)):
            continue
        if not is_password:
            is_secret = is_random(value, 12) and not value.startswith(("/", "~", "."))
        elif match["sign"] and (group == "quoted" or not _GOES_ON.match(text, match.end())):
            is_secret = value.isascii() or not value.isalpha()
        else:
            is_secret = len(value) > 5 and value.isascii() and not is_words(value)
        if is_secret:
            yield match.start(group), match.start(group) + len(value)


@lru_cache(maxsize=4096)
def is_password(word: str) -> bool:
    """Whether the word means "password" in one of these languages."""
    narrow = word.encode("ascii", "replace").lower().decode("ascii")
    labels = (_LATIN[cue].fullmatch(narrow) for cue in filter(narrow.__contains__, _LATIN))
    is_other = not word.isascii() and word.lower().removesuffix("ь") in _PASSWORDS
    return is_other or any(label and not label.lastgroup for label in labels)


def _labels(text: str, lower: str) -> Iterator[tuple[int, bool]]:
    """Each label's end, and whether it means "password"; "key" has other meanings too."""
    if text.isascii() and not (" " in text or ":" in text or "=" in text):
        return
    for cue in filter(lower.__contains__, _LATIN):
        at = -1
        while (at := lower.find(cue, at + 1)) >= 0:
            if label := _LATIN[cue].search(lower, max(0, at - 8), at + 16):
                yield label.end(), label.lastgroup is None
    if text.isascii():
        return
    # What little is not ASCII spares most texts a search for each label.
    rest = text.encode(errors="replace").translate(None, _ASCII).decode().lower()
    if not _NO_LETTERS.fullmatch(rest):
        for word in filter(rest.__contains__, _PASSWORDS + _KEYS):
            for label in re.finditer(f"(?i){word}", text):
                yield label.end(), word in _PASSWORDS
