import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.bread import FILE, TEXT, graph_with, text_with
from wellworn.errors import FormatError, InputError
from wellworn.formats.graph import check_graph_file, export_graph, load_graph, save_graph
from wellworn.formats.graph.schema import schema_text
from wellworn.graph.model import graph_of_steps

SCHEMA = Path(__file__).parents[3] / "docs" / "graph.schema.json"


def problems_in(folder, text, name="graph.yaml"):
    (folder / name).write_bytes(text.encode())
    return [(p.line, p.message) for p in check_graph_file(folder / name)[1]]


@pytest.mark.parametrize("name", ["graph.yaml", "graph.json"])
@settings(max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    text=st.text().filter(str.strip)
    | st.sampled_from(["no", "yEs", "1e3", "007", "a: #b", "{x}", "~"])
)
def test_a_saved_graph_loads_equal(tmp_path, name, text):
    graph = graph_of_steps(text, [text, "# two"])
    save_graph(graph, tmp_path / name)
    assert load_graph(tmp_path / name) == graph


def test_other_yaml_readers_get_the_same_document():
    graph = load_graph(FILE)
    assert yaml.safe_load(export_graph(graph)) == graph.to_document()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_loads(tmp_path, encoding):
    (tmp_path / "graph.yaml").write_bytes(TEXT.replace("\n", "\r\n").encode(encoding))
    assert load_graph(tmp_path / "graph.yaml") == load_graph(FILE)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("to: machine", "to: machin", 24, "unknown state 'machin'; did you mean 'machine'?"),
        ("{kind: switch, to: machine}", "{kind: abort}", 25, "'machine' is unreachable"),
        ("- to: done", "- {kind: retry, limit: 3}", 35, "'baking' is a dead end"),
        ("- to: done", "- to: mixing", 12, "mixing, machine, baking form a loop with no way out"),
        ("- to: done", "- kind: abort", 8, "every run aborts"),
        ("- to: done", "- to: done\n          - to: mixing", 49, "is never taken"),
        ("objects: [oven]", "objects: [ofen]", 36, "unknown object 'ofen'; did you mean 'oven'?"),
        ("oven.heat", "stove.heat", 43, "unknown object 'stove'"),
        ("oven.heat", "oven.hat", 43, "unknown property 'oven.hat'"),
        ("for {loaves}", "for {minutes}", 18, "nothing gives 'minutes' a value"),
        ("requires: [mix]", "requires: [stir]", 19, "unknown action 'stir'"),
        ("requires: [mix]", "requires: [bake]", 19, "require one another"),
        ("id: use-mixer", "id: machine", 28, "used twice"),
        ("limit: 2", "limt: 2", 23, "unknown field 'limt'; did you mean 'limit'?"),
        ("limit: 2", "limit: 0", 23, "limit: expected a whole number >= 1"),
        ("kind: retry", "kind: again", 23, "not one of advance, retry"),
        ("do: Bake", "do: 220", 45, "put quotes around it"),
        ("do: Bake", "note: Bake", 44, "'do' is missing"),
        ("do: Bake", "do: Bake\n                do: Cool", 46, "given twice"),
        ("do: Bake", "do: {loaves} go in", 45, "put quotes"),
        ("do: Bake", "do: !!python/name:print x", 45, "tags are not read"),
        (", at_least: 220", "", 43, "`check` goes with"),
        ("type: number", "type: integer", 4, "not one of text"),
        ("goal: Bake", "format: 99\ngoal: Bake", 2, "format 99"),
    ],
)
def test_a_problem_is_named_with_its_line(tmp_path, old, new, line, cause):
    ((found_line, message),) = problems_in(tmp_path, text_with((old, new)))
    assert cause in message
    assert found_line == line


def test_every_problem_is_listed_in_json_too(tmp_path):
    text = export_graph(load_graph(FILE), "json").replace("  ", "\t")
    text = text.replace('"limit"', '"limt"').replace('"Bake"', "[]")
    wrong = [n for n, line in enumerate(text.split("\n"), 1) if "limt" in line or "[]" in line]
    assert [line for line, _ in problems_in(tmp_path, text, "graph.json")] == wrong
    with pytest.raises(FormatError, match=rf"graph.json:{wrong[0]}:\d+: unknown field"):
        load_graph(tmp_path / "graph.json")


