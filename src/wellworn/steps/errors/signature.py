"""An error line taken apart into its fixed words and the values that differ between occurrences."""

import re
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from wellworn.steps.errors.lines import SHELL_PREFIX, is_unmistakable
from wellworn.text.patterns import lazy

FAMILY_WORDS = 3
"""How many opening words make an error's `family`. Few, so that its ending may vary."""
IDENTIFYING_WORDS = 5
"""How many fixed words identify an error. An exception's name counts as two."""
FIRST_SENTENCE = 15
"""An error line is cut after its first sentence of at least this many characters. What follows
varies, or is the program's own advice.
"""

_LABEL = lazy(r"""(?x)(?:E\ +|Caused\ by:\ |Uncaught\ |npm\ (?:ERR!|error)[ ]
      | <tool_use_error>|\[ERROR\]\ |E:[ ]
      | (?:\S*/)?python[\d.]*:[ ](?!command|not)|ERROR\ \d+\ \(\w+\)(?:\ at\ line\ \d+)?:[ ]
      | (?i:fatal|error)(?::[ ]|[ ](?![a-z]+ing\ ))
      | \S+:\d+:in[ ]\S+:[ ]|[\w./\\-]+\.\w{1,5}:\d+:\d+:[ ])*""")
_NO_PROGRAM = lazy(r"^command not found: (\S+)$|^(\S+): not found$")
""""Command not found" in zsh and dash, which is rewritten as bash words it."""
_CLASS = lazy(r"(?:[\w$]+(?:\.|::))*([A-Z][a-z]*[A-Z][A-Za-z]*[a-z])(?: \[\w+\])?(?:: |$)")
_TRAILING_CLASS = lazy(r" \((?:\w+::)*(\w+Error)\)$")
"""The exception's class at the end of a line, as in Ruby: `… (NoMethodError)`."""
_TOKEN = lazy(
    r"""(?<!\w)(?:['`‘]([^'`’]*)['`’]|["“]([^"”]*)["”])(?!\w)"""
    r"""|((?<=: )\w\S*\]$"""
    r"""|(?:[\w./~$@\\-]|<\w+>)(?:(?:[^\s,;()\[\]{}"<>]|<\w+>)*(?:[\w/*+]|<\w+>))?)"""
)
_SENTENCE_END = lazy(r"(?<=[\w'\")])[.!] +(?=[A-Z])")
_ADVICE_START = lazy(r"(?i)(?<=\S{2})[.;,!:]? +[(—-]? *(?:remember|important|note|hint|tip): ")
"""Where a line turns from the error to advice for its reader."""
_WORD = lazy(r"[^\W\d_]+(?:['’-][a-z]+)*")
_NUMBER = lazy(r"\b[0-9a-f-]{7,}\b(?<![a-f-]{7})|0x[0-9a-f]+|(?<![a-z\d])\d[\d.]*")
_STATUS = lazy(r"4[0-2]\d|50[0-4]")
_CODE_BUG = lazy(
    r"(?:Assertion\w*|Attribute|Type|Value|Index|Key|Name|Syntax|Indentation|Tab|UnboundLocal"
    r"|ZeroDivision|Recursion|Reference|Range|NoMethod|Argument|NotImplemented|NullPointer"
    r"|IllegalArgument|ClassCast|\w*OutOfBounds)(?:Error|Exception)"
)
_MISSING = lazy(
    r"(?i)no such|not found|no module|(?:can|could) ?not find|missing|not (?:set|defined|installed)"
)
_MESSAGE = lazy(r'"(?:message|detail|error)": ?"((?:[^"\\]|\\.){12,}?)"|^\}(\w.*)')
"""The message inside an error that is printed as JSON."""
_PROGRAM_PREFIX = lazy(r"[\w./ -]{1,40}: (?:error: |(?=[A-Z][a-z]+ (?:[a-z']+ ){3})(?!No such))")
"""The prefix that names the reporting program. It is dropped: another may say the same."""
_TASK_TAG = lazy(r"^\[[a-z][\w:-]*\]\s+")
MERGE_CONFLICT = lazy(
    r"CONFLICT \(|could not apply [0-9a-f]{7}|Automatic merge failed|[Mm]erge conflict in"
)
_CHECK_RESULT = lazy(
    r"(?:--- )?FAIL|not ok |assert|panic: |thread '.*panicked|test result|(?:Tests?: *|=+ )?\d+ "
    r"(?:failed|failing|passed|issue)|error\[E\d|Found \d|[\w./\\-]+\.\w{1,5}(?::\d+:|\(\d+,\d+\))"
)


class ErrorToken(NamedTuple):
    text: str
    is_value: bool
    start: int
    """Where it is in the line."""
    plain: str
    """Without what changes from one occurrence to the next: folders, numbers and case."""


