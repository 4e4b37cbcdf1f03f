"""How procedures speak of each kind of check."""

from functools import lru_cache
from typing import NamedTuple

from wellworn.shell import job, split


class Job(NamedTuple):
    """A kind of check, with the words for it."""

    verb: str
    label: str
    remedy: str
    """How people ask for it when it has failed."""


JOBS = (
    Job("build", "Build the project", "Fix the broken build"),
    Job("format", "Format the code", "Fix the formatting"),
    Job("lint", "Run the linter", "Fix the lint errors"),
    Job("type-check", "Check the types", "Fix the type errors"),
    Job("test", "Run the tests", "Fix the failing tests"),
)
"""The checks, in the order in which they are usually run."""


@lru_cache(maxsize=4_096)
def job_of(head: str) -> Job | None:
    """The check that a command with this head does, if any."""
    done = [job(command) for command in split(head)[:1]]
    return next((each for each in JOBS if each.verb in done), None)
