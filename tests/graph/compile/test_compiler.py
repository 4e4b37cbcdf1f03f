import random

import pytest

from tests.graph.compile.test_stories import followed
from wellworn import Episode, Guide, Step, compile_graph
from wellworn.errors import InputError, NotFoundError
from wellworn.model.episode import Start


def episode(*steps, goal="Do the job", **more):
    """A step is its action, or (action, observation), or a Step."""
    made = [
        s
        if isinstance(s, Step)
        else Step(s)
        if isinstance(s, str)
        else Step(s[0], observation=s[1])
        for s in steps
    ]
    return Episode(goal, tuple(made), **more)


def texts(graph):
    return [action.do for action in graph.actions()]


def kinds(graph):
    return {way.kind for state in graph.states() for way in state.exits}


def advice(guide, reply, most=30):
    """What the guide advises, when `reply(decision)` is what comes back."""
    given, seen = [], ""
    while (decision := guide.observe(seen)).kind in ("act", "verify") and len(given) < most:
        given += [decision.action] * (decision.kind == "act")
        seen = reply(decision) if decision.kind == "act" else ""
    return [*given, decision.kind]


class TestOrder:
    def test_an_order_that_varies_is_not_required(self):
        runs = [("Slice", "Toast", "Butter", "Serve"), ("Toast", "Slice", "Butter", "Serve")] * 4
        graph = compile_graph([episode(*run) for run in runs])
        assert graph.precedence() == {("Slice", "Butter"), ("Toast", "Butter"), ("Butter", "Serve")}

    def test_a_skipped_a_repeated_and_a_stray_step_change_nothing(self):
        runs = [("Cut", "Sand", "Glue", "Paint")] * 7 + [
            ("Cut", "Glue", "Paint"),
            ("Cut", "Sand", "Sand", "Glue", "Paint"),
            ("Cut", "Sand", "Feed the fish", "Glue", "Paint"),
        ]
        graph = compile_graph([episode(*run) for run in runs])
        assert advice(Guide(graph), lambda _: "") == ["Cut", "Sand", "Glue", "Paint", "done"]

    def test_a_step_that_every_run_does_twice_is_done_twice(self):
        graph = compile_graph([episode("Coat", "Dry", "Sand", "Coat", "Buff")] * 3)
        assert texts(graph) == ["Coat", "Dry", "Sand", "Coat", "Buff"]


class TestValues:
    def test_what_varies_with_the_goal_is_a_parameter(self):
        runs = [
            episode(f"Open {name}", f"Set the limit to {limit}", goal=f"Limit {name} to {limit} GB")
            for name, limit in [("mail", 5), ("photo store", 20), ("backups", 100)]
        ]
        guide = Guide(compile_graph(runs), goal="Limit the team wiki to 7 GB")
        assert guide.observe().action == "Open the team wiki"
        decision = guide.observe()
        assert (decision.action, decision.parameters) == ("Set the limit to 7", {"gb": 7})

    def test_goals_that_differ_only_in_wording_are_one_goal(self):
        goals = ["Make the bed", "Make the bed", "Make up my bed"]
        graph = compile_graph([episode("Tuck", "Fluff", goal=goal) for goal in goals])
        assert (graph.goal, graph.parameters) == ("Make the bed", {})

    def test_a_list_in_the_goal_is_worked_through(self):
        lists = [["bolts", "nuts"], ["tape"], ["glue", "nails", "wire"], ["felt", "cord"]]
        runs = [
            episode(
                "Take a cart",
                *(step for item in items for step in (f"Find {item}", f"Scan {item}")),
                "Pay",
                goal=f"Buy {' and '.join(filter(None, [', '.join(items[:-1]), items[-1]]))} today",
            )
            for items in lists
        ]
        guide = Guide(compile_graph(runs), goal="Buy oil, wax and rags today")
        middle = [f"{verb} {item}" for item in ("oil", "wax", "rags") for verb in ("Find", "Scan")]
        assert advice(guide, lambda _: "") == ["Take a cart", *middle, "Pay", "done"]

    @pytest.mark.parametrize("count", [1, 3])
    def test_a_tool_takes_its_arguments_from_the_goal_and_from_earlier_results(self, count):
        runs = [
            episode(
                Step("find_order", {"email": email}, observation=f'{{"order_id": "{order}"}}'),
                Step("refund", {"order": order, "notify": True}, observation="refunded"),
                goal=f"Refund the order of {email}",
            )
            for email, order in [("a@x.org", "K-17"), ("bo@y.org", "P-3"), ("cy@z.org", "M-88")]
        ]
        guide = Guide(compile_graph(runs[:count]), goal="Refund the order of dee@w.org")
        first = guide.observe()
        second = guide.observe('{"order_id": "Z-9"}')
        assert (first.name, first.parameters) == ("find_order", {"email": "dee@w.org"})
        assert (second.name, second.parameters) == ("refund", {"order": "Z-9", "notify": True})
        assert second.action == 'refund(order="Z-9", notify=true)'


