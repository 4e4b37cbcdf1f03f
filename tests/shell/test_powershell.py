"""The expected commands are those that PowerShell 7's own parser finds."""

import pytest

from wellworn.shell import dialect_of, split

LINES = [
    (
        r"cd C:\a; go test .\... 2>&1 | select -Last 2",
        [r"cd|C:\a", r"go|test|.\...", "select|-Last|2"],
    ),
    ('cd "C:\\a b\\"; npm.cmd ci', ["cd|C:\\a b\\", "npm.cmd|ci"]),
    ('git commit -m "say `"hi`"`nbody" 2> $null', ['git|commit|-m|say "hi"\nbody']),
    ("go build `\n  -o a.exe `\r\n  .", ["go|build|-o|a.exe|."]),
    ("git commit -m @'\nDon't; a | b\n'@\ngit push", ["git|commit|-m|Don't; a | b", "git|push"]),
    ('Write-Host \'it\'\'s\' "a ""b""" a` b # c; d', ['Write-Host|it\'s|a "b"|a b']),
    ("<# a; b #> Get-Date", ["Get-Date"]),
    ("gci | % { rm $_; ls }", ["gci", "%|{ rm $_; ls }"]),
    ("if (Test-Path a) { rm a }\nelse\n{ ni a }", ["Test-Path|a", "rm|a", "ni|a"]),
    ("npm ci; if ($?) { npm test }", ["npm|ci", "npm|test"]),
    ("make; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }", ["make"]),
    ("foreach ($f in ls *.md) { lint $f }", ["ls|*.md", "lint|$f"]),
    ("try { make } catch [Exception] { echo $_ } finally { popd }", ["make", "echo|$_", "popd"]),
    ("function Up { param($n) Set-Location .. }; Up", ["Set-Location|..", "Up"]),
    ("(Get-Content a) -replace 'a','b' | Set-Content a", ["Get-Content|a", "Set-Content|a"]),
    ("$lines = cat a.go; $lines[1..9]", ["cat|a.go"]),
    ("$h = @{ A = 'x'; B = date }; $a, $b = ls", ["date", "ls"]),
    ("& { git pull; npm ci } 2>&1 | Out-Null", ["git|pull", "npm|ci", "Out-Null"]),
    ("& $exe -v (Join-Path $a 'b c')", ["$exe|-v|(Join-Path $a 'b c')"]),
    ("Remove-Item a.txt, b.txt", ["Remove-Item|a.txt, b.txt"]),
    ("Get-Content a |\n  sls x", ["Get-Content|a", "sls|x"]),
]


@pytest.mark.parametrize(("line", "expected"), LINES)
def test_a_line_is_told_to_be_powershell_and_cut_into_its_commands(line, expected):
    assert dialect_of(line) == "powershell"
    assert ["|".join(command.words) for command in split(line)] == expected


@pytest.mark.parametrize(
    "line",
    [
        "git commit -m 'Use Get-Content and $env:X'",
        'pwsh -Command "Get-Item a; Remove-Item a -Force"',
        "cat > a.ps1 <<'EOF'\n$env:A = 1\nGet-Date\nEOF",
        "curl -H Content-Type:text/plain x # Get-Item",
        "sudo update-alternatives --list go; start-stop-daemon -K",
        "for f in *; do echo `wc $f`; done",
        "sleep 1 & wait",
        "A=1 make; grep -Force x",
    ],
)
def test_a_posix_line_may_speak_of_powershell(line):
    assert dialect_of(line) == "posix"


def test_a_caller_may_know_the_dialect():
    assert split("echo a`tb", "powershell")[0].words == ("echo", "a\tb")


def test_setting_a_variable_is_a_command_without_words():
    line = "$Env:CI = 'a b'; $n=2; npm test"
    setting, plain, test = split(line)
    assert (setting.words, setting.variables, setting.text) == ((), ("CI='a b'",), "$env:CI='a b'")
    assert line[slice(*setting.span)] == "$Env:CI = 'a b'"
    assert (plain.text, test.joiner) == ("$n=2", ";")


def test_the_call_operator_is_no_word():
    (command,) = split(r"& 'C:\a b\tool.exe' run 2>$null *> log")
    assert (command.program, command.text) == ("tool", r"& 'C:\a b\tool.exe' run")
    assert command.redirects == (("2>", "$null"), ("*>", "log"))


def test_a_piped_string_is_the_commands_input():
    _, python, after = split("cd a; @'\nprint(1)\n'@ | python -; if ($x) { ls }")
    assert (python.heredoc, python.joiner, after.heredoc) == ("print(1)", ";", "")


def test_a_method_that_changes_something_is_a_command():
    commands = split("[IO.File]::Delete('a'); $name.Trim()")
    assert [command.words for command in commands] == [("[IO.File]::Delete", "('a')")]


def test_deep_nesting_ends():
    assert len(split("Get-Item " + '"$({' * 5000)) == 1
