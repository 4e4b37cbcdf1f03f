"""Removing secrets: the one step on the only way into the store."""

from wellworn.text.redaction.redactor import MARK, Redactor

__all__ = ["MARK", "Redactor"]
