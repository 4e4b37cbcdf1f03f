"""The top of the command line: global options, the table of commands, and exit statuses."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from wellworn import __version__
from wellworn.errors import FormatError, InputError, WellwornError
from wellworn.interfaces.cli.shared import App, complain

# Section of the help -> command -> "module:attribute". A module loads when its command is wanted.
COMMANDS = {
    "The main loop": {
        "demo": "demo:demo",
        "learn": "learn:learn",
        "recall": "recall:recall",
        "fix": "fixes:fix",
        "rate": "rate:rate",
        "dashboard": "dashboard:dashboard",
    },
    "Coding agents": {
        "setup": "setup:setup",
        "doctor": "doctor:doctor",
        "log": "log:log",
        "pause": "pause:pause",
        "resume": "pause:resume",
        "mcp": "mcp:mcp",
        "skills": "skills:skills",
    },
    "Procedures and fixes": {
        "add": "editing:add",
        "list": "browsing:list_procedures",
        "show": "browsing:show",
        "edit": "editing:edit",
        "refine": "refine:refine",
        "history": "browsing:history",
        "restore": "editing:restore",
        "retire": "editing:retire",
        "fixes": "fixes:fixes",
    },
    "Graphs": {
        "graph": "graph:graph",
        "guide": "guide:guide",
    },
    "Upkeep": {
        "brief": "upkeep:brief",
        "merge": "upkeep:merge",
        "tidy": "upkeep:tidy",
        "relearn": "upkeep:relearn",
    },
    "Tasks, facts and episodes": {
        "task": "tasks:task",
        "fact": "facts:fact",
        "episode": "episodes:episode",
        "subject": "subjects:subject",
    },
    "Teams": {
        "serve": "serve:serve",
        "token": "tokens:token",
        "login": "login:login",
        "logout": "login:logout",
    },
    "The store": {
        "export": "transfer:export",
        "import": "transfer:import_",
        "backup": "transfer:backup",
        "copy": "transfer:copy",
        "forget": "forget:forget",
        "reindex": "recall:reindex",
    },
}
_HOMES = {name: home for section in COMMANDS.values() for name, home in section.items()}

WORK_FAILED, CALL_WAS_WRONG = 1, 2


class _Wellworn(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_HOMES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _HOMES else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _HOMES))
        for title, names in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), _load(name).get_short_help_str(64)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WellwornError as error:
            complain(f"Error: {error}")
            wrong = isinstance(error, InputError) and not isinstance(error, FormatError)
            ctx.exit(CALL_WAS_WRONG if wrong else WORK_FAILED)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            complain(f"Error: {place}{error.strerror or error}")
            ctx.exit(WORK_FAILED)


def _load(name: str) -> click.Command:
    module, _, attribute = _HOMES[name].partition(":")
    command: click.Command = getattr(import_module(f"{__package__}.{module}"), attribute)
    return command


@click.group(cls=_Wellworn, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("--store", metavar="PATH_OR_URL", help="The memory to use.  [env: WELLWORN_STORE]")
@click.option(
    "--project", metavar="NAME", help="Default: this repository.  [env: WELLWORN_PROJECT]"
)
@click.option("--subject", metavar="NAME", help="The end user whose facts and tasks to use.")
@click.version_option(
    __version__, "--version", prog_name="wellworn", message="%(prog)s %(version)s"
)
@click.pass_context
def cli(ctx: click.Context, store: str | None, project: str | None, subject: str | None) -> None:
    """Procedural memory for agents: learn what worked, and offer it when the task returns."""
    ctx.obj = App(store, project, subject)
    ctx.call_on_close(ctx.obj.close)


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a pool costs more than it saves here
    # Pipes on Windows default to a code page that cannot hold what people store.
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure") and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="replace")
    cli(prog_name="wellworn")
