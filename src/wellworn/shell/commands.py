"""A simple command, as both shells' readers give it."""

from typing import Literal, NamedTuple

Dialect = Literal["posix", "powershell"]
Words = tuple[str, ...]
Span = tuple[int, int]
"""The start and the end of a piece of the line: `line[start:end]`."""

MAX_LINE = 200_000
MAX_COMMANDS = 100
"""Characters and commands past these are not read."""
MAX_NESTING = 20
"""A substitution deeper than this runs to the end of the line."""

_COMPARED = 7  # the fields up to `dialect`
_WINDOWS_ENDINGS = (".exe", ".cmd", ".bat", ".ps1")


class Command(NamedTuple):
    """One program with its arguments.

    Two are equal wherever they stand in their lines, so never cache a span by its command.
    """

    words: tuple[str, ...]
    """The program and its arguments, without their quotes."""
    written: tuple[str, ...]
    """The same words as they were typed."""
    variables: tuple[str, ...] = ()
    """The `NAME=value` words before the program. In PowerShell an assignment is a command without
    words: `$env:CI = '1'` gives `CI='1'`, and `$n = 1` gives `$n=1`."""
    redirects: tuple[tuple[str, str], ...] = ()
    """Pairs of operator and target, such as (">", "out.txt")."""
    heredoc: str = ""
    """The text on its input: a here-document, or a string that PowerShell pipes into it."""
    joiner: str = ""
    """What joins it to the command before: "&&", "||", "|", ";", or nothing for the first."""
    dialect: Dialect = "posix"
    span: Span = (0, 0)
    """Its position in the line, with variables and redirects but without the heredoc's text."""
    spans: tuple[Span, ...] = ()
    """The position of each word of `written`."""
    inner: tuple["Command", ...] = ()
    """The commands of the substitutions and script blocks in it."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Command) and self[:_COMPARED] == other[:_COMPARED]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.words or self.variables)

    @property
    def program(self) -> str:
        """The program's name, without its folder and without an ending such as `.exe`."""
        return program_of(self.words[0]) if self.words else ""

    @property
    def text(self) -> str:
        """The command as typed, without redirects."""
        text = " ".join(self.variables + self.written)
        if self.dialect == "posix" or not text:
            return text
        if not self.written:
            return text if text[0] == "$" else f"$env:{text}"
        return f"& {text}" if text[0] in "\"'$(" else text

    def part(self, start: int, end: int | None = None) -> "Command":
        """Some of its words as a command of their own: `rm x` out of `sudo rm x`."""
        spans = self.spans[start:end]
        return self._replace(
            words=self.words[start:end],
            written=self.written[start:end],
            span=(spans[0][0], spans[-1][1]) if spans else self.span,
            spans=spans,
            inner=(),
        )


def base_name(path: str) -> str:
    return path.rpartition("/")[2].rpartition("\\")[2]


def program_of(path: str) -> str:
    if path.isalnum():
        return path
    base = base_name(path)
    return base[:-4] if base[-4:].lower() in _WINDOWS_ENDINGS else base
