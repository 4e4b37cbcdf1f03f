"""Read a line of sh, bash or zsh. Broken quoting runs to the end of the line."""

import re

from wellworn.shell.commands import MAX_COMMANDS, MAX_NESTING, Command, Span
from wellworn.text.patterns import lazy

_TOKEN = lazy(
    r"""(?:[ \t\r]|\\\n)*+(?:
        (?P<comment>\#[^\n]*)
      | (?P<redirect>\d?(?:<<<|<<-?|>>|[<>]&|>\||[<>](?!\())|&>>?)
      | (?P<operator>&&|\|\||\|&?|[;&\n()])
      | (?P<bare>[^\s;&|<>()'"\\`]++(?=[\s;&|>)]|\Z)
               | (?:\w:|\.\.?)\\\w[^\s;&|<>()'"`]*+(?=[\s;&|>)]|\Z))  # C:\temp\ escapes nothing
      | (?P<quoted>'[^']*+'|"[^"\\$`]*+")(?=[\s;&|>)]|\Z)
      | (?P<word>)
    )""",
    re.VERBOSE,
)
_WORD_PART = lazy(
    r"""[$<>=]\(|["`]|'[^']*+'?|\\.?|[^ \t\r\n;&|<>()'"\\`$=]++|[$=]"""
    r"|(?<=/)\([\w.-]++\)",  # the shell will trip over `app/(shop)`, but one word was meant
    re.S,
)
_IN_QUOTES = lazy(r'\\.|"|\$\(|`[^`"]*+`', re.S)
_IN_HEREDOC = lazy(r"\\.|\$\(|`[^`]*+`", re.S)
_QUOTED = lazy(r"""'([^']*+)'?|"((?:[^"\\]++|\\.)*+)"?|\\(.)""", re.S)
_ESCAPED = lazy(r'\\([$`"\\])')
_WINDOWS_PATH = lazy(r"(?:[\w-]+=)?(?:\w:|\.\.?|~|\\\\[\w.-]+|[\w.-]*\w\w(?=\\\w))\\(?!\\)")
_ASSIGNMENT = lazy(r"[A-Za-z_]\w*=")
_KEYWORDS = frozenset(["if", "then", "elif", "else", "fi", "while", "until", "do", "done", *"{}!"])


def commands(line: str) -> list[Command]:
    return _Scanner(line, 0, 0).commands()


def unquote(word: str) -> str:
    """The word as the program gets it, except that a Windows path keeps its backslashes."""
    if "\\" in word:
        if "'" not in word and '"' not in word and _WINDOWS_PATH.match(word):
            return word.replace("\\ ", " ")
    elif "'" not in word and '"' not in word:
        return word
    return _QUOTED.sub(_inside_quotes, word)


def _inside_quotes(match: re.Match[str]) -> str:
    single, double, escaped = match.groups("")
    return single or (_ESCAPED.sub(r"\1", double) if "\\" in double else double) or escaped


def _assigns(word: str) -> bool:
    return "=" in word and _ASSIGNMENT.match(word) is not None


