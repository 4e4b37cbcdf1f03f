"""Split a command line into simple commands, in the dialect that it is written in."""

import re

from wellworn.shell import posix, powershell
from wellworn.shell.commands import MAX_LINE, Command, Dialect
from wellworn.text.memo import memoized
from wellworn.text.patterns import lazy

# A quick first test. Most lines fail it, which spares a hook compiling the long pattern below.
_MAY_BE_POWERSHELL = lazy(
    r"[\n;|&({][ \t]*+(?:[%?<]|\[\w|&(?<!&&)|(?i:\w++-|\$[\w:]+\s*[+=]|(?:if|while) *\(|gc[im]|sls"
    r"|iwr|irm|try|where|foreach|select))|\$(?i:env:|null|last|psscr)|-[A-Z][a-z]|\.\\|:\\|`\r?\n"
    r"|@['\"]"
)
_FIRST_SIGN = lazy(
    r"""(?>[^\n;|&(){$@`'"\\\#/-]++ | '[^']*+'? | "(?:[^"\\$]++|\\.|\$(?!env:))*+"?
          | (?<=\s)\#[^\n]* | \\. | .)*?
    (?: (?P<posix> /dev/null | [\n;&][ ]*+(?:do|then)\s(?!\s*+\{)
                 | [\n;&][ ]*+(?:export[ ])?[A-Z_]+= )
      | [\n;|&(){][ \t]*+(?:
            [A-Z][A-Za-z]+-[A-Z][A-Za-z]+(?![^\s;|)}])    # Get-Item
          | (?i:(?:get|set|new|remove|copy|move|rename|add|clear|test|push|pop|out|write|select
                  |where|foreach|sort|measure|invoke|start|stop)
                -(?:content|(?:child)?item|location|path|file|null|host|output|string|object
                  |command|process|sleep|expression|webrequest|restmethod)
              | gci|gcm|sls|iwr|irm)(?![^\s;|)}])
          | \$[\w:]++[ \t]*+\+?=(?!=) | \[[\w.]++\]:: | \.\\[\w.] | <\# )
      | \|[ ]*+(?:(?:[%?]|where|foreach)[ ]*+\{ | select[ ]-)
      | [\n;({][ \t]*+(?:&[ ]*+["'$.{(\w] | (?:try|foreach[ ]*+\([^)]*+\))[ ]*+\{
                        | (?:if|while)[ ]*+\((?:\$(?:\?|true)\)|-not\b|\$\w++[ ]-\w\w))
      | \$(?i:env:\w | (?:null|lastexitcode|psscriptroot)\b)
      | (?<=\s)(?:-(?:Recurse|Force|ErrorAction|LiteralPath)\b | `\r?\n)
      | @['"]\r?\n | "\w:\\[^"\n]*+(?<=[^\\]\\)" )""",
    re.S | re.VERBOSE,
)


def dialect_of(line: str) -> Dialect:
    """The line's shell, by the first syntax that only one of them has; POSIX by default."""
    line = "\n" + line.partition("<<")[0]  # which PowerShell does not have
    sign = _MAY_BE_POWERSHELL.search(line) and _FIRST_SIGN.match(line)
    return "powershell" if sign and not sign["posix"] else "posix"


@memoized(4096)
def split(line: str, dialect: Dialect | None = None) -> tuple[Command, ...]:
    """The simple commands in order. Comments and the keywords of loops and tests are dropped.

    Without `dialect`, it is told from the line.
    """
    line = line[:MAX_LINE]
    if (dialect or dialect_of(line)) == "posix":
        return tuple(posix.commands(line))
    return tuple(powershell.commands(line))
