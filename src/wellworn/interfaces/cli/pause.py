"""`wellworn pause` and `wellworn resume`"""

import time

import click

from wellworn.errors import WellwornError
from wellworn.interfaces.cli.app import App
from wellworn.interfaces.cli.options import json_option
from wellworn.interfaces.cli.terminal import answer
from wellworn.project import find_project
from wellworn.settings import load_settings


@click.command()
@json_option
@click.pass_obj
def pause(app: App, as_json: bool) -> None:
    """Stop capture and advice in this project.

    What agents do meanwhile is never learned, not even after `resume`. What was learned stays,
    and commands that you run yourself work as before.
    """
    project, _ = _set_paused(app, True)
    in_words = f"Paused in {project}. `wellworn resume` undoes this."
    answer(as_json, {"project": project, "paused": True}, in_words)


@click.command()
@json_option
@click.pass_obj
def resume(app: App, as_json: bool) -> None:
    """Undo `pause`."""
    project, still = _set_paused(app, False)
    if still:
        raise WellwornError(f"still paused in {project}: {still}. See `wellworn doctor`.")
    answer(as_json, {"project": project, "paused": False}, f"Capturing and advising in {project}.")


def _set_paused(app: App, paused: bool) -> tuple[str, str]:
    """Pause or resume. Returns the project, and why it is paused now ("" if it is not)."""
    from wellworn import unwatched
    from wellworn.interfaces.setup import user_settings

    checkout = find_project()
    listed, project = load_settings().exclude_repositories, app.project or checkout.name
    if paused != (project in listed):
        others = [name for name in listed if name != project]
        user_settings.write("exclude_repositories", others + [project] * paused)
    if paused:
        unwatched.begin(unwatched.Pause(project, time.time()))
    else:
        unwatched.end(project, time.time())
    return project, load_settings(checkout.root).why_not_watched(checkout, project)
