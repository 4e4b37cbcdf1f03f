"""The programs and subcommands that we know by name. Cmdlets are spelled in full."""

from itertools import pairwise

from wellworn.text.patterns import lazy


def named(names: str) -> frozenset[str]:
    """The set of these names, in which `git+log` stands for "git log"."""
    return frozenset(name.replace("+", " ") for name in names.split())


def _by_kind(names: dict[str, str]) -> dict[str, str]:
    return {name: kind for kind, listed in names.items() for name in listed.split()}


READS = named("""
    : [ [[ ack ag awk basename bat cat cmp column comm cut date df diff dir dirname du echo egrep
    env false fd fgrep file find findstr for grep head hexdump id jq less ls lsof md5sum more nl od
    pgrep printenv printf ps pwd read readlink realpath rg sed seq sha256sum sort stat strings tac
    tail test tr tree true type uname uniq wc where whereis which whoami xxd yq
    git+blame git+cat-file git+describe git+diff git+grep git+log git+ls-files
    git+ls-remote git+ls-tree git+merge-base git+reflog git+rev-list git+rev-parse git+shortlog
    git+show git+status git+check-ignore git+show-ref
    pip+freeze pip+list pip+show npm+ls npm+list go+doc go+env go+list
    go+version docker+ps docker+images docker+logs kubectl+get kubectl+describe kubectl+logs
    ForEach-Object Format-Hex Format-List Format-Table Format-Wide Group-Object Join-Path Out-Host
    Out-Null Out-String Sort-Object Split-Path Test-Path Where-Object Write-Error Write-Host
    Write-Output Write-Warning
""")
WRITES = named("""
    apply_patch chmod chown cp ed ln mkdir mv patch rm rmdir tee touch truncate git+apply git+mv
    git+rm git+restore Add-Content Clear-Content Copy-Item Move-Item New-Item Out-File Remove-Item
    Rename-Item Set-Content Tee-Object
""")
CHANGES_FOLDER = named("cd popd pushd Pop-Location Push-Location Set-Location")
SETUP = CHANGES_FOLDER | named("""
    . alias export set source unset conda+activate nvm+use Activate.ps1 activate.ps1 activate.bat
    Import-Module Set-Alias Set-StrictMode Set-Variable
""")
CHECKERS = _by_kind({
    "format": "black isort prettier",
    "lint": """biome clippy eslint flake8 golangci-lint phpstan pylint rubocop ruff
        shellcheck Invoke-ScriptAnalyzer""",
    "type-check": "mypy pyright tsc",
    "test": """ctest cypress jest mocha nextest nose2 nosetests nox phpunit py.test pytest rspec tox
        unittest vitest Invoke-Pester""",
    "check": "bandit pre-commit",
})  # fmt: skip
CHECK_WORDS = _by_kind({
    "build": "build compile msbuild xcodebuild",
    "format": "format",
    "lint": "validate vet",
    "type-check": "cargocheck checktypes typecheck",
    "test": "doctest doctests runtest runtests spec test tests unittests",
    "check": "check verify",
})  # fmt: skip
"""The kind of check for a word in a command's name. `type-check` is looked up as "typecheck"."""
QUERY_VERBS = named("""
    checks describe diff download events get graph history images info inspect list log logs ls
    outdated ps show status top tree view watch why
""")
ACTION_VERBS = named("""
    accept add apply autoupdate clean create delete deploy down dump generate import init install
    login migrate pause prepare publish pull push release remove reset restart restore resume revert
    prune rm rollback seed setup start stop sync undo uninstall up update upgrade
""")
VERBS = QUERY_VERBS.union(ACTION_VERBS, CHECK_WORDS, named("dev exec fmt lint review run version"))
"""Subcommands that any program may have."""
FETCHERS = named("curl http https wget xh Invoke-RestMethod Invoke-WebRequest")
_FETCHERS_AS_TYPED = {*map(str.lower, FETCHERS), "irm", "iwr"}
PRINTERS = named("echo printf Write-Host Write-Output")
POSIX_SHELLS = named("ash bash dash fish ksh sh zsh")
INTERPRETERS = named("bash lua node perl php powershell pwsh pypy py python Rscript ruby sh zsh")
WITH_SUBCOMMANDS = named("""
    apt apt-get aws az bazel brew bun bundle cargo composer conda dart deno devbox docker
    docker-compose dotnet flutter gcloud gem gh git glab go gradle gradlew hatch helm just kubectl
    make mise mix mvn mvnw npm nvm pdm pip pipenv pixi playwright pnpm podman poetry prisma rails
    rake rustup rye sbt swift systemctl task terraform uv yarn
""")
BUILT_IN = READS | WRITES
"""The system's own small tools, whose names a project's script may share."""
_KNOWN = BUILT_IN.union(SETUP, CHECKERS, INTERPRETERS, WITH_SUBCOMMANDS, FETCHERS)
# These take an object as first argument, even one called `build` or `test`.
_KNOWN |= named("""
    case cmd code createdb del dropdb help kill killall man mysql npx open pkill psql rd rimraf
    rsync scp serve service sqlite3 ssh tldr trash unzip zip
""")
_WORD = lazy(r"[A-Z]?[a-z]+|[A-Z]+")


def is_known(program: str) -> bool:
    return program in _KNOWN or program.rstrip("0123456789.") in INTERPRETERS


def is_fetcher(program: str) -> bool:
    """Whether it is one of the `FETCHERS`, in any case or by its alias."""
    return program.lower() in _FETCHERS_AS_TYPED


def checks_named(called: str) -> set[str]:
    """The kinds of check that a name mentions, such as {"test"} for `make test`.

    The first verb decides: `test-install.sh` tests, and `seed-test-db` does not.
    """
    words = [word.lower() for word in _WORD.findall(called)]
    known = CHECKERS.get(called.partition(" ")[0])
    if not known and not _kind(next((w for w in words if w in ACTION_VERBS or _kind(w)), "")):
        return set()
    return {known or "", *map(_kind, [*words, *map("".join, pairwise(words))])} - {""}


def _kind(word: str) -> str:
    by_ending = "lint" if word.endswith("lint") else "format" if word.endswith("fmt") else ""
    return CHECKERS.get(word) or CHECK_WORDS.get(word) or by_ending
