"""`wellworn rate`"""

from functools import partial

import click

from wellworn.interfaces.cli.shared import App, first_found, json_option, say, say_json


@click.command()
@click.argument("id")
@click.argument("verdict", type=click.Choice(["helped", "failed"]))
@click.option("--reason", default="", help="Why. Shown if the procedure becomes a caution.")
@click.option("--reward", default=0.0, help="A number of your own, kept as a mean.")
@click.option("--prompt", default="", help="With a procedure's id: the request it was used for.")
@json_option
@click.pass_obj
def rate(
    app: App, id: str, verdict: str, reason: str, reward: float, prompt: str, as_json: bool
) -> None:
    """Say whether advice helped.

    ID is that of an offer, as the advice shows it, or that of a procedure or a fix.
    """
    helped = verdict == "helped"
    memory = app.memory
    raters = (memory.rate, partial(memory.procedures.rate, prompt=prompt), memory.fixes.rate)
    first_found(
        f"no offer, procedure or fix has the id {id}",
        *(partial(rater, id, helped, reason=reason, reward=reward) for rater in raters),
    )
    if as_json:
        say_json({"id": id, "helped": helped})
    else:
        say(f"Noted: it {'helped' if helped else 'did not help'}.")
