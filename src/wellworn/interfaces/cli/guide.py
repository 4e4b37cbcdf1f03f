"""`wellworn guide`"""

from __future__ import annotations

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.graph import find_graph
from wellworn.interfaces.cli.options import FILE
from wellworn.interfaces.cli.terminal import complain, say

if TYPE_CHECKING:
    from wellworn.api.guide import Guide
    from wellworn.graph.guide import Decision
    from wellworn.graph.model import Condition, Graph

HELP = """\
Enter             I did it, and all is as it should be
any words         what I see now; name.property=value gives a reading
yes, no           answer a question
a number          the reading that is awaited
/failed [words]   it did not work
/did ACTION       I did something else
/why              why this step
/quit             stop here"""
_READING = re.compile(r"""([^\W\d][\w.-]*)\s*=\s*("[^"]*"|[^\s;]*[^\s,;])[,;]?""")
_QUANTITY = re.compile(r"(-?\d+(?:\.\d+|,\d\d?)?)\s*(?:[^\d\s,]{1,7})?")
_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}


@click.command()
@click.argument("name", metavar="GRAPH")
@click.option("--goal", default="", help="The task in your words, which may give its values.")
@click.option("--set", "values", multiple=True, metavar="NAME=VALUE", help="Set a parameter.")
@click.option("--run", type=FILE, help="Save the run here after each step, and resume it.")
@click.option("--record", type=FILE, help="Add the finished run to this file of episodes.")
@click.option("--llm", metavar="MODEL", help="Let a model choose.  [env: OPENAI_BASE_URL]")
@click.pass_obj
def guide(
    app: App,
    name: str,
    goal: str,
    values: tuple[str, ...],
    run: Path | None,
    record: Path | None,
    llm: str | None,
) -> None:
    """Be led through a graph or a procedure, step by step.

    GRAPH is a file, or the id or name of a stored procedure. Exits 1 if the guide gets lost.
    """
    from wellworn.api.guide import Guide
    from wellworn.api.guided_runs import keep_run, record_run, resumed_run
    from wellworn.llm.reasoner import LLMReasoner

    if wrong := [value for value in values if "=" not in value]:
        raise click.UsageError(f"--set takes NAME=VALUE, not {wrong[0]!r}")
    graph = find_graph(app, name)
    reasoner = LLMReasoner(llm, on_fallback=complain) if llm else None
    parameters = dict(value.split("=", 1) for value in values)
    leader, decision = (run and resumed_run(run, graph, reasoner)) or (
        Guide(graph, goal, parameters=parameters, reasoner=reasoner),
        None,
    )
    terminal = _Terminal(leader, decision)
    while decision := terminal.turn():
        if decision.kind in ("done", "lost"):
            break
        if run:
            keep_run(run, leader, decision)
    else:
        say(f"Stopped. Go on with --run {run}" if run else "Stopped.")
        return
    if record:
        record_run(record, leader)
        say(f"The run is recorded in {record}; `wellworn graph add` learns from it.", dim=True)
    if decision.kind == "lost":
        raise click.exceptions.Exit(1)
    if run:
        run.unlink(missing_ok=True)


class _Terminal:
    def __init__(self, leader: Guide, decision: Decision | None) -> None:
        self._guide, self._decision, self._milestone = leader, decision, ""
        say(leader.episode().goal, bold=True)
        say("Do each step, then press Enter or type what you see. /help says more.", dim=True)
        if decision:
            self._show(decision)
        else:
            say("\nWhat do you see now?")

    def turn(self) -> Decision | None:
        """The decision after the person's next report; None if they stop."""
        while (line := _read_line()) not in (None, "/quit"):
            if decision := self._handle(line or ""):
                self._decision = decision
                self._show(decision)
                return decision
        return None

    def _handle(self, line: str) -> Decision | None:
        """Pass a typed line to the guide. None if it gives no new decision, as `/why` does."""
        command, _, rest = line.partition(" ")
        asked = self._decision is not None and self._decision.kind == "verify"
        awaited = self._decision.awaiting if self._decision else None
        if awaited and not asked and (not line or _ANSWERS.get(line.lower())):
            return self._confirm(awaited)
        if asked and awaited and line.lower() in _ANSWERS:
            return self._guide.observe(ok=_ANSWERS[line.lower()])
        if command == "/failed":
            return self._report(rest, ok=False)
        if not command.startswith("/") and line != "?":
            return self._report(line, ok=None)
        if command == "/did" and rest.strip():
            self._guide.did(rest)
            say("What do you see now?")
        elif command == "/why":
            say(self._decision.reason if self._decision else "No step has been given yet.")
        else:
            say(HELP)
        return None

    def _confirm(self, shown: Condition) -> Decision:
        """Report that the step worked. That also answers a check of the condition shown with it."""
        decision = self._guide.observe(ok=True)
        if decision.name == "verify" and decision.awaiting == shown:
            return self._guide.observe(ok=True)
        return decision

    def _report(self, line: str, ok: bool | None) -> Decision:
        state = {name: _value(text) for name, text in _READING.findall(line) if "." in name}
        words = _READING.sub(lambda found: "" if "." in found[1] else found[0], line)
        return self._guide.observe(words.strip(), state=state or self._bare_reading(line), ok=ok)

    def _bare_reading(self, line: str) -> dict[str, Any]:
        """A number by itself, or with its unit, is the one reading that the step waits for."""
        awaited = self._decision and self._decision.awaiting
        names = {part.check for part in awaited.walk() if _is_level(part)} if awaited else set()
        found = _QUANTITY.fullmatch(line)
        return {str(names.pop()): _value(found[1])} if found and len(names) == 1 else {}

    def _show(self, decision: Decision) -> None:
        from wellworn.graph.guide.explaining import signs_to_report, what_to_look_for

        if decision.kind in ("done", "lost"):
            say("\nDone." if decision.kind == "done" else f"\nLost. {decision.reason}", bold=True)
            return
        graph = self._guide.graph
        if decision.milestone != self._milestone:
            self._milestone = decision.milestone
            _say_milestone(graph, decision.milestone)
        if decision.kind == "verify":
            hint = decision.reason if decision.parameters else "(yes or no)"
            say(f"{decision.action} {hint}", bold=True)
            return
        say(decision.action, bold=True)
        action = next((action for action in graph.actions() if action.id == decision.node), None)
        if action:
            if action.irreversible:
                say("  This cannot be undone.")
            if action.note:
                say(f"  {action.note}", dim=True)
        if decision.awaiting:
            say(f"  {what_to_look_for(decision.awaiting)}", dim=True)
        elif signs := signs_to_report(graph, decision):
            say(f"  If you see this, type it: {' / '.join(signs)}")


def _say_milestone(graph: Graph, id: str) -> None:
    say()
    for number, milestone in enumerate(graph.milestones, 1):
        if milestone.id == id and len(graph.milestones) > 1:
            say(f"{number}/{len(graph.milestones)} {milestone.name or milestone.id}", dim=True)


def _is_level(condition: Condition) -> bool:
    return any(type(value) in (int, float) for _, value in condition.comparisons())


def _read_line() -> str | None:
    try:
        line = input("> ").strip()
    except (EOFError, KeyboardInterrupt):
        say()
        return None
    if not sys.stdin.isatty():
        say(line)
    return line


def _value(text: str) -> Any:
    from wellworn.graph.model.language import number

    truths = {"true": True, "yes": True, "false": False, "no": False}
    found = number(text.replace(",", ".") if re.fullmatch(r"-?\d+,\d\d?", text) else text)
    return truths.get(text.lower(), text.strip('"')) if found is None else found
