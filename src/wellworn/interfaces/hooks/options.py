"""The hook's arguments after the client's name."""

from typing import NamedTuple

from wellworn.errors import InputError


class Options(NamedTuple):
    """The memory that setup was given; empty where the settings decide."""

    store: str = ""
    project: str = ""

    @classmethod
    def parse(cls, arguments: list[str]) -> "Options":
        """By hand, since argument parsers are slow to import, and exit 2: that blocks a prompt."""
        words = [part for word in arguments for part in word.split("=", word.startswith("--"))]
        given = dict(zip(words[::2], words[1::2], strict=False))
        if len(words) % 2 or given.keys() - {"--store", "--project"}:
            raise InputError("the hook takes --store and --project, each with a value, and no more")
        return cls(given.get("--store", ""), given.get("--project", ""))

    def arguments(self) -> list[str]:
        given = (("--store", self.store), ("--project", self.project))
        return [word for flag, value in given if value for word in (flag, value)]
