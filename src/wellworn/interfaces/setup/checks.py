"""What `wellworn doctor` looks at. Each fault comes with its remedy."""

import os
import re
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from wellworn.api import admin
from wellworn.api.memory import Memory
from wellworn.errors import WellwornError
from wellworn.interfaces import faults
from wellworn.interfaces.clients.client import Client, Fault
from wellworn.interfaces.hooks import journal
from wellworn.interfaces.hooks.options import Options
from wellworn.interfaces.setup import entries
from wellworn.interfaces.setup.changes import Target, installed_clients, options_in_use, targets
from wellworn.interfaces.setup.documents import SettingsFile
from wellworn.project import Project, find_project
from wellworn.settings import data_folder, load_settings, user_file
from wellworn.team.client import server_in_use
from wellworn.team.client.link import Link, name_for_server
from wellworn.text.embedding import GET_ONNXRUNTIME
from wellworn.text.plain import counted

Status = Literal["ok", "note", "fault"]
_RECENT_SECONDS = 7 * 86_400
_RUN_SETUP = "Run `wellworn setup`."


class CheckResult(NamedTuple):
    topic: str
    status: Status
    text: str
    remedy: str = ""


def run_checks(given: Options) -> Iterator[CheckResult]:
    """Check the memory that is named, or else the hooks' own, and then each client."""
    checkout, runs = find_project(), journal.runs()
    found = installed_clients(checkout.root)
    of_clients = [each for client in found for each in _client(client, checkout, runs)]
    yield from _memory(given if any(given) else options_in_use(checkout.root, None), checkout)
    yield from _log(runs)
    yield from of_clients
    if not found:
        yield CheckResult("Clients", "note", "found no coding client that takes hooks")


def faults_of(client: Client, root: Path, hooks_file: Path) -> list[Fault]:
    return client.faults(root, hooks_file, lambda path: SettingsFile.read(path).data)


def with_tilde(path: Path | str) -> str:
    home = f"{Path.home()}{os.sep}"
    return f"~{os.sep}{str(path).removeprefix(home)}" if str(path).startswith(home) else str(path)


def _memory(options: Options, checkout: Project) -> Iterator[CheckResult]:
    try:
        settings = load_settings(checkout.root)
    except WellwornError as error:
        yield CheckResult(
            "Memory", "fault", str(error), "Mend that file: no hook works until then."
        )
        return
    named, address = options.project or settings.project, server_in_use(options.store)
    project = named or (name_for_server(checkout) if address else checkout.name)
    if why := settings.why_not_watched(checkout, project):
        remedy = f"`wellworn resume` undoes `wellworn pause`; see also {with_tilde(user_file())}."
        yield CheckResult("Memory", "note", f"project {project} is paused: {why}", remedy)
    else:
        yield CheckResult("Memory", "ok", f"project {project}")
    if settings.shadow:
        remedy = "`wellworn log` shows what would be. Set `shadow = false` to inject it."
        yield CheckResult("Memory", "note", "shadow mode: nothing is injected", remedy)
    if address:
        yield from _server(address, named)
        return
    try:
        with Memory(options.store or None, project, download=False) as memory:
            yield from _store_and_model(memory)
    except WellwornError as error:
        remedy = "Mend that, or choose another store: `wellworn --store PATH setup`."
        yield CheckResult("Memory", "fault", str(error), remedy)


def _server(address: str, project: str | None) -> Iterator[CheckResult]:
    try:
        link = Link.of(address, project, Path())
        token = link.token()
    except WellwornError as error:
        remedy = "Mend that. What hooks could not deliver is sent after the next turn."
        yield CheckResult("Memory", "fault", str(error), remedy)
        return
    yield CheckResult("Memory", "ok", f"server {link.address}: {token.role} access as {token.name}")
    if not token.access.allows("write"):
        yield CheckResult("Memory", "note", "the token only reads, so nothing is learned from here")
    if owed := link.outbox.owed():
        remedy = "They are sent after the next turn."
        yield CheckResult(
            "Memory", "note", f"{counted(len(owed), 'transcript')} to deliver", remedy
        )


def _store_and_model(memory: Memory) -> Iterator[CheckResult]:
    counts = admin.checked_store(memory)
    held = ", ".join(counted(n, noun, "fixes" if noun == "fix" else None) for noun, n in counts)
    yield CheckResult("Memory", "ok", f"store {with_tilde(admin.store_label(memory))}: {held}")
    if not any(count for _, count in counts):
        remedy = "`wellworn learn` reads the conversations that you have had here."
        yield CheckResult("Memory", "note", "nothing is known of this project yet", remedy)
    if shared := admin.shared_disk(memory):
        remedy = "To use it from several machines at once, move it to a server: `wellworn copy`."
        yield CheckResult("Memory", "note", f"the store {shared}", remedy)
    model = admin.model(memory)
    if model.problem:
        cure = "Run `wellworn reindex` while online"
        if model.problem.endswith(GET_ONNXRUNTIME):
            cure = "Install that, or name another model"
        remedy = f'{cure}, or set `embedder = "none"`.'
        yield CheckResult("Memory", "fault", f"search goes by words alone: {model.problem}", remedy)
    elif model.is_behind:
        text = f"model {model.name}, which has not seen every item yet"
        yield CheckResult("Memory", "note", text, "Run `wellworn reindex`.")
    else:
        yield CheckResult(
            "Memory", "ok", f"model {model.name or 'none: search goes by words alone'}"
        )