def test_a_warning_does_not_keep_a_graph_from_loading(tmp_path):
    assert problems_in(tmp_path, text_with(("[oven]", "[ofen]")))
    assert load_graph(tmp_path / "graph.yaml").goal == "Bake {loaves} loaves"


def test_an_alias_stands_for_its_anchor(tmp_path):
    text = text_with(
        ("when: {mentions", "when: &ready {mentions"), ("- to: done", "- {to: done, when: *ready}")
    )
    assert problems_in(tmp_path, text) == []
    assert load_graph(tmp_path / "graph.yaml").states()[-1].exits[0].when.mentions == "springs back"


LAUGHS = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("g.yaml", LAUGHS, "aliases stand for more than"),
        ("g.yaml", "a: &a [*a]", "names nothing"),
        ("g.yaml", "[" * 5000, "nest"),
        ("g.json", "[" * 100 + "]" * 100, "nested more than"),
        ("g.json", '{"goal": "x",}', "bad JSON"),
        ("g.json", "9" * 9000, "not a graph"),
        ("g.yaml", "", "not a graph"),
        ("g.yaml", TEXT + "---\n" + TEXT, "second document"),
    ],
    ids=lambda value: value[:12],
)
def test_what_is_no_graph_is_refused(tmp_path, name, text, cause):
    ((_, message),) = problems_in(tmp_path, text, name)
    assert cause in message


def test_saving_keeps_comments_at_their_nodes(tmp_path):
    file = tmp_path / "graph.yaml"
    file.write_text(text_with(("do: Use the mixer", 'do: "Use mixer #2"  # noisy')))
    save_graph(graph_with(("use-mixer", "ask"), ("220", "230")), file)
    lines = [line.strip() for line in file.read_text().splitlines()]
    assert lines[lines.index("- id: heat") - 1] == "# Our oven runs cold."
    assert "do: Knead for {loaves} minutes  # by hand" in lines
    assert [line for line in lines if "#" in line][-1] == "# noisy"
    assert sum("#" in line for line in lines) == 4


def test_a_broken_graph_does_not_replace_a_file(tmp_path):
    file = tmp_path / "graph.yaml"
    file.write_text(TEXT)
    with pytest.raises(InputError, match="unknown state"):
        save_graph(graph_with(("to: done", "to: nowhere")), file)
    with pytest.raises(FormatError, match="cannot be written"):
        save_graph(graph_with(), tmp_path / "absent" / "graph.yaml")
    assert file.read_text() == TEXT


def test_the_schema_describes_fields():
    fields = json.loads(schema_text())["$defs"]["Action"]["properties"]
    assert fields["needs"]["description"] == "What must be true when it starts."


def test_the_published_schema_is_that_of_the_model():
    published = SCHEMA.read_text(encoding="utf-8")
    remake = "wellworn graph schema > docs/graph.schema.json"
    assert json.loads(published) == json.loads(schema_text()), remake
    jsonschema.validate(yaml.safe_load(TEXT), json.loads(published))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text_with(("limit", "limt"))), json.loads(published))


AWKWARD = ("Use the mixer", r'Say "end" <b> | --> \N')


def test_mermaid_shows_setbacks_and_escapes_its_own_signs():
    drawing = export_graph(graph_with(AWKWARD), "mermaid")
    assert 's1 -.->|"retry (up to 2×)"| s1' in drawing
    assert "s3 --> done" in drawing
    assert "Say #34;end#34; #60;b#62; #124; --#62; #92;N" in drawing


def test_dot_shows_setbacks_and_escapes_its_own_signs():
    drawing = export_graph(graph_with(AWKWARD), "dot")
    assert r's1 -> s2 [label="switch\l", style=dashed];' in drawing
    assert r"Say \"end\" <b> | --> \\N\l" in drawing
