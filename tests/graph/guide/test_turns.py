import json
from pathlib import Path

import numpy as np
import pytest

from tests.graph.guide.graphs import HOT, frying, graph, kitchen, state
from wellworn import Graph, Guide, Procedure, ProcedureStep, compile_graph
from wellworn.errors import InputError
from wellworn.graph.guide import Option


def actions(guide, *worlds):
    return [(d := guide.observe(state=world)).action or d.kind for world in worlds]


class TestPlainSteps:
    def test_a_list_and_a_procedure_are_guided_in_order(self):
        procedure = Procedure(
            goal="Ship", steps=[ProcedureStep(1, "Pack"), ProcedureStep(2, "Post")]
        )
        for source in (["Pack", "Post"], procedure):
            assert actions(Guide(source), {}, {}, {}, {}) == ["Pack", "Post", "done", "done"]

    def test_a_step_that_keeps_failing_is_given_up(self):
        guide = Guide(["Pack", "Post"])
        decisions = [guide.observe(ok=ok) for ok in (None, False, False, False)]
        assert [d.action for d in decisions] == ["Pack", "Pack", "Pack", ""]
        assert (decisions[-1].kind, '"Pack" failed' in decisions[-1].reason) == ("lost", True)

    def test_a_verdict_may_come_from_numpy(self):
        guide = Guide(["Pack", "Post"])
        assert [guide.observe(ok=ok).action for ok in (None, np.False_)] == ["Pack", "Pack"]

    def test_what_was_really_done_counts_in_place_of_the_advice(self):
        guide = Guide(["Pack the box", "Print the label", "Post it"])
        guide.observe()
        guide.did("print label")
        assert guide.observe().action == "Pack the box"
        guide.did("Make a coffee")
        assert guide.observe().action == "Pack the box"
        assert guide.observe().action == "Post it"

    def test_several_steps_can_be_reported_at_once(self):
        guide = Guide(["Pack the box", "Print the label", "Post it"])
        guide.did("Pack the box")
        guide.did("Print the label")
        assert guide.observe().action == "Post it"

    def test_a_lost_run_goes_on_once_the_executor_has_got_past_the_trouble(self):
        guide = Guide(["Pack", "Post"])
        assert [guide.observe(ok=ok).kind for ok in (None, False, False, False)][-1] == "lost"
        guide.did("Pack")
        assert guide.observe(ok=True).action == "Post"


class TestLocalizing:
    def test_a_run_goes_by_what_is_observed(self):
        worlds = [
            kitchen(),
            kitchen(True),
            kitchen(True, 90),
            kitchen(True, 149),
            kitchen(True, 160, True),
            {},
        ]
        expected = ["Light the stove", "Wait", "Wait", "Crack the egg", "Serve", "done"]
        assert actions(Guide(frying()), *worlds) == expected

    def test_a_run_can_start_midway(self):
        decision = Guide(frying()).observe(state=kitchen(True, 170))
        assert (decision.action, decision.state, decision.node) == ("Crack the egg", "hot", "crack")
        assert "already" in decision.reason

    def test_a_world_that_slips_back_is_followed(self):
        guide = Guide(frying())
        actions(guide, kitchen(), kitchen(True))
        decision = guide.observe(state=kitchen(False, 60))
        assert decision.action == "Light the stove"
        assert "no longer true that stove.lit is true" in decision.reason

    def test_a_world_that_keeps_slipping_is_given_up(self):
        worlds = [kitchen(lit) for lit in (False, True)] * 8
        assert "lost" in actions(Guide(frying()), *worlds)

    def test_a_wait_has_its_limit(self):
        assert actions(Guide(frying()), *[kitchen(True)] * 5) == ["Wait"] * 4 + ["lost"]


