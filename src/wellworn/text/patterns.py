"""Regular expressions that cost nothing until they are used: a hook needs few of a module's."""

import re
from typing import cast

_MADE: list["_Lazy"] = []


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags
        self._compiled: re.Pattern[str] | None = None
        _MADE.append(self)

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(self.compiled(), name)
        setattr(self, name, found)  # so that only the first use comes here
        return found

    def compiled(self) -> re.Pattern[str]:
        self._compiled = self._compiled or re.compile(self.pattern, self._flags)
        return self._compiled


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))


def compile_all() -> None:
    """Compile those of the modules imported so far: a server would else do so under a lock."""
    for each in _MADE:
        each.compiled()
