"""Causes that show under any command: the folder, a word's quotes, the shell's syntax."""

import pytest

from tests.learn.fixes.runs import advice, failed, ran, teach, written
from wellworn import Step

SHOP = "/home/ann/shop"
ASIDE = "Two web tests fail because they assert the old prices."
NOT_THERE = "fatal: pathspec 'web/cart.ts' did not match any files"


def left_in_web(memory):
    steps = [
        *(ran("cd web && npm test"), ran("ls"), ran("git status")),
        failed("git add web/cart.ts", NOT_THERE),
        ran(f"cd {SHOP} && git add web/cart.ts"),
    ]
    teach(memory, *steps, folder=SHOP)


def test_a_cd_some_commands_back_is_named_as_the_cause(memory):
    left_in_web(memory)
    assert advice(memory, failed("git add web/cart.ts", NOT_THERE)).splitlines()[1:3] == [
        "The cause was the folder: an earlier `cd web` had moved the shell. "
        "Check the working directory, and give paths from the project root.",
        "`git add web/cart.ts` failed, and `cd <project root> && git add web/cart.ts` worked.",
    ]


@pytest.mark.parametrize(
    "now",
    [
        failed("cd api && go test", "(eval):cd:1: no such file or directory: api"),
        failed("cd api && go test", "bash: line 1: cd: api: No such file or directory"),
        ran("sed -n 1,9p docs/a.md | head", "sed: docs/a.md: No such file or directory"),
    ],
)
def test_the_folder_is_one_lesson_under_any_command(memory, now):
    left_in_web(memory)
    assert not memory.fixes.find(now.observation, command=now.command, failed=not now.ok)
    left_in_web(memory)
    assert len(memory.fixes.list()) == 1
    assert memory.fixes.find(now.observation, command=now.command, failed=not now.ok)


def test_a_cd_that_worked_is_shown_with_its_command_and_no_stray_remark(memory):
    lost = failed("cd web && npm test", "bash: cd: web: No such file or directory")
    again = Step("bash", {"command": f"cd {SHOP} && cd web && npm test"}, True, note=ASIDE)
    teach(memory, ran("cd web && ls"), lost, again, folder=SHOP)
    assert advice(memory, lost).splitlines()[2:] == [
        "`cd web && npm test` failed, and `cd <project root> && cd web && npm test` worked.",
        "Worked once.",
    ]


def test_a_missing_absolute_path_is_no_matter_of_the_folder(memory):
    left_in_web(memory)
    left_in_web(memory)
    assert advice(memory, failed("cat /etc/a", "cat: /etc/a: No such file or directory")) is None


def test_where_missing_paths_are_mostly_wrong_guesses_the_folder_is_not_blamed(memory):
    left_in_web(memory)
    left_in_web(memory)
    guess = failed("cat docs/a.md", "cat: docs/a.md: No such file or directory")
    for _ in range(8):
        teach(memory, guess, ran("cat README.md"))
    assert advice(memory, guess) is None
    assert advice(memory, failed("git add web/cart.ts", NOT_THERE))


def test_a_relative_path_is_told_from_the_absolute_one_that_worked(memory):
    error = failed("python tools/a.py", "python: can't open file 'tools/a.py': No such file")
    teach(memory, error, ran(f"python {SHOP}/tools/a.py"), folder=SHOP)
    assert "`python <project root>/tools/a.py` worked" in advice(memory, error)


def test_quoting_is_learned_behind_a_pipe_and_applied_to_another_command(memory):
    unquoted = ran("grep -rn tax . --include=*.py | head", "zsh: no matches found: --include=*.py")
    teach(memory, unquoted, ran("grep -rn tax . --include='*.py' | head"))
    now = failed("rsync -a --exclude=*.log a b", "zsh: no matches found: --exclude=*.log")
    assert "Use `rsync -a '--exclude=*.log' a b` instead." in advice(memory, now)