def _log(runs: list[journal.Run]) -> Iterator[CheckResult]:
    log = journal.log_file()
    nearest = next(path for path in (log, *log.parents) if path.exists())
    if not os.access(nearest, os.W_OK) or (nearest != log and not nearest.is_dir()):
        remedy = f"Make {data_folder()} a folder that you can write to."
        yield CheckResult("Memory", "fault", "hooks can neither keep their log nor learn", remedy)
    if stray := [run for run in _recent(runs) if run.failed and not run.event]:
        text = f"a hook was called wrongly {_ago(stray[-1].at)}: {stray[-1].problem}"
        yield CheckResult("Memory", "note", text, "Check any hook that was written by hand.")


def _client(client: Client, checkout: Project, runs: list[journal.Run]) -> Iterator[CheckResult]:
    try:
        wiring = list(_installed_entries(client, checkout))
    except (WellwornError, OSError) as error:
        wiring = [CheckResult(client.title, "fault", str(error), f"Mend that file. {_RUN_SETUP}")]
    yield from wiring
    if any(finding.status == "ok" for finding in wiring):
        own = [run for run in runs if run.client == client.name]
        for event in (*client.hooks, journal.LEARNING):
            if of_event := [run for run in own if run.event == event]:
                yield _last_run(client, event, of_event)
        waiting = [event for event in client.hooks if all(run.event != event for run in own)]
        if len(waiting) == len(client.hooks):
            remedy = f"Start a new conversation in {client.title}."
            yield CheckResult(client.title, "note", "no hook has run yet", remedy)
        elif waiting:
            yield CheckResult(client.title, "note", f"not run yet: {', '.join(waiting)}")


def _installed_entries(client: Client, checkout: Project) -> Iterator[CheckResult]:
    hooked, served = [], []
    for target in _targets(client, checkout):
        document = SettingsFile.read(target.path)
        events = [event for event in client.hooks if entries.hooks_in(document, event)]
        if target.has_hooks and events:
            hooked.append(target.path)
            yield CheckResult(client.title, "ok", f"hooks in {with_tilde(target.path)}")
            for fault in _hook_faults(client, document, events, checkout):
                yield CheckResult(client.title, "fault", *fault)
        if target.servers and (server := entries.server_in(document, target.servers)):
            served.append(target.path)
            if server.words and not shutil.which(server.words[0]):
                problem = f"the MCP server's program is missing: {server.words[0]}"
                yield CheckResult(client.title, "fault", problem, _RUN_SETUP)
            else:
                yield CheckResult(client.title, "ok", f"MCP server in {with_tilde(target.path)}")
    if len(hooked) > 1:
        remedy = "Run `wellworn setup --remove --scope project`."
        yield CheckResult(
            client.title, "note", "hooks are set up for both user and project", remedy
        )
    if not hooked and not served:
        yield CheckResult(client.title, "note", "installed, and not set up", _RUN_SETUP)
    elif not hooked or not served:
        yield CheckResult(
            client.title, "note", f"no {'MCP server' if hooked else 'hooks'}", _RUN_SETUP
        )


def _targets(client: Client, checkout: Project) -> list[Target]:
    found = [*targets(client, None), *targets(client, checkout.root)]
    # In the home folder, a project's files are the user's.
    return list({(target.path, target.servers): target for target in found}.values())


def _hook_faults(
    client: Client, document: SettingsFile, events: list[str], checkout: Project
) -> Iterator[Fault]:
    if missing := [event for event in client.hooks if event not in events]:
        yield Fault(f"no hook for {', '.join(missing)}", _RUN_SETUP)
    found = (entry for event in events for entry in entries.hooks_in(document, event))
    for start in {word for entry in found for word in entry.words[:1]}:
        if not re.search("[$=~]", start) and not shutil.which(start):
            remedy = "Remove any hook that you wrote by hand for it, and run `wellworn setup`."
            yield Fault(f"the hook's program is missing: {start}", remedy)
    yield from faults_of(client, checkout.root, document.path)


def _last_run(client: Client, event: str, runs: list[journal.Run]) -> CheckResult:
    name = f"{event:<{max(map(len, client.hooks))}}"
    last = runs[-1]
    text = f"{name}  {_ago(last.at)}, {last.milliseconds:,} ms: {last.outcome}"
    if last.failed:
        return CheckResult(client.title, "fault", f"{text}: {last.problem}", _remedy(last))
    if failed := [run for run in _recent(runs) if run.failed]:
        text += f"; failed {counted(len(failed), 'time')} this week: {failed[-1].problem}"
    elif last.problem:
        text += f"; {last.problem}"
    return CheckResult(client.title, "note" if failed or last.problem else "ok", text)


def _remedy(run: journal.Run) -> str:
    if run.outcome == "late":
        return "The machine was busy or the store slow. Nothing is lost, and the next run retries."
    if run.problem.startswith(faults.HEADING):
        return "Upgrade wellworn. If it happens again, report this line."
    return "Mend that; `wellworn learn` then catches up on what was missed."


def _recent(runs: list[journal.Run]) -> list[journal.Run]:
    return [run for run in runs if run.at > time.time() - _RECENT_SECONDS]


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"
