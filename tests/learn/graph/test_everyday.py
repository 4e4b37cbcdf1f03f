import pytest

from wellworn import Episode, Step, compile_graph

WORK = [f"Fasten bolt {number} of the bracket" for number in range(20)]


def is_kept(action, goal="Mount the bracket"):
    steps = map(Step, [*WORK[:10], action, *WORK[10:]])
    graph = compile_graph([Episode(goal, tuple(steps))])
    return action not in [dropped.action for dropped in graph.provenance.dropped]


@pytest.mark.parametrize(
    "action",
    [
        "The fitter got out of his van",
        "He ate an apple",
        "She goes back to the office",
        "Zip up my jacket",
        "Answer the door",
        "She adjusts her lanyard",
        "Scratch my neck",
    ],
)
def test_life_around_the_task_is_dropped(action):
    assert not is_kept(action)


@pytest.mark.parametrize(
    "action",
    [
        "Turn up the heat",
        "Run the compressor",
        "Look over the seam",
        "Clean the flange face",
        "Polish the glass",
        "Record her pulse",
        "He fetches his chisel",
        "Run my finger along the bracket",
        "Put a cap on the bolt",
        "Put on my safety boots",
        "Go to the store and fetch a washer",
    ],
)
def test_work_in_everyday_words_is_kept(action):
    assert is_kept(action)


def test_what_the_task_is_about_is_not_everyday():
    assert not is_kept("Fold the shirt")
    assert is_kept("Fold the shirt", goal="Mount the bracket for the shirt rail")
