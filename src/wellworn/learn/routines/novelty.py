"""Whether an able newcomer could have guessed a command."""

import re

from wellworn.learn.routines.forms import LASTING_NAMES, Form
from wellworn.learn.routines.heads import Role
from wellworn.text.sets import wordset
from wellworn.text.slots import SLOT

_EVERYWHERE = wordset("curl gh git glab wget")
"""That a project uses one of these says nothing about it."""
_EVERYDAY_OPTIONS = wordset(
    "-a -am -b -c -m -q -u --amend --continue --no-edit --quiet --set-upstream"
)
_NAME = re.compile(r"[a-zA-Z][/.:_-]\w")


def is_particular(head: str, role: Role, form: Form) -> bool:
    """Whether it shows this project's choice of a tool or an option, or one of its names."""
    program = head.partition(" ")[0]
    if role == Role.AID or form[0].startswith(f"{head}("):  # an agent is shown its tools
        return False
    typed = " ".join(form)
    if "$" in typed or typed.count("<value") > 1 or typed[0] in "</":  # nobody else can run it
        return False
    if re.fullmatch(r"\w+ run <\w+>", typed):  # what is run is all that could be particular
        return False
    if _has_a_name(head, form):
        return True
    if program in _EVERYWHERE:
        return role != Role.LOOKUP and program != "curl" and has_a_switch(form)
    is_script = any("/" in word and word.endswith(program) for word in form)
    return role == Role.CHECK or is_script or (role == Role.ACT and " " in head)


def _has_a_name(head: str, form: Form) -> bool:
    """A folder, a variable, a file or the like, which the runs agree on."""
    own = head.split()
    for before, word in zip(("", *form), form, strict=False):
        value = word.partition("=")[2] if word.startswith("-") else word
        if before in ("--repo", "-R", "--json", "-H") or value.rpartition("/")[2] in own:
            continue
        known = LASTING_NAMES.sub("", SLOT.sub("", value)).replace("/dev/null", "")
        if _NAME.search(known) or re.match(r"cd \w|[A-Z_]+=\w|[\"']\w+\W", word):
            return True
    return False


def has_a_switch(form: Form) -> bool:
    """Whether it has an option that chooses a way of working, and is not the usual one."""
    return any(
        re.fullmatch(r"-[\w-]+", word) and word not in _EVERYDAY_OPTIONS and after.startswith("-")
        for word, after in zip(form, (*form[1:], "-"), strict=True)
    )
