"""The manual's examples run, its links lead somewhere, and it names every command and setting."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from wellworn import load_graph, read_episodes
from wellworn.interfaces.cli.main import COMMANDS, cli
from wellworn.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MAX_WORDS = 20_000


def text_of(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(page, *languages):
    found = re.findall(r"^```([^\n]*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def pages_with(*languages):
    pages = [page for page in PAGES if blocks(page, *languages)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


class Terminal(ExitStack):
    """Runs `console` blocks, and compares what they print. A line `…` stands for any lines."""

    def __init__(self):
        super().__init__()
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.variables = os.environ | {"PATH": path}
        self.addresses = {}  # a server's address in the manual, and the free one that it got

    def play(self, block):
        for entry in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, _, shown = entry.partition("\n")
            for written, real in self.addresses.items():
                command = command.replace(written, real)
            program, *words = shlex.split(command)
            if program == "export":
                for name, value in (word.split("=", 1) for word in words):
                    self.variables[name] = value.replace("~", os.environ["HOME"])
            elif program == "unset":
                del self.variables[words[0]]
            elif command.endswith(" &"):
                self.addresses[shown.strip()] = self.serve(shlex.split(command[:-2]))
            else:
                self.check(command, shown)

    def serve(self, words):
        server = subprocess.Popen(
            [*words, "--port", "0"], env=self.variables, stdout=subprocess.PIPE, text=True
        )
        self.enter_context(server)
        self.callback(server.terminate)
        return server.stdout.readline().strip()

    def check(self, command, shown):
        done = subprocess.run(
            ["bash", "-c", f"exec 2>&1; {command}"],
            env=self.variables,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        pattern = re.escape(shown).replace("…\\\n", r"(?:.*\n)*")
        pattern = re.sub(r"\b[0-9a-f]{8}\b", "[0-9a-f]{8}", pattern)  # ids are random
        assert re.fullmatch(pattern, done.stdout), f"{command}\n{done.stdout}"


@pytest.mark.meaning
@pages_with("python", "console")
def test_the_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch):
    if blocks(page, "console") and not shutil.which("bash"):
        pytest.skip("the manual's commands need bash")
    CliRunner().invoke(cli, ["--store", f"{tmp_path}/other.db", "reindex"])  # fetches the model
    for folder in ("examples/tea/demonstrations", "src/wellworn/samples"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "__main__"}
    with Terminal() as terminal:
        for number, (language, text) in enumerate(blocks(page, "python", "console"), 1):
            if language == "python":
                exec(compile(text, f"{page.name}, example {number}", "exec"), namespace)
            else:
                terminal.play(text)


@pages_with("sh")
def test_the_commands_that_need_a_real_project_or_server_are_well_formed(page):
    lines = [line for _, text in blocks(page, "sh") for line in text.splitlines()]
    for line in lines:
        if line.startswith("wellworn "):
            command, words = cli, shlex.split(line, comments=True)[1:]
            while command:
                context = click.Context(command)
                _, words, _ = command.make_parser(context).parse_args(words)
                if not isinstance(command, click.Group):
                    assert words == [], line
                    break
                _, command, words = command.resolve_command(context, words)


def test_the_example_files_are_read(tmp_path):
    def saved(page, language, name):
        [(_, text)] = blocks(ROOT / "docs" / page, language)
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    assert len(list(load_graph(saved("demonstrations.md", "yaml", "a.yaml")).actions())) == 2
    [timeline] = read_episodes(saved("demonstrations.md", "csv", "a.csv"))
    assert timeline.steps[-1].state["kettle.temperature"] == 99.5
    [told] = read_episodes(saved("demonstrations.md", "text", "a.txt"))
    assert "No drips" in told.steps[1].observation
    [run] = read_episodes(saved("formats.md", "json", "a.jsonl"))
    assert run.steps[0].command == "pytest"


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "examples" / "README.md"], ids=lambda p: p.name
)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
            assert anchor in anchors, f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_the_manual_stays_short():
    assert sum(len(page.read_text("utf-8").split()) for page in PAGES) <= MAX_WORDS


def test_every_command_is_in_the_manual():
    page = text_of("command-line.md")
    names = [name for section in COMMANDS.values() for name in section]
    assert [name for name in names if not re.search(rf"`{name}\b", page)] == []


def test_every_setting_is_in_the_manual():
    page = text_of("settings.md")
    assert [name for name in Settings._fields if f"`{name}`" not in page] == []
