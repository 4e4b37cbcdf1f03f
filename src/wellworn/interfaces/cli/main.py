"""The top of the command line: global options, the table of commands, and exit statuses."""

import os
import sys
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

from wellworn import __version__
from wellworn.environment import drop_placeholders
from wellworn.errors import FormatError, InputError, WellwornError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.terminal import complain

# Section of the help -> command -> "module:attribute". A module loads when its command is wanted.
COMMANDS = {
    "The main loop": {
        "demo": "demo:demo",
        "replay": "replay:replay",
        "learn": "learn:learn",
        "recall": "recall:recall",
        "fix": "fix:fix",
        "rate": "editing:rate",
        "dashboard": "dashboard:dashboard",
    },
    "Coding agents": {
        "setup": "setup:setup",
        "doctor": "doctor:doctor",
        "log": "log:log",
        "pause": "pause:pause",
        "resume": "pause:resume",
        "rule": "rules:rule",
        "mcp": "serve:mcp",
        "skills": "skills:skills",
    },
    "Procedures and fixes": {
        "add": "editing:add",
        "list": "browsing:list_",
        "show": "browsing:show",
        "edit": "editing:edit",
        "refine": "editing:refine",
        "history": "browsing:history",
        "restore": "editing:restore",
        "retire": "editing:retire",
        "release": "editing:release",
    },
    "Graphs": {"graph": "graph:graph", "guide": "guide:guide"},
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
        "share": "subjects:share",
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
        "reindex": "upkeep:reindex",
    },
}
_LOCATIONS = {name: home for section in COMMANDS.values() for name, home in section.items()}
_GLOBAL_OPTIONS = ("--store", "--project", "--subject")

WORK_FAILED, CALL_WAS_WRONG = 1, 2


class _Wellworn(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_LOCATIONS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in _LOCATIONS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _LOCATIONS and not args[0].startswith("-") and not ctx.resilient_parsing:
            from difflib import get_close_matches

            near = "".join(
                f" Did you mean {n!r}?" for n in get_close_matches(args[0], _LOCATIONS, 1)
            )
            ctx.fail(f"No such command {args[0]!r}.{near}")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _LOCATIONS))
        for title, names in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [(name.ljust(width), _load(name).get_short_help_str(64)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if error.option_name in _GLOBAL_OPTIONS:
                usage = f"wellworn {error.option_name} VALUE {ctx.invoked_subcommand} ..."
                raise click.UsageError(f"that option goes before the command: {usage}") from error
            raise

    def main(self, *arguments: Any, **options: Any) -> Any:
        """Turn our errors into a message and an exit status. click handles usage and Ctrl-C."""
        try:
            return super().main(*arguments, **options)
        except WellwornError as error:
            complain(f"Error: {error}")
            wrong = isinstance(error, InputError) and not isinstance(error, FormatError)
            sys.exit(CALL_WAS_WRONG if wrong else WORK_FAILED)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            complain(f"Error: {place}{error.strerror or error}")
            sys.exit(WORK_FAILED)


def _load(name: str) -> click.Command:
    module, _, attribute = _LOCATIONS[name].partition(":")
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
    if store == "":  # a script's variable that is not set must not stand for the default store
        raise click.UsageError("--store needs a path or an address")
    try:
        Path.cwd()
    except FileNotFoundError as error:
        raise WellwornError("the folder that this runs in has been deleted") from error
    ctx.obj = App(store, project, subject)
    ctx.call_on_close(ctx.obj.close)


def main() -> None:
    drop_placeholders()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a pool costs more than it saves here
    _prepare_streams()
    try:
        cli(prog_name="wellworn")
    except Exception as error:  # the outer edge
        if sys.flags.dev_mode:
            raise
        from wellworn.interfaces.faults import described

        complain(f"Error: {described(error)}. PYTHONDEVMODE=1 shows more, for a report.")
        sys.exit(WORK_FAILED)


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if (stream := getattr(sys, name)) is None:  # the caller has closed it
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
        elif isinstance(stream, TextIOWrapper):
            # Pipes on Windows default to a code page that cannot hold what people store.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
