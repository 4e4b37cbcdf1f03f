"""What a learned procedure took from the requests that taught it, and this request lacks."""

from wellworn.lessons.fixes.commands import split_template
from wellworn.model.procedure import Procedure
from wellworn.shell import arguments
from wellworn.text.words import STOP_WORDS, stem, words

_MOST = 3


def not_asked_for(procedure: Procedure, asked: str) -> list[str]:
    """The operands that every one of those requests named, such as the place of a deployment.

    Where the runs all had the same value, learning could not tell it from a part of the method.
    """
    if not (asked and procedure.cues and procedure.origin == "learned"):
        return []
    said = {*map(stem, words(asked))}
    always = set.intersection(*map(_named_in, procedure.cues))
    if not (lacking := {word for word in always if stem(word) not in said}):
        return []
    commands = (each for step in procedure.steps for each in split_template(step.command))
    operands = (word.rpartition("=")[2] for each in commands for word in arguments(each))
    return [*dict.fromkeys(word for word in operands if word.casefold() in lacking)][:_MOST]


def _named_in(request: str) -> set[str]:
    # The first word says what to do. As an operand it is a subcommand, and no value.
    return {*[word for word in words(request) if word not in STOP_WORDS][1:]}