class TestVerifying:
    def test_a_missing_reading_is_asked_for(self):
        guide = Guide(frying())
        guide.observe(state=kitchen(True))
        decision = guide.observe(state={"stove.lit": True})
        assert (decision.kind, decision.awaiting.check) == ("verify", "pan.heat")
        assert guide.observe(state={"pan.heat": 155}).action == "Crack the egg"

    def test_a_reading_that_never_comes_is_not_assumed(self):
        guide = Guide(frying())
        kinds = [guide.observe(state={"stove.lit": True}).kind for _ in range(9)]
        assert (kinds[:2], kinds[-1]) == (["act", "verify"], "lost")

    def test_a_number_too_large_to_compare_is_unknown(self):
        order = frying(parameters={"eggs": {"type": "number", "default": "9" * 5000}})
        assert Guide(order).observe(state=kitchen(True, 10**400)).action == "Wait"

    def test_a_person_answers_with_ok(self):
        guide = Guide(frying())
        assert [guide.observe(ok=ok).action for ok in (None, None, False, None)] == [
            "Light the stove",
            "Check whether stove.lit is true",
            "Light the stove",
            "Check whether stove.lit is true",
        ]
        assert guide.observe(ok=True).action == "Wait"

    def test_the_graph_may_have_an_action_for_it(self):
        feel = {"id": "feel", "do": "Hold a hand over the pan", "verifies": ["pan.heat"]}
        guide = Guide(
            graph(state("a", {"id": "heat", "do": "Heat", "until": HOT}), state("b", feel))
        )
        guide.observe()
        decision = guide.observe()
        assert (decision.kind, decision.action) == ("verify", "Hold a hand over the pan")


class TestWhatAPersonAdds:
    def test_a_broken_invariant_stops_the_run_until_it_holds_again(self):
        guide = Guide(frying(invariants=[{"check": "pan.heat", "below": 250}]))
        assert actions(guide, kitchen(True), kitchen(True, 300), kitchen(True, 200)) == [
            "Wait",
            "lost",
            "Crack the egg",
        ]

    def test_an_irreversible_action_is_never_advised_twice(self):
        guide = Guide(frying(crack={"irreversible": True}))
        hot = kitchen(True, 160)
        assert actions(guide, hot, hot, kitchen(False, 160), hot) == [
            "Crack the egg",
            "lost",
            "lost",
            "lost",
        ]

    def test_an_irreversible_action_waits_for_what_is_unknown(self):
        crack = {"irreversible": True, "needs": [{"check": "pan.oiled", "equals": True}]}
        guide = Guide(frying(crack=crack))
        kinds = {guide.observe(state=kitchen(True, 160)).kind for _ in range(9)}
        assert kinds == {"verify", "lost"}

    def test_an_urgent_exit_does_not_wait_for_the_other_actions(self):
        alarm = {"kind": "abort", "when": {"mentions": "smoke"}, "urgent": True}
        guide = Guide(graph(state("a", "Oil", "Heat", exits=[alarm, {"to": "done"}])))
        guide.observe()
        assert guide.observe("There is smoke.").kind == "lost"
        assert guide.episode().outcome == "failure"

    def test_a_circle_with_nothing_to_do_ends(self):
        circle = graph({"id": "a", "exits": [{"to": "b"}]}, {"id": "b", "exits": [{"to": "a"}]})
        assert Guide(circle).observe().kind == "lost"


class TestReasoner:
    class Last:
        def choose(self, dilemma):
            return dilemma.options[-1]

    class Inventive:
        def choose(self, dilemma):
            return Option("rm", "Delete everything")

    def test_it_chooses_among_the_actions_that_are_ready(self):
        free = graph(state("a", "Oil", "Salt", {"id": "fry", "do": "Fry", "requires": ["oil"]}))
        assert Guide(free).observe().action == "Oil"
        assert Guide(free, reasoner=self.Last()).observe().action == "Salt"
        assert Guide(free, reasoner=self.Inventive()).observe().action == "Oil"


class TestWorld:
    def test_a_refusal_brings_the_next_wording_and_a_menu_an_answer(self):
        take = {"id": "take", "do": "take key", "otherwise": ["get brass key"]}
        guide = Guide(graph(state("a", take), world={"refusals": ["can't"], "menus": True}))
        replies = ["", "You can't.", "Which do you mean?\n1. iron key\n2. brass key", "Taken."]
        assert [guide.observe(reply).action for reply in replies] == [
            "take key",
            "get brass key",
            "2",
            "",
        ]


