"""Procedural memory for agents.

The names in `__all__` are the public API. Each is imported on first use, so a hook starts fast.
"""

from importlib import import_module

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing `typing` for this alone would slow every start
if TYPE_CHECKING:
    from wellworn.api.asynchronous import AsyncMemory
    from wellworn.api.demonstrations import add_demonstrations
    from wellworn.api.memory import Memory
    from wellworn.api.tasks import Task
    from wellworn.errors import (
        AccessError,
        ConflictError,
        DeadlineError,
        InputError,
        NotFoundError,
        ServerError,
        StoreError,
        WellwornError,
    )
    from wellworn.formats.episodes import read_episodes
    from wellworn.formats.graph import export_graph, load_graph, save_graph
    from wellworn.guide import Decision, Guide
    from wellworn.learn.graph import compile_graph
    from wellworn.llm.reasoner import LLMReasoner
    from wellworn.model.advice import Advice, Offer
    from wellworn.model.context import TaskContext
    from wellworn.model.episode import Episode, Step
    from wellworn.model.fact import Fact
    from wellworn.model.fix import Fix, FixOffer
    from wellworn.model.graph import Graph
    from wellworn.model.graph.diff import compare_graphs
    from wellworn.model.graph.merge import merge_graphs
    from wellworn.model.procedure import Procedure, ProcedureStep
    from wellworn.model.working import ToolCall, WorkingMemory

__all__ = [
    "AccessError",
    "Advice",
    "AsyncMemory",
    "ConflictError",
    "DeadlineError",
    "Decision",
    "Episode",
    "Fact",
    "Fix",
    "FixOffer",
    "Graph",
    "Guide",
    "InputError",
    "LLMReasoner",
    "Memory",
    "NotFoundError",
    "Offer",
    "Procedure",
    "ProcedureStep",
    "ServerError",
    "Step",
    "StoreError",
    "Task",
    "TaskContext",
    "ToolCall",
    "WellwornError",
    "WorkingMemory",
    "add_demonstrations",
    "compare_graphs",
    "compile_graph",
    "export_graph",
    "load_graph",
    "merge_graphs",
    "read_episodes",
    "save_graph",
]

_HOMES = {
    "AccessError": "errors",
    "Advice": "model.advice",
    "AsyncMemory": "api.asynchronous",
    "ConflictError": "errors",
    "DeadlineError": "errors",
    "Decision": "guide",
    "Episode": "model.episode",
    "Fact": "model.fact",
    "Fix": "model.fix",
    "FixOffer": "model.fix",
    "Graph": "model.graph",
    "Guide": "guide",
    "InputError": "errors",
    "LLMReasoner": "llm.reasoner",
    "Memory": "api.memory",
    "NotFoundError": "errors",
    "Offer": "model.advice",
    "Procedure": "model.procedure",
    "ProcedureStep": "model.procedure",
    "ServerError": "errors",
    "Step": "model.episode",
    "StoreError": "errors",
    "Task": "api.tasks",
    "TaskContext": "model.context",
    "ToolCall": "model.working",
    "WellwornError": "errors",
    "WorkingMemory": "model.working",
    "add_demonstrations": "api.demonstrations",
    "compare_graphs": "model.graph.diff",
    "compile_graph": "learn.graph",
    "export_graph": "formats.graph",
    "load_graph": "formats.graph",
    "merge_graphs": "model.graph.merge",
    "read_episodes": "formats.episodes",
    "save_graph": "formats.graph",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'wellworn' has no attribute {name!r}")
    return getattr(import_module(f"wellworn.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
