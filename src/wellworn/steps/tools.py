"""What a call to a tool is for, as far as the tool's name tells."""

import re
from functools import lru_cache
from typing import Literal

from wellworn.text.patterns import lazy
from wellworn.text.sets import wordset

Kind = Literal["tracking", "planning", "ours", "reading", "editing", "exploring", "lookup", "act"]
"""What a tool is for. "tracking" keeps the agent's to-do lists, and "planning" thinks or asks.
"ours" is wellworn's. "reading" and "editing" work on files and pages. "exploring" covers subagents,
skills and code search. Any other tool is a "lookup", or else an "act".
"""

# Matched exactly: these calls are dropped, and an episode's id depends on its first step.
_TRACKING = wordset("""
    TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet ToolSearch update_plan wait_agent
    close_agent write_todos complete_task todoread todowrite
""")
_PLANNING = wordset("""
    askuser askuserquestion enterplanmode exitplanmode question requestuserinput savememory
    sequentialthinking think
""")
"""`think` is the usual name of a tool that only gives a model room to reason."""
_EXPLORING = wordset("""
    agent bashoutput codebaseinvestigator delegatetoagent grepsearch killbash killshell lsp
    sendmessage skill slashcommand spawnagent task taskoutput taskstop wait writestdin
""")
_EDITING = wordset("""
    applypatch createfile edit editfile multiedit notebookedit replace strreplace
    strreplacebasededittool strreplaceeditor write writefile
""")
_READING = lazy(
    r"(?i)(?:.*__)?(?:read|view|cat|grep|rg|glob|ls|notebookread|web_?(?:fetch|search)|google_web_\w+"
    r"|(?:read|view|open|get|search|grep|list)_\w*(?:files?|dir|directory)(?:_contents?)?"
    r"|(?:read|view|search|grep)_\w*code|read_?file|list_?dir(?:ectory)?|fetch|view_image)"
)
_OURS = lazy(r"(?i)(?:mcp_[\w-]*?)?(?<![a-z])wellworn(?:_|[.:/-])")

_NAMESPACES = wordset("api browser calendar db github gmail http jira linear notion slack sql web")
_SEEKING_VERBS = wordset("browse calculate calculator compute estimate find search")
"""A calculator changes nothing, like a search."""
_LOOKUP_VERBS = _SEEKING_VERBS | wordset("""
    authenticate check compare count describe fetch get identify inspect is list load look lookup
    preview query read retrieve show validate verify view
""")
CHANGING_VERBS = (
    wordset("add book buy create open order place purchase reserve schedule submit"),
    wordset("adjust amend change downgrade edit modify move reschedule set switch update upgrade"),
    wordset("cancel close delete drop remove revoke"),
)
"""Three groups of synonyms, for creating, changing and deleting."""
_VERBS = _LOOKUP_VERBS.union(*CHANGING_VERBS, wordset("approve email post refund send"))
_NEVER_NOUNS = wordset("add approve cancel create delete describe fetch get remove retrieve send")
_NOUN_ENDING = lazy(r"(?:[^su]s|ment|tion|ity)$")


@lru_cache(maxsize=1024)
def kind_of(tool: str) -> Kind:
    squeezed = "".join(filter(str.isalnum, tool)).lower()
    if tool in _TRACKING:
        return "tracking"
    if squeezed in _PLANNING:
        return "planning"
    if _OURS.match(tool[:200]):
        return "ours"
    if squeezed in _EDITING:
        return "editing"
    if _READING.fullmatch(tool[:200]):
        return "reading"
    if squeezed in _EXPLORING:
        return "exploring"
    return "lookup" if is_lookup(tool) else "act"


def is_bookkeeping(tool: str) -> bool:
    """Whether the agent only thinks, plans or remembers with it, so it is no part of a method."""
    return kind_of(tool) in ("tracking", "planning", "ours")


def is_lookup(tool: str) -> bool:
    """Whether its name says that it changes nothing."""
    first, *rest = (word.lower() for word in verb_first(tool))
    if first == "check" and rest[:1] in (["in"], ["out"]):
        return False
    return first in _LOOKUP_VERBS or bool({"get", "search", "lookup"}.intersection(rest))


def seeks(tool: str) -> bool:
    """Whether it searches or calculates, as opposed to fetching a known record."""
    return verb_first(tool)[0].lower() in _SEEKING_VERBS


def is_authentication(tool: str) -> bool:
    """Whether it only establishes who is asking, which every kind of task begins with."""
    return bool(re.search(r"(?i)authenticat|identi[ft]y|verify_?(?:user|customer|caller)", tool))


def hands_over(tool: str) -> bool:
    """Whether it passes the task on to a person, as most agents that serve customers can."""
    return bool(re.search(r"(?i)human|escalat|hand_?o(?:ff|ver)", tool))


def tool_words(tool: str) -> list[str]:
    """The words of a tool's own name, without the server that offers it."""
    own = re.split(r"__|[./:]", tool)[-1] or tool
    return re.findall(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*", own) or [tool]


def verb_first(tool: str) -> list[str]:
    """The tool's words with the verb first: ["list", "invoices"] for `invoices_list`."""
    words = [word if word.isupper() else word.lower() for word in tool_words(tool)]
    words = words[1:] if words[1:] and words[0].lower() in _NAMESPACES else words
    *before, last = words
    # `invoices_list` and `card_delete` put the thing first; `track_order` does not.
    is_a_thing = bool(before and _NOUN_ENDING.search(before[0]))
    plain_verb = last in _NEVER_NOUNS and not _NEVER_NOUNS.intersection(before)
    return [last, *before] if (is_a_thing and last in _VERBS) or plain_verb else words
