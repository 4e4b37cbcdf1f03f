"""Regular expressions that cost nothing until they are used: a hook needs few of a module's."""

import re
from typing import cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)  # so that only the first use comes here
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Lazy(pattern, flags))
