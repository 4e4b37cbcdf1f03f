import copy
import json
import pickle
from uuid import uuid4

import pytest

from tests.support import DATA
from wellworn import InputError, Procedure, ProcedureStep, TaskContext


def sample():
    return json.loads((DATA / "wire" / "procedural_memory.json").read_text("utf-8"))


def fresh(context=None):
    return Procedure.new("name", "description", context or TaskContext(), [])


def test_the_wire_sample_comes_back_unchanged_with_its_keys_in_order():
    written = Procedure.from_wire(sample()).to_wire()
    assert json.dumps(written) == json.dumps(sample())


def test_procedures_compare_by_value_down_to_the_nanosecond():
    one = Procedure.from_wire(sample())
    assert one == Procedure.from_wire(sample()) == copy.deepcopy(one)
    assert pickle.loads(pickle.dumps(one)).to_wire() == sample()
    assert one != Procedure.from_wire(sample() | {"created_at": "2026-08-03T09:12:44.552629279Z"})


def test_a_new_procedure_has_the_initial_values():
    step = ProcedureStep.new(7, "a").with_tool_hint("shell").with_expected_result("ok")
    wire = Procedure.new("n", "d", TaskContext(), [step]).to_wire()
    assert wire["created_at"] == wire["updated_at"]
    assert wire["steps"] == [
        {"order": 7, "action": "a", "tool_hint": "shell", "expected_result": "ok"}
    ]
    assert json.dumps(wire["context"], separators=(",", ":")) == (
        '{"language":null,"framework":null,"complexity":"Moderate","domain":"general","tags":[]}'
    )


@pytest.mark.parametrize(
    ("query", "relevant"),
    [
        ({"domain": "web", "language": "go"}, True),
        ({"language": "python"}, True),
        ({"tags": ["x", "db"]}, True),
        ({"framework": "flask"}, False),
        ({"domain": "Web", "language": "Python", "tags": ["DB"]}, False),
    ],
)
def test_relevance(query, relevant):
    own = TaskContext(domain="web", language="python", framework="flask", tags=["auth", "db"])
    assert fresh(own).is_relevant_to(TaskContext(**{"domain": "cli"} | query)) is relevant


def test_two_unset_languages_do_not_match_but_two_initial_contexts_do():
    assert not fresh(TaskContext(domain="web")).is_relevant_to(TaskContext(domain="cli"))
    assert fresh().is_relevant_to(TaskContext())


R = "retrieval"


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ([], (0, 0.5, 0, 0.5)),
        ([R, R, R], (0, 0.5, 0, 0.5)),
        ([(True, 0.5)], (0.5, 1, 0, 1.5)),
        ([(False, 0)], (0, 0, 0, 0)),
        ([R, (True, 0.5), (False, -0.25)], (0.125, 0.5, 2, 0.692465)),
        ([R] * 4 + [(True, 0.3), (True, 0.6), (False, -0.3)], (0.2, 0.666667, 0.75, 1.092963)),
        ([(True, -1.5)], (-1.5, 1, 0, 0)),
        ([(True, 0)] * 20, (0, 1, 0, 1.998577)),
        ([(True, 0)] * 21, (0, 1, 0, 2)),
    ],
)
def test_effectiveness(calls, expected):
    procedure = fresh()
    for call in calls:
        procedure.record_retrieval() if call == R else procedure.record_application(*call)
    e = procedure.effectiveness
    figures = e.application_success_rate(), e.usage_rate(), e.effectiveness_score()
    assert (e.avg_reward_delta, *figures) == pytest.approx(expected, abs=1e-6)


def test_the_mean_reward_is_written_as_the_shortest_single():
    procedure = fresh()
    procedure.record_application(True, 0.1)
    procedure.record_application(True, 0.2)
    assert '"avg_reward_delta": 0.15,' in json.dumps(procedure.to_wire())


@pytest.mark.parametrize("reward", [float("nan"), float("inf"), 1e39, "1"])
def test_an_unusable_reward_changes_nothing(reward):
    procedure = fresh()
    before = copy.deepcopy(procedure)
    with pytest.raises(InputError, match="reward"):
        procedure.record_application(True, reward)
    assert procedure == before


def test_sources_are_added_once_to_each_list():
    procedure, a, b = fresh(), uuid4(), uuid4()
    procedure.add_source_episode(a)
    procedure.add_source_episode(b)
    stamp = procedure.updated_at
    procedure.add_source_episode(str(a).upper())
    assert (procedure.source_episodes, procedure.updated_at) == ([a, b], stamp)
    procedure.add_source_pattern(a.hex)
    assert procedure.source_patterns == [a]


def test_unknown_keys_are_dropped_and_absent_options_written():
    wire = Procedure.from_wire(
        sample() | {"steps": [{"order": 0, "action": "a", "x": 1}]}
    ).to_wire()
    assert wire["steps"] == [
        {"order": 0, "action": "a", "tool_hint": None, "expected_result": None}
    ]


@pytest.mark.parametrize(
    ("read", "written"),
    [
        ("2026-03-01T10:00:00.5+02:00", "2026-03-01T08:00:00.500Z"),
        ("2026-03-01T08:00:00.000000Z", "2026-03-01T08:00:00Z"),
        ("2026-03-01T08:00:00.1234567Z", "2026-03-01T08:00:00.123456700Z"),
    ],
)
def test_times(read, written):
    assert Procedure.from_wire(sample() | {"created_at": read}).to_wire()["created_at"] == written


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"context": {"complexity": "Moderate", "domain": "d"}}, "tags"),
        ({"context": {"complexity": "moderate", "domain": "d", "tags": []}}, "complexity"),
        ({"steps": [{"order": -1, "action": "a"}]}, r"steps\[0\].order"),
        ({"steps": [{"order": 1.0, "action": "a"}]}, r"steps\[0\].order"),
        ({"steps": [{"order": "1", "action": "a"}]}, r"steps\[0\].order"),
        ({"created_at": "2026-03-01T08:00:00"}, "created_at"),
        ({"source_patterns": None}, "source_patterns"),
    ],
)
def test_a_bad_document_is_refused_with_the_place(change, place):
    with pytest.raises(InputError, match=place):
        Procedure.from_wire(sample() | change)
