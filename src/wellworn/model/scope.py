"""Whose memory a call reads and writes."""

from dataclasses import dataclass, replace

from wellworn.errors import InputError
from wellworn.text.plain import plain

MAX_NAME_CHARACTERS = 500

GLOBAL = "*"
"""The project of the items that every project is offered."""
OUR_OWN_NAME = "wellworn"
"""The author of a change that no one asked for."""


@dataclass(frozen=True, slots=True)
class Scope:
    """Facts, episodes, tasks and offers are private to the subject; the rest is the project's."""

    project: str
    subject: str = ""
    """The end user whom the agent serves; empty when there is none."""
    actor: str = ""
    """The name of the caller's token on a server; empty on the store itself."""

    @property
    def person(self) -> str:
        """The teammate who owns the prompts, episodes and tasks; "" for a subject's."""
        return "" if self.subject or self.actor == OUR_OWN_NAME else self.actor

    @property
    def owner(self) -> str:
        """The key of private items: the subject, or else the person.

        A person's name follows a control character, which no subject's name has.
        """
        return f"\x1f{self.person}" if self.person else self.subject

    def of_person(self, name: str) -> "Scope":
        """The scope in which that teammate's items are kept; with no name, the project's."""
        return replace(self, actor=name)

    def checked(self) -> "Scope":
        if self.project in ("", GLOBAL):
            raise InputError(f"a project cannot be called {self.project!r}")
        for what, name in (("project", self.project), ("subject", self.subject)):
            if not isinstance(name, str) or plain(name) != name or len(name) > MAX_NAME_CHARACTERS:
                raise InputError(
                    f"a {what}'s name must be printable, and up to {MAX_NAME_CHARACTERS} characters"
                )
        return self
