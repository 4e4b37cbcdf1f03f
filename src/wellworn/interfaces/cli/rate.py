"""`wellworn rate`"""

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import answer


@click.command()
@click.argument("id")
@click.argument("verdict", type=click.Choice(["helped", "failed"]))
@click.option("--reason", default="", help="Why. Shown if the procedure becomes a caution.")
@click.option("--reward", default=0.0, help="A number of your own, kept as a mean.")
@json_option
@click.pass_obj
def rate(app: App, id: str, verdict: str, reason: str, reward: float, as_json: bool) -> None:
    """Say whether advice helped.

    ID is that of an offer, as the advice shows it, or that of a procedure or a fix.
    """
    from wellworn.api import lookup

    helped = verdict == "helped"
    lookup.rate(app.any_memory, id, helped, reason, reward)
    in_words = f"Noted: it {'helped' if helped else 'did not help'}."
    answer(as_json, {"id": id, "helped": helped}, in_words)
