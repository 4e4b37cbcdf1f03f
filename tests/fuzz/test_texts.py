"""Command lines, error messages and secrets: any text at all has an answer."""

from itertools import chain

from tests.fuzz.fuzzing import changed_text, fuzz
from tests.invented_secrets import KINDS
from wellworn import Episode, Step, shell
from wellworn.redaction import Redactor
from wellworn.shell.nesting import walk
from wellworn.steps.errors import error_lines, excerpt, failed_check, signature
from wellworn.steps.harm import harm_of_call, harm_of_command, harm_of_text
from wellworn.steps.objections import objections

COMMANDS = [
    "cd app && FOO=1 uv run pytest -q 't/a b.py' 2>&1 | tail -5; echo \"$(date +%s)\" > out.txt",
    "cat <<'EOF' > a.py\nprint(1)\nEOF\nsudo -u app sed -i s/a/b/ a.py || git -C x commit -m x",
    "for f in *.py; do timeout 5 python -m black $f; done # all\nbash -c 'make test' &",
    "find . -name x -exec rm {} \\; | xargs -n1 docker exec db psql -c `cat q` <(ls) | tee a",
    "$env:A = 'b'; if (Test-Path .\\a) { gci a | % { rm $_ -Force } } else { & 'a b.exe' 2>$null }",
    '@"\n$(Get-Date)\n"@ | Set-Content -Path a, b; ssh box "pwsh -Command `"ni a`"" `\n -v',
]
SHELL_WORDS = ("<<", "<<-", "EOF\n", "&&", "||", ">", "2>", "$((", "${", "\\\n", " env ", " sudo ")
SHELL_WORDS += (" -c ", " -m ", " -- ", " npx ", " git ", " cp ", " sed ", " A=", " ", "\n")
SHELL_WORDS += ("@'\n", "@{", "}", "`", "<#", " --% ", "::Delete(", " -Path", " -e ")
OUTPUTS = [
    "Traceback (most recent call last):\n  File \"a.py\", line 3\nKeyError: 'SHOP_URL'\n",
    "bash: line 1: pytest: command not found\n/usr/bin/python3: No module named pytest",
    'E   sqlalchemy.exc.OperationalError: server at "localhost", port 5433 failed\n6 errors in 1s',
    '{"error": {"code": 429, "message": "Too many requests. Try again in 20s."}}',
    "npm ERR! code ENOENT\nerror[E0432]: unresolved import `a`\n --> src/a.rs:1:5\nFAILED a.py::b",
]
ERROR_WORDS = ("Error: ", "error: ", "fatal: ", "E   ", "\n", "C:\\a\\b", "0x7f", " at ", "...")


def test_command_lines():
    def check(line):
        for dialect in ("posix", "powershell"):
            for command in shell.split(line, dialect):
                assert command.written == tuple(line[slice(*span)] for span in command.spans)
        for command, _ in chain(walk(line, "posix"), walk(line, "powershell")):
            assert len(command.words) == len(command.written) == len(command.spans)
            assert isinstance(shell.new_folder(command) or "", str)
            assert isinstance(shell.name(command), str) and shell.purpose(command)
            assert shell.head_length(command) >= 0
            assert all(isinstance(file, str) for file in shell.written_files(command))
        assert isinstance(shell.only_reads(line), bool)

    fuzz(lambda c: changed_text(c.choice(COMMANDS), c, SHELL_WORDS), check, quick=500)


def test_harm_and_objections():
    def check(text):
        reasons = [harm_of_command(text), harm_of_text(text), harm_of_call(text, {"code": text})]
        assert all(isinstance(reason, str) and "\n" not in reason for reason in reasons)
        refused = Step("bash", {"command": text}, declined=True)
        later = Step("bash", {"command": f"{text} x"}, False, text, prompt=text)
        assert objections(Episode(text, (refused, later), reply=text)).keys() <= {0, 1}

    words = (*SHELL_WORDS, " never run ", " install ", " --force ", "<slot>")
    fuzz(lambda c: changed_text(c.choice(COMMANDS), c, words), check, quick=200)


def test_errors():
    def check(output):
        assert isinstance(failed_check(output), bool)
        assert isinstance(excerpt(output, failed=True), str)
        for line in [*error_lines(output), *error_lines(output, failed=False), output[:400]]:
            found = signature(line)
            assert found.family in found.candidate_families
            assert all(found.line.startswith(token.text, token.start) for token in found.tokens)

    fuzz(lambda c: changed_text(c.choice(OUTPUTS), c, ERROR_WORDS), check, quick=500)


def test_secrets():
    redactor, kinds = Redactor([r"ACME-\d+"]), list(KINDS.values())
    words = ("password", "token=", "://", "@", "--key ", "Bearer ", "-----BEGIN ", "ACME-1", "\\n")

    def make(chance):
        (text, secret), (other, _) = chance.sample(kinds, 2)
        return text, secret, changed_text(other, chance, words)

    def check(given):
        text, secret, noise = given
        assert secret not in redactor.text(f"{text}\n\n{noise}")
        assert redactor.data({noise: [noise]}).keys() == {redactor.text(noise)}
        redactor.text(noise).encode()

    fuzz(make, check, quick=500)


def test_all_of_them_on_their_way_to_a_lesson(memory):
    def make(chance):
        command, remedy = (changed_text(c, chance, SHELL_WORDS) for c in chance.sample(COMMANDS, 2))
        output = changed_text(chance.choice(OUTPUTS), chance, ERROR_WORDS)
        return changed_text("Fix the 2 tests of src/a.py", chance), command, output, remedy

    def check(given):
        goal, command, output, remedy = given
        tried = Step("bash", {"command": command}, False, output)
        mended = [Step("bash", {"command": line}, True) for line in (remedy, command)]
        memory.learn([Episode(goal, (tried, *mended), id, "success") for id in "ab"])
        assert all(fix.text for fix in memory.fixes.find(command=command, output=output))
        memory.recall(goal).text.encode()

    fuzz(make, check, quick=40)