@pytest.fixture(scope="module")
def oven():
    def bake(seed):
        chance, heat = random.Random(seed), 20.0

        def readings(is_on):
            noise = {"street.noise": chance.gauss(50, 8), "hall.light": chance.random() < 0.5}
            return {"oven.heat": heat + chance.gauss(0, 1), "oven.on": is_on, **noise}

        start = Start(state=readings(False))
        steps = [
            Step(text, state=readings(text == "Switch on"))
            for text in ("Grease", "Knead", "Switch on")
        ]
        while heat < 180:
            heat += chance.uniform(15, 25)
            steps.append(Step("Wait", state=readings(True)))
        steps += [Step(text, state=readings(True)) for text in ("Load", "Set the timer")]
        return episode(*steps, start=start)

    return compile_graph([bake(seed) for seed in range(12)])


class TestReadings:
    def test_a_wait_ends_on_a_level_with_a_tolerance(self, oven):
        (level,) = filter(None, (state.awaited() for state in oven.states()))
        assert level.check == "oven.heat"
        assert 174 <= level.at_least <= 184
        assert 0.5 <= level.tolerance <= 4

    def test_channels_that_do_not_matter_are_left_out(self, oven):
        assert {role: set(o.properties) for role, o in oven.objects.items()} == {
            "oven": {"heat", "on"}
        }


class TestSetbacks:
    def test_a_failure_and_the_same_step_again_is_a_retry(self):
        flaky = episode("Dial", Step("Connect", ok=False), Step("Connect", ok=True), "Send")
        graph = compile_graph([flaky, *[episode("Dial", "Connect", "Send")] * 2])
        assert (texts(graph), kinds(graph)) == (
            ["Dial", "Connect", "Send"],
            {"advance", "retry", "abort"},
        )

    def test_what_is_done_before_the_retry_is_a_recovery(self):
        jammed = episode(
            Step("Print", ok=False), "Clear the tray", Step("Print", ok=True), "Staple"
        )
        graph = compile_graph([jammed, *[episode("Print", "Staple")] * 2])
        guide = Guide(graph)
        actions = [guide.observe(ok=ok).action for ok in (None, False, True, True)]
        assert actions == ["Print", "Clear the tray", "Print", "Staple"]

    @pytest.mark.parametrize(
        ("first_method", "expected"),
        [
            ("The nut comes off.", ["Turn the nut", "Lift the bracket"]),
            (
                "The nut is still stuck.",
                ["Turn the nut"] * 2 + ["Fetch the saw", "Cut the nut", "Lift the bracket"],
            ),
        ],
    )
    @pytest.mark.meaning
    def test_work_that_fails_twice_in_a_story_is_a_switch(self, first_method, expected):
        story = episode(
            ("Turn the nut", "The nut is stuck fast."),
            ("Turn the nut again", "The nut is still stuck."),
            "Fetch the saw",
            ("Cut the nut", "The nut falls free."),
            ("Lift the bracket", "It comes away."),
        )
        replies = {"Turn the nut": first_method}
        given = advice(Guide(compile_graph([story])), lambda d: replies.get(d.action, "Fine."))
        assert given == [*expected, "done"]

    @pytest.mark.meaning
    def test_the_same_result_try_after_try_is_a_failure_in_any_words(self):
        attempt = ["Rub in salt", ("Examine the cloth", "A pink mark shows.")]
        story = episode(
            *attempt, *attempt, "Dab on bleach", ("Examine the cloth", "It is white."), "Hang it up"
        )
        assert {"retry", "switch"} <= kinds(compile_graph([story]))


