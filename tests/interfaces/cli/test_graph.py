import re
import shutil
from pathlib import Path

import pytest

from examples.catalog import EXAMPLES
from tests.bread import TEXT, text_with
from wellworn import add_demonstrations, compile_graph, load_graph, read_episodes, save_graph
from wellworn.errors import InputError
from wellworn.graph.model import Graph

TEA = sorted(EXAMPLES["tea"].demonstrations.glob("*.csv"))
INVARIANT = {"check": "cup.level", "below": 400.0}


@pytest.fixture(autouse=True)
def bread(tmp_path):
    (tmp_path / "bread.yaml").write_text(TEXT)


def edited(graph):
    document = graph.to_document() | {"invariants": [INVARIANT]}
    for milestone in document["milestones"]:
        for state in milestone["states"]:
            for action in (a for group in state.get("groups", []) for a in group["actions"]):
                if action["do"].startswith("Pour"):
                    action |= {"do": "Pour slowly", "irreversible": True}
    return Graph.from_document(document)


def assert_edited_and_grown(graph):
    assert graph.to_document()["invariants"] == [INVARIANT]
    (pour,) = (action for action in graph.actions() if action.do.startswith("Pour"))
    assert (pour.do, pour.irreversible, pour.support) == ("Pour slowly", True, len(TEA))
    assert len(graph.provenance.demonstrations) == len(TEA)


def test_compile_names_what_it_left_out_and_check_replays_after_an_edit(run):
    Path("hook.txt").write_text("Drill\nHum\nPlug it\nScrew it in\n")
    assert '"action":"Hum"' in run("graph", "ask", "hook.txt").replace(": ", ":")
    Path("reading.json").write_text('{"steps": [{"step": 2, "incidental": true}]}')
    said = run("graph", "compile", "hook.txt", "--reading", "reading.json", "-o", "hook.yaml")
    assert "Left out, as it reads as incidental:\n  Hum" in said
    assert "no problem" in run("graph", "check", "hook.yaml")
    text = Path("hook.yaml").read_text()
    Path("hook.yaml").write_text(re.sub(r"to: at-[\w-]+", "to: done", text))
    assert 'skips step 3 ("Plug it")' in run("graph", "check", "hook.yaml", status=1)


def test_demonstrations_are_added_and_edits_and_comments_kept(run):
    run("graph", "compile", *TEA[:8], "-o", "tea.yaml")
    save_graph(edited(load_graph("tea.yaml")), "tea.yaml")
    Path("tea.yaml").write_text("# Ours.\n" + Path("tea.yaml").read_text())
    assert "--force" in run("graph", "compile", *TEA, "-o", "tea.yaml", status=2)
    run("graph", "add", "tea.yaml", *TEA[8:12])
    assert "conflict" not in run("graph", "add", "tea.yaml", *TEA[10:])
    assert_edited_and_grown(load_graph("tea.yaml"))
    assert Path("tea.yaml").read_text().startswith("# Ours.\n")


def test_without_its_sources_a_graph_needs_the_earlier_demonstrations(run):
    save_graph(edited(compile_graph(read_episodes(TEA[:8]))), "tea.json")
    assert "give the earlier ones" in run("graph", "add", "tea.json", *TEA[8:], status=2)
    run("graph", "add", "tea.json", *TEA)
    assert_edited_and_grown(load_graph("tea.json"))


@pytest.mark.parametrize("earlier", [1, 2, 5])
def test_adding_to_a_graph_that_nobody_edited_is_compiling_anew(earlier):
    episodes = read_episodes(TEA)
    graph, whole = compile_graph(episodes[:earlier]), compile_graph(episodes)
    merged = add_demonstrations(graph, episodes)
    assert (merged.graph, merged.conflicts) == (whole, ())
    with pytest.raises(InputError, match="tea-01"):
        add_demonstrations(graph, episodes[earlier:])


def test_no_secret_reaches_a_compiled_file(run):
    Path("deploy.csv").write_text("time,action\n1,export SHOP_TOKEN=h7Kq2xLp9vTzW3mB\n2,Deploy\n")
    run("graph", "compile", "deploy.csv", "-o", "deploy.yaml")
    assert not any("h7Kq2xLp9vTzW3mB" in file.read_text() for file in Path().glob("deploy.yaml*"))


def test_a_bad_timeline_is_named_with_its_line(run):
    Path("run.csv").write_text("time,action\n1,Mix\nsoon,Bake\n")
    assert "run.csv:3: " in run("graph", "compile", "run.csv", status=1)


def test_check_names_the_place_and_sets_the_status(run):
    assert "no problem" in run("graph", "check", "bread.yaml")
    Path("bad.yaml").write_text(text_with(("[oven]", "[ofen]")))
    assert "bad.yaml:36:19: warning: unknown object" in run("graph", "check", "bad.yaml", status=1)
    assert run("graph", "check", "bad.yaml", "--json", status=1)[0]["line"] == 36


