"""`wellworn recall` and `wellworn reindex`"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from wellworn.interfaces.cli.shared import App, complain, json_option, say, say_json, say_table
from wellworn.text.plain import one_line

if TYPE_CHECKING:
    from wellworn.model.advice import Candidate

_COLUMNS = ("title", "whole", "line", "words", "use", "rivals", "confidence", "promise", "trust")


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--limit", default=3, show_default=True, help="The most procedures to name.")
@click.option("--budget", type=int, metavar="TOKENS", help="Default: the budget in the settings.")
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
    """
    advice = app.memory.recall(
        sys.stdin.read() if text == ("-",) else " ".join(text),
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
        complain(f"Offer {str(offer.id)[:8]}: {offer.why}.")


def _say_candidates(candidates: list[Candidate]) -> None:
    if not candidates:
        say("No candidates: the text names no task, or nothing stored comes near it.")
        return
    say()
    say_table(
        ["#", *(name.upper() for name in _COLUMNS), "DECISION", "CANDIDATE"],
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
        say(f"{number}. {str(candidate.id)[:8]} {candidate.decision}: {candidate.why}")


@click.command()
@json_option
@click.pass_obj
def reindex(app: App, as_json: bool) -> None:
    """Fetch the embedding model and embed what lacks a vector.

    Run it after changing the embedder: it also drops this project's vectors of other models.
    """
    embedder = app.session.index.rebuild(app.session.project)
    if as_json:
        say_json({"embedder": embedder and embedder.name})
    elif embedder:
        say(f"Everything is embedded with {embedder.name}.")
    else:
        say('The embedder is "none": search goes by words alone.')
