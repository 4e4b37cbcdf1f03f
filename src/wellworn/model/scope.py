"""Whose memory a call reads and writes."""

from dataclasses import dataclass

from wellworn.errors import InputError
from wellworn.text.plain import plain

MAX_NAME_CHARACTERS = 500

GLOBAL = "*"
"""The project of the items that every project is offered."""


@dataclass(frozen=True, slots=True)
class Scope:
    """Facts, episodes, tasks and offers are private to the subject; the rest is the project's."""

    project: str
    subject: str = ""
    """The end user whom the agent serves; empty when there is none."""
    actor: str = ""
    """Who is writing, for the record of who added an item."""

    def checked(self) -> "Scope":
        if self.project in ("", GLOBAL):
            raise InputError(f"a project cannot be called {self.project!r}")
        for what, name in (("project", self.project), ("subject", self.subject)):
            if not isinstance(name, str) or plain(name) != name or len(name) > MAX_NAME_CHARACTERS:
                raise InputError(
                    f"a {what}'s name must be printable, and up to {MAX_NAME_CHARACTERS} characters"
                )
        return self
