"""A form that arrives twice is carried out once, and both arrivals get the same answer."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from markupsafe import Markup
from starlette.responses import RedirectResponse, Response

FIELD = "once"
_REMEMBERED = 2_000


def once() -> Markup:
    """The hidden field that tells one showing of a form from the next."""
    return Markup('<input type="hidden" name="{}" value="{}">').format(FIELD, secrets.token_hex(12))


@dataclass(slots=True)
class _Submission:
    lock: threading.Lock = field(default_factory=threading.Lock)
    led_to: str = ""


class SubmittedForms:
    """Remembers the redirects of this process's latest forms, by their digests."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._submission = lru_cache(_REMEMBERED)(lambda _: _Submission())

    def answer(self, digest: bytes, carry_out: Callable[[], Response]) -> Response:
        """The redirect that this form got before, or else a new answer: a refusal is not kept."""
        with self._lock:
            submission = self._submission(digest)
        with submission.lock:
            if submission.led_to:
                return RedirectResponse(submission.led_to, 303)
            response = carry_out()
            submission.led_to = response.headers.get("location", "")
            return response
