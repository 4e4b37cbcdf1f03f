"""Every error that wellworn raises on purpose. A message names the cause and the place."""

import os
import sys


class WellwornError(Exception):
    """The base of the family: catch this to catch them all."""


class InputError(WellwornError, ValueError):
    """An argument or a document is not what it must be."""


class FormatError(InputError):
    """A file, or a place in one, cannot be read."""


class NotFoundError(WellwornError, LookupError):
    """Nothing in this scope has that id or name."""


class ConflictError(WellwornError):
    """Someone else changed the item first, or holds the name."""


class AccessError(WellwornError):
    """The caller's token is missing or not valid, or does not allow this."""


class StoreError(WellwornError):
    """The store cannot be opened, read or written."""


class ServerError(WellwornError):
    """A wellworn server cannot be reached, or could not do the work."""


class EmbeddingError(WellwornError):
    """The embedding model cannot be fetched, loaded or run."""


class DeadlineError(WellwornError, TimeoutError):
    """The answer did not come in the time allowed."""


class MissingExtraError(WellwornError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        command = f'{_installer()} ".[{extra}]"'
        super().__init__(
            f"{feature} needs the '{extra}' extra. In your clone of wellworn, run: {command}"
        )


def _installer() -> str:
    """pipx and uv each leave a file in the environments that they make, which have no pip."""
    marks = {
        "pipx_metadata.json": "pipx install --force",
        "uv-receipt.toml": "uv tool install --force",
    }
    present = (tool for mark, tool in marks.items() if os.access(f"{sys.prefix}/{mark}", os.F_OK))
    return next(present, "pip install")
