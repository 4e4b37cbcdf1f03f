"""Whose memory a call reads and writes."""

from dataclasses import dataclass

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
