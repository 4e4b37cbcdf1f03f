"""`wellworn recall`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import budget_option, json_option, limit_option
from wellworn.interfaces.cli.terminal import complain, read_input, say, say_json, say_table
from wellworn.model.ids import short_id
from wellworn.text.plain import one_line

if TYPE_CHECKING:
    from wellworn.model.advice import Candidate

_COLUMNS = ("title", "whole", "line", "words", "use", "rivals", "confidence", "promise", "trust")


@click.command()
@click.argument("text", nargs=-1, required=True)
@limit_option(3, "The most procedures to name.")
@budget_option("the budget in the settings")
@click.option("--language", help="Of the work in hand; procedures for another count for less.")
@click.option("--framework", help="Likewise.")
@click.option("--tag", "tags", multiple=True, help="Prefer procedures with this tag.")
@click.option("--explain", is_flag=True, help="Show how each candidate fared, and record nothing.")
@json_option
@click.pass_obj
def recall(
    app: App,
    text: tuple[str, ...],
    limit: int,
    budget: int | None,
    language: str | None,
    framework: str | None,
    tags: tuple[str, ...],
    explain: bool,
    as_json: bool,
) -> None:
    """Get the advice for a task, or nothing.

    TEXT is the task in your own words, or - to read it from standard input.

    \b
    The columns of --explain:
      title, whole, line  similarity to the goal, all text and the nearest step
      words               keyword score (BM25)
      use                 what earlier ratings for similar requests add
      rivals              the mean score of the next ten different candidates
      confidence          how far it stands above those, which decides an offer
      promise             mostly the nearest step, which decides a hint
      trust               the share of good ratings, which orders those that fit
    """
    advice = app.any_memory.recall(
        read_input() if text == ("-",) else " ".join(text),
        limit=limit,
        budget=budget,
        context={"language": language, "framework": framework, "tags": tags},
        explain=explain,
        record=not explain,
    )
    if as_json:
        say_json(advice)
        return
    if advice:
        say(advice.text)
    else:
        complain("Nothing fits." if explain else "Nothing fits. --explain shows what came nearest.")
    if explain:
        _say_candidates(advice.candidates)
    for offer in () if explain else (*advice.procedures, *advice.cautions):
        complain(f"Offer {short_id(offer.id)}: {offer.why}.")


def _say_candidates(candidates: list[Candidate]) -> None:
    if not candidates:
        say("No candidates: the text names no task, or nothing stored comes near it.")
        return
    say()
    say_table(
        ["#", *_COLUMNS, "decision", "candidate"],
        (
            [
                number,
                *(f"{c.signals[name]:.2f}" if name in c.signals else "" for name in _COLUMNS),
                c.decision,
                one_line(c.title if c.kind == "procedure" else f"({c.kind}) {c.title}", 80),
            ]
            for number, c in enumerate(candidates, 1)
        ),
    )
    say()
    for number, candidate in enumerate(candidates, 1):
        say(f"{number}. {short_id(candidate.id)} {candidate.decision}: {candidate.why}")
