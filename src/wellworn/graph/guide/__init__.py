"""Leads an executor through a graph: a person, a script, a robot or a language model.

`guide` is the entry point, and `run` all that it remembers. In each turn:

1. `listener` takes in the report (`performing` and `judging` say whether the action worked).
2. `walker` decides. It asks `localizing` where the world is, and moves the `cursor` over the
   `chart` of the graph. `context` evaluates conditions, and `verifying` asks about unknown ones.
3. In a world of places, the navigator (`navigating`) first walks and searches.
4. `performing` words the action and `explaining` the reason, which make the `decision`.
"""

from wellworn.graph.guide.decision import Decision, DefaultReasoner, Dilemma, Option, Reasoner
from wellworn.graph.guide.guide import BaseGuide

__all__ = ["BaseGuide", "Decision", "DefaultReasoner", "Dilemma", "Option", "Reasoner"]
