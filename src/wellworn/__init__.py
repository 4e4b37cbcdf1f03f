"""Procedural memory for agents.

The names in `__all__` are the public API. Each is imported on first use, so that a hook starts fast.
"""

from importlib import import_module

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` for this alone would slow every start
if TYPE_CHECKING:
    from wellworn.api.memory import Memory
    from wellworn.errors import (
        ConflictError,
        InputError,
        NotFoundError,
        StoreError,
        WellwornError,
    )
    from wellworn.model.context import TaskContext
    from wellworn.model.episode import Episode, Step
    from wellworn.model.procedure import Procedure, ProcedureStep

__all__ = [
    "ConflictError",
    "Episode",
    "InputError",
    "Memory",
    "NotFoundError",
    "Procedure",
    "ProcedureStep",
    "Step",
    "StoreError",
    "TaskContext",
    "WellwornError",
]

_HOMES = {
    "ConflictError": "errors",
    "Episode": "model.episode",
    "Guide": "guide",
    "InputError": "errors",
    "Memory": "api.memory",
    "NotFoundError": "errors",
    "Procedure": "model.procedure",
    "ProcedureStep": "model.procedure",
    "Step": "model.episode",
    "StoreError": "errors",
    "TaskContext": "model.context",
    "WellwornError": "errors",
    "WorkingMemory": "model.working",
    "compile_graph": "learn.graph",
    "read_episodes": "formats.episodes",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'wellworn' has no attribute {name!r}")
    return getattr(import_module(f"wellworn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
