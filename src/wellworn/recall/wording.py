"""How each kind of advice reads."""

from wellworn.model.advice import Handoff, Offer
from wellworn.model.episode import Episode
from wellworn.model.fact import Fact
from wellworn.model.ids import short_id
from wellworn.model.lesson import authorship
from wellworn.model.procedure import Procedure, ProcedureStep
from wellworn.recall.layout import Block
from wellworn.recall.particulars import not_asked_for
from wellworn.text.frame import offer_tag
from wellworn.text.plain import counted, one_line

OPENER = "`wellworn show {id}`"
"""How a reader opens an offer; an interface with a tool of its own for that names the tool."""

_TITLE, _LINE, _NOTE, _FACT = 200, 260, 300, 600  # characters


def instructions(offer: Offer) -> str:
    """Whole, and a single text just as it was written."""
    procedure = offer.procedure
    by = f" ({author})" if (author := authorship(procedure)) else ""
    lines = [f"{one_line(procedure.goal)}{by} {offer_tag(offer.id)}:"]
    if procedure.situation:
        lines.append(f"When: {one_line(procedure.situation)}")
    if procedure.status == "stale":
        lines.append(f"Stale: {one_line(procedure.reason, _NOTE) or 'it may no longer work'}")
    steps = [_step(number, step) for number, step in enumerate(procedure.steps, 1)]
    lines += (
        [procedure.instructions] if steps == [f"1. {_indented(procedure.instructions)}"] else steps
    )
    return "\n".join([*lines, *(f"Warning: {one_line(each)}" for each in procedure.warnings)])


def method(offer: Offer, opener: str, asked: str) -> Block:
    return _procedure("Procedure", offer, opener, _difference(offer.procedure, asked))


def caution(offer: Offer, opener: str) -> Block:
    return _procedure("Caution, this way failed", offer, opener)


def _difference(procedure: Procedure, asked: str) -> str:
    named = ", ".join(f"`{each}`" for each in not_asked_for(procedure, asked))
    return named and f"earlier requests named {named}, and this one does not"


def _procedure(label: str, offer: Offer, opener: str, difference: str = "") -> Block:
    procedure = offer.procedure
    head = [f"{label}: {one_line(procedure.goal, _TITLE)} {offer_tag(offer.id)}"]
    if procedure.situation:
        head.append(f"When: {one_line(procedure.situation, _NOTE)}")
    if difference:
        head.append(f"Adapt it: {difference}")
    reason = one_line(procedure.reason, _NOTE)
    if procedure.status == "stale":
        head.append(f"Stale: {reason or 'it may no longer work'}")
    elif procedure.kind == "caution" and reason:
        head.append(f"Why: {reason}")
    if record := _record(procedure):
        head.append(f"Record: {record}")
    return Block(
        "\n".join(head),
        [_step(number, step) for number, step in enumerate(procedure.steps, 1)],
        [f"Warning: {one_line(warning)}" for warning in procedure.warnings],
        if_cut=f"… cut short; read the rest with {opener.replace('{id}', short_id(offer.id))}",
    )


def _record(procedure: Procedure) -> str:
    standing = procedure.standing
    parts = [authorship(procedure), procedure.support.describe()]
    if rated := standing.successes + standing.failures:
        parts.append(f"helped {standing.successes} of {counted(rated, 'time')}")
    return "; ".join(filter(None, parts))


def _step(number: int, step: ProcedureStep) -> str:
    optional = "(optional) " if step.optional else ""
    expected = f" → {one_line(step.expected_result)}" if step.expected_result else ""
    return f"{number}. {optional}{_indented(step.action)}{expected}"


def _indented(text: str) -> str:
    return text.strip().replace("\n", "\n   ")


def hint(offer: Offer, opener: str, asked: str) -> Block:
    procedure = offer.procedure
    mark = "A way that failed: " if procedure.kind == "caution" else ""
    notes = ["stale" if procedure.status == "stale" else "", authorship(procedure)]
    notes.append(_difference(procedure, asked))
    aside = "".join(f" ({note})" for note in notes if note)
    whole = _in_one_line(procedure)
    how = "" if whole else f"; if one does, open it with {opener.replace('{id}', 'OFFER')}"
    said = whole or one_line(procedure.goal, _TITLE)
    return Block(f"- {mark}{said}{aside} {offer_tag(offer.id)}", heading=f"May fit{how}:")


def _in_one_line(procedure: Procedure) -> str:
    """All of a short method that is only commands, since few open a hint; else ""."""
    steps, is_sound = procedure.steps, (procedure.kind, procedure.status) == ("method", "live")
    is_plain = procedure.origin == "learned" and all(step.kind == "run" for step in steps)
    line = commands_line(procedure, _LINE) if is_sound and steps and is_plain else ""
    return line if len(line) <= _LINE else ""


def commands_line(procedure: Procedure, room: int) -> str:
    """Its goal and commands in one line, with the optional ones if there is `room` for them."""

    def code(optional: bool) -> str:
        steps = (step for step in procedure.steps if step.optional == optional)
        return ", ".join(f"`{step.command}`" for step in steps if step.command)

    is_its_own_title = procedure.origin == "learned" and procedure.goal.endswith("`")
    line = code(False) if is_its_own_title else f"{procedure.goal}: {code(False)}"
    with_extras = f"{line}; sometimes {code(True)}"
    return one_line(with_extras if code(True) and len(with_extras) <= room else line)


def is_long(item: Fact | Episode) -> bool:
    """Whether advice leaves out some of its text."""
    if isinstance(item, Fact):
        return len(item.text) > _FACT
    return max(len(item.goal), len(item.result)) > _TITLE


def fact(known: Fact, passage: str) -> Block:
    by = f" (stated by {known.added_by})" if known.added_by and not known.person else ""
    shown = one_line(known.text, _TITLE if _adds(passage, known.text, _FACT) else _FACT)
    return Block(f"- {shown}{by}{_quoted(passage, known.text, _FACT)}", heading="Facts:")


def episode(past: Episode, passage: str) -> Block:
    marks = [f"{past.at:%Y-%m-%d}" if past.at else "", past.outcome.replace("unknown", "")]
    when = ", ".join(filter(None, marks))
    goal, result = one_line(past.goal, _TITLE), one_line(past.result, _TITLE)
    line = f"- {when}{': ' if when else ''}{goal}{' → ' if result else ''}{result}"
    more = _quoted(passage, f"{goal} {result}", _FACT)
    return Block(line + more, heading="Something like this happened before:")


def _adds(passage: str, text: str, shown: int) -> bool:
    return passage not in one_line(text, shown)


def _quoted(passage: str, text: str, shown: int) -> str:
    return f"\n  In it: {one_line(passage, _FACT)}" if _adds(passage, text, shown) else ""


def task(handoff: Handoff) -> Block:
    head = f"An open task ({short_id(handoff.id)}), as it stood on {handoff.updated_at:%Y-%m-%d}:"
    goal, *rest = handoff.text.split("\n")
    return Block(f"{head}\n{goal}", rest, if_cut="… cut short")