class Signature(NamedTuple):
    line: str
    """The error as it is shown, without labels such as "error:" or the exception's module."""
    exception: str
    """The exception's class, if the line names one."""
    tokens: tuple[ErrorToken, ...]
    is_code_bug: bool
    """It is what a bug, a failing test or a typo looks like, rather than a missing preparation."""
    by_shell: bool
    """Whether the shell itself reported it, and not a program."""
    is_sure: bool = True
    """False if its output gives little reason to take this line for the error."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(token.plain for token in self.tokens if not token.is_value)

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(token.text for token in self.tokens if token.is_value)

    @property
    def exact(self) -> str:
        """The line's plain tokens, which are equal for two occurrences of the same error."""
        return " ".join(token.plain for token in self.tokens) or self.exception

    @property
    def family(self) -> str:
        """A search key, equal for errors that may differ only in their values."""
        if self.exception and not (self.values or self.exception.endswith(("Error", "Exception"))):
            return self.exception  # a specific class identifies it, whatever the message
        return " ".join(self.words[:FAMILY_WORDS]) or self.exact

    @property
    def lacks_something(self) -> bool:
        """Whether it names a thing that is missing. With another name it is another error."""
        return bool(_MISSING.search(self.line))

    @property
    def is_identified_by_words(self) -> bool:
        """Whether its fixed words identify it, whatever its values are."""
        is_long = len(self.words) + 2 * bool(self.exception) >= IDENTIFYING_WORDS
        return is_long and not self.lacks_something and not self.is_code_bug

    @property
    def candidate_families(self) -> set[str]:
        """Its own family, and those that it would have if some of its words were values."""
        opening = self.words[: FAMILY_WORDS + 2]
        sizes = range(1, FAMILY_WORDS + 1)
        fewer = (" ".join(words) for size in sizes for words in combinations(opening, size))
        return {self.family, *fewer}


@lru_cache(maxsize=2048)
def signature(line: str) -> Signature:
    line = _TASK_TAG.sub("", line)
    if line.startswith(("{", "}")) and (message := _MESSAGE.search(line)):
        line = message[1] or message[2]
    is_code_bug = bool(
        _CHECK_RESULT.match(line.removeprefix("E ").strip()) or MERGE_CONFLICT.search(line)
    )
    is_code_bug = is_code_bug and not is_unmistakable(line)
    if trailing := _TRAILING_CLASS.search(line):
        is_code_bug = bool(_CODE_BUG.fullmatch(trailing[1]))
    if shell := re.match(SHELL_PREFIX, line):
        line = _NO_PROGRAM.sub(r"\1\2: command not found", line[shell.end() :])
    label = _LABEL.match(line)
    line = line[label.end() if label else 0 :].removesuffix("</tool_use_error>").strip()
    line = _ADVICE_START.split(line, maxsplit=1)[0]
    if ending := _SENTENCE_END.search(line, FIRST_SENTENCE):
        line = line[: ending.start()]
    line = line.removesuffix(":") if line.endswith("..") else line.rstrip(".:")
    exception, start = "", 0
    if named := _CLASS.match(line):
        exception, line, start = named[1], line[named.start(1) :], named.end() - named.start(1)
    elif speaker := _PROGRAM_PREFIX.match(line):
        start = speaker.end()
    is_code_bug = is_code_bug or bool(_CODE_BUG.fullmatch(exception))
    return Signature(line, exception, tuple(_tokens(line, start)), is_code_bug, bool(shell))


def _tokens(line: str, start: int) -> list[ErrorToken]:
    tokens = []
    for match in _TOKEN.finditer(line, start):
        group = match.lastindex or 0
        text, before, after = match[group], line[start : match.start()], line[match.end() :]
        if match[3] is None:
            if " " in text and line.startswith("{"):  # a message inside JSON
                tokens += _tokens(line[: match.end(group)], match.start(group))
                continue
            is_value = not (line.startswith("{") and after.startswith(":"))
        elif not any(map(str.isalnum, text)):
            continue
        else:
            is_value = _is_value(text, before, after)
        plain = _plain_value(text.lower()) if is_value else text.lower()
        tokens.append(ErrorToken(text, is_value, match.start(group), plain))
    return tokens


def _plain_value(text: str) -> str:
    if text.startswith(("/", "~/", "./")) or text[1:3] == ":\\":
        text = text.rstrip("/").replace("\\", "/").rpartition("/")[2]
    return text if text.isalpha() else _NUMBER.sub("0", text)


def _is_value(text: str, before: str, after: str) -> bool:
    if _STATUS.fullmatch(text):
        return not re.match(r"(?i).*(?:^|http\S*|status|code|error)\W*$", before)
    if not _WORD.fullmatch(text):
        return True
    # A plain word is a value where a name is expected: "x: not found", "no such table: x".
    if not before:
        return after.startswith(": ") and text.islower()
    if before.endswith(": ") and after.startswith(": ") and text.islower():
        return text not in ("error", "warning", "fatal")  # "cd: x: No such file"
    return before.endswith((": ", " named ", " -- ")) and not after[:2].strip(".;")
