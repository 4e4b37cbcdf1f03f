"""`wellworn doctor`"""

from itertools import groupby

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import say, say_json
from wellworn.interfaces.hooks.options import Options
from wellworn.text.plain import counted

_MARKS = {"ok": "ok", "note": "-", "fault": "FAULT"}


@click.command()
@json_option
@click.pass_obj
def doctor(app: App, as_json: bool) -> None:
    """Check the store, the model and each client's hooks.

    Says when each hook last ran and how long it took, and what to do about each fault. The exit
    status is 1 if there is one.
    """
    from wellworn.interfaces.setup.checks import run_checks

    found = list(run_checks(Options(app.store or "", app.project or "")))
    faults = sum(finding.status == "fault" for finding in found)
    if as_json:
        say_json([finding._asdict() for finding in found])
    else:
        for topic, own in groupby(found, lambda finding: finding.topic):
            say(topic, bold=True)
            for finding in own:
                say(f"  {_MARKS[finding.status]:<6}{finding.text}", bold=finding.status == "fault")
                if finding.remedy:
                    say(f"{'':<8}{finding.remedy}")
            say()
        say(f"Found {counted(faults, 'fault')}." if faults else "Found no fault.")
    if faults:
        raise click.exceptions.Exit(1)
