import pytest

from tests.bread import graph_with
from wellworn import Episode, Guide, Step, compile_graph
from wellworn.errors import ConflictError, InputError


@pytest.fixture
def graphs(memory):
    return memory.graphs


def test_a_saved_graph_is_recalled_as_steps_and_warnings(memory, graphs):
    saved = graphs.add(graph_with(), name="bread")
    procedure = memory.recall("Bake 2 loaves", abstain=False).procedures[0].procedure
    assert procedure.id == saved.id
    assert [(step.action, step.optional) for step in procedure.steps[1:3]] == [
        ("Knead for 2 minutes", False),
        ("Use the mixer", True),
    ]
    assert 'change method from "Use the mixer"' in procedure.warnings[-1]
    assert graphs.get("bread") == graph_with()


def test_a_list_of_steps_has_a_graph(memory, graphs):
    procedure = memory.procedures.add("Wash up", ["Soak", "Rinse"])
    assert graphs.get(procedure.id).precedence() == {("Soak", "Rinse")}


def test_setting_a_graph_makes_a_version_and_keeps_written_warnings(memory, graphs):
    procedure = memory.procedures.add("Bake", ["Just bake"], ["The tins are hot."])
    graphs.set(procedure.id, graph_with())
    latest = graphs.set(procedure.id, graph_with(("limit: 2", "limit: 4")))
    assert latest.version == 3
    assert latest.warnings[0] == "The tins are hot."
    assert [warning[-12:] for warning in latest.warnings if "again" in warning] == ["at most 4×)."]
    with pytest.raises(ConflictError):
        graphs.set(procedure.id, graph_with(), if_version=1)
    memory.procedures.restore(procedure.id, 2)
    assert graphs.get(procedure.id) == graph_with()


def test_saving_the_same_steps_with_another_threshold_keeps_the_newer(graphs):
    first, second = graphs.add(graph_with()), graphs.add(graph_with(("220", "230")))
    assert graphs.get(first.id) == graphs.get(second.id) == graph_with(("220", "230"))


def test_a_secret_is_removed_and_a_parameter_named_like_one_is_not(graphs):
    graph = graph_with(
        (
            "do: Bake",
            "do: curl -u baker:h7Kq2xLp9vTz oven\n"
            "                parameters: {password: '{password}'}",
        ),
        ("parameters:\n  loaves", "parameters:\n  password: {type: number}\n  loaves"),
    )
    stored = graphs.get(graphs.add(graph).id)
    assert "h7Kq2xLp9vTz" not in str(stored)
    assert stored.parameters == graph.parameters
    assert stored.actions()[-1].parameters == {"password": "{password}"}


def test_a_broken_graph_is_not_stored(memory, graphs):
    with pytest.raises(InputError, match="unknown state"):
        graphs.add(graph_with(("to: done", "to: nowhere")))
    assert memory.procedures.list() == []


def test_the_steps_and_the_graph_never_disagree(memory):
    saved = memory.graphs.add(Guide(["Boil", "Steep"], "Make tea").graph, name="tea")
    with pytest.raises(InputError, match="edit the graph instead"):
        memory.procedures.edit("tea", steps=["Use the machine"])
    assert memory.procedures.edit("tea", warnings=["It is hot"]).graph == saved.graph

    refined = memory.refine_procedure("tea", "Use the machine")
    assert Guide(refined).observe().action == "Use the machine"
    assert memory.procedures.restore("tea", 1).graph == saved.graph


def test_a_routine_is_checked_and_its_learned_fix_is_its_recovery(memory):
    refused = "OperationalError: connection to server at port 5433 failed: Connection refused"

    def ran(command, seen="", ok=True):
        return Step("bash", {"command": command}, ok, seen, exit_code=0 if ok else 1)

    def run(number, goal):
        edit = Step("Edit", {"file_path": "app/models.py"}, True)
        steps = [edit, ran(f"alembic revision --autogenerate -m change_{number}", "Generating")]
        if number % 2:
            steps += [ran("alembic upgrade head", refused, False), ran("docker compose up -d db")]
        steps += [ran("alembic upgrade head", "Running upgrade"), ran("pytest -q", "42 passed")]
        return Episode(goal, tuple(steps), outcome="success", conversation=f"c{number}")

    goals = ["Add a column for pets", "Store the VAT rate", "Track visits", "Archive old carts"]
    memory.learn([run(number, goal) for number, goal in enumerate(goals)])
    (routine,) = memory.procedures.list()
    graph = memory.graphs.get(routine.id)
    assert memory.graphs.set(routine.id, graph).version == routine.version

    def at_the_upgrade():
        guide = Guide(graph)
        while "upgrade" not in guide.observe().action:
            pass
        return guide

    assert at_the_upgrade().observe("No space left on device", ok=False).kind == "lost"
    guide = at_the_upgrade()
    assert "docker compose up -d db" in guide.observe(refused, ok=False).action
    assert "alembic upgrade head" in guide.observe("Started").action
    assert "pytest" in guide.observe("Running upgrade").action
    assert guide.observe("3 failed, 39 passed").kind == "verify"
    assert guide.observe().kind == "act"


@pytest.mark.parametrize(
    ("error", "remedy", "now", "recovers"),
    [
        ("error: toolchain '{}' is not installed", "rustup toolchain install {}", "1.79.0", True),
        ("error: toolchain '{}' is not installed", "rustup toolchain install {}", "1.81.0", False),
        ("error: the tag is not signed yet", "git tag --sign {}", "1.79.0", False),
    ],
)
def test_a_recovery_names_no_other_failures_value(memory, error, remedy, now, recovers):
    def run(number):
        def ran(command, seen="", ok=True):
            return Step("bash", {"command": command.format("1.79.0")}, ok, seen.format("1.79.0"))

        steps = [Step("Edit", {"file_path": "src/main.rs"}, True), ran("cargo fmt")]
        steps += [ran("cargo publish {}", error, False), ran(remedy)] * (number % 2)
        steps += [ran("cargo publish {}", "Uploaded"), ran("cargo test", "42 passed")]
        return Episode(f"Ship {number}", tuple(steps), outcome="success", conversation=f"c{number}")

    memory.learn([*map(run, range(4))])
    assert [fix.commands for fix in memory.fixes.list()] == [(remedy.format("1.79.0"),)]
    routine = next(p for p in memory.procedures.list() if "cargo publish" in str(p.steps))
    guide = Guide(memory.graphs.get(routine.id))
    while "publish" not in guide.observe().action:
        pass
    told = guide.observe(error.format(now), ok=False).action or ""
    assert (remedy.format("1.79.0") in told) == recovers


def test_the_warnings_for_one_failure_come_as_an_order_of_resorts(memory):
    steps = (Step("Flush the tank", ok=False), Step("Flush the tank", ok=True))
    again, last = memory.graphs.add(compile_graph([Episode("Descale", steps)])).warnings
    assert "try again" in again
    assert last == 'After "Flush the tank", if that does not help: stop.'


def test_a_new_graph_replaces_the_warnings_that_an_earlier_release_worded(memory):
    steps = (Step("Flush", ok=False), Step("Flush", ok=True))
    saved = memory.graphs.add(compile_graph([Episode("Descale", steps)]))
    stored = ['After "Flush", if the action failed: stop.', 'After "Flush", if wet: mop up.']
    memory.procedures.edit(saved.id, warnings=stored)
    plain = compile_graph([Episode("Descale", (Step("Soak"),))])
    assert memory.graphs.set(saved.id, plain).warnings == stored[1:]
