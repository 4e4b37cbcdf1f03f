"""Demonstrations as people tell them."""

import re
from pathlib import Path

import pytest

from tests.graph import told
from wellworn import Episode, Guide, Step, compile_graph
from wellworn.graph.model.language import words


def story(*steps, goal="Fix the bike"):
    """A step is its action, "action => observation", or a Step."""

    def step(text):
        action, _, seen = text.partition(" => ")
        return Step(action, observation=seen)

    return Episode(goal, tuple(step(s) if isinstance(s, str) else s for s in steps))


def shell(goal, *commands):
    return Episode(goal, tuple(Step("bash", {"command": command}) for command in commands))


def followed(graph, failing="", goal=""):
    """The steps advised to someone who says yes to all, but fails once at one step."""
    guide, given = Guide(graph, goal), []
    decision = guide.observe()
    while decision.kind in ("act", "verify"):
        action = decision.parameters.get("command") or decision.action
        given += [action] * (decision.kind == "act")
        decision = guide.observe(ok=not (action == failing and given.count(action) == 1))
    return [*given, decision.kind]


@pytest.mark.meaning
def test_stories_from_many_trades_are_led_through():
    means = told.means()
    assert means["cut short"] == 0
    assert min(means[name] for name in ("complete", "recovers", "notices", "stops")) >= 0.85
    assert max(means["questions"], means["asides kept"]) <= 0.45


class TestValues:
    def test_an_amount_that_varies_is_asked_for(self):
        runs = [story("Sift", f"Add {ml} ml of water", "Knead") for ml in (300, 320, 300)]
        guide = Guide(compile_graph(runs))
        question = [guide.observe() for _ in range(2)][-1]
        assert (question.kind, question.parameters) == ("verify", {"ml": None})
        assert "300, 320" in question.reason
        assert guide.observe("about 280, I think").action == "Add 280 ml of water"

    def test_a_value_that_is_given_is_not_asked_for(self):
        graph = compile_graph([story(f"Add {ml} ml of water") for ml in (300, 320)])
        assert Guide(graph, parameters={"ml": 5}).observe().action == "Add 5 ml of water"

    @pytest.mark.parametrize("count", [2, 3, 30])
    def test_a_value_that_nobody_gives_stays_open(self, count):
        runs = [
            shell(f"Roll back app{n}", f"ship log app{n}", f"ship undo app{n}_db --to={7 * n + 11}")
            for n in range(count)
        ]
        given = followed(compile_graph(runs), goal="Roll back shop")
        assert given == ["ship log shop", "ship undo shop_db --to=<value>", "done"]

    def test_a_name_that_varies_is_no_other_runs(self):
        runs = [story("Log in", f"Set the depot to {town}") for town in ("Ely", "Rye", "Hay")]
        assert followed(compile_graph(runs)) == ["Log in", "Set the depot to <depot>", "done"]

    @pytest.mark.parametrize("values", [("cyan", "black", "yellow"), ("two", "three", "two")])
    def test_a_plain_word_that_varies_is_no_other_runs(self, values):
        runs = [story("Open the lid", f"Load the {value} cartridges") for value in values]
        assert followed(compile_graph(runs))[1] == "Load the <cartridges> cartridges"

    def test_two_values_side_by_side_in_the_goal_are_told_apart(self):
        runs = [
            shell(f"Release {name} {version}", f"test {name}", f"tag v{version}")
            for name, version in (("tinyq", "1.4.0"), ("orbit", "0.9.2"), ("maple", "3.1.0"))
        ]
        given = followed(compile_graph(runs), goal="Release quill 2.2.1")
        assert given == ["test quill", "tag v2.2.1", "done"]

    def test_two_values_in_one_report_are_no_list(self):
        runs = [
            story(f"Look it up => Formula {f}, base {b}.", f"Fetch base {b}", f"Dispense {f}")
            for f, b in (("F-22", "A"), ("F-44", "C"), ("F-10", "B"))
        ]
        assert followed(compile_graph(runs))[1:] == [
            "Fetch base <base>",
            "Dispense <formula>",
            "done",
        ]

    def test_a_value_that_is_missed_leaves_the_words_around_it(self):
        runs = [
            story(f"Scan it => It is in the {colour} tray.", f"Fetch the {colour} tray")
            for colour in ("amber", "green", "violet")
        ]
        assert followed(compile_graph(runs))[1] == "Fetch the <tray> tray"