class _Scanner:
    """Reads a whole line, or one `$(…)` inside it."""

    def __init__(self, line: str, position: int, depth: int) -> None:
        self.line, self.position, self.depth = line, position, depth
        self.found: list[Command] = []
        self.words: list[str] = []
        self.typed: list[str] = []
        self.spans: list[Span] = []
        self.redirects: list[tuple[str, str]] = []
        self.inner: list[Command] = []
        self.start = self.end = position
        self.awaited: list[tuple[int, str]] = []  # a command's index, and its heredoc's delimiter
        self.joiner = ""

    def commands(self) -> list[Command]:
        line, redirect, open_groups = self.line, "", 0
        while self.position < len(line) and (token := _TOKEN.match(line, self.position)):
            kind = token.lastgroup or ""
            start, self.position = token.span(kind)
            typed = word = token[kind]
            if kind == "operator":
                open_groups += (typed == "(") - (typed == ")")
                if open_groups < 0 if self.depth else len(self.found) >= MAX_COMMANDS:
                    break
                self._end_command(typed)
                redirect = ""
                continue
            if kind == "quoted":
                word = typed[1:-1]
            elif kind == "word":
                word = unquote(typed := self._word())
            if not (self.typed or self.redirects or redirect) and kind != "comment":
                self.start = start
            if kind == "redirect":
                redirect = typed
            elif kind == "comment" or not typed:
                continue
            elif redirect:
                self._redirect(redirect, word, typed)
                redirect, self.end = "", self.position
            elif self.typed or typed not in _KEYWORDS:
                self.words.append(word)
                self.typed.append(typed)
                self.spans.append((start, self.position))
                self.end = self.position
        self._end_command("")
        return self.found

    def _redirect(self, operator: str, target: str, typed: str) -> None:
        self.redirects.append((operator, target))
        if operator in ("<<", "<<-"):
            self.awaited.append((len(self.found), typed))

    def _end_command(self, operator: str) -> None:
        if self.typed or self.redirects:
            self.found.append(self._command())
            self.words, self.typed, self.spans, self.redirects, self.inner = [], [], [], [], []
            self.joiner = ";"
        if operator in ("&&", "||", "|", "|&"):
            self.joiner = "|" if operator == "|&" else operator
        elif operator == "\n" and self.awaited:
            self._read_heredocs()

    def _command(self) -> Command:
        typed = tuple(self.typed)
        first = program = 1 if len(typed) > 1 and typed[0] == "env" and _assigns(typed[1]) else 0
        while program < len(typed) and _assigns(typed[program]):
            program += 1
        return Command(
            tuple(self.words[program:]),
            typed[program:],
            typed[first:program],
            tuple(self.redirects),
            "",
            self.joiner,
            "posix",
            (self.start, self.end),
            tuple(self.spans[program:]),
            tuple(self.inner),
        )

    def _read_heredocs(self) -> None:
        for index, written in self.awaited:
            delimiter = unquote(written)
            start = end = self.position
            while (end := self.line.find(delimiter, end)) >= 0 and delimiter:
                opens = self.line.rfind("\n", 0, end) + 1
                closes = self.line.find("\n", end) + 1 or len(self.line)
                if self.line[opens:closes].strip() == delimiter:
                    break
                end = closes
            else:
                opens = closes = len(self.line)
            if written == delimiter:  # without quotes, the shell runs the text's substitutions
                self._skip_text(_IN_HEREDOC, opens)
            command = self.found[index]
            inner, self.inner = (*command.inner, *self.inner), []
            self.found[index] = command._replace(heredoc=self.line[start:opens], inner=inner)
            self.position = closes
        self.awaited = []

    def _word(self) -> str:
        start = self.position
        while part := _WORD_PART.match(self.line, self.position):
            self.position = part.end()
            if part[0] == '"':
                self._skip_text(_IN_QUOTES, len(self.line))
            elif part[0] == "`":
                closes = self.line.find("`", self.position)
                self._read_backticks(self.position, closes)
                self.position = closes + 1 or len(self.line)
            elif part[0] in ("$(", "<(", ">(", "=("):
                self._read_substitution()
        return self.line[start : self.position]

    def _skip_text(self, special: re.Pattern[str], end: int) -> None:
        """Passes text in which only substitutions count, up to `end` or a closing quote."""
        while part := special.search(self.line, self.position, end):
            self.position = part.end()
            if part[0] == '"':
                return
            if part[0] == "$(":
                self._read_substitution()
            elif part[0][0] == "`":
                self._read_backticks(part.start() + 1, part.end() - 1)
        self.position = end

    def _read_backticks(self, start: int, end: int) -> None:
        if start < end and self.depth < MAX_NESTING and len(self.inner) < MAX_COMMANDS:
            self.inner += _Scanner(self.line[:end], start, self.depth + 1).commands()

    def _read_substitution(self) -> None:
        if self.depth >= MAX_NESTING:
            self.position = len(self.line)
            return
        is_value = self.line[self.position - 2] == "=" or self.line.startswith("(", self.position)
        scanner = _Scanner(self.line, self.position, self.depth + 1)
        found = scanner.commands()
        # The words of an array or a sum are no commands, but may hold some.
        self.inner += [each for c in found for each in c.inner] if is_value else found
        self.position = scanner.position
