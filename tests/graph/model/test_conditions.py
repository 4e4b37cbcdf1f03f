import pytest

from wellworn.errors import InputError
from wellworn.graph.compile.flow.separating import Sample
from wellworn.graph.model import Condition
from wellworn.model.codec import from_data

TRUE, FALSE, UNKNOWN = ({"check": name, "equals": True} for name in ("yes", "no", "missing"))
VALUES = {"yes": True, "no": False, "oven.heat": 178.5, "target": "180", "dish": "Apple Pie"}


def truth(document, observation=""):
    return from_data(Condition, document, "test").evaluate(Sample(VALUES, observation))


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ({"all": [TRUE, TRUE]}, True),
        ({"all": [TRUE, UNKNOWN]}, None),
        ({"all": [FALSE, UNKNOWN]}, False),
        ({"any": [FALSE, FALSE]}, False),
        ({"any": [FALSE, UNKNOWN]}, None),
        ({"any": [TRUE, UNKNOWN]}, True),
        ({"not": FALSE}, True),
        ({"not": UNKNOWN}, None),
        ({"after": 5}, None),
    ],
)
def test_unknown_is_neither_true_nor_false(document, expected):
    assert truth(document) is expected


@pytest.mark.parametrize(
    ("comparison", "expected"),
    [
        ({"at_least": 180}, False),
        ({"at_least": 180, "tolerance": 2}, True),
        ({"equals": 178, "tolerance": 0.5}, True),
        ({"above": 170, "below": 175}, False),
        ({"below": "{target}"}, True),
        ({"below": "{missing}"}, None),
        ({"below": "{dish}"}, None),
    ],
)
def test_numbers_are_compared_with_constants_and_other_values(comparison, expected):
    assert truth({"check": "oven.heat", **comparison}) is expected


def test_texts_are_equal_whatever_their_case():
    assert truth({"check": "dish", "equals": "apple pie"}) is True
    assert truth({"check": "dish", "equals": "pie"}) is False
    assert truth({"mentions": "pie", "within": "dish"}) is True


@pytest.mark.parametrize(
    ("observation", "expected"),
    [
        ("Oil leaks from the seal.", True),
        ("No oil leaks from the seal.", False),
        ("The boil leaks.", False),
        ("", None),
    ],
)
def test_a_mention_is_of_whole_words_and_not_denied(observation, expected):
    assert truth({"mentions": "oil leaks"}, observation) is expected


def test_a_share_of_the_words_may_come_in_any_order():
    sign = {"mentions": "oil leaks from the seal", "share": 0.6}
    assert truth(sign, "The seal is leaking.") is True
    assert truth(sign, "The seal is not leaking.") is False
    assert truth(sign, "The seal is new, and the tap leaks.") is False


@pytest.mark.parametrize(
    "document",
    [
        {},
        {"check": "a"},
        {"equals": 1},
        {"mentions": "a", "after": 1},
        {"chek": "a"},
        {"after": -1},
    ],
)
def test_a_malformed_condition_is_refused(document):
    with pytest.raises(InputError):
        truth(document)


def test_a_condition_reads_as_english():
    hot = Condition(check="oven.heat", at_least=180.0, tolerance=2, held=30)
    either = Condition(any_of=(hot, Condition(after=600)))
    assert str(either) == "oven.heat is at least 180 (±2) for 30 s or 600 s have passed"
