import pytest

from wellworn.recall.request import MAX_CHARACTERS, searched_text, tasks_in
from wellworn.text.smalltalk import is_follow_up, is_small_talk


@pytest.mark.parametrize(
    "text", ["", "  ", "👍", "Thanks!", "yes, go on", "the second one", "option B", "好的", "3"]
)
def test_small_talk_names_no_task(text):
    assert is_small_talk(text)


@pytest.mark.parametrize("text", ["push", "ok, deploy", "fix the build", "部署", "issue 4812"])
def test_one_word_of_its_own_makes_a_request(text):
    assert not is_small_talk(text)


@pytest.mark.parametrize(
    ("text", "leans"),
    [
        ("do the same for staging", True),
        ("try it again", True),
        ("thanks, that is great", False),
        ("deploy staging", False),
        ("write a parser for this log format in Rust", False),
    ],
)
def test_a_follow_up_points_back_and_says_little(text, leans):
    assert is_follow_up(text) == leans
    assert ("Renew" in searched_text(text, earlier="Renew the certificate")) == leans


def test_a_long_paste_keeps_the_question_and_the_error():
    noise = "compiled module number 17 in 0.3 s\n" * 500
    text = searched_text(f"why does this break?\n{noise}KeyError: 'basket'\n{noise}any idea?")
    assert text.startswith("why does this break?") and text.endswith("any idea?")
    assert "KeyError: 'basket'" in text and len(text) <= MAX_CHARACTERS + 2


def test_tasks_in_turn_are_told_apart():
    assert tasks_in("build the image, and then push it") == ["build the image", "push it"]
    assert tasks_in("ok then push it") == tasks_in("build and push") == []
