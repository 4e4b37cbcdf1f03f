import pytest
from hypothesis import given
from hypothesis import strategies as st

from wellworn.shell import split


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a && b -x || c; d | e", ["a", "b -x", "c", "d", "e"]),
        ("# why\nmake test # again\nls", ["make test", "ls"]),
        ("echo 'a && b' \"c | d\"", ["echo 'a && b' \"c | d\""]),
        ("make \\\n  all 2>&1 >log", ["make all"]),
        ("(cd web && npm ci)", ["cd web", "npm ci"]),
        ("if test -f x; then rm x; fi", ["test -f x", "rm x"]),
        ("kill $(pgrep app | head -1)", ["kill $(pgrep app | head -1)"]),
        ("echo a#b 'open", ["echo a#b 'open"]),
        ("", []),
    ],
)
def test_a_line_is_cut_into_its_commands(line, expected):
    assert [command.text for command in split(line)] == expected


def test_a_command_knows_its_parts():
    _, command = split("cd x && CI=1 ./bin/run 'two words' > \"out file\"")
    assert command.variables == ("CI=1",)
    assert command.words == ("./bin/run", "two words")
    assert command.redirects == ((">", "out file"),)
    assert (command.program, command.joiner) == ("run", "&&")


def test_a_heredoc_is_not_read_as_commands():
    write, run, after = split("cat <<'EOF' > a.sh && sh a.sh\nrm -rf x\nnot EOF\nEOF\nls")
    assert write.heredoc == "rm -rf x\nnot EOF\n"
    assert (run.text, after.text) == ("sh a.sh", "ls")


def test_a_commit_message_may_quote_anything():
    line = 'git commit -m "$(cat <<\'EOF\'\nDon\'t "make && test" :)\nEOF\n)" && git push'
    assert [command.words[:2] for command in split(line)] == [("git", "commit"), ("git", "push")]


def test_deep_nesting_ends():
    assert len(split("echo " + '"$(' * 5000)) == 1


def test_spans_let_one_word_be_rewritten():
    line = "cd x &&  2>err CI=1 make  'a b' >out # why"
    _, make = split(line)
    assert line[slice(*make.span)] == "2>err CI=1 make  'a b' >out"
    start, end = make.spans[1]
    assert f"{line[:start]}all{line[end:]}" == "cd x &&  2>err CI=1 make  all >out # why"


def test_a_command_is_the_same_wherever_it_stands():
    one, other = split("a; make test")[1], split("longer;   make test")[1]
    assert one.span != other.span
    assert len({one, other}) == 1
    assert one != split("a; make test > log")[1]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"ls C:\Users\x", ("ls", r"C:\Users\x")),
        (r"cd C:\work\; ls", ("cd", "C:\\work\\")),
        (r"go test ..\pkg\... --out=bin\a.exe", ("go", "test", r"..\pkg\...", r"--out=bin\a.exe")),
        (r"ls C:\\Users\\x \\host\share", ("ls", r"C:\Users\x", r"\\host\share")),
        (r"\rm my\ file \; a\.b", ("rm", "my file", ";", "a.b")),
    ],
)
def test_a_windows_path_keeps_its_backslashes(line, words):
    assert split(line, "posix")[0].words == words


@given(
    st.text(alphabet="ab =$(){}@,<>|&;'\"`\\\n#-2\x0b\xa0"),
    st.sampled_from(["posix", "powershell"]),
)
def test_any_text_can_be_split(line, dialect):
    for command in split(line, dialect):
        assert len(command.words) == len(command.written)
        assert command.written == tuple(line[slice(*span)] for span in command.spans)