class TestSaving:
    def test_a_run_resumed_at_every_turn_goes_the_same_way(self):
        worlds = [kitchen(), *[kitchen(True)] * 5]
        guide, resumed = Guide(frying()), Guide(frying())
        for world in worlds:
            resumed = Guide.resume(frying(), json.loads(json.dumps(resumed.save())))
            assert resumed.observe(state=world) == guide.observe(state=world)

    def test_a_run_can_be_resumed_within_a_list(self):
        water = {"id": "water", "do": "Water the {plant}"}
        each = {"for_each": {"name": "plant", "of": "plants"}, "actions": [water]}
        garden = graph({"id": "beds", "groups": [each]}, parameters={"plants": {"type": "list"}})
        guide, advised = Guide(garden, parameters={"plants": ["fern", "ivy"]}), []
        for _ in range(3):
            advised += actions(guide, {})
            guide = Guide.resume(garden, json.loads(json.dumps(guide.save())))
        assert advised == ["Water the fern", "Water the ivy", "done"]

    def test_a_graph_and_a_run_that_were_saved_in_format_1_go_on_as_they_did(self):
        file = Path(__file__).parents[2] / "data" / "saved-run-1.json"
        kept = json.loads(file.read_text(encoding="utf-8"))
        guide = Guide.resume(Graph.from_document(kept["graph"]), kept["run"])
        for seen, advised in kept["rest"]:
            decision = guide.observe(seen)
            assert (decision.action or decision.kind) == advised

    def test_a_run_of_another_graph_is_refused(self):
        guide = Guide(frying())
        guide.observe(state=kitchen())
        with pytest.raises(InputError, match="not in this graph"):
            Guide.resume(["Pack"], guide.save())
        with pytest.raises(InputError, match="format 2"):
            Guide.resume(frying(), {**guide.save(), "format": 2})

    def test_a_finished_run_is_an_episode_that_compiles(self):
        guide = Guide(frying())
        actions(guide, kitchen(), kitchen(True), kitchen(True, 160), kitchen(True, 160, True), {})
        run = guide.episode()
        assert (run.outcome, run.goal, run.start.state) == ("success", "Fry an egg", kitchen())
        assert [action.do for action in compile_graph([run]).actions()] == [
            "Light the stove",
            "Wait",
            "Crack the egg",
            "Serve",
        ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Guide("graph.yaml"), "needs a graph"),
        (lambda: Guide(frying(), parameters={"egs": 2}), "no parameter 'egs'"),
        (lambda: Guide(graph(state("a", "Oil", exits=[{"to": "b"}]))), "leads to no state"),
        (lambda: Guide(["Pack"]).observe({"a": 1}), "must be text"),
        (lambda: Guide(["Pack"]).observe(state=[1]), "must map"),
        (lambda: Guide(["Pack"]).observe(ok="no"), "True, False or None"),
        (lambda: Guide(["Pack"]).did(""), "as text"),
        (lambda: Guide(["Pack"], parameters=["egg"]), "must map names"),
        (lambda: Guide(["Pack"], reasoner=print), "needs a method"),
        (lambda: Guide(["Pack"], clock=3.0), "must be a function"),
        (lambda: Guide(["Pack"]).episode(outcome="good"), "an outcome must be"),
    ],
)
def test_a_wrong_call_is_refused_with_the_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_needing_an_earlier_value_of_a_reading_does_not_use_up_a_later_one():
    def at(part, stage):
        return {"check": f"{part}.stage", "equals": stage}

    def step(do, until, *needs):
        return state(f"at-{do}", {"id": do, "do": do, "until": until, "needs": list(needs)})

    pump = graph(
        step("clean-rotor", at("rotor", "clean")),
        step("tighten-valve", at("valve", "tight"), at("valve", "aligned")),
        step("fit-rotor", at("rotor", "fitted"), at("rotor", "clean")),
    )
    guide = Guide(pump)
    assert guide.observe(state={"rotor.stage": "new"}).action == "clean-rotor"
    readings = {"rotor.stage": "clean", "valve.stage": "aligned"}
    assert guide.observe(state=readings).action == "tighten-valve"
