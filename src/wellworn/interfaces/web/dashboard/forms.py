"""Parses a request's query string or form body."""

from collections.abc import Collection, Iterable
from hashlib import sha256
from typing import TypeVar
from urllib.parse import parse_qsl

from starlette.requests import Request

from wellworn.errors import InputError

MAX_BYTES = 8_000_000
MAX_FIELDS = 12_000
"""Room for the longest procedure, at five fields a step."""
_MAX_DIGITS = 9

Choice = TypeVar("Choice", bound=str)


class Form:
    def __init__(self, fields: Iterable[tuple[str, str]] = ()) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in fields:
            text = value.replace("\r\n", "\n").replace("\0", "")
            self._values.setdefault(name, []).append(text)

    def text(self, name: str) -> str:
        return self._values.get(name, [""])[-1].strip()

    def texts(self, name: str) -> list[str]:
        return [value.strip() for value in self._values.get(name, [])]

    def values(self) -> list[str]:
        return [value for values in self._values.values() for value in values]

    def digest(self, address: str) -> bytes:
        """A hash of the fields and the address."""
        return sha256(ascii((address, self._values)).encode()).digest()

    def number(self, name: str, default: int | None = None) -> int:
        text = self.text(name)
        if not text and default is not None:
            return default
        if not (text.isascii() and text.isdigit() and len(text) <= _MAX_DIGITS):
            raise InputError(f"{name} must be a whole number, not {text[:40]!r}")
        return int(text)

    def choice(self, name: str, among: Collection[Choice], *, required: bool = False) -> Choice:
        """The field's value, which must be one of `among`. The first is the default."""
        text = self.text(name)
        for choice in among:
            if text == choice or not (text or required):
                return choice
        raise InputError(f"{name} is one of {', '.join(filter(None, among))}, not {text[:40]!r}")

    def yes(self, name: str) -> bool:
        return self.choice(name, ("yes", "no"), required=True) == "yes"


async def read_form(request: Request) -> Form:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            raise InputError(f"a form holds at most {MAX_BYTES // 1_000_000} MB")
    try:
        return Form(parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=MAX_FIELDS))
    except ValueError as error:
        raise InputError(f"the form cannot be read: {error}") from error
