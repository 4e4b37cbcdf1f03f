"""A hook's reply. It has its own module because the other models are slow to import."""

from typing import NamedTuple


class HookReply(NamedTuple):
    text: str
    """For the agent."""
    summary: str
    """For the user: what the text is, in a few words."""
    stops: bool = False
    """The command in hand is not to run, and the text says why."""
    corrected: str = ""
    """The line to run in place of the one in hand."""
