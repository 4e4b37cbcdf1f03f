"""`wellworn demo`"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wellworn.errors import WellwornError
from wellworn.interfaces.cli.learn import say_report
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import complain, say, say_json
from wellworn.model.ids import short_id

if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.model.advice import Advice
    from wellworn.model.fix import FixOffer
    from wellworn.model.procedure import Procedure
    from wellworn.model.report import LearnReport

SAMPLES = Path(__file__).parents[2] / "samples"
TASK = "add a discount_code column to the carts table"
UNRELATED = "translate the landing page into French"
MISTAKE = "ruff format shop/"
RULE, FORBIDDEN = "Never push to main; open a pull request", "git push origin main"
PUSH = "uv run pytest -q && git push -u origin main"
COMMAND = "uv run pytest -q tests/test_checkout.py"
ERROR = (
    'sqlalchemy.exc.OperationalError: connection to server at "localhost", port 5433 failed: '
    "Connection refused"
)


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """See the main loop on samples, in a throw-away store."""
    from tempfile import TemporaryDirectory

    from wellworn.api.memory import Memory

    with (
        TemporaryDirectory() as folder,
        Memory(Path(folder, "demo.db"), "shop", folder=folder, on_notice=complain) as memory,
    ):
        report = memory.learn(SAMPLES)
        advice, silence = memory.recall(TASK), memory.recall(UNRELATED)
        fixes = memory.fixes.find(command=COMMAND, output=ERROR)
        memory.rules.add(RULE, command=FORBIDDEN)
        stops = [_stop_message(memory, Path(folder), line) for line in (MISTAKE, PUSH)]
        if not (advice.procedures and fixes and all(stops)):
            raise WellwornError("the samples gave no advice; check your settings file")
        rated = _rate(memory, advice)
    if as_json:
        shown = {"learned": report, "advice": advice, "fix": fixes[0], "rated": rated}
        say_json(shown | {"stops": stops})
    else:
        _narrate(report, advice, fixes[0], stops, silence, rated)


def _stop_message(memory: Memory, folder: Path, line: str) -> str:
    """What the hook tells an agent when it stops this command line; "" if it does not."""
    from wellworn.conversation import HookAdvisor
    from wellworn.model.injection import Conversation

    hook = HookAdvisor(memory, Conversation("claude-code", "demo"), folder)
    said = hook.before_command("Bash", line, ["stop"])
    return said.text if said and said.stops else ""


def _rate(memory: Memory, advice: Advice) -> Procedure:
    offer = advice.procedures[0]
    memory.rate(offer.id, helped=True)
    return memory.procedures.get(offer.procedure.id)


def _narrate(
    report: LearnReport,
    advice: Advice,
    fix: FixOffer,
    stops: list[str],
    silence: Advice,
    rated: Procedure,
) -> None:
    _scene("1. Learn from three invented conversations about a web shop", "learn samples/")
    say_report(report)
    _scene("2. A similar task comes up", f'recall "{TASK}"')
    say(advice.text)
    _scene("3. An old error returns", f"fix '{ERROR}'")
    say(fix.text)
    say(f"\n4. A mistake of all three conversations is stopped: `{MISTAKE}`", bold=True)
    say(stops[0])
    _scene("5. A rule holds", f'rule add "{RULE}" --command "{FORBIDDEN}"')
    say(f"The agent then tries `{PUSH}`:\n{stops[1]}")
    _scene("6. A task that nothing fits", f'recall "{UNRELATED}"')
    say(silence.text or "(nothing)")
    _scene("7. The advice helped", f"rate {short_id(advice.procedures[0].id)} helped")
    say(f"{rated.goal}: helped {rated.standing.helped} of {rated.standing.offered} offered")
    say("\nThe store is gone again. For your own work, run `wellworn learn` in a project.")


def _scene(title: str, command: str) -> None:
    say(f"\n{title}", bold=True)
    say(f"$ wellworn {command}", dim=True)
