"""A `postgresql://` address, taken apart so that its password is never shown."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlencode

from wellworn.errors import StoreError

DEFAULT_SCHEMA = "wellworn"
_SECRET_OPTIONS = ("password", "sslpassword")
_PARTS = re.compile(r"(\w+://)(?:([^:@/?]*)(?::([^@/?]*))?@)?([^@?]*)(?:\?(.*))?", re.DOTALL)
_PLACE = re.compile(r"(?:\[[^\]]*\]|[^:/,]*)(?::\d+)?(?:,[^/]*)?(?:/.*)?")


@dataclass(frozen=True, slots=True)
class Address:
    label: str
    schema: str
    """Ours alone: `?schema=NAME` keeps several stores apart in one database."""
    url: str = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)

    def hiding_secrets(self, message: str) -> str:
        for secret in self.secrets:
            message = re.sub(rf'(?<=["\':=]){re.escape(secret)}(?=["\'@&])', "…", message)
        return message


def parse(address: str) -> Address:
    match = _PARTS.fullmatch(address)
    if not match or not _PLACE.fullmatch(match[4]) or "@" in (match[5] or "").partition("=")[0]:
        raise StoreError(
            "the store's address is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE; "
            "in a password, write @ as %40, / as %2F and ? as %3F"
        )
    scheme, user, password, place, query = match.groups("")
    options = dict(parse_qsl(query.replace("+", "%2B")))
    schema = options.pop("schema", DEFAULT_SCHEMA)
    if not re.fullmatch(r"[a-z_][a-z0-9_]{0,62}", schema):
        raise StoreError("a store's schema is named with lower-case letters, digits and _")
    secrets = [password, unquote(password), *(options.get(name) for name in _SECRET_OPTIONS)]
    label = f"{scheme}{user}{'@' if user else ''}{place}"
    url = f"{address.partition('?')[0]}?{urlencode(options, quote_via=quote)}".removesuffix("?")
    return Address(
        label if schema == DEFAULT_SCHEMA else f"{label}?schema={schema}",
        schema,
        url,
        tuple(filter(None, secrets)),
    )