def test_a_step_that_every_run_does_in_its_own_way_is_kept():
    ways = ("scp app b:", "rsync app b:", "sftp b")
    given = followed(compile_graph([shell("Deploy", "make", way, "notify") for way in ways]))
    assert given in [["make", way, "notify", "done"] for way in ways]


class TestFailures:
    @pytest.mark.meaning
    def test_a_step_that_recurs_all_through_the_task_is_no_second_try(self):
        steps = ["Spin", "Add the wash", "Spin => The column is dry.", "Add the buffer"]
        run = story(*steps, "Spin => There is liquid in the tube.", "Measure it")
        assert followed(compile_graph([run])) == [*(step.action for step in run.steps), "done"]

    def test_a_last_step_that_failed_is_still_to_do(self):
        graph = compile_graph([story("Glue", Step("Clamp", ok=False))])
        assert followed(graph) == ["Glue", "Clamp", "done"]

    @pytest.mark.meaning
    @pytest.mark.parametrize(
        ("answer", "following"), [(True, "Bag"), (False, "Take"), (None, "Take")]
    )
    def test_steps_after_a_failure_that_was_only_inferred_are_skipped_on_a_yes_alone(
        self, answer, following
    ):
        run = story(
            "Total up the basket",
            "Have her tap the card => The reader can't get a connection.",
            "Take cash and count out the change => Paid in full.",
            "Bag the goods",
            goal="Take payment",
        )
        guide = Guide(compile_graph([run]))
        question = [guide.observe(ok=True) for _ in range(3)][-1]
        assert question.kind == "verify"
        assert 'next comes "Take cash' in question.action
        assert guide.observe(ok=answer).action.startswith(following)

    def test_the_second_of_two_like_steps_is_the_one_that_is_retried(self):
        steps = ["Spin it => A pellet.", "Add the buffer", "Spin it => It is still cloudy."]
        graph = compile_graph([story(*steps, "Spin it => It is clear.", "Decant")])
        assert followed(graph) == ["Spin it", "Add the buffer", "Spin it", "Decant", "done"]
        assert [len(state.exits) for state in graph.states()].count(3) == 1

    def test_a_try_in_other_words_is_given_in_those_words(self):
        refused = Step("Upload scan.tiff", ok=False, observation="Wrong type")
        run = story(refused, "Convert it", "Upload scan.png => A preview shows.", "Submit")
        graph = compile_graph([run])
        assert followed(graph) == ["Upload scan.tiff", "Submit", "done"]
        assert followed(graph, "Upload scan.tiff") == [*(s.action for s in run.steps), "done"]

    def test_the_work_after_another_method_is_done_either_way(self):
        patch = Step("Test the patch", ok=False, observation="It bubbles.")
        graph = compile_graph([story(patch, "Fit a new tube => It holds.", "Refit the wheel")])
        assert followed(graph) == ["Test the patch", "Refit the wheel", "done"]

    def test_two_runs_with_two_remedies_give_one(self):
        runs = [
            story("Ink", Step("Pull", ok=False), Step(remedy, ok=True), "Dry")
            for remedy in ("Pull harder", "Pull at a slant")
        ]
        graph = compile_graph([*runs, story("Ink", "Pull", "Dry")])
        assert followed(graph, "Pull") == ["Ink", "Pull", "Pull harder", "Dry", "done"]

    def test_a_warning_stays_with_its_step(self):
        warned = Step("Invert the tube", note="Do not vortex.")
        graph = compile_graph([story("Add P2", warned, "Add N3", "Invert the tube", "Spin")])
        assert [a.note for a in graph.actions()] == ["", "Do not vortex.", "", "", ""]


@pytest.mark.parametrize("embedder", ["none", pytest.param("default", marks=pytest.mark.meaning)])
def test_three_wordings_of_a_task_are_one_task(embedder):
    first = ["Take the saddle off", "Grease the post", "Clamp the saddle", "Set the height"]
    others = [
        ["Remove the saddle", "Put grease on the seat post", "Tighten the clamp", "Adjust height"],
        ["Saddle off", "Smear the post with grease", "Do the clamp up", "Get the height right"],
    ]
    graph = compile_graph([story(*run) for run in (first, *others)])
    assert followed(graph) == [*first, "done"]


