"""Finds the error in a tool's output, and recognises it despite other paths, numbers and names."""

from wellworn.steps.errors.lines import error_lines, excerpt, failed_check
from wellworn.steps.errors.signature import Signature, signature

__all__ = ["Signature", "error_lines", "excerpt", "failed_check", "find_error", "signature"]


def find_error(output: str, *, failed: bool = True) -> Signature | None:
    """The error that best explains the output; see `error_lines` for `failed`."""
    return next(map(signature, error_lines(output, failed=failed)), None)
