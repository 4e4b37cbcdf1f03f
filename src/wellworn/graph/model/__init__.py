"""The procedural memory graph: what must become true, and what to do for it.

- The document: `structure`, `actions`, `conditions` and `world`, all made of `node`s.
  Users save these, so a field is never renamed, and a new one has a default.
- Text, read the same way by the compiler and the guide: `language`, `templates`, `patterns`,
  `scenes`, and `meaning` with its `probes`.
- Whole graphs: `routes` and `validation`; `plain` and `retelling`, from and to a list of steps;
  `outline`, `diff`, `merge` and `merge_repairs`; `tracing`.
"""

from wellworn.graph.model.actions import Action, ActionGroup, Capture, Choice, ForEach
from wellworn.graph.model.conditions import Condition
from wellworn.graph.model.plain import graph_of, graph_of_steps
from wellworn.graph.model.structure import (
    DONE,
    FORMAT,
    Demonstration,
    Dropped,
    Exit,
    Graph,
    Milestone,
    Parameter,
    Provenance,
    State,
    WorldObject,
)
from wellworn.graph.model.world import Question, Reveal, Travel, World

__all__ = [
    "DONE",
    "FORMAT",
    "Action",
    "ActionGroup",
    "Capture",
    "Choice",
    "Condition",
    "Demonstration",
    "Dropped",
    "Exit",
    "ForEach",
    "Graph",
    "Milestone",
    "Parameter",
    "Provenance",
    "Question",
    "Reveal",
    "State",
    "Travel",
    "World",
    "WorldObject",
    "graph_of",
    "graph_of_steps",
]
