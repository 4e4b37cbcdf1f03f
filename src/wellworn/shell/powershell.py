"""Read a line of PowerShell. Broken quoting runs to the end of the line.

The commands in conditions, loops and other expressions come out in order, as in a POSIX line.
Brackets or a script block among a command's arguments are one word, and their commands its `inner`.
"""

import re

from wellworn.shell.commands import MAX_COMMANDS, MAX_NESTING, Command, Span
from wellworn.text.patterns import lazy

_BLANK = lazy(r"(?:[^\S\n]|`\r?\n|<#.*?(?:#>|\Z)|#[^\n]*)*+", re.S)
_SEPARATOR = lazy(r"&&|\|\||[|;\n]")
_LEAD_IN = lazy(r"(?:return|throw|exit|break|continue)(?![^\s;(){}])|\$\w++\s++in\s", re.I)
_KEYWORD = lazy(
    r"(?:if|elseif|else|for|foreach|while|do|until|switch|default|try|catch|finally|trap|param"
    r"|begin|process|end)(?=\s*+[({\[]|\s-)|(?:function|filter)\s",
    re.I,
)
_ASSIGNMENT = lazy(
    r"""(?:\[[\w.\[\]]+\]\s*)?(?:\$\w++,[ ]*+)*+  # a type, and the first of several variables
        (\$[\w:.\[\]'"$]++ | \$\{[^}]*+\}) [ \t]*+ ([-+*/]?=) \s*+""",
    re.VERBOSE,
)
_KEY = lazy(r"""(?:[\w.-]++|'[^']*+'|"[^"]*+")[ \t]*+=\s*+""")
_EXPRESSION = lazy(r"""[$"'(\[{@!,+-]|\d[\d.]*+(?:[kmg]b)?(?![\w\\/])""", re.I)
_CALL = lazy(r"&[ \t]*+|\.[ \t]++(?=\{)")
_REDIRECT = lazy(r"[1-6*]?>[>&]?|<")
_VERBATIM = lazy(r"[^\r\n|]*[^\s|]")
_PART = lazy(
    r"""@'[ \t]*\r?\n(?P<here>.*?)(?:(?:\r?\n|(?<=\n))'@|\Z)
      | '(?P<single>(?:[^']++|'')*+)'?
      | (?P<double>@"[ \t]*\r?\n|")
      | (?P<group>[$@]?\(|@?\{)
      | `(?P<escaped>[^\r\n])
      | \$\{[^}]*+\}? | [ \t]*+,\s*+ | [^\s;|&(){}'"`$@,>]++ | [$@>]""",
    re.S | re.VERBOSE,
)
_IN_QUOTES = lazy(r'`.|""|\$\(|(?P<end>")', re.S)
_IN_HERE_STRING = lazy(r'`.|\$\(|(?P<end>(?:\r?\n|(?<=\n))"@)', re.S)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_CHANGING_METHOD = lazy(
    r"(?:::|\.)(?:(?:Append|Write)All|Copy|Create|Delete|Download|Extract|Kill|Move|Save"
    r"|SetEnvironment|Start(?!s)|Upload)\w*$",
    re.I,
)


def commands(line: str) -> list[Command]:
    scanner = _Scanner(line)
    scanner.statements()
    return scanner.found


