"""Whole procedures, from runs of tool calls and from demonstrations told in words."""