def test_a_graph_is_stored_shown_compared_and_exported(run):
    Path("hot.yaml").write_text(text_with(("220", "250")))
    run("graph", "save", "bread.yaml", "--name", "bread")
    assert "220 -> oven.heat is at least 250" in run("graph", "diff", "bread", "hot.yaml")
    assert "version 2" in run("graph", "save", "hot.yaml", "--to", "bread")
    assert "Heat the oven, until oven.heat is at least 250" in run("graph", "show", "bread")
    assert run("graph", "export", "bread", "--format", "dot").startswith("digraph")
    run("graph", "export", "bread", "-o", "bread.mmd")
    assert Path("bread.mmd").read_text().startswith("flowchart")
    run("graph", "export", "bread", "-o", "bread.mmd")
    Path("compose.yaml").write_text("services: {}\n")
    assert "holds no graph" in run("graph", "export", "bread", "-o", "compose.yaml", status=1)
    assert Path("compose.yaml").read_text() == "services: {}\n"
    run("graph", "view", "bread")
    assert "Heat the oven" in Path("graph.html").read_text(encoding="utf-8")
    assert "neither a file nor" in run("graph", "show", "cake", status=1)


def test_merge_reports_a_conflict_and_keeps_the_first(run):
    Path("hot.yaml").write_text(text_with(("220", "250")))
    said = run("graph", "merge", "bread.yaml", "hot.yaml", "-o", "both.yaml")
    assert "conflict in action heat" in said
    assert load_graph("both.yaml") == load_graph("bread.yaml")


def test_trace_leads_to_the_steps_that_were_kept_and_dropped(run):
    shutil.copy(EXAMPLES["desoldering"].graph_file, "graph.yaml")
    (episode,) = read_episodes(EXAMPLES["desoldering"].demonstrations)
    kept = run("graph", "trace", "graph.yaml", "--json")
    dropped = run("graph", "trace", "graph.yaml", "--dropped", "--json")
    steps = [step for entry in kept + dropped for step in entry["moments"]["demonstration"]]
    assert set(steps) == set(range(1, len(episode.steps) + 1))
    assert all(entry["reason"] for entry in dropped)
    assert f"demonstration: step {steps[0]}" in run("graph", "trace", "graph.yaml", kept[0]["id"])
    assert "no node" in run("graph", "trace", "graph.yaml", "nothing", status=1)


def test_a_person_is_guided_by_what_they_type(run):
    typed = "\n\nStill sticky\n/why\n\nIt springs back\noven.heat=225\n\n"
    said = run("guide", "bread.yaml", "--set", "loaves=3", stdin=typed)
    assert said.count("Knead for 3 minutes\n") == 2
    assert "springs back" in said.partition("Still sticky")[0]
    assert "Retry (1 of 2)" in said
    assert said.endswith("Done.\n")


def test_a_run_is_resumed_and_recorded(run, memory):
    memory.procedures.add("Wash up", ["Soak", "Rinse", "Dry"], name="wash")
    guide = ("guide", "wash", "--run", "run.json", "--record", "runs.jsonl")
    assert "Stopped" in run(*guide, stdin="\n\n/quit\n")
    said = run(*guide, stdin="\n\n")
    assert ("Soak" in said, "Rinse" in said, Path("run.json").exists()) == (False, True, False)
    (episode,) = read_episodes("runs.jsonl")
    assert [step.action for step in episode.steps] == ["Soak", "Rinse", "Dry"]
    assert episode.outcome == "success"


def test_a_lost_guide_says_why_and_exits_1(run, memory):
    memory.procedures.add("Wash up", ["Soak"], name="wash")
    assert "Lost. " in run("guide", "wash", stdin="\n" + "/failed no water\n" * 5, status=1)


def test_a_bare_number_is_the_reading_that_the_step_waits_for(run):
    heat = {"id": "heat", "do": "Heat up", "until": {"check": "oven.heat", "at_least": 220}}
    state = {"id": "baking", "groups": [{"actions": [heat]}], "exits": [{"to": "done"}]}
    document = {
        "goal": "Heat the oven",
        "objects": {"oven": {"properties": {"heat": "number"}}},
        "milestones": [{"id": "hot", "states": [state]}],
    }
    save_graph(Graph.from_document(document), "oven.yaml")
    assert run("guide", "oven.yaml", stdin="\n180\n").endswith("Stopped.\n")
    said = run("guide", "oven.yaml", stdin="\n225,5 °C\n")
    assert (said.endswith("Done.\n"), "Check" in said) == (True, False)


@pytest.mark.parametrize("typed", ["", "yes"])
def test_confirming_a_step_answers_the_check_that_was_shown_with_it(run, typed):
    heat = {"id": "heat", "do": "Heat up", "until": {"check": "oven.heat", "at_least": 220}}
    shut = {"id": "shut", "do": "Shut it", "until": {"check": "oven.shut", "equals": True}}
    state = {"id": "baking", "groups": [{"actions": [heat, shut]}], "exits": [{"to": "done"}]}
    document = {
        "goal": "Heat the oven",
        "objects": {"oven": {"properties": {"heat": "number", "shut": "boolean"}}},
        "milestones": [{"id": "hot", "states": [state]}],
    }
    save_graph(Graph.from_document(document), "oven.yaml")
    said = run("guide", "oven.yaml", stdin=f"\n{typed}\n{typed}\n")
    assert (said.count("Until: "), "Check" in said, said.endswith("Done.\n")) == (2, False, True)
    assert "Check whether oven.heat" in run("guide", "oven.yaml", stdin="\nIt hums\n")


def test_a_tools_arguments_are_shown_once(run):
    look = {"id": "look", "do": "get_order", "parameters": {"order": "A17"}}
    state = {"id": "looking", "groups": [{"actions": [look]}], "exits": [{"to": "done"}]}
    document = {"goal": "Look up the order", "milestones": [{"id": "seen", "states": [state]}]}
    save_graph(Graph.from_document(document), "order.yaml")
    assert run("guide", "order.yaml", stdin="\n\n").count("A17") == 1