class _Scanner:
    def __init__(self, line: str) -> None:
        self.line, self.position, self.depth = line, 0, 0
        self.found: list[Command] = []
        self.joiner = self.piped = ""

    def statements(self, *, keyed: bool = False) -> None:
        """Reads to the line's end, or past the bracket that closes the group."""
        after_pipe = False
        while (next_one := self._next()) and (self.depth or len(self.found) < MAX_COMMANDS):
            start = self.position
            if next_one in ")}":
                self.position += 1
                if self.depth:
                    return
            elif separator := self._take(_SEPARATOR):
                after_pipe = separator[0] == "|" or (after_pipe and next_one == "\n")
                self.piped = self.piped if after_pipe else ""
                if self.found and next_one in "&|" and not (after_pipe and self.piped):
                    self.joiner = separator[0]
            else:
                if keyed:
                    self._take(_KEY)
                self._statement(after_pipe)
                self.position, after_pipe = max(self.position, start + 1), False

    def _next(self) -> str:
        """The character after any blanks and comments; empty at the end."""
        self._take(_BLANK)
        return self.line[self.position : self.position + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.line, self.position):
            self.position = match.end()
        return match

    def _add(self, command: Command) -> None:
        self.found.append(command._replace(joiner=self.joiner, dialect="powershell"))
        self.joiner, self.piped = ";", ""

    def _statement(self, after_pipe: bool) -> None:
        if self._take(_LEAD_IN):
            return
        assignment = self._take(_ASSIGNMENT)
        start, known = self.position, len(self.found)
        if not after_pipe and (keyword := self._take(_KEYWORD)):
            end = self._expression(")" if keyword[0].lower() == "param" else "}")
        elif self._take(_CALL) and not self.line.startswith("{", self.position):
            end = self._command(start)
        else:
            is_value = _EXPRESSION.match(self.line, self.position)
            end = self._expression() if is_value else self._command(start)
        if assignment is None:
            return
        variable, operator = assignment.groups()
        if variable.lower().startswith(("$env:", "${env:")):
            variable = variable.partition(":")[2].rstrip("}")
        elif len(self.found) > known:
            return
        setting = variable + operator + self.line[start:end]
        self._add(Command((), (), (setting,), span=(assignment.start(), end)))

    def _command(self, start: int) -> int:
        """Reads a program and its arguments, and returns where they end."""
        outer = self.found, self.joiner, self.piped
        self.found, self.joiner, self.piped = [], "", ""
        words: list[str] = []
        spans: list[Span] = []
        redirects: list[tuple[str, str]] = []
        end = self.position
        while self._next():
            begins = self.position
            if redirect := self._redirect():
                redirects.append(redirect)
            else:
                rest = self._take(_VERBATIM) if words[-1:] == ["--%"] else None
                word = rest[0] if rest else self._word()
                if self.position == begins:
                    break
                words.append(word)
                spans.append((begins, self.position))
            end = self.position
        inner, (self.found, self.joiner, piped) = tuple(self.found), outer
        if words or redirects:
            written = tuple(self.line[slice(*span)] for span in spans)
            command = Command(tuple(words), written, (), tuple(redirects), piped)
            self._add(command._replace(span=(start, end), spans=tuple(spans), inner=inner))
        return end

    def _redirect(self) -> tuple[str, str] | None:
        operator = self._take(_REDIRECT)
        return (operator[0], self._word() if self._next() else "") if operator else None

    def _expression(self, last: str = "") -> int:
        """Reads a value, keeping the commands in it, and returns where it ends.

        What follows a keyword ends with its `last` bracket.
        """
        start = end = self.position
        known, values, redirects = len(self.found), [], []
        while self._next():
            begins = self.position
            if redirect := self._redirect():
                redirects.append(redirect)
            elif (value := self._word(in_expression=True)) or self.position > begins:
                values.append(value)
            else:
                break
            end = self.position
            if self.line[end - 1] == last:
                break
        is_text = len(self.found) == known or self.line.startswith(('"', '@"'), start)
        text = " ".join(values) if is_text else ""
        if any(target not in ("1", "$null") for _, target in redirects):
            self._add(Command((), (), (), tuple(redirects), text, span=(start, end)))
        else:
            self.piped = text
        return end

    def _word(self, *, in_expression: bool = False) -> str:
        """Reads up to the next blank, and returns that without its quotes."""
        start, pieces = self.position, []
        while part := self._take(_PART):
            kind = part.lastgroup
            if kind == "double":
                pieces.append(self._string(_IN_QUOTES if part[0] == '"' else _IN_HERE_STRING))
            elif kind == "group":
                self._group(part[0])
                pieces.append(self.line[part.start() : self.position])
                if in_expression and part[0] == "(":
                    self._method((start, part.start()))
                elif in_expression and part[0] == "{":
                    break
            elif kind == "single":
                pieces.append(part[kind].replace("''", "'"))
            elif kind == "escaped":
                pieces.append(_ESCAPES.get(part[kind], part[kind]))
            else:
                pieces.append(part[kind or 0])
        return "".join(pieces)

    def _method(self, callee: Span) -> None:
        """A call such as `[IO.File]::Delete('x')` counts as a command, its brackets as a word."""
        if _CHANGING_METHOD.search(self.line, max(callee[0], callee[1] - 40), callee[1]):
            spans = callee, (callee[1], self.position)
            words = tuple(self.line[slice(*span)] for span in spans)
            if len(self.found) < MAX_COMMANDS:
                self._add(Command(words, words, span=(callee[0], self.position), spans=spans))

    def _string(self, special: re.Pattern[str]) -> str:
        pieces = []
        while part := special.search(self.line, self.position):
            pieces.append(self.line[self.position : part.start()])
            self.position = part.end()
            if part["end"]:
                return "".join(pieces)
            if part[0] == "$(":
                self._group("$(")
                pieces.append(self.line[part.start() : self.position])
            else:
                pieces.append(_ESCAPES.get(part[0][1], part[0][1]))
        rest, self.position = self.line[self.position :], len(self.line)
        return "".join(pieces) + rest

    def _group(self, opener: str) -> None:
        if self.depth >= MAX_NESTING:
            self.position = len(self.line)
            return
        self.depth += 1
        self.statements(keyed=opener == "@{")
        self.depth, self.piped = self.depth - 1, ""
