"""One question to a language model, at any endpoint that speaks OpenAI's protocol."""

import json
import os
from contextlib import suppress
from urllib.parse import urlsplit

from wellworn.errors import InputError, MissingExtraError
from wellworn.model.arguments import checked_kind, checked_seconds
from wellworn.redaction import Redactor
from wellworn.text.plain import one_line


class Chat:
    """`user` names the feature, for errors."""

    def __init__(
        self, user: str, model: str, base_url: str | None, api_key: str | None, timeout: float
    ) -> None:
        try:
            from openai import OpenAI
        except ImportError as error:
            raise MissingExtraError(f"The {user}", "llm") from error
        base_url = base_url or os.environ.get("OPENAI_BASE_URL")
        api_key = api_key or os.environ.get("OPENAI_API_KEY")
        if not (api_key or base_url):
            raise InputError(f"the {user} needs OPENAI_API_KEY, or OPENAI_BASE_URL")
        self.model, self.redactor = checked_kind(model, "model", str), Redactor()
        self._client = OpenAI(
            base_url=_checked_address(base_url) if base_url else None,
            api_key=checked_kind(api_key or "none", "api_key", str),
            timeout=checked_seconds(timeout, "timeout"),
            max_retries=0,
        )

    def ask(self, instructions: str, facts: object) -> str:
        """The answer, less the model's thinking. The caller has redacted the facts."""
        completion = self._client.chat.completions.create(
            model=self.model,
            messages=[
                {"role": "system", "content": instructions},
                {"role": "user", "content": json.dumps(facts, ensure_ascii=False, default=str)},
            ],
        )
        return (completion.choices[0].message.content or "").rpartition("</think>")[2]

    def cause(self, error: Exception) -> str:
        return f"{type(error).__name__}: {one_line(self.redactor.text(str(error)), 200)}"


def _checked_address(address: str) -> str:
    """The address is left out of the message, since it may hold a password."""
    with suppress(ValueError):
        parts = urlsplit(checked_kind(address, "base_url", str))
        reachable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        if reachable and address.isprintable():
            return address
    raise InputError(
        "the LLM's address must be an http or https one, like http://localhost:8080/v1"
    )
