import pytest

from wellworn.shell import job, name, new_folder, only_reads, purpose, split, written_files


@pytest.mark.parametrize(
    ("line", "called", "kind"),
    [
        ("git -C web log --oneline", "git log", "read"),
        ("git push origin main", "git push", "other"),
        ("sed -n 1,9p a.py", "sed", "read"),
        ("sed -i s/a/b/ a.py", "sed", "write"),
        ("cat <<EOF > a.py\nx\nEOF", "cat", "write"),
        ("grep x a 2>/dev/null", "grep", "read"),
        ("uv run python3 -m pytest -q", "pytest", "check"),
        ("timeout 60 python scripts/seed.py", "seed.py", "other"),
        ("npm run lint:css -- --fix", "npm run lint:css", "check"),
        ("gh pr view 12", "gh pr view", "other"),
        ("cargo --version", "cargo", "read"),
        ("export A=1", "export", "setup"),
        ("conda run -n shop --no-capture-output python -m pytest", "pytest", "check"),
        ("sudo -u app env -u HOME timeout -s KILL 5 mypy src", "mypy", "check"),
        ("uv run --with rich --project api pytest", "pytest", "check"),
        ("pnpm --dir web exec tsc --noEmit", "tsc", "check"),
        ("npx -y prettier@3 --check .", "prettier", "check"),
        ("env $(cat .env) make test", "make test", "check"),
        ("mise exec node@22 -- npm test", "npm test", "check"),
        ("mise run test -- ./api", "mise run test", "check"),
        ("hatch run test", "hatch run test", "check"),
        ("unheardof run --profile dev -- cargo test", "cargo test", "check"),
        ("unheardof git status", "git status", "read"),
        ("man git commit", "man", "other"),
        ("cargo run -- git status", "cargo run", "other"),
        ("command -v shellcheck", "command", "read"),
        ("python -W ignore seed.py", "seed.py", "other"),
        (r".venv\Scripts\python.exe -m pytest", "pytest", "check"),
        (r"& 'C:\Program Files\Git\Git.EXE' log", "git log", "read"),
        (r".\gradlew.bat test", "gradlew test", "check"),
        (r".\test.ps1", "test.ps1", "check"),
        (r"pwsh -ExecutionPolicy Bypass -File tools\seed.ps1", "seed.ps1", "other"),
        ("gci -Recurse", "Get-ChildItem", "read"),
        ("GET-CONTENT a.txt", "Get-Content", "read"),
        ("Get-NetTCPConnection -LocalPort 80", "Get-NetTCPConnection", "read"),
        ("Test-Path dist", "Test-Path", "read"),
        ("Format-Volume -DriveLetter E", "Format-Volume", "other"),
        ("del dist -Recurse", "Remove-Item", "write"),
        ("set-location web", "Set-Location", "setup"),
        ("$env:CI = '1'", "", "setup"),
    ],
)
def test_name_and_purpose(line, called, kind):
    (command,) = split(line)
    assert (name(command), purpose(command)) == (called, kind)


@pytest.mark.parametrize(
    ("line", "called", "does"),
    [
        ("biome ci .", "biome ci", "lint"),
        ("npx biome format --write .", "biome format", "format"),
        ("ruff check src", "ruff check", "lint"),
        ("cargo check", "cargo check", "type-check"),
        ("npm run check-types", "npm run check-types", "type-check"),
        ("pnpm vitest run", "pnpm vitest", "test"),
        ("pytest test", "pytest", "test"),
        ("python manage.py test shop", "manage.py test", "test"),
        ("tests/runtests.py delete", "runtests.py", "test"),
        ("./test-install.sh", "test-install.sh", "test"),
        ("docker compose -p shop exec web pytest", "docker compose exec", "test"),
        ("unheardof run api:test", "unheardof run", "test"),
        ("tofu fmt", "tofu fmt", "format"),
        ("actionlint", "actionlint", "lint"),
        ("make verify", "make verify", "check"),
        ("./deploy-latest.sh", "deploy-latest.sh", "act"),
        ("./seed-test-db.sh", "seed-test-db.sh", "act"),
        ("pre-commit install", "pre-commit install", "act"),
        ("rimraf build", "rimraf", "act"),
        ("alembic upgrade head", "alembic upgrade", "act"),
        ("notify alice", "notify", "act"),
        ("shopctl orders list", "shopctl", "query"),
        ("gh release view v1", "gh release view", "query"),
        ("aws ecs describe-tasks", "aws ecs describe-tasks", "query"),
        ("curl -s https://x.test/test", "curl", "query"),
        ("curl --data-raw a=1 https://x.test/", "curl", "act"),
        ("gh api -XDELETE repos/a/b", "gh api", "act"),
        ("irm https://x.test/ -Method Put", "Invoke-RestMethod", "act"),
        ("git branch -vv", "git branch", "look"),
        ("git branch -D old", "git branch", "act"),
        ("git config user.name", "git config", "look"),
        ("git config user.name Ana", "git config", "act"),
        ("git config --unset user.name", "git config", "act"),
        ("git stash list", "git stash list", "look"),
        ("git remote add fork x", "git remote add", "act"),
    ],
)
def test_job(line, called, does):
    (command,) = split(line)
    assert (name(command), job(command)) == (called, does)


def test_only_reads():
    assert only_reads("cd src && grep -r x . | head")
    assert not only_reads("ls && make")
    assert only_reads("Set-Location src; gci | ? { $_.Length -gt 9 } | % { cat $_ } 2>$null")
    assert not only_reads("gci | % { Remove-Item $_ }")


def test_written_files():
    assert [written_files(c) for c in split("echo x >> a | tee -a b")] == [["a"], ["b"]]


@pytest.mark.parametrize(
    ("line", "files"),
    [
        (r"'x' | Set-Content -NoNewline -Encoding utf8 src\a.txt", [r"src\a.txt"]),
        ("Add-Content -Val x -Lit a.txt, b.txt", ["a.txt", "b.txt"]),
        ("Get-Date | Out-File -Append -FilePath:log.txt", ["log.txt"]),
        ("New-Item a.txt -Value x; New-Item -ItemType Directory out", ["a.txt"]),
        ("[IO.File]::WriteAllText('a.txt', $text)", ["a.txt"]),
        ("git fetch > $null", []),
    ],
)
def test_files_that_powershell_writes(line, files):
    assert [file for command in split(line) for file in written_files(command)] == files


@pytest.mark.parametrize(
    ("line", "folder"),
    [
        ("cd -P web", "web"),
        ("cd", "~"),
        ("popd", "-"),
        (r"Push-Location -LiteralPath 'C:\a b'", r"C:\a b"),
        ("ls web", None),
    ],
)
def test_new_folder(line, folder):
    assert new_folder(split(line)[0]) == folder