def test_a_fix_by_quoting_is_found_by_its_error_alone(memory):
    error = "zsh: no matches found: shop[dev]"
    teach(memory, failed("pip install shop[dev]", error), ran("pip install 'shop[dev]'"))
    [offer] = memory.fixes.find(error.replace("shop", "blog"))
    assert "Quote" in offer.text
    assert not memory.fixes.find("KeyError: shop[dev]")
    assert not memory.fixes.find("zsh: command not found: shop")


def test_a_word_with_a_variable_is_not_put_in_quotes(memory):
    teach(memory, failed("curl h/a?b=1", "zsh: no matches found: h/a?b=1"), ran("curl 'h/a?b=1'"))
    text = advice(memory, failed("curl h/a?b=$N", "zsh: no matches found: h/a?b=$N"))
    assert "Quote" in text and "instead" not in text


def test_quotes_that_work_elsewhere_in_the_history_show_the_cure(memory):
    stumble = failed("ls; echo ===; pwd", "(eval):1: == not found")
    teach(memory, stumble)
    assert advice(memory, stumble) is None
    teach(memory, ran('echo "=== tests ==="'), stumble)
    assert "Use `echo '==='` instead." in advice(memory, stumble)


def test_another_shells_syntax_is_taught_by_the_line_that_got_through(memory):
    loop = failed("for f in a b; gzip $f; end", "zsh: parse error near `end'")
    teach(memory, loop, ran("for f in a b; do gzip $f; done"))
    now = failed("while true; sleep 1; end", "zsh: parse error near `end'")
    assert "`for f in a b; do gzip $f; done` worked" in advice(memory, now)


def test_a_line_that_needs_the_other_shell_says_so(memory):
    line = "if (Test-Path out) { Get-Item out }"
    error = failed(line, "bash: syntax error near unexpected token `{'")
    teach(memory, error, Step("PowerShell", {"command": line}, True))
    assert "Use the PowerShell tool instead of bash" in advice(memory, error)


def test_a_time_limit_is_mended_by_the_tools_own_argument(memory):
    slow = failed("terraform plan", "Command timed out after 2m 0s")
    teach(memory, slow, Step("bash", {"command": "terraform plan", "timeout": 600000}, True))
    assert "Pass `timeout=600000`" in advice(memory, slow)


def test_a_script_that_the_shell_mangles_goes_into_a_file(memory):
    def inline(script):
        return failed(f'python -c "\n{script}\n"', "IndentationError: unexpected indent")

    teach(memory, inline("import a"), written("/tmp/x/a.py", "import a"), ran("python /tmp/x/a.py"))
    assert "Put the text in a file" in advice(memory, inline("import b"))
    assert advice(memory, failed("python b.py", "IndentationError: unexpected indent")) is None


def test_a_brief_complaint_behind_a_pipe_is_an_error(memory):
    error = "pattern ./...: the folder does not hold a module"
    teach(memory, ran("go vet ./... | tail", error), ran("cd api && go vet ./... | tail"))
    (offer,) = memory.fixes.find(error, command="go build ./... | tail", failed=False)
    assert "`cd api && go vet ./...` worked" in offer.text


def test_backticks_in_double_quotes_are_a_matter_of_quoting_and_no_missing_program(memory):
    def commented(word):
        return ran(f'gh pr comment 7 -b "see `{word}`"', f"zsh: command not found: {word}")

    teach(memory, commented("total"), ran("gh pr comment 7 -b 'see `total`'"))
    now = commented("tax")
    (offer,) = memory.fixes.find(now.observation, command=now.command, failed=False)
    assert "single quotes" in offer.text and "instead" not in offer.text


def test_a_file_that_a_program_seeks_in_the_working_folder_is_the_folders_matter(memory):
    error = f"npm error enoent ENOENT: no such file or directory, open '{SHOP}/package.json'"
    teach(memory, failed("npm test", error), ran(f"cd {SHOP}/web && npm test"), folder=SHOP)
    assert "`cd <project root>/web && npm test`" in advice(memory, failed("npm run lint", error))
