"""Removes secrets. All text passes through here before it is stored."""

from wellworn.redaction.redactor import MARK, Redactor

__all__ = ["MARK", "Redactor"]
