"""The token for a server: from the environment, or from a file that only its user can read."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

from wellworn.errors import AccessError, InputError
from wellworn.model.ids import derived_id
from wellworn.model.token import SHAPE
from wellworn.settings import user_file
from wellworn.utf8 import as_text

VARIABLE = "WELLWORN_TOKEN"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_loopback(address: str) -> bool:
    return urlsplit(address).hostname in _LOOPBACK


def checked_address(address: str) -> str:
    """Never quotes the address, in which someone may have put a token."""
    try:
        parts = urlsplit(address.strip())
        host, _ = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https") or re.search(r"[^!-~]", parts.geturl()):
        raise InputError("a server's address is of the form https://HOST[:PORT][/PATH]")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError("a server's address holds no token or options; use `wellworn login`")
    if parts.scheme == "http" and not (host in _LOOPBACK or os.environ.get("WELLWORN_ALLOW_HTTP")):
        raise InputError(
            "over http:// the token would travel in the clear; use https://, "
            "or set WELLWORN_ALLOW_HTTP=1 on a network that you trust"
        )
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def checked_token(token: str) -> str:
    if not re.fullmatch(SHAPE, token := token.strip()):
        raise AccessError("that is not a wellworn token; `wellworn token create` makes one")
    return token


def token_for(address: str) -> str:
    if given := os.environ.get(VARIABLE):
        return checked_token(given)
    try:
        return checked_token(as_text(token_file(address).read_bytes(), "replace"))
    except FileNotFoundError:
        raise AccessError(
            f"there is no token for {address}; run `wellworn login {address}`, or set {VARIABLE}"
        ) from None


def token_file(address: str) -> Path:
    """One for each server, so that no token is ever sent to another."""
    return user_file().with_name("tokens") / derived_id(address).hex


def save(address: str, token: str) -> None:
    path = token_file(address)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.touch(mode=0o600)
    path.write_text(token, "utf-8")
