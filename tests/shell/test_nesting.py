import base64

import pytest

from wellworn.shell.nesting import walk

ENCODED = base64.b64encode("rm x".encode("utf-16-le")).decode()


@pytest.mark.parametrize(
    ("line", "starters"),
    [
        ("echo $(rm x)", []),
        ('A="$(true; rm x)" make', []),
        ('git commit -m "drop `rm x`"', []),
        ("diff <(rm x) a > `echo b`", []),
        ("cat <<EOF\n$(rm x)\nEOF", []),
        ("names=($(rm x))", []),
        ("bash -euc 'cd a && rm x'", ["bash"]),
        ("sh <<'EOF'\nrm x\nEOF", ["sh"]),
        ("eval 'rm x'", ["eval"]),
        ("ls | xargs -n 1 -I {} rm x", ["xargs"]),
        (r"find . -exec ls {} + -execdir rm x \;", ["find"]),
        ("ssh -i key -p 22 box 'sudo -u app rm x'", ["ssh", "sudo"]),
        ("ssh box -t rm x", ["ssh"]),
        ("docker exec -it -e A=1 db sh -c 'rm x'", ["docker", "sh"]),
        ("docker compose -f a.yml run --rm web rm x", ["docker"]),
        ("kubectl -n shop exec pod -- rm x", ["kubectl"]),
        ("conda run -n shop rm x", ["conda"]),
        ("watch -n 1 'ls; rm x'", ["watch"]),
        ('pwsh -NoProfile -Command "if ($a) { rm x }"', ["pwsh"]),
        (f"powershell.exe -enc {ENCODED}", ["powershell"]),
        ('cmd /c "rm x"', ["cmd"]),
        ("gci | % { rm x }", ["%"]),
        ('Write-Host "$(rm x)"', []),
        ("Invoke-Expression 'rm x'", ["Invoke-Expression"]),
        ("Start-Process rm -Wait -ArgumentList 'x'", ["Start-Process"]),
    ],
)
def test_a_nested_command_is_found_with_what_starts_it(line, starters):
    found = [by for command, by in walk(line) if command.words == ("rm", "x")]
    assert [[starter.program for starter in by] for by in found] == [starters]


@pytest.mark.parametrize(
    "line",
    [
        "echo 'rm x' '$(rm x)'",
        "cat <<'EOF'\n$(rm x)\nEOF",
        "echo $((rm + 1))",
        "a=(rm x)",
        "ssh rm",
    ],
)
def test_text_is_no_command(line):
    assert all(command.program != "rm" for command, _ in walk(line))


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("ls; ssh box 'cd a; echo $(rm old)'", "old"),
        ("ls; sudo  rm  old", "old"),
        (r'sh -c "rm \"old\""', r'"rm \"old\""'),
    ],
)
def test_spans_are_those_of_the_line(line, place):
    (remove,) = (command for command, _ in walk(line) if command.program == "rm")
    assert line[slice(*remove.spans[1])] == place
