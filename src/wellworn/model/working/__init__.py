"""Working memory: what an agent must keep in mind to carry on with one task."""

from wellworn.model.working.calls import ToolCall
from wellworn.model.working.memory import WorkingMemory

__all__ = ["ToolCall", "WorkingMemory"]