class TestProvenance:
    @pytest.mark.meaning
    def test_every_step_is_behind_an_action_or_dropped_for_a_reason(self):
        story = episode(("Open the lid", "It is open."), "Scratch my nose", "Pour", id="monday")
        graph = compile_graph([story, episode("Open the lid", outcome="failure", id="tuesday")])
        assert graph.moments("pour") == {"monday": [3]}
        with pytest.raises(NotFoundError, match="did you mean 'pour'"):
            graph.moments("poor")
        assert graph.moments(graph.milestones[0].id) == {"monday": [1, 3]}
        assert [(d.action, d.reason, d.moments) for d in graph.provenance.dropped] == [
            ("Scratch my nose", "it reads as incidental", {"monday": (2,)}),
            ("Open the lid", "the demonstration failed", {"tuesday": (1,)}),
        ]


UNRELATED = [
    episode("Boil water", "Steep the bag", goal="Make tea"),
    episode("Remove the wheel", "Patch the tube", goal="Fix a bike"),
    episode("Gather receipts", "Submit the form", goal="File taxes"),
]


@pytest.mark.parametrize(
    ("episodes", "message"),
    [
        ([], "no demonstrations"),
        ("runs.jsonl", "takes episodes"),
        ([{"goal": "x"}], "demonstration 1: .* not dict"),
        ([episode()], "no real step"),
        ([episode("Try", outcome="failure")], "each failed"),
        ([episode(*["Step"] * 2001)], "2001 steps"),
        ([episode(word) for word in ("Ski", "Bake", "Sing", "Row")], "no steps in common"),
        (UNRELATED, "no steps in common"),
        (UNRELATED[:2], "no steps in common"),
    ],
)
def test_what_cannot_be_compiled_is_refused_with_the_cause(episodes, message):
    with pytest.raises(InputError, match=message):
        compile_graph(episodes)


@pytest.mark.meaning
def test_one_failure_that_a_later_result_puts_right_is_a_switch():
    story = episode(
        ("Turn the nut", "The nut will not budge."),
        "Fit the long bar",
        ("Heave on the bar", "The nut turns freely."),
        "Lift the bracket",
    )
    assert followed(compile_graph([story])) == ["Turn the nut", "Lift the bracket", "done"]


def test_one_timeline_waits_for_about_the_level_that_it_left_at_and_a_blind_run_keeps_that():
    steps = [Step("Wait", state={"oven.heat": heat}) for heat in (120, 221)]
    watched = episode(*steps, "Load", start=Start(state={"oven.heat": 21}))
    for runs in ([watched], [watched, episode("Wait", "Wait", "Load")]):
        assert 205 <= compile_graph(runs).states()[0].awaited().at_least <= 221


def test_a_search_in_a_world_of_one_room_goes_on_until_the_thing_turns_up():
    def run(thing, *boxes):
        finds = [(f"sift {box}", "You turn up a rag.") for box in boxes[:-1]]
        finds += [(f"sift {boxes[-1]}", f"You turn up a {thing}."), (f"grab {thing}", "Got it.")]
        start = Start(f"A loft. Storage here: {', '.join(boxes)}, keg.")
        return episode(*finds, goal=f"Bring the {thing} down", start=start)

    runs = [run("fan", "bin"), run("map", "tub", "sack"), run("hat", "sack", "bin", "tub")]
    guide = Guide(compile_graph([*runs, run("jug", "box", "urn")]), goal="Bring the kite down")
    replies = [
        "A loft. Storage here: vat, pail, cask.",
        "You turn up a rag.",
        "You turn up a kite.",
    ]
    assert [guide.observe(reply).action for reply in replies] == [
        "sift vat",
        "sift pail",
        "grab kite",
    ]


def test_a_place_that_the_goal_names_is_no_other_runs():
    def run(thing, target, source):
        steps = [
            (f"go to {source} 1", f"On the {source} 1, you see a {thing} 1, a pen 1, and a key 2."),
            (f"take {thing} 1", f"You pick up the {thing} 1."),
            (f"go to {target} 1", f"On the {target} 1, you see a cup 1, and a plate 3."),
            (f"put {thing} 1 on {target} 1", f"You put the {thing} 1 on the {target} 1."),
        ]
        start = Start("You are in a room. You see a bed 1, a desk 1, a sofa 1, and a shelf 1.")
        return episode(*steps, goal=f"put a {thing} on {target}", start=start)

    runs = [run("book", "bed", "desk"), run("mug", "sofa", "shelf"), run("hat", "desk", "bed")]
    last = compile_graph(runs).actions()[-1]
    assert (last.do.split()[-1], last.place) == ("{here}", "{item_2}")
