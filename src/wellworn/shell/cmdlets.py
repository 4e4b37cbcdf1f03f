"""PowerShell's own commands: their names in any case, their aliases and their parameters."""

from functools import cache

from wellworn.shell.commands import Command

# Each cmdlet, then its aliases. A starred alias is also what a POSIX shell calls the same job.
_CMDLETS = """
    Add-Content ac; Clear-Content clc; Clear-Host cls *clear; Compare-Object compare *diff;
    Compress-Archive; ConvertFrom-Json; ConvertTo-Json; Copy-Item cpi copy *cp; Expand-Archive;
    ForEach-Object % foreach; Format-Hex fhx; Format-List fl; Format-Table ft; Format-Wide fw;
    Get-ChildItem gci *dir *ls; Get-Command gcm; Get-Content gc *cat *type; Get-Date; Get-Item gi;
    Get-Location gl *pwd; Get-Member gm; Get-Process gps *ps; Group-Object group;
    Import-Module ipmo; Invoke-Command icm; Invoke-Expression iex; Invoke-Pester;
    Invoke-RestMethod irm; Invoke-ScriptAnalyzer; Invoke-WebRequest iwr; Join-Path; Measure-Command;
    Measure-Object measure; Move-Item mi move *mv; New-Item ni; Out-File; Out-Host oh; Out-Null;
    Out-String; Pop-Location *popd; Push-Location *pushd; Remove-Item ri del erase rd *rm *rmdir;
    Rename-Item rni ren; Resolve-Path rvpa; Select-Object select; Select-String sls; Set-Alias sal;
    Set-Content; Set-ExecutionPolicy; Set-Item si; Set-Location sl chdir *cd; Set-StrictMode;
    Set-Variable sv; Sort-Object *sort; Split-Path; Start-Process saps start; Start-Sleep *sleep;
    Stop-Process spps *kill; Tee-Object *tee; Test-Path; Where-Object ? where; Write-Error;
    Write-Host; Write-Output write *echo; Write-Warning
"""
_SWITCHES = """
    append asbytestream confirm debug directory file force hidden noclobber nonewline nonewwindow
    passthru raw recurse verbose wait whatif
"""
_PATHS = ("path", "literalpath", "lp", "filepath")


@cache
def _by_name() -> dict[str, str]:
    entries = map(str.split, _CMDLETS.split(";"))
    return {called.lower(): entry[0] for entry in entries for called in entry}


def full_name(word: str) -> str:
    """The cmdlet's full name, for `gci` or `get-childitem`. Empty for POSIX names like `ls`."""
    return _by_name().get(word.lower(), "")


def cmdlet(command: Command) -> str:
    """The full name of the cmdlet that the command runs; empty if it is no known cmdlet."""
    if command.dialect != "powershell" or not command.words:
        return ""
    return full_name(command.words[0]) or full_name(f"*{command.words[0]}")


def parameters(command: Command) -> tuple[dict[str, str], list[str]]:
    """A cmdlet's named arguments, keyed in lower case as typed, and its positional ones."""
    named: dict[str, str] = {}
    others: list[str] = []
    awaiting = ""
    for word, written in zip(command.words[1:], command.written[1:], strict=True):
        if written[:1] == "-" and written[1:2].isalpha():
            key, colon, value = word[1:].partition(":")
            named[key := key.lower()] = value
            is_switch = any(switch.startswith(key) for switch in _SWITCHES.split())
            awaiting = "" if colon or is_switch else key
        elif awaiting:
            named[awaiting], awaiting = word, ""
        else:
            others.append(word)
    return named, others


def parameter(command: Command, *names: str) -> str | None:
    """The value of a parameter with one of these lower-case names, however it was shortened."""
    given = parameters(command)[0].items()
    return next((v for key, v in given if any(name.startswith(key) for name in names)), None)


def paths(command: Command) -> list[str]:
    """The files that a cmdlet works on: its `-Path`, or else its first positional argument."""
    given = parameter(command, *_PATHS) or "".join(parameters(command)[1][:1])
    return [path.strip() for path in given.split(",") if path.strip()]
