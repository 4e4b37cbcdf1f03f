"""Leads an executor through a graph: a person, a script, a robot or a language model."""

from wellworn.guide.decision import Decision
from wellworn.guide.guide import Guide
from wellworn.guide.reasoner import DefaultReasoner, Dilemma, Option, Reasoner

__all__ = ["Decision", "DefaultReasoner", "Dilemma", "Guide", "Option", "Reasoner"]
