"""Moving a memory in the ways that only the command line offers."""

from collections.abc import Callable, Iterator, Sequence

from wellworn.api.memory import Memory, session_of
from wellworn.formats.archive import lines_of
from wellworn.maintenance import copying
from wellworn.maintenance.transfer import records


def export_lines(memory: Memory) -> Iterator[str]:
    """The lines that `Memory.export` would write."""
    session = session_of(memory)
    with session.read() as tx:
        yield from lines_of(session.project, records(session, tx))


def copy(
    source: Memory, target: Memory, only: Sequence[str], on_project: Callable[[str], None]
) -> dict[str, int]:
    """Add to one store what it lacks of another's projects, and return the counts by type."""
    return copying.copy(session_of(source), session_of(target), only, on_project)