@pytest.mark.meaning
def test_a_word_that_two_narrators_differ_in_is_no_value():
    first = ["Empty the drip tray", "Open the steam valve", "Rinse the tank"]
    other = ["Tip out the drip tray", "Open the steam knob", "Wash the tank out"]
    assert followed(compile_graph([story(*first), story(*other)])) == [*first, "done"]


@pytest.mark.meaning
class TestAsides:
    WORK = ("Loosen the bolts", "Slide the bracket along the rail", "Tighten the bolts")

    def dropped(self, step, runs=1):
        graph = compile_graph([story(*self.WORK, step, goal="Move the bracket")] * runs)
        return [each.action for each in graph.provenance.dropped]

    @pytest.mark.parametrize("step", ["Gulp down some coffee", "She scratches her neck"])
    def test_life_around_the_task_is_left_out_and_named(self, step):
        assert self.dropped(step) == [step]

    @pytest.mark.parametrize(
        "step",
        [
            "Take out my phone and approve the change => It is approved.",
            "Wash my hands",
            "Sign off",
        ],
    )
    def test_work_in_everyday_words_is_kept(self, step):
        assert self.dropped(step) == []

    def test_what_every_run_did_is_kept(self):
        assert self.dropped("Gulp down some coffee", runs=2) == []


def test_states_and_milestones_are_named_after_what_was_seen():
    graph = compile_graph([story("Drill => Hm, the holes are clear now.", "Screw => It holds.")])
    state = graph.states()[1]
    assert (state.name, [c.sees for c in state.conditions]) == (
        "The holes are clear",
        ["Hm, the holes are clear now"],
    )
    assert graph.milestones[-1].name == "It holds"


def test_the_classifiers_were_fitted_on_no_line_of_the_stories():
    def bare(text):
        return " ".join(words(text))

    files = (Path(__file__).parents[3] / "benchmarks" / "narration").glob("*.txt")
    fitted = {bare(line) for file in files for line in file.read_text("utf-8").splitlines()}
    texts = re.split(r"\n#.*|\n.|\||=>|//|##", told.FILE.read_text("utf-8"))
    assert len(fitted) > 1000 < len(texts)
    assert not fitted.intersection(map(bare, texts))


@pytest.mark.meaning
class TestInDoubtAStepStays:
    def test_a_first_step_that_sounds_idle(self):
        steps = ["Open a window", "Band the brakes back", "Iron the wax in", "Scrape the bases"]
        assert followed(compile_graph([story(*steps, goal="Wax skis")])) == [*steps, "done"]

    def test_the_only_step_between_a_failure_and_its_second_try(self):
        tries = ["CALIBRATE COMPASS => FAILED, MAGNETIC INTERFERENCE", "CALIBRATE COMPASS => OK"]
        steps = ["FIT PROPS", tries[0], "MOVE AWAY FROM THE VAN", tries[1], "FLY THE GRID", "LAND"]
        graph = compile_graph([story(*steps, goal="Fly a roof survey")])
        assert steps[2] in followed(graph, "CALIBRATE COMPASS")

    def test_work_that_follows_another_method_of_which_no_result_is_told(self):
        failure = Step("Lift the cover with the hand keys", ok=False)
        method = ["Set the hydraulic lifter over it", "Pump the handle"]
        run = story("Set out cones", failure, *method, "Lower the gas monitor => All clear.", "Go")
        assert "Lower the gas monitor" in followed(compile_graph([run]))

    def test_work_before_a_step_that_failed_comes_round_much_later(self):
        failure = Step("Scan the label", ok=False)
        work = ["Weigh the box", "Tape the lid", "Strap the box", "Wrap the pallet", "Load the van"]
        run = story("Pack", failure, "Type its code => Accepted.", *work, failure.action, "Sign")
        assert set(work) <= set(followed(compile_graph([run])))

    def test_work_that_one_of_three_narrators_tells_of(self):
        tellings = [
            ["Jack up the car", "Undo the wheel nuts", "Fit the spare wheel", "Lower the car"],
            [
                "Raise the car on the jack",
                "Remove the nuts",
                "Put the spare on",
                "Let the car down",
            ],
            ["Lift it with the jack", "Take the nuts off", "Mount the spare", "Drop the jack"],
        ]
        tellings[2].insert(3, "Tighten the bolts crosswise")
        graph = compile_graph([story(*steps, goal="Change a wheel") for steps in tellings])
        advised = followed(graph)
        assert (len(advised), advised[3]) == (6, "Tighten the bolts crosswise")
