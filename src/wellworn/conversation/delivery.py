"""What the clients do to a hook's text on its way to the model."""

import re

from wellworn.model.injection import Conversation
from wellworn.text.frame import CLOSING

MOST_TOKENS = 1_500
"""Past 10,000 characters, or 2,500 tokens, a client cuts the text or moves it to a file."""

_SLOT = r"<([a-z]\w*(?: \w+){0,3})>"
_ENTITIES = "Above, &lt; and &gt; stand for the less-than and greater-than signs. Type the signs."


def as_delivered(text: str, conversation: Conversation) -> str:
    """The text in a form that arrives unchanged, and can be understood.

    Gemini CLI escapes angle brackets, except in the prompt of a subagent.
    """
    if conversation.client != "gemini-cli" or conversation.agent:
        return text
    text = re.sub(_SLOT, r"‹\1›", text)
    if "<" not in text and ">" not in text:
        return text
    escaped = text.replace("<", "&lt;").replace(">", "&gt;").removesuffix(CLOSING)
    return f"{escaped}{_ENTITIES}\n{CLOSING}"
