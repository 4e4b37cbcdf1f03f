"""Procedural memory for agents.

The names in `__all__` are the public API. Each is imported on first use, so a hook starts fast.
"""

from importlib import import_module

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` for this alone would slow every start
if TYPE_CHECKING:
    from wellworn.api.asynchronous import AsyncMemory
    from wellworn.api.memory import Memory
    from wellworn.api.tasks import Task
    from wellworn.errors import (
        AccessError,
        ConflictError,
        DeadlineError,
        InputError,
        NotFoundError,
        StoreError,
        WellwornError,
    )
    from wellworn.formats.episodes import read_episodes
    from wellworn.guide import Guide
    from wellworn.learn.graph import compile_graph
    from wellworn.model.advice import Advice, Offer
    from wellworn.model.context import TaskContext
    from wellworn.model.episode import Episode, Step
    from wellworn.model.fact import Fact
    from wellworn.model.fix import Fix, FixOffer
    from wellworn.model.procedure import Procedure, ProcedureStep
    from wellworn.model.working import ToolCall, WorkingMemory

__all__ = [
    "AccessError",
    "Advice",
    "AsyncMemory",
    "ConflictError",
    "DeadlineError",
    "Episode",
    "Fact",
    "Fix",
    "FixOffer",
    "Guide",
    "InputError",
    "Memory",
    "NotFoundError",
    "Offer",
    "Procedure",
    "ProcedureStep",
    "Step",
    "StoreError",
    "Task",
    "TaskContext",
    "ToolCall",
    "WellwornError",
    "WorkingMemory",
    "compile_graph",
    "read_episodes",
]

_HOMES = {
    "AccessError": "errors",
    "Advice": "model.advice",
    "AsyncMemory": "api.asynchronous",
    "ConflictError": "errors",
    "DeadlineError": "errors",
    "Episode": "model.episode",
    "Fact": "model.fact",
    "Fix": "model.fix",
    "FixOffer": "model.fix",
    "Guide": "guide",
    "InputError": "errors",
    "Memory": "api.memory",
    "NotFoundError": "errors",
    "Offer": "model.advice",
    "Procedure": "model.procedure",
    "ProcedureStep": "model.procedure",
    "Step": "model.episode",
    "StoreError": "errors",
    "Task": "api.tasks",
    "TaskContext": "model.context",
    "ToolCall": "model.working",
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
