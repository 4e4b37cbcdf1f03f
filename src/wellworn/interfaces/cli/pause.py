"""`wellworn pause` and `wellworn resume`"""

import sys

import click

from wellworn.interfaces.cli.shared import App, complain, say

_SETTING = "exclude_repositories"


@click.command()
@click.pass_obj
def pause(app: App) -> None:
    """Stop capture and advice in this project.

    What was learned stays, and commands that you run yourself work as before.
    """
    project, _ = _set_paused(app, True)
    say(f"Paused in {project}. `wellworn resume` undoes this.")


@click.command()
@click.pass_obj
def resume(app: App) -> None:
    """Undo `pause`."""
    project, still = _set_paused(app, False)
    if still:
        complain(f"Still paused in {project}: {still}. See `wellworn doctor`.")
        sys.exit(1)
    say(f"Capturing and advising in {project}.")


def _set_paused(app: App, paused: bool) -> tuple[str, str]:
    """Returns the project, and what keeps it paused now."""
    from wellworn.interfaces.setup.documents import Document, write_atomically
    from wellworn.project import find_project
    from wellworn.settings import load_settings, user_file

    checkout = find_project()
    listed, project = load_settings().exclude_repositories, app.project or checkout.name
    if paused != (project in listed):
        document = Document.read(user_file())
        document.put([_SETTING], [name for name in listed if name != project] + [project] * paused)
        write_atomically(user_file(), document.content or b"")
    return project, load_settings(checkout.root).why_not_watched(checkout, project)
